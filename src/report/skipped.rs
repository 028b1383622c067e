//! What was not checked, with one line for each cause.

use std::cmp::Reverse;
use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort_by_key;

use super::style::Style;
use crate::base::words::counted;
use crate::base::{Gap, GapReason, Hides, words};
use crate::lint::UnjudgedLine;

const MAX_LINES: usize = 5;
const MAX_CAUSES: usize = 12;

/// A reason, without the names and expressions that differ from file to file.
#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    OfPools(&'static str),
    Other(&'a GapReason),
}

impl<'a> Cause<'a> {
    fn of(reason: &'a GapReason) -> Self {
        if reason.is_about_pools() {
            Self::OfPools(reason.wording)
        } else {
            Self::Other(reason)
        }
    }
}

/// The skips with one cause. There is at least one.
struct GapGroup<'a>(Vec<&'a Gap>);

impl GapGroup<'_> {
    /// One pool may have several gaps of one kind.
    fn count_pools(&self) -> usize {
        let pools = self.0.iter().map(|gap| (&gap.file, &gap.reason.pool));
        pools.collect::<HashSet<_>>().len()
    }

    /// A sentence about the first file, which reads the same however many others there are.
    fn line(&self) -> String {
        let first = self.0[0];
        let cause = first.reason.cause();
        if first.reason.hides == Hides::Release && self.0.len() > 1 {
            return format!(
                "{} had no placement check, such as one in {}: it {cause}",
                counted(self.0.len(), "Helm release"),
                first.file
            );
        }
        if first.reason.hides == Hides::Chart && self.0.len() > 1 {
            return format!(
                "the charts of {}, which were judged from their values alone, such as one in {}: it {cause}",
                counted(self.0.len(), "Helm release"),
                first.file
            );
        }
        let (others, noun) = match first.reason.hides {
            Hides::PartOfPool => (self.count_pools() - 1, "more pool"),
            _ => (count_files(std::slice::from_ref(self)) - 1, "more file"),
        };
        let line = format!("{} {}", first.file, first.reason);
        if others == 0 {
            return line;
        }
        format!("{line} (likewise {})", counted(others, noun))
    }
}

/// What may hide a workload comes first, and then what is most common.
fn groups(skipped: &[Gap]) -> Vec<GapGroup<'_>> {
    let mut groups: Vec<GapGroup<'_>> = Vec::new();
    let mut positions = HashMap::default();
    for each in skipped {
        let position = *positions
            .entry(Cause::of(&each.reason))
            .or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.0.push(each),
            None => groups.push(GapGroup(vec![each])),
        }
    }
    sort_by_key(&mut groups, |group| {
        Reverse((group.0[0].reason.hides_workloads(), group.0.len()))
    });
    groups
}

fn count_files(groups: &[GapGroup<'_>]) -> usize {
    let all = groups.iter().flat_map(|group| &group.0);
    all.map(|gap| &gap.file).collect::<HashSet<_>>().len()
}

/// The files that may hold workloads and were not read in full. Releases have a count of their own.
pub fn count_unread(skipped: &[Gap]) -> usize {
    let unread = skipped
        .iter()
        .filter(|gap| gap.reason.hides_workloads() && !gap.reason.is_about_release());
    unread.map(|gap| &gap.file).collect::<HashSet<_>>().len()
}

/// Stands for the groups that a report has no room for.
fn rest_line(groups: &[GapGroup<'_>]) -> String {
    format!(
        "{}, which --verbose lists",
        counted(count_files(groups), "more file")
    )
}

/// Stands for all the gaps, where there is no room for even one cause.
fn counts_line(skipped: &[Gap]) -> String {
    let (releases, others): (Vec<&Gap>, Vec<&Gap>) = skipped
        .iter()
        .partition(|gap| gap.reason.is_about_release());
    let files: HashSet<_> = others.iter().map(|gap| &gap.file).collect();
    let counts = [(releases.len(), "Helm chart"), (files.len(), "file")];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| counted(count, noun))
        .collect();
    format!("{}, which --verbose lists", counts.join(" and "))
}

fn unjudged_line(lines: &[UnjudgedLine]) -> String {
    let places = lines
        .iter()
        .map(|each| format!("{}:{}", each.file, each.line));
    format!(
        "the changed placement at {}",
        words::some_of(places, lines.len())
    )
}

/// For the reports that are read in a browser.
pub fn lines(skipped: &[Gap]) -> Vec<String> {
    let groups = groups(skipped);
    let (shown, rest) = groups.split_at(groups.len().min(MAX_CAUSES));
    let mut lines: Vec<String> = shown.iter().map(GapGroup::line).collect();
    if !rest.is_empty() {
        lines.push(rest_line(rest));
    }
    lines
}

pub fn write_skipped(out: &mut dyn Write, skipped: &[Gap], style: Style) -> io::Result<()> {
    write_within(out, &[], skipped, MAX_LINES, style)
}

/// `room` counts lines of the terminal. One is written even if there is none.
pub fn write_within(
    out: &mut dyn Write,
    unjudged: &[UnjudgedLine],
    skipped: &[Gap],
    room: usize,
    style: Style,
) -> io::Result<()> {
    let prefix = format!("{} ", style.dim("not checked:"));
    let wrap = |line: &str| style.wrap(&prefix, "  ", line);
    if style.is_verbose {
        for line in unjudged.chunks(1) {
            writeln!(out, "{}", wrap(&unjudged_line(line)))?;
        }
        let mut seen = HashSet::default();
        for each in skipped {
            if seen.insert(each) {
                writeln!(out, "{}", wrap(&format!("{} {}", each.file, each.reason)))?;
            }
        }
        return Ok(());
    }
    let groups = groups(skipped);
    let first = (!unjudged.is_empty()).then(|| unjudged_line(unjudged));
    let with_causes = |count: usize| -> Vec<String> {
        let (shown, rest) = groups.split_at(count);
        let mut lines: Vec<String> = first
            .iter()
            .cloned()
            .chain(shown.iter().map(GapGroup::line))
            .collect();
        if let Some(last) = lines.last_mut().filter(|_| !rest.is_empty()) {
            *last += &format!("; also {}", rest_line(rest));
        }
        lines.iter().map(|line| wrap(line)).collect()
    };
    let least = usize::from(first.is_none()).min(groups.len());
    let mut choices = (least..=groups.len().min(room)).rev().map(with_causes);
    let fitting =
        choices.find(|texts| texts.iter().map(|text| text.lines().count()).sum::<usize>() <= room);
    let only_counts = || match first.is_none() && least > 0 {
        true => vec![wrap(&counts_line(skipped))],
        false => with_causes(0),
    };
    fitting
        .unwrap_or_else(only_counts)
        .iter()
        .try_for_each(|text| writeln!(out, "{text}"))
}
