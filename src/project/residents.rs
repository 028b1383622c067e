//! Joins the residents of a cluster to what the files define.

use std::mem;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::cluster_state::{Contents, Delivery};
use super::graph::SourceId;
use super::route::Evidence;
use crate::base::{Span, Str, Subject};
use crate::deploy::UnrenderedRelease;
use crate::facts::Facts;
use crate::kube::{Basis, Completeness, PodSpans, Requirement, Resident, Workload, keys};

/// Gives each release that was not rendered its real pods, and keeps the residents that no file defines.
pub fn add_residents(contents: &mut Contents, releases: &[(SourceId, &UnrenderedRelease)]) {
    if contents.objects.residents.is_empty() {
        return;
    }
    let mut defined: HashMap<&str, Vec<&Workload>> = HashMap::default();
    for (_, workload) in contents.workloads() {
        defined
            .entry(&workload.subject.name)
            .or_default()
            .push(workload);
    }
    let named = |name: &str| defined.get(name).into_iter().flatten().copied();
    let (mut others, mut deliveries) = (Vec::new(), Vec::new());
    let mut namesakes: HashMap<(&Str, &Str), HashSet<&Option<Str>>> = HashMap::default();
    for subject in contents
        .objects
        .residents
        .iter()
        .map(|resident| &resident.workload.subject)
    {
        namesakes
            .entry((&subject.kind, &subject.name))
            .or_default()
            .insert(&subject.namespace);
    }
    // A manifest with no namespace stands for one resident at most.
    let is_settled =
        |own: &Subject| own.namespace.is_some() || namesakes[&(&own.kind, &own.name)].len() == 1;
    for resident in &contents.objects.residents {
        if named(&resident.workload.subject.name).any(|own| {
            own.role == Completeness::Whole
                && resident.may_be(&own.subject)
                && is_settled(&own.subject)
        }) {
            continue;
        }
        let Some(&(source, release)) = releases
            .iter()
            .find(|(_, release)| resident.is_deployed_by(&release.subject))
        else {
            others.push(resident.workload.clone());
            continue;
        };
        let from_values: Vec<&Workload> = named(&release.subject.name)
            .filter(|pod| Arc::ptr_eq(&pod.subject, &release.subject))
            .collect();
        deliveries.extend(
            pod_of_release(resident, release, &from_values).map(|pod| Delivery {
                source: Some(source),
                facts: Arc::new(Facts::of(pod)),
                why: Evidence::None,
            }),
        );
    }
    contents.residents = others;
    contents.deliveries.extend(deliveries);
}

/// The values may have changed since, so a pod that they give stands for a resident with the same selector.
fn pod_of_release(
    resident: &Resident,
    release: &UnrenderedRelease,
    from_values: &[&Workload],
) -> Option<Workload> {
    let real = &resident.workload;
    let stands_for_it = |pod: &&Workload| {
        let shares_key = |wanted: &Requirement| {
            !keys::is_os_or_arch(&wanted.key)
                && real
                    .placement
                    .requirements()
                    .any(|own| own.key == wanted.key)
        };
        pod.basis == Basis::KnownChart { is_exact: true }
            || pod.placement.requirements().any(shares_key)
    };
    if from_values.iter().any(stands_for_it) {
        return None;
    }
    let mut placement = real.placement.clone();
    // A finding belongs at the release, which the user can change.
    let terms = placement
        .required
        .iter_mut()
        .flat_map(|term| &mut term.requirements);
    for wanted in placement.node_selector.iter_mut().chain(terms) {
        (wanted.span, wanted.key_span, wanted.value_span) =
            (release.span, Span::default(), Span::default());
    }
    placement
        .requests
        .iter_mut()
        .for_each(|request| request.span = release.span);
    placement.default_tolerations = mem::take(&mut placement.tolerations);
    placement.default_tolerations.extend(
        from_values
            .iter()
            .flat_map(|pod| pod.placement.tolerations.clone()),
    );
    Some(Workload {
        subject: release.subject.clone(),
        part: Some(format!("{} {}", real.subject.kind, real.subject.name).into()),
        target_namespace: real.subject.namespace.clone(),
        spans: PodSpans::at(release.span),
        replicas: real.replicas.map(|(count, _)| (count, release.span)),
        placement,
        ..real.clone()
    })
}
