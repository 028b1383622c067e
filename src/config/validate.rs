//! The checks of the config that its types cannot make.

use std::path::Path;

use foldhash::HashSet;

use crate::base::{Rule, Span, UnknownRule, words};
use crate::files::remotes::RemotePath;
use crate::files::{BadPattern, Globs, Workspace, paths};
use crate::syntax::Value;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Syntax(String),
    #[error("this taintlint reads only version 1 of the config; upgrade taintlint")]
    Version,
    #[error(transparent)]
    Rule(UnknownRule),
    #[error(
        "this entry would hide every finding; give it a rule, a path, a kind, a namespace or a name"
    )]
    IgnoresEverything,
    #[error(transparent)]
    Pattern(BadPattern),
    #[error("{0} does not exist")]
    Missing(String),
    #[error("the path {} matches nothing, so what it was meant for would not be checked; {}", words::quoted(.0), .1.as_ref().map_or("correct it or remove it".to_owned(), |meant| format!("did you mean {meant}?")))]
    UnmatchedPath(String, Option<String>),
    #[error("no chart in {0} has these values files; correct the paths or remove this render")]
    NoSuchCharts(String),
    #[error("no render is named {}", words::quoted(.0))]
    UnknownRender(String),
    #[error("this policy names no pool; give it `only-on`, `never-on` or `on-all`")]
    NoDemand,
    #[error(
        "this is no label selector; write one as for `kubectl -l`, such as lifecycle=spot, or put the names of pools in a list"
    )]
    Selector,
    #[error("no cluster is named {}", words::quoted(.0))]
    UnknownCluster(String),
    #[error("the name {} is used twice", words::quoted(.0))]
    RepeatedName(String),
}

pub fn is_chart_pattern(chart: &str) -> bool {
    chart == "*" || chart.ends_with("/*")
}

type Checked = Result<(), (Span, Fault)>;

pub struct Validator<'a> {
    pub tree: &'a Value,
    pub folder: &'a Path,
    pub rules: &'a [Rule],
    pub workspace: &'a Workspace,
}

impl Validator<'_> {
    pub fn validate(&self) -> Checked {
        for (span, version) in self.texts(&["version"]) {
            if version != "1" {
                return Err((span, Fault::Version));
            }
        }
        self.check_rules()?;
        self.check_paths()?;
        self.check_names()
    }

    /// Each text at these paths, whether it stands alone or in a list.
    pub fn texts(&self, paths: &[&str]) -> Vec<(Span, &str)> {
        let nodes = paths
            .iter()
            .flat_map(|path| self.tree.each(path))
            .flat_map(Value::spread);
        nodes
            .map(|node| (node.span, node.raw().unwrap_or_default()))
            .collect()
    }

    fn check_rules(&self) -> Checked {
        let levels = self
            .tree
            .get("rules")
            .map(Value::entries)
            .unwrap_or_default();
        let keys = levels
            .iter()
            .map(|entry| (entry.key_span, entry.key.as_str()));
        for (span, name) in keys.chain(self.texts(&["ignore[].rule"])) {
            Rule::named(name, self.rules).map_err(|error| (span, Fault::Rule(error)))?;
        }
        for entry in self.tree.each("ignore[]") {
            if entry
                .entries()
                .iter()
                .all(|field| field.key == "reason" || field.value.is_empty())
            {
                return Err((entry.span, Fault::IgnoresEverything));
            }
        }
        Ok(())
    }

    fn check_paths(&self) -> Checked {
        for (span, pattern) in self.texts(&["exclude", "ignore[].path", "clusters[].paths"]) {
            Globs::new(self.folder, &[pattern.to_owned()])
                .map_err(|error| (span, Fault::Pattern(error)))?;
        }
        let inventories = self
            .texts(&["inventory", "clusters[].inventory"])
            .into_iter()
            .filter(|(_, path)| RemotePath::parse(path).is_none());
        for (span, path) in inventories.chain(self.texts(&["checkouts.*"])) {
            self.check_exists(span, path)?;
        }
        for render in self.tree.each("renders[]") {
            let Some((span, chart)) = render
                .get("chart")
                .and_then(|chart| Some((chart.span, chart.raw()?)))
                .filter(|(_, chart)| !is_chart_pattern(chart))
            else {
                continue;
            };
            for values in render.get("values").into_iter().flat_map(Value::spread) {
                self.check_exists(values.span, values.raw().unwrap_or_default())?;
            }
            self.check_exists(span, &format!("{chart}/Chart.yaml"))?;
        }
        for (span, chart) in self.texts(&["charts.*"]) {
            self.check_exists(span, &format!("{chart}/Chart.yaml"))?;
        }
        Ok(())
    }

    fn check_exists(&self, span: Span, written: &str) -> Checked {
        if self
            .workspace
            .exists(&paths::normalize(&self.folder.join(written)))
        {
            return Ok(());
        }
        Err((span, Fault::Missing(written.to_owned())))
    }

    fn check_names(&self) -> Checked {
        let renders = self.texts(&["renders[].name"]);
        for (span, name) in self.texts(&["clusters[].renders"]) {
            if !renders.iter().any(|(_, known)| *known == name) {
                return Err((span, Fault::UnknownRender(name.to_owned())));
            }
        }
        let clusters = self.texts(&["clusters[].name"]);
        for (span, name) in self.texts(&["policies[].cluster"]) {
            // With no `clusters`, the inventory's own files may name them.
            if !clusters.is_empty()
                && !clusters
                    .iter()
                    .any(|(_, known)| words::matches_any(&[name], known))
            {
                return Err((span, Fault::UnknownCluster(name.to_owned())));
            }
        }
        for names in [clusters, renders] {
            let mut seen = HashSet::default();
            for (span, name) in names {
                if !seen.insert(name) {
                    return Err((span, Fault::RepeatedName(name.to_owned())));
                }
            }
        }
        Ok(())
    }
}
