//! What a cluster shows a chart in `.Capabilities.APIVersions`, and `helm template` does not.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Each `group/version/Kind` of Kubernetes' own, joined by commas. Follows `GetVersionSet` in Helm's `pkg/action/action.go`.
pub fn built_in_kinds() -> &'static str {
    static JOINED: LazyLock<String> = LazyLock::new(|| {
        let by_version: BTreeMap<String, Vec<String>> =
            yaml_serde::from_str(include_str!("../../rules/api-versions.yaml"))
                .expect("rules/api-versions.yaml is valid");
        let all = by_version
            .iter()
            .flat_map(|(version, kinds)| kinds.iter().map(move |kind| format!("{version}/{kind}")));
        all.collect::<Vec<_>>().join(",")
    });
    &JOINED
}
