//! Which kustomizations are built, each with all that it reaches.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::additions::KustomizeEdits;
use super::kustomization::{self, Kustomization, Layer, Part};
use super::remainder::Cuts;
use crate::base::{SortedMap, SourceFile, Span};
use crate::files::Workspace;
use crate::render::failure::Failure;
use crate::render::key::RenderInputs;
use crate::render::renderer::Inflating;

/// Bases that each use the next one twice would double the charts at every level.
const MAX_REPEATED_CHARTS: usize = 256;

/// A kustomization that no other uses, or a folder that something deploys.
pub struct Overlay {
    /// Its kustomization, or else the file that deploys it.
    pub file: Arc<SourceFile>,
    pub folder: PathBuf,
    /// What is built: its folder, or the files and folders in it if it has no kustomization.
    pub tops: Vec<PathBuf>,
    pub additions: KustomizeEdits,
    /// In the order in which they apply.
    pub layers: Vec<Layer>,
    /// Its kustomizations may change the placement of its resources.
    pub has_own_changes: bool,
    /// Every file and folder that Kustomize would open, with the place that names it.
    pub references: Vec<(Span, PathBuf)>,
    /// The tops of the other repositories that those may lie in.
    pub other_roots: Vec<PathBuf>,
    /// Why Kustomize must not be started.
    pub obstacle: Option<Failure>,
    /// The kustomizations with `helmCharts`, which are followed as releases.
    pub inflating: Vec<Inflating>,
    /// What can be built in spite of the obstacle.
    pub remainder: Option<Arc<Overlay>>,
    /// In a remainder or behind a link, the kustomizations that Kustomize must see with another text.
    pub rewritten: Vec<(PathBuf, Vec<u8>)>,
    /// Something besides `helmCharts` keeps Kustomize from being started.
    pub has_other_obstacle: bool,
    /// To check each of its paths takes system calls, and several steps ask for them.
    pub(super) inputs: OnceLock<Result<RenderInputs, Failure>>,
    charts_of_bases: SortedMap<PathBuf, Vec<Inflating>>,
}

impl Overlay {
    fn new(file: Arc<SourceFile>, folder: &Path) -> Self {
        Self {
            file,
            folder: folder.to_owned(),
            tops: vec![folder.to_owned()],
            additions: KustomizeEdits::default(),
            layers: Vec::new(),
            has_own_changes: false,
            references: Vec::new(),
            other_roots: Vec::new(),
            obstacle: None,
            inflating: Vec::new(),
            remainder: None,
            rewritten: Vec::new(),
            has_other_obstacle: false,
            inputs: OnceLock::new(),
            charts_of_bases: SortedMap::default(),
        }
    }

    /// `tops` lie in `folder`, which the deployer at `place` names.
    pub fn deployed(
        folder: &Path,
        tops: Vec<PathBuf>,
        additions: KustomizeEdits,
        place: Span,
        workspace: &Workspace,
    ) -> Self {
        let target = workspace.link_target(folder).filter(|_| tops == [folder]);
        let (folder, tops) = target
            .as_ref()
            .map_or((folder, tops), |target| (target, vec![target.clone()]));
        let parts: Vec<PathBuf> = tops.iter().chain(&additions.components).cloned().collect();
        let folders = parts.iter().filter(|path| workspace.is_folder(path));
        let all = Kustomizations::in_folders(folders.cloned().collect(), workspace);
        let own = all.by_folder.get(folder).map(|own| own.file.clone());
        let file = own.unwrap_or_else(|| workspace.get(place.file));
        all.with_remainder(&parts, |cuts| {
            let mut overlay = Self {
                tops: tops.clone(),
                additions: additions.clone(),
                ..Self::new(file.clone(), folder)
            };
            let mut seen = HashSet::default();
            for path in &parts {
                match all.by_folder.get(path) {
                    Some(kustomization) => {
                        all.gather(kustomization, 0, cuts, &mut overlay, &mut seen)
                    }
                    None => {
                        overlay.references.push((place, path.clone()));
                        overlay.layers.push(Layer::Resource(path.clone()));
                    }
                }
            }
            for patch in &additions.patches {
                overlay.add_layer(Layer::inline_patch(patch), 0, workspace);
            }
            overlay
        })
    }

    /// A patch reaches the charts from position `first_chart` on, since earlier ones belong to other kustomizations.
    fn add_layer(&mut self, layer: Layer, first_chart: usize, workspace: &Workspace) {
        for inflating in &mut self.inflating[first_chart..] {
            inflating.patches.extend(layer.as_inline_patch(workspace));
        }
        self.layers.push(layer);
    }

    /// The kustomizations and the manifests that it stands in for.
    pub fn deployed_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self
            .references
            .iter()
            .map(|(_, path)| path.clone())
            .filter(|path| kustomization::is_kustomization(path))
            .collect();
        for layer in &self.layers {
            if let Layer::Resource(path) = layer {
                files.push(path.clone());
            }
        }
        files
    }
}

pub struct Kustomizations<'w> {
    workspace: &'w Workspace,
    by_folder: SortedMap<PathBuf, Kustomization>,
}

impl<'w> Kustomizations<'w> {
    /// The kustomizations among the files, and those that they refer to.
    pub fn load(files: &[&Path], workspace: &'w Workspace) -> Self {
        let found = files
            .iter()
            .filter(|file| kustomization::is_kustomization(file));
        Self::in_folders(
            found
                .filter_map(|file| file.parent())
                .map(Path::to_owned)
                .collect(),
            workspace,
        )
    }

