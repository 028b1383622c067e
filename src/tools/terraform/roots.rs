//! Finds the root modules, and follows each through the local modules that it calls.

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use hcl_edit::Span as _;
use hcl_edit::structure::{Block, Body};

use super::blocks::{
    declares_cluster, declares_pools, hides_pods, is_read, label_of, local_source, module_source,
    note_provisioners, note_unknown_count, read_block, resource_type,
};
use super::file_access::{LoadedFiles, ModuleAccess};
use super::gaps::{
    OFF_BY_DEFAULT, OTHER_FILE_WITH_POOLS, OVERRIDE_FILE, TOO_MANY_MODULE_CALLS, UNFOLLOWED_BLOCK,
    UNPARSED_TERRAFORM,
};
use super::modules::{MAX_CALL_DEPTH, Modules, is_terraform};
use super::readers::{is_worth_reading, read_module};
use super::referents::attach_referents;
use super::remote::{classify, is_about_another_service};
use super::root_clusters::{
    ClusterName, DeclaredCluster, keep_only, label_of_copy, resolve_references,
};
use super::survey::Survey;
use super::terragrunt::{UNIT_FILE, Unit};
use super::variables::{may_be_given_to, root_inputs, with_defaults_unknown};
use crate::base::parallel::{self, Batch};
use crate::base::path_names::Meaning;
use crate::base::{Finding, Rule, SortedMap, SourceFile, Span, Str};
use crate::deploy::release::empty_map;
use crate::facts::fact::PoolLink;
use crate::facts::gaps::{MAY_MAKE_NODES, TOO_MANY_STEPS};
use crate::facts::placements::programs::read_unread;
use crate::facts::pools::building::cluster_id;
use crate::facts::prefilter::may_hold_placement;
use crate::facts::reader::ReadContext;
use crate::facts::text_scan::search::{may_hold_lists, scan_text};
use crate::facts::{Facts, Layers, ReadOptions, Reader, TerraformBlock};
use crate::files::{Workspace, paths};
use crate::kube::{ClusterFamily, ClusterId, Pool};
use crate::syntax::hcl::{Instances, Module, SharedBudget};
use crate::syntax::{Map, SyntaxError, Value};

const MAX_CALLS: usize = 1000;

/// A module that no other calls.
#[derive(Clone, Debug)]
pub struct TerraformRoot {
    pub folder: PathBuf,
    /// Its own files that were asked for. The others only lend locals and variables.
    pub files: Vec<PathBuf>,
}

impl TerraformRoot {
    pub fn of(files: Vec<PathBuf>) -> Self {
        let folder = files
            .first()
            .and_then(|file| file.parent())
            .unwrap_or(Path::new(""))
            .to_owned();
        Self { folder, files }
    }
}

/// Reads the roots of one run, from any number of threads.
pub struct Terraform<'a> {
    modules: Modules<'a>,
    options: &'a ReadOptions,
    is_inventory: bool,
    variable_files: Vec<Arc<SourceFile>>,
    loaded: LoadedFiles,
}

impl<'a> Terraform<'a> {
    pub fn new(workspace: &'a Workspace, options: &'a ReadOptions) -> Self {
        Self {
            modules: Modules::new(workspace, options),
            options,
            is_inventory: false,
            variable_files: Vec::new(),
            loaded: LoadedFiles::default(),
        }
    }

    pub fn for_inventory(
        workspace: &'a Workspace,
        options: &'a ReadOptions,
        variable_files: Vec<Arc<SourceFile>>,
    ) -> Self {
        Self {
            is_inventory: true,
            variable_files,
            ..Self::new(workspace, options)
        }
    }

    /// Whether `file` or `templatefile` has read this file, in any root so far.
    pub fn has_loaded(&self, path: &Path) -> bool {
        self.loaded.contains(path)
    }

