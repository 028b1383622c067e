//! Reads sources, and those that their deployers lead to, until none is left.
//!
//! Everything is first read where its own path says. Deployers come out of renders too, so this is a work list.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::by_path::ByPath;
use super::graph::{DeployerEntry, DeployerId, Graph, Output, SourceEntry, SourceId};
use super::left_out::LeftOut;
use super::progress::Progress;
use super::read::SourceReader;
use super::referents::ReferentIndex;
use super::route::{ClusterKey, Route, Router};
use super::silent_overlays;
use crate::base::parallel::{self, Batch};
use crate::base::{Str, words};
use crate::deploy::gaps::{CYCLE, TOO_DEEP};
use crate::deploy::{DeployContext, Expansion, LeavesOut, Referents, Setup, Source, fixtures};
use crate::facts::Deployer;
use crate::files::{Workspace, paths};
use crate::syntax::Value;
use crate::tools;

/// Patches can make each turn of a cycle differ from the last.
const MAX_CHAIN_DEPTH: usize = 12;
const MAX_DEPLOYERS: usize = 50_000;
/// After this many turns, no source waits any longer to see whether another deploys it.
const MAX_TURNS: usize = 8;

/// Two deployers with the same key deploy the same.
#[derive(PartialEq, Eq, Hash)]
struct DeployerKey {
    kind: &'static str,
    file: PathBuf,
    namespace: Option<Str>,
    /// The JSON of the deployer, of its referents and of the overlay's patches.
    fields: Vec<String>,
    clusters: Vec<ClusterKey>,
}

/// A source that is yet to be read.
struct Queued {
    source: Source,
    route: Route,
    deployer: Option<DeployerId>,
}

/// A deployer that is yet to be followed, with the source that holds it.
type Held = (SourceId, Deployer);

struct Discovery<'a> {
    graph: Graph,
    referents: ReferentIndex<'a>,
    followed: HashMap<DeployerKey, DeployerId>,
    skips_silent_overlays: bool,
    reader: &'a SourceReader<'a>,
    router: &'a Router<'a>,
    setup: &'a Setup,
    workspace: &'a Workspace,
}

pub fn discover(
    by_path: &mut ByPath<'_>,
    router: &Router<'_>,
    setup: &Setup,
    workspace: &Workspace,
) -> Graph {
    let reader = &SourceReader::new(setup, workspace);
    let mut discovery = Discovery {
        graph: Graph::default(),
        referents: ReferentIndex::new(router, &setup.inputs, workspace),
        followed: HashMap::default(),
        skips_silent_overlays: false,
        reader,
        router,
        setup,
        workspace,
    };
    let mut holders = Vec::new();
    while let Some(sources) = by_path.next(&discovery.graph, &reader.terraform) {
        let queue = |source| Queued {
            route: router.by_own_path(&source),
            source,
            deployer: None,
        };
        holders.extend(discovery.read(sources.into_iter().map(queue).collect()));
        if by_path.has_given_files() {
            discovery.skips_silent_overlays =
                silent_overlays::can_stay_unbuilt(&discovery.graph, setup, workspace);
            discovery.follow_roots(mem::take(&mut holders));
        }
    }
    discovery.graph
}

