//! Finds the ConfigMaps and sources that deployers refer to, by namespace and name, as the overlays built them.
//!
//! Nothing is indexed before a deployer asks, and of each object only the metadata is parsed until it is wanted.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::{HashMap, HashSet};

use super::graph::{Graph, Output, SourceId};
use super::route::{Evidence, Route, Router};
use crate::base::{FileId, SourceFile, Str, WordSet};
use crate::deploy::inputs::Inputs;
use crate::deploy::{ObjectReference, Referents, SourceKind};
use crate::facts::prefilter::top_kind;
use crate::facts::{TargetNamespace, Usage};
use crate::files::{FileKind, Workspace, paths};
use crate::syntax::{Region, Value, outline, yaml};
use crate::tools;

/// The fields under which a deployer names the ConfigMaps that it takes values or variables from.
const VARIABLES_FIELD: &str = "substituteFrom";
const VALUES_FIELD: &str = "valuesFrom";

/// The fields under which a file names the ConfigMaps that it may make.
const MAKING_FIELDS: [&str; 2] = ["metadata", "configMapGenerator"];

struct ReferredNames {
    for_variables: HashSet<String>,
    for_values: HashSet<String>,
}

struct Candidate {
    file: Arc<SourceFile>,
    range: Range<usize>,
    namespace: Option<Str>,
    /// `None` for a file as it is written, which nothing is known to deploy.
    built_by: Option<SourceId>,
    object: OnceLock<Option<Value>>,
}

/// One name may stand in every namespace, or in every folder, so each is filed under these too.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Shelf {
    InFile(FileId),
    InNamespace(Option<Str>),
    Anywhere,
}

#[derive(Default)]
struct Candidates(HashMap<(Str, Str, Shelf), Vec<Arc<Candidate>>>);

pub struct ReferentIndex<'a> {
    built: Candidates,
    indexed_sources: usize,
    written: OnceLock<Candidates>,
    referred_names: OnceLock<ReferredNames>,
    router: &'a Router<'a>,
    inputs: &'a Inputs,
    workspace: &'a Workspace,
}

/// The index as one deployer sees it.
pub struct ReferentScope<'s> {
    index: &'s ReferentIndex<'s>,
    graph: &'s Graph,
    holder: SourceId,
    file: FileId,
}

/// Whether a text may hold an object that some deployer refers to.
pub fn may_hold_referents(text: &str) -> bool {
    static KINDS: LazyLock<WordSet> = LazyLock::new(|| {
        WordSet::new(tools::followers().flat_map(|follower| follower.referent_kinds))
    });
    KINDS.is_in(text)
}

impl Candidates {
    fn add_file(
        &mut self,
        file: &Arc<SourceFile>,
        namespace: &TargetNamespace,
        built_by: Option<SourceId>,
    ) {
        for document in yaml::documents(Region::of(file)) {
            let Some((kind, metadata)) = kind_and_metadata(document.region) else {
                continue;
            };
            let candidate = Arc::new(Candidate {
                file: file.clone(),
                range: document.region.whole().range(),
                namespace: namespace.apply(metadata.text_at("metadata.namespace")),
                built_by,
                object: OnceLock::new(),
            });
            let mut generators = tools::followers().flat_map(|follower| follower.generators);
            let (kind, names) = match generators.find(|generator| generator.kind == kind) {
                Some(generator) => (
                    generator.makes,
                    candidate
                        .object()
                        .map(|object| object.each(generator.names))
                        .unwrap_or_default(),
                ),
                None => (kind, metadata.each("metadata.name")),
            };
            for name in names.into_iter().filter_map(Value::text) {
                for shelf in [
                    Shelf::InFile(file.id),
                    Shelf::InNamespace(candidate.namespace.clone()),
                    Shelf::Anywhere,
                ] {
                    self.0
                        .entry((kind.into(), name.into(), shelf))
                        .or_default()
                        .push(candidate.clone());
                }
            }
        }
    }

    fn on(&self, shelf: Shelf, reference: &ObjectReference) -> impl Iterator<Item = &Candidate> {
        let found = self
            .0
            .get(&(reference.kind.clone(), reference.name.clone(), shelf));
        found.into_iter().flatten().map(Arc::as_ref)
    }

    /// The objects in the wanted namespace, and those whose namespace the files do not show.
    fn matching(&self, reference: &ObjectReference) -> Vec<&Candidate> {
        match &reference.namespace {
            Some(name) => [Some(name.clone()), None]
                .into_iter()
                .flat_map(|name| self.on(Shelf::InNamespace(name), reference))
                .collect(),
            None => self.on(Shelf::Anywhere, reference).collect(),
        }
    }
}

