//! etcd, kube-apiserver, kube-scheduler and some controllers on loopback, with no kubelets.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Repo, Run, items, list, text};

const HOST: &str = "127.0.0.1";

pub struct ControlPlane {
    folder: Repo,
    children: Vec<Child>,
}

pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let attempts =
        (0..1200).map(|_| attempt().ok_or_else(|| std::thread::sleep(Duration::from_millis(200))));
    attempts
        .flatten()
        .next()
        .unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

impl ControlPlane {
    pub fn start() -> Self {
        let mut plane = Self {
            folder: Repo::new(&[]),
            children: Vec::new(),
        };
        let listeners = [(); 3].map(|()| TcpListener::bind((HOST, 0)).unwrap());
        let [client, peer, port] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let token = plane.openssl("rand -hex 16");
        plane.openssl("genrsa -out accounts.key 2048");
        plane.folder.write(
            "tokens.csv",
            format!("{token},admin,1,system:masters\nr{token},reader,2\n"),
        );
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": format!("https://{HOST}:{port}"), "certificate-authority": "apiserver.crt"}}],
            "users": [{"name": "test", "user": {"token": token}}, {"name": "reader", "user": {"token": format!("r{token}")}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}, {"name": "reader", "context": {"cluster": "test", "user": "reader"}}],
        });
        plane.folder.write("kubeconfig", kubeconfig.to_string());
        let scheduler = json!({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "podMaxBackoffSeconds": 1, "leaderElection": {"leaderElect": false}, "clientConnection": {"kubeconfig": "kubeconfig", "qps": 5000, "burst": 5000},
        });
        plane.folder.write("scheduler.json", scheduler.to_string());
        let (client, peer) = (
            format!("http://{HOST}:{client}"),
            format!("http://{HOST}:{peer}"),
        );
        plane.spawn(&format!(
            "etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls={client} --advertise-client-urls={client} \
             --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        ));
        // With no kubelet, TaintNodesByCondition would leave every node not ready.
        plane.spawn(&format!(
            "kube-apiserver --etcd-servers={client} --cert-dir=. --bind-address={HOST} --advertise-address={HOST} --secure-port={port} \
             --endpoint-reconciler-type=none --service-cluster-ip-range=127.200.0.0/24 --token-auth-file=tokens.csv --authorization-mode=RBAC \
             --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key --service-account-issuer=https://{HOST} \
             --disable-admission-plugins=ServiceAccount,TaintNodesByCondition"
        ));
        wait_for("the API server", || {
            (plane.kubectl(&["get", "namespace", "default"], "").status == 0).then_some(())
        });
        plane.spawn("kube-scheduler --config=scheduler.json --secure-port=0");
        plane
    }

    /// Only those that make pods and bind claims. The others would mark the nodes as lost.
    pub fn start_controllers(&mut self) {
        self.spawn(
            "kube-controller-manager --kubeconfig=kubeconfig --secure-port=0 --leader-elect=false --kube-api-qps=2000 --kube-api-burst=2000 \
             --controllers=deployment,replicaset,daemonset,persistentvolume-binder --pvclaimbinder-sync-period=1s",
        );
    }

    /// All objects of a core resource, such as `pods`.
    pub fn all(&self, resource: &str) -> Vec<Value> {
        let path = format!("/api/v1/{resource}");
        items(&self.kubectl(&["get", "--raw", &path], "").json()["items"]).to_vec()
    }

    /// Returns whether each object was still there.
    pub fn patch(&self, objects: &[Value], patch: &Value) -> bool {
        let patch = patch.to_string();
        let mut arguments = vec!["patch", "--type=merge", "-f", "-", "-p", &patch];
        if patch.starts_with(r#"{"status""#) {
            arguments.push("--subresource=status");
        }
        self.kubectl(&arguments, &list(objects.to_vec())).status == 0
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.folder.path(""));
        command
    }

    fn openssl(&self, arguments: &str) -> String {
        Run::of(&mut self.command(&format!("openssl {arguments}")), "")
            .succeeded()
            .stdout
            .trim()
            .to_owned()
    }

    fn spawn(&mut self, line: &str) {
        let child = self
            .command(line)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        self.children
            .push(child.unwrap_or_else(|error| panic!("cannot run {line}: {error}")));
    }

    /// Runs taintlint with this cluster's kubeconfig. Its context `reader` has no role.
    pub fn taintlint(&self, repo: &Repo, arguments: &[&str]) -> Run {
        Run::of(
            repo.command(arguments)
                .env("KUBECONFIG", self.folder.path("kubeconfig")),
            "",
        )
    }

    pub fn apply(&self, manifests: &str) {
        wait_for("the API server to take the objects", || {
            (self
                .kubectl(&["apply", "--validate=false", "-f", "-"], manifests)
                .status
                == 0)
                .then_some(())
        });
    }

    pub fn kubectl(&self, arguments: &[&str], input: &str) -> Run {
        Run::of(
            self.command("kubectl --kubeconfig=kubeconfig --cache-dir=cache")
                .args(arguments),
            input,
        )
    }

    pub fn version(&self) -> String {
        text(&self.kubectl(&["get", "--raw", "/version"], "").json()["gitVersion"]).to_owned()
    }

    /// kubectl sends objects one at a time and slowly, so several run at once.
    pub fn create(&self, objects: &[Value]) {
        std::thread::scope(|threads| {
            for part in objects.chunks(objects.len().div_ceil(4)) {
                threads.spawn(|| {
                    self.kubectl(
                        &["create", "--validate=false", "-f", "-"],
                        &list(part.to_vec()),
                    )
                    .succeeded()
                });
            }
        });
    }

    /// Creates the pods, waits until the scheduler has decided on each, and removes them. Returns those that it bound.
    pub fn schedule(&self, pods: &[Value]) -> Vec<String> {
        let path = "/api/v1/namespaces/default/pods";
        self.create(pods);
        let decided = wait_for("the scheduler", || {
            let listed = items(&self.kubectl(&["get", "--raw", path], "").json()["items"]).to_vec();
            let is_decided = |pod: &Value| {
                pod["spec"]["nodeName"].is_string()
                    || pod["status"]["conditions"][0]["status"] == "False"
            };
            (listed.len() == pods.len() && listed.iter().all(is_decided)).then_some(listed)
        });
        self.kubectl(
            &["delete", "--raw", &format!("{path}?gracePeriodSeconds=0")],
            "",
        )
        .succeeded();
        decided
            .iter()
            .filter(|pod| pod["spec"]["nodeName"].is_string())
            .map(|pod| text(&pod["metadata"]["name"]).to_owned())
            .collect()
    }

    /// Creates the nodes, and waits until the scheduler knows each.
    pub fn add_nodes(&self, nodes: &[Value]) {
        self.create(nodes);
        let probe = |name: &Value| {
            let spec = json!({"containers": [{"name": "a", "image": "a"}], "tolerations": [{"operator": "Exists"}], "nodeSelector": {"kubernetes.io/hostname": name}});
            crate::support::pod_object(text(name), &spec)
        };
        let probes: Vec<Value> = nodes
            .iter()
            .map(|node| probe(&node["metadata"]["name"]))
            .collect();
        wait_for("the nodes", || {
            (self.schedule(&probes).len() == nodes.len()).then_some(())
        });
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        for child in self.children.iter_mut().rev() {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}
