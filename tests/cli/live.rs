//! Seeded clusters and pods, judged by taintlint and by a real kube-scheduler.

use std::collections::BTreeSet;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::control_plane::ControlPlane;
use crate::support::*;

const CLUSTERS: usize = 25;
const NODES: usize = 10;
const PODS: usize = 41;
const KEYS: [&str; 3] = ["dedicated", "nvidia.com/gpu", "tier"];
const VALUES: [&str; 5] = ["web", "Web", "", "8", "064"];
const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
const ZONE: &str = "topology.kubernetes.io/zone";
const HOSTNAME: &str = "kubernetes.io/hostname";

struct Dice(TestRng);

impl Dice {
    fn new() -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    fn some(&mut self, least: usize, most: usize, make: impl Fn(&mut Self) -> Value) -> Vec<Value> {
        (0..least + self.below(most - least + 1))
            .map(|_| make(self))
            .collect()
    }

    fn node(&mut self, name: &str) -> Value {
        let mut labels = json!({HOSTNAME: name, ZONE: self.pick(&["a", "b", "c"])});
        (0..3).for_each(|_| labels[self.pick(&KEYS)] = self.pick(&VALUES).into());
        let mut taints = self.some(
            0,
            2,
            |dice| json!({"key": dice.pick(&KEYS), "value": dice.pick(&VALUES), "effect": dice.pick(&EFFECTS)}),
        );
        taints.dedup_by_key(|taint| (taint["key"].clone(), taint["effect"].clone()));
        let resources = json!({"cpu": self.pick(&["1930m", "4", "16"]), "memory": self.pick(&["4Gi", "16G"]), "pods": "110", "nvidia.com/gpu": self.pick(&["0", "1", "4"])});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {"taints": taints}, "status": {"capacity": resources, "allocatable": resources}})
    }

    fn toleration(&mut self) -> Value {
        let effect = self.pick(&["", "", "NoSchedule", "NoExecute", "PreferNoSchedule"]);
        let mut toleration = match self.below(6) {
            0 => json!({"operator": "Exists", "effect": effect}),
            1..=3 => json!({"key": self.pick(&KEYS), "operator": "Exists", "effect": effect}),
            _ => json!({"key": self.pick(&KEYS), "value": self.pick(&VALUES), "effect": effect}),
        };
        if effect == "NoExecute" && self.below(2) == 0 {
            toleration["tolerationSeconds"] = 60.into();
        }
        toleration
    }

    fn term(&mut self, cluster: usize) -> Value {
        let expression = |dice: &mut Self| {
            let operator = dice.pick(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
            let values = match operator {
                "In" | "NotIn" => dice.some(1, 3, |dice| dice.pick(&VALUES).into()),
                "Gt" | "Lt" => vec![dice.pick(&["7", "8", "100", "web"]).into()],
                _ => Vec::new(),
            };
            json!({"key": dice.pick(&KEYS), "operator": operator, "values": values})
        };
        let field = |dice: &mut Self| json!({"key": "metadata.name", "operator": dice.pick(&["In", "NotIn", "NotIn"]), "values": [format!("c{cluster}-n{}", dice.below(NODES))]});
        json!({"matchExpressions": self.some(0, 2, expression), "matchFields": self.some(0, 1, field)})
    }

    fn container(&mut self, can_be_sidecar: bool) -> Value {
        let resources = match self.below(5) {
            0 => json!({"requests": {"cpu": self.pick(&["500m", "1.93", "2", "4"])}}),
            1 => {
                json!({"limits": {"memory": self.pick(&["2Gi", "4096Mi", "16Gi"]), "nvidia.com/gpu": self.pick(&["0", "1", "2"])}})
            }
            2 => json!({"requests": {"cpu": "1"}, "limits": {"cpu": "32"}}),
            _ => json!({}),
        };
        let policy = (can_be_sidecar && self.below(2) == 0).then_some("Always");
        json!({"name": format!("c{}", self.0.next_u32()), "image": "a", "resources": resources, "restartPolicy": policy})
    }

    fn pod_spec(&mut self, cluster: usize) -> Value {
        let mut spec = json!({
            "containers": self.some(1, 2, |dice| dice.container(false)),
            "initContainers": self.some(0, 2, |dice| dice.container(true)),
            "tolerations": self.some(0, 4, Self::toleration),
            "nodeSelector": {},
        });
        match self.below(7) {
            0 => spec["nodeSelector"][self.pick(&KEYS)] = self.pick(&VALUES).into(),
            1 => spec["runtimeClassName"] = "sandbox".into(),
            _ => {}
        }
        if self.below(5) < 2 {
            let terms = self.some(1, 2, |dice| dice.term(cluster));
            spec["affinity"] = json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}});
        }
        spec
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver, kube-scheduler, kubectl and openssl"]
fn placement_agrees_with_the_scheduler() {
    let (plane, mut dice) = (ControlPlane::start(), Dice::new());
    let scheduling = json!({"nodeSelector": {ZONE: "a"}, "tolerations": [{"key": "dedicated", "operator": "Exists"}]});
    let class = json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "sandbox"}, "handler": "a", "scheduling": scheduling, "overhead": {"podFixed": {"cpu": "250m"}}});
    let nodes: Vec<Vec<Value>> = (0..CLUSTERS)
        .map(|cluster| {
            (0..NODES)
                .map(|number| dice.node(&format!("c{cluster}-n{number}")))
                .collect()
        })
        .collect();
    let specs: Vec<Vec<Value>> = (0..CLUSTERS)
        .map(|cluster| (0..PODS).map(|_| dice.pod_spec(cluster)).collect())
        .collect();
    plane.create(std::slice::from_ref(&class));
    plane.add_nodes(&nodes.concat());

    // In each round every node is offered one pod, so that it is empty when the scheduler decides.
    let mut bound = BTreeSet::new();
    for round in 0..PODS {
        let offers = nodes.iter().zip(&specs).flat_map(|(nodes, specs)| {
            nodes
                .iter()
                .map(move |node| (text(&node["metadata"]["name"]), specs[round].clone()))
        });
        let pinned = offers.map(|(node, mut spec)| {
            spec["nodeSelector"][HOSTNAME] = node.into();
            pod_object(&format!("p{round}-{node}"), &spec)
        });
        bound.extend(plane.schedule(&pinned.collect::<Vec<_>>()));
    }

    let mut predicted = BTreeSet::new();
    for (nodes, specs) in nodes.into_iter().zip(&specs) {
        let pods = specs
            .iter()
            .enumerate()
            .map(|(round, spec)| pod_object(&format!("p{round}"), spec));
        let repo = Repo::new(&[
            ("nodes.json", &list(nodes)),
            ("pods.json", &list(pods.chain([class.clone()]))),
        ]);
        for row in items(
            &repo
                .run_json(&["matrix", "-i", "nodes.json", "pods.json"])
                .json()["workloads"],
        ) {
            assert_eq!(row["maybe"], json!([]), "{row}");
            predicted.extend(
                items(&row["fits"])
                    .iter()
                    .map(|node| format!("{}-{}", text(&row["name"]), text(node))),
            );
        }
    }
    let pairs = CLUSTERS * NODES * PODS;
    eprintln!(
        "Kubernetes {}: {} of {pairs} pairs fit",
        plane.version(),
        bound.len()
    );
    assert_eq!(
        predicted.symmetric_difference(&bound).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
    assert!(
        (pairs / 5..pairs * 4 / 5).contains(&bound.len()),
        "the cases must not be one-sided"
    );
}

