//! `taintlint rules`, `schema` and `completions`: what is built into the binary.

use clap::CommandFactory;
use serde_json::json;

use super::command::Status;
use super::error::Stop;
use super::flags::{Cli, PlainFormat, SchemaName};
use super::output::Console;
use crate::base::Rule;
use crate::report;
use crate::rules::{self, Definition};

pub fn rules(name: Option<Rule>, format: PlainFormat, console: &Console) -> Result<Status, Stop> {
    let definitions = match name {
        Some(rule) => std::slice::from_ref(rules::definition(rule)),
        None => rules::ALL,
    };
    console.print(|out| match format {
        PlainFormat::Json => report::write_document(
            out,
            &json!({"version": 1, "rules": definitions.iter().map(as_json).collect::<Vec<_>>()}),
        ),
        PlainFormat::Text if name.is_some() => out.write_all(definitions[0].page.as_bytes()),
        PlainFormat::Text => {
            for definition in definitions {
                let (name, level) = (definition.rule.name(), definition.rule.level());
                let level = console.stdout.level(level, &format!("{:<8}", level.name()));
                writeln!(out, "{name:<28} {level} {}", definition.summary())?;
            }
            Ok(())
        }
    })?;
    Ok(Status::Clean)
}

fn as_json(definition: &Definition) -> serde_json::Value {
    let rule = definition.rule;
    json!({"name": rule.name(), "level": rule.level().name(), "summary": definition.summary(), "page": definition.page})
}

/// A test writes these files from the types, so that no user compiles the generator.
pub fn schema(of: SchemaName, console: &Console) -> Result<Status, Stop> {
    let text = match of {
        SchemaName::Config => include_str!("../../schemas/config.json"),
        SchemaName::Inventory => include_str!("../../schemas/inventory.json"),
    };
    console.print(|out| out.write_all(text.as_bytes()))?;
    Ok(Status::Clean)
}

pub fn completions(shell: clap_complete::Shell, console: &Console) -> Result<Status, Stop> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "taintlint", &mut script);
    console.print(|out| out.write_all(&script))?;
    Ok(Status::Clean)
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::{env, fs};

    use schemars::generate::SchemaSettings;
    use schemars::{JsonSchema, Schema};
    use serde_json::json;

    use crate::config::Settings;
    use crate::tools::native::format::NativeInventory;
    use crate::{report, rules};

    fn schema_of<T: JsonSchema>() -> Schema {
        // Editors know this draft best.
        SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<T>()
    }

    #[test]
    fn the_schemas_are_current() {
        let mut config = schema_of::<Settings>();
        // The config's types lie below the registry, so the names of the rules are added here.
        let names: Vec<_> = rules::ALL
            .iter()
            .map(|definition| definition.rule.name())
            .collect();
        config.pointer_mut("/properties/rules").unwrap()["propertyNames"] = json!({"enum": names});
        for (name, schema) in [
            ("config", config),
            ("inventory", schema_of::<NativeInventory>()),
        ] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/{name}.json"));
            let mut text = Vec::new();
            report::write_document(&mut text, &schema).unwrap();
            if env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
                fs::write(&path, &text).unwrap();
            }
            assert!(
                fs::read(&path).unwrap() == text,
                "schemas/{name}.json is out of date; run `INSTA_UPDATE=always cargo test`"
            );
        }
    }
}