    fn in_folders(mut pending: Vec<PathBuf>, workspace: &'w Workspace) -> Self {
        let mut all = Self {
            workspace,
            by_folder: SortedMap::default(),
        };
        while let Some(folder) = pending.pop() {
            if !all.by_folder.contains_key(&folder)
                && let Some(each) = Kustomization::in_folder(&folder, workspace)
            {
                pending.extend(each.folders().map(Path::to_owned));
                all.by_folder.insert(folder, each);
            }
        }
        all
    }

    pub fn overlays(&self) -> Vec<Overlay> {
        let used: HashSet<&Path> = self
            .by_folder
            .values()
            .flat_map(Kustomization::folders)
            .collect();
        let components = self
            .by_folder
            .values()
            .filter(|kustomization| kustomization.is_component);
        let mut reached: HashSet<&Path> = components.flat_map(Kustomization::folders).collect();
        let buildable = || {
            self.by_folder
                .iter()
                .filter(|(_, kustomization)| !kustomization.is_component)
        };
        let mut overlays = Vec::new();
        for (folder, each) in buildable() {
            if !used.contains(folder.as_path()) {
                overlays.push(self.overlay(each, &mut reached));
            }
        }
        // What is left uses itself in a circle, which Kustomize then reports.
        for (folder, each) in buildable() {
            if !reached.contains(folder.as_path()) {
                overlays.push(self.overlay(each, &mut reached));
            }
        }
        overlays
    }

    /// Patches, and the resources of components: files that are never judged alone.
    pub fn fragments(&self) -> Vec<PathBuf> {
        let mut fragments = Vec::new();
        for each in self.by_folder.values() {
            for input in &each.inputs {
                match input {
                    Part::Layer(Layer::Patch {
                        path: Some(path), ..
                    }) => fragments.push(path.clone()),
                    Part::Layer(Layer::Resource(path)) if each.is_component => {
                        fragments.push(path.clone())
                    }
                    _ => {}
                }
            }
        }
        fragments
    }

    fn overlay<'a>(&'a self, top: &'a Kustomization, reached: &mut HashSet<&'a Path>) -> Overlay {
        let folder = top.file.folder();
        self.with_remainder(&[folder.to_owned()], |cuts| {
            let mut overlay = Overlay::new(top.file.clone(), folder);
            let mut seen = HashSet::default();
            self.gather(top, 0, cuts, &mut overlay, &mut seen);
            reached.extend(seen);
            overlay
        })
    }

    /// `make` gathers the overlay from `tops`, whole or with cuts.
    fn with_remainder(
        &self,
        tops: &[PathBuf],
        mut make: impl FnMut(Option<&Cuts<'_>>) -> Overlay,
    ) -> Overlay {
        let mut overlay = make(None);
        if overlay.obstacle.is_some()
            && let Some(cuts) = Cuts::of(tops, &self.by_folder)
        {
            let remainder = make(Some(&cuts));
            let mut layers = remainder.layers.iter();
            if layers.any(|layer| matches!(layer, Layer::Resource(_))) {
                overlay.remainder = Some(Arc::new(remainder));
            }
        }
        overlay
    }

    /// A component patches the charts of the kustomization that uses it, which start at `outer_first_chart`.
    fn gather<'a>(
        &'a self,
        each: &'a Kustomization,
        outer_first_chart: usize,
        cuts: Option<&Cuts<'_>>,
        overlay: &mut Overlay,
        seen: &mut HashSet<&'a Path>,
    ) {
        if !seen.insert(each.file.folder()) {
            // A base that is used twice gives its charts twice, each with the patches above it.
            overlay.inflating.extend(
                overlay
                    .charts_of_bases
                    .get(each.file.folder())
                    .cloned()
                    .unwrap_or_default(),
            );
            return;
        }
        if let Some(text) = cuts
            .and_then(|cuts| cuts.text_of(each, self.workspace))
            .or(each.local_text.clone())
        {
            overlay
                .rewritten
                .push((each.file.path.clone(), text.into()));
        } else if let Some(own) = &each.obstacle
            && (overlay.obstacle.as_ref())
                .is_none_or(|first| first.is_only_of_generator() && !own.is_only_of_generator())
        {
            overlay.obstacle = Some(own.clone());
        }
        if cuts.is_some_and(|cuts| cuts.leaves_out(each)) {
            return;
        }
        let first_chart = if each.is_component {
            outer_first_chart
        } else {
            overlay.inflating.len()
        };
        if each.only_inflates {
            overlay.inflating.push(Inflating {
                kustomization: each.file.path.clone(),
                patches: Vec::new(),
                is_transformed: false,
            });
        } else {
            overlay.has_other_obstacle |= each.obstacle.is_some();
        }
        overlay.has_own_changes |= each.has_transformers;
        overlay.references.extend_from_slice(&each.references);
        overlay.other_roots.extend_from_slice(&each.other_roots);
        for input in &each.inputs {
            match input {
                Part::Folder(folder) => {
                    if let Some(inner) = self.by_folder.get(folder) {
                        self.gather(inner, first_chart, cuts, overlay, seen);
                    }
                }
                Part::Layer(layer) => {
                    overlay.has_own_changes |= matches!(layer, Layer::Patch { .. });
                    overlay.add_layer(layer.clone(), first_chart, self.workspace);
                }
            }
        }
        for inflating in &mut overlay.inflating[first_chart..] {
            inflating.is_transformed |= each.has_transformers;
        }
        let charts = &overlay.inflating[first_chart..];
        if !each.is_component && (1..=MAX_REPEATED_CHARTS).contains(&charts.len()) {
            overlay
                .charts_of_bases
                .insert(each.file.folder().to_owned(), charts.to_vec());
        }
    }
}
