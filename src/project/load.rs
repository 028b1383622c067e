//! From the options of a run to a `Project`: discover the sources, pick the live ones, and sort their facts into clusters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::assemble::Assembler;
use super::by_path::ByPath;
use super::declarations::Declarations;
use super::discover::discover;
use super::error::LoadError;
use super::file_roles::FileRoles;
use super::graph::{Output, SourceEntry, SourceId};
use super::live::{Live, Share};
use super::loaded::Project;
use super::other_clusters::OtherClusters;
use super::pool_renders::PoolRender;
use super::route::Router;
use super::{cluster_needs, inventory};
use crate::base::{Finding, Gap};
use crate::deploy::gaps::UNUSED_VALUES;
use crate::deploy::{RunOptions, Setup, fixtures};
use crate::facts::gaps::TEMPLATE;
use crate::facts::pools::shaped;
use crate::facts::{Fact, Facts, FileRemark, MissingPools, Readers};
use crate::files::Workspace;
use crate::files::cache::DownloadFault;
use crate::kube::{NodeCommand, Pool};
use crate::tools;

impl Project {
    pub fn load(request: &RunOptions, workspace: Arc<Workspace>) -> Result<Self, LoadError> {
        let setup = Setup::new(request, tools::read_options, &workspace)?;
        let router = Router::new(&setup, &workspace)?;
        let mut declarations = Declarations::load(&setup, &router, &workspace)?;
        let (live, roles) = read(&setup, &router, &declarations, &workspace)?;
        check_renderers(&live, &setup, &workspace)?;

        let is_whole_run = setup.inputs.covers(&setup.config.folder);
        let wider = if is_whole_run {
            None
        } else {
            read_for_pools(&setup, &declarations, &workspace)
        };
        if let Some(with_every_deployer) = wider.as_ref().or(is_whole_run.then_some(&live)) {
            declarations.take_in(&PoolRender::all_in(with_every_deployer))?;
        }

        let unused_values = unused_values(&live, &setup, &workspace);
        let mut findings: Vec<Finding> = live
            .facts()
            .filter_map(Fact::get::<Finding>)
            .cloned()
            .collect();
        let mut gaps: Vec<Gap> = live
            .facts()
            .chain(unused_values.values())
            .filter_map(Fact::get::<Gap>)
            .cloned()
            .collect();
        let found_pools = found_pools(&live, &setup.options.readers, &mut findings);
        gaps.extend(inventory::gaps(
            &found_pools,
            live.facts().filter_map(Fact::get::<MissingPools>),
            &workspace,
        ));
        declarations.drop_superseded(&mut gaps);
        gaps.extend_from_slice(&setup.inputs.gaps);

        let assembler = Assembler {
            declarations: &mut declarations,
            router: &router,
            setup: &setup,
            workspace: &workspace,
        };
        let (destinations, gaps_by_cluster) =
            assembler.destinations(&live, &unused_values, &found_pools);

        let of_inventories = || {
            declarations
                .declared
                .values()
                .flat_map(|declared| declared.rest.iter())
        };
        findings.extend(of_inventories().filter_map(Fact::get::<Finding>).cloned());
        // A template of values may lie in an inventory's folder, and its release has judged it.
        let is_judged = |gap: &Gap| {
            gap.reason.is(&TEMPLATE)
                && live
                    .deployed_files
                    .contains(&workspace.absolute(gap.file.as_ref()))
        };
        gaps.extend(
            of_inventories()
                .filter_map(Fact::get::<Gap>)
                .filter(|gap| !is_judged(gap))
                .cloned(),
        );
        let annotated = live
            .facts()
            .chain(of_inventories())
            .filter_map(|fact| match fact.get::<FileRemark>()? {
                FileRemark::Annotated(subject) => Some(subject.clone()),
                _ => None,
            });
        let entries = wider
            .iter()
            .chain([&live])
            .flat_map(|live| live.graph.sources());
        let renders = entries.filter_map(|(_, entry)| match &entry.output {
            Output::Rendered(render) => Some((render.file()?, render.clone())),
            _ => None,
        });
        let mut project = Self {
            other_clusters: OtherClusters::default(),
            renders_by_file: renders.collect(),
            annotated: annotated.collect(),
            destinations,
            found_pools,
            findings,
            gaps,
            gaps_by_cluster,
            roles,
            live,
            setup,
            workspace,
        };
        project.other_clusters = cluster_needs::of(&project);
        Ok(project)
    }
}

fn read(
    setup: &Setup,
    router: &Router<'_>,
    declarations: &Declarations<'_>,
    workspace: &Workspace,
) -> Result<(Live, FileRoles), LoadError> {
    let mut by_path = ByPath::new(setup, &declarations.consumed, workspace)?;
    let graph = discover(&mut by_path, router, setup, workspace);
    let mut live = Live::of(graph);
    live.keep_only_pools_of(|entry| router.is_for_other_cluster(&entry.route));
    Ok((live, by_path.roles))
}

