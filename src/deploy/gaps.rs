//! Why something that a deployer names was not rendered.

use crate::base::{GapReason, Hides};

const RENDER: &str = "run without --no-render";
pub const SEE_FINDING: &str = "see its render-error finding";
const LIST_UNDER_RENDERS: &str = "list the chart under `renders` in the config, with the values that it gets, and accept this gap in the baseline";

pub const RENDER_FAILED: GapReason =
    GapReason::new(Hides::Render, "could not be rendered").next_step(SEE_FINDING);
pub const OVERLAY_NOT_BUILT: GapReason = GapReason::new(
    Hides::Render,
    "was not built, as --no-render is set; its files were read one by one",
)
.next_step(RENDER);
pub const TEMPLATE_NOT_RENDERED: GapReason =
    GapReason::new(Hides::Render, "is a chart template, and --no-render is set").next_step(RENDER);
pub const SWITCHED_OFF: GapReason = GapReason::new(
    Hides::Text,
    "is a template with placement that the chart's defaults switch off; turn it on with --values, or under `renders` in the config",
);

pub const FOLDER_NOT_DOWNLOADED: GapReason = GapReason::new(
    Hides::Render,
    "deploys a folder of a repository that was not downloaded, because {}",
)
.next_step(SEE_FINDING);

pub const UNUSED_VALUES: GapReason = GapReason::new(Hides::Render, "holds placement that no render uses, so it is checked without its chart; pass it with --values, or list it under `renders` in the config").next_step("list it with its chart under `renders` in the config");
pub const PATCHES_NOT_APPLIED: GapReason = GapReason::new(
    Hides::Render,
    "gets placement from patches that are not applied, as --no-render is set",
)
.next_step(RENDER);
pub const FOLDER_ELSEWHERE: GapReason = GapReason::new(Hides::Render, "deploys a folder that is not in this repository; pass --fetch, or map its repository under `checkouts` in the config").next_step("run taintlint in the repository that holds the folder; if that is this one, give its URL under `repository` in the config");
pub const FOLDER_MISSING: GapReason =
    GapReason::new(Hides::Render, "deploys a folder that does not exist").next_step(SEE_FINDING);
pub const FOLDER_UNKNOWN: GapReason = GapReason::new(
    Hides::Render,
    "deploys a folder whose path only the cluster knows",
)
.next_step("add the folders that it deploys to a cluster's `paths` in the config");
pub const PINNED_REVISION: GapReason = GapReason::new(
    Hides::Render,
    "deploys revision {}, which was not read; the files were judged as they are now",
)
.next_step("run taintlint on a checkout of that revision, and accept this gap in the baseline");
pub const CYCLE: GapReason = GapReason::new(
    Hides::Text,
    "is part of a cycle of deployers, which was followed once",
);
pub const TOO_DEEP: GapReason = GapReason::new(
    Hides::Render,
    "holds a deployer that was not followed, since too many came before it",
);
pub const NO_RENDER: GapReason =
    GapReason::new(Hides::Release, "was not rendered, as --no-render is set").next_step(RENDER);
pub const CHART_ELSEWHERE: GapReason = GapReason::new(
    Hides::Release,
    "uses a chart that is not in the repository; pass --fetch",
)
.next_step("pass --fetch, or map the chart to a folder under `charts` in the config");
pub const CHART_UNLOCATED: GapReason = GapReason::new(Hides::Release, "uses a chart that is not in the repository, and whose version or HTTP or OCI address the files do not give").next_step("map the chart to a folder under `charts` in the config");
pub const VALUES_MISSING: GapReason =
    GapReason::new(Hides::Release, "names a values file that does not exist")
        .next_step(SEE_FINDING);
pub const CONDITIONAL: GapReason = GapReason::new(
    Hides::Release,
    "is installed only under a condition that the files do not settle",
)
.next_step(LIST_UNDER_RENDERS);
pub const VALUES_ELSEWHERE: GapReason = GapReason::new(
    Hides::Release,
    "has values that only a Secret, a cluster, a template or another repository can give",
)
.next_step(LIST_UNDER_RENDERS);
pub const POST_RENDERED: GapReason =
    GapReason::new(Hides::Release, "is patched after Helm has rendered it")
        .next_step("pipe the final manifests to `taintlint -`");
pub const DOWNLOAD_FAILED: GapReason = GapReason::new(
    Hides::Release,
    "uses a chart that was not downloaded, because {}",
)
.next_step("make `helm pull` work for the chart, and pass --fetch again");

pub const TESTS_UNKNOWN_VALUE: GapReason = GapReason::new(
    Hides::Release,
    "has a template that tests the value `{}`, which the files do not give",
)
.next_step(LIST_UNDER_RENDERS);
