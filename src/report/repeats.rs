//! Which findings the text report shows in full. Errors are never grouped, and warnings only with equal ones.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;
use tiny_sort::stable::{sort, sort_by_key};

use crate::base::{Finding, Level};

/// For each rule.
const MAX_SHOWN: usize = 3;

/// A finding, and the others that it stands for.
pub struct Shown<'a> {
    pub finding: &'a Finding,
    pub alike: Vec<&'a Finding>,
}

pub struct Grouped<'a> {
    /// In the order of the findings.
    pub shown: Vec<Shown<'a>>,
    /// For each rule that has any, the notes that nothing in `shown` stands for.
    pub rest: Vec<Vec<&'a Finding>>,
}

/// A label says what is wrong at the place, and unlike a message it does not name the object.
fn cause(note: &Finding) -> &str {
    if note.label.is_empty() {
        note.help.as_deref().unwrap_or(&note.message)
    } else {
        &note.label
    }
}

/// Splits positions by a key, in the order in which each key first appears.
fn split_by<K: Hash + Eq>(positions: &[usize], key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut parts: HashMap<K, Vec<usize>> = HashMap::default();
    for &position in positions {
        parts.entry(key(position)).or_default().push(position);
    }
    let mut parts: Vec<_> = parts.into_values().collect();
    sort(&mut parts);
    parts
}

pub fn group(findings: &[Finding]) -> Grouped<'_> {
    let at = |positions: &[usize]| -> Vec<&Finding> {
        positions
            .iter()
            .map(|&position| &findings[position])
            .collect()
    };
    let (notes, others): (Vec<usize>, Vec<usize>) =
        (0..findings.len()).partition(|&position| findings[position].level() == Level::Note);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let wording = |position: usize| {
        let finding = &findings[position];
        (finding.rule, finding.level(), &finding.label, &finding.help)
    };
    for equal in split_by(&others, wording) {
        if equal.len() > MAX_SHOWN && findings[equal[0]].level() == Level::Warning {
            groups.push(equal);
        } else {
            groups.extend(equal.into_iter().map(|position| vec![position]));
        }
    }
    let mut rest = Vec::new();
    for of_rule in split_by(&notes, |position| findings[position].rule.name()) {
        if of_rule.len() <= MAX_SHOWN {
            groups.extend(of_rule.into_iter().map(|position| vec![position]));
            continue;
        }
        let mut causes = split_by(&of_rule, |position| cause(&findings[position]));
        sort_by_key(&mut causes, |positions| Reverse(positions.len()));
        if causes.len() > MAX_SHOWN {
            rest.push(at(&causes.split_off(MAX_SHOWN).concat()));
        }
        groups.extend(causes);
    }
    sort(&mut groups);
    let shown = groups.iter().filter_map(|group| {
        let (&first, alike) = group.split_first()?;
        Some(Shown {
            finding: &findings[first],
            alike: at(alike),
        })
    });
    Grouped {
        shown: shown.collect(),
        rest,
    }
}
