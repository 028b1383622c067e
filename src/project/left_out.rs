//! Tells from the words in a chart or an overlay whether a run can do without rendering it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::WordSet;
use crate::deploy::{Setup, Source};
use crate::facts::prefilter::{named_kinds, names_node_maker};
use crate::files::Workspace;
use crate::render::RenderKey;
use crate::render::helm::archive;
use crate::tools;

/// A render that was not done.
pub struct LeftOut {
    /// The same in two states of the files if the render is the same, and goes to the same place.
    pub id: RenderKey,
    pub files: Vec<PathBuf>,
    pub topics: Vec<Topic>,
}

/// A way in which the pods of one render may bear on those of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    DaemonSets,
    Peers,
    HostPorts,
    Requests,
    Selectors,
    Volumes,
}

static TOPICS: LazyLock<[(Topic, WordSet); 6]> = LazyLock::new(|| {
    let topics: [(Topic, &[&str]); 6] = [
        (Topic::DaemonSets, &["DaemonSet", "daemonSet", "daemonset"]),
        (
            Topic::Peers,
            &["podAffinity", "podAntiAffinity", "labelSelector"],
        ),
        (Topic::HostPorts, &["hostPort", "hostNetwork"]),
        (Topic::Requests, &["resources"]),
        (
            Topic::Selectors,
            &["odeSelector", "odeAffinity", "olerations", "taints"],
        ),
        (
            Topic::Volumes,
            &["PersistentVolume", "StorageClass", "claimName"],
        ),
    ];
    topics.map(|(topic, words)| (topic, WordSet::new(words)))
});

/// A Namespace matters to other renders only with one of `NAMESPACE_ANNOTATIONS`, and the rest through `Topic::Volumes`.
const SELDOM_SHARED_KINDS: [&str; 4] = [
    "Namespace",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "StorageClass",
];

static NAMESPACE_ANNOTATIONS: LazyLock<WordSet> = LazyLock::new(|| {
    WordSet::new([
        "scheduler.alpha.kubernetes.io/",
        "openshift.io/node-selector",
    ])
});

impl LeftOut {
    /// `None` if it needs no renderer, or may hold pools, a deployer or anything else that other sources depend on.
    ///
    /// `destination` says where it goes, and `is_referred_to` whether a deployer takes values from a file.
    pub fn of(
        source: &Source,
        destination: String,
        is_referred_to: &dyn Fn(&Path) -> bool,
        setup: &Setup,
        workspace: &Workspace,
    ) -> Option<Self> {
        let renderer = source.renderer()?;
        let mut inputs = renderer.inputs(workspace).ok()?;
        let is_overlay = source.chart().is_none();
        if is_overlay && inputs.files.iter().any(|path| is_referred_to(path)) {
            return None;
        }
        let is_shared_kind = |kind: &str| {
            let is_deployers_source = is_overlay
                && kind != "ConfigMap"
                && tools::followers().any(|follower| follower.referent_kinds.contains(&kind));
            is_deployers_source
                || (!setup.options.readers.of_kind(kind).is_empty()
                    && !SELDOM_SHARED_KINDS.contains(&kind))
        };
        let on_disk = inputs
            .files
            .iter()
            .map(|path| (path.clone(), workspace.read_bytes(path).unwrap_or_default()));
        let mut texts = vec![inputs.settings.concat(), inputs.variables.clone()];
        for (path, bytes) in on_disk.chain(inputs.added.clone()) {
            let members = if archive::is_archive(&path) {
                archive::unpack(&path, &bytes, |_| true)
            } else {
                vec![(path, bytes)]
            };
            let read = members
                .iter()
                .filter(|(path, _)| path.extension().is_none_or(|ending| ending != "md"));
            texts.extend(read.map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned()));
        }
        let is_shared = |text: &String| {
            named_kinds(text).any(is_shared_kind)
                || names_node_maker(text)
                || NAMESPACE_ANNOTATIONS.is_in(text)
        };
        if texts.iter().any(is_shared) {
            return None;
        }
        // The pods of a dependency that is not at hand come from what is known of that chart.
        let has_unseen_pods = source
            .chart()
            .is_some_and(|chart| !chart.job.missing_dependencies(workspace).is_empty());
        let topics = TOPICS
            .iter()
            .filter(|(_, words)| has_unseen_pods || texts.iter().any(|text| words.is_in(text)));
        let topics = topics.map(|(topic, _)| *topic).collect();
        let place = format!(
            "{} {:?} {destination} {}",
            source.title(workspace),
            source.namespace,
            inputs.variables
        );
        inputs.settings.push(place);
        Some(Self {
            id: inputs.key(renderer.folder(), workspace),
            files: inputs.files,
            topics,
        })
    }
}
