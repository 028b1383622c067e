//! The config that `taintlint init` proposes.

use foldhash::HashSet;

use super::cluster::Doubt;
use super::clusters::Clusters;
use super::doubts::{has_unread_stacks, unplaced_workload};
use super::renders::{ProposedRender, RenderObstacle, renders_of, with_patterns};
use super::sources::Sources;
use super::text;
use crate::config::RenderConfig;
use crate::project::{ClusterKey, ClusterState, Evidence, Project};

pub struct ProposedConfig {
    /// `None` where each folder has its `cluster-taints.yaml` already.
    clusters: Option<Clusters>,
    renders: Vec<ProposedRender>,
    has_unread_stacks: bool,
}

impl ProposedConfig {
    /// An inventory names files as they are `written`, but only renders show all that goes to a cluster.
    pub fn of(written: &Project, project: &Project) -> Self {
        let mut renders = with_patterns(renders_of(project));
        let values: Vec<&str> = renders
            .iter()
            .map(|render| render.values.as_str())
            .collect();
        let is_declared = |state: &ClusterState| state.inventory.is_declared;
        let has_nearest = project.clusters().any(is_declared)
            && project
                .clusters()
                .all(|state| is_declared(state) || state.workloads().next().is_none());
        let clusters = (!has_nearest).then(|| Clusters::of(Sources::of(written), project, &values));
        if let Some(clusters) = clusters
            .as_ref()
            .filter(|own| own.are_several() && own.has_pools())
        {
            for render in &mut renders {
                if clusters.of_values(&render.values).is_empty() {
                    render.obstacle = Some(RenderObstacle::NoCluster);
                }
            }
        }
        Self {
            clusters,
            renders,
            has_unread_stacks: has_unread_stacks(written),
        }
    }

    pub fn text(&self) -> String {
        text::config_text(
            self.clusters.as_ref(),
            &self.renders,
            self.has_unread_stacks,
        )
    }

    /// Each path that the router only guessed, with its cluster and the evidence.
    pub fn guesses(&self) -> impl Iterator<Item = (&str, &str, &Evidence)> {
        let clusters = self.clusters.iter().flat_map(|own| &own.all);
        clusters.flat_map(|cluster| {
            cluster
                .guesses
                .iter()
                .map(|(path, why)| (path.as_str(), cluster.name.as_str(), why))
        })
    }

    /// The titles of the workloads for whose sake an inventory is partial. Each may as well have a mistake.
    pub fn unplaced_workloads(&self) -> Vec<&str> {
        let mut titles = Vec::new();
        for cluster in self.clusters.iter().flat_map(|own| &own.all) {
            if let Some(Doubt::Unplaced(title)) = &cluster.doubt {
                titles.push(title.as_str());
            }
        }
        titles
    }

    /// Takes back what would be an error only because the config is a guess. `trial` was loaded with it.
    pub fn revise(&mut self, trial: &Project) {
        for (source, _) in trial.failed_renders().filter(|(source, _)| source.is_named) {
            let name = source.chart().and_then(|chart| chart.job.name.as_ref());
            for render in self
                .renders
                .iter_mut()
                .filter(|render| Some(&render.name) == name)
            {
                render.obstacle = Some(RenderObstacle::Fails);
            }
        }
        // A chart of Applications, once it has its own values, may turn out to deploy those of other renders.
        let config = &trial.setup.config;
        let has_own_values = |render: &&RenderConfig| {
            !config
                .paths(&render.values.0)
                .iter()
                .all(|values| trial.is_deployed(values))
        };
        let needed: HashSet<&String> = config
            .settings
            .renders
            .iter()
            .filter(has_own_values)
            .flat_map(|render| &render.name)
            .collect();
        self.renders
            .retain(|render| render.obstacle.is_some() || needed.contains(&render.name));
        let configured = &trial.setup.config.settings.clusters;
        for destination in &trial.destinations {
            let name = match destination.key {
                ClusterKey::Cluster(position) => configured[position].name.as_str(),
                ClusterKey::Config => "",
                _ => continue,
            };
            let mut all = self
                .clusters
                .iter_mut()
                .flat_map(|clusters| &mut clusters.all);
            if let Some(cluster) =
                all.find(|cluster| cluster.name == name && cluster.doubt.is_none())
            {
                cluster.doubt = destination
                    .clusters
                    .iter()
                    .find_map(unplaced_workload)
                    .map(Doubt::Unplaced);
            }
        }
    }
}
