//! The inventory that the user declares: files that together describe a cluster.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiny_sort::stable::sort;

use super::amendments::apply_amendments;
use super::clusters::{gaps, link, split_by_cluster};
use super::gaps::{CHART_NOT_RENDERED, NO_POOLS, UNKNOWN_COMMAND_TARGET};
use super::node_commands::apply_commands;
use super::node_groups;
use super::rendered::{RenderedPools, is_chart_of_pools};
use super::repeated::remove_repeated_pools;
use crate::base::{Finding, Gap, GapReason, Hides, Level, Rule, SourceFile, Span, Str, secrets};
use crate::facts::gaps::MAY_MAKE_NODES;
use crate::facts::prefilter::names_node_maker;
use crate::facts::{Facts, MissingPools, ReadOptions, Readers, TargetNamespace, Usage, read_file};
use crate::files::cache::DownloadFault;
use crate::files::remotes::RemotePath;
use crate::files::{FileKind, Globs, ReadError, Workspace, paths};
use crate::kube::{ClusterFamily, ClusterSettings, Inventory, NodeCommand, OtherNodes, Pool};
use crate::tools::terraform::gaps::{CLUSTER_ELSEWHERE, WRAPPER_MODULE};
use crate::tools::terraform::modules::is_terraform;
use crate::tools::terraform::root_clusters::pick_in_terraform;
use crate::tools::terraform::roots::Terraform;
use crate::tools::terraform::variables::is_variable_file;

#[derive(Default)]
pub struct Declared {
    pub inventories: Vec<Inventory>,
    /// What the files hold besides pools.
    pub rest: Arc<Facts>,
    /// The files that linting would find nothing more in.
    pub consumed: Vec<PathBuf>,
    /// The charts, and the files with pools, whose renders would show the pools as they are applied.
    pub sources: Vec<PathBuf>,
}

impl Declared {
    /// A cluster of which no pool is known, because `file` shows none.
    pub fn without_pools(file: String) -> Self {
        Self {
            inventories: vec![Inventory {
                is_declared: true,
                ..Inventory::default()
            }],
            rest: Arc::new(Facts::of(NO_POOLS.in_file(file))),
            ..Self::default()
        }
    }

    pub fn has_pools(&self) -> bool {
        self.inventories
            .iter()
            .any(|inventory| !inventory.pools.is_empty())
    }

    /// Whether it names a chart whose pools it does not have.
    pub fn awaits_render(&self) -> bool {
        awaits_render(&self.rest)
    }

    /// The user has said that there are no other pools, so the doubts about that are settled.
    pub fn make_whole(&mut self) {
        if self.awaits_render() {
            return;
        }
        for inventory in &mut self.inventories {
            inventory.is_whole = true;
            inventory
                .other_nodes
                .retain(|nodes| !matches!(nodes, OtherNodes::ComputeClasses { .. }));
        }
        // Fargate's nodes stay, since they are in no pool.
        let of_other_nodes = self
            .rest
            .all::<MissingPools>()
            .filter(|missing| missing.nodes.is_some());
        let staying: Vec<GapReason> = of_other_nodes
            .map(|missing| missing.reason.clone())
            .collect();
        Arc::make_mut(&mut self.rest)
            .retain(|gap: &Gap| gap.reason.hides != Hides::Pools || staying.contains(&gap.reason));
    }
}

#[derive(Debug, thiserror::Error)]
pub enum InventoryError {
    #[error("cannot read the inventory {name}: {cause}")]
    Unreadable { name: String, cause: ReadError },
    #[error("cannot read {name}: {cause}")]
    UnreadableVariables { name: String, cause: ReadError },
    #[error("the inventory at {0} is not in the cache; pass --fetch to download it")]
    NotFetched(String),
    #[error("cannot download the inventory at {0}, because {1}")]
    Download(String, DownloadFault),
    #[error("cannot read standard input: {0}")]
    UnreadableInput(ReadError),
    #[error("standard input is empty; did the command before the pipe fail?")]
    EmptyInput,
    #[error("the inventory {name} is not valid")]
    Invalid {
        name: String,
        findings: Vec<Finding>,
    },
    #[error(
        "the inventory {name} describes no node pool; `taintlint inventory --help` lists the sources"
    )]
    UnknownSource { name: String },
    #[error("the inventory {name} describes no node pool; it {reason}")]
    Skipped { name: String, reason: GapReason },
    #[error("no node pool could be read from the inventory")]
    NoPools,
    #[error("no node pool could be read from the inventory: {} {}", .0.file, .0.reason)]
    OnlyGaps(Box<Gap>),
}

