//! The clouds and installers of `rules/pools.yaml`, whose pools differ only in the names of their fields.

use crate::facts::effect::Spelling;
use crate::facts::pools::building::{
    add_label_strings, add_taint_strings, add_to_cluster, add_unlisted_nodes, cluster_id,
    mark_labels_unknown, mark_taints_unknown, set_name_label,
};
use crate::facts::pools::shaped;
use crate::facts::pools::table::{ControlPlaneRow, POOLS, PoolField, SourceRow};
use crate::facts::{Declares, Input, Reader, ShapeReader};
use crate::kube::{ClusterFamily, ClusterId, Effect, Pool, keys};
use crate::syntax::Value;

/// The inputs are made from the table, and so cannot be a constant.
pub fn inputs() -> Vec<Input> {
    let mut inputs = Vec::new();
    for row in &POOLS.sources {
        let declares = if row.pools.is_some() {
            Declares::Cluster
        } else {
            Declares::Pool
        };
        if !row.resources.is_empty() {
            inputs.push(Input::resource(
                &row.resources,
                declares,
                |reader, block| {
                    let row = POOLS
                        .sources
                        .iter()
                        .find(|row| row.resources.contains(&block.kind));
                    row.into_iter()
                        .for_each(|row| read(reader, row, block.body, block.name, block.cluster));
                },
            ));
        }
        if !row.modules.is_empty() {
            inputs.push(Input::module(
                &row.modules,
                str::is_empty,
                declares,
                |reader, block| {
                    let row = POOLS.sources.iter().find(|row| {
                        row.modules
                            .iter()
                            .any(|source| block.mentions("source", source))
                    });
                    row.into_iter()
                        .for_each(|row| read(reader, row, block.body, block.name, block.cluster));
                },
            ));
        }
        if !row.documents.is_empty() {
            inputs.push(Input::Shape(ShapeReader {
                words: &row.documents,
                matches: |_, root| row_of_document(root).is_some(),
                read: read_document,
            }));
        }
    }
    inputs
}

fn row_of_document(root: &Value) -> Option<&'static SourceRow> {
    POOLS
        .sources
        .iter()
        .find(|row| row.documents.iter().any(|key| root.entry(key).is_some()))
}

fn read_document(reader: &mut Reader<'_>, root: &Value) {
    let cluster = cluster_id(
        ClusterFamily::creating_clusters("installer"),
        &reader.file.path,
        None,
    );
    if let Some(row) = row_of_document(root) {
        read(reader, row, root, root, &cluster);
    }
}

fn read(
    reader: &mut Reader<'_>,
    row: &SourceRow,
    body: &Value,
    name: &Value,
    cluster: &Option<ClusterId>,
) {
    let mut pools_in = |field: &str| {
        let written = body
            .get(field)
            .map(Value::spread)
            .unwrap_or_default()
            .iter();
        let key = Value::string(
            body.entry(field).map_or(body.span, |entry| entry.key_span),
            field,
        );
        let (unknown, known): (Vec<&Value>, Vec<&Value>) =
            written.partition(|pool| pool.is_unknown());
        add_unlisted_nodes(
            reader,
            unknown.first().copied(),
            cluster,
            "a list of pools that cannot be evaluated",
        );
        known
            .into_iter()
            .map(|map| read_one(reader, row, map, &key, body))
            .collect::<Vec<Pool>>()
    };
    let Some(fields) = &row.pools else {
        let pool = read_one(reader, row, body, name, body);
        return add_to_cluster(reader, pool, cluster);
    };
    let mut pools: Vec<Pool> = fields.iter().flat_map(|field| pools_in(field)).collect();
    if let Some(control_plane) = &row.control_plane {
        let has_workers = pools.iter().any(|pool| pool.count != Some(0));
        for mut pool in pools_in(control_plane.pools) {
            pool.imply_label(keys::CONTROL_PLANE, "true");
            add_control_plane_taint(
                &mut pool,
                control_plane,
                body.get(control_plane.unless),
                has_workers,
            );
            pools.push(pool);
        }
    }
    for pool in pools {
        add_to_cluster(reader, pool, cluster);
    }
}

/// An installer may leave the taint out of a cluster with no workers.
fn add_control_plane_taint(
    pool: &mut Pool,
    row: &ControlPlaneRow,
    switch: Option<&Value>,
    has_workers: bool,
) {
    let effect = Effect::ALL
        .into_iter()
        .find(|effect| effect.name() == row.taint["effect"]);
    match (switch.map_or(Some(false), Value::as_bool), effect) {
        (Some(true), _) => {}
        (Some(false), Some(effect)) if has_workers => {
            pool.imply_taint(&row.taint["key"], &row.taint["value"], effect, pool.span)
        }
        _ => pool.has_unknown_taints = true,
    }
}

/// `holder` is the cluster's block, or the pool's own.
fn read_one(
    reader: &mut Reader<'_>,
    row: &SourceRow,
    map: &Value,
    fallback: &Value,
    holder: &Value,
) -> Pool {
    let mut pool = shaped::read_pool(reader, map, fallback, Spelling::Kubernetes);
    if PoolField::MostNodes.of(map).is_none()
        || map.field("autoscaling.enabled").and_then(Value::as_bool) == Some(false)
    {
        pool.count = PoolField::Nodes.of(map).and_then(Value::as_count);
    }
    if let Some(key) = row.name_label {
        set_name_label(&mut pool, key, PoolField::Name.of(map));
    }
    if let Some((prefix, tags)) = row.tag_prefix.zip(map.get("tags")) {
        tags.spread()
            .iter()
            .for_each(|tag| add_tag(reader, &mut pool, prefix, tag));
    }
    let mut scripts = row
        .scripts
        .iter()
        .flat_map(|field| map.get(field).or(holder.get(field)));
    if let Some(script) = scripts.find(|script| !script.is_empty()) {
        mark_labels_unknown(&mut pool, script);
        mark_taints_unknown(&mut pool, script);
    }
    pool
}

/// `key=value` is a label and `taint=key=value:Effect` a taint. `noprefix=` before the key leaves the prefix out.
fn add_tag(reader: &mut Reader<'_>, pool: &mut Pool, prefix: &str, tag: &Value) {
    let Some(text) = tag.text() else {
        mark_labels_unknown(pool, tag);
        return mark_taints_unknown(pool, tag);
    };
    let in_full = |rest: &str| {
        Value::string(
            tag.span,
            rest.strip_prefix("noprefix=")
                .map_or_else(|| format!("{prefix}{rest}"), str::to_owned),
        )
    };
    match text.strip_prefix("taint=") {
        Some(taint) => add_taint_strings(reader, pool, Some(&in_full(taint))),
        None if text.contains('=') => add_label_strings(pool, Some(&in_full(text))),
        None => {}
    }
}
