//! What following one deployer needs, and what it has led to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;
use tiny_sort::stable::sort;

use super::setup::Setup;
use super::source::{DeployEdge, DestinationRef, Source, SourceKind};
use crate::base::{FileId, Gap, GapReason, SourceFile, Str};
use crate::facts::{Deployer, Facts, Reader};
use crate::files::cache::{self, DownloadFault};
use crate::files::{Workspace, paths};
use crate::syntax::{Value, placeholder};

/// Names an object of the deployer's own cluster.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ObjectReference {
    pub kind: Str,
    /// `None` if the files do not say.
    pub namespace: Option<Str>,
    pub name: Str,
}

/// The objects that one deployer can refer to.
pub trait Referents {
    fn find(&self, reference: &ObjectReference) -> Option<Value>;

    /// Whether some deployer of the run takes values or variables from a ConfigMap that this file may make or change.
    fn is_referred_to(&self, file: &SourceFile) -> bool;
}

/// All that one deployer deploys.
#[derive(Default)]
pub struct Expansion {
    pub edges: Vec<DeployEdge>,
    pub claims: Claims,
}

/// The files that a deployer uses, which are then not judged by their own paths.
#[derive(Default)]
pub struct Claims {
    /// Manifests, kustomizations and `Chart.yaml`.
    pub sources: Vec<PathBuf>,
    pub values: Vec<PathBuf>,
    /// By name, those whose data it takes as values.
    pub config_maps: Vec<Str>,
}

pub struct DeployContext<'a> {
    pub deployer: &'a Deployer,
    /// The source that holds the deployer.
    pub holder: &'a Source,
    /// The text in which the deployer stands.
    pub file: Arc<SourceFile>,
    /// The root of the repository that is deployed from, which is its own unless `enter_repository` has changed that.
    pub root: PathBuf,
    pub own_root: PathBuf,
    /// The other repository that it names is not at hand, with the fault if a download was tried.
    pub missing_repository: Option<Option<DownloadFault>>,
    pub setup: &'a Setup,
    pub workspace: &'a Workspace,
    pub referents: &'a dyn Referents,
    /// Where the sources go that are deployed from now on.
    pub destination: DestinationRef,
    pub expansion: Expansion,
}

impl<'a> DeployContext<'a> {
    pub fn new(
        deployer: &'a Deployer,
        holder: &'a Source,
        referents: &'a dyn Referents,
        setup: &'a Setup,
        workspace: &'a Workspace,
    ) -> Self {
        let file = workspace.get(deployer.span.file);
        Self {
            root: workspace.repository_root(file.folder()),
            own_root: workspace.repository_root(file.folder()),
            missing_repository: None,
            destination: DestinationRef::Own,
            expansion: Expansion::default(),
            deployer,
            holder,
            file,
            setup,
            workspace,
            referents,
        }
    }

    /// The path `written` from `base`, if it exists inside the repository.
    pub fn inside(&self, base: &Path, written: &str) -> Option<PathBuf> {
        let path = paths::normalize(&base.join(written.trim_start_matches('/')));
        (!placeholder::holds(written) && self.workspace.is_inside(&path, &self.root))
            .then_some(path)
    }

    /// The files at a path or a pattern, in order. `None` if it is unknown, remote or outside the repository.
    pub fn files_at(&self, base: &Path, written: &str) -> Option<Vec<PathBuf>> {
        let path = paths::normalize(&base.join(written));
        if placeholder::holds(written) || written.contains("://") || !path.starts_with(&self.root) {
            return None;
        }
        if self.workspace.exists(&path) {
            return self
                .workspace
                .is_inside(&path, &self.root)
                .then(|| vec![path]);
        }
        let pattern = paths::relative(&path, &self.root);
        let Some((fixed, _)) = pattern.split_once(['*', '?', '[']) else {
            return Some(Vec::new());
        };
        let glob = GlobBuilder::new(&pattern)
            .literal_separator(true)
            .build()
            .ok()?
            .compile_matcher();
        let start = self.inside(
            &self.root,
            fixed.rsplit_once('/').map_or("", |(folder, _)| folder),
        );
        let mut files = start
            .map(|start| self.workspace.files_under(&start).files)
            .unwrap_or_default();
        files.retain(|file| glob.is_match(paths::relative(file, &self.root)));
        sort(&mut files);
        Some(files)
    }

    pub fn has_cluster(&self, name: &str) -> bool {
        self.setup.cluster_named(name).is_some()
    }