    /// The roots among these files that may hold something to read. Files of other types are passed over.
    pub fn roots(&self, files: &[PathBuf]) -> Vec<TerraformRoot> {
        let mut by_folder: SortedMap<&Path, Vec<PathBuf>> = SortedMap::default();
        for file in files.iter().filter(|file| is_terraform(file)) {
            by_folder
                .entry(file.parent().unwrap_or(file))
                .or_default()
                .push(file.clone());
        }
        let folders: Vec<&Path> = by_folder.keys().copied().collect();
        let calls_of = |folder: &&Path| {
            self.modules
                .may_matter(folder)
                .then(|| self.modules.get(folder).calls())
        };
        let calls = parallel::map(&folders, Batch::AtLeast(1), calls_of);
        let mut called: HashSet<PathBuf> = calls.into_iter().flatten().flatten().collect();
        by_folder.retain(|folder, _| self.modules.may_matter(folder));
        for file in files
            .iter()
            .filter(|file| paths::file_name(file) == UNIT_FILE)
        {
            let folder = file.parent().unwrap_or(file);
            let Some(unit) = Unit::at(folder, self.modules.workspace) else {
                continue;
            };
            let module = unit.module_folder(self.modules.workspace);
            if module
                .as_ref()
                .is_none_or(|module| module != folder && self.modules.may_matter(module))
            {
                by_folder.entry(folder).or_default().insert(0, file.clone());
                called.extend(module);
            }
        }
        by_folder
            .into_iter()
            .filter(|(folder, _)| !called.contains(*folder))
            .map(|(folder, files)| TerraformRoot {
                folder: folder.to_owned(),
                files,
            })
            .collect()
    }

    pub fn read(&self, root: &TerraformRoot) -> Facts {
        // A file that declares a cluster stands for that cluster, wherever in the root its pools are.
        if self.is_inventory {
            let (mut facts, mut clusters) = self.evaluate(root, RootFiles::All);
            let module = self.modules.get(&root.folder);
            if module
                .parsed()
                .all(|(file, _)| root.files.contains(&file.path))
            {
                return facts;
            }
            clusters.retain(|cluster| root.files.contains(&cluster.file));
            if !clusters.is_empty() {
                let labels: Vec<_> = clusters.into_iter().map(|cluster| cluster.label).collect();
                keep_only(&mut facts, &labels);
                return facts;
            }
        }
        self.evaluate(root, RootFiles::Named).0
    }

    /// Whether a folder that nothing calls is a module all the same, and so is never applied by itself.
    pub fn is_uncalled_module(&self, folder: &Path) -> bool {
        let top = self.modules.workspace.repository_root(folder);
        let mut holders = folder
            .ancestors()
            .skip(1)
            .take_while(|holder| holder.starts_with(&top) && *holder != top);
        let has_backend = |body: &Body| {
            body.get_blocks("terraform").any(|settings| {
                settings.body.has_blocks("backend") || settings.body.has_blocks("cloud")
            })
        };
        holders.any(|holder| Meaning::Modules.is_of(paths::file_name(holder)))
            && !self
                .modules
                .get(folder)
                .bodies()
                .any(|(_, body)| has_backend(body))
    }

    /// The files of the root that declare a cluster. It has none if it only adds pools to one that exists.
    pub fn cluster_files(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let root = TerraformRoot {
            folder: folder.to_owned(),
            files: Vec::new(),
        };
        let (_, clusters) = self.evaluate(&root, RootFiles::All);
        clusters.into_iter().map(|cluster| cluster.file).collect()
    }

    /// Whether the root hands node pools to a module, which may be one that is not at hand.
    pub fn passes_on_pools(&self, folder: &Path) -> bool {
        let passes_on = |folder: &Path| {
            let module = self.modules.get(folder);
            let calls = module
                .bodies()
                .flat_map(|(_, body)| body.get_blocks("module"));
            let mut inputs = calls.flat_map(|block| block.body.attributes());
            inputs.any(|input| {
                ["node_groups", "node_pools"]
                    .iter()
                    .any(|end| input.key.ends_with(end))
            })
        };
        passes_on(folder)
            || self
                .modules
                .get(folder)
                .calls()
                .iter()
                .any(|called| passes_on(called))
    }

