//! `why`, `what-if` and `matrix`.

use serde_json::{Value, json};

use crate::support::*;

fn shop() -> Repo {
    let timed = "tolerations:\n  - {key: dedicated, operator: Exists}\n  - {key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 60}\n  - {key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 5}";
    let apps = [
        pod("web", FITS_WEB),
        pod("api", ""),
        pod("timed", timed),
        workload(
            "DaemonSet",
            "agent",
            &format!("{SELECTOR}\ntolerations: [{{operator: Exists}}]"),
        ),
    ];
    Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("apps.yaml", &apps.join("---\n")),
    ])
}

/// The workloads that anything happens to, each with the delay of its eviction and whether it is stranded.
fn harmed(run: &Run) -> Value {
    let rows = items(&run.json()["workloads"]).to_vec();
    let harmed = rows
        .iter()
        .filter(|row| !row["evicted_after"].is_null() || row["stranded"] == true);
    harmed
        .map(|row| json!([row["name"], row["evicted_after"], row["stranded"]]))
        .collect()
}

#[test]
fn the_first_matching_toleration_sets_the_delay() {
    let run = shop().run_json(&["what-if", "kubectl taint nodes web drain=now:NoExecute"]);
    assert_eq!(
        (harmed(&run), run.status),
        (json!([["web", 0, true], ["timed", 60, false]]), 1)
    );
}

#[test]
fn one_node_of_a_pool_strands_nobody() {
    assert_eq!(
        harmed(&shop().run_json(&["what-if", "kubectl taint nodes web-1 drain=now:NoExecute"]))[0],
        json!(["web", 0, false])
    );
}

#[test]
fn no_schedule_and_a_removal_evict_nobody_and_say_so() {
    let repo = shop();
    let added = repo.run(&[
        "what-if",
        "kubectl taint nodes -l dedicated=web busy:NoSchedule",
    ]);
    added.assert_prints("A NoSchedule taint evicts nobody");
    added.assert_prints("0 evicted and 1 left with no pool");
    let removed = repo
        .run(&["what-if", "kubectl taint nodes web dedicated-"])
        .succeeded();
    removed.assert_prints("Removing a taint evicts nobody.");
    removed.assert_prints("Could newly land there (1)\n  Pod api: web");
}

#[test]
fn a_label_change_strands_pods_and_evicts_only_those_of_a_daemonset() {
    assert_eq!(
        harmed(&shop().run_json(&["what-if", "kubectl label nodes web dedicated-"])),
        json!([["web", null, true], ["agent", 0, false]])
    );
}

#[test]
fn against_compares_two_inventories() {
    let repo = shop();
    repo.write("old/pools.yaml", INVENTORY);
    repo.run(&["what-if", "--against", "old/pools.yaml", "apps.yaml"])
        .succeeded()
        .assert_prints("This changes no pool.");
    repo.write("cluster-taints.yaml", INVENTORY.replace("=web", "=shop"));
    assert_eq!(
        harmed(&repo.run_json(&["what-if", "--against", "old/pools.yaml", "apps.yaml"])),
        json!([["web", null, true]])
    );
}

#[test]
fn a_live_pod_is_on_its_node_and_its_replacement_is_free() {
    let node = |name| json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name}}});
    let live = |name, node, phase| {
        let mut pod = pod_object(
            name,
            &json!({"nodeName": node, "containers": [{"image": "a"}]}),
        );
        pod["status"] = json!({"phase": phase});
        pod
    };
    let pods = list([
        live("here", "a", "Running"),
        live("there", "b", "Running"),
        live("done", "a", "Succeeded"),
    ]);
    let repo = Repo::new(&[
        ("nodes.json", &list(["a", "b"].map(node))),
        ("pods.json", &pods),
    ]);
    assert_eq!(
        harmed(&repo.run_json(&[
            "what-if",
            "kubectl taint nodes a x:NoExecute",
            "-i",
            "nodes.json",
            "pods.json"
        ])),
        json!([["here", 0, false]])
    );
}

