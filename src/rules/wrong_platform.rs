//! `wrong-platform`.

use serde_json::{Value, json};

use super::context::{ClusterContext, PodContext, PodScope};
use super::definition::{Definition, Need};
use super::edits::{insertion, new_field};
use super::explain::advice::Advice;
use super::explain::exposure::{Exposure, admits, exposures};
use super::explain::images::{Misfit, Platforms};
use super::explain::platforms::{
    FARGATE, is_not_for_windows, is_windows, strays_from_windows, unavoided_label,
};
use crate::base::rule::Confidence;
use crate::base::{Edit, Finding, Level, Rule, Span};
use crate::kube::{Effect, Known, PodOs, PodSpans, Pool, Taint, keys};
use crate::scheduler::Pod;

const RULE: Rule = Rule::new("wrong-platform", Level::Warning);

pub const DEFINITION: Definition =
    Definition::new(RULE, include_str!("../../rules/wrong-platform.md"))
        .superseded_by(&[crate::rules::selector_mismatch::RULE])
        .needs(&[Need::Inventory])
        .on_pods(PodScope::Schedulable, check_pod)
        .on_cluster(|context| [check_windows(context), check_images(context)].concat());

fn check_images(context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    if !context
        .project
        .setup
        .request
        .helm
        .downloads
        .may_give_platforms()
    {
        return Vec::new();
    }
    let platforms = Platforms::of(cluster);
    let answers = platforms.look_up(context.project);
    let mut findings = Vec::new();
    if answers.values().all(|answer| *answer == Ok(None)) {
        return findings;
    }
    for (position, pod) in cluster.pods.iter().enumerate() {
        let mut own = PodContext::new(context, position);
        if let Some(misfit) = platforms.misfit(pod, &answers) {
            let finding = on_image(&own, &misfit);
            own.report(if cluster.inventory.is_declared {
                finding
            } else {
                finding.no_surer_than(Confidence::Likely)
            });
        } else if let Some((image, fault)) = pod
            .workload
            .images
            .iter()
            .find_map(|image| Some((image, answers.get(&image.value)?.clone().err()?)))
        {
            let message = format!(
                "the platforms of the image {} are unknown, because {fault}",
                image.value
            );
            own.report(Finding::new(RULE, image.span, message).impact(Level::Note).label("this was not checked").help("log in with `docker login`, or try again later; `crane manifest` shows the whole error"));
        }
        findings.append(&mut own.findings);
    }
    findings
}

fn on_image(context: &PodContext<'_, '_>, misfit: &Misfit<'_, '_>) -> Finding {
    let workload = context.pod.workload;
    let pool = misfit.class.sample();
    let os = misfit.platform.split('/').next().unwrap_or_default();
    let finding = Finding::new(
        RULE,
        misfit.image.span,
        format!("{} {misfit}", workload.title()),
    )
    .label(format!("built only for {}", misfit.built_for.join(", ")))
    .causes([misfit.platform])
    .related(
        pool.labels
            .get(keys::ARCH)
            .map_or(pool.span, |label| label.span),
        format!("can have {} nodes", misfit.platform),
    );
    let rebuild = format!("use an image that is built for {}", misfit.platform);
    let mut architectures = misfit
        .built_for
        .iter()
        .filter_map(|own| own.strip_prefix(os)?.strip_prefix('/'));
    let selects_one = workload
        .placement
        .requirements()
        .any(|wanted| keys::canonical(&wanted.key) == keys::ARCH);
    match architectures.next() {
        Some(name) if selects_one => {
            finding.help(format!("select {}: {name}, or {rebuild}", keys::ARCH))
        }
        Some(name) => finding
            .help(format!(
                "add `{}`, or {rebuild}",
                insertion::selector_text(keys::ARCH, name)
            ))
            .unsafe_fix(insertion::add_selector(
                context.workspace,
                &workload.spans,
                keys::ARCH,
                name,
            )),
        None => finding.help(rebuild),
    }
}

fn check_pod(context: &mut PodContext<'_, '_>) {
    check_daemon(context);
    if context.pod.placement.os == Some(Known::Is(PodOs::Windows)) {
        check_windows_pod(context);
    }
}

fn check_windows_pod(context: &mut PodContext<'_, '_>) {
    let PodContext {
        cluster,
        pod,
        workspace,
        ..
    } = *context;
    let mut classes = cluster.candidates(pod);
    let Some(class) = classes.find(|class| strays_from_windows(cluster, pod, class.sample()))
    else {
        return;
    };
    let spans = &pod.workload.spans;
    let mut help = format!("add `{}`", insertion::selector_text(keys::OS, "windows"));
    let mut windows = cluster
        .classes
        .iter()
        .map(|class| class.sample())
        .filter(|pool| is_windows(pool));
    if let Some(pool) = windows.clone().next()
        && !windows.any(|pool| admits(cluster, pod, pool))
    {
        help += &format!(
            ", and {}",
            Advice::new(
                context.shared.project,
                cluster,
                pod,
                pool,
                &cluster.judge(pod, pool)
            )
            .text()
        );
    }
    let message = format!(
        "{} is for Windows, but can land on {}, whose kubelet rejects it",
        pod.workload.title(),
        class.title()
    );
    context.report(
        Finding::new(RULE, spans.node_selector.unwrap_or(spans.spec).key, message)
            .label("selects no operating system, and the scheduler ignores `os`")
            .related(os_label(class.sample()), "does not run Windows")
            .help(help)
            .unsafe_fix(insertion::add_selector(
                workspace,
                spans,
                keys::OS,
                "windows",
            )),
    );
}

