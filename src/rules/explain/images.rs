//! The platforms on which a pod can land, and the images that are not built for them.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;

use super::exposure::admits;
use super::platforms::{is_not_for_windows, is_windows};
use crate::base::parallel::{self, Batch};
use crate::base::{SortedMap, Span, Str, sorted_unique};
use crate::files::cache::DownloadFault;
use crate::kube::{Completeness, Pool, Requirement, Written, keys};
use crate::project::Project;
use crate::render::images::platforms_of;
use crate::scheduler::{Class, Cluster, Pod};

const USUAL_PLATFORM: &str = "linux/amd64";

/// Each platform that the pools surely offer, as `os/architecture`, with the classes that have it and such a member of each.
pub struct Platforms<'s, 'a> {
    cluster: &'s Cluster<'a>,
    pub offered: BTreeMap<String, Vec<(&'s Class<'a>, &'a Pool)>>,
}

/// An image that is not built for a platform on which its pod can land.
pub struct Misfit<'s, 'a> {
    pub image: &'a Written<Str>,
    pub built_for: Vec<String>,
    pub platform: &'s str,
    pub class: &'s Class<'a>,
}

fn architecture(platform: &str) -> Requirement {
    Requirement::equals(keys::ARCH, platform.rsplit('/').next(), Span::default())
}

impl<'s, 'a> Platforms<'s, 'a> {
    pub fn of(cluster: &'s Cluster<'a>) -> Self {
        let mut offered: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for class in &cluster.classes {
            let mut own = SortedMap::default();
            for &pool in &class.members {
                let os = if is_windows(pool) { "windows" } else { "linux" };
                own.extend(
                    cluster
                        .labels
                        .values(pool, keys::ARCH)
                        .into_iter()
                        .flatten()
                        .map(|name| ((os, name), pool)),
                );
            }
            for ((os, name), pool) in own {
                offered
                    .entry(format!("{os}/{name}"))
                    .or_default()
                    .push((class, pool));
            }
        }
        Self { cluster, offered }
    }

    /// The platforms on which the pod can land, each with one class. None are given if the usual one is all.
    pub fn reached_by(&self, pod: &Pod<'a>) -> Vec<(&str, &'s Class<'a>)> {
        let workload = pod.workload;
        let is_open = workload.role == Completeness::Whole
            && !workload.is_owned
            && !workload.is_finished
            && !workload.images.is_empty();
        if !is_open
            || self
                .offered
                .keys()
                .all(|platform| platform == USUAL_PLATFORM)
        {
            return Vec::new();
        }
        let reached = self.offered.iter().filter_map(|(platform, classes)| {
            let wanted = [architecture(platform)];
            let lands_on = |(class, pool): &&(&Class<'a>, &Pool)| {
                admits(self.cluster, pod, class.sample())
                    && self.cluster.can_choose(pod, pool, &wanted)
            };
            // A Linux pod that can land on Windows has a finding of its own.
            let (class, _) = classes.iter().find(lands_on).filter(|(class, _)| {
                !is_windows(class.sample()) || !is_not_for_windows(self.cluster, pod)
            })?;
            Some((platform.as_str(), *class))
        });
        let reached: Vec<_> = reached.collect();
        if reached
            .iter()
            .all(|(platform, _)| *platform == USUAL_PLATFORM)
        {
            Vec::new()
        } else {
            reached
        }
    }

    pub fn misfit<'m>(&'m self, pod: &Pod<'a>, answers: &Answers) -> Option<Misfit<'m, 'a>> {
        let reached = self.reached_by(pod);
        pod.workload.images.iter().find_map(|image| {
            let built_for = answers.get(&image.value)?.clone().ok()??;
            let &(platform, class) = reached
                .iter()
                .find(|(platform, _)| built_for.iter().all(|own| own != platform))?;
            Some(Misfit {
                image,
                built_for,
                platform,
                class,
            })
        })
    }

    /// Looks up the images of the pods that can land on an unusual platform, and no others.
    pub fn look_up(&self, project: &Project) -> Answers {
        let pods = self.cluster.pods.iter().filter(|pod| {
            !self.reached_by(pod).is_empty()
                && !project.is_fixture(pod.workload.spans.spec.key.file)
        });
        let images = pods.flat_map(|pod| &pod.workload.images);
        let images = sorted_unique(images.map(|image| &image.value));
        let downloads = &project.setup.request.helm.downloads;
        let look_up = |image: &Str| (image.clone(), platforms_of(image, downloads));
        parallel::map(images, Batch::One, look_up)
            .into_iter()
            .collect()
    }
}

pub type Answers = HashMap<Str, Result<Option<Vec<String>>, DownloadFault>>;

impl fmt::Display for Misfit<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "can land on {}, and its image {} is not built for {}",
            self.class.title(),
            self.image.value,
            self.platform
        )
    }
}