/// Some nodes, and a Deployment that keeps its replicas apart on them.
fn crowded(dice: &mut Dice, name: &str) -> (Vec<Value>, Value) {
    let node = |number: usize| {
        let mut node = dice.node(&format!("{name}-n{number}"));
        node["metadata"]["labels"]["case"] = name.into();
        node["spec"]["taints"] = if number > 0 && dice.below(3) == 0 {
            json!([{"key": "other", "effect": "NoSchedule"}])
        } else {
            json!([])
        };
        node
    };
    let nodes = (0..4).map(node).collect();
    let (key, own) = (
        dice.pick(&[HOSTNAME, ZONE]),
        json!({"matchLabels": {"app": name}}),
    );
    let mut spec =
        json!({"containers": [{"name": "a", "image": "a"}], "nodeSelector": {"case": name}});
    if dice.below(3) == 0 {
        spec["affinity"] = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": key, "labelSelector": own}]}});
    } else {
        let (policy, least) = (
            dice.pick(&["Ignore", "Ignore", "Honor"]),
            (dice.below(4) == 0).then_some(4),
        );
        spec["topologySpreadConstraints"] = json!([{"topologyKey": key, "labelSelector": own, "maxSkew": 1 + dice.below(2), "whenUnsatisfiable": "DoNotSchedule", "nodeTaintsPolicy": policy, "minDomains": least}]);
    }
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": spec});
    (
        nodes,
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": {"replicas": 2 + dice.below(5), "template": template}}),
    )
}

