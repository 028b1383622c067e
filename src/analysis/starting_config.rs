//! The config that `taintlint init` proposes.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Project, inventory};
use crate::extract::FileKind;
use crate::model::{Inventory, Pool};
use crate::source::{Str, paths};
use crate::syntax::scalar::written;

fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    format!("[{}]", items.into_iter().map(|item| written(item)).collect::<Vec<_>>().join(", "))
}

impl Project {
    pub fn starting_config(&self) -> String {
        let header = "# `taintlint schema config` describes every key.\nversion: 1\n";
        let footer = "\n# exclude: [vendor]\n# rules:\n#   unused-toleration: \"off\"\n";
        [header, &self.proposed_inventory(), &self.proposed_renders(), footer].concat()
    }

    /// Terraform is given as its root folder, so that all of a module's pools are read.
    fn source_of(&self, pool: &Pool) -> String {
        let file = self.sources.get(pool.span.file);
        let root = pool
            .cluster
            .as_ref()
            .filter(|id| id.family == "terraform" && FileKind::of_name(&file.path) == Some(FileKind::Terraform));
        root.map_or(file.name.clone(), |id| self.sources.name_of(&id.scope))
    }

    fn proposed_inventory(&self) -> String {
        if self.scopes.iter().any(|scope| scope.inventory.is_declared) {
            return "\n# Each folder is judged against the nearest cluster-taints.yaml.\n".to_owned();
        }
        let mut clusters = inventory::found(self.reading.harvest.pools.clone(), &self.sources);
        let is_test = |pool: &Pool| {
            self.source_of(pool).split('/').any(|part| ["test", "tests", "testdata", "fixtures"].contains(&part))
        };
        clusters.iter_mut().for_each(|cluster| cluster.pools.retain(|pool| !pool.is_excerpt && !is_test(pool)));
        clusters.retain(|cluster| !cluster.pools.is_empty());
        let files =
            |cluster: &Inventory| cluster.pools.iter().map(|pool| self.source_of(pool)).collect::<BTreeSet<_>>();
        // Karpenter adds pools to a cluster whose first nodes something else has made.
        let is_whole = |cluster: &Inventory| {
            cluster.pools.iter().any(|pool| pool.provisioner != Some(crate::model::Provisioner::Karpenter))
        };
        match &clusters[..] {
            [] => "\n# No node pool was found. Save `kubectl get nodes -o yaml` to a file, and name it here.\n# inventory: nodes.yaml\n".to_owned(),
            [only] if is_whole(only) => format!("\n# These count as the whole cluster, so add any file that is missing.\ninventory: {}\n", list(&files(only))),
            [only] => format!("\n# Add the file that creates the nodes which Karpenter itself runs on, then uncomment this.\n# inventory: {}\n", list(&files(only))),
            _ => {
                let mut names = BTreeSet::new();
                let entries = clusters.iter().map(|cluster| {
                    let own: Vec<_> = cluster.pools.iter().filter(|pool| pool.cluster.is_some()).map(|pool| self.source_of(pool)).collect();
                    let first = Path::new(own.first().map_or(".", String::as_str));
                    let folder = if first.is_dir() { first } else { first.parent().unwrap_or(first) }.to_string_lossy().into_owned();
                    let shares_folder = clusters.iter().filter(|other| other.pools.iter().any(|pool| pool.cluster.is_some() && Path::new(&self.source_of(pool)).starts_with(&folder))).count() > 1;
                    let base = cluster.name.as_deref().unwrap_or_default().split(" in ").next().unwrap_or_default();
                    let name = (1..).map(|number| if number == 1 { Str::from(base) } else { format!("{base}-{number}").into() }).find(|name| names.insert(name.clone()));
                    let paths = if shares_folder { first.to_string_lossy().into_owned() } else { folder.clone() };
                    let nearby: BTreeSet<_> = files(cluster).into_iter().filter(|file| own.contains(file) || (!shares_folder && Path::new(file).starts_with(&folder))).collect();
                    format!("  - name: {}\n    inventory: {}\n    paths: {}\n", written(&name.unwrap_or_default()), list(&nearby), list([&paths]))
                });
                format!("\n# Each inventory counts as a whole cluster. Under `paths`, list what deploys to it.\nclusters:\n{}", entries.collect::<String>())
            }
        }
    }

    /// One render for each `values-NAME.yaml` beside a chart.
    fn proposed_renders(&self) -> String {
        let mut names = BTreeSet::new();
        let renders = self.inputs.files.iter().filter_map(|file| {
            let chart = file.parent().filter(|folder| self.inputs.charts.contains(*folder))?;
            let environment =
                paths::file_name(file).strip_prefix("values")?.strip_prefix(['-', '.', '_'])?.strip_suffix(".yaml")?;
            let name = Some(format!("{}-{environment}", paths::file_name(chart)))
                .filter(|name| names.insert(name.clone()))
                .unwrap_or_else(|| self.sources.name_of(file));
            Some(format!(
                "  - name: {}\n    chart: {}\n    values: {}\n",
                written(&name),
                written(&self.sources.name_of(chart)),
                list([&self.sources.name_of(file)])
            ))
        });
        Some(renders.collect::<String>())
            .filter(|renders| !renders.is_empty())
            .map(|renders| format!("\nrenders:\n{renders}"))
            .unwrap_or_default()
    }
}
