//! `helm install` and `helm upgrade` in a script.
//!
//! Follows the flags in `pkg/cmd/install.go` and `upgrade.go`, and `MergeValues` in `pkg/cli/values/options.go`.

use std::path::PathBuf;

use crate::base::SortedMap;
use crate::deploy::gaps::POST_RENDERED;
use crate::deploy::{ChartName, DeployContext, Follower, Release};
use crate::facts::pod::field_names::PLACEMENT_FIELDS;
use crate::facts::{CommandReader, Holds, Input, Reader};
use crate::render::helm::{Assignment, RemoteChart, Typing};
use crate::syntax::flags::{Arity, ParsedWords};
use crate::syntax::shell::Word;
use crate::syntax::substring::substring;
use crate::syntax::{Region, Value, yaml};

pub const INPUTS: &[Input] = &[Input::Command(CommandReader {
    program: "helm",
    holds: Holds::Release,
    words: &["helm "],
    read,
})];
pub const FOLLOWER: Follower = Follower::new("helm command", follow);

/// A field of the deployer, if the command gives no values file and no placement.
const SAYS_NOTHING: &str = "says-nothing";

/// The flags of Helm 3 and 4 that take no value, or one only after `=`.
const SWITCHES: &str = "--atomic --cleanup-on-fail --create-namespace --debug --dependency-update --devel \
    --disable-openapi-validation --dry-run --enable-dns --force --force-conflicts --force-replace -g --generate-name \
    --hide-notes --hide-secret -i --install --insecure-skip-tls-verify --kube-insecure-skip-tls-verify --no-hooks \
    --pass-credentials --plain-http --recreate-pods --render-subchart-notes --replace --reset-then-reuse-values \
    --reset-values --reuse-values --rollback-on-failure --skip-crds --skip-schema-validation --take-ownership --verify \
    --wait --wait-for-jobs";

/// The deployer's object has the positional words under `words`, and the list of each flag's values under its name.
fn read(reader: &mut Reader<'_>, program: &Word, arguments: &[Word]) {
    // A plugin's name may come first, as in `helm secrets upgrade`.
    let Some(verb) = arguments
        .iter()
        .find(|word| matches!(&*word.text, "install" | "upgrade"))
    else {
        return;
    };
    // `--server-side` is a switch of `install`, and takes a value in `upgrade`.
    let is_switch = |name: &str| {
        SWITCHES.split(' ').any(|switch| switch == name)
            || (name == "--server-side" && verb.text == "install")
    };
    let parsed = ParsedWords::parse(arguments, |name| {
        if is_switch(name) {
            Arity::None
        } else {
            Arity::One
        }
    });
    let names_placement = arguments.iter().any(|word| {
        PLACEMENT_FIELDS
            .iter()
            .any(|field| word.text.contains(field))
    });
    let mut fields: SortedMap<&str, Vec<Value>> = SortedMap::default();
    if parsed.named("-f|--values").next().is_none() && !names_placement {
        fields.insert(SAYS_NOTHING, Vec::new());
    }
    for flag in &parsed.flags {
        let name = match flag.name {
            "-f" => "--values",
            "-n" => "--namespace",
            "-g" => "--generate-name",
            name => name,
        };
        let value = flag
            .values
            .first()
            .cloned()
            .unwrap_or_else(|| Value::boolean(flag.word.span, true));
        fields.entry(name).or_default().push(value);
    }
    let after_verb = parsed
        .positionals
        .iter()
        .skip_while(|word| word.span != verb.span || word.text != verb.text)
        .skip(1);
    fields.insert("words", after_verb.map(|word| word.node()).collect());
    let lists = fields
        .into_iter()
        .map(|(name, values)| (name, Value::list(program.span, values)));
    reader.add_deployer(FOLLOWER.kind, &Value::record(program.span, lists));
}

