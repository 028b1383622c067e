//! Finds the classes that a selector can match without trying them all.

use foldhash::{HashMap, HashSet};

use super::admission::Pod;
use super::classes::Class;
use super::labels::Labels;
use crate::kube::{Fit, Operator, Requirement};

/// A longer list saves nothing over trying the classes in turn until one fits.
const MAX_LISTED_ITEMS: usize = 64;

#[derive(Default)]
pub(super) struct ClassIndex<'a> {
    by_value: HashMap<(&'a str, &'a str), Vec<usize>>,
    /// Classes that may have any value for a key.
    undecided: HashMap<&'a str, Vec<usize>>,
}

impl<'a> ClassIndex<'a> {
    pub fn new(classes: &[Class<'a>], keys: &[&'a str], labels: &Labels<'_>) -> Self {
        let mut index = Self::default();
        for &key in keys {
            let undecided = index.undecided.entry(key).or_default();
            for (position, class) in classes.iter().enumerate() {
                if let Some(value) = labels.value(class.sample(), key) {
                    index
                        .by_value
                        .entry((key, value))
                        .or_default()
                        .push(position);
                } else if labels.has(class.sample(), key) != Fit::No {
                    undecided.push(position);
                }
            }
        }
        index
    }

    /// The positions of all classes that may meet the requirements, or `None` if that could be any.
    pub fn meeting(&self, requirements: &[Requirement]) -> Option<Vec<usize>> {
        let (size, wanted) = self.narrowest(requirements)?;
        (size <= MAX_LISTED_ITEMS).then(|| self.positions(&[wanted], size))
    }

    /// The positions of all classes that the pod may select, or `None` if that could be any.
    pub fn candidates(&self, pod: &Pod<'_>) -> Option<Vec<usize>> {
        if !pod.replaced_selector.is_empty() {
            return None;
        }
        let is_useful = |size: usize| size <= MAX_LISTED_ITEMS;
        let by_selector = self.narrowest(pod.selector());
        let by_affinity = self.for_affinity(pod);
        let mut positions = match (by_selector, by_affinity) {
            (_, Some((size, terms)))
                if is_useful(size) && by_selector.is_none_or(|(other, _)| size < other) =>
            {
                self.positions(&terms, size)
            }
            (Some((size, wanted)), _) if is_useful(size) => self.positions(&[wanted], size),
            _ => return None,
        };
        positions.sort_unstable();
        positions.dedup();
        Some(positions)
    }

    /// Any term will do for the pod, so each of them must narrow the search.
    fn for_affinity<'p>(&self, pod: &'p Pod<'_>) -> Option<(usize, Vec<&'p Requirement>)> {
        let (mut total, mut each) = (0, Vec::new());
        for term in &pod.placement.required {
            let (size, wanted) = self.narrowest(&term.requirements)?;
            total += size;
            each.push(wanted);
        }
        (!each.is_empty()).then_some((total, each))
    }

    /// The requirement that leaves the fewest classes, and how many.
    fn narrowest<'r>(
        &self,
        requirements: impl IntoIterator<Item = &'r Requirement>,
    ) -> Option<(usize, &'r Requirement)> {
        let mut narrowest = None;
        for wanted in requirements {
            if !is_lookup(wanted) || !self.undecided.contains_key(wanted.key.as_str()) {
                continue;
            }
            let size = self.lists(wanted).map(Vec::len).sum();
            if narrowest.is_none_or(|(least, _)| size < least) {
                narrowest = Some((size, wanted));
            }
        }
        narrowest
    }

    fn positions(&self, requirements: &[&Requirement], size: usize) -> Vec<usize> {
        let mut positions = Vec::with_capacity(size);
        for list in requirements.iter().flat_map(|wanted| self.lists(wanted)) {
            positions.extend_from_slice(list);
        }
        positions
    }

    fn lists<'s>(&'s self, wanted: &'s Requirement) -> impl Iterator<Item = &'s Vec<usize>> {
        let key = wanted.key.as_str();
        let by_value: &HashMap<(&str, &str), _> = &self.by_value;
        let values = wanted.values.iter();
        values
            .filter_map(move |value| by_value.get(&(key, value.as_str())))
            .chain(self.undecided.get(key))
    }
}

pub(super) fn keys_to_index<'a>(pods: &[Pod<'a>]) -> Vec<&'a str> {
    let mut keys = HashSet::default();
    for pod in pods {
        let all = pod
            .placement
            .requirements()
            .chain(pod.placement.preferences());
        keys.extend(
            all.filter(|wanted| is_lookup(wanted))
                .map(|wanted| wanted.key.as_str()),
        );
    }
    Vec::from_iter(keys)
}

fn is_lookup(wanted: &Requirement) -> bool {
    wanted.operator == Operator::In && !wanted.has_unknown_values
}

/// The items at the positions that an index gave, or all of them if it gave none.
pub(super) fn picked<T>(
    items: &[T],
    positions: Option<impl IntoIterator<Item = usize>>,
) -> impl Iterator<Item = &T> {
    let all = if positions.is_none() { items } else { &[] };
    let some = positions
        .into_iter()
        .flatten()
        .map(|position| &items[position]);
    some.chain(all)
}
