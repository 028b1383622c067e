//! What the API server adds to a pod before the scheduler sees it.

use std::borrow::Cow;

use foldhash::HashMap;

use super::volumes::{Mount, StorageIndex};
use crate::base::{Span, Str};
use crate::kube::mutation::Mutation;
use crate::kube::queue::QueueObject;
use crate::kube::{
    Basis, ClusterSettings, Effect, Fit, Namespace, Objects, Operator, Placement, Platform,
    Requirement, Resident, ResourceRequest, RuntimeClass, Taint, Toleration, Workload, keys,
};

/// The objects among the inputs that change other objects' pods.
#[derive(Default)]
pub struct ClusterObjects<'a> {
    pub runtime_classes: Vec<&'a RuntimeClass>,
    pub namespaces: Vec<&'a Namespace>,
    pub storage: Option<StorageIndex<'a>>,
    /// The extended resources that a DeviceClass serves.
    pub device_resources: &'a [Str],
    pub mutations: &'a [Mutation],
    pub queues: &'a [QueueObject],
    /// The residents to whose pods admission had added something, by name.
    pub residents: HashMap<&'a str, Vec<&'a Resident>>,
}

impl<'a> ClusterObjects<'a> {
    pub fn new(objects: &'a Objects) -> Self {
        let mut residents: HashMap<_, Vec<_>> = HashMap::default();
        for resident in objects.residents.iter().filter(|resident| {
            !resident.added.tolerations.is_empty() || !resident.added.node_selector.is_empty()
        }) {
            residents
                .entry(resident.workload.subject.name.as_str())
                .or_default()
                .push(resident);
        }
        Self {
            residents,
            runtime_classes: objects.runtime_classes.iter().collect(),
            namespaces: objects.namespaces.iter().collect(),
            storage: Some(StorageIndex::new(&objects.storage)),
            device_resources: &objects.device_resources,
            mutations: &objects.mutations,
            queues: &objects.queues,
        }
    }
}

#[derive(Clone)]
pub struct Pod<'a> {
    pub workload: &'a Workload,
    pub placement: &'a Placement,
    pub added_tolerations: Vec<Toleration>,
    pub added_selector: Vec<&'a Requirement>,
    /// From an annotation, a policy or a flavor that may or may not apply.
    pub possible_selector: Vec<&'a Requirement>,
    /// Its own requirements that a policy does or may take away.
    pub(super) replaced_selector: Vec<(&'a Requirement, Fit)>,
    /// No policy replaces them.
    pub has_own_tolerations: bool,
    /// Its queue is not among the inputs, and may give it any flavor.
    pub has_unknown_queue: bool,
    /// The taints of its flavor, for which Kueue never admits it.
    pub(super) queue_taints: Vec<&'a Taint>,
    /// The policies and flavors that do or may change it.
    pub changed_by: Vec<Span>,
    /// What its namespace adds after the DaemonSet controller has picked the nodes.
    pub late_selector: &'a [Requirement],
    pub requests: Cow<'a, [ResourceRequest]>,
    /// It names a RuntimeClass that is not among the inputs, and that may tolerate anything.
    pub has_unknown_class: bool,
    pub node_name: Option<&'a Requirement>,
    pub mounts: Vec<Mount<'a>>,
}

impl<'a> Pod<'a> {
    pub fn admit(
        workload: &'a Workload,
        settings: &ClusterSettings,
        additions: &ClusterObjects<'a>,
    ) -> Self {
        let placement = &workload.placement;
        let mut pod = Self {
            workload,
            placement,
            added_tolerations: placement.default_tolerations.clone(),
            added_selector: Vec::new(),
            possible_selector: Vec::new(),
            replaced_selector: Vec::new(),
            has_own_tolerations: true,
            has_unknown_queue: false,
            queue_taints: Vec::new(),
            changed_by: Vec::new(),
            late_selector: &[],
            requests: Cow::Borrowed(&placement.requests),
            has_unknown_class: false,
            node_name: placement.node_name.as_deref(),
            mounts: additions
                .storage
                .as_ref()
                .map(|storage| storage.mounts(workload))
                .unwrap_or_default(),
        };
        if let Some(name) = &placement.runtime_class {
            match additions
                .runtime_classes
                .iter()
                .find(|class| name.get() == Some(&class.name))
            {
                Some(class) => pod.add_class(&class.placement),
                None => pod.has_unknown_class = !workload.is_daemon,
            }
        }
        pod.leave_out_devices(additions.device_resources);
        // The DaemonSet controller picks nodes from the template, before admission.
        if !workload.is_daemon {
            pod.add_from_platform(settings);
            pod.add_from_resident(additions);
        }
        pod.add_from_namespace(settings, additions);
        // The pods that have run show what the webhooks did.
        if !workload.is_live && workload.basis != Basis::Resident {
            for mutation in additions.mutations {
                pod.mutate(mutation);
            }
            if !workload.is_daemon && (workload.queue.is_some() || !additions.queues.is_empty()) {
                pod.enqueue(additions.queues);
            }
        }
        pod
    }

