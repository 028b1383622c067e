//! Which unit led to which, and so which of those that were read by path give way to a deployment.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::deployment::{Content, Deployed, Output};
use super::pool_renders::PoolRender;
use crate::diagnostic::{SkipReason, Str, TextSkip};
use crate::extract::{Extracted, Usage};

/// The files that a deployer uses.
#[derive(Default)]
pub struct Claims {
    /// Manifests, kustomizations and `Chart.yaml`.
    pub units: Vec<PathBuf>,
    pub values: Vec<PathBuf>,
    /// By name, those whose data it takes as values.
    pub config_maps: Vec<Str>,
    /// The deployer is a test fixture, so what it deploys stays one.
    pub are_of_fixture: bool,
}

/// Units and expansions are known by their positions. An expansion is all that one deployer deploys.
#[derive(Default)]
pub struct Lineage {
    /// The expansion that made each unit, if it was not read by path.
    origins: Vec<Option<usize>>,
    /// The expansions that the deployers of a unit lead to.
    links: HashMap<usize, Vec<usize>>,
    expansions: Vec<ExpansionRecord>,
    /// The units that were read by path, and whose deployers were followed.
    roots: Vec<usize>,
    claimed: HashSet<PathBuf>,
}

struct ExpansionRecord {
    first_holder: usize,
    units: Vec<usize>,
    claims: Claims,
}

pub struct Survivors {
    pub deployed: Vec<Deployed>,
    /// The files that something deploys in earnest.
    pub deployed_files: HashSet<PathBuf>,
    pub entry_points: Vec<EntryPoint>,
    pub pool_renders: Vec<PoolRender>,
}

/// A file with deployers that nothing else deploys.
pub struct EntryPoint {
    pub file: PathBuf,
    /// The files that it leads to, at any depth.
    pub deployed: Vec<PathBuf>,
    /// The positions of its own unit and of those that it leads to.
    pub units: Vec<usize>,
}

impl Lineage {
    pub fn add_unit(&mut self, origin: Option<usize>) {
        if let Some(expansion) = origin {
            self.expansions[expansion].units.push(self.origins.len());
        }
        self.origins.push(origin);
    }

    pub fn add_roots(&mut self, units: &[usize]) {
        self.roots.extend_from_slice(units);
    }

    pub fn add_expansion(&mut self, holder: usize) -> usize {
        let position = self.expansions.len();
        self.expansions.push(ExpansionRecord {
            first_holder: holder,
            units: Vec::new(),
            claims: Claims::default(),
        });
        self.link(holder, position);
        position
    }

    pub fn link(&mut self, holder: usize, expansion: usize) {
        self.links.entry(holder).or_default().push(expansion);
    }

    pub fn set_claims(&mut self, expansion: usize, claims: Claims) {
        self.claimed.extend(claims.units.iter().cloned());
        self.expansions[expansion].claims = claims;
    }

    pub fn is_claimed(&self, home: &Path) -> bool {
        self.claimed.contains(home)
    }

    pub fn is_by_path(&self, unit: usize) -> bool {
        self.origins[unit].is_none()
    }

    /// The homes of the units that give way to a deployment, as things stand.
    pub fn deployed_units(&self, units: &[Deployed]) -> HashSet<&Path> {
        let live = self.live_roots(units).into_iter();
        live.flat_map(|(_, reach)| reach)
            .flat_map(|each| &self.expansions[each].claims.units)
            .map(PathBuf::as_path)
            .collect()
    }

    /// The expansions that led to the unit, the nearest first.
    pub fn chain_of(&self, unit: usize) -> Vec<usize> {
        let earlier = |&expansion: &usize| self.origins[self.expansions[expansion].first_holder];
        std::iter::successors(self.origins[unit], earlier).collect()
    }

    fn reach(&self, root: usize) -> HashSet<usize> {
        let mut reached = HashSet::default();
        let mut holders = vec![root];
        while let Some(holder) = holders.pop() {
            for &expansion in self.links.get(&holder).into_iter().flatten() {
                if reached.insert(expansion) {
                    holders.extend(&self.expansions[expansion].units);
                }
            }
        }
        reached
    }

    /// A root may turn out to be deployed by a later one, and then all that only it led to is void.
    ///
    /// Returns the others, each with the expansions that it reaches.
    fn live_roots(&self, units: &[Deployed]) -> Vec<(usize, HashSet<usize>)> {
        let reaches: Vec<HashSet<usize>> =
            self.roots.iter().map(|&root| self.reach(root)).collect();
        let mut claimers: HashMap<&Path, Vec<usize>> = HashMap::default();
        for (position, reach) in reaches.iter().enumerate() {
            for path in reach
                .iter()
                .flat_map(|&each| &self.expansions[each].claims.units)
            {
                claimers.entry(path).or_default().push(position);
            }
        }
        let mut is_void = vec![false; reaches.len()];
        let mut live = Vec::new();
        for (position, &root) in self.roots.iter().enumerate() {
            let mut others = claimers.get(&*units[root].unit.home).into_iter().flatten();
            is_void[position] = others.any(|&other| other != position && !is_void[other]);
            if !is_void[position] {
                live.push((root, reaches[position].clone()));
            }
        }
        live
    }

