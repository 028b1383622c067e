//! `taintlint what-if`.

use std::io::{self, Write};

use serde_json::json;
use tiny_sort::stable::sort_by_key;

use super::capacity;
use super::escape::terminal;
use super::json::{workload_json, write_document};
use super::style::Style;
use crate::base::words::{counted, some_of};
use crate::kube::Fit;
use crate::query::{Forecast, Impact};
use crate::scheduler::Eviction;

fn names(names: &[String]) -> String {
    some_of(names, names.len())
}

/// What a section says of a workload, if the workload belongs in it.
type Detail = fn(&Impact<'_>) -> Option<String>;

const SECTIONS: [(&str, Detail); 9] = [
    ("Evicted", evicted),
    ("Maybe evicted", maybe_evicted),
    ("Left with no pool", stranded),
    ("Maybe left with no pool", maybe_stranded),
    ("Short of room", short_of_capacity),
    ("Could land where it does not start", at_risk),
    ("Only moves", only_moves),
    ("Kept off from now on", kept_off),
    ("Could newly land there", newly_admitted),
];

fn evicted(impact: &Impact<'_>) -> Option<String> {
    let when = match impact.eviction {
        _ if impact.only_moves => return None,
        Eviction::After(0) => "at once".to_owned(),
        Eviction::After(seconds) => format!("after {seconds} s"),
        Eviction::Maybe | Eviction::Never => return None,
    };
    let there = if impact.workload.is_live {
        ""
    } else {
        ", where it runs there"
    };
    Some(format!("{when}{there}; {}", impact.cause))
}

fn maybe_evicted(impact: &Impact<'_>) -> Option<String> {
    (impact.eviction == Eviction::Maybe).then(|| impact.cause.to_string())
}

fn stranded(impact: &Impact<'_>) -> Option<String> {
    let lost = names(&impact.lost);
    (impact.stranded == Fit::Yes).then(|| format!("loses {lost}, so a new pod stays Pending"))
}

fn maybe_stranded(impact: &Impact<'_>) -> Option<String> {
    let lost = names(&impact.lost);
    (impact.stranded == Fit::Maybe)
        .then(|| format!("loses {lost}, and no other pool is sure to admit it"))
}

fn short_of_capacity(impact: &Impact<'_>) -> Option<String> {
    let outcome = capacity::sentence(impact.lack?);
    if impact.lost.is_empty() {
        return Some(outcome);
    }
    Some(format!("loses {}, so {outcome}", names(&impact.lost)))
}

fn at_risk(impact: &Impact<'_>) -> Option<String> {
    let messages: Vec<_> = impact
        .risks
        .iter()
        .map(|risk| risk.message.as_str())
        .collect();
    (!messages.is_empty()).then(|| messages.join("; "))
}

fn only_moves(impact: &Impact<'_>) -> Option<String> {
    (impact.only_moves && impact.lack.is_none())
        .then(|| format!("leaves {}, and has another pool", names(&impact.lost)))
}

fn kept_off(impact: &Impact<'_>) -> Option<String> {
    let is_unharmed =
        impact.stranded == Fit::No && impact.eviction == Eviction::Never && impact.lack.is_none();
    let is_kept_off = !impact.lost.is_empty() && !impact.workload.is_live;
    (is_unharmed && is_kept_off).then(|| names(&impact.lost))
}

fn newly_admitted(impact: &Impact<'_>) -> Option<String> {
    (!impact.gained.is_empty()).then(|| names(&impact.gained))
}

pub fn write_text(out: &mut dyn Write, forecast: &Forecast<'_>, style: Style) -> io::Result<()> {
    if forecast.changed.is_empty() {
        writeln!(out, "This changes no pool.")?;
    } else {
        writeln!(out, "This changes {}.", terminal(&names(&forecast.changed)))?;
    }
    let mut impacts: Vec<&Impact<'_>> = forecast.impacts.iter().collect();
    sort_by_key(&mut impacts, |impact| impact.eviction);
    for (title, detail) in SECTIONS {
        let lines: Vec<String> = impacts
            .iter()
            .filter_map(|impact| line(impact, detail))
            .collect();
        if !lines.is_empty() {
            writeln!(
                out,
                "\n{}",
                style.bold(&format!("{title} ({})", lines.len()))
            )?;
        }
        for line in lines {
            writeln!(out, "{}", style.wrap("  ", "    ", &line))?;
        }
    }
    writeln!(out)?;
    for remark in &forecast.remarks {
        writeln!(out, "{}", style.wrap("", "", &remark.to_string()))?;
    }
    let (evicted, stranded) = forecast.harm();
    let workloads = counted(forecast.impacts.len(), "workload");
    let mut total = format!("{evicted} evicted and {stranded} left with no pool, of {workloads}.");
    let hindered = forecast.hindered();
    if hindered > 0 {
        total += &format!(" {hindered} would lack room or not start.");
    }
    writeln!(out, "{}", style.wrap_painted("", "", &style.bold(&total)))
}

fn line(impact: &Impact<'_>, detail: Detail) -> Option<String> {
    let detail = detail(impact)?;
    let title = impact.workload.title();
    Some(match impact.cluster {
        Some(name) => format!("{title} in cluster {name}: {detail}"),
        None => format!("{title}: {detail}"),
    })
}

pub fn write_json(out: &mut dyn Write, forecast: &Forecast<'_>) -> io::Result<()> {
    let workloads: Vec<_> = forecast.impacts.iter().map(impact_json).collect();
    let remarks: Vec<_> = forecast.remarks.iter().map(ToString::to_string).collect();
    let report = json!({
        "version": 1,
        "changed": forecast.changed,
        "remarks": remarks,
        "workloads": workloads,
    });
    write_document(out, &report)
}

fn impact_json(impact: &Impact<'_>) -> serde_json::Value {
    let mut json = workload_json(impact.workload, impact.cluster);
    json["evicted_after"] = match impact.eviction {
        Eviction::After(seconds) => json!(seconds),
        Eviction::Maybe | Eviction::Never => json!(null),
    };
    json["stranded"] = json!(impact.stranded == Fit::Yes);
    json["only_moves"] = json!(impact.only_moves);
    json["maybe_stranded"] = json!(impact.stranded == Fit::Maybe);
    json["maybe_evicted"] = json!(impact.eviction == Eviction::Maybe);
    capacity::add_json(&mut json, impact.lack);
    let hazards = impact.risks.iter();
    json["hazards"] = hazards
        .map(|risk| json!({"rule": risk.rule, "pools": risk.pools, "message": risk.message}))
        .collect();
    json["gains"] = json!(impact.gained);
    json["loses"] = json!(impact.lost);
    json
}