    /// What dynamic resource allocation serves is in no node's `allocatable`.
    fn leave_out_devices(&mut self, served: &[Str]) {
        let is_device = |request: &ResourceRequest| {
            request
                .resource
                .starts_with("deviceclass.resource.kubernetes.io/")
                || served.contains(&request.resource)
        };
        if self.requests.iter().any(is_device) {
            self.requests.to_mut().retain(|request| !is_device(request));
        }
    }

    fn add_class(&mut self, class: &'a Placement) {
        if !self.workload.is_daemon {
            self.added_tolerations.extend_from_slice(&class.tolerations);
            self.added_selector.extend(&class.node_selector);
        }
        if self.placement.has_overhead {
            return;
        }
        for overhead in &class.requests {
            let requests = self.requests.to_mut();
            match requests
                .iter_mut()
                .find(|request| request.resource == overhead.resource)
            {
                Some(request) => request.amount = request.amount.saturating_add(overhead.amount),
                None => requests.push(overhead.clone()),
            }
        }
    }

    fn add_from_platform(&mut self, settings: &ClusterSettings) {
        let admission = settings.admission;
        let is_managed = settings.platform.is_some();
        if admission.extended_resources.unwrap_or(is_managed) {
            let extended = self
                .placement
                .requests
                .iter()
                .filter(|request| keys::is_extended_resource(&request.resource));
            self.added_tolerations.extend(
                extended.map(|requirement| {
                    Toleration::exists(&requirement.resource, Effect::NoSchedule)
                }),
            );
        }
        let is_gke = settings.platform == Some(Platform::Gke);
        if admission.arm_selector.unwrap_or(is_gke) && self.selects(keys::ARCH, "arm64") {
            self.tolerate(keys::ARCH);
        }
        if is_gke && self.selects(keys::OS, "windows") {
            self.tolerate("node.kubernetes.io/os");
        }
        let names_class =
            |wanted: &Requirement| wanted.key == keys::COMPUTE_CLASS && wanted.needs_label();
        if is_gke && self.placement.requirements().any(names_class) {
            self.tolerate(keys::COMPUTE_CLASS);
        }
    }

    /// No file shows a webhook's mutation, but the pods that ran do.
    fn add_from_resident(&mut self, additions: &ClusterObjects<'a>) {
        let subject = &self.workload.subject;
        let namesakes = additions
            .residents
            .get(subject.name.as_str())
            .into_iter()
            .flatten();
        for resident in namesakes
            .filter(|resident| self.workload.basis == Basis::Manifest && resident.may_be(subject))
        {
            self.added_tolerations
                .extend_from_slice(&resident.added.tolerations);
            // With no namespace, it may be a namesake.
            let is_open = |added: &&Requirement| {
                subject.namespace.is_some()
                    && self
                        .placement
                        .node_selector
                        .iter()
                        .all(|own| own.key != added.key)
            };
            // A webhook may well pass over a pod that has a selector by now.
            let selector = if self.placement.requirements().next().is_none() {
                &mut self.added_selector
            } else {
                &mut self.possible_selector
            };
            selector.extend(resident.added.node_selector.iter().filter(is_open));
        }
    }

    fn selects(&self, key: &str, value: &str) -> bool {
        self.placement.requirements().any(|wanted| {
            keys::canonical(&wanted.key) == key
                && wanted.operator == Operator::In
                && wanted.accepts(Some(value)) != Fit::No
        })
    }

    fn tolerate(&mut self, key: &str) {
        self.added_tolerations
            .push(Toleration::exists(key, Effect::NoSchedule));
    }