    /// The files that `-var-file` may name for the root.
    pub fn variable_files_for(&self, folder: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
        let mut own = files.to_vec();
        own.retain(|file| may_be_given_to(&self.modules, folder, file));
        own
    }

    /// Each block of the root and of the local modules that it calls, as it is evaluated, after its type.
    pub fn evaluated_blocks(&self, root: &TerraformRoot) -> Vec<(String, Value)> {
        let unit = Unit::at(&root.folder, self.modules.workspace);
        let inputs = self.inputs(&root.folder, &root.folder, unit.as_ref());
        let mut blocks = Vec::new();
        self.survey(&root.folder, &|_| true)
            .each_block(inputs, &mut |_, block, instances| {
                let kind = resource_type(block)
                    .or(module_source(block))
                    .unwrap_or(block.ident.as_str());
                blocks.extend(
                    instances
                        .bodies
                        .iter()
                        .map(|body| (kind.to_owned(), body.clone())),
                );
            });
        blocks
    }

    fn survey<'s>(&'s self, root: &'s Path, is_wanted: &'s dyn Fn(&Block) -> bool) -> Survey<'s> {
        Survey {
            modules: &self.modules,
            loaded: &self.loaded,
            root,
            is_wanted,
        }
    }

    /// Names the blocks that were not made, and that a variable which no file sets could turn on.
    fn name_blocks_off_by_default(
        &self,
        root: &Path,
        inputs: &Value,
        made: &HashSet<Span>,
        facts: &mut Facts,
    ) {
        let open_inputs = with_defaults_unknown(&self.modules, root, inputs);
        let is_judged = |block: &Block| is_read(block, &self.options.readers, false);
        self.survey(root, &is_judged)
            .each_block(open_inputs, &mut |file, block, instances| {
                if !instances.bodies.is_empty()
                    && !made.contains(&file.span(block.span().unwrap_or_default()))
                {
                    let address = format!(
                        "{}.{}",
                        resource_type(block).unwrap_or("module"),
                        label_of(block)
                    );
                    facts.push(OFF_BY_DEFAULT.with(address).in_file(&file.name));
                }
            });
    }

    /// Terragrunt passes its inputs as `TF_VAR_` variables, which any file of variables overrides.
    fn inputs(&self, folder: &Path, module: &Path, unit: Option<&Unit>) -> Value {
        let of_files = root_inputs(&self.modules, folder, &self.variable_files);
        let Some(unit) = unit else { return of_files };
        let mut all = Map {
            entries: unit.inputs.entries().to_vec(),
            ..Map::default()
        };
        all.extend(&of_files);
        let all = Value::map(of_files.span, all);
        let may_set_more = unit.inputs.rest().is_some() && self.variable_files.is_empty();
        if may_set_more {
            with_defaults_unknown(&self.modules, module, &all)
        } else {
            all
        }
    }

    fn evaluate(&self, root: &TerraformRoot, files: RootFiles) -> (Facts, Vec<DeclaredCluster>) {
        let workspace = self.modules.workspace;
        let unit = Unit::at(&root.folder, workspace);
        let Some((unit, module)) = unit
            .as_ref()
            .map(|unit| (unit, unit.module_folder(workspace)))
            .filter(|(_, module)| module.as_ref() != Some(&root.folder))
        else {
            return self.evaluate_with(
                root,
                files,
                self.inputs(&root.folder, &root.folder, unit.as_ref()),
            );
        };
        let (mut facts, mut clusters) = match module {
            Some(folder) => {
                let inputs = self.inputs(&root.folder, &folder, Some(unit));
                let files = workspace
                    .list(&folder)
                    .into_iter()
                    .filter(|file| is_terraform(file))
                    .collect();
                self.evaluate_with(&TerraformRoot { folder, files }, RootFiles::All, inputs)
            }
            None => (self.read_remote_unit(unit), Vec::new()),
        };
        // Each unit is a cluster of its own, whichever module makes it.
        facts
            .cluster_ids()
            .for_each(|id| id.scope.clone_from(&root.folder));
        clusters
            .iter_mut()
            .for_each(|cluster| cluster.file.clone_from(&unit.file.path));
        (facts, clusters)
    }

    fn read_remote_unit(&self, unit: &Unit) -> Facts {
        let mut reader = Reader::new(&unit.file, self.options);
        reader.context = ReadContext {
            coerces: true,
            is_editable: false,
            ignores_spare_keys: true,
            is_inventory: self.is_inventory,
            ..reader.context
        };
        let source = unit.source.clone().unwrap_or_else(empty_map);
        let name = Value::string(source.span, paths::file_name(unit.file.folder()));
        let inputs: Vec<&str> = unit
            .inputs
            .entries()
            .iter()
            .map(|entry| entry.key.as_str())
            .collect();
        let module = classify(
            name.raw().unwrap_or_default(),
            source.raw().unwrap_or_default(),
            &inputs,
            &self.options.readers,
        );
        if is_worth_reading(module.declares(), self.is_inventory) {
            let cluster = cluster_id(ClusterFamily::TERRAFORM, unit.file.folder(), None);
            let body = unit.inputs.with_fields([("source", source.clone())]);
            read_module(
                &mut reader,
                module,
                &TerraformBlock {
                    kind: "",
                    body: &body,
                    name: &name,
                    cluster: &cluster,
                    unknown_count: None,
                },
            );
        }
        reader.facts
    }

    fn evaluate_with(
        &self,
        root: &TerraformRoot,
        files: RootFiles,
        inputs: Value,
    ) -> (Facts, Vec<DeclaredCluster>) {
        let mut evaluation = Evaluation {
            made: HashSet::default(),
            has_unmade_block: false,
            terraform: self,
            root,
            files,
            cluster: cluster_id(ClusterFamily::TERRAFORM, &root.folder, None),
            clusters: Vec::new(),
            cluster_names: BTreeSet::new(),
            visited: BTreeSet::new(),
            checked: Vec::new(),
            budget: SharedBudget::default(),
            output_budget: SharedBudget::default(),
            unread: Vec::new(),
            calls: 0,
            facts: Facts::default(),
        };
        evaluation.read_module(&root.folder, inputs.clone(), 0);
        if evaluation.has_unmade_block {
            self.name_blocks_off_by_default(
                &root.folder,
                &inputs,
                &evaluation.made,
                &mut evaluation.facts,
            );
        }
        evaluation.check_visited_files();
        resolve_references(
            &mut evaluation.facts,
            &evaluation.clusters,
            &evaluation.cluster_names,
        );
        for cluster in evaluation.clusters.iter().filter(|_| self.is_inventory) {
            if let Some(name) = cluster.name.clone() {
                let label = cluster.label.clone();
                evaluation
                    .facts
                    .push(PoolLink::new(ClusterName { label, name }));
            }
        }
        (evaluation.facts, evaluation.clusters)
    }
}

