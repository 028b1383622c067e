//! Short strings, and a search for many words in one pass.

use aho_corasick::{AhoCorasick, MatchKind};

/// Most keys and values are short enough to be stored without a heap allocation.
pub type Str = compact_str::CompactString;

/// The words that a prefilter looks for.
#[derive(Clone)]
pub struct WordSet(AhoCorasick);

impl WordSet {
    pub fn new(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let words: Vec<Vec<u8>> = words
            .into_iter()
            .map(|word| word.as_ref().to_vec())
            .collect();
        // Only a leftmost search can use the SIMD searcher.
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(words);
        Self(automaton.expect("a few short words fit in the automaton"))
    }

    /// Each word as it is given, with a capital, and in capitals. That is faster than ignoring case.
    pub fn in_usual_cases<'w>(words: impl IntoIterator<Item = &'w str>) -> Self {
        Self::new(words.into_iter().flat_map(|word| {
            let (initial, rest) = word.split_at(1);
            [
                word.to_owned(),
                initial.to_ascii_uppercase() + rest,
                word.to_ascii_uppercase(),
            ]
        }))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// The ranges of the words in the text, in order.
    pub fn find_in(&self, text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.0.find_iter(text).map(|found| found.range())
    }
}
