//! The one place that chooses a cluster for a source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::evidence::{ClusterKey, Evidence, Route};
use super::likeness::{ClusterNames, most_alike};
use crate::config::ClusterConfig;
use crate::deploy::{DeployEdge, DestinationRef, Setup, Source, SourceKind};
use crate::files::{Globs, Workspace, paths};
use crate::project::error::LoadError;

pub const INVENTORY_NAMES: [&str; 2] = ["cluster-taints.yaml", "cluster-taints.yml"];

pub struct Router<'a> {
    /// The position of the cluster that `--cluster` names.
    pub chosen: Option<usize>,
    /// The `cluster-taints.yaml` files at or above the given paths, which must be valid.
    pub required_inventories: Vec<Arc<Path>>,
    /// Each with the patterns of its `paths`.
    clusters: Vec<(&'a ClusterConfig, Globs)>,
    /// Each `cluster-taints.yaml`, by the folder that it governs.
    nearest: HashMap<PathBuf, Arc<Path>>,
    setup: &'a Setup,
}

impl<'a> Router<'a> {
    pub fn new(setup: &'a Setup, workspace: &Workspace) -> Result<Self, LoadError> {
        let Setup {
            request,
            config,
            inputs,
            ..
        } = setup;
        let mut router = Self {
            chosen: chosen_cluster(setup)?,
            required_inventories: Vec::new(),
            clusters: Vec::new(),
            nearest: HashMap::default(),
            setup,
        };
        if !request.inventory.is_empty() {
            return Ok(router);
        }
        for cluster in &config.settings.clusters {
            router
                .clusters
                .push((cluster, Globs::new(&config.folder, &cluster.paths.0)?));
        }
        if router.chosen.is_none() && config.settings.inventory.0.is_empty() {
            let above = inputs
                .named
                .iter()
                .filter_map(|path| workspace.nearest(&INVENTORY_NAMES, workspace.folder_of(path)));
            router.required_inventories = above.map(Arc::from).collect();
            let below = inputs
                .files
                .iter()
                .filter(|path| paths::has_name_among(path, &INVENTORY_NAMES));
            for file in router
                .required_inventories
                .iter()
                .cloned()
                .chain(below.map(|path| path.as_path().into()))
            {
                router
                    .nearest
                    .insert(file.parent().unwrap_or(&file).to_owned(), file.clone());
            }
        }
        Ok(router)
    }

    /// For a source that nothing deploys.
    pub fn by_own_path(&self, source: &Source) -> Route {
        match &source.kind {
            SourceKind::Terraform(files) => self.by_paths(
                &files.iter().map(PathBuf::as_path).collect::<Vec<_>>(),
                None,
            ),
            _ => self.by_paths(
                &[source.overlay.as_ref().unwrap_or(&source.path)],
                source.chart().and_then(|chart| chart.job.name.as_deref()),
            ),
        }
    }

    pub fn by_path(&self, file: &Path) -> Route {
        self.by_paths(&[file], None)
    }

    /// `render` is the source's name under `renders` in the config.
    fn by_paths(&self, files: &[&Path], render: Option<&str>) -> Route {
        if !self.setup.request.inventory.is_empty() {
            return Route::to(ClusterKey::Flags, Evidence::Flag("--inventory"));
        }
        let claimed = self.claimed_by_config(files, render);
        if let Some(route) = claimed {
            return route;
        }
        if let Some(chosen) = self.chosen {
            return Route::to(ClusterKey::Cluster(chosen), Evidence::Flag("--cluster"));
        }
        if !self.setup.config.settings.inventory.0.is_empty() {
            return Route::to(ClusterKey::Config, Evidence::ConfigInventory);
        }
        let folders = files
            .iter()
            .filter(|_| !self.nearest.is_empty())
            .flat_map(|file| file.ancestors().skip(1));
        match folders.filter_map(|folder| self.nearest.get(folder)).next() {
            Some(file) => Route::to(
                ClusterKey::Nearest(file.clone()),
                Evidence::Nearest(file.clone()),
            ),
            None => Route::nowhere(),
        }
    }

    fn claimed_by_config(&self, files: &[&Path], render: Option<&str>) -> Option<Route> {
        let route = |why: &dyn Fn() -> Evidence,
                     claims: &dyn Fn(&ClusterConfig, &Globs) -> bool| {
            let positions = (0..self.clusters.len())
                .filter(|&at| claims(self.clusters[at].0, &self.clusters[at].1));
            let clusters: Vec<ClusterKey> = positions.map(ClusterKey::Cluster).collect();
            (!clusters.is_empty()).then(|| Route {
                clusters,
                why: why(),
            })
        };
        let through = |(link, target): &(PathBuf, PathBuf)| {
            Some(link.join(files[0].strip_prefix(target).ok()?))
        };
        let linked: Vec<PathBuf> = self
            .setup
            .inputs
            .folder_links
            .iter()
            .filter_map(through)
            .collect();
        let by_render = render.and_then(|name| {
            route(
                &|| Evidence::ConfigRenders(name.to_owned()),
                &|cluster, _| cluster.renders.0.iter().any(|own| own == name),
            )
        });
        by_render.or_else(|| {
            route(
                &|| Evidence::ConfigPaths(files[0].to_owned()),
                &|cluster, patterns| {
                    let takes_everything =
                        cluster.paths.0.is_empty() && cluster.renders.0.is_empty();
                    takes_everything
                        || files
                            .iter()
                            .copied()
                            .chain(linked.iter().map(PathBuf::as_path))
                            .any(|file| patterns.matches(file))
                },
            )
        })
    }

