//! Gives a queued pod its flavors, as `pkg/scheduler/flavorassigner` of Kueue does.

use super::admission::Pod;
use crate::base::Str;
use crate::kube::queue::{QueueObject, ResourceFlavor, ResourceGroup};
use crate::kube::{Fit, Known, Requirement, Taint, Toleration};

impl<'a> Pod<'a> {
    pub(super) fn enqueue(&mut self, objects: &'a [QueueObject]) {
        let default = Known::Is("default".into());
        // Whether the LocalQueue `default` takes a workload with no label depends on Kueue's own config.
        let (name, fit) = self
            .workload
            .queue
            .as_deref()
            .map_or((&default, Fit::Maybe), |name| (name, Fit::Yes));
        let Some(groups) = name
            .get()
            .and_then(|name| resource_groups(objects, name, self.workload.namespace()))
        else {
            if fit == Fit::Yes {
                self.take_unknown_flavor();
            }
            return;
        };
        for group in groups {
            let is_requested = self
                .requests
                .iter()
                .any(|request| group.resources.contains(&request.resource))
                || group.resources.iter().any(|resource| resource == "pods");
            // A LimitRange or an operator may add a request.
            let fit = if is_requested {
                fit
            } else if self.requests.is_empty() {
                Fit::Maybe
            } else {
                continue;
            };
            match group
                .flavors
                .iter()
                .map(|name| flavor(objects, name))
                .collect::<Option<Vec<_>>>()
            {
                Some(flavors) => self.take_one_of(&flavors, fit),
                None => self.take_unknown_flavor(),
            }
        }
    }

    fn take_unknown_flavor(&mut self) {
        self.added_tolerations.push(Toleration::default());
        self.has_unknown_queue = true;
    }

    fn take_one_of(&mut self, flavors: &[&'a ResourceFlavor], fit: Fit) {
        let selected: Vec<_> = flavors
            .iter()
            .copied()
            .filter(|flavor| self.selects_flavor(flavor))
            .collect();
        let mut eligible = selected.clone();
        eligible.retain(|flavor| self.taints_against(flavor).next().is_none());
        if eligible.is_empty()
            && fit == Fit::Yes
            && let Some(&nearest) = selected.first().or(flavors.first())
        {
            self.queue_taints = self.taints_against(nearest).collect();
            eligible.push(nearest);
        }
        let fit = if eligible.len() == 1 { fit } else { Fit::Maybe };
        for flavor in eligible {
            self.changed_by.push(flavor.span);
            self.add_tolerations(&flavor.tolerations, fit);
            self.add_selector(&flavor.node_labels, fit);
        }
    }

    /// Only the keys that the flavor has are compared.
    fn selects_flavor(&self, flavor: &ResourceFlavor) -> bool {
        let allows = |wanted: &Requirement| {
            let value = flavor
                .node_labels
                .iter()
                .find(|label| label.key == wanted.key)
                .and_then(Requirement::only_value);
            value.is_none() || wanted.accepts(value) != Fit::No
        };
        let terms = &self.placement.required;
        self.placement.node_selector.iter().all(allows)
            && (terms.is_empty()
                || terms
                    .iter()
                    .any(|term| term.requirements.iter().all(allows)))
    }

    fn taints_against(&self, flavor: &'a ResourceFlavor) -> impl Iterator<Item = &'a Taint> {
        flavor.node_taints.iter().filter(|taint| {
            self.tolerates(taint) == Fit::No
                && flavor
                    .tolerations
                    .iter()
                    .all(|own| own.tolerates(taint) == Fit::No)
        })
    }
}

fn resource_groups<'a>(
    objects: &'a [QueueObject],
    local: &Str,
    namespace: Option<&Str>,
) -> Option<&'a [ResourceGroup]> {
    let target = only(objects.iter().filter_map(|object| {
        match object {
            QueueObject::LocalQueue {
                namespace: own,
                name,
                cluster_queue,
            } if name == local
                && own
                    .as_ref()
                    .zip(namespace)
                    .is_none_or(|(own, other)| own == other) =>
            {
                Some(cluster_queue)
            }
            _ => None,
        }
    }))?;
    only(objects.iter().filter_map(|object| match object {
        QueueObject::ClusterQueue { name, groups } if target.get() == Some(name) => {
            Some(&groups[..])
        }
        _ => None,
    }))
}

fn flavor<'a>(objects: &'a [QueueObject], name: &Str) -> Option<&'a ResourceFlavor> {
    only(objects.iter().filter_map(|object| match object {
        QueueObject::Flavor(flavor) if flavor.name == *name => Some(flavor),
        _ => None,
    }))
}

/// Of two objects with one name, it is unknown which is applied.
fn only<T>(mut found: impl Iterator<Item = T>) -> Option<T> {
    found.next().filter(|_| found.next().is_none())
}
