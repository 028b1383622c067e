//! Inputs for the benchmark, the same on every run.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

const NODES_IN_A_POOL: usize = 10;
const WORKLOADS_IN_A_FILE: usize = 10;

/// As `kubectl get nodes -o json` prints it, where the list of images is most of the text.
fn node(number: usize) -> Value {
    let name = format!("node-{number}");
    let pool = number / NODES_IN_A_POOL;
    let image = |number: usize| json!({"names": [format!("registry.example.com/team/service-{number}@sha256:{:064x}", number * 7919), format!("registry.example.com/team/service-{number}:v1.{number}.0")], "sizeBytes": 100_000_000 + number});
    let condition = |kind: &str| json!({"type": kind, "status": "False", "reason": "KubeletIsHealthy", "lastHeartbeatTime": "2026-01-01T00:00:00Z"});
    let resources = json!({"cpu": "15890m", "memory": format!("{}Ki", 64_000_000 + number % 13), "pods": "110"});
    let taints = if pool.is_multiple_of(4) {
        json!([])
    } else {
        json!([{"key": "dedicated", "value": format!("pool-{pool}"), "effect": "NoSchedule"}])
    };
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {
            "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64", "pool": format!("pool-{pool}"),
            "topology.kubernetes.io/zone": format!("zone-{}", number % 3), "node.kubernetes.io/instance-type": "m7i.4xlarge",
        }},
        "spec": {"taints": taints},
        "status": {
            "allocatable": resources, "capacity": resources, "images": (0..85).map(image).collect::<Vec<_>>(),
            "conditions": (["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map(condition)),
        },
    })
}

/// Most pods go to one pool, some to one node and some anywhere. A tenth have anti-affinity or a host port,
/// which they share with many in other pools. One in a hundred has a mistake.
fn deployment(number: usize, nodes: usize) -> String {
    let pool = number % (nodes / NODES_IN_A_POOL);
    let value = if number % 100 == 57 {
        format!("Pool-{pool}")
    } else {
        format!("pool-{pool}")
    };
    let toleration = if pool.is_multiple_of(4) {
        String::new()
    } else {
        format!(
            "      tolerations:\n        - {{key: dedicated, value: {value}, effect: NoSchedule}}\n"
        )
    };
    let apart = format!(
        "      affinity:\n        podAntiAffinity:\n          requiredDuringSchedulingIgnoredDuringExecution:\n            - {{topologyKey: kubernetes.io/hostname, labelSelector: {{matchLabels: {{app: app-{number}}}}}}}\n"
    );
    let kind = number / 7 % 10;
    let ports = if kind == 3 && number % 2 == 1 {
        let port = 8000 + number / (nodes / NODES_IN_A_POOL) % 11;
        format!("          ports: [{{containerPort: 80, hostPort: {port}}}]\n")
    } else {
        String::new()
    };
    let placement = match kind {
        0 | 1 => String::new(),
        2 => format!(
            "      nodeSelector: {{kubernetes.io/hostname: node-{}}}\n{toleration}",
            pool * NODES_IN_A_POOL + number % 3
        ),
        3 if ports.is_empty() => {
            format!("      nodeSelector: {{pool: pool-{pool}}}\n{toleration}{apart}")
        }
        _ => format!("      nodeSelector: {{pool: pool-{pool}}}\n{toleration}"),
    };
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-{number}\n  namespace: team-{pool}\nspec:\n  replicas: 3\n  selector:\n    \
         matchLabels: {{app: app-{number}}}\n  template:\n    metadata:\n      labels: {{app: app-{number}}}\n    spec:\n{placement}      containers:\n        \
         - name: app\n          image: registry.example.com/app:{number}\n{ports}          resources:\n            requests: {{cpu: 500m, memory: 1Gi}}\n"
    )
}

pub fn cluster(folder: &Path, nodes: usize, workloads: usize) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut dump = BufWriter::new(File::create(folder.join("nodes.json"))?);
    write!(dump, "{{\"apiVersion\": \"v1\", \"items\": [")?;
    for number in 0..nodes {
        let separator = if number == 0 { "" } else { "," };
        write!(dump, "{separator}\n{:#}", node(number))?;
    }
    writeln!(dump, "], \"kind\": \"List\"}}")?;
    dump.flush()?;
    for file in 0..workloads / WORKLOADS_IN_A_FILE {
        let team = folder.join(format!("manifests/team-{}", file / 50));
        fs::create_dir_all(&team)?;
        let text: String = (0..WORKLOADS_IN_A_FILE)
            .map(|number| deployment(file * WORKLOADS_IN_A_FILE + number, nodes))
            .collect();
        fs::write(team.join(format!("apps-{file}.yaml")), text)?;
    }
    Ok(())
}