/// Of a document whose kind some deployer refers to. A ConfigMap's data may be megabytes, and is left unparsed.
fn kind_and_metadata(document: Region<'_>) -> Option<(&str, Value)> {
    let kind = top_kind(document.text)?;
    tools::followers().find(|follower| follower.referent_kinds.contains(&kind))?;
    Some((
        kind,
        yaml::parse_first(document.slice(outline::top_level_entry(document.text, "metadata")?))
            .ok()??,
    ))
}

impl Candidate {
    fn object(&self) -> Option<&Value> {
        let parse = || yaml::parse_first(Region::of(&self.file).slice(self.range.clone())).ok()?;
        self.object.get_or_init(parse).as_ref()
    }
}

impl<'a> ReferentIndex<'a> {
    pub fn new(router: &'a Router<'a>, inputs: &'a Inputs, workspace: &'a Workspace) -> Self {
        Self {
            built: Candidates::default(),
            indexed_sources: 0,
            written: OnceLock::new(),
            referred_names: OnceLock::new(),
            router,
            inputs,
            workspace,
        }
    }

    pub fn add_new_sources(&mut self, graph: &Graph) {
        for (id, entry) in graph.sources().skip(self.indexed_sources) {
            let file = match (&entry.output, &entry.source.kind) {
                (Output::Rendered(render), _) => render
                    .rendered
                    .as_ref()
                    .map(|rendered| rendered.file.clone()),
                (_, SourceKind::File(Usage::Plain)) if entry.deployer.is_some() => {
                    self.file_if(&entry.source.path, may_hold_referents)
                }
                _ => None,
            };
            if let Some(file) = file {
                self.built
                    .add_file(&file, &entry.source.namespace, Some(id));
            }
        }
        self.indexed_sources = graph.sources().len();
    }

    pub fn scope<'s>(
        &'s self,
        graph: &'s Graph,
        holder: SourceId,
        file: FileId,
    ) -> ReferentScope<'s> {
        ReferentScope {
            index: self,
            graph,
            holder,
            file,
        }
    }

    /// The file, which then stays in memory, if its text is wanted.
    fn file_if(&self, path: &Path, is_wanted: impl Fn(&str) -> bool) -> Option<Arc<SourceFile>> {
        match self.workspace.cached(path) {
            Some(file) => is_wanted(&file.text).then_some(file),
            None => {
                let bytes = self.workspace.read_bytes(path).ok()?;
                is_wanted(&String::from_utf8_lossy(&bytes))
                    .then(|| self.workspace.read(path).ok())?
            }
        }
    }

    fn manifests_if(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Arc<SourceFile>> {
        let is_manifest = |path: &&PathBuf| {
            FileKind::of_name(path) == Some(FileKind::Data) && !self.inputs.is_template(path)
        };
        self.inputs
            .files
            .iter()
            .filter(is_manifest)
            .filter_map(move |path| self.file_if(path, &is_wanted))
    }

    fn written(&self) -> &Candidates {
        self.written.get_or_init(|| {
            let mut all = Candidates::default();
            for file in self.manifests_if(may_hold_referents) {
                all.add_file(&file, &TargetNamespace::None, None);
            }
            all
        })
    }

    /// Whether the file may make a ConfigMap that a deployer takes values or variables from.
    pub fn is_referred_to(&self, file: &SourceFile) -> bool {
        self.is_source_of_variables(file)
            || may_make_one_of(file, || &self.referred_names().for_values)
    }

    pub fn is_source_of_variables(&self, file: &SourceFile) -> bool {
        may_make_one_of(file, || &self.referred_names().for_variables)
    }

    fn referred_names(&self) -> &ReferredNames {
        self.referred_names.get_or_init(|| {
            let files: Vec<_> = self
                .manifests_if(|text| text.contains(VARIABLES_FIELD) || text.contains(VALUES_FIELD))
                .collect();
            let under = |field| {
                files
                    .iter()
                    .flat_map(|file| names_under(&file.text, &[field]))
                    .collect()
            };
            ReferredNames {
                for_variables: under(VARIABLES_FIELD),
                for_values: under(VALUES_FIELD),
            }
        })
    }
}

fn may_make_one_of<'n>(file: &SourceFile, names: impl Fn() -> &'n HashSet<String>) -> bool {
    (file.text.contains("ConfigMap") || file.text.contains("configMapGenerator"))
        && !names().is_empty()
        && names_under(&file.text, &MAKING_FIELDS)
            .iter()
            .any(|name| names().contains(name))
}

/// Whether the files make each object that their releases take values from.
pub fn makes_its_own_values(files: &[Arc<SourceFile>]) -> bool {
    let under = |fields: &[&str]| -> HashSet<String> {
        let having = files
            .iter()
            .filter(|file| fields.iter().any(|field| file.text.contains(field)));
        having
            .flat_map(|file| names_under(&file.text, fields))
            .collect()
    };
    let wanted = under(&[VALUES_FIELD]);
    wanted.is_empty() || wanted.is_subset(&under(&MAKING_FIELDS))
}

