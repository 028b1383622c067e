//! Reads a cluster through the user's kubectl, which holds the credentials. It runs only `kubectl get`.

use std::mem;
use std::process::{Command, Stdio};

use foldhash::HashMap;
use serde_json::Value as Json;

use super::resources::{self, CONFIG_MAPS, Resource};
use crate::base::{secrets, words};

/// A list is read a page at a time, so that neither kubectl nor taintlint holds all pods at once.
const PAGE_SIZE: usize = 500;

#[derive(Debug, thiserror::Error)]
pub enum KubectlError {
    #[error("kubectl is not installed, and --live needs it")]
    NotInstalled,
    #[error("kubectl cannot read the cluster: {0}")]
    Failed(String),
    #[error(
        "you may not list the nodes of this cluster; ask for the ClusterRole above, and a ClusterRoleBinding to it"
    )]
    NoAccess,
    #[error("the cluster has no node and defines no pool")]
    NoPools,
}

impl KubectlError {
    /// What to show before the error.
    pub fn role(&self) -> Option<String> {
        matches!(self, Self::NoAccess).then(resources::role)
    }
}

enum Answer {
    Found(Json),
    Absent,
    Forbidden,
}

pub struct Kubectl {
    context: Option<String>,
    /// The `apiVersion`s of each group that the cluster serves, the preferred one first.
    versions: HashMap<String, Vec<String>>,
    pub forbidden: Vec<Resource>,
}

impl Kubectl {
    pub fn connect(context: Option<&str>) -> Result<Self, KubectlError> {
        let mut kubectl = Self {
            context: context.map(str::to_owned),
            versions: HashMap::default(),
            forbidden: Vec::new(),
        };
        let Answer::Found(discovery) = kubectl.get("/apis")? else {
            return Err(KubectlError::NoAccess);
        };
        for group in items(&discovery["groups"]) {
            let others = items(&group["versions"])
                .iter()
                .filter(|version| **version != group["preferredVersion"]);
            let versions = [&group["preferredVersion"]]
                .into_iter()
                .chain(others)
                .map(|version| text(&version["groupVersion"]).to_owned());
            kubectl
                .versions
                .insert(text(&group["name"]).to_owned(), versions.collect());
        }
        Ok(kubectl)
    }

    /// Gives each object to `take`, with the `apiVersion` and the `kind` that a list leaves out.
    pub fn list(
        &mut self,
        resource: Resource,
        mut take: impl FnMut(Json),
    ) -> Result<(), KubectlError> {
        let (root, versions) = if resource.group.is_empty() {
            ("api", vec!["v1".to_owned()])
        } else {
            (
                "apis",
                self.versions
                    .get(resource.group)
                    .cloned()
                    .unwrap_or_default(),
            )
        };
        // A group's preferred version need not serve all of its kinds.
        for version in versions {
            if self.list_in(root, &version, resource, &mut take)?
                || self.forbidden.contains(&resource)
            {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether this version serves the resource.
    fn list_in(
        &mut self,
        root: &str,
        version: &str,
        resource: Resource,
        take: &mut dyn FnMut(Json),
    ) -> Result<bool, KubectlError> {
        let mut next = String::new();
        loop {
            let Some(mut page) = self.ask(
                resource,
                &format!(
                    "/{root}/{version}/{}?limit={PAGE_SIZE}&continue={next}",
                    resource.plural
                ),
            )?
            else {
                return Ok(!next.is_empty());
            };
            for mut item in page["items"]
                .as_array_mut()
                .map(mem::take)
                .unwrap_or_default()
                .into_iter()
                .filter(Json::is_object)
            {
                (item["apiVersion"], item["kind"]) = (version.into(), resource.kind.into());
                take(item);
            }
            next = text(&page["metadata"]["continue"]).to_owned();
            if next.is_empty() {
                return Ok(true);
            }
        }
    }

    pub fn config_map(
        &mut self,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Json>, KubectlError> {
        self.ask(
            CONFIG_MAPS,
            &format!("/api/v1/namespaces/{namespace}/configmaps/{name}"),
        )
    }

    pub fn may_not_read(&self, resources: &[Resource]) -> bool {
        resources
            .iter()
            .any(|resource| self.forbidden.contains(resource))
    }

    fn ask(&mut self, resource: Resource, path: &str) -> Result<Option<Json>, KubectlError> {
        match self.get(path)? {
            Answer::Found(object) => return Ok(Some(object).filter(Json::is_object)),
            Answer::Forbidden if !self.forbidden.contains(&resource) => {
                self.forbidden.push(resource)
            }
            Answer::Forbidden | Answer::Absent => {}
        }
        Ok(None)
    }

    fn get(&self, path: &str) -> Result<Answer, KubectlError> {
        let mut command = Command::new("kubectl");
        command.args(["get", "--raw", path]).args(
            self.context
                .iter()
                .map(|context| format!("--context={context}")),
        );
        // A credential plugin may ask for a password.
        let output = command
            .stdin(Stdio::inherit())
            .output()
            .map_err(|_| KubectlError::NotInstalled)?;
        if output.status.success() {
            return serde_json::from_slice(&output.stdout)
                .map(Answer::Found)
                .map_err(|_| KubectlError::Failed("its answer is not JSON".to_owned()));
        }
        match String::from_utf8_lossy(&output.stderr)
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .unwrap_or_default()
        {
            line if line.contains("(Forbidden)") => Ok(Answer::Forbidden),
            line if line.contains("(NotFound)") => Ok(Answer::Absent),
            line => Err(KubectlError::Failed(words::clip(
                &secrets::without_urls(line.trim_start_matches("error: ")),
                300,
            ))),
        }
    }
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}
