//! The files that a config must send to a cluster, and what their pods say about which one.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::base::SortedMap;
use crate::facts::Fact;
use crate::files::FileKind;
use crate::kube::Workload;
use crate::project::graph::SourceId;
use crate::project::live::Share;
use crate::project::{FileRole, Project};

/// The pods that each leads to, by its path.
pub type Origins<'a> = SortedMap<String, Vec<&'a Workload>>;

/// The entry points, and the sources with workloads that none of them leads to.
pub fn origins_of(project: &Project) -> Origins<'_> {
    let workspace = &project.workspace;
    let mut origins = Origins::default();
    let live = &project.live;
    let shares: HashMap<SourceId, Share> = live.sources.iter().copied().collect();
    let workloads_of = |id: SourceId| {
        live.facts_of(id, shares.get(&id).copied().unwrap_or(Share::Nothing))
            .filter_map(Fact::get::<Workload>)
    };
    let mut reached: HashSet<SourceId> = HashSet::default();
    for entry in &live.entry_points {
        origins
            .entry(workspace.name_of(&entry.file))
            .or_default()
            .extend(entry.sources.iter().flat_map(|&id| workloads_of(id)));
        reached.extend(&entry.sources);
    }
    for (id, entry) in live.applied() {
        if !reached.contains(&id)
            && workloads_of(id).next().is_some()
            && stands_alone(&entry.source.path, project)
        {
            origins
                .entry(workspace.name_of(&entry.source.path))
                .or_default()
                .extend(workloads_of(id));
        }
    }
    // A command in a guide shows how to deploy, and belongs to no cluster.
    origins.retain(|path, _| FileKind::of_name(path.as_ref()) != Some(FileKind::Markdown));
    origins
}

fn stands_alone(path: &Path, project: &Project) -> bool {
    let file = project.workspace.read(path);
    let is_real = file.is_ok_and(|file| !project.is_fixture(file.id));
    is_real && !project.is_deployed(path) && project.role_of(path) != FileRole::Fragment
}