#[test]
#[ignore = "needs etcd, kube-apiserver, kube-scheduler, kubectl and openssl"]
fn too_few_nodes_agrees_with_the_scheduler() {
    let (plane, mut dice) = (ControlPlane::start(), Dice::new());
    let cases: Vec<_> = (0..100)
        .map(|number| crowded(&mut dice, &format!("s{number}")))
        .collect();
    plane.add_nodes(
        &cases
            .iter()
            .flat_map(|(nodes, _)| nodes.clone())
            .collect::<Vec<_>>(),
    );
    let replicas = |deployment: &Value| deployment["spec"]["replicas"].as_u64().unwrap() as usize;
    let pods = cases.iter().flat_map(|(_, deployment)| {
        (0..replicas(deployment)).map(|number| {
            let mut pod = pod_object(
                &format!("{}-{number}", text(&deployment["metadata"]["name"])),
                &deployment["spec"]["template"]["spec"],
            );
            pod["metadata"]["labels"] =
                deployment["spec"]["template"]["metadata"]["labels"].clone();
            pod
        })
    });
    let bound = plane.schedule(&pods.collect::<Vec<_>>());
    let mut short = 0;
    for (nodes, deployment) in cases {
        let (name, wanted) = (text(&deployment["metadata"]["name"]), replicas(&deployment));
        let running = bound
            .iter()
            .filter(|pod| pod.starts_with(&format!("{name}-")))
            .count();
        let repo = Repo::new(&[
            ("nodes.json", &list(nodes)),
            ("app.json", &deployment.to_string()),
        ]);
        let report = repo
            .run_json(&["-i", "nodes.json", "app.json", "--select", "too-few-nodes"])
            .json();
        let expected = (running < wanted).then(|| {
            format!("only {running} of the {wanted} replicas of Deployment {name} can be scheduled")
        });
        assert_eq!(
            report["findings"][0]["message"].as_str(),
            expected.as_deref(),
            "{deployment}"
        );
        short += usize::from(running < wanted);
    }
    eprintln!(
        "Kubernetes {}: {short} of 100 Deployments were short of nodes",
        plane.version()
    );
    assert!((20..80).contains(&short), "the cases must not be one-sided");
}

#[test]
#[ignore = "needs etcd, kube-apiserver, kube-scheduler, kubectl and openssl"]
fn verdicts_from_a_written_inventory_agree_with_the_scheduler() {
    let (plane, mut dice) = (ControlPlane::start(), Dice::new());
    let mut nodes = Vec::new();
    for group in 0..40 {
        let mut node = dice.node("");
        node["metadata"]["labels"][if group % 2 == 0 {
            "kops.k8s.io/instancegroup"
        } else {
            "group"
        }] = format!("g{group}").into();
        node["metadata"]["labels"]["case"] = format!("g{group}").into();
        for copy in 0..2 {
            node["metadata"]["name"] = format!("g{group}-{copy}").into();
            node["metadata"]["labels"][HOSTNAME] = node["metadata"]["name"].clone();
            nodes.push(node.clone());
        }
    }
    plane.add_nodes(&nodes);
    let repo = Repo::new(&[]);
    plane
        .taintlint(&repo, &["inventory", "--live", "-o", "cluster-taints.yaml"])
        .succeeded();
    let (mut bound, mut pods) = (BTreeSet::new(), Vec::new());
    for round in 0..25 {
        let offer = |group| {
            let mut spec = dice.pod_spec(0);
            spec["runtimeClassName"].take();
            spec["nodeSelector"]["case"] = format!("g{group}").into();
            pod_object(&format!("p{round}-g{group}"), &spec)
        };
        let offers: Vec<Value> = (0..40).map(offer).collect();
        bound.extend(plane.schedule(&offers));
        pods.extend(offers);
    }
    repo.write("pods.json", list(pods));
    let rows = repo.run_json(&["matrix", "pods.json"]).json();
    let sure: Vec<&Value> = items(&rows["workloads"])
        .iter()
        .filter(|row| row["maybe"] == json!([]))
        .collect();
    for row in &sure {
        assert_eq!(
            row["fits"] != json!([]),
            bound.contains(text(&row["name"])),
            "{row}"
        );
    }
    eprintln!(
        "{} of 1000 verdicts from the written file are sure, and {} pods were bound",
        sure.len(),
        bound.len()
    );
    // The others name a node.
    assert!(sure.len() > 850 && (200..800).contains(&bound.len()));
}

