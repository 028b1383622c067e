//! Notes CustomResourceDefinitions, and the placement in objects of unknown kinds, so that a rule can compare the two.
//!
//! Definitions are most of the bytes of a repository, so one is parsed only if an object of its group has placement.

use super::fact::{CustomPlacement, FileRemark};
use super::pod::field_names::meant_field;
use super::prefilter::mentions_placement;
use super::reader::Reader;
use crate::base::{Span, Str};
use crate::syntax::Value;

pub const KIND: &str = "CustomResourceDefinition";

/// `spec.group`, without parsing. A schema has a `group` too, but with no text after it.
pub fn group_in(text: &str) -> Option<&str> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), "  group: ");
    starts
        .filter(|&start| text[..start].trim_end_matches(' ').ends_with('\n'))
        .find_map(|start| text[start..].split_whitespace().nth(1))
        .map(|group| group.trim_matches(['"', '\'']))
}

pub fn note_definition(reader: &mut Reader<'_>, group: Option<&str>) {
    if let Some(group) = group.filter(|_| !reader.context.is_inventory) {
        reader.add(FileRemark::Definition(group.into(), reader.file.origin));
    }
}

pub fn note_placement(reader: &mut Reader<'_>, object: &Value) {
    let mut fields = Vec::new();
    if let Some(spec) = object.get("spec") {
        collect(spec, &mut vec!["spec".into()], &mut fields);
    }
    if let Some((subject, api_version)) = reader
        .context
        .subject
        .clone()
        .zip(object.text_at("apiVersion"))
        && !fields.is_empty()
    {
        reader.add(FileRemark::CustomPlacement(CustomPlacement {
            subject,
            api_version: api_version.into(),
            fields,
        }));
    }
}

fn collect(node: &Value, path: &mut Vec<Str>, found: &mut Vec<(Vec<Str>, Span)>) {
    for entry in node
        .spread()
        .iter()
        .flat_map(Value::entries)
        .filter(|entry| entry.value.raw().is_none() && !entry.value.is_empty())
    {
        path.push(entry.key.clone());
        // An object with any other typo is not parsed.
        if meant_field(&entry.key)
            .is_some_and(|field| field == entry.key || mentions_placement(&entry.key))
        {
            found.push((path.clone(), entry.key_span));
        } else {
            collect(&entry.value, path, found);
        }
        path.pop();
    }
}
