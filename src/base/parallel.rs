//! Work on all cores. rayon's iterators are compiled anew for each closure, so they are used in this one place.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// How the items are dealt to the threads.
#[derive(Clone, Copy)]
pub enum Batch {
    /// For slow items such as renders, so that one does not hold up those that were dealt with it.
    One,
    /// For quick items. Fewer than twice as many stay on the calling thread.
    AtLeast(usize),
}

/// The results, in the order of the items.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    batch: Batch,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<Mutex<(Option<T>, Option<R>)>> = items
        .into_iter()
        .map(|item| Mutex::new((Some(item), None)))
        .collect();
    for_each_position(slots.len(), batch, &|position| {
        let mut slot = slots[position]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&work);
    });
    let results = slots.into_iter().map(Mutex::into_inner);
    results.filter_map(|slot| slot.ok()?.1).collect()
}

fn for_each_position(count: usize, batch: Batch, work: &(dyn Fn(usize) + Sync)) {
    let (min, max) = match batch {
        Batch::One => (1, 1),
        Batch::AtLeast(min) => (min, usize::MAX),
    };
    let positions = (0..count).into_par_iter();
    positions.with_min_len(min).with_max_len(max).for_each(work);
}
