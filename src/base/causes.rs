//! What makes a finding so, beyond the text that it points at.

use serde::{Deserialize, Serialize};
use tiny_sort::stable::sort;

use super::text::Str;

/// Such as the taint of each pool that a DaemonSet misses. One may be there several times.
///
/// A finding with one more cause is a new finding. Baselines store these, so their wording never changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Causes(Vec<Str>);

impl Causes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `other` has none that these lack.
    pub fn cover(&self, other: &Self) -> bool {
        let mut own = self.0.iter();
        other.0.iter().all(|cause| own.any(|own| own == cause))
    }

    pub fn merge(&mut self, other: Self) {
        if !self.cover(&other) {
            let count = |cause: &Str| self.0.iter().filter(|own| *own == cause).count();
            let repeats = other.0.chunk_by(|one, next| one == next);
            let more: Vec<Str> = repeats
                .flat_map(|same| same.iter().skip(count(&same[0])))
                .cloned()
                .collect();
            self.0.extend(more);
            sort(&mut self.0);
        }
    }
}

impl<T: ToString> FromIterator<T> for Causes {
    fn from_iter<I: IntoIterator<Item = T>>(causes: I) -> Self {
        let mut all: Vec<Str> = causes
            .into_iter()
            .map(|cause| cause.to_string().into())
            .collect();
        sort(&mut all);
        Self(all)
    }
}

impl From<Vec<String>> for Causes {
    fn from(causes: Vec<String>) -> Self {
        causes.into_iter().collect()
    }
}

impl From<Causes> for Vec<String> {
    fn from(causes: Causes) -> Self {
        causes.0.into_iter().map(String::from).collect()
    }
}
