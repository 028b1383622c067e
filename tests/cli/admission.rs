//! What Kyverno, Gatekeeper, Kueue and a namespace add to a pod.

use crate::support::*;

const POOLS: &str = "pools:\n- {name: general, labels: {dedicated: none}}\n- {name: web, labels: {dedicated: web}, taints: [dedicated=web:NoSchedule]}\n";
const TOLERATION: &str = "{key: dedicated, value: web, effect: NoSchedule}";

/// The pools that fit, with a `?` after each maybe.
fn verdicts(objects: &str, workload: &str) -> String {
    let repo = Repo::new(&[
        ("cluster-taints.yaml", POOLS),
        ("objects.yaml", objects),
        ("a.yaml", workload),
    ]);
    let row = &repo.run_json(&["matrix"]).json()["workloads"][0];
    let maybes = items(&row["maybe"])
        .iter()
        .map(|pool| format!("{}?", text(pool)));
    items(&row["fits"])
        .iter()
        .map(|pool| text(pool).to_owned())
        .chain(maybes)
        .collect::<Vec<_>>()
        .join(" ")
}

fn in_shop(fields: &str) -> String {
    pod("a, namespace: shop, labels: {app: a}", fields)
}

fn kyverno(rule: &str) -> String {
    format!(
        "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {{name: p}}\nspec: {{rules: [{{name: r, {rule}}}]}}\n"
    )
}

#[test]
fn a_kyverno_rule_applies_where_it_surely_matches_and_is_a_maybe_where_it_may() {
    let mutate =
        format!("mutate: {{patchStrategicMerge: {{spec: {{tolerations: [{TOLERATION}]}}}}}}");
    for (scope, expected) in [
        (
            "match: {any: [resources: {kinds: [Pod], namespaces: ['sh*']}]}",
            "web",
        ),
        (
            "match: {resources: {kinds: [v1/Pod], selector: {matchLabels: {app: a}}}}",
            "web",
        ),
        (
            "match: {any: [resources: {kinds: [Pod], namespaces: [other]}]}",
            "",
        ),
        ("match: {any: [resources: {kinds: [Deployment]}]}", ""),
        (
            "match: {all: [resources: {kinds: [Pod]}]}, exclude: {any: [resources: {namespaces: [shop]}]}",
            "",
        ),
        (
            "match: {any: [resources: {kinds: [Pod], namespaceSelector: {matchLabels: {team: x}}}]}",
            "web?",
        ),
        (
            "match: {any: [resources: {kinds: [Pod]}]}, preconditions: {all: []}",
            "web?",
        ),
    ] {
        assert_eq!(
            verdicts(&kyverno(&format!("{scope}, {mutate}")), &in_shop(SELECTOR)),
            expected,
            "{scope}"
        );
    }
}

#[test]
fn kyverno_replaces_tolerations_merges_a_selector_and_appends_with_a_json_patch() {
    for (mutate, fields, expected) in [
        (
            "patchStrategicMerge: {spec: {tolerations: [{key: other, operator: Exists}]}}",
            FITS_WEB,
            "",
        ),
        (
            "patchStrategicMerge: {spec: {nodeSelector: {dedicated: none}}}",
            SELECTOR,
            "general",
        ),
        (
            "patchStrategicMerge: {spec: {nodeSelector: {+(dedicated): none}}}",
            FITS_WEB,
            "web",
        ),
        (
            "patchesJson6902: '[{op: add, path: /spec/tolerations/-, value: {key: other, operator: Exists}}]'",
            FITS_WEB,
            "web",
        ),
        (
            "patchStrategicMerge: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: '{{ terms }}'}}}}}",
            "",
            "general?",
        ),
        (
            "foreach: [{list: x, patchStrategicMerge: {spec: {tolerations: '{{ element }}'}}}]",
            SELECTOR,
            "web?",
        ),
        (
            "patchStrategicMerge: {spec: {containers: [{name: a, env: [{name: N, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}}",
            "nodeSelector: {a: b}",
            "",
        ),
        (
            "patchesJson6902: '[{op: remove, path: /spec/tolerations/0}]'",
            FITS_WEB,
            "web?",
        ),
        (
            "patchStrategicMerge: {metadata: {labels: {team: x}}}",
            SELECTOR,
            "",
        ),
    ] {
        let policy = kyverno(&format!(
            "match: {{any: [resources: {{kinds: [Pod]}}]}}, mutate: {{{mutate}}}"
        ));
        assert_eq!(verdicts(&policy, &in_shop(fields)), expected, "{mutate}");
    }
}