/// The whole repository, where an overlay or Flux outside the run's paths may change the declared pools.
fn read_for_pools(
    setup: &Setup,
    declarations: &Declarations<'_>,
    workspace: &Workspace,
) -> Option<Live> {
    if setup.request.no_render || !declarations.may_be_patched() {
        return None;
    }
    let wider = Setup::new(
        &setup.wider_request(workspace)?,
        tools::read_options,
        workspace,
    )
    .ok()?;
    let router = Router::new(&wider, workspace).ok()?;
    let declarations = Declarations::load(&wider, &router, workspace).ok()?;
    Some(read(&wider, &router, &declarations, workspace).ok()?.0)
}

/// An editor shows a missing program as a finding, and a fixture that the walk found can do without.
fn check_renderers(live: &Live, setup: &Setup, workspace: &Workspace) -> Result<(), LoadError> {
    let missing = live
        .applied()
        .find_map(|(_, SourceEntry { source, output, .. })| {
            let (program, needed_by) = match output {
                Output::Failed(failure) => {
                    (failure.missing_program.clone()?, source.title(workspace))
                }
                _ => {
                    let release = source
                        .unrendered_release()
                        .filter(|release| release.download_fault == Some(DownloadFault::NO_HELM))?;
                    ("helm".to_owned(), release.subject.to_string())
                }
            };
            (!fixtures::is_fixture(&source.path, setup, workspace))
                .then_some(LoadError::MissingRenderer { program, needed_by })
        });
    missing
        .filter(|_| !setup.request.runner.is_for_editor())
        .map_or(Ok(()), Err)
}

/// A gap for each values file with placement that no render is given, since such a file counts only in a render.
fn unused_values(live: &Live, setup: &Setup, workspace: &Workspace) -> HashMap<SourceId, Fact> {
    // The renders of a cluster that `--cluster` leaves out count too.
    let charts = live
        .sources
        .iter()
        .filter_map(|&(id, _)| live.graph[id].source.chart());
    let used: HashSet<&PathBuf> = charts.flat_map(|chart| &chart.job.value_files).collect();
    let is_default = |path: &Path| {
        path.ends_with("values.yaml") && workspace.is_file(&path.with_file_name("Chart.yaml"))
    };
    let mut gaps = HashMap::default();
    for &(id, share) in live.sources.iter().filter(|_| !setup.request.no_render) {
        for remark in live.facts_of(id, share).filter_map(Fact::get::<FileRemark>) {
            if let FileRemark::PlacingValues(path) = remark
                && !is_default(path)
                && !used.contains(path)
            {
                gaps.insert(id, UNUSED_VALUES.in_file(workspace.name_of(path)).into());
            }
        }
    }
    gaps
}

fn found_pools(live: &Live, readers: &Readers, findings: &mut Vec<Finding>) -> Vec<Pool> {
    let is_linked = |fact: &&Fact| matches!(fact, Fact::Pool(_) | Fact::PoolLink(_));
    let facts: Facts = live.facts().filter(is_linked).cloned().collect();
    let mut pools: Vec<Pool> = facts.all::<Pool>().cloned().collect();
    shaped::remove_those_read_in_full(&mut pools);
    findings.extend(inventory::link(&facts, &mut pools, readers));
    forget_what_deployers_change(&mut pools, live);
    for &(id, share) in &live.sources {
        // A script's commands change only the nodes that the same script names.
        let mut scripted = Vec::new();
        let commands = live
            .facts_of(id, share)
            .filter_map(Fact::get::<NodeCommand>);
        inventory::apply_commands(
            commands.filter(|command| !command.is_example),
            &mut scripted,
        );
        // A script that only labels says too little about a node to judge by.
        if scripted.iter().any(|pool| !pool.taints.is_empty()) {
            pools.extend(scripted);
        }
    }
    pools
}

/// A found pool belongs to its own path, so what a deployer's patches or variables make of it is not known there.
fn forget_what_deployers_change(pools: &mut [Pool], live: &Live) {
    let copies = live
        .sources
        .iter()
        .filter(|(_, share)| *share == Share::AllButPools);
    let copies: Vec<&Pool> = copies
        .flat_map(|(id, _)| live.graph[*id].facts.all::<Pool>())
        .collect();
    let taints = |pool: &Pool| {
        pool.taints
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    };
    for pool in pools {
        let namesakes: Vec<&&Pool> = copies
            .iter()
            .filter(|copy| copy.name == pool.name)
            .collect();
        if !namesakes.is_empty() && namesakes.iter().all(|copy| taints(copy) != taints(pool)) {
            pool.taints.retain(|taint| {
                namesakes.iter().all(|copy| {
                    copy.taints
                        .iter()
                        .any(|own| own.identity() == taint.identity())
                })
            });
            pool.has_unknown_taints = true;
        }
    }
}
