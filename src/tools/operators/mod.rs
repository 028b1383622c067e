//! The objects and ConfigMaps with the settings of an operator, as `rules/operators.yaml` lists them.

use crate::base::rule::Confidence;
use crate::deploy::operator_pods::SettingsUse;
use crate::facts::kinds::group_of;
use crate::facts::reader::ConfigMapReader;
use crate::facts::{Holds, Input, ObjectReader, Reader, check_placements};
use crate::kube::operators;
use crate::kube::operators::OperatorSettings;
use crate::syntax::Value;
use crate::syntax::substring::parse_string;

pub fn inputs() -> impl Iterator<Item = Input> {
    operators::all()
        .iter()
        .filter_map(|settings| match &settings.config_map {
            Some(name) => Some(Input::ConfigMap(ConfigMapReader {
                name,
                read: read_config_map,
            })),
            None if settings.kinds.is_empty() => None,
            None => Some(Input::Object(
                Holds::Other,
                ObjectReader {
                    groups: &settings.groups,
                    kinds: &settings.kinds,
                    read: read_object,
                },
            )),
        })
}

fn read_object(reader: &mut Reader<'_>, object: &Value, kind: &str) {
    let version = object.text_at("apiVersion").unwrap_or_default();
    if reader.options.kinds.rows(version, kind).is_empty() {
        reader.no_surer_than(Confidence::Likely, |reader| {
            check_placements(reader, object)
        });
    }
    let is_own = |settings: &&OperatorSettings| {
        settings.kinds.contains(&kind) && settings.groups.contains(&group_of(version))
    };
    for settings in operators::all().iter().filter(is_own) {
        add_pods(reader, settings, object, object);
    }
}

fn read_config_map(reader: &mut Reader<'_>, object: &Value, name: &str) {
    for settings in operators::all()
        .iter()
        .filter(|settings| settings.config_map.as_deref() == Some(name))
    {
        let tree = object.get("data").and_then(|data| match &settings.key {
            Some(key) => parse_string(reader.file, data.get(key)?),
            None => Some(data.clone()),
        });
        if let Some(tree) = tree.filter(Value::is_map) {
            add_pods(reader, settings, &tree, object);
        }
    }
}

fn add_pods(reader: &mut Reader<'_>, settings: &OperatorSettings, tree: &Value, object: &Value) {
    let subject = reader.context.subject.clone().unwrap_or_default();
    let span = object
        .entry("kind")
        .map_or(object.span, |kind| kind.value.span);
    // The settings have been checked by their shape.
    let mut silent = Reader::new(reader.file, reader.options);
    let settings_use = SettingsUse {
        tree,
        subject: &subject,
        span,
        is_exact: true,
    };
    for pod in settings_use.pods(settings, &mut silent) {
        reader.add(pod);
    }
}