impl InventoryError {
    /// Whether the files were understood and have no pool, as opposed to pools that could not be read.
    pub fn shows_no_pool(&self) -> bool {
        match self {
            Self::NoPools => true,
            Self::OnlyGaps(skipped) => skipped.reason.is(&WRAPPER_MODULE),
            _ => false,
        }
    }

    /// The faults behind the error, each to be shown at its line.
    pub fn findings(&self) -> &[Finding] {
        match self {
            Self::Invalid { findings, .. } => findings,
            _ => &[],
        }
    }
}

/// Reads files and folders as the description of one cluster, or of several if they say so.
pub fn declare(
    given: &[PathBuf],
    workspace: &Workspace,
    options: &ReadOptions,
) -> Result<Declared, InventoryError> {
    declare_cluster(None, given, RenderedPools::default(), workspace, options)
}

/// As `declare`, but of several clusters it keeps only the one of this name, if there is one.
pub fn declare_cluster(
    name: Option<&str>,
    given: &[PathBuf],
    rendered: RenderedPools,
    workspace: &Workspace,
    options: &ReadOptions,
) -> Result<Declared, InventoryError> {
    let given: Vec<PathBuf> = given
        .iter()
        .map(|path| on_disk(path, workspace))
        .collect::<Result<_, _>>()?;
    let (variable_files, given): (Vec<_>, Vec<_>) = given.iter().partition(|path| {
        is_variable_file(path)
            && given
                .iter()
                .any(|other| is_terraform(other) || workspace.is_folder(&workspace.absolute(other)))
    });
    let mut variables = Vec::new();
    for path in variable_files {
        let path = workspace.absolute(path);
        let file = workspace
            .read(&path)
            .map_err(|cause| InventoryError::UnreadableVariables {
                name: workspace.name_of(&path),
                cause,
            })?;
        variables.push(file);
    }
    let terraform = Terraform::for_inventory(workspace, options, variables);
    let mut declared = Declared::default();
    let mut rest = Facts::default();
    let named: Vec<PathBuf> = given.iter().map(|path| workspace.absolute(path)).collect();
    for path in &given {
        let path = resolve(path, workspace)?;
        if is_chart_of_pools(&path, workspace, options) {
            rest.merge(rendered.rest_of_chart(&path, workspace));
            declared.sources.push(path);
            continue;
        }
        let facts = read_path(&path, &named, &terraform, workspace, options)?;
        let may_hold_only_settings = given.len() > 1 && is_native(&path, workspace);
        validate(&facts, workspace.name_of(&path), may_hold_only_settings)?;
        let is_plain_file = !workspace.is_folder(&path) && !is_terraform(&path);
        if is_plain_file && !facts.has_other_objects() {
            declared.consumed.push(path);
        }
        rest.merge(facts);
    }
    let mut files: Vec<_> = rest.all::<Pool>().map(|pool| pool.span.file).collect();
    files.dedup();
    declared.sources.extend(
        files
            .into_iter()
            .map(|file| workspace.get(file).path.clone()),
    );
    rendered.take_the_place_of(&mut rest, workspace);
    if let Some(name) = name.filter(|name| !name.is_empty()) {
        pick_in_terraform(&mut rest, name);
    }
    let pools = take_pools(&mut rest, &options.readers, workspace)?;
    declared.inventories = inventories(pools, &mut rest);
    declared.rest = Arc::new(rest);
    let is_named = |inventory: &Inventory| name.is_some() && inventory.name.as_deref() == name;
    if let Some(position) = declared.inventories.iter().position(is_named) {
        let picked = declared.inventories.swap_remove(position);
        declared.inventories = vec![Inventory {
            name: None,
            ..picked
        }];
    }
    Ok(declared)
}

