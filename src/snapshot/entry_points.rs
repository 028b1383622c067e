//! The folders of this repository that Flux and Argo CD deploy to a cluster.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::kubectl::{Kubectl, KubectlError, items, text};
use super::resources::{APPLICATIONS, GIT_REPOSITORIES, KUSTOMIZATIONS};

/// A deployer, as the labels of what it deploys name it.
type DeployerKey = (String, String);

/// Each folder that no other of them leads to. `is_own` is given the URL of a repository and a folder in it.
pub fn entry_points(
    kubectl: &mut Kubectl,
    is_own: impl Fn(&str, &str) -> bool,
) -> Result<BTreeSet<String>, KubectlError> {
    let key_of = |object: &Json| {
        (
            text(&object["metadata"]["namespace"]).to_owned(),
            text(&object["metadata"]["name"]).to_owned(),
        )
    };
    let mut urls = HashMap::default();
    kubectl.list(GIT_REPOSITORIES, |source| {
        drop(urls.insert(key_of(&source), text(&source["spec"]["url"]).to_owned()))
    })?;
    let mut deployers: Vec<(DeployerKey, DeployerKey, String)> = Vec::new();
    kubectl.list(KUSTOMIZATIONS, |object| {
        let (key, spec, labels) = (
            key_of(&object),
            &object["spec"],
            &object["metadata"]["labels"],
        );
        let source = (
            spec["sourceRef"]["namespace"]
                .as_str()
                .unwrap_or(&key.0)
                .to_owned(),
            text(&spec["sourceRef"]["name"]).to_owned(),
        );
        let parent = ["namespace", "name"]
            .map(|part| text(&labels[format!("kustomize.toolkit.fluxcd.io/{part}")]).to_owned());
        if spec["kubeConfig"].is_null()
            && is_own(
                urls.get(&source).map_or("", String::as_str),
                text(&spec["path"]),
            )
        {
            deployers.push((key, parent.into(), text(&spec["path"]).to_owned()));
        }
    })?;
    kubectl.list(APPLICATIONS, |object| {
        let (metadata, spec) = (&object["metadata"], &object["spec"]);
        let tracked = metadata["annotations"]["argocd.argoproj.io/tracking-id"]
            .as_str()
            .and_then(|id| id.split(':').next()?.rsplit('_').next());
        let parent = tracked
            .or(metadata["labels"]["argocd.argoproj.io/instance"].as_str())
            .unwrap_or(text(&metadata["labels"]["app.kubernetes.io/instance"]));
        let is_local = spec["destination"]["name"] == "in-cluster"
            || text(&spec["destination"]["server"]).contains("//kubernetes.default.svc");
        for source in items(&spec["sources"])
            .iter()
            .chain([&spec["source"]])
            .filter(|source| is_local && source["path"].is_string())
        {
            if is_own(text(&source["repoURL"]), text(&source["path"])) {
                deployers.push((
                    (String::new(), key_of(&object).1),
                    (String::new(), parent.to_owned()),
                    text(&source["path"]).to_owned(),
                ));
            }
        }
    })?;
    let keys: HashSet<&DeployerKey> = deployers.iter().map(|(key, ..)| key).collect();
    Ok(deployers
        .iter()
        .filter(|(key, parent, _)| key == parent || !keys.contains(parent))
        .map(|(.., path)| path.clone())
        .collect())
}
