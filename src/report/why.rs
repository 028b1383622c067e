//! `taintlint why`.

use std::io::{self, Write};

use serde_json::json;

use super::escape::terminal;
use super::json::{workload_json, write_document};
use super::style::Style;
use crate::base::words;
use crate::files::Workspace;
use crate::kube::Fit;
use crate::query::Explanation;

pub fn write_text(
    out: &mut dyn Write,
    explanations: &[Explanation<'_>],
    workspace: &Workspace,
    style: Style,
) -> io::Result<()> {
    for (position, explanation) in explanations.iter().enumerate() {
        if position > 0 {
            writeln!(out)?;
        }
        let place = workspace
            .locate(explanation.place)
            .unwrap_or_else(|| workspace.get(explanation.place.file).name.clone());
        let title = style.bold(&terminal(&title(explanation)));
        let line = format!("{title}{}", places_after(&[place], style));
        writeln!(out, "{}", style.wrap_painted("", "  ", &line))?;
        if let Some(change) = &explanation.smallest_change {
            let prefix = format!("{} ", style.bold("smallest change:"));
            writeln!(out, "{}", style.wrap(&prefix, "  ", change))?;
        }
        write_groups(out, explanation, workspace, style)?;
        let steps = explanation.route.iter().map(|(step, span)| {
            terminal(step) + &places_after(&Vec::from_iter(workspace.locate(*span)), style)
        });
        let prefix = format!("{}  ", style.bold("route"));
        writeln!(
            out,
            "\n{}",
            style.wrap_painted(&prefix, "       ", &steps.collect::<Vec<_>>().join("; "))
        )?;
        for caveat in &explanation.caveats {
            let prefix = format!("{}    ", style.bold("but"));
            writeln!(out, "\n{}", style.wrap(&prefix, "       ", caveat))?;
        }
    }
    Ok(())
}

fn title(explanation: &Explanation<'_>) -> String {
    let count = |fit| -> usize {
        let groups = explanation.groups.iter().filter(|group| group.fit == fit);
        groups.map(|group| group.pools.len()).sum()
    };
    let [yes, maybe, no] = [Fit::Yes, Fit::Maybe, Fit::No].map(count);
    let noun = if explanation.is_whole {
        "pool"
    } else {
        "known pool"
    };
    let pools = words::counted(yes + maybe + no, noun);
    let mut title = format!(
        "{} can run on {yes} of {pools}",
        explanation.workload.title()
    );
    if let Some(name) = explanation.cluster {
        title.push_str(&format!(" in cluster {name}"));
    }
    if maybe > 0 {
        title.push_str(&format!(", and maybe on {maybe} more"));
    }
    title
}

fn write_groups(
    out: &mut dyn Write,
    explanation: &Explanation<'_>,
    workspace: &Workspace,
    style: Style,
) -> io::Result<()> {
    for group in &explanation.groups {
        let names = words::some_of(group.pools.iter().map(|pool| &pool.name), group.pools.len());
        let verdict = style.fit(group.fit, &format!("{:<5}", group.fit.name()));
        writeln!(out, "\n{verdict}  {}", style.bold(&terminal(&names)))?;
        if group.reasons.is_empty() {
            writeln!(out, "       nothing keeps it off")?;
        }
        for reason in &group.reasons {
            let places: Vec<String> = [reason.in_pod, reason.in_pool]
                .into_iter()
                .filter_map(|span| workspace.locate(span))
                .collect();
            let line = terminal(&reason.text) + &places_after(&places, style);
            writeln!(out, "{}", style.wrap_painted("       ", "         ", &line))?;
        }
        if let Some(change) = &group.change {
            writeln!(
                out,
                "{}",
                style.wrap("       to fit: ", "         ", change)
            )?;
        }
    }
    Ok(())
}

/// What follows a line to say where its subject is written.
fn places_after(places: &[String], style: Style) -> String {
    if places.is_empty() {
        return String::new();
    }
    format!(
        "  {}",
        style.dim(&terminal(&format!("({})", places.join(", "))))
    )
}

pub fn write_json(
    out: &mut dyn Write,
    explanations: &[Explanation<'_>],
    workspace: &Workspace,
) -> io::Result<()> {
    let mut workloads = Vec::new();
    for explanation in explanations {
        let mut json = workload_json(explanation.workload, explanation.cluster);
        json["pools"] = pools_json(explanation, workspace).into();
        json["smallest_change"] = json!(explanation.smallest_change);
        let steps = explanation
            .route
            .iter()
            .map(|(step, span)| json!({"text": step, "place": workspace.locate(*span)}));
        json["route"] = steps.collect();
        json["caveats"] = json!(explanation.caveats);
        json["assumed"] = json!(explanation.workload.is_inferred());
        workloads.push(json);
    }
    write_document(out, &json!({"version": 1, "workloads": workloads}))
}

fn pools_json(explanation: &Explanation<'_>, workspace: &Workspace) -> Vec<serde_json::Value> {
    let mut pools = Vec::new();
    for group in &explanation.groups {
        let mut reasons = Vec::new();
        for reason in &group.reasons {
            reasons.push(json!({
                "text": reason.text,
                "in_pod": workspace.locate(reason.in_pod),
                "in_pool": workspace.locate(reason.in_pool),
            }));
        }
        for pool in &group.pools {
            pools.push(json!({
                "name": &*pool.name,
                "verdict": group.fit.name(),
                "reasons": reasons,
                "change": group.change,
            }));
        }
    }
    pools
}