/// Which files of the root itself are read.
#[derive(Clone, Copy, PartialEq)]
enum RootFiles {
    All,
    Named,
}

struct Evaluation<'e> {
    terraform: &'e Terraform<'e>,
    root: &'e TerraformRoot,
    /// Any cluster of the root.
    cluster: Option<ClusterId>,
    files: RootFiles,
    clusters: Vec<DeclaredCluster>,
    /// The cluster names that pools write out in place of a reference.
    cluster_names: BTreeSet<Str>,
    visited: BTreeSet<PathBuf>,
    /// The blocks that have a copy, or that lie in a file which is not asked for.
    made: HashSet<Span>,
    has_unmade_block: bool,
    /// In any file, since a value may be written far from where it is used.
    checked: Vec<Span>,
    /// The blocks that no reader knows, and that may hold a placement.
    unread: Vec<Value>,
    calls: usize,
    budget: SharedBudget,
    output_budget: SharedBudget,
    facts: Facts,
}

impl Evaluation<'_> {
    fn read_module(&mut self, folder: &Path, inputs: Value, depth: usize) {
        let terraform = self.terraform;
        let files = terraform.modules.get(folder);
        let is_first_visit = self.visited.insert(folder.to_owned());
        let output_budget = self.output_budget.clone();
        let access = ModuleAccess {
            modules: &terraform.modules,
            output_budget: &output_budget,
            depth,
            loaded: &terraform.loaded,
            root: &self.root.folder,
            module: folder,
        };
        let export_of = |kind: &str| terraform.options.readers.export_of(kind);
        let module = Module::new(files.bodies(), Some(inputs))
            .within(&self.budget)
            .reading(&access)
            .exporting(&export_of)
            .filling_heredocs(terraform.is_inventory);
        for (file, body) in files.parsed() {
            let mut reader = Reader::new(file, terraform.options);
            reader.context.coerces = true;
            reader.context.is_editable = false;
            reader.context.is_inventory = terraform.is_inventory;
            match body {
                Ok(body) => self.read_body(&mut reader, body, &module, depth),
                Err(error) if is_first_visit => {
                    report_syntax_error(&mut reader, error, &terraform.modules)
                }
                Err(_) => {}
            }
            self.checked.append(&mut reader.checked);
            self.facts.merge(reader.facts);
        }
    }

    /// Looks at the lists and commands that reach no pool, such as those in Helm values and provisioners.
    fn check_visited_files(&mut self) {
        for folder in &self.visited {
            let module = self.terraform.modules.get(folder);
            for (file, body) in module.parsed() {
                let is_wanted = *folder != self.root.folder || self.root.files.contains(&file.path);
                if body.is_err() || !is_wanted {
                    continue;
                }
                let mut reader = Reader::new(file, self.terraform.options);
                reader.context.is_editable = false;
                reader.checked = mem::take(&mut self.checked);
                let unread: Vec<Value> = self
                    .unread
                    .extract_if(.., |body| body.span.file == file.id)
                    .collect();
                // A local may be one part of what a pod is given.
                reader.coercing(|reader| {
                    read_unread(
                        reader,
                        unread.into_iter().map(|tree| (tree, Layers::Partial)),
                    )
                });
                scan_text(&mut reader);
                let mut blocks = body.iter().flat_map(Body::blocks);
                if !self.terraform.is_inventory
                    && blocks
                        .any(|block| hides_pods(block, &file.text, &self.terraform.options.readers))
                {
                    reader.skip(UNFOLLOWED_BLOCK);
                }
                self.checked = reader.checked;
                self.facts.merge(reader.facts);
            }
        }
    }

    fn read_body(
        &mut self,
        reader: &mut Reader<'_>,
        body: &Body,
        module: &Module<'_>,
        depth: usize,
    ) {
        let file = reader.file;
        if paths::file_name(&file.path).rsplit('_').next() == Some("override.tf") {
            return reader.add_gap(file.span(0..0), &self.cluster, OVERRIDE_FILE);
        }
        if depth == 0 && self.files == RootFiles::Named && !self.root.files.contains(&file.path) {
            self.made.extend(
                body.blocks()
                    .map(|block| file.span(block.span().unwrap_or_default())),
            );
            if reader.context.is_inventory && declares_pools(body, &reader.options.readers) {
                reader.add_gap(file.span(0..0), &self.cluster, OTHER_FILE_WITH_POOLS);
            }
            return;
        }
        for block in body.blocks() {
            if let Some(source) = local_source(block) {
                let folder = paths::normalize(&file.folder().join(source));
                let modules = &self.terraform.modules;
                if reader.context.is_inventory && modules.get(&folder).is_empty() {
                    note_missing_module(reader, block, source, &self.cluster);
                } else if modules.may_matter(&folder) {
                    let instances = module.scope(file).instances(block);
                    self.has_unmade_block |= instances.bodies.is_empty();
                    self.call(reader, &folder, label_of(block), &instances, depth);
                }
            } else if is_read(block, &reader.options.readers, reader.context.is_inventory) {
                self.read_own_block(reader, block, module);
            } else if !reader.context.is_inventory
                && block.ident.as_str() != "variable"
                && may_hold_placement(file.slice(file.span(block.span().unwrap_or_default())))
            {
                self.unread
                    .extend(module.scope(file).instances(block).bodies);
            }
            if reader.context.is_inventory {
                note_provisioners(reader, block, &self.cluster);
            }
        }
        if self.budget.is_spent() {
            reader.add_gap(file.span(0..0), &self.cluster, TOO_MANY_STEPS);
        }
    }

    fn read_own_block(&mut self, reader: &mut Reader<'_>, block: &Block, module: &Module<'_>) {
        let file = reader.file;
        let mut instances = module.scope(file).instances(block);
        if instances.bodies.is_empty() {
            self.has_unmade_block = true;
        } else {
            self.made
                .insert(file.span(block.span().unwrap_or_default()));
        }
        if declares_cluster(block, &reader.options.readers) {
            for (at, body) in instances.bodies.iter().enumerate() {
                self.clusters.push(DeclaredCluster {
                    label: label_of_copy(label_of(block), &instances, at),
                    name: body.field_text("name|cluster_name").map(Str::from),
                    file: file.path.clone(),
                });
            }
        }
        if let Some(kind) = resource_type(block) {
            let files = self.terraform.modules.get(file.folder());
            attach_referents(
                kind,
                &mut instances,
                &files,
                module,
                &reader.options.readers,
            );
        }
        read_block(
            reader,
            block,
            &instances,
            &self.root.folder,
            &mut self.cluster_names,
        );
    }

    /// A called module that declares one cluster is that cluster, with all that the module holds.
    fn name_after_call(&mut self, clusters_before: usize, label: &str, caller: &SourceFile) {
        let mut declared = self.clusters.split_off(clusters_before);
        declared.dedup_by(|one, other| one.label == other.label);
        if let [only] = &mut declared[..] {
            only.label = label.into();
            for id in self.facts.cluster_ids() {
                id.name = label.into();
            }
        }
        for cluster in declared {
            self.clusters.push(DeclaredCluster {
                file: caller.path.clone(),
                ..cluster
            });
        }
    }

    fn call(
        &mut self,
        reader: &mut Reader<'_>,
        folder: &Path,
        label: &str,
        instances: &Instances,
        depth: usize,
    ) {
        let start = self.facts.checkpoint();
        for (at, arguments) in instances.bodies.iter().enumerate() {
            self.calls += 1;
            if self.calls > MAX_CALLS || depth >= MAX_CALL_DEPTH {
                return reader.add_gap(arguments.span, &self.cluster, TOO_MANY_MODULE_CALLS);
            }
            let outer = mem::take(&mut self.facts);
            let clusters_before = self.clusters.len();
            self.read_module(folder, arguments.clone(), depth + 1);
            self.name_after_call(
                clusters_before,
                &label_of_copy(label, instances, at),
                reader.file,
            );
            let inner = mem::replace(&mut self.facts, outer);
            self.facts.merge(inner);
        }
        if self.facts.has_since::<Pool>(start) {
            note_unknown_count(reader, instances, &self.cluster);
        }
    }
}

/// Such as a Git submodule that is not checked out.
fn note_missing_module(
    reader: &mut Reader<'_>,
    block: &Block,
    source: &str,
    cluster: &Option<ClusterId>,
) {
    if !is_about_another_service(source) {
        let span = reader.file.span(block.ident.span().unwrap_or_default());
        let what = format!("module {}", label_of(block));
        reader.add_gap(span, cluster, MAY_MAKE_NODES.with(what));
    }
}

fn report_syntax_error(reader: &mut Reader<'_>, error: &SyntaxError, modules: &Modules<'_>) {
    let text = &reader.file.text;
    let is_template = text.contains("{{") || text.contains("{%");
    if !modules.names_judged_block(text) && !may_hold_lists(text) && !reader.context.is_inventory {
        return;
    }
    if is_template || !modules.names_judged_block(text) {
        return reader.skip(UNPARSED_TERRAFORM);
    }
    let message = format!("this Terraform file cannot be read: {}", error.message);
    reader.report(
        Finding::new(Rule::PARSE_ERROR, error.span, message)
            .label("the parser stops here")
            .help("`terraform validate` says more"),
    );
}