/// Each `name` that stands directly under one of these keys. It may be inside a patch, so the text is not parsed.
fn names_under(text: &str, parents: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    outline::scan(text, |word| {
        if matches!(word.keys, [.., parent, "name"] if parents.contains(parent)) {
            names.push(word.text.to_owned());
        }
    });
    names
}

impl ReferentScope<'_> {
    fn in_same_text(&self, reference: &ObjectReference) -> Option<&Candidate> {
        let shelf = Shelf::InFile(self.file);
        let is_rendered = matches!(self.graph[self.holder].output, Output::Rendered(_));
        let candidates = if is_rendered || self.graph[self.holder].deployer.is_some() {
            &self.index.built
        } else {
            self.index.written()
        };
        let near = candidates.on(shelf, reference);
        let mut matching = near.filter(|own| {
            own.namespace.is_none()
                || reference.namespace.is_none()
                || own.namespace == reference.namespace
        });
        matching.next()
    }

    /// Whether the object has come out of the same text, or of another source of the same entry point.
    pub fn is_built(&self, reference: &ObjectReference) -> bool {
        let root = self.graph.root_of(self.holder);
        let has_same_root = |id: SourceId| std::ptr::eq(self.graph.root_of(id), root);
        self.in_same_text(reference).is_some()
            || self
                .index
                .built
                .matching(reference)
                .iter()
                .any(|own| own.built_by.is_some_and(has_same_root))
    }

    fn may_share_cluster(&self, candidate: &Candidate) -> bool {
        let own = &self.graph[self.holder].route;
        let route = candidate.built_by.map_or_else(
            || self.index.router.by_path(&candidate.file.path),
            |id| self.graph[id].route.clone(),
        );
        // A hub keeps the objects of what it deploys elsewhere, so only the config's own paths tell clusters apart.
        let is_by_paths =
            |route: &Route| matches!(route.why, Evidence::ConfigPaths(_) | Evidence::Nearest(_));
        !is_by_paths(own) || !is_by_paths(&route) || route.shares_cluster_with(own)
    }

    /// One that goes to the same cluster comes first, then one whose entry point lies nearest, and then one that is built.
    fn rank(&self, candidate: &Candidate) -> impl Ord + use<> {
        let (holder, root) = (&self.graph[self.holder], self.graph.root_of(self.holder));
        let (is_same_cluster, start) = match candidate.built_by {
            Some(id) => (
                self.graph[id].route.shares_cluster_with(&holder.route),
                &self.graph.root_of(id).source.path,
            ),
            None => (
                self.index
                    .router
                    .by_path(&candidate.file.path)
                    .shares_cluster_with(&holder.route),
                &candidate.file.path,
            ),
        };
        let nearness = [
            (start, &root.source.path),
            (&candidate.file.path, &holder.source.path),
        ]
        .map(|(one, other)| paths::shared_depth(one, other));
        (
            is_same_cluster,
            nearness[0],
            candidate.built_by.is_some(),
            candidate.namespace.is_some(),
            nearness[1],
        )
    }
}

impl Referents for ReferentScope<'_> {
    /// Of equally likely objects that differ, none.
    fn find(&self, reference: &ObjectReference) -> Option<Value> {
        if let Some(candidate) = self.in_same_text(reference) {
            return candidate.object().cloned();
        }
        let mut candidates = self.index.built.matching(reference);
        if !self.is_built(reference) {
            // A file that has been built counts as it came out, which may be in another namespace.
            let was_built = self
                .index
                .built
                .on(Shelf::Anywhere, reference)
                .next()
                .is_some();
            let written = self.index.written().matching(reference).into_iter();
            candidates.extend(
                written.filter(|candidate| {
                    !(was_built && self.graph.is_claimed(&candidate.file.path))
                }),
            );
        }
        let candidates = candidates
            .into_iter()
            .filter(|candidate| self.may_share_cluster(candidate));
        let ranked: Vec<_> = candidates
            .map(|candidate| (self.rank(candidate), candidate))
            .collect();
        let (best_rank, best) = ranked.iter().max_by(|one, other| one.0.cmp(&other.0))?;
        let content =
            |candidate: &Candidate| candidate.object()?.field("spec|data").map(Value::to_json);
        let mut equals = ranked
            .iter()
            .filter(|(rank, other)| rank == best_rank && !std::ptr::eq(*other, *best));
        equals
            .all(|(_, other)| content(other) == content(best))
            .then(|| best.object().cloned())?
    }

    fn is_referred_to(&self, file: &SourceFile) -> bool {
        self.index.is_referred_to(file)
    }
}
