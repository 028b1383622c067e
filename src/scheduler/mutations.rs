//! Applies the mutations of policy engines to a pod. One that only may match leaves a maybe.

use std::ptr;

use super::admission::Pod;
use crate::kube::mutation::{Mutation, PlacementChange};
use crate::kube::{Fit, Known, Requirement, Toleration};

impl<'a> Pod<'a> {
    pub(super) fn mutate(&mut self, mutation: &'a Mutation) {
        let mut fit = mutation.scope.matches(self.workload);
        let own = self.placement;
        if mutation.only_if_absent {
            fit = fit.min(match &mutation.change {
                PlacementChange::SetSelector(_) => own.node_selector.is_empty().into(),
                PlacementChange::SetLabels(labels) => labels
                    .iter()
                    .all(|label| {
                        own.node_selector
                            .iter()
                            .all(|wanted| wanted.key != label.key)
                    })
                    .into(),
                PlacementChange::SetTolerations(_) if !own.tolerations.is_empty() => Fit::No,
                // By the time that a webhook sees a Pod, it has the default tolerations.
                _ => Fit::Maybe,
            });
        }
        if fit == Fit::No {
            return;
        }
        self.changed_by.push(mutation.span);
        match &mutation.change {
            PlacementChange::SetTolerations(list) => {
                self.lose_own_tolerations(fit);
                self.add_tolerations(list, fit);
            }
            PlacementChange::UnknownTolerations => {
                self.lose_own_tolerations(Fit::Maybe);
                self.added_tolerations.push(Toleration::default());
            }
            PlacementChange::AddTolerations(list) => self.add_tolerations(list, fit),
            PlacementChange::SetLabels(labels) | PlacementChange::SetSelector(labels) => {
                let replaces_all = matches!(mutation.change, PlacementChange::SetSelector(_));
                let replaced = own.node_selector.iter().filter(|wanted| {
                    replaces_all || labels.iter().any(|label| label.key == wanted.key)
                });
                self.replaced_selector
                    .extend(replaced.map(|wanted| (wanted, fit)));
                // Which of two policies runs last is not known.
                let is_contested = self.added_selector.iter().any(|earlier| {
                    labels
                        .iter()
                        .any(|label| label.key == earlier.key && label.values != earlier.values)
                });
                if is_contested {
                    self.possible_selector.append(&mut self.added_selector);
                }
                self.add_selector(labels, if is_contested { Fit::Maybe } else { fit });
            }
            PlacementChange::Unknown(unknown) => {
                self.replaced_selector
                    .extend(own.requirements().map(|wanted| (wanted, Fit::Maybe)));
                self.possible_selector.push(unknown);
            }
        }
    }

    fn lose_own_tolerations(&mut self, fit: Fit) {
        let own = &self.placement.tolerations;
        if self.has_own_tolerations && fit == Fit::Maybe {
            self.add_tolerations(own, fit);
        }
        self.has_own_tolerations &= own.is_empty() && fit == Fit::Maybe;
    }

    pub(super) fn add_tolerations(&mut self, list: &[Toleration], fit: Fit) {
        // With its operator unknown, a toleration matches no taint for sure.
        let operator = |toleration: &Toleration| {
            if fit == Fit::Yes {
                toleration.operator
            } else {
                Known::Unknown
            }
        };
        self.added_tolerations
            .extend(list.iter().map(|toleration| Toleration {
                operator: operator(toleration),
                ..toleration.clone()
            }));
    }

    pub(super) fn add_selector(&mut self, labels: &'a [Requirement], fit: Fit) {
        if fit == Fit::Yes {
            self.added_selector.extend(labels)
        } else {
            self.possible_selector.extend(labels)
        }
    }

    /// Whether admission takes this requirement of the pod's own away.
    pub(super) fn loses(&self, wanted: &Requirement) -> Fit {
        Fit::any(
            self.replaced_selector
                .iter()
                .filter(|(own, _)| ptr::eq(*own, wanted))
                .map(|(_, fit)| *fit),
        )
    }
}
