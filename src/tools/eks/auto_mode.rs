//! The built-in pools of EKS Auto Mode, from "Enable or Disable Built-in NodePools" in the EKS User Guide.

use crate::facts::gaps::UNLISTED_NODES;
use crate::facts::pools::building::{add_to_cluster, add_unlisted_nodes};
use crate::facts::pools::derived::derive_choice;
use crate::facts::{MissingPools, Reader};
use crate::kube::{ClusterId, Effect, OtherNodes, Platform, Pool, Provisioner, keys};
use crate::syntax::Value;

const SOURCE: &str = "EKS Auto Mode";

/// `switch` is given unless Auto Mode is surely off, and `names` lists the built-in pools that are on.
pub fn read_auto_mode(
    reader: &mut Reader<'_>,
    switch: Option<&Value>,
    names: Option<&Value>,
    cluster: &Option<ClusterId>,
) {
    let pools: Vec<Pool> = names
        .map(Value::items)
        .unwrap_or_default()
        .iter()
        .filter_map(built_in)
        .collect();
    let Some(switch) = switch.filter(|switch| !switch.is_unknown() && !pools.is_empty()) else {
        return add_unlisted_nodes(reader, switch, cluster, SOURCE);
    };
    for pool in pools {
        add_to_cluster(reader, pool, cluster);
    }
    // Anyone can add a NodePool, which needs no controller to be installed.
    reader.add(MissingPools {
        nodes: Some(OtherNodes::OfKarpenter),
        ..MissingPools::new(switch.span, cluster, UNLISTED_NODES.with(SOURCE))
    });
}

fn built_in(name: &Value) -> Option<Pool> {
    let (text, span) = (
        name.text()
            .filter(|name| matches!(*name, "system" | "general-purpose"))?,
        name.span,
    );
    let mut pool = Pool {
        platform: Some(Platform::Eks),
        provisioner: Some(Provisioner::Karpenter),
        ..Pool::new(text, span)
    };
    for (key, value) in [
        (keys::NODE_POOL, text),
        (keys::COMPUTE_TYPE, "auto"),
        (keys::OS, "linux"),
        ("karpenter.sh/capacity-type", "on-demand"),
    ] {
        pool.imply_label(key, value);
    }
    if text == "system" {
        pool.imply_taint("CriticalAddonsOnly", "", Effect::NoSchedule, span);
        derive_choice(
            &mut pool,
            keys::ARCH,
            vec!["amd64".into(), "arm64".into()],
            span,
        );
    } else {
        pool.imply_label(keys::ARCH, "amd64");
    }
    Some(pool)
}
