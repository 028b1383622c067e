//! Puts an obstacle into words. Findings, `why` and `matrix` all use these.

use crate::base::Span;
use crate::kube::{Effect, Fit, NODE_NAME, Pool, Requirement, Toleration, quantity};
use crate::scheduler::{Cluster, Mount, Obstacle, Pod};

pub struct Reason {
    pub text: String,
    /// The line of the pod behind it, if there is one.
    pub in_pod: Span,
    pub in_pool: Span,
}

impl Reason {
    pub fn new(fit: Fit, obstacle: &Obstacle<'_>, pool: &Pool) -> Self {
        let (is_certain, none) = (fit == Fit::No, Span::default());
        let (text, in_pod, in_pool) = match obstacle {
            Obstacle::Taint(taint) if is_certain => {
                (format!("taint {taint} is not tolerated"), none, taint.span)
            }
            Obstacle::Taint(taint) => (
                format!("the files do not show whether taint {taint} is tolerated"),
                none,
                taint.span,
            ),
            Obstacle::NoNodes => (
                "it has no node unless its size is raised from 0".to_owned(),
                none,
                pool.span,
            ),
            Obstacle::UnknownTaints => (
                "it may have taints that the files do not show".to_owned(),
                none,
                pool.span,
            ),
            Obstacle::Selector(wanted) | Obstacle::Affinity(wanted) => (
                unmet(wanted, is_certain),
                wanted.span,
                pool.labels
                    .get(&wanted.key)
                    .map_or(none, |label| label.span),
            ),
            Obstacle::EmptyTerm(span) => (
                "an empty affinity term matches no node".to_owned(),
                *span,
                none,
            ),
            Obstacle::Resource { request, offered } => {
                let wanted = quantity::show(request.amount);
                let offered = match pool.machine_size(&request.resource) {
                    Some(size) => format!("less than {}", quantity::show(size)),
                    None => quantity::show(*offered),
                };
                (
                    format!(
                        "a node has {offered} {}, and the pod requests {wanted}",
                        request.resource
                    ),
                    request.span,
                    pool.allocatable_span,
                )
            }
            Obstacle::DaemonShare {
                request,
                left,
                taken,
            } => {
                let [wanted, left, taken] = [request.amount, *left, *taken].map(quantity::show);
                (
                    format!(
                        "its DaemonSets take {taken} {} of each node and leave {left}, and the pod requests {wanted}",
                        request.resource
                    ),
                    request.span,
                    pool.allocatable_span,
                )
            }
            Obstacle::MissingTopology { key, span } if is_certain => (
                format!("no label {key}, which is the pod's topology key"),
                *span,
                none,
            ),
            Obstacle::MissingTopology { key, span } => (
                format!("the files do not show whether it has the label {key}"),
                *span,
                none,
            ),
            Obstacle::Volume(mount, wanted) => (
                format!(
                    "{}, which {} needs",
                    unmet(wanted, is_certain),
                    storage_of(mount)
                ),
                mount.source.span,
                wanted.span,
            ),
            Obstacle::HostPort(port, daemon) => (
                format!(
                    "{} needs host port {port} too, and only one of the two gets it",
                    daemon.title()
                ),
                port.span,
                daemon
                    .placement
                    .host_ports
                    .iter()
                    .find(|theirs| theirs.collides_with(port))
                    .map_or(none, |theirs| theirs.span),
            ),
            Obstacle::Claim(mount) => (
                format!("the pod's claim cannot bind to {}", storage_of(mount)),
                mount.source.span,
                mount.volume.map_or(none, |volume| volume.span),
            ),
            Obstacle::Peer(term) if is_certain && term.lacks_selector => (
                "the pod affinity has no `labelSelector`, and so matches no pod".to_owned(),
                term.span,
                none,
            ),
            Obstacle::Peer(term) if is_certain => (
                format!(
                    "the pods that it must be near cannot run in the same {}",
                    term.topology_key
                ),
                term.span,
                none,
            ),
            Obstacle::Peer(term) => (
                format!(
                    "the files do not show whether the pods that it must be near share its {}",
                    term.topology_key
                ),
                term.span,
                none,
            ),
        };
        Self {
            text,
            in_pod,
            in_pool,
        }
    }

    /// What lets the pod onto the pool: the selectors that it meets, and the taints that are tolerated or harmless.
    pub fn in_favour(
        cluster: &Cluster<'_>,
        pod: &Pod<'_>,
        pool: &Pool,
    ) -> impl Iterator<Item = Self> {
        let met = pod
            .placement
            .requirements()
            .chain(pod.added_selector.iter().copied())
            .filter(|wanted| cluster.labels.meets(pool, wanted, &[]) == Fit::Yes);
        let met = met.map(|wanted| Self {
            text: format!("meets {wanted}"),
            in_pod: wanted.span,
            in_pool: pool
                .labels
                .get(&wanted.key)
                .map(|label| label.span)
                .unwrap_or_default(),
        });
        met.chain(pool.taints.iter().filter_map(|taint| {
            let toleration = pod
                .tolerations()
                .find(|toleration| toleration.tolerates(taint) == Fit::Yes);
            let text = match toleration {
                Some(toleration) if toleration.span.is_empty() => {
                    format!("taint {taint} is tolerated, by a toleration that admission adds")
                }
                Some(Toleration {
                    seconds: Some(seconds),
                    ..
                }) => {
                    format!("taint {taint} is tolerated, but only for {seconds} seconds")
                }
                Some(_) => format!("taint {taint} is tolerated"),
                None if !taint.blocks() => {
                    format!("taint {taint} only makes the scheduler try other nodes first")
                }
                None if pod.node_name.is_some() && taint.effect == Effect::NoSchedule => {
                    format!("`nodeName` passes taint {taint}")
                }
                None => return None,
            };
            Some(Self {
                text,
                in_pod: toleration.map(Toleration::place).unwrap_or_default(),
                in_pool: taint.span,
            })
        }))
    }
}

fn storage_of(mount: &Mount<'_>) -> String {
    match (mount.volume, mount.class) {
        (Some(volume), _) => format!("volume {}", volume.name),
        (None, Some(class)) => format!("storage class {}", class.name),
        (None, None) => "its volume".to_owned(),
    }
}

fn unmet(wanted: &Requirement, is_certain: bool) -> String {
    match (wanted.only_value(), is_certain) {
        _ if wanted.is_unknown() => "part of the selector is unknown".to_owned(),
        (_, false) => format!("the files do not show whether it meets {wanted}"),
        (Some(name), true) if wanted.key == NODE_NAME => format!("not named {name}"),
        (Some(_), true) => format!("no label {wanted}"),
        (None, true) => format!("does not meet {wanted}"),
    }
}
