//! What is settled before anything is read: the config, the inputs and the rules that are on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cluster_paths;
use super::error::SetupError;
use super::inputs::Inputs;
use super::repository::Repository;
use super::run_options::RunOptions;
use crate::base::Rule;
use crate::config::{Config, Selection};
use crate::facts::{Kinds, ReadCache, ReadOptions};
use crate::files::remotes::{RemotePath, Remotes};
use crate::files::{Globs, Workspace, paths};

pub struct Setup {
    pub request: RunOptions,
    pub config: Config,
    pub selection: Selection,
    pub options: ReadOptions,
    pub inputs: Arc<Inputs>,
    /// What earlier runs with the same options have read.
    pub read_cache: Option<Arc<ReadCache>>,
    pub repository: Repository,
    excludes: Globs,
}

impl Setup {
    /// `read_options` adds the readers of the tools, which lie in a layer above.
    pub fn new(
        request: &RunOptions,
        read_options: fn(Kinds) -> ReadOptions,
        workspace: &Workspace,
    ) -> Result<Self, SetupError> {
        let first_path = request.paths.first().map(|path| workspace.absolute(path));
        let first_folder = first_path.as_deref().map(|path| workspace.folder_of(path));
        let folders: Vec<&Path> = first_folder
            .into_iter()
            .chain([&*request.working_folder])
            .collect();
        let config = Config::find(
            request.config.as_deref(),
            &folders,
            &request.known_rules,
            workspace,
        )?;
        let checkouts = config
            .settings
            .checkouts
            .iter()
            .map(|(url, folder)| (url.clone(), config.path(folder)));
        workspace.set_remotes(Remotes {
            downloads: request.helm.downloads.clone(),
            checkouts: checkouts.collect(),
        });
        let selection = Selection::new(&request.rule_choice, &config.settings);
        let mut options = read_options(Kinds::new(&config.settings.workloads));
        options.parses_everything = request.parses_everything;
        options.reports_misplaced_fields = selection.is_on(Rule::MISPLACED_FIELD);
        let excludes = Globs::new(&request.working_folder, &request.excludes)?
            .and(Globs::new(&config.folder, &config.settings.exclude.0)?);
        let memory = request
            .memory
            .as_ref()
            .filter(|cache| cache.serves(&config));
        let inputs = match memory.and_then(|memory| memory.inputs.get()) {
            Some(inputs) => inputs.clone(),
            None => Arc::new(Inputs::find(&request.paths, &excludes, workspace)?),
        };
        if let Some(memory) = memory {
            memory.inputs.get_or_init(|| inputs.clone());
            memory.readings.start_run();
        }
        if !request.is_earlier_state {
            cluster_paths::check(&config, &inputs, workspace)?;
        }
        Ok(Self {
            read_cache: memory.map(|memory| memory.readings.clone()),
            repository: Repository::default(),
            request: request.clone(),
            config,
            selection,
            options,
            inputs,
            excludes,
        })
    }

    /// The config, and the inventories that it or a flag names.
    pub fn declared_paths(&self) -> Vec<PathBuf> {
        let Self {
            request, config, ..
        } = self;
        let is_local = |path: &PathBuf| path.to_str().and_then(RemotePath::parse).is_none();
        let flags = request
            .inventory
            .iter()
            .filter(|path| is_local(path))
            .map(|path| paths::normalize(&request.working_folder.join(path)));
        let mut all: Vec<PathBuf> = flags.chain(config.file.clone()).collect();
        all.extend(config.paths(&config.settings.inventory.0));
        for cluster in &config.settings.clusters {
            all.extend(config.paths(&cluster.inventory.0));
        }
        all.retain(is_local);
        all
    }

    /// The same run over all of the repository and every cluster, unless it is that already.
    pub fn wider_request(&self, workspace: &Workspace) -> Option<RunOptions> {
        let request = &self.request;
        let root = workspace.repository_root(&self.config.folder);
        let is_narrow = request.cluster.is_some() || !self.inputs.covers(&root);
        // With these flags, the user has said what the run is about.
        let is_own_choice = !request.inventory.is_empty() || request.has_values();
        (is_narrow && !is_own_choice).then(|| RunOptions {
            paths: request.paths.iter().cloned().chain([root]).collect(),
            cluster: None,
            memory: None,
            ..request.clone()
        })
    }

    /// The position of the one cluster of the config with this name or alias, unless `--inventory` replaces them all.
    pub fn cluster_named(&self, name: &str) -> Option<usize> {
        let is_alias = |alias: &String| alias.trim_end_matches('/') == name.trim_end_matches('/');
        let clusters = self.config.settings.clusters.iter().enumerate();
        let mut named = clusters
            .filter(|(_, cluster)| cluster.name == name || cluster.aliases.0.iter().any(is_alias));
        let (position, _) = named.next()?;
        (named.next().is_none() && self.request.inventory.is_empty()).then_some(position)
    }

    /// A path that the user names is never excluded.
    pub fn is_excluded(&self, path: &Path) -> bool {
        self.excludes.matches(path)
            && !self
                .inputs
                .named_above(path)
                .any(|named| self.excludes.matches(named))
    }
}
