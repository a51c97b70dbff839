//! Guesses at what a name that means nothing was meant to be.

use super::{Elaborator, prelude};
use crate::cav::Read;
use crate::cav::infer::Builtin;

/// Among shorter names, nearly every two are one typo apart.
const SHORTEST: usize = 3;
/// Each free variable is compared with every name, which in a huge file would take most of the time.
pub(super) const MOST_COMPARISONS: usize = 1_000_000;

/// Whether one character was added, dropped or changed, two were swapped, or the case differs.
pub fn is_typo_of(written: &str, meant: &str) -> bool {
    if written.len().abs_diff(meant.len()) > 4 || written == meant {
        return false;
    }
    let (a, b): (Vec<char>, Vec<char>) = (written.chars().collect(), meant.chars().collect());
    let same = std::iter::zip(&a, &b).take_while(|(a, b)| a == b).count();
    let differs_once = match (&a[same..], &b[same..]) {
        ([p, q, a @ ..], [r, s, b @ ..]) if p == s && q == r && a == b => true,
        (a, b) => a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..),
    };
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    a.len().min(b.len()) >= SHORTEST && (differs_once || plain(written) == plain(meant))
}

impl Elaborator<'_> {
    /// Like [`Self::similar_name`], for as long as that has not taken too long.
    pub fn quickly_similar_name(&mut self, written: &str) -> Read<Option<String>> {
        let names = self.environment.user.terms.len() + prelude::names().count();
        let left = self.comparisons_left.checked_sub(names);
        let Some(left) = left.filter(|_| written.len() >= SHORTEST) else { return Ok(None) };
        self.comparisons_left = left;
        self.context.budget.spend(4 * names as u64)?;
        Ok(self.similar_name(written))
    }

    /// A defined name that is one typo away from `written`.
    pub fn similar_name(&self, written: &str) -> Option<String> {
        if written.chars().count() < SHORTEST {
            return None;
        }
        let (user, loaded) = (&self.environment.user.terms, &self.environment.prelude.terms);
        let own = user.keys().chain(loaded.keys()).map(|name| &**name);
        let mut names =
            own.chain(prelude::names().chain(Builtin::names()).map(|name| -> &str { name }));
        names
            .find(|name| is_typo_of(written, name) && !Builtin::is_internal(name))
            .map(str::to_owned)
    }

    /// A constructor that is one typo away from `written`.
    pub fn similar_constructor(&self, written: &str) -> Option<&str> {
        let (user, loaded) = (&self.environment.user.terms, &self.environment.prelude.terms);
        let mut names = user.keys().chain(loaded.keys()).map(|name| &**name);
        names.find(|name| is_typo_of(written, name) && self.constructor(name, false).is_some())
    }

    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.environment
            .user
            .types
            .keys()
            .chain(self.environment.prelude.types.keys())
            .map(|name| &**name)
    }
}
