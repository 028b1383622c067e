//! `policies`: where a team says that workloads belong.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::texts::Texts;
use super::validate::Fault;
use crate::base::Span;
use crate::facts::kubectl::label_selector::parse_label_selector;
use crate::files::Globs;
use crate::kube::{Requirement, names};
use crate::syntax::{Entry, Value};

/// Where some workloads must run, or must not. It is for those that match all of its other fields.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct PolicyConfig {
    pub kind: Texts,
    /// A `*` at either end matches any text.
    pub namespace: Texts,
    /// A `*` at either end matches any text.
    pub name: Texts,
    pub path: Texts,
    /// The labels of the pods, as a map or as a selector of kubectl's.
    #[cfg_attr(test, schemars(with = "Option<LabelChoice>"))]
    labels: Option<IgnoredAny>,
    /// The names of the clusters in which it holds.
    pub cluster: Texts,
    /// The workloads can run on no other pool.
    only_on: Option<PoolNames>,
    /// The workloads can run on none of these pools.
    never_on: Option<PoolNames>,
    /// The workloads reach each of these pools.
    on_all: Option<PoolNames>,
    /// Findings quote it.
    pub reason: Option<String>,
}

#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(
    dead_code,
    reason = "it only gives the schema, since the tree has the spans"
)]
enum LabelChoice {
    Selector(String),
    Map(std::collections::BTreeMap<String, serde_json::Value>),
}

/// A list of the names of pools, or a label selector as kubectl spells it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a list of the names of pools, or a label selector"
)]
enum PoolNames {
    Selector(
        #[expect(dead_code, reason = "it is parsed from the tree, which has its span")] String,
    ),
    Names(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    OnlyOn,
    NeverOn,
    OnAll,
}

pub enum PoolSet {
    Names(Vec<String>),
    Selector(Vec<Requirement>),
}

/// An entry of `policies`, with its selectors parsed.
pub struct Policy {
    /// Its position among the entries.
    pub entry: usize,
    pub span: Span,
    pub labels: Vec<Requirement>,
    pub paths: Globs,
    pub demand: Demand,
    pub pools: PoolSet,
    pub pools_span: Span,
}

impl Demand {
    pub fn key(self) -> &'static str {
        match self {
            Self::OnlyOn => "only-on",
            Self::NeverOn => "never-on",
            Self::OnAll => "on-all",
        }
    }
}

impl Policy {
    /// One for each demand of each entry. `tree` is the whole config.
    pub(super) fn all_in(
        entries: &[PolicyConfig],
        tree: &Value,
        folder: &Path,
    ) -> Result<Vec<Self>, (Span, Fault)> {
        let mut policies = Vec::new();
        for (entry, (fields, node)) in entries.iter().zip(tree.each("policies[]")).enumerate() {
            let demands = [
                (Demand::OnlyOn, &fields.only_on),
                (Demand::NeverOn, &fields.never_on),
                (Demand::OnAll, &fields.on_all),
            ];
            if demands.iter().all(|(_, pools)| pools.is_none()) {
                return Err((node.span, Fault::NoDemand));
            }
            for (demand, pools) in demands {
                let Some((pools, written)) = pools.as_ref().zip(node.get(demand.key())) else {
                    continue;
                };
                let pools = match pools {
                    PoolNames::Names(names) if names.is_empty() => {
                        return Err((written.span, Fault::NoDemand));
                    }
                    PoolNames::Names(names) => PoolSet::Names(names.clone()),
                    PoolNames::Selector(_) => PoolSet::Selector(selector(written)?),
                };
                let labels = node
                    .get("labels")
                    .filter(|_| fields.labels.is_some())
                    .map(labels)
                    .transpose()?
                    .unwrap_or_default();
                let paths = Globs::new(folder, &fields.path.0)
                    .map_err(|error| (node.span, Fault::Pattern(error)))?;
                policies.push(Self {
                    entry,
                    span: node.span,
                    labels,
                    paths,
                    demand,
                    pools,
                    pools_span: written.span,
                });
            }
        }
        Ok(policies)
    }
}

fn selector(written: &Value) -> Result<Vec<Requirement>, (Span, Fault)> {
    let is_valid = |all: &Vec<Requirement>| {
        !all.is_empty()
            && all
                .iter()
                .flat_map(|wanted| &wanted.values)
                .all(|value| names::value_fault(value).is_none())
    };
    let count = |sign| written.raw().unwrap_or_default().matches(sign).count();
    parse_label_selector(written)
        .filter(|all| is_valid(all) && count('(') == count(')'))
        .ok_or((written.span, Fault::Selector))
}

fn labels(written: &Value) -> Result<Vec<Requirement>, (Span, Fault)> {
    if !written.is_map() {
        return selector(written);
    }
    let label = |entry: &Entry| {
        Ok(Requirement::equals(
            &entry.key,
            Some(
                entry
                    .value
                    .coerced()
                    .ok_or((entry.key_span, Fault::Selector))?,
            ),
            entry.span(),
        ))
    };
    written.entries().iter().map(label).collect()
}