/// An inventory in another repository comes from the config's `checkouts` or from the cache.
fn on_disk(path: &Path, workspace: &Workspace) -> Result<PathBuf, InventoryError> {
    let Some(remote) = path.to_str().and_then(RemotePath::parse) else {
        return Ok(path.to_owned());
    };
    let name = secrets::host_only(remote.repository);
    let root = workspace
        .remotes()
        .repository(remote.repository, Some(remote.revision));
    let root = root
        .map_err(|fault| InventoryError::Download(name.clone(), fault))?
        .ok_or_else(|| InventoryError::NotFetched(name.clone()))?;
    let path = paths::normalize(&root.join(remote.path));
    if workspace.is_inside(&path, &root) {
        Ok(path)
    } else {
        Err(InventoryError::Download(name, DownloadFault::NoSuchPath))
    }
}

fn resolve(path: &Path, workspace: &Workspace) -> Result<PathBuf, InventoryError> {
    if path.as_os_str() != "-" {
        return Ok(workspace.absolute(path));
    }
    let file = workspace
        .read_standard_input()
        .map_err(InventoryError::UnreadableInput)?;
    if file.text.trim().is_empty() {
        return Err(InventoryError::EmptyInput);
    }
    Ok(file.path.clone())
}

fn is_native(path: &Path, workspace: &Workspace) -> bool {
    workspace
        .cached(path)
        .is_some_and(|file| file.text.lines().any(|line| line.starts_with("pools:")))
}

/// What is `named` by itself is not read again as a part of a folder.
fn read_path(
    path: &Path,
    named: &[PathBuf],
    terraform: &Terraform<'_>,
    workspace: &Workspace,
    options: &ReadOptions,
) -> Result<Facts, InventoryError> {
    let is_folder = workspace.is_folder(path);
    let mut files = vec![path.to_owned()];
    if is_folder {
        files = crate::files::walk(path, &Globs::default(), workspace).files;
        sort(&mut files);
        // A folder's documents and notes are not part of the cluster.
        files.retain(|file| FileKind::of_name(file) != Some(FileKind::Markdown));
        let inner = named
            .iter()
            .filter(|other| *other != path && other.starts_with(path));
        for other in inner {
            files.retain(|file| is_terraform(file) || !file.starts_with(other));
        }
    }
    let mut all = Facts::default();
    let mut templates = Vec::new();
    for path in &files {
        let file = workspace
            .read(path)
            .map_err(|cause| InventoryError::Unreadable {
                name: workspace.name_of(path),
                cause,
            })?;
        let mut facts = read_file(&file, Usage::Inventory, &TargetNamespace::None, options);
        let may_describe_pools = file.text.contains("kind:") || file.text.contains("pools:");
        if is_folder && !may_describe_pools {
            facts.retain(|finding: &Finding| finding.rule != Rule::PARSE_ERROR);
        }
        if is_unread_template(&file, &facts) {
            templates.push(file);
        }
        all.merge(facts);
    }
    for root in terraform.roots(&files) {
        all.merge(terraform.read(&root));
    }
    // What only looks like a pool counts where nothing better is there.
    if all.all::<Pool>().any(|pool| !pool.is_shaped()) {
        all.retain(|pool: &Pool| !pool.is_shaped());
    }
    // Alone, a template is no inventory, and the error says why.
    for file in templates
        .iter()
        .filter(|file| !terraform.has_loaded(&file.path))
    {
        if is_folder || all.has::<Pool>() {
            all.push(MissingPools::new(
                file.span(0..0),
                &None,
                MAY_MAKE_NODES.with("a template"),
            ));
        }
    }
    Ok(all)
}

fn is_unread_template(file: &SourceFile, facts: &Facts) -> bool {
    let is_skipped = facts.all::<Gap>().any(|gap| gap.reason.hides_workloads());
    let is_template = FileKind::of_name(&file.path) == Some(FileKind::Template);
    (is_skipped || is_template) && names_node_maker(&file.text)
}

