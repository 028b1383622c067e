//! The declared inventories.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::inventory::{Declared, InventoryError, RenderedPools, declare_cluster};
use super::pool_renders::{PoolRender, rendered_pools};
use super::route::{ClusterKey, Router};
use crate::base::{Gap, SortedMap, Str};
use crate::config::ClusterConfig;
use crate::deploy::Setup;
use crate::facts::MissingPools;
use crate::files::{FileKind, Workspace};
use crate::render::has_kustomization;

pub struct Declarations<'a> {
    pub declared: SortedMap<ClusterKey, Declared>,
    /// Files that were read as an inventory and hold nothing else.
    pub consumed: HashSet<PathBuf>,
    /// What each was read from.
    paths: SortedMap<ClusterKey, Vec<PathBuf>>,
    /// The pools, as they are written, whose place a render has taken.
    rendered_names: HashSet<Str>,
    setup: &'a Setup,
    workspace: &'a Workspace,
}

/// What the user says of an inventory, whatever its files show.
enum StatedExtent {
    Whole,
    Partial,
}

impl StatedExtent {
    fn stated(is_whole: bool, is_partial: bool) -> Option<Self> {
        match (is_whole, is_partial) {
            (true, _) => Some(Self::Whole),
            (_, true) => Some(Self::Partial),
            _ => None,
        }
    }
}

impl<'a> Declarations<'a> {
    /// A `cluster-taints.yaml` below the given paths is linted as a file, and is declared once something goes to it.
    pub fn load(
        setup: &'a Setup,
        router: &Router<'_>,
        workspace: &'a Workspace,
    ) -> Result<Self, InventoryError> {
        let Setup {
            request, config, ..
        } = setup;
        let mut all = Self {
            declared: SortedMap::default(),
            consumed: HashSet::default(),
            paths: SortedMap::default(),
            rendered_names: HashSet::default(),
            setup,
            workspace,
        };
        if !request.inventory.is_empty() {
            all.declare(ClusterKey::Flags, &request.inventory)?;
            return Ok(all);
        }
        for (position, cluster) in config.settings.clusters.iter().enumerate() {
            if router.chosen.is_none_or(|chosen| chosen == position) {
                all.declare(
                    ClusterKey::Cluster(position),
                    &config.paths(&cluster.inventory.0),
                )?;
            }
        }
        if router.chosen.is_none() && !config.settings.inventory.0.is_empty() {
            all.declare(
                ClusterKey::Config,
                &config.paths(&config.settings.inventory.0),
            )?;
        }
        for file in &router.required_inventories {
            all.declare(ClusterKey::Nearest(file.clone()), &[file.to_path_buf()])?;
        }
        Ok(all)
    }

    pub fn declare(&mut self, target: ClusterKey, paths: &[PathBuf]) -> Result<(), InventoryError> {
        if self.declared.contains_key(&target) {
            return Ok(());
        }
        self.paths.insert(target.clone(), paths.to_vec());
        self.read(target, paths, RenderedPools::default())
    }

    /// Puts rendered pools in the place of their charts and manifests. The renders must be those of the config's whole folder.
    pub fn take_in(&mut self, renders: &[PoolRender<'_>]) -> Result<(), InventoryError> {
        if renders.is_empty() {
            return Ok(());
        }
        for (target, paths) in self.paths.clone() {
            let declared = &self.declared[&target];
            if let Some(rendered) = rendered_pools(renders, &declared.sources, &target) {
                for pool in declared
                    .inventories
                    .iter()
                    .flat_map(|inventory| &inventory.pools)
                {
                    if rendered
                        .sources
                        .contains(&self.workspace.get(pool.span.file).path)
                    {
                        self.rendered_names.insert(pool.name.clone());
                    }
                }
                self.read(target, &paths, rendered)?;
            }
        }
        Ok(())
    }

    /// Whether a declared manifest lies beside or below a kustomization, or holds a variable that Flux may fill in.
    pub fn may_be_patched(&self) -> bool {
        let root = self.workspace.repository_root(&self.setup.config.folder);
        let is_below_kustomization = |folder: &Path| {
            let mut folders = folder
                .ancestors()
                .take_while(|folder| folder.starts_with(&root));
            folders.any(|folder| has_kustomization(folder, self.workspace))
        };
        let sources = self
            .declared
            .values()
            .flat_map(|declared| &declared.sources);
        let mut manifests = sources
            .filter(|path| FileKind::of_name(path) == Some(FileKind::Data))
            .filter_map(|path| self.workspace.cached(path));
        manifests.any(|file| {
            file.text.contains("apiVersion")
                && (file.text.contains("${") || is_below_kustomization(file.folder()))
        })
    }

    /// Drops the gaps of found pools where an inventory has read the same, with its variables, and knows better.
    pub fn drop_superseded(&self, skipped: &mut Vec<Gap>) {
        let mut files = HashSet::default();
        for declared in self.declared.values() {
            let gaps = declared.rest.all::<MissingPools>();
            files.extend(gaps.map(|gap| self.workspace.get(gap.span.file).name.clone()));
            files.extend(
                declared
                    .sources
                    .iter()
                    .map(|path| self.workspace.name_of(path)),
            );
        }
        skipped.retain(|gap| {
            let is_rendered = gap
                .reason
                .pool
                .as_ref()
                .is_some_and(|name| self.rendered_names.contains(name));
            !gap.reason.is_about_pools() || !(is_rendered || files.contains(&gap.file))
        });
    }

    fn read(
        &mut self,
        target: ClusterKey,
        paths: &[PathBuf],
        rendered: RenderedPools,
    ) -> Result<(), InventoryError> {
        let settings = &self.setup.config.settings;
        let cluster = match target {
            ClusterKey::Cluster(position) => Some(&settings.clusters[position]),
            _ => None,
        };
        let name = cluster.map(|cluster| cluster.name.as_str());
        let read = declare_cluster(name, paths, rendered, self.workspace, &self.setup.options);
        // A cluster that is being built or torn down must not keep the others from being checked.
        let has_others = cluster.is_some()
            && self.setup.request.cluster.is_none()
            && settings.clusters.len() > 1;
        let mut declared = match read {
            Err(error) if has_others && error.shows_no_pool() && !paths.is_empty() => {
                Declared::without_pools(self.workspace.name_of(&paths[0]))
            }
            other => other?,
        };
        if let Some(name) = name {
            for inventory in &mut declared.inventories {
                inventory.name = Some(match &inventory.name {
                    Some(own) => format!("{name}/{own}").into(),
                    None => name.into(),
                });
            }
        }
        match self.stated_extent(&target, cluster) {
            Some(StatedExtent::Whole) if declared.has_pools() => declared.make_whole(),
            Some(StatedExtent::Partial) => {
                for inventory in &mut declared.inventories {
                    inventory.is_whole = false;
                }
            }
            _ => {}
        }
        self.consumed.extend(std::mem::take(&mut declared.consumed));
        self.declared.insert(target, declared);
        Ok(())
    }

    /// The flag comes before a cluster's own setting, and that before the one at the top.
    fn stated_extent(
        &self,
        target: &ClusterKey,
        cluster: Option<&ClusterConfig>,
    ) -> Option<StatedExtent> {
        let settings = &self.setup.config.settings;
        let is_from_config = matches!(target, ClusterKey::Config | ClusterKey::Cluster(_));
        StatedExtent::stated(self.setup.request.whole, false)
            .or(cluster.and_then(|cluster| StatedExtent::stated(cluster.whole, cluster.partial)))
            .or(StatedExtent::stated(
                settings.whole,
                settings.partial && is_from_config,
            ))
    }
}
