//! Follows the paths of the workload table.

use crate::base::{Span, Str};
use crate::syntax::Value;

/// A map that a path leads to.
pub struct Site<'n> {
    pub spec: &'n Value,
    /// The pod template, or for a Pod the object itself.
    pub parent: &'n Value,
    pub key_span: Span,
    /// The name of the nearest list item or map entry on the way.
    pub name: Option<Str>,
}

impl<'n> Site<'n> {
    pub fn root(object: &'n Value) -> Self {
        Self {
            spec: object,
            parent: object,
            key_span: object.span,
            name: None,
        }
    }

    fn child(&self, spec: &'n Value, key_span: Span, name: Option<&str>) -> Self {
        let name = name.map(Str::from).or_else(|| self.name.clone());
        Self {
            spec,
            parent: self.spec,
            key_span,
            name,
        }
    }
}

pub fn pod_sites<'n>(object: &'n Value, path: &str) -> Vec<Site<'n>> {
    let mut sites = vec![Site::root(object)];
    for step in path.split('.') {
        sites = descend(&sites, step);
    }
    sites
}

/// The maps at the path but for its `optional` end, that lack that end. `blank` stands in for it.
pub fn unwritten_sites<'n>(
    object: &'n Value,
    path: &str,
    optional: &str,
    blank: &'n Value,
) -> Vec<Site<'n>> {
    let Some(above) = path
        .strip_suffix(optional)
        .and_then(|above| above.strip_suffix('.'))
    else {
        return Vec::new();
    };
    let sites = pod_sites(object, above)
        .into_iter()
        .filter(|site| site.spec.at(optional).is_none());
    sites
        .map(|site| Site {
            spec: blank,
            parent: blank,
            ..site
        })
        .collect()
}

/// Takes one step of a path: `name`, `name[]` or `*`.
pub fn descend<'n>(sites: &[Site<'n>], step: &str) -> Vec<Site<'n>> {
    let list_name = step.strip_suffix("[]");
    let mut children = Vec::new();
    for site in sites {
        for entry in site.spec.entries() {
            if step == "*" {
                children.push(site.child(&entry.value, entry.key_span, Some(&entry.key)));
            } else if list_name == Some(&entry.key) {
                for item in entry.value.items() {
                    children.push(site.child(
                        item,
                        item.span,
                        item.field_text("name|groupName|pipelineTaskName"),
                    ));
                }
            } else if entry.key == step {
                children.push(site.child(&entry.value, entry.key_span, None));
            }
        }
    }
    children.retain(|site| site.spec.is_map());
    children
}