#[test]
fn a_command_that_would_do_nothing_or_fail_is_refused() {
    shop()
        .run(&["what-if", "kubectl taint nodes db x:NoExecute"])
        .assert_fails_with("no node or pool named \"db\"");
    shop()
        .run(&["what-if", "kubectl taint nodes web x:NoExecute~"])
        .assert_fails_with("untaint-suffix");
    shop()
        .run(&["what-if", "kubectl taint nodes $NODE x:NoExecute"])
        .assert_fails_with("variable");
}

#[test]
fn why_gives_every_reason_with_its_line_and_the_smallest_change() {
    let big =
        pod("big", SELECTOR).replace("image: app", "image: app, resources: {limits: {cpu: 8}}");
    let repo = Repo::new(&[
        (
            "cluster-taints.yaml",
            &format!("{INVENTORY}    allocatable: {{cpu: 4}}"),
        ),
        ("a.yaml", &big),
    ]);
    let run = repo.run(&["why", "pod/big"]).succeeded();
    run.assert_prints("taint dedicated=web:NoSchedule is not tolerated  (cluster-taints.yaml:5)");
    run.assert_prints(
        "a node has 4 cpu, and the pod requests 8  (a.yaml:6, cluster-taints.yaml:6)",
    );
    run.assert_prints("smallest change: request at most 4 cpu, and add to `tolerations`");
    repo.run(&["why", "bgi"])
        .assert_fails_with("the nearest name is big");
    repo.run(&["why", "zookeeper"])
        .assert_fails_with("`taintlint matrix` lists them all");
}

fn many_nodes() -> Repo {
    let node = |number: usize| {
        let (name, taint) = (
            format!("a-node-with-a-long-name-{number}"),
            json!({"key": "group", "value": format!("g{}", number % 20), "effect": "NoSchedule"}),
        );
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name}}, "spec": {"taints": [taint]}})
    };
    Repo::new(&[
        ("nodes.json", &list((0..2000).map(node))),
        ("a.yaml", &pod("a", "")),
    ])
}

#[test]
fn the_matrix_groups_like_nodes_and_fits_the_width() {
    let repo = many_nodes();
    let run = Run::of(
        repo.command(&["-i", "nodes.json", "matrix"])
            .env("COLUMNS", "60"),
        "",
    )
    .succeeded();
    assert_eq!(run.stdout.matches("+99").count(), 20);
    assert!(
        run.stdout.lines().all(|line| line.chars().count() <= 60),
        "{}",
        run.stdout
    );
}

#[test]
fn no_two_rows_of_the_matrix_look_the_same() {
    let long = |middle| pod(&format!("{0}{middle}{0}", "long-".repeat(6)), "");
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        (
            "a.yaml",
            &[long("x"), long("y"), pod("twin", "")].join("---\n"),
        ),
        ("b.yaml", &[pod("twin", ""), pod("twin", "")].join("---\n")),
    ]);
    let run = Run::of(repo.command(&["matrix"]).env("COLUMNS", "80"), "");
    for name in [
        "long-xlong",
        "long-ylong",
        "twin in a.yaml",
        "twin in b.yaml #1",
        "twin in b.yaml #2",
    ] {
        run.assert_prints(name);
    }
    assert!(run.stdout.lines().all(|line| line.chars().count() <= 80));
}

#[test]
fn a_workload_that_is_deployed_twice_has_one_row() {
    let application = |name| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec: {{source: {{path: app}}, destination: {{namespace: {name}}}}}\n"
        )
    };
    let repo = Repo::new(&[
        ("cluster-taints.yaml", INVENTORY),
        ("argo.yaml", &["one", "two"].map(application).join("---\n")),
        ("app/a.yaml", &pod("api, namespace: shop", "")),
    ]);
    assert_eq!(
        items(&repo.run_json(&["matrix"]).json()["workloads"]).len(),
        2
    );
    assert_eq!(
        repo.run(&["matrix"])
            .stdout
            .matches("Pod shop/api  general")
            .count(),
        1
    );
}