    /// For a source that the deployer in `deployer_file` deploys. `inherited` is the deployer's own route.
    pub fn by_deployer(&self, edge: &DeployEdge, deployer_file: &Path, inherited: &Route) -> Route {
        let own = self.by_path(&edge.place);
        let has_own_inventory = match &own.clusters[..] {
            [ClusterKey::Nearest(inventory)] => inventory
                .parent()
                .is_some_and(|folder| !deployer_file.starts_with(folder)),
            _ => false,
        };
        match &edge.destination {
            DestinationRef::Other(name) => {
                self.to_other_cluster(name.as_deref(), own, &edge.place, deployer_file, inherited)
            }
            DestinationRef::Unlisted
                if own.clusters == inherited.clusters && own.clusters != [ClusterKey::Flags] =>
            {
                Route::nowhere()
            }
            _ if edge.place == deployer_file => inherited.clone(),
            DestinationRef::Own if inherited.is_declared() && !has_own_inventory => {
                inherited.clone()
            }
            DestinationRef::Own | DestinationRef::Unlisted => own,
        }
    }

    /// The name decides, or else the path of what is deployed, or else that of the deployer, which may run in a hub.
    /// If those leave no cluster or several, the name's likeness to a cluster's gives a guess.
    fn to_other_cluster(
        &self,
        name: Option<&str>,
        own: Route,
        place: &Path,
        deployer_file: &Path,
        inherited: &Route,
    ) -> Route {
        if let Some((name, position)) =
            name.and_then(|name| Some((name, self.setup.cluster_named(name)?)))
        {
            return Route::to(
                ClusterKey::Cluster(position),
                Evidence::Destination(name.to_owned()),
            );
        }
        let of_deployer = self.by_path(deployer_file);
        let mut of_both = own.clone();
        of_both
            .clusters
            .retain(|cluster| of_deployer.clusters.contains(cluster));
        let candidates = [of_both, own, of_deployer]
            .into_iter()
            .find(Route::is_declared)
            .unwrap_or_else(|| inherited.clone());
        match name {
            // A destination is one cluster, so to judge it in each of several would give false errors.
            Some(name) if candidates.clusters.len() > 1 || !candidates.is_declared() => {
                let guess = [name, paths::file_name(place)]
                    .into_iter()
                    .find_map(|text| self.guess_from_name(text));
                guess.unwrap_or_else(Route::nowhere)
            }
            Some(name) if candidates.why == Evidence::Flag("--cluster") => {
                self.guess_from_name(name).unwrap_or(candidates)
            }
            _ => candidates,
        }
    }

    /// The one cluster whose name the text repeats, as `https://prod.example.com` does that of `prod`.
    fn guess_from_name(&self, text: &str) -> Option<Route> {
        let names: Vec<ClusterNames> = self
            .clusters
            .iter()
            .map(|(cluster, _)| ClusterNames::of(&cluster.name))
            .collect();
        let [position] = most_alike(&names, text)[..] else {
            return None;
        };
        Some(Route::to(
            ClusterKey::Cluster(position),
            Evidence::NameGuess(text.to_owned()),
        ))
    }

    /// For the log.
    pub fn describe(&self, route: &Route, workspace: &Workspace) -> String {
        let names: Vec<String> = route
            .clusters
            .iter()
            .map(|cluster| cluster.title(&self.setup.config, workspace))
            .collect();
        format!(
            "{}, because {}",
            names.join(" and "),
            route.why.describe(workspace)
        )
    }

    /// Without the clusters that `--cluster` leaves out. Routes are found first, so that the flag changes none.
    pub fn narrowed(&self, route: &Route) -> Route {
        match self.chosen.map(ClusterKey::Cluster) {
            Some(chosen) if route.clusters.contains(&chosen) => {
                Route::to(chosen, route.why.clone())
            }
            Some(_) if route.is_declared() => Route::to(ClusterKey::NotChosen, route.why.clone()),
            _ => route.clone(),
        }
    }

    pub fn is_for_other_cluster(&self, route: &Route) -> bool {
        self.chosen.is_some() && self.narrowed(route).clusters == [ClusterKey::NotChosen]
    }

    /// For a source with no valid inventory: the found pools that share the deepest folder with it.
    pub fn by_found_pools(&self, file: &Path, has_pools_under: impl Fn(&Path) -> bool) -> Route {
        // The pools of a cluster in the config are that cluster's alone.
        let mut folders = file
            .ancestors()
            .skip(1)
            .filter(|_| self.setup.config.settings.clusters.is_empty());
        match folders.find(|folder| has_pools_under(folder)) {
            Some(folder) => Route::to(
                ClusterKey::Found(folder.to_owned()),
                Evidence::FoundPools(folder.to_owned()),
            ),
            None => Route::nowhere(),
        }
    }
}

fn chosen_cluster(setup: &Setup) -> Result<Option<usize>, LoadError> {
    let Some(name) = setup.request.cluster.clone() else {
        return Ok(None);
    };
    let known: Vec<String> = setup
        .config
        .settings
        .clusters
        .iter()
        .map(|cluster| cluster.name.clone())
        .collect();
    match known.iter().position(|own| *own == name) {
        Some(position) => Ok(Some(position)),
        None if known.is_empty() => Err(LoadError::NoClusters(name)),
        None => Err(LoadError::UnknownCluster { name, known }),
    }
}