#[test]
#[ignore = "needs etcd, kube-apiserver, kube-scheduler, kube-controller-manager, kubectl and openssl"]
fn the_share_of_the_daemonsets_agrees_with_the_scheduler() {
    let (mut plane, mut dice) = (ControlPlane::start(), Dice::new());
    let nodes: Vec<Value> = (0..30)
        .map(|number| dice.node(&format!("n{number}")))
        .collect();
    let requesting =
        |cpu: &str| json!([{"name": "a", "image": "a", "resources": {"requests": {"cpu": cpu}}}]);
    let daemon = |number| {
        let labels = json!({"app": format!("d{number}")});
        let spec = json!({"containers": requesting(dice.pick(&["100m", "250m", "300m"])), "tolerations": dice.some(0, 3, Dice::toleration)});
        json!({"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": labels["app"], "namespace": "kube-system"}, "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}}})
    };
    let daemons: Vec<Value> = (0..6).map(daemon).collect();
    plane.add_nodes(&nodes);
    plane.create(&daemons);
    plane.start_controllers();
    crate::control_plane::wait_for("the DaemonSets' pods", || {
        let sets = plane
            .kubectl(&["get", "--raw", "/apis/apps/v1/daemonsets"], "")
            .json();
        let wanted: Option<u64> = items(&sets["items"])
            .iter()
            .map(|set| {
                set["status"]["observedGeneration"]
                    .as_u64()
                    .and(set["status"]["desiredNumberScheduled"].as_u64())
            })
            .sum();
        let bound = plane
            .all("pods")
            .iter()
            .filter(|pod| pod["spec"]["nodeName"].is_string())
            .count();
        (wanted == Some(bound as u64)).then_some(())
    });
    let (mut bound, mut pods) = (BTreeSet::new(), Vec::new());
    for cpu in [
        "700m", "1100m", "1500m", "1930m", "2800m", "3300m", "3750m", "15",
    ] {
        let offer = |number| {
            pod_object(
                &format!("p{cpu}-{number}"),
                &json!({"containers": requesting(cpu), "tolerations": [{"operator": "Exists"}], "nodeSelector": {HOSTNAME: format!("n{number}")}}),
            )
        };
        let offers: Vec<Value> = (0..nodes.len()).map(offer).collect();
        bound.extend(plane.schedule(&offers));
        pods.extend(offers);
    }
    let repo = Repo::new(&[
        ("nodes.json", &list(nodes)),
        ("pods.json", &list(pods)),
        ("daemons.json", &list(daemons)),
    ]);
    let fitting = |paths: &[&str]| -> BTreeSet<String> {
        let rows = repo
            .run_json(&[&["matrix", "-i", "nodes.json"], paths].concat())
            .json();
        items(&rows["workloads"])
            .iter()
            .filter(|row| row["kind"] == "Pod" && row["fits"] != json!([]))
            .map(|row| text(&row["name"]).to_owned())
            .collect()
    };
    assert_eq!(fitting(&["pods.json", "daemons.json"]), bound);
    assert!(
        fitting(&["pods.json"]).len() > bound.len() + 10,
        "the DaemonSets must matter"
    );
}