    fn add_from_namespace(&mut self, settings: &ClusterSettings, additions: &ClusterObjects<'a>) {
        let name = self.workload.subject.namespace.as_ref();
        let Some(namespace) = additions
            .namespaces
            .iter()
            .find(|namespace| Some(&namespace.name) == name)
        else {
            return;
        };

        let is_on = settings
            .admission
            .namespace_annotations
            .or(namespace.is_openshift_project.then_some(true));
        match is_on {
            Some(false) => return,
            Some(true) => self
                .added_selector
                .extend(&namespace.placement.node_selector),
            None => self
                .possible_selector
                .extend(&namespace.placement.node_selector),
        }
        if !self.workload.is_daemon {
            self.added_tolerations
                .extend_from_slice(&namespace.placement.tolerations);
        } else if !namespace.is_openshift_project {
            // Only OpenShift's DaemonSet controller heeds a namespace's selector.
            self.late_selector = &namespace.placement.node_selector;
        }
    }

    /// The pod that replaces this one, which the scheduler places anew.
    pub fn unbound(self) -> Self {
        Self {
            node_name: None,
            ..self
        }
    }

    pub fn tolerations(&self) -> impl Iterator<Item = &Toleration> {
        self.placement
            .tolerations
            .iter()
            .filter(|_| self.has_own_tolerations)
            .chain(&self.added_tolerations)
    }

    pub fn tolerates(&self, taint: &Taint) -> Fit {
        let floor = if self.has_unknown_class {
            Fit::Maybe
        } else {
            Fit::No
        };
        Fit::any(
            self.tolerations()
                .map(|toleration| toleration.tolerates(taint)),
        )
        .max(floor)
    }

    /// The requirements that each must hold.
    pub fn selector(&self) -> impl Iterator<Item = &'a Requirement> {
        self.placement
            .node_selector
            .iter()
            .chain(self.added_selector.iter().copied())
            .chain(self.node_name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::Known;
    use crate::kube::builder::{taint, workload};

    fn on(platform: Option<Platform>, workload: &Workload, text: &str) -> Fit {
        let settings = ClusterSettings {
            platform,
            ..ClusterSettings::default()
        };
        Pod::admit(workload, &settings, &ClusterObjects::default()).tolerates(&taint(text))
    }

    #[test]
    fn a_managed_cluster_lets_a_gpu_request_tolerate_the_gpu_taint() {
        let job = workload("job").requesting("nvidia.com/gpu", "1");
        let gpu = "nvidia.com/gpu=present:NoSchedule";
        assert_eq!(on(Some(Platform::Eks), &job, gpu), Fit::Yes);
        assert_eq!(on(None, &job, gpu), Fit::No);
        assert_eq!(on(Some(Platform::Eks), &job.daemon(), gpu), Fit::No);
    }

    #[test]
    fn only_gke_lets_an_arm_selector_tolerate_the_arm_taint() {
        let web = workload("web").selecting("kubernetes.io/arch=arm64");
        let arm = "kubernetes.io/arch=arm64:NoSchedule";
        assert_eq!(on(Some(Platform::Gke), &web, arm), Fit::Yes);
        assert_eq!(on(Some(Platform::Eks), &web, arm), Fit::No);
    }

    #[test]
    fn a_runtime_class_adds_its_placement_and_an_absent_one_may_add_anything() {
        let adds = workload("class")
            .tolerating("sandbox")
            .selecting("runtime=kata")
            .requesting("cpu", "250m");
        let class = RuntimeClass {
            name: "kata".into(),
            placement: adds.placement,
        };
        let additions = ClusterObjects {
            runtime_classes: vec![&class],
            ..ClusterObjects::default()
        };
        let mut web = workload("web").requesting("cpu", "1");
        web.placement.runtime_class = Some(Known::Is("kata".into()));
        let pod = Pod::admit(&web, &ClusterSettings::default(), &additions);
        assert_eq!(pod.tolerates(&taint("sandbox:NoSchedule")), Fit::Yes);
        assert_eq!(pod.selector().count(), 1);
        assert_eq!(pod.requests[0].amount, 1250);
        assert_eq!(on(None, &web, "other:NoSchedule"), Fit::Maybe);
    }

    #[test]
    fn a_namespaces_selector_is_certain_only_where_the_plugin_is_known_to_be_on() {
        let namespace = Namespace {
            name: "default".into(),
            is_openshift_project: false,
            placement: workload("namespace").selecting("team=web").placement,
        };
        let additions = ClusterObjects {
            namespaces: vec![&namespace],
            ..ClusterObjects::default()
        };
        let web = workload("web");
        for (is_on, certain, possible) in [(Some(true), 1, 0), (None, 0, 1), (Some(false), 0, 0)] {
            let mut settings = ClusterSettings::default();
            settings.admission.namespace_annotations = is_on;
            let pod = Pod::admit(&web, &settings, &additions);
            assert_eq!(pod.selector().count(), certain);
            assert_eq!(pod.possible_selector.len(), possible);
        }
    }
}
