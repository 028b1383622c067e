//! YAML and JSON text, one document at a time, so that a broken one hides no other.

use super::definitions;
use super::manifest::read_tree;
use super::parse_error::report_unparsed;
use super::prefilter::{INERT_KINDS, can_matter, may_hold_commands, top_kind};
use super::reader::{Mode, ReadContext, Reader};
use crate::base::Span;
use crate::syntax::yaml::{self, Document};
use crate::syntax::{Region, SyntaxError, Value};

/// A list that is longer than this is read item by item, and never held whole.
const LONG_LIST_BYTES: usize = 1 << 16;

pub fn read_documents(reader: &mut Reader<'_>, region: Region<'_>) {
    for document in yaml::documents(region) {
        read_document(reader, &document);
    }
}

/// YAML inside another text.
pub fn read_embedded_documents(reader: &mut Reader<'_>, region: Region<'_>) {
    for document in yaml::indented_documents(region) {
        read_document(reader, &document);
    }
}

fn read_document(reader: &mut Reader<'_>, document: &Document<'_>) {
    let text = document.region.text;
    let parses_everything = reader.options.parses_everything;
    let kind = top_kind(text);
    if let Some(kind) = kind
        && INERT_KINDS.contains(&kind)
    {
        reader.mark_inert(kind, document.region.whole());
    }
    let matters = reader.context.is_inventory
        || reader.context.mode == Mode::Values
        || can_matter(text, kind, reader.options)
        || reader.is_native_inventory();
    if !matters && !parses_everything {
        if kind == Some(definitions::KIND) {
            definitions::note_definition(reader, definitions::group_in(text));
        }
        return;
    }
    let enter = |context: &mut ReadContext| {
        context.template = document.helm_source().map(Box::from);
        context.may_hold_commands = parses_everything || may_hold_commands(text);
    };
    reader.within(enter, |reader| {
        if let Err(error) = parse_and_read(reader, document)
            && matters
        {
            report_unparsed(reader, document.region, error);
        }
    });
}

fn parse_and_read(reader: &mut Reader<'_>, document: &Document<'_>) -> Result<(), SyntaxError> {
    let text = document.region.text;
    let start = reader.checkpoint();
    // Only a `List` may be taken apart while it is parsed: a custom resource can have `items` too.
    let is_long_list =
        text.len() > LONG_LIST_BYTES && top_kind(text).is_none_or(|kind| kind.ends_with("List"));
    let mut each_item = |item: Value| read_tree(reader, &item);
    let Some(root) = document.parse(is_long_list.then_some(&mut each_item))? else {
        return Ok(());
    };
    if !text.is_ascii()
        && let Some(span) = pasted_space(&root)
    {
        return Err(SyntaxError::new(
            span.first_byte(),
            "YAML does not take this for a space",
        ));
    }
    if root.is_unknown() && text.contains("apiVersion") {
        // The parser takes a first line of template syntax for the whole document.
        return Err(SyntaxError::new(root.span, "this is template syntax"));
    }
    read_tree(reader, &root);
    if root.entry("items").is_some() {
        reader.mark_as_one_export(start);
    }
    Ok(())
}

/// With non-breaking spaces a document may still parse, as one long string or with other keys than were meant.
fn pasted_space(root: &Value) -> Option<Span> {
    match root.raw() {
        Some(text) => text.contains(":\u{a0}").then_some(root.span),
        None => pasted_key(root),
    }
}

fn pasted_key(node: &Value) -> Option<Span> {
    match node
        .entries()
        .iter()
        .find(|entry| entry.key.starts_with('\u{a0}'))
    {
        Some(entry) => Some(entry.key_span),
        None => node.children().find_map(pasted_key),
    }
}