fn check_windows(context: &ClusterContext<'_, '_>) -> Vec<Finding> {
    let cluster = context.cluster;
    let is_misplaced = |position: usize| is_not_for_windows(cluster, &cluster.pods[position]);
    let mut findings = Vec::new();
    for exposure in exposures(cluster, is_windows, is_misplaced) {
        let is_tainted = exposure.pool().taints.iter().any(Taint::blocks);
        if is_tainted || exposure.pods.len() == 1 {
            findings.extend(
                exposure
                    .pods
                    .iter()
                    .map(|pod| on_pod(context, pod, &exposure)),
            );
        } else {
            findings.push(on_pool(&exposure));
        }
    }
    findings
}

fn os_label(pool: &Pool) -> Span {
    pool.labels
        .get(keys::OS)
        .map_or(pool.span, |label| label.span)
}

fn on_pod(context: &ClusterContext<'_, '_>, pod: &Pod<'_>, exposure: &Exposure<'_, '_>) -> Finding {
    let workload = pod.workload;
    let spans = &workload.spans;
    let message = format!(
        "{} can land on Windows without asking for it",
        workload.title()
    );
    let finding = Finding::new(RULE, spans.node_selector.unwrap_or(spans.spec).key, message)
        .label("selects no operating system")
        .related(
            os_label(exposure.pool()),
            format!("Windows, on {}", exposure.title()),
        )
        .help(format!(
            "add `{}`",
            insertion::selector_text(keys::OS, "linux")
        ))
        .unsafe_fix(insertion::add_selector(
            context.workspace,
            spans,
            keys::OS,
            "linux",
        ));
    Finding {
        subject: Some(workload.subject.clone()),
        ..finding
    }
}

fn on_pool(exposure: &Exposure<'_, '_>) -> Finding {
    let message = format!(
        "{} can land on Windows {} without asking for it",
        exposure.workloads(),
        exposure.title()
    );
    let finding = Finding::new(RULE, os_label(exposure.pool()), message)
        .label("no taint keeps Linux pods off")
        .help(format!(
            "add the taint os=windows:NoSchedule and give the Windows pods `tolerations: [{{key: os, value: windows}}]`, or give the others `{}`",
            insertion::selector_text(keys::OS, "linux")
        ));
    exposure.with_examples(finding, "selects no operating system")
}

/// A node as Fargate makes it for one pod.
fn fargate_node(profile: Span) -> Pool {
    let (key, value) = FARGATE;
    let mut pool = Pool::new("Fargate", profile);
    pool.imply_label(key, value);
    pool.imply_label(keys::OS, "linux");
    pool.imply_taint(key, value, Effect::NoSchedule, profile);
    pool
}

fn check_daemon(context: &mut PodContext<'_, '_>) {
    let PodContext { cluster, pod, .. } = *context;
    if !pod.workload.is_daemon {
        return;
    }
    let fargate = cluster.inventory.fargate.map(fargate_node);
    let mut pools = cluster.inventory.pools.iter().chain(&fargate);
    let reached = pools.find_map(|pool| Some((pool, unavoided_label(cluster, pod, pool)?)));
    let Some((pool, (key, value))) = reached else {
        return;
    };
    let spans = &pod.workload.spans;
    let nodes = if (key, value) == FARGATE {
        "Fargate"
    } else {
        "virtual"
    };
    let message = format!(
        "{} reaches {nodes} nodes, which cannot run its pods",
        pod.workload.title()
    );
    let exclusion = json!({"key": key, "operator": "NotIn", "values": [value]});
    context.report(
        Finding::new(RULE, spans.tolerations.unwrap_or(spans.spec).key, message)
            .label("nothing here keeps it off them")
            .related(pool.span, format!("the cluster has {nodes} nodes"))
            .help(format!(
                "add to each term of the required node affinity: {}",
                new_field::flow(&exclusion)
            ))
            .unsafe_fix(add_to_each_term(context, &exclusion).unwrap_or_default()),
    );
}

fn add_to_each_term(context: &PodContext<'_, '_>, expression: &Value) -> Option<Vec<Edit>> {
    let PodContext { workspace, pod, .. } = *context;
    let spans = &pod.workload.spans;
    if !spans.is_editable {
        return None;
    }
    if let Some(insertion_point) = spans.affinity {
        let terms = json!({"nodeSelectorTerms": [{"matchExpressions": [expression]}]});
        return Some(vec![new_field::add_nested(
            workspace,
            insertion_point,
            &PodSpans::AFFINITY_PATH,
            &terms,
        )?]);
    }
    let terms = pod.placement.required.iter();
    terms
        .map(|term| new_field::add_item(workspace, term.expressions, expression))
        .collect()
}