fn validate(facts: &Facts, name: String, may_be_empty: bool) -> Result<(), InventoryError> {
    let errors = facts
        .all::<Finding>()
        .filter(|finding| finding.level() == Level::Error);
    let findings: Vec<Finding> = errors.cloned().collect();
    if !findings.is_empty() {
        return Err(InventoryError::Invalid { name, findings });
    }
    if facts.has_spans() || may_be_empty {
        return Ok(());
    }
    Err(match facts.all::<Gap>().next() {
        Some(skipped) => InventoryError::Skipped {
            name,
            reason: skipped.reason.clone(),
        },
        None => InventoryError::UnknownSource { name },
    })
}

/// The pools as they are once their objects are joined and the commands have run.
fn take_pools(
    facts: &mut Facts,
    readers: &Readers,
    workspace: &Workspace,
) -> Result<Vec<Pool>, InventoryError> {
    let mut pools: Vec<Pool> = facts.all().cloned().collect();
    facts.retain(|_: &Pool| false);
    remove_repeated_pools(&mut pools);
    facts.extend(apply_amendments(&mut pools, workspace));
    facts.extend(link(facts, &mut pools, readers));
    facts.retain(|missing: &MissingPools| {
        let is_from_elsewhere = |pool: &Pool| {
            pool.cluster
                .as_ref()
                .zip(missing.cluster.as_ref())
                .is_some_and(|(own, root)| own.scope != root.scope)
        };
        !missing.reason.is(&CLUSTER_ELSEWHERE) || !pools.iter().any(is_from_elsewhere)
    });
    let commands = facts
        .all::<NodeCommand>()
        .filter(|command| !command.is_example);
    let unapplied: Vec<Span> = apply_commands(commands, &mut pools)
        .iter()
        .map(|command| command.span)
        .collect();
    for span in unapplied {
        let line = workspace.get(span.file).line_of(span.start as usize);
        facts.push(MissingPools::new(
            span,
            &None,
            UNKNOWN_COMMAND_TARGET.with(line),
        ));
    }
    facts.extend(node_groups::join_to_definitions(&mut pools));
    facts.extend(gaps(&pools, facts.all(), workspace));
    if !pools.is_empty() || awaits_render(facts) {
        return Ok(pools);
    }
    Err(facts
        .all::<Gap>()
        .next()
        .cloned()
        .map_or(InventoryError::NoPools, |gap| {
            InventoryError::OnlyGaps(gap.into())
        }))
}

fn awaits_render(facts: &Facts) -> bool {
    facts
        .all::<MissingPools>()
        .any(|missing| missing.reason.is(&CHART_NOT_RENDERED))
}

fn inventories(mut pools: Vec<Pool>, rest: &mut Facts) -> Vec<Inventory> {
    // The user has put these files together, so only a cluster's own name can part them.
    for id in pools
        .iter_mut()
        .flat_map(|pool| &mut pool.cluster)
        .chain(rest.cluster_ids())
    {
        id.scope = PathBuf::new();
        if id.family == ClusterFamily::EXPORT {
            id.name = Str::default();
        }
    }
    let mut settings = ClusterSettings::default();
    for stated in rest.all::<ClusterSettings>() {
        settings.merge(stated.clone());
    }
    let mut inventories = Vec::new();
    for (id, pools) in split_by_cluster(pools, |_, _| 0) {
        let missing: Vec<&MissingPools> = rest
            .all::<MissingPools>()
            .filter(|missing| missing.concerns(id.as_ref()) && !missing.is_among(&pools))
            .collect();
        let fargate = missing
            .iter()
            .find(|missing| matches!(missing.nodes, Some(OtherNodes::Fargate { .. })));
        let other_nodes = missing.iter().filter_map(|missing| missing.nodes.clone());
        inventories.push(Inventory {
            fargate: fargate.map(|missing| missing.span),
            name: id.map(|id| id.name),
            is_declared: true,
            other_nodes: other_nodes.chain(OtherNodes::beside(&pools)).collect(),
            is_whole: missing.iter().all(|missing| missing.nodes.is_some())
                && pools.iter().any(|pool| !pool.is_excerpt),
            ..Inventory::new(pools, settings.clone())
        });
    }
    inventories
}
