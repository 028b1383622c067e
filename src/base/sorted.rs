//! Collections that are filled first and then read in order.
//!
//! A B-tree is compiled anew for each type of key and value, and is several times the code of these.

use std::borrow::Borrow;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::Index;

use foldhash::HashMap;
use tiny_sort::stable::{sort, sort_by};

/// The distinct items, in order.
pub fn sorted_unique<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all: Vec<T> = items.into_iter().collect();
    sort(&mut all);
    all.dedup();
    all
}

pub trait CollectMap<K, V>: Iterator<Item = (K, V)> + Sized {
    /// `collect` for a B-tree or a JSON object, without the sort that `collect` compiles for each type of iterator.
    fn collect_map<M: Default + Extend<(K, V)>>(self) -> M {
        let mut map = M::default();
        map.extend(self);
        map
    }
}

impl<K, V, I: Iterator<Item = (K, V)>> CollectMap<K, V> for I {}

/// A hash map that is sorted each time that it is iterated, so that no report depends on the order of hashes.
#[derive(Clone)]
pub struct SortedMap<K, V>(HashMap<K, V>);

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Hash + Ord, V> SortedMap<K, V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        self.0.entry(key)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.0.insert(key, value)
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.0.get(key)
    }

    pub fn get_mut<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.0.get_mut(key)
    }

    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.contains_key(key)
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.0.remove(key)
    }

    /// `keep` is called in no particular order.
    pub fn retain(&mut self, keep: impl FnMut(&K, &mut V) -> bool) {
        self.0.retain(keep);
    }

    pub fn iter(&self) -> std::vec::IntoIter<(&K, &V)> {
        by_key(self.0.iter().collect())
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        by_key(self.0.iter_mut().collect()).map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }
}

impl<K: Hash + Ord, V> Extend<(K, V)> for SortedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        self.0.extend(entries);
    }
}

impl<K: Ord, V> IntoIterator for SortedMap<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        by_key(self.0.into_iter().collect())
    }
}

impl<'m, K: Hash + Ord, V> IntoIterator for &'m SortedMap<K, V> {
    type Item = (&'m K, &'m V);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K: Hash + Eq + Borrow<Q>, Q: Hash + Eq + ?Sized, V> Index<&Q> for SortedMap<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        &self.0[key]
    }
}

fn by_key<K: Ord, V>(mut entries: Vec<(K, V)>) -> std::vec::IntoIter<(K, V)> {
    sort_by(&mut entries, |one, other| one.0.cmp(&other.0));
    entries.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_is_read_in_the_order_of_its_keys() {
        let mut map = SortedMap::default();
        map.extend((0..100).rev().map(|key| (key, -key)));
        assert!(map.keys().copied().eq(0..100));
        assert!(map.values_mut().map(|value| -*value).eq(0..100));
        assert!(map.into_iter().eq((0..100).map(|key| (key, -key))));
    }

    #[test]
    fn repeated_items_count_once() {
        assert_eq!(sorted_unique(["b", "a", "b"]), ["a", "b"]);
    }
}
