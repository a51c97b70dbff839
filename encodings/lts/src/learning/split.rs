//! A system as components that cannot fail, and one property.
//!
//! A component's own error becomes a state in which it gives a signal, which the property forbids.

use cavil_sat::{Budget, Stop};

use crate::explore::compose;
use crate::system::HIDDEN;
use crate::{Alphabet, Builder, Label, Lts, System, Word};

const SIGNAL: &str = "ERROR";

pub(super) struct Split {
    pub names: Vec<String>,
    /// There is at least one, and between them they have all the property's actions.
    pub components: Vec<Lts>,
    /// Deterministic, and never in the way of an action.
    pub property: Lts,
}

impl Split {
    pub fn new(system: &System, budget: &Budget) -> Result<Self, Stop> {
        let (mut names, mut components, mut signals) = (Vec::new(), Vec::new(), Vec::new());
        for component in system.components.iter().filter(|it| !it.is_property) {
            budget.spend(8 * component.lts.transition_count() as u64)?;
            let signal = Label::from(format!("{SIGNAL}{HIDDEN}#{}", components.len()));
            names.push(component.name.clone());
            components.push(match component.lts.can_fail() {
                true => component.lts.signalling_errors(&signal, false, false),
                false => component.lts.clone(),
            });
            signals.extend(component.lts.can_fail().then_some(signal));
        }
        let silence = Builder::new(signals, 1).finish(0).completed(budget)?;
        let properties = system.components.iter().filter(|it| it.is_property).map(|it| &it.lts);
        let property = compose(&Vec::from_iter(properties.chain([&silence])), budget)?;
        let property = property.determinised(budget)?;

        // An action that only properties have can happen at any time.
        let owned = alphabet_of(&components);
        let last = components.pop().unwrap_or_else(|| Builder::new([], 1).finish(0));
        components
            .push(last.allowing(property.alphabet().iter().filter(|it| !owned.contains(*it))));
        names.resize(components.len(), "the environment".into());
        Ok(Self { names, components, property })
    }
}

pub(super) fn alphabet_of<'a>(systems: impl IntoIterator<Item = &'a Lts>) -> Alphabet {
    systems.into_iter().flat_map(Lts::alphabet).cloned().collect()
}

pub(super) fn without_signals(mut trace: Word) -> Word {
    let start = format!("{SIGNAL}{HIDDEN}#");
    trace.retain(|label| !label.starts_with(&start));
    trace
}
