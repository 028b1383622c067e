//! `--coverage`, and the same table in JSON and in the job summary.

use std::io::{self, Write};

use serde::Serialize;

use super::escape::markdown;
use super::style::Style;
use crate::base::words::counted;
use crate::lint::{Coverage, CoverageGap};

/// A job summary has a limit on its size.
const MAX_MARKDOWN_ROWS: usize = 100;

#[derive(Serialize)]
struct CoverageRow {
    status: CoverageStatus,
    count: usize,
    /// What is counted, in the singular.
    unit: &'static str,
    cause: Option<String>,
    example: Option<String>,
    next_step: Option<&'static str>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum CoverageStatus {
    Judged,
    Assumed,
    NotChecked,
}

impl CoverageStatus {
    fn text(self) -> &'static str {
        match self {
            Self::Judged => "judged",
            Self::Assumed => "assumed",
            Self::NotChecked => "not checked",
        }
    }
}

impl CoverageRow {
    fn of_workloads(status: CoverageStatus, count: usize) -> Self {
        Self {
            status,
            count,
            unit: "workload",
            cause: None,
            example: None,
            next_step: None,
        }
    }

    fn of_gap(gap: &CoverageGap) -> Self {
        let cause = gap.first.reason.cause();
        let unit = if gap.first.reason.is_about_release() {
            "release"
        } else {
            "path"
        };
        Self {
            status: if gap.is_assumed() {
                CoverageStatus::Assumed
            } else {
                CoverageStatus::NotChecked
            },
            count: gap.count,
            unit,
            // What follows is advice, which has a place of its own here.
            cause: cause.split("; ").next().map(str::to_owned),
            example: Some(gap.first.file.clone()),
            next_step: Some(gap.first.reason.next_step),
        }
    }

    fn why(&self) -> String {
        match (&self.cause, &self.example) {
            (Some(cause), Some(example)) if self.unit == "workload" => {
                format!("{cause} (as in {example})")
            }
            (Some(cause), Some(example)) => format!("(as in {example}): it {cause}"),
            (cause, _) => cause.clone().unwrap_or_default(),
        }
    }
}

fn rows(coverage: &Coverage) -> Vec<CoverageRow> {
    let mut rows = vec![CoverageRow::of_workloads(
        CoverageStatus::Judged,
        coverage.judged,
    )];
    rows.extend(coverage.gaps.iter().map(CoverageRow::of_gap));
    for (count, unit, cause, example) in [
        (
            coverage.unjudged,
            "workload",
            "with no pools to be judged against",
            coverage.example.clone(),
        ),
        (
            coverage.unjudged_releases,
            "release",
            "whose values have no declared pools to be judged against",
            None,
        ),
    ] {
        if count > 0 {
            rows.push(CoverageRow {
                unit,
                cause: Some(cause.to_owned()),
                example,
                next_step: Some("name the pools under `inventory` in the config, or list it under the `paths` or `renders` of one of its clusters"),
                ..CoverageRow::of_workloads(CoverageStatus::NotChecked, count)
            });
        }
    }
    rows
}

impl Serialize for Coverage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::json!({"cluster": self.configured_name, "title": self.title, "rows": rows(self)})
            .serialize(serializer)
    }
}

pub fn write_coverage(out: &mut dyn Write, all: &[Coverage], style: Style) -> io::Result<()> {
    for coverage in all {
        writeln!(
            out,
            "\n{}",
            style.bold(&style.wrap("", "", &format!("Coverage of {}", coverage.title)))
        )?;
        for row in rows(coverage) {
            let head = format!("  {:<13}", row.status.text());
            let indent = " ".repeat(head.len());
            let text = format!("{} {}", counted(row.count, row.unit), row.why());
            writeln!(out, "{}", style.wrap(&head, &indent, text.trim_end()))?;
            if let Some(step) = row.next_step {
                writeln!(
                    out,
                    "{}",
                    style.wrap(&indent, &indent, &format!("next: {step}"))
                )?;
            }
        }
    }
    Ok(())
}

pub fn write_markdown(out: &mut dyn Write, all: &[Coverage]) -> io::Result<()> {
    writeln!(
        out,
        "\n### Coverage\n\n| Of | Status | Count | Cause | Next step |\n| --- | --- | --- | --- | --- |"
    )?;
    let all_rows = all
        .iter()
        .flat_map(|coverage| rows(coverage).into_iter().map(|row| (&coverage.title, row)));
    for (cluster, row) in all_rows.take(MAX_MARKDOWN_ROWS) {
        writeln!(
            out,
            "| {} | {} | {} | {} | {} |",
            markdown(cluster),
            row.status.text(),
            counted(row.count, row.unit),
            markdown(&row.why()),
            markdown(row.next_step.unwrap_or_default())
        )?;
    }
    Ok(())
}