impl Discovery<'_> {
    /// Reads in parallel, and returns the sources that hold deployers.
    fn read(&mut self, mut queue: Vec<Queued>) -> Vec<SourceId> {
        if self.skips_silent_overlays {
            queue = queue
                .into_iter()
                .flat_map(|queued| self.unbuilt_if_silent(queued))
                .collect();
        }
        let renders = queue
            .iter()
            .filter(|queued| queued.source.renderer().is_some())
            .count();
        let progress = Progress::new(renders);
        let read = |Queued {
                        mut source,
                        route,
                        deployer,
                    }| {
            let fallback = mem::take(&mut source.fallback);
            let source = Arc::new(source);
            let (facts, output) = match self.left_out(&source, &route) {
                Some(render) => (Arc::default(), Output::LeftOut(Box::new(render))),
                None => self.reader.read(&source),
            };
            if !matches!(output, Output::None) {
                progress.advance();
            } else if facts.is_empty() && deployer.is_none() {
                return None;
            }
            Some(Box::new((
                SourceEntry {
                    source,
                    route,
                    facts,
                    output,
                    deployer,
                },
                fallback,
            )))
        };
        let batch = if renders > 0 {
            Batch::One
        } else {
            Batch::AtLeast(1)
        };
        let all = parallel::map(queue, batch, read);
        drop(progress);

        let (mut holders, mut fallbacks) = (Vec::new(), Vec::new());
        for (entry, fallback) in all.into_iter().flatten().map(|read| *read) {
            log::debug!(
                "read {}, which goes to {}",
                entry.source.title(self.workspace),
                self.router.describe(&entry.route, self.workspace)
            );
            // The values that lie beside a chart may be those of another cluster than the one that its path leads to.
            let may_be_for_other_cluster = entry.source.is_chart_with_defaults()
                && entry.deployer.is_none()
                && entry.route.is_declared();
            if matches!(entry.output, Output::Failed(_)) && !may_be_for_other_cluster {
                fallbacks.extend(fallback.into_iter().map(|source| Queued {
                    source,
                    route: entry.route.clone(),
                    deployer: entry.deployer,
                }));
            }
            let holds_deployers = entry.facts.has::<Deployer>();
            let id = self.graph.add_source(entry);
            holders.extend(holds_deployers.then_some(id));
        }
        if !fallbacks.is_empty() {
            holders.extend(self.read(fallbacks));
        }
        holders
    }

    fn unbuilt_if_silent(&mut self, queued: Queued) -> Vec<Queued> {
        let Queued {
            source,
            route,
            deployer,
        } = &queued;
        let files =
            silent_overlays::files_in_place_of(source, &self.referents, self.setup, self.workspace);
        let files = files.filter(|_| !route.is_declared());
        self.graph.silent_overlays += usize::from(files.is_some());
        match files {
            // The files of an overlay that nothing deploys are read by their own paths.
            Some(_) if deployer.is_none() => Vec::new(),
            Some(files) => files
                .into_iter()
                .map(|source| Queued {
                    source,
                    route: route.clone(),
                    deployer: *deployer,
                })
                .collect(),
            None => vec![queued],
        }
    }

    fn left_out(&self, source: &Source, route: &Route) -> Option<LeftOut> {
        let leaves_out = &self.setup.request.leaves_out;
        let is_for_other_cluster = self.router.is_for_other_cluster(route);
        if source.renderer().is_none()
            || (matches!(leaves_out, LeavesOut::Nothing) && !is_for_other_cluster)
        {
            return None;
        }
        let is_referred_to = |path: &Path| {
            self.workspace
                .read(path)
                .is_ok_and(|file| self.referents.is_referred_to(&file))
        };
        let destination = self.router.describe(route, self.workspace);
        let render = LeftOut::of(
            source,
            destination,
            &is_referred_to,
            self.setup,
            self.workspace,
        )?;
        match leaves_out {
            LeavesOut::These(ids) if !is_for_other_cluster && !ids.contains(&render.id) => None,
            LeavesOut::Unnamed if source.is_named => None,
            _ => Some(render),
        }
    }

    /// The outermost first, since a source that turns out to be deployed need not be followed from its own path.
    fn follow_roots(&mut self, mut waiting: Vec<SourceId>) {
        for turn in 0.. {
            waiting.retain(|&id| !self.graph.is_claimed(&self.graph[id].source.path));
            if waiting.is_empty() {
                break;
            }
            let roots = if turn < MAX_TURNS {
                self.outermost(&waiting)
            } else {
                waiting.clone()
            };
            waiting.retain(|id| roots.binary_search(id).is_err());
            self.graph.add_roots(&roots);
            let mut pending = self.deployers_in(&roots);
            while !pending.is_empty() {
                let ready = self.take_ready(&mut pending);
                let queue = self.follow(ready);
                let holders = self.read(queue);
                pending.extend(self.deployers_in(&holders));
            }
        }
    }

    fn deployers_in(&self, holders: &[SourceId]) -> Vec<Held> {
        let held_by = |&id: &SourceId| {
            self.graph[id]
                .facts
                .all::<Deployer>()
                .map(move |deployer| (id, deployer.clone()))
        };
        holders.iter().flat_map(held_by).collect()
    }

    /// The waiting sources that lie in no folder which another of them names, or else the one with the shortest path.
    fn outermost(&self, waiting: &[SourceId]) -> Vec<SourceId> {
        let mut naming: HashMap<PathBuf, Vec<SourceId>> = HashMap::default();
        for (holder, deployer) in self.deployers_in(waiting) {
            let fields = tools::follower_of(&deployer).folder_fields.iter();
            for written in fields
                .flat_map(|field| deployer.object.each(field))
                .filter_map(Value::text)
            {
                let root = self
                    .workspace
                    .repository_root(self.workspace.get(deployer.span.file).folder());
                naming
                    .entry(paths::normalize(
                        &root.join(written.trim_start_matches('/')),
                    ))
                    .or_default()
                    .push(holder);
            }
        }
        let path_of = |id: SourceId| &self.graph[id].source.path;
        let is_named = |id: SourceId| {
            path_of(id)
                .ancestors()
                .filter_map(|folder| naming.get(folder))
                .flatten()
                .any(|&other| other != id)
        };
        let mut roots: Vec<SourceId> = waiting
            .iter()
            .copied()
            .filter(|&id| !is_named(id))
            .collect();
        if roots.is_empty() {
            roots.extend(
                waiting
                    .iter()
                    .min_by_key(|&&id| path_of(id).components().count()),
            );
        }
        roots
    }

    /// The deployers whose objects are built. If there are none, the files as they are written must do, and the deployers
    /// of folders go first, since they may yet build what the others need.
    fn take_ready(&mut self, pending: &mut Vec<Held>) -> Vec<Held> {
        if pending
            .iter()
            .any(|(_, deployer)| !tools::follower_of(deployer).referent_kinds.is_empty())
        {
            self.referents.add_new_sources(&self.graph);
        }
        let has_its_objects = |(holder, deployer): &mut Held| {
            let scope = self
                .referents
                .scope(&self.graph, *holder, deployer.span.file);
            (tools::follower_of(deployer).waits_for)(deployer)
                .iter()
                .all(|reference| scope.is_built(reference))
        };
        let mut ready: Vec<Held> = pending.extract_if(.., has_its_objects).collect();
        if ready.is_empty() {
            ready.extend(pending.extract_if(.., |(_, deployer)| {
                !tools::follower_of(deployer).folder_fields.is_empty()
            }));
        }
        if ready.is_empty() {
            mem::take(pending)
        } else {
            ready
        }
    }

    fn follow(&mut self, held: Vec<Held>) -> Vec<Queued> {
        let keys: Vec<DeployerKey> =
            parallel::map(&held, Batch::AtLeast(1), |held| self.key_of(held));
        let mut seen = HashSet::default();
        let is_new: Vec<bool> = keys
            .iter()
            .map(|key| !self.followed.contains_key(key) && seen.insert(key))
            .collect();
        let expand = |(held, is_new): (&Held, bool)| is_new.then(|| self.expand(held));
        let expansions = parallel::map(held.iter().zip(is_new), Batch::One, expand);

        let mut queue = Vec::new();
        for ((held, key), expansion) in held.iter().zip(keys).zip(expansions) {
            if let Some(expansion) = expansion {
                let id = self.add(held, expansion, &mut queue);
                self.followed.insert(key, id);
                continue;
            }
            let (holder, earlier) = (held.0, self.followed[&key]);
            self.graph.add_holder(holder, earlier);
            // To deploy the folder that holds oneself is how Flux and Argo CD are set up.
            if self
                .graph
                .chain_of(holder)
                .skip(1)
                .any(|above| above == earlier)
            {
                let expansion = self.with_context(held, |context| context.skip(CYCLE));
                self.add(held, expansion, &mut queue);
            }
        }
        queue
    }

    fn key_of(&self, (holder, deployer): &Held) -> DeployerKey {
        let scope = self
            .referents
            .scope(&self.graph, *holder, deployer.span.file);
        let references = (tools::follower_of(deployer).waits_for)(deployer);
        let patches = self.graph[*holder]
            .source
            .inflating
            .iter()
            .flat_map(|inflating| inflating.patches.clone());
        let objects = references
            .iter()
            .filter_map(|reference| scope.find(reference))
            .chain(patches);
        DeployerKey {
            kind: deployer.kind,
            namespace: deployer.subject.namespace.clone(),
            file: self.workspace.get(deployer.span.file).path.clone(),
            fields: objects
                .chain([deployer.object.clone()])
                .map(|object| object.to_json().to_string())
                .collect(),
            clusters: self.graph[*holder].route.clusters.clone(),
        }
    }

    fn expand(&self, held @ (holder, deployer): &Held) -> Expansion {
        let is_too_deep = self.graph.chain_of(*holder).count() >= MAX_CHAIN_DEPTH
            || self.graph.deployer_count() >= MAX_DEPLOYERS;
        self.with_context(held, |context| {
            if is_too_deep {
                context.skip(TOO_DEEP);
            } else {
                (tools::follower_of(deployer).follow)(context, &deployer.object);
            }
        })
    }

    fn with_context(
        &self,
        (holder, deployer): &Held,
        follow: impl FnOnce(&mut DeployContext<'_>),
    ) -> Expansion {
        let scope = self
            .referents
            .scope(&self.graph, *holder, deployer.span.file);
        let mut context = DeployContext::new(
            deployer,
            &self.graph[*holder].source,
            &scope,
            self.setup,
            self.workspace,
        );
        follow(&mut context);
        context.expansion
    }

    fn add(
        &mut self,
        (holder, deployer): &Held,
        Expansion { edges, claims }: Expansion,
        queue: &mut Vec<Queued>,
    ) -> DeployerId {
        let file = self.workspace.get(deployer.span.file);
        log::debug!(
            "followed {} {} in {}, which deploys {}",
            deployer.kind,
            deployer.subject.name,
            file.name,
            words::counted(edges.len(), "source")
        );
        let id = self.graph.add_deployer(DeployerEntry {
            holder: *holder,
            subject: deployer.subject.clone(),
            span: deployer.span,
            claims,
            is_fixture: fixtures::is_fixture(&file.path, self.setup, self.workspace),
            sources: Vec::new(),
        });
        for edge in edges {
            let route = self
                .router
                .by_deployer(&edge, &file.path, &self.graph[*holder].route);
            queue.push(Queued {
                source: edge.source,
                route,
                deployer: Some(id),
            });
        }
        id
    }
}
