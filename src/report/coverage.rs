//! `--coverage`, and the same table in JSON and in the job summary.

use std::io::{self, Write};

use serde::Serialize;

use super::Style;
use super::escape::markdown;
use crate::diagnostic::SkipReason;
use crate::diagnostic::words::counted;
use crate::lint::{ClusterName, Coverage, Gap};

/// A job summary has a limit on its size.
const MOST_MARKDOWN_ROWS: usize = 100;

#[derive(Serialize)]
struct Row {
    status: Status,
    count: usize,
    /// What is counted, in the singular.
    unit: &'static str,
    cause: Option<String>,
    example: Option<String>,
    next_step: Option<&'static str>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Judged,
    Assumed,
    NotChecked,
}

impl Status {
    fn text(self) -> &'static str {
        match self {
            Self::Judged => "judged",
            Self::Assumed => "assumed",
            Self::NotChecked => "not checked",
        }
    }
}

impl Row {
    fn of_workloads(status: Status, count: usize) -> Self {
        Self {
            status,
            count,
            unit: "workload",
            cause: None,
            example: None,
            next_step: None,
        }
    }

    fn of_gap(gap: &Gap) -> Self {
        let (unit, cause) = match &gap.first.reason {
            SkipReason::Release(cause) | SkipReason::Assumed(cause) => {
                ("release", cause.to_string())
            }
            other => ("path", other.to_string()),
        };
        Self {
            status: if gap.is_assumed() {
                Status::Assumed
            } else {
                Status::NotChecked
            },
            count: gap.count,
            unit,
            // What follows is advice, which has a place of its own here.
            cause: cause.split("; ").next().map(str::to_owned),
            example: Some(gap.first.file.clone()),
            next_step: Some(gap.first.reason.next_step()),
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

fn rows(coverage: &Coverage) -> Vec<Row> {
    let mut rows = vec![Row::of_workloads(Status::Judged, coverage.judged)];
    rows.extend(coverage.gaps.iter().map(Row::of_gap));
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
            rows.push(Row {
                unit,
                cause: Some(cause.to_owned()),
                example,
                next_step: Some("name the pools under `inventory` in the config, or add the paths to one of its clusters"),
                ..Row::of_workloads(Status::NotChecked, count)
            });
        }
    }
    rows
}

fn title(cluster: &ClusterName) -> String {
    match cluster {
        ClusterName::Configured(name) => format!("cluster {name}"),
        ClusterName::Only => "the declared cluster".to_owned(),
        ClusterName::InventoryFile(file) => format!("the cluster of {file}"),
        ClusterName::FoundUnder(folder) => format!("the pools found under {folder}"),
        ClusterName::None => "what goes to no known cluster".to_owned(),
    }
}

impl Serialize for Coverage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cluster = match &self.cluster {
            ClusterName::Configured(name) => Some(name),
            _ => None,
        };
        serde_json::json!({"cluster": cluster, "title": title(&self.cluster), "rows": rows(self)})
            .serialize(serializer)
    }
}

pub fn write_coverage(out: &mut dyn Write, all: &[Coverage], style: Style) -> io::Result<()> {
    for coverage in all {
        writeln!(
            out,
            "\n{}",
            style.bold(&style.wrap("", "", &format!("Coverage of {}", title(&coverage.cluster))))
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
    let all_rows = all.iter().flat_map(|coverage| {
        rows(coverage)
            .into_iter()
            .map(|row| (title(&coverage.cluster), row))
    });
    for (cluster, row) in all_rows.take(MOST_MARKDOWN_ROWS) {
        writeln!(
            out,
            "| {} | {} | {} | {} | {} |",
            markdown(&cluster),
            row.status.text(),
            counted(row.count, row.unit),
            markdown(&row.why()),
            markdown(row.next_step.unwrap_or_default())
        )?;
    }
    Ok(())
}