#[test]
fn a_policy_among_the_examples_changes_no_pod() {
    let policy = kyverno(
        "match: {resources: {kinds: [Pod]}}, mutate: {patchStrategicMerge: {spec: {nodeSelector: {a: b}}}}",
    );
    let findings = |path| {
        Repo::new(&[
            ("cluster-taints.yaml", POOLS),
            (path, &policy),
            ("a.yaml", &in_shop("")),
        ])
        .findings(&[])
    };
    assert_eq!(findings("policies/p.yaml"), ["unschedulable a.yaml:4"]);
    assert_eq!(findings("examples/p.yaml"), NOTHING);
}

#[test]
fn gatekeeper_assigns_and_merges() {
    for (kind, spec, expected) in [
        ("ModifySet", format!("location: spec.tolerations, parameters: {{values: {{fromList: [{TOLERATION}]}}}}"), "web"),
        ("Assign", format!("location: spec.tolerations, parameters: {{assign: {{value: [{TOLERATION}]}}}}, match: {{excludedNamespaces: [shop]}}"), ""),
        ("Assign", "location: 'spec.nodeSelector.\"dedicated\"', parameters: {assign: {value: none}}".to_owned(), "general"),
        ("Assign", "location: spec.nodeSelector, parameters: {assign: {value: {dedicated: none}}, pathTests: [{subPath: spec.nodeSelector, condition: MustNotExist}]}".to_owned(), ""),
    ] {
        let mutator = format!("apiVersion: mutations.gatekeeper.sh/v1\nkind: {kind}\nmetadata: {{name: m}}\nspec: {{applyTo: [{{groups: [''], versions: [v1], kinds: [Pod]}}], {spec}}}\n");
        assert_eq!(verdicts(&mutator, &in_shop(SELECTOR)), expected, "{spec}");
    }
}

#[test]
fn a_queued_pod_gets_its_flavor() {
    let object = |kind: &str, name: &str, spec: &str| {
        format!(
            "apiVersion: kueue.x-k8s.io/v1beta2\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n---\n"
        )
    };
    let queues = |flavors: &str| {
        [
            object("LocalQueue", "q, namespace: shop", "clusterQueue: all"),
            object(
                "ClusterQueue",
                "all",
                &format!("resourceGroups: [{{coveredResources: [cpu], flavors: [{flavors}]}}]"),
            ),
            object(
                "ResourceFlavor",
                "web",
                &format!("nodeLabels: {{dedicated: web}}, tolerations: [{TOLERATION}]"),
            ),
            object("ResourceFlavor", "plain", "nodeLabels: {dedicated: none}"),
            object(
                "ResourceFlavor",
                "guarded",
                "nodeTaints: [{key: spot, effect: NoSchedule}]",
            ),
        ]
        .concat()
    };
    let queued = |fields| {
        pod(
            "a, namespace: shop, labels: {kueue.x-k8s.io/queue-name: q}",
            fields,
        )
        .replace("image: app", "image: app, resources: {requests: {cpu: 1}}")
    };
    assert_eq!(verdicts(&queues("{name: web}"), &queued("")), "web");
    assert_eq!(
        verdicts(&queues("{name: plain}, {name: web}"), &queued(SELECTOR)),
        "web"
    );
    assert_eq!(
        verdicts(&queues("{name: plain}, {name: web}"), &queued("")),
        "general? web?"
    );
    assert_eq!(verdicts(&queues("{name: guarded}"), &queued("")), "");
    assert_eq!(verdicts("", &queued(SELECTOR)), "web?");
    assert_eq!(verdicts(&queues("{name: web}"), &in_shop(SELECTOR)), "");
}
