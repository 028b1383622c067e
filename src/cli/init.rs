//! `taintlint init`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::command::{Status, load};
use super::error::{Error, Stop};
use super::flags::{InitFlags, InputFlags};
use super::inventory::{earlier_file, take_snapshot};
use super::output::{Console, save};
use crate::base::words;
use crate::config::CONFIG_NAMES;
use crate::deploy::{LeavesOut, RunOptions};
use crate::files::{Buffers, Globs, Workspace, git, paths};
use crate::init::ProposedConfig;
use crate::init::text::live_config_text;
use crate::lint::Coverage;
use crate::project::Project;
use crate::report;
use crate::snapshot::{Kubectl, entry_points};

/// With more, the config is tried only on the charts that it names one by one, and on those that deploy others.
const MAX_TRIED_CHARTS: usize = 30;

pub fn run(flags: &InitFlags, console: &Console) -> Result<Status, Stop> {
    let request = InputFlags::not_rendering().request(&[])?;
    // A listing also shows a link that leads nowhere, which must not be written through.
    let present = Workspace::on_disk(request.working_folder.clone()).list(&request.working_folder);
    if let Some(name) = CONFIG_NAMES
        .into_iter()
        .find(|name| present.iter().any(|path| paths::file_name(path) == *name))
    {
        return Err(Error::ConfigExists(name).into());
    }
    let [name, _] = CONFIG_NAMES;
    if flags.live {
        return from_clusters(&flags.context, &request, console);
    }
    let written = load(&request)?;
    let has_many_charts = written.setup.inputs.charts.len() > MAX_TRIED_CHARTS;
    let mut request = RunOptions {
        no_render: flags.no_render,
        // Only with pools do the pods of a chart say which cluster it is for.
        leaves_out: if has_many_charts && written.found_pools.is_empty() {
            LeavesOut::Unnamed
        } else {
            LeavesOut::Nothing
        },
        ..InputFlags::rendering().request(&[])?
    };
    let mut config = ProposedConfig::of(&written, &load(&request)?);
    if has_many_charts {
        request.leaves_out = LeavesOut::Unnamed;
    }
    let try_out = |text: &str| {
        let mut unsaved = Buffers::default();
        unsaved.insert(&request.working_folder.join(name), text.as_bytes().to_vec());
        let workspace = Arc::new(Workspace::new(request.working_folder.clone(), unsaved));
        Project::load(&request, workspace.clone()).map_err(|error| Stop::within(&workspace, error))
    };
    let first = config.text();
    let mut project = try_out(&first)?;
    config.revise(&project);
    if config.text() != first {
        project = try_out(&config.text())?;
    }
    save(name.as_ref(), |out| out.write_all(config.text().as_bytes()))?;
    console.remark(|out| writeln!(out, "Wrote {name}. Read it, then run `taintlint`."));
    if project
        .clusters()
        .all(|state| state.inventory.pools.is_empty())
    {
        let line =
            "It names no node pools, since none were found. Its comments say how to add them.";
        console.remark(|out| writeln!(out, "{line}"));
    }
    for (path, cluster, why) in config.guesses() {
        let line = format!(
            "{path} goes to cluster {cluster}, because {}.",
            why.describe(&project.workspace)
        );
        console.remark(|out| writeln!(out, "{}", report::escape_for_terminal(&line)));
    }
    if let Some(title) = config.unplaced_workloads().first() {
        let title = title.replace(char::is_control, " ");
        console.remark(|out| {
            writeln!(
                out,
                "No pool admits {title}, so its inventory is marked as partial."
            )?;
            writeln!(
                out,
                "If no pool is missing, `taintlint --whole` shows the mistake."
            )
        });
    }
    if project.left_out().next().is_some() {
        console.remark(|out| {
            writeln!(
                out,
                "`taintlint --coverage` shows how much this config has checked."
            )
        });
        return Ok(Status::Clean);
    }
    console.remark(|out| report::write_coverage(out, &Coverage::of(&project), console.stderr));
    Ok(Status::Clean)
}

/// Writes an inventory for each context, and a config that sends each cluster's entry points to it.
fn from_clusters(
    contexts: &[String],
    request: &RunOptions,
    console: &Console,
) -> Result<Status, Stop> {
    let workspace = Workspace::on_disk(request.working_folder.clone());
    let root = workspace.repository_root(&workspace.working_folder);
    let folder_at = |path: &str| paths::normalize(&root.join(path.trim_start_matches('/')));
    let remotes = git::remote_urls(&root);
    let is_own = |url: &str, path: &str| {
        let is_same = url.is_empty()
            || remotes.is_empty()
            || remotes.iter().any(|own| git::is_same_repository(own, url));
        is_same
            && workspace.is_folder(&folder_at(path))
            && workspace.is_inside(&folder_at(path), &workspace.working_folder)
    };
    let contexts: Vec<Option<&str>> = if contexts.is_empty() {
        vec![None]
    } else {
        contexts
            .iter()
            .map(|context| Some(context.as_str()))
            .collect()
    };
    let mut clusters: Vec<(String, String, BTreeSet<String>)> = Vec::new();
    let mut snapshots = Vec::new();
    for (position, &context) in contexts.iter().enumerate() {
        // The context of EKS is an ARN, which ends with the cluster's name.
        let last_part = context
            .and_then(|context| context.rsplit(['/', ':', '@']).next())
            .unwrap_or("default");
        let mut name = last_part.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        if clusters.iter().any(|(other, ..)| *other == name) {
            name = format!("{name}-{}", position + 1);
        }
        let file = if contexts.len() == 1 {
            "cluster-taints.yaml".to_owned()
        } else {
            format!("{name}.cluster-taints.yaml")
        };
        let earlier = earlier_file(file.as_ref(), request)?;
        let mut kubectl = Kubectl::connect(context)?;
        let folders = entry_points(&mut kubectl, is_own)?
            .into_iter()
            .map(|path| workspace.name_of(&folder_at(&path)));
        let patterns: BTreeSet<String> = folders
            .map(|folder| {
                if folder == "." {
                    "**".to_owned()
                } else {
                    format!("./{}", Globs::escape(&folder))
                }
            })
            .collect();
        snapshots.push(take_snapshot(&mut kubectl, earlier, console)?);
        clusters.push((name, file, patterns));
    }
    for ((_, file, _), snapshot) in clusters.iter().zip(&snapshots) {
        save(file.as_ref(), |out| {
            report::inventory::write_snapshot(out, snapshot)
        })?;
        console.remark(|out| {
            writeln!(
                out,
                "Wrote {file}, with {} and {}.",
                words::counted(snapshot.inventory.pools.len(), "pool"),
                words::counted(snapshot.residents.len(), "resident")
            )
        });
    }
    save(CONFIG_NAMES[0].as_ref(), |out| {
        out.write_all(live_config_text(&clusters).as_bytes())
    })?;
    console.remark(|out| {
        writeln!(
            out,
            "Wrote {}. Read it, then run `taintlint`.",
            CONFIG_NAMES[0]
        )
    });
    Ok(Status::Clean)
}