    /// The name of the file in which the deployer is written, even if it is read from the output of Kustomize.
    pub fn source_name(&self) -> String {
        let subject = &self.deployer.subject;
        let is_source = |file: &Arc<SourceFile>| {
            let has_field = |key: &str, value: &str| {
                let mut rests = file
                    .text
                    .split(key)
                    .skip(1)
                    .map(|rest| rest.trim_start_matches([' ', '"', '\'']));
                rests.any(|rest| {
                    rest.split([' ', '"', '\'', ',', '}', '\r', '\n']).next() == Some(value)
                })
            };
            file.text.contains(subject.name.as_str())
                && has_field("kind:", &subject.kind)
                && has_field("name:", &subject.name)
        };
        let renderer = self.holder.renderer();
        let resources = renderer.iter().flat_map(|renderer| renderer.resources());
        let source = resources
            .filter_map(|path| self.workspace.read(path).ok())
            .find(is_source);
        source.as_ref().unwrap_or(&self.file).name.clone()
    }

    /// Whether a Git URL is that of this repository, if the checkout and the URL say.
    pub fn is_own_repository(&self, url: Option<&str>) -> Option<bool> {
        if cache::holds(&self.own_root) {
            return url.map(|_| false);
        }
        self.setup
            .repository
            .has_url(&self.own_root, url?, &self.setup.config)
    }

    /// The root of another repository, if the config maps it or the cache has it.
    pub fn other_repository(
        &self,
        url: &str,
        revision: Option<&str>,
    ) -> Result<Option<PathBuf>, DownloadFault> {
        if self.is_own_repository(Some(url)) == Some(true) {
            return Ok(None);
        }
        self.workspace.remotes().repository(url, revision)
    }

    /// The folder at `written` in another repository. If that is at hand, paths are then taken from its root.
    pub fn enter_repository(
        &mut self,
        url: &str,
        revision: Option<&str>,
        written: &str,
    ) -> Option<PathBuf> {
        let root = self.other_repository(url, revision);
        let is_missing = !matches!(root, Ok(Some(_)))
            && revision.is_some()
            && self.is_own_repository(Some(url)) != Some(true)
            && !url.starts_with("oci://");
        self.missing_repository = is_missing.then(|| root.clone().err());
        self.root = root.ok()??;
        self.inside(&self.root, written)
            .filter(|path| self.workspace.is_folder(path))
    }

    pub fn leave_repository(&mut self) {
        (self.root, self.missing_repository) = (self.own_root.clone(), None);
    }

    pub fn is_in_other_repository(&self) -> bool {
        self.root != self.own_root
    }

    /// A template repository may keep the one that is deployed from in a folder, so any above the deployer can be the root.
    pub fn folder_from_root(&self, written: &str) -> Option<PathBuf> {
        let mut roots: Vec<&Path> = self
            .file
            .folder()
            .ancestors()
            .take_while(|folder| folder.starts_with(&self.root))
            .collect();
        roots.reverse();
        let is_deep = written.trim_matches(['.', '/']).contains('/');
        let mut candidates = roots
            .into_iter()
            .take(if is_deep { 2 } else { 1 })
            .filter_map(|root| self.inside(root, written));
        candidates.find(|path| self.workspace.is_folder(path))
    }

    /// The folder at `written` in the Git repository at `url`, if that is this one.
    pub fn own_folder(&self, url: Option<&str>, written: &str) -> Option<PathBuf> {
        let folder = self.folder_from_root(written)?;
        // Every repository has a root, so that it exists here shows nothing.
        self.is_own_repository(url)
            .unwrap_or(folder != self.root)
            .then_some(folder)
    }

    /// `place` is the file whose own path decides on the cluster, where the deployer's does not.
    pub fn deploy(&mut self, source: Source, place: &Path) {
        self.expansion.edges.push(DeployEdge {
            source,
            destination: self.destination.clone(),
            place: place.to_owned(),
        });
    }

    pub fn skip(&mut self, reason: GapReason) {
        self.add(Facts::of(Gap {
            deployer: Some(self.deployer.subject.to_string().into()),
            ..reason.in_file(self.source_name())
        }));
    }

    /// Adds what the deployer's own text gives.
    pub fn add(&mut self, facts: Facts) {
        let path = self.file.path.clone();
        self.deploy(
            Source::new(SourceKind::Facts(Arc::new(facts)), &path),
            &path,
        );
    }

    /// Reads values or objects that the deployer makes, whose text no fix may edit.
    pub fn read_made(&self, file: FileId, read: impl FnOnce(&mut Reader<'_>)) -> Facts {
        let file = self.workspace.get(file);
        let mut reader = Reader::new(&file, &self.setup.options);
        reader.context.is_editable = false;
        read(&mut reader);
        reader.facts
    }
}
