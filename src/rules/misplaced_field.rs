//! `misplaced-field`. The readers raise it for known kinds, and a CustomResourceDefinition shows it for any other.

use std::collections::BTreeSet;

use foldhash::HashSet;
use tiny_sort::stable::sort_by_key;

use super::definition::Definition;
use crate::base::{Finding, Rule, Span, Str, words};
use crate::deploy::SourceKind;
use crate::facts::definitions::{self, group_in};
use crate::facts::kinds::group_of;
use crate::facts::pod::field_names::meant_field;
use crate::facts::{CustomPlacement, FileRemark};
use crate::project::Project;
use crate::project::graph::Output;
use crate::syntax::{Region, Value, yaml};

pub const DEFINITION: Definition = Definition::new(
    Rule::MISPLACED_FIELD,
    include_str!("../../rules/misplaced-field.md"),
)
.raised_while_reading()
.on_project(check);

fn check(project: &Project) -> Vec<Finding> {
    let objects: Vec<&CustomPlacement> = project
        .live
        .facts()
        .filter_map(|fact| match fact.get()? {
            FileRemark::CustomPlacement(object) => Some(object),
            _ => None,
        })
        .collect();
    let groups: HashSet<&str> = objects
        .iter()
        .map(|object| group_of(&object.api_version))
        .collect();
    let definitions = definitions_of(&groups, project);
    let mut findings = Vec::new();
    for object in objects {
        let schemas: Vec<&Value> = definitions
            .iter()
            .filter_map(|definition| schema_for(object, definition))
            .collect();
        for (path, span) in &object.fields {
            // Several copies of a definition may be of different releases.
            let Some(schema) = schemas
                .first()
                .filter(|_| schemas.iter().all(|schema| lacks(schema, path)))
            else {
                continue;
            };
            let field = meant_field(&path[path.len() - 1]).unwrap_or_default();
            let mut homes = Vec::new();
            find_homes(schema, field, "", &mut homes);
            sort_by_key(&mut homes, |(home, _)| home.matches('.').count());
            let in_schema = homes.first().map(|(_, span)| *span).unwrap_or_default();
            let help = match homes.len() {
                0 => format!("remove it, since this kind has no `{field}` anywhere"),
                count => format!(
                    "write `{field}` under {}",
                    words::some_of(homes.iter().map(|(home, _)| format!("`{home}`")), count)
                ),
            };
            let message = format!("{} has no field `{}`", object.subject.kind, path.join("."));
            let finding = Finding::new(Rule::MISPLACED_FIELD, *span, message)
                .label("the API server refuses or drops this")
                .related(in_schema, "its CustomResourceDefinition has it here")
                .help(help);
            findings.push(Finding {
                subject: Some(object.subject.clone()),
                ..finding
            });
        }
    }
    findings
}

fn definitions_of(groups: &HashSet<&str>, project: &Project) -> Vec<Value> {
    if groups.is_empty() {
        return Vec::new();
    }
    let workspace = &project.workspace;
    let is_wanted = |remark: &FileRemark| matches!(remark, FileRemark::Definition(group, _) if groups.contains(group.as_str()));
    let (mut files, mut resources) = (Vec::new(), BTreeSet::new());
    for (_, entry) in project.live.graph.sources() {
        // An overlay is built without its definitions.
        if let SourceKind::Overlay(renderer) = &entry.source.kind {
            resources.extend(renderer.resources());
        }
        if entry.facts.all().any(is_wanted) {
            files.extend(match &entry.output {
                Output::Rendered(render) => render.file().map(|id| workspace.get(id)),
                _ => workspace.read(&entry.source.path).ok(),
            });
        }
    }
    let resources = resources
        .into_iter()
        .filter_map(|path| workspace.read(path).ok());
    files.extend(resources.filter(|file| file.text.contains(definitions::KIND)));
    sort_by_key(&mut files, |file| file.id);
    files.dedup_by_key(|file| file.id);
    let mut documents: Vec<_> = files
        .iter()
        .flat_map(|file| yaml::documents(Region::of(file)))
        .collect();
    documents.retain(|document| {
        group_in(document.region.text).is_none_or(|group| groups.contains(group))
    });
    let trees = documents
        .iter()
        .filter_map(|document| document.parse(None).ok()?);
    trees
        .filter(|tree| tree.text_at("kind") == Some(definitions::KIND))
        .collect()
}

fn schema_for<'d>(object: &CustomPlacement, definition: &'d Value) -> Option<&'d Value> {
    let (group, version) = object.api_version.split_once('/')?;
    let is_own = definition.text_at("spec.group") == Some(group)
        && definition.text_at("spec.names.kind") == Some(&object.subject.kind);
    let mut versions = definition.each("spec.versions[]").into_iter();
    versions
        .find(|own| is_own && own.text_at("name") == Some(version))?
        .at("schema.openAPIV3Schema")
}

/// Whether the schema does not allow some key of the path.
fn lacks(schema: &Value, path: &[Str]) -> bool {
    let Some((key, rest)) = path.split_first() else {
        return false;
    };
    let schema = schema.get("items").unwrap_or(schema);
    let own = schema
        .get("properties")
        .and_then(|all| all.get(key))
        .or(schema.get("additionalProperties"));
    match own {
        Some(inner) => lacks(inner, rest),
        None => {
            schema.get("properties").is_some()
                && !schema.field_is_true("x-kubernetes-preserve-unknown-fields")
        }
    }
}

/// The paths of the maps in which the schema has the field.
fn find_homes(schema: &Value, field: &str, path: &str, homes: &mut Vec<(String, Span)>) {
    if let Some(item) = schema.get("items").filter(|item| item.is_map()) {
        return find_homes(item, field, &format!("{path}[]"), homes);
    }
    if let Some(any) = schema
        .get("additionalProperties")
        .filter(|any| any.is_map())
    {
        find_homes(any, field, &format!("{path}.*"), homes);
    }
    for entry in schema
        .get("properties")
        .map(Value::entries)
        .unwrap_or_default()
    {
        let inner = format!("{path}.{}", entry.key);
        if entry.key == field {
            homes.push((path.trim_start_matches('.').to_owned(), entry.key_span));
        } else if inner != ".status" {
            find_homes(&entry.value, field, &inner, homes);
        }
    }
}
