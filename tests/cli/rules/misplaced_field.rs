//! `misplaced-field`, where a CustomResourceDefinition shows the place.

use crate::support::*;

const DEFINITION: &str = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: caches.example.com}\nspec:\n  group: example.com\n  names: {kind: Cache}\n  versions:\n  - name: v1\n    schema:\n      openAPIV3Schema:\n        properties:\n          spec:\n            properties:\n              extra: {x-kubernetes-preserve-unknown-fields: true}\n              scheduling: {properties: {nodeSelector: {additionalProperties: {type: string}}}}\n";

fn cache(version: &str, spec: &str) -> String {
    format!(
        "apiVersion: example.com/{version}\nkind: Cache\nmetadata: {{name: a}}\nspec: {{{spec}}}\n"
    )
}

#[test]
fn a_definition_shows_where_its_kind_takes_placement() {
    let with = |object: String| Repo::new(&[("crd.yaml", DEFINITION), ("a.yaml", &object)]);
    assert_eq!(
        with(cache("v1", SELECTOR)).findings(&[]),
        ["misplaced-field a.yaml:4"]
    );
    with(cache("v1", SELECTOR))
        .run(&[])
        .assert_prints("write `nodeSelector` under `spec.scheduling`");
    for wrong in [
        "scheduling: {spec: {nodeSelector: {a: b}}}",
        "scheduling: {nodeselector: {a: b}}",
    ] {
        assert!(
            with(cache("v1", wrong))
                .findings(&[])
                .contains(&"misplaced-field a.yaml:4".to_owned()),
            "{wrong}"
        );
    }
    for right in [
        cache("v2", SELECTOR),
        cache("v1", &format!("scheduling: {{{SELECTOR}}}")),
        cache("v1", &format!("extra: {{{SELECTOR}}}")),
    ] {
        assert_eq!(with(right).findings(&[]), NOTHING);
    }
}

#[test]
#[ignore = "needs helm and kustomize"]
fn a_definition_counts_in_an_overlay_and_in_a_chart() {
    let object = cache("v1", SELECTOR);
    let overlay = Repo::new(&[
        ("crds/crd.yaml", DEFINITION),
        ("crds/kustomization.yaml", "resources: [crd.yaml]"),
        ("a.yaml", &object),
    ]);
    assert_eq!(overlay.findings(&[]), ["misplaced-field a.yaml:4"]);
    for place in ["chart/crds/crd.yaml", "chart/templates/crd.yaml"] {
        let chart = Repo::new(&[
            (place, DEFINITION),
            (
                "chart/Chart.yaml",
                "{apiVersion: v2, name: a, version: 1.0.0}",
            ),
            ("a.yaml", &object),
        ]);
        assert_eq!(chart.findings(&[]), ["misplaced-field a.yaml:4"], "{place}");
    }
}

#[test]
fn a_postgres_cluster_takes_pod_affinity_only_under_its_own_name() {
    let cluster = |field: &str| {
        format!(
            "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {{name: a}}\nspec:\n  affinity:\n    {field}:\n      requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: kubernetes.io/hostname, labelSelector: {{matchLabels: {{a: b}}}}}}]\n"
        )
    };
    let findings = |field| Repo::new(&[("a.yaml", &cluster(field))]).findings(&[]);
    assert_eq!(findings("podAntiAffinity"), ["misplaced-field a.yaml:6"]);
    assert_eq!(findings("additionalPodAntiAffinity"), NOTHING);
    // Rook has the same layout, and the usual name.
    let ceph = cluster("podAntiAffinity")
        .replace("postgresql.cnpg.io", "ceph.rook.io")
        .replace("Cluster", "CephRBDMirror")
        .replace("  affinity:", "  placement:");
    assert_eq!(findings_in("a.yaml", &ceph), NOTHING);
}