    pub fn survivors(self, mut units: Vec<Deployed>) -> Survivors {
        let mut live = HashSet::default();
        let mut entry_points = Vec::new();
        for (root, reach) in self.live_roots(&units) {
            let claims = reach.iter().map(|&each| &self.expansions[each].claims);
            if claims.clone().any(|each| !each.are_of_fixture) {
                let reached = reach.iter().flat_map(|&each| &self.expansions[each].units);
                entry_points.push(EntryPoint {
                    units: reached.copied().chain([root]).collect(),
                    file: units[root].unit.home.clone(),
                    deployed: claims
                        .flat_map(|each| each.units.iter().chain(&each.values))
                        .cloned()
                        .collect(),
                });
            }
            live.extend(reach);
        }
        let claims = || live.iter().map(|&each| &self.expansions[each].claims);
        let claimed_units: HashSet<&PathBuf> = claims().flat_map(|each| &each.units).collect();
        let claimed_values: HashSet<&PathBuf> = claims().flat_map(|each| &each.values).collect();
        let read_config_maps: HashSet<&Str> = claims().flat_map(|each| &each.config_maps).collect();
        let mut pool_renders = Vec::new();
        for (position, each) in units.iter_mut().enumerate() {
            let survives = match self.origins[position] {
                Some(expansion) => live.contains(&expansion),
                None => !claimed_units.contains(&each.unit.home),
            };
            if survives {
                pool_renders.extend(PoolRender::of(each, self.is_by_path(position)));
            }
            let is_plain = matches!(each.unit.content, Content::File(Usage::Plain));
            let is_rendered = each.unit.renderer().is_some();
            match self.origins[position] {
                Some(expansion) if !live.contains(&expansion) => {
                    void(each, self.links.contains_key(&position))
                }
                // The pools in a manifest belong to its own path, however many clusters it is deployed to.
                Some(_) if each.unit.chart().is_none() => drop(take_pools(&mut each.extracted)),
                Some(_) => {}
                None if (is_plain || is_rendered) && claimed_units.contains(&each.unit.home) => {
                    let pools = take_pools(&mut each.extracted);
                    void(
                        each,
                        self.links.contains_key(&position) || pools.holds_spans(),
                    );
                    if each.unit.chart().is_none() {
                        each.extracted = pools;
                    }
                }
                None if claimed_values.contains(&each.unit.home)
                    || claimed_units.contains(&each.unit.home) =>
                {
                    each.extracted.workloads = Default::default();
                    each.extracted.placing_values.clear();
                    let template = SkipReason::Text(TextSkip::Template);
                    if claimed_values.contains(&each.unit.home) {
                        each.extracted
                            .skipped
                            .retain(|skipped| skipped.reason != template);
                    }
                }
                None => {}
            }
            let Extracted {
                unread_data,
                skipped,
                ..
            } = &mut each.extracted;
            if !unread_data.is_empty()
                && unread_data
                    .iter()
                    .all(|(_, name)| read_config_maps.contains(name))
            {
                skipped.retain(|each| each.reason != SkipReason::Text(TextSkip::InConfigMap));
            }
        }
        let in_earnest = claims().filter(|each| !each.are_of_fixture);
        Survivors {
            deployed: units,
            pool_renders,
            entry_points,
            deployed_files: in_earnest
                .flat_map(|each| each.units.iter().chain(&each.values))
                .cloned()
                .collect(),
        }
    }
}

/// Rendered text stays for as long as anything may point into it.
fn void(deployed: &mut Deployed, is_pointed_into: bool) {
    deployed.extracted = Extracted::default();
    if !is_pointed_into || matches!(deployed.output, Output::Failed(_)) {
        deployed.output = Output::None;
    }
}

fn take_pools(extracted: &mut Extracted) -> Extracted {
    Extracted {
        pools: std::mem::take(&mut extracted.pools),
        pool_links: std::mem::take(&mut extracted.pool_links),
        inventory_gaps: std::mem::take(&mut extracted.inventory_gaps),
        commands: std::mem::take(&mut extracted.commands),
        skipped: extracted
            .skipped
            .extract_if(.., |each| each.reason.is_about_pools())
            .collect(),
        ..Extracted::default()
    }
}
