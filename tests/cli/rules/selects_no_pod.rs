//! `selects-no-pod`.

use crate::samples::capacity::*;
use crate::support::NOTHING;
use crate::support::findings_in;
use crate::support::workload;

#[test]
fn a_second_mistake_is_still_unschedulable() {
    let nowhere = "nodeSelector: {pool: none}";
    let unbound = [
        claim("data", "volumeName: v"),
        volume("a", "volumeMode: Block"),
        web("", &format!("{nowhere}\n{MOUNT}")),
    ];
    assert_eq!(
        reported(ZONES, &unbound),
        ["volume-conflict", "unschedulable"]
    );
    let bare = "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}";
    assert_eq!(
        reported(ZONES, &[web("", &format!("{nowhere}\n{bare}"))]),
        ["unschedulable", "selects-no-pod"]
    );
}

#[test]
fn a_peer_may_be_outside_the_run_but_a_selector_must_be_there() {
    let near = APART.replace("podAntiAffinity", "podAffinity");
    assert_eq!(
        reported(ZONES, &[app("Deployment", "api", "", &near)]),
        NOTHING
    );
    let bare = near.replace(", labelSelector: {matchLabels: {app: web}}", "");
    assert_eq!(reported(ZONES, &[web("", &bare)]), ["selects-no-pod"]);
}

#[test]
fn a_release_with_no_name_may_well_have_the_one_that_is_selected() {
    let spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: shop}}}]";
    let findings = |name| findings_in("a.yaml", &workload("Deployment", name, spread));
    assert_eq!(findings("release-name"), ["note selects-no-pod a.yaml:9"]);
    assert_eq!(findings("web"), ["warning selects-no-pod a.yaml:9"]);
}
