//! The sources of a run, and which deployer led to which. It only grows: `live` picks what counts.

use std::iter;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::left_out::LeftOut;
use super::route::Route;
use crate::base::{FileId, Span, Str, Subject};
use crate::deploy::context::Claims;
use crate::deploy::{Source, UnrenderedRelease};
use crate::facts::Facts;
use crate::kube::Workload;
use crate::kube::charts::ChartPod;
use crate::render::{Failure, Rendered};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeployerId(usize);

/// A source that has been read.
pub struct SourceEntry {
    pub source: Arc<Source>,
    pub route: Route,
    pub facts: Arc<Facts>,
    pub output: Output,
    /// `None` for a source that is read by its own path.
    pub deployer: Option<DeployerId>,
}

pub enum Output {
    /// The source needs no renderer.
    None,
    Rendered(Arc<Render>),
    Failed(Arc<Failure>),
    LeftOut(Box<LeftOut>),
}

pub struct Render {
    pub source: Arc<Source>,
    /// What findings call it, where they name it.
    pub name: Option<Str>,
    /// The text is kept only if something may point into it.
    pub rendered: Option<Rendered>,
    /// The `# Source:` of each document.
    pub templates: Vec<String>,
    /// The dependencies that the chart was rendered without.
    pub missing: Vec<UnrenderedRelease>,
    /// The pods of a chart, each with the values that place it. That takes a render, so it waits for a finding.
    pub chart_pods: OnceLock<Vec<(Workload, ChartPod)>>,
}

impl Render {
    pub fn file(&self) -> Option<FileId> {
        Some(self.rendered.as_ref()?.file.id)
    }
}

/// A deployer that has been followed.
pub struct DeployerEntry {
    /// The first source in which it was found.
    pub holder: SourceId,
    pub subject: Arc<Subject>,
    pub span: Span,
    pub claims: Claims,
    /// It is a test fixture, so what it deploys stays one.
    pub is_fixture: bool,
    pub sources: Vec<SourceId>,
}

#[derive(Default)]
pub struct Graph {
    sources: Vec<SourceEntry>,
    deployers: Vec<DeployerEntry>,
    /// The deployers that each source holds. Equal deployers of several sources are followed once.
    held: HashMap<SourceId, Vec<DeployerId>>,
    /// The sources that were read by path, and whose deployers were followed.
    roots: Vec<SourceId>,
    claimed: HashSet<PathBuf>,
    /// How many overlays were read file by file, since they say nothing on placement.
    pub silent_overlays: usize,
}

impl Index<SourceId> for Graph {
    type Output = SourceEntry;

    fn index(&self, id: SourceId) -> &SourceEntry {
        &self.sources[id.0]
    }
}

impl Index<DeployerId> for Graph {
    type Output = DeployerEntry;

    fn index(&self, id: DeployerId) -> &DeployerEntry {
        &self.deployers[id.0]
    }
}

impl Graph {
    pub fn add_source(&mut self, entry: SourceEntry) -> SourceId {
        let id = SourceId(self.sources.len());
        if let Some(deployer) = entry.deployer {
            self.deployers[deployer.0].sources.push(id);
        }
        self.sources.push(entry);
        id
    }

    pub fn add_deployer(&mut self, entry: DeployerEntry) -> DeployerId {
        let id = DeployerId(self.deployers.len());
        self.claimed.extend(entry.claims.sources.iter().cloned());
        self.add_holder(entry.holder, id);
        self.deployers.push(entry);
        id
    }

    pub fn add_holder(&mut self, holder: SourceId, deployer: DeployerId) {
        self.held.entry(holder).or_default().push(deployer);
    }

    pub fn add_roots(&mut self, roots: &[SourceId]) {
        self.roots.extend_from_slice(roots);
    }

    /// In the order in which they were added.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = (SourceId, &SourceEntry)> {
        (0..self.sources.len()).map(|position| (SourceId(position), &self.sources[position]))
    }

    pub fn deployer_count(&self) -> usize {
        self.deployers.len()
    }

    /// Whether any deployer has claimed the file, even one that turns out not to count.
    pub fn is_claimed(&self, path: &Path) -> bool {
        self.claimed.contains(path)
    }

    /// The deployers that led to the source, the nearest first.
    pub fn chain_of(&self, source: SourceId) -> impl Iterator<Item = DeployerId> {
        iter::successors(self[source].deployer, |&deployer| {
            self[self[deployer].holder].deployer
        })
    }

    /// The source, read by its own path, from which the chain to this one starts.
    pub fn root_of(&self, source: SourceId) -> &SourceEntry {
        &self[self
            .chain_of(source)
            .last()
            .map_or(source, |first| self[first].holder)]
    }

    fn reach_of(&self, root: SourceId) -> HashSet<DeployerId> {
        let mut reached = HashSet::default();
        let mut holders = vec![root];
        while let Some(holder) = holders.pop() {
            for &deployer in self.held.get(&holder).into_iter().flatten() {
                if reached.insert(deployer) {
                    holders.extend(&self[deployer].sources);
                }
            }
        }
        reached
    }

    /// The roots that no other root deploys, each with the deployers that it reaches.
    pub fn live_roots(&self) -> Vec<(SourceId, HashSet<DeployerId>)> {
        let reaches: Vec<_> = self
            .roots
            .iter()
            .map(|&root| (root, self.reach_of(root)))
            .collect();
        let mut claimers: HashMap<&Path, Vec<SourceId>> = HashMap::default();
        for (root, reach) in &reaches {
            for path in reach
                .iter()
                .flat_map(|&deployer| &self[deployer].claims.sources)
            {
                claimers.entry(path).or_default().push(*root);
            }
        }
        // Of two roots that deploy each other, the later one stays.
        let mut replaced = HashSet::default();
        for &root in &self.roots {
            let mut others = claimers.get(&*self[root].source.path).into_iter().flatten();
            if others.any(|other| *other != root && !replaced.contains(other)) {
                replaced.insert(root);
            }
        }
        reaches
            .into_iter()
            .filter(|(root, _)| !replaced.contains(root))
            .collect()
    }
}