#[test]
fn an_assumed_pod_has_a_verdict_that_allows_for_its_unread_chart() {
    let release = |pool| {
        format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {pool}}}\nspec: {{chart: {{spec: {{chart: a, sourceRef: {{kind: HelmRepository, name: a}}}}}}, values: {{nodeSelector: {{pool: {pool}}}}}}}\n"
        )
    };
    let repo = Repo::new(&[
        (
            "cluster-taints.yaml",
            "pools: [{name: db, labels: {pool: db}, taints: ['db:NoSchedule']}, {name: gpu, labels: {pool: gpu}, taints: ['nvidia.com/gpu:NoSchedule']}]",
        ),
        ("a.yaml", &["db", "gpu"].map(release).join("---\n")),
    ]);
    let matrix = repo.run_json(&["matrix"]).json();
    assert_eq!(matrix["workloads"][0]["assumed"], true);
    let maybes: Value = items(&matrix["workloads"])
        .iter()
        .map(|row| row["maybe"].clone())
        .collect();
    assert_eq!(maybes, json!([[], ["gpu"]]));
    repo.run(&["why", "db"])
        .assert_prints("the chart was not read");
}

#[test]
fn a_finding_on_thousands_of_nodes_stays_short() {
    let run = many_nodes().run(&["-i", "nodes.json", "a.yaml"]);
    assert!(
        run.status == 1 && run.stdout.lines().count() < 25 && run.stdout.len() < 3000,
        "{}",
        run.stdout
    );
}

#[test]
fn the_markdown_and_html_matrices_hold_the_verdicts_and_the_page_stands_alone() {
    shop()
        .run(&["matrix", "--format", "markdown"])
        .assert_prints("| Pod api | general | ✓ | T |");
    let page = shop().run(&["matrix", "--format", "html"]);
    page.assert_prints("title=\"taint dedicated=web:NoSchedule is not tolerated\">T</td>");
    assert!(!page.stdout.contains("http") && !page.stdout.contains("src="));
}

#[test]
fn scaling_a_pool_to_zero_evicts_its_pods() {
    let repo = shop();
    repo.write("old/pools.yaml", INVENTORY);
    repo.write("cluster-taints.yaml", format!("{INVENTORY}    count: 0"));
    assert_eq!(
        harmed(&repo.run_json(&["what-if", "--against", "old/pools.yaml", "apps.yaml"]))[0],
        json!(["web", 0, false])
    );
}

#[test]
fn a_large_html_matrix_packs_the_same_verdicts_and_their_reasons() {
    let pools: Vec<_> = (0..101)
        .map(|at| json!({"name": format!("p{at}"), "taints": [format!("t{at}:NoSchedule")]}))
        .collect();
    let pods = (0..101).map(|at| {
let spec = json!({"tolerations": [{"key": format!("t{at}")}], "containers": [{"name": "a", "image": "a"}]});
pod_object(&format!("</script>{at}"), &spec)
});
    let repo = Repo::new(&[
        ("cluster-taints.yaml", &json!({"pools": pools}).to_string()),
        ("a.json", &list(pods)),
    ]);
    let page = repo.run(&["matrix", "--format", "html"]).stdout;
    let (_, data) = page
        .split_once("<script type=\"application/json\">")
        .unwrap();
    let packed: serde_json::Value = data.split_once("</script>").unwrap().0.parse().unwrap();
    let digits = text(&packed["digits"]);
    let pattern = |row: usize, column: usize| {
        let cell = &text(&packed["rows"][row]["cells"])[2 * column..][..2];
        let number = cell.chars().fold(0, |number, digit| {
            number * digits.len() + digits.find(digit).unwrap()
        });
        &packed["patterns"][number]
    };
    for (row, column) in [(0, 0), (0, 100), (100, 0), (57, 57), (57, 58)] {
        let (fit, reason) = if row == column {
            ("yes", "is tolerated")
        } else {
            ("no", "is not tolerated")
        };
        assert!(text(&pattern(row, column)["fit"]).starts_with(fit));
        let position = pattern(row, column)["reasons"][0][1].as_u64().unwrap() as usize;
        assert_eq!(
            packed["columns"][column][position],
            format!("taint t{column}:NoSchedule {reason}")
        );
    }
}
