//! Wording that messages share.

use std::fmt::Display;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first three of `total` names, so that thousands of nodes still fit on a line.
pub fn some_of<T: Display>(names: impl IntoIterator<Item = T>, total: usize) -> String {
    first_of(names, total, 3)
}

/// As `some_of`, with up to `most` names.
pub fn first_of<T: Display>(
    names: impl IntoIterator<Item = T>,
    total: usize,
    most: usize,
) -> String {
    let shown: Vec<String> = names
        .into_iter()
        .take(most)
        .map(|name| name.to_string())
        .collect();
    match total.saturating_sub(shown.len()) {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A user's value inside a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, 80))
}

/// Letters and digits in lower case: `NO_SCHEDULE` and `NoSchedule` fold to the same.
pub fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .map(|c| c.to_ascii_lowercase())
}

/// Whether two names have a part in common, as `shop-beta` and `beta` do.
pub fn share_a_word(one: &str, other: &str) -> bool {
    let is_separator = |c: char| !c.is_alphanumeric();
    let mut words = one.split(is_separator).filter(|word| !word.is_empty());
    words.any(|word| other.split(is_separator).any(|own| own == word))
}

/// Such as the PCI vendor in `pci-10de.present`, where one letter makes another vendor.
fn hex_ids(text: &str) -> impl Iterator<Item = &str> {
    let is_id = |word: &&str| {
        word.len() == 4
            && word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    text.split(['-', '_', '.']).filter(is_id)
}

/// Whether two different words are likely to be one word, mistyped. `pool-1` and `pool-2` are not.
pub fn is_typo(one: &str, other: &str) -> bool {
    if one == other || one.len().abs_diff(other.len()) > 2 || one.is_empty() || other.is_empty() {
        return false;
    }
    if folded(one).eq(folded(other)) {
        return true;
    }
    // One slip puts in at most one letter and takes out at most one, so most words leave before the edit distance.
    if letters_apart(one, other) > 4 {
        return false;
    }
    let name = |text: &str| text.rsplit('/').next().unwrap_or(text).to_ascii_lowercase();
    let last_word = |text: &str| text.rsplit(['-', '_', '.']).next().unwrap_or(text).len();
    let digits = |text: &str| {
        text.chars()
            .filter(char::is_ascii_digit)
            .collect::<String>()
    };
    if digits(one) != digits(other) || last_word(one).min(last_word(other)) < 2 {
        return false;
    }
    if !hex_ids(one).eq(hex_ids(other)) {
        return false;
    }
    let distance = strsim::osa_distance(&one.to_ascii_lowercase(), &other.to_ascii_lowercase());
    match name(one).len().max(name(other).len()) {
        0..=2 => distance == 1 && name(one) == name(other),
        // `cpu` and `gpu` are both words; `wbe` and `we` for `web` are slips.
        3 => {
            distance == 1
                && (one.len() != other.len()
                    || strsim::levenshtein(one, other) == 2
                    || name(one) == name(other))
        }
        4..=8 => distance <= 1,
        _ => distance <= 2,
    }
}

/// How many ASCII letters one of the two words has and the other lacks.
fn letters_apart(one: &str, other: &str) -> u32 {
    let mut surplus = [0_i32; 26];
    for (word, step) in [(one, 1), (other, -1)] {
        for letter in word.bytes().filter(u8::is_ascii_alphabetic) {
            surplus[usize::from(letter.to_ascii_lowercase() - b'a')] += step;
        }
    }
    surplus.iter().map(|count| count.unsigned_abs()).sum()
}

pub fn closest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    choices
        .into_iter()
        .filter(|choice| is_typo(word, choice))
        .min_by_key(|choice| strsim::osa_distance(word, choice))
}

pub const TYPOGRAPHIC_DASHES: [char; 6] = [
    '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2212}',
];

/// Names what a word processor or a web page has left in `text`.
pub fn pasted_character(text: &str) -> Option<&'static str> {
    text.chars().find_map(|c| match c {
        '\u{a0}' | '\u{202f}' => Some("a non-breaking space"),
        '\u{200b}' | '\u{feff}' => Some("an invisible zero-width character"),
        '“' | '”' | '‘' | '’' => Some("curly quotes"),
        _ if TYPOGRAPHIC_DASHES.contains(&c) => Some("a typographic dash"),
        _ => None,
    })
}

/// `nodeSelector` for `node_selector`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut text = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        text.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        text.extend(letters);
    }
    text
}

/// Replaces a range by spaces. The lines and the length in bytes stay, so spans hold.
pub fn blank(text: &mut String, range: std::ops::Range<usize>) {
    let spaces: String = text[range.clone()]
        .bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect();
    text.replace_range(range, &spaces);
}

/// A pattern may start or end with `*`.
pub fn matches_any(patterns: &[impl AsRef<str>], key: &str) -> bool {
    patterns
        .iter()
        .any(|pattern| matches(pattern.as_ref(), key))
}

/// Most keys differ from a pattern in the first or the last byte, which is far quicker to compare.
#[inline(always)]
fn matches(pattern: &str, key: &str) -> bool {
    let bytes = key.as_bytes();
    match pattern.as_bytes() {
        [b'*'] => true,
        [b'*', .., b'*'] => key.contains(pattern.trim_matches('*')),
        [b'*', suffix @ ..] => bytes.last() == suffix.last() && bytes.ends_with(suffix),
        [prefix @ .., b'*'] => bytes.first() == prefix.first() && bytes.starts_with(prefix),
        whole => bytes.first() == whole.first() && bytes == whole,
    }
}

#[cfg(test)]
mod tests {
    use super::is_typo;

    #[test]
    fn slips_are_typos_and_sibling_names_are_not() {
        for (one, other) in [
            ("Web", "web"),
            ("wbe", "web"),
            ("dedicted", "dedicated"),
            ("nvidia.com/gpus", "nvidia.com/gpu"),
        ] {
            assert!(is_typo(one, other), "{one} {other}");
        }
        for (one, other) in [
            ("cpu", "gpu"),
            ("pool-1", "pool-2"),
            ("team-a", "team-b"),
            ("web", "web"),
            ("", "a"),
        ] {
            assert!(!is_typo(one, other), "{one} {other}");
        }
    }
}