/// Like a GitOps repository: many small files, and most of the bytes in schemas and dashboards.
pub fn repository(folder: &Path) -> io::Result<()> {
    for number in 0..400 {
        let app = folder.join(format!("apps/app-{number}"));
        fs::create_dir_all(&app)?;
        let object = |version: &str, kind: &str, rest: &str| {
            format!("apiVersion: {version}\nkind: {kind}\nmetadata:\n  name: app-{number}\n{rest}")
        };
        fs::write(app.join("deployment.yaml"), deployment(number, 100))?;
        fs::write(
            app.join("service.yaml"),
            object("v1", "Service", "spec:\n  ports:\n    - port: 80\n"),
        )?;
        let dashboard = "    {\"title\": \"Requests\", \"type\": \"timeseries\"},\n"
            .repeat(if number % 10 == 0 { 1000 } else { 5 });
        fs::write(
            app.join("config.yaml"),
            object(
                "v1",
                "ConfigMap",
                &format!("data:\n  panels: |\n{dashboard}"),
            ),
        )?;
        if number % 10 == 0 {
            let schema: String = (0..2000)
                .map(|field| {
                    format!("  field{field}:\n    description: The tolerations of the pod.\n    type: string\n")
                })
                .collect();
            fs::write(
                app.join("crd.yaml"),
                object(
                    "apiextensions.k8s.io/v1",
                    "CustomResourceDefinition",
                    &format!("spec:\n{schema}"),
                ),
            )?;
        }
    }
    Ok(())
}

/// One object in each file, and an inventory of ten pools. Gives a Deployment that has a toleration.
pub fn thousand_manifests(folder: &Path, is_all_workloads: bool) -> io::Result<PathBuf> {
    let path = |number: usize| folder.join(format!("apps/team-{}/app-{number}.yaml", number / 20));
    for number in 0..1000 {
        let head =
            |kind| format!("apiVersion: v1\nkind: {kind}\nmetadata:\n  name: app-{number}\n");
        let text = match number % 3 {
            1 if !is_all_workloads => head("Service") + "spec:\n  ports:\n    - port: 80\n",
            2 if !is_all_workloads => head("ConfigMap") + "data:\n  level: info\n",
            _ => deployment(number, 10 * NODES_IN_A_POOL),
        };
        fs::create_dir_all(path(number).with_file_name(""))?;
        fs::write(path(number), text)?;
    }
    let mut pools = "pools:\n".to_owned();
    for pool in 0..10_usize {
        pools += &format!("  - name: pool-{pool}\n    labels: {{pool: pool-{pool}}}\n");
        if !pool.is_multiple_of(4) {
            pools += &format!("    taints: [dedicated=pool-{pool}:NoSchedule]\n");
        }
    }
    fs::write(folder.join("cluster-taints.yaml"), pools)?;
    Ok(path(33))
}

/// The pages of an API server, with a `kubectl` that prints them. Each Deployment has five pods.
#[cfg(unix)]
pub fn api_pages(folder: &Path, nodes: usize, pods: usize) -> io::Result<()> {
    type MakeItem<'a> = &'a dyn Fn(usize) -> Value;
    const PAGE: usize = 500;
    let metadata = |name: String, kind: &str, owner: String| json!({"name": name, "namespace": "apps", "ownerReferences": [{"kind": kind, "name": owner}]});
    let spec = |app: usize| {
        let variables: Vec<Value> = (0..40)
            .map(|number| json!({"name": format!("SETTING_{number}"), "value": "x".repeat(60)}))
            .collect();
        json!({"nodeSelector": {"pool": format!("pool-{}", app % 500)}, "containers": [{"name": "app", "env": variables, "resources": {"requests": {"cpu": "1"}}}]})
    };
    let controller = |app: usize, metadata: Value| json!({"metadata": metadata, "spec": {"replicas": 5, "template": {"spec": spec(app)}}});
    let lists: [(&str, usize, MakeItem<'_>); 4] = [
        ("nodes", nodes, &node),
        ("deployments", pods / 5, &|app| {
            controller(
                app,
                json!({"name": format!("app-{app}"), "namespace": "apps"}),
            )
        }),
        ("replicasets", pods / 5, &|app| {
            controller(
                app,
                metadata(format!("app-{app}-1"), "Deployment", format!("app-{app}")),
            )
        }),
        (
            "pods",
            pods,
            &|pod| json!({"metadata": metadata(format!("pod-{pod}"), "ReplicaSet", format!("app-{}-1", pod / 5)), "spec": spec(pod / 5)}),
        ),
    ];
    fs::create_dir_all(folder)?;
    let token = |start: usize, count: usize| {
        if start == 0 || start >= count {
            String::new()
        } else {
            start.to_string()
        }
    };
    for (plural, count, make) in lists {
        for start in (0..count).step_by(PAGE) {
            let page = json!({"metadata": {"continue": token(start + PAGE, count)}, "items": (start..count.min(start + PAGE)).map(make).collect::<Vec<_>>()});
            fs::write(
                folder.join(format!(
                    "{plural}?limit={PAGE}&continue={}",
                    token(start, count)
                )),
                page.to_string(),
            )?;
        }
    }
    fs::write(
        folder.join("apis"),
        json!({"groups": [{"name": "apps", "preferredVersion": {"groupVersion": "apps/v1"}}]})
            .to_string(),
    )?;
    fs::write(
        folder.join("kubectl"),
        "#!/bin/sh\n/bin/cat \"${3##*/}\" || { echo '(NotFound)' >&2; exit 1; }\n",
    )?;
    fs::set_permissions(
        folder.join("kubectl"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
}
