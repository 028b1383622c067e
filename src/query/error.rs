//! Why a question has no answer: exit status 2.

use crate::base::words::quoted;
use crate::project::inventory::InventoryError;

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error("there is no chart to map; name the folder of its Chart.yaml, without --no-render")]
    NoChartToMap,
    #[error(
        "the chart {0} cannot be rendered; `taintlint {0}` says why, and --values gives it the values that it needs"
    )]
    ChartDoesNotRender(String),
    #[error("no node pool is known; pass --inventory FILE, or write a cluster-taints.yaml")]
    NoPools,
    #[error("the paths hold no workload")]
    NoWorkloads,
    #[error("no workload is named {}; the nearest name is {nearest}", quoted(name))]
    UnknownWorkload { name: String, nearest: String },
    #[error("no workload is named {}; `taintlint matrix` lists them all", quoted(.0))]
    NoNearWorkload(String),
    #[error("the pods of {release} are not known: it {cause}")]
    ReleaseNotRead { release: String, cause: String },
    #[error(
        "{} is a part of several names, so give more of it: {known}",
        quoted(name)
    )]
    ManyWorkloads { name: String, known: String },
    #[error("{} is a patch or an example, has ended, or goes to no known cluster, so it has no verdict", quoted(.0))]
    NoVerdict(String),
    #[error(
        "the inventory has no node or pool named {}; it has {known}",
        quoted(name)
    )]
    UnknownNode { name: String, known: String },
    #[error("the inventory has no pool named {}; it has {known}", quoted(name))]
    UnknownPool { name: String, known: String },
    #[error("the command's selector matches no pool; the inventory has {known}")]
    UnmatchedSelector { known: String },
    #[error("--against compares one cluster; choose it with --cluster or --inventory")]
    SeveralClusters,
    #[error("that revision has no pools of this cluster to compare with")]
    NoEarlierPools,
    #[error(transparent)]
    Inventory(#[from] InventoryError),
}
