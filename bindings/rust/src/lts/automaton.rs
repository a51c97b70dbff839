//! One automaton, such as an assumption, and the ways to write it down.

use cavil_lts::{Builder, ERROR, Label, Lts, State, show_aut, show_fsp, shown};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A transition system that starts in state 0. With no state, it starts in the error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton(pub(crate) Lts);

/// An automaton in JSON. The error is state -1, and the internal action is null.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stored {
    #[serde(default)]
    pub component: String,
    pub states: u64,
    pub alphabet: Vec<String>,
    pub transitions: Vec<(u64, Option<String>, i64)>,
}

impl Automaton {
    /// How many states it has. The error does not count.
    pub fn states(&self) -> usize {
        self.0.size()
    }

    /// The actions in which it takes part.
    pub fn alphabet(&self) -> Vec<&str> {
        self.0.alphabet().iter().map(|label| shown(Some(label))).collect()
    }

    /// Each source, action and target. The error is `None`, and the internal action is `tau`.
    pub fn transitions(&self) -> impl Iterator<Item = (usize, &str, Option<usize>)> {
        let number = |state: State| (state != ERROR).then_some(state as usize);
        self.0.transitions().map(move |(from, label, to)| (from as usize, shown(label), number(to)))
    }

    /// As an FSP process called `name`.
    pub fn to_fsp(&self, name: &str) -> String {
        show_fsp(&self.0, name)
    }

    /// As an `.aut` file, which has no place for an action that never happens.
    pub fn to_aut(&self) -> String {
        show_aut(&self.0)
    }

    /// As a picture, unless it is empty or too large to make out.
    pub fn to_svg(&self) -> Option<String> {
        crate::drawing::automaton_svg(&Stored::shown(&self.0, ""))
    }
}

impl Stored {
    /// With the labels that tell hidden actions apart.
    pub fn exact(lts: &Lts, component: &str) -> Self {
        Self::new(lts, component, |label| label)
    }

    pub fn shown(lts: &Lts, component: &str) -> Self {
        Self::new(lts, component, |label| shown(Some(label)))
    }

    fn new(lts: &Lts, component: &str, name: impl Fn(&Label) -> &str) -> Self {
        let transitions = lts.transitions().map(|(from, label, to)| {
            (from.into(), label.map(|it| name(it).into()), if to == ERROR { -1 } else { to.into() })
        });
        let alphabet = lts.alphabet().iter().map(|it| name(it).into()).collect();
        Self {
            component: component.into(),
            states: lts.size() as u64,
            alphabet,
            transitions: transitions.collect(),
        }
    }

    /// The error says what is wrong with it.
    pub fn restored(&self) -> Result<Lts, String> {
        let mut builder = Builder::new(self.alphabet.iter().map(|it| Label::from(&**it)), 0);
        let mut numbers = FxHashMap::default();
        let mut state = |builder: &mut Builder, number: u64| match number < self.states {
            true => Ok(*numbers.entry(number).or_insert_with(|| builder.state())),
            false => Err(format!("it has no state {number}")),
        };
        let initial = state(&mut builder, 0).unwrap_or(ERROR);
        for (from, label, to) in &self.transitions {
            let (from, action) = (state(&mut builder, *from)?, builder.action(label.as_deref()));
            let to = u64::try_from(*to).map_or(Ok(ERROR), |to| state(&mut builder, to))?;
            builder.add(from, action, to);
        }
        Ok(builder.finish(initial))
    }
}
