//! The labels and sizes that follow from a pool's machine types, image and zones.

use tiny_sort::stable::sort;

use super::building::comma_separated;
use crate::base::{Span, Str};
use crate::kube::machine::{Accelerator, Machine};
use crate::kube::{Operator, Pool, Requirement, keys};
use crate::syntax::Value;

pub const MIB_IN_THOUSANDTHS: i64 = 1000 << 20;

/// The texts of a value or a list, if there are some and all are known.
pub fn known_texts(node: &Value) -> Option<Vec<Str>> {
    let items = comma_separated(node);
    let texts: Option<Vec<Str>> = items
        .iter()
        .map(|item| item.coerced().map(Str::from))
        .collect();
    texts.filter(|texts| !texts.is_empty())
}

/// Each node has one of these values. What the pool itself says of the key stands.
pub fn derive_choice(pool: &mut Pool, key: &str, mut values: Vec<Str>, span: Span) {
    sort(&mut values);
    values.dedup();
    if pool.mentions_label(key) {
        return;
    }
    match &values[..] {
        [] => {}
        [only] => pool.derive_label(key, only, span),
        _ => pool
            .requirements
            .push(Requirement::new(key, Operator::In, values, span)),
    }
}

pub fn derive_absence(pool: &mut Pool, key: &str) {
    if !pool.mentions_label(key) {
        let absent = Requirement::new(key, Operator::DoesNotExist, Vec::new(), pool.span);
        pool.requirements.push(absent);
    }
}

pub fn derive_from_field(pool: &mut Pool, key: &str, field: Option<&Value>) {
    if let Some(field) = field {
        derive_choice(
            pool,
            key,
            known_texts(field).unwrap_or_default(),
            field.span,
        );
    }
}

/// `image` is a field whose value starts with "Windows" for Windows, and whose absence means Linux.
pub fn derive_os(pool: &mut Pool, image: Option<&Value>) {
    let Some(image) = image else {
        return pool.derive_label(keys::OS, "linux", pool.span);
    };
    if let Some(name) = image.text() {
        let is_windows = name.to_ascii_lowercase().starts_with("windows");
        pool.derive_label(
            keys::OS,
            if is_windows { "windows" } else { "linux" },
            image.span,
        );
    }
}

/// Gives the machines, if the scheme knows every type.
pub fn derive_from_types(
    pool: &mut Pool,
    types: Option<&Value>,
    scheme: fn(&str) -> Option<Machine>,
) -> Option<Vec<Machine>> {
    let types = types?;
    derive_from_field(pool, keys::INSTANCE_TYPE, Some(types));
    let names = known_texts(types)?;
    let machines: Vec<Machine> = names
        .iter()
        .map(|name| scheme(name))
        .collect::<Option<_>>()?;
    derive_from_machines(pool, &machines, types.span);
    Some(machines)
}

pub fn derive_from_machines(pool: &mut Pool, machines: &[Machine], span: Span) {
    let archs = machines.iter().map(|machine| machine.arch().into());
    derive_choice(pool, keys::ARCH, archs.collect(), span);
    let largest = |size: fn(&Machine) -> Option<i64>| {
        let sizes: Option<Vec<i64>> = machines.iter().map(size).collect();
        sizes?.into_iter().max()
    };
    if let Some(cpu) = largest(|machine| Some(i64::from(machine.cpus?) * 1000)) {
        pool.capacity.insert("cpu".into(), cpu);
    }
    let memory = largest(|machine| {
        i64::try_from(machine.most_memory?)
            .ok()?
            .checked_mul(MIB_IN_THOUSANDTHS)
    });
    if let Some(memory) = memory {
        pool.capacity.insert("memory".into(), memory);
    }
    if have_no_accelerator(machines) {
        pool.capacity.insert(keys::GPU.into(), 0);
    }
    pool.allocatable_span = span;
}

pub fn have_no_accelerator(machines: &[Machine]) -> bool {
    machines
        .iter()
        .all(|machine| machine.accelerator == Accelerator::None)
}