fn follow(context: &mut DeployContext<'_>, command: &Value) {
    let all = |flag: &str| command.get(flag).map(Value::items).unwrap_or_default();
    let is_on = |flag: &str| {
        all(flag)
            .last()
            .is_some_and(|value| value.as_bool() != Some(false))
    };
    let (name, chart, rest) = match all("words") {
        [chart, rest @ ..] if is_on("--generate-name") => (chart, chart, rest),
        [name, chart, rest @ ..] => (name, chart, rest),
        _ => return,
    };
    let last = |flag: &str| all(flag).last().and_then(Value::raw);
    let written = chart.raw().unwrap_or_default();
    let (alias, in_repository) = written.split_once('/').unwrap_or_default();
    let address = match (last("--repo"), added_repository(&context.file.text, alias)) {
        (Some(url), _) => format!("{}/{written}", url.trim_end_matches('/')),
        (None, Some(url)) => format!("{}/{in_repository}", url.trim_end_matches('/')),
        (None, None) => written.to_owned(),
    };
    let chart = ChartName {
        names: vec![written, written.rsplit('/').next().unwrap_or_default()],
        folder: locate(context, written),
        remote: RemoteChart::at(
            &address,
            RemoteChart::wanted(last("--version").unwrap_or_default(), is_on("--devel")),
        ),
    };
    let mut release = Release::new(context, chart);
    // Such a command is most often a step of set-up, and with an unknown chart there is nothing to judge.
    if command.entry(SAYS_NOTHING).is_some() && !release.has_pods_without_values() {
        return;
    }
    release.name_at(name, None);
    release.namespace = all("--namespace")
        .last()
        .and_then(Value::text)
        .map(Into::into);
    release.skips_hooks = is_on("--no-hooks");
    for written in all("--values")
        .iter()
        .filter_map(Value::raw)
        .flat_map(|list| list.split(','))
    {
        release.add_file(locate(context, written), context);
    }
    add_assignments(&mut release, all);
    // A further word is most often a variable that holds more flags.
    if !rest.is_empty() || is_on("--reuse-values") || is_on("--reset-then-reuse-values") {
        release.lacks_values();
    }
    if last("--post-renderer").is_some() {
        release.doubt = Some(POST_RENDERED);
    }
    release.deploy(context);
}

/// Helm applies the flags in this order, wherever they stand on the line.
fn add_assignments<'c>(release: &mut Release, all: impl Fn(&str) -> &'c [Value]) {
    type Parser = fn(&Value) -> Option<Vec<Assignment>>;
    let parsers: [(&str, Parser); 5] = [
        ("--set-json", json_assignment),
        ("--set", |argument| {
            Assignment::parse_all(argument, Typing::Guessed)
        }),
        ("--set-string", |argument| {
            Assignment::parse_all(argument, Typing::String)
        }),
        ("--set-file", |argument| {
            let pairs = Assignment::parse_all(argument, Typing::String)?;
            Some(
                pairs
                    .iter()
                    .map(|pair| Assignment::unknown(&pair.path))
                    .collect(),
            )
        }),
        ("--set-literal", |argument| {
            let (path, value) = argument.raw()?.split_once('=')?;
            Some(vec![Assignment {
                path: substring(argument, path),
                value: substring(argument, value),
            }])
        }),
    ];
    for (flag, parse) in parsers {
        for argument in all(flag) {
            match parse(argument) {
                Some(assignments) => release.assignments.extend(assignments),
                None => release.lacks_values(),
            }
        }
    }
}

/// Only the usual form, with one pair.
fn json_assignment(argument: &Value) -> Option<Vec<Assignment>> {
    let (path, json) = argument
        .raw()?
        .split_once('=')
        .filter(|(path, _)| !path.starts_with('{'))?;
    serde_json::from_str::<serde::de::IgnoredAny>(json).ok()?;
    let value = yaml::parse_first(Region::pinned(json, substring(argument, json).span)).ok()??;
    Some(vec![Assignment {
        path: substring(argument, path),
        value,
    }])
}

/// The URL that a `helm repo add` in the same script gives this name.
fn added_repository<'t>(script: &'t str, alias: &str) -> Option<&'t str> {
    script.lines().find_map(|line| {
        let words = line.split_once("repo add ")?.1.split_whitespace();
        let mut words = words
            .filter(|word| !word.starts_with('-'))
            .map(|word| word.trim_matches(['"', '\'', ';']));
        (words.next()? == alias).then(|| words.next())?
    })
}

/// A script is run from its own folder or from the root.
fn locate(context: &DeployContext<'_>, written: &str) -> Option<PathBuf> {
    context
        .inside(context.file.folder(), written)
        .or_else(|| context.inside(&context.root, written))
}
