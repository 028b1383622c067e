//! A set of places in one file.

use std::iter;
use std::ops::Range;

use tiny_sort::stable::sort_by_key;

use crate::base::{FileId, Span};

/// Sorted ranges that do not overlap.
pub struct SpanSet(Vec<Range<usize>>);

impl SpanSet {
    pub fn new(spans: &[Span], file: FileId) -> Self {
        let mut ranges: Vec<_> = spans
            .iter()
            .filter(|span| span.file == file && !span.is_empty())
            .map(|span| span.range())
            .collect();
        sort_by_key(&mut ranges, |range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(ranges)
    }

    /// The parts of `0..length` that are not in the set.
    pub fn gaps(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = iter::once(0).chain(self.0.iter().map(|range| range.end));
        let ends = self.0.iter().map(|range| range.start).chain([length]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    pub fn overlaps(&self, range: Range<usize>) -> bool {
        let first = self.0.partition_point(|span| span.end <= range.start);
        self.0.get(first).is_some_and(|span| span.start < range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_spans_merge_and_those_of_other_files_do_not_count() {
        let file = FileId::at(1);
        let spans = [
            Span::new(file, 12..14),
            Span::new(file, 10..20),
            Span::new(FileId::at(2), 0..50),
        ];
        let set = SpanSet::new(&spans, file);
        assert!(set.gaps(30).eq([0..10, 20..30]));
        assert!(set.overlaps(15..16) && set.overlaps(5..11));
        assert!(!set.overlaps(5..10) && !set.overlaps(20..30));
    }
}
