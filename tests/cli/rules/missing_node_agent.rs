//! `missing-node-agent`, for the DaemonSets that operators make, and the other pods with no manifest.

use crate::support::*;

fn release(chart: &str, url: &str, version: &str, values: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {chart}}}\nspec:\n  source: {{repoURL: '{url}', chart: {chart}, targetRevision: {version}, helm: {{valuesObject: {{{values}}}}}}}\n"
    )
}

fn beside_a_volume_of(driver: &str, agent: &str) -> Repo {
    let user = pod(
        "db",
        &format!("{FITS_WEB}\nvolumes: [{{name: a, csi: {{driver: {driver}}}}}]"),
    );
    Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("db.yaml", &user),
        ("agent.yaml", agent),
    ])
}

fn missing(repo: &Repo) -> usize {
    repo.findings(&["--select", "missing-node-agent"])
        .iter()
        .filter(|finding| finding.starts_with("warning"))
        .count()
}

#[test]
fn longhorn_needs_both_of_its_values() {
    let with = |values: &str| {
        beside_a_volume_of(
            "driver.longhorn.io",
            &release("longhorn", "https://charts.longhorn.io", "1.9.0", values),
        )
    };
    let (manager, setting) = (
        "global: {tolerations: [{operator: Exists}]}",
        "defaultSettings: {taintToleration: 'a:NoExecute; dedicated=web:NoSchedule'}",
    );
    let bare = with("").run(&[]);
    bare.assert_prints("`longhornManager.tolerations`");
    bare.assert_prints(
        "add dedicated=web:NoSchedule to the value `defaultSettings.taintToleration`",
    );
    let selecting = format!(
        "{manager}, defaultSettings: {{taintToleration: ':', systemManagedComponentsNodeSelector: 'disk:ssd'}}"
    );
    assert_eq!(
        [
            "",
            manager,
            setting,
            &selecting,
            &format!("{manager}, {setting}")
        ]
        .map(|values| missing(&with(values))),
        [1, 1, 1, 1, 0]
    );
}

#[test]
fn rook_makes_its_plugins_up_to_version_1_19() {
    let with = |version, values| {
        missing(&beside_a_volume_of(
            "rook-ceph.rbd.csi.ceph.com",
            &release(
                "rook-ceph",
                "https://charts.rook.io/release",
                version,
                values,
            ),
        ))
    };
    assert_eq!(with("v1.18.2", ""), 1);
    assert_eq!(
        with("v1.18.2", "csi: {pluginTolerations: [{operator: Exists}]}"),
        0
    );
    assert_eq!(
        with(
            "v1.18.2",
            "csi: {pluginTolerations: [{operator: Exists}], pluginNodeAffinity: 'role=storage,ceph'}"
        ),
        1
    );
    assert_eq!(with("v1.20.1", ""), 0);
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: rook-ceph-operator-config\ndata:\n  ROOK_CSI_ENABLE_RBD: 'true'\n";
    assert_eq!(
        missing(&beside_a_volume_of("rook-ceph.rbd.csi.ceph.com", settings)),
        1
    );
}

#[test]
fn an_operator_has_its_pods_with_no_word_on_placement() {
    let only_pool = "pools: [{name: web, taints: [dedicated=web:NoSchedule]}]";
    let patch = "artifactGC: {strategy: OnWorkflowDeletion, podSpecPatch: '{\"tolerations\": [{\"operator\": \"Exists\"}]}'}";
    for (kind, bare, placed) in [
        (
            "argoproj.io/v1alpha1\nkind: Workflow",
            "artifactGC: {strategy: OnWorkflowDeletion}, tolerations: [{operator: Exists}]",
            patch,
        ),
        (
            "operator.openshift.io/v1\nkind: IngressController",
            "replicas: 2",
            "nodePlacement: {tolerations: [{operator: Exists}]}",
        ),
        (
            "imageregistry.operator.openshift.io/v1\nkind: Config",
            "replicas: 2",
            "managementState: Removed",
        ),
        (
            "postgresql.cnpg.io/v1\nkind: Cluster",
            "instances: 2",
            "affinity: {tolerations: [{operator: Exists}]}",
        ),
    ] {
        let count = |spec| {
            let object = format!("apiVersion: {kind}\nmetadata: {{name: a}}\nspec: {{{spec}}}\n");
            Repo::new(&[("cluster-taints.yaml", only_pool), ("a.yaml", &object)])
                .findings(&["--select", "unschedulable"])
                .len()
        };
        assert_eq!([bare, placed].map(count), [1, 0], "{kind}");
    }
}
