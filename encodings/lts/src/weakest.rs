//! The weakest assumption under which a component keeps a property.

use cavil_sat::{Budget, Stop};

use crate::determinise::Subsets;
use crate::explore::compose;
use crate::{Alphabet, Lts};

/// The smallest deterministic system that allows just the words over `interface` by which `parts`
/// cannot reach an error. It has no state if they can without any.
///
/// The other actions are hidden, and a state from which hidden steps lead to the error counts as the
/// error. What the parts would not take part in is harmless, and leads to a state that allows all.
pub fn weakest_assumption(
    parts: &[&Lts],
    interface: &Alphabet,
    budget: &Budget,
) -> Result<Lts, Stop> {
    let whole = compose(parts, budget)?;
    let view = Subsets::new(&whole, interface).unfolded(interface, true, budget)?;
    Ok(view.minimised(budget)?.without_errors())
}
