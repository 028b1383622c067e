//! What the name of a folder or a file means, from `rules/paths.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::words;

/// The table describes each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    Clusters,
    Variants,
    Base,
    Modules,
    Downloads,
    Vendored,
    PackageList,
    AnsibleVariables,
    Template,
    Fixture,
    Snapshot,
    Test,
    Ci,
    Trial,
    Example,
    Retired,
    Supplement,
    Generic,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cloud {
    Aws,
    Google,
    Azure,
    Oracle,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PathTable {
    environments: Vec<Vec<String>>,
    clouds: BTreeMap<Cloud, Vec<String>>,
    meanings: HashMap<Meaning, Vec<String>>,
}

static TABLE: LazyLock<PathTable> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../rules/paths.yaml")).expect("rules/paths.yaml is valid")
});

impl Meaning {
    pub fn is_of(self, name: &str) -> bool {
        words::matches_any(&TABLE.meanings[&self], &name.to_ascii_lowercase())
    }
}

/// Whether a word of the name or the path has one of the meanings.
pub fn has_word(name: &str, meanings: &[Meaning]) -> bool {
    let mut words = name.split(['/', '.', '-', '_']);
    words.any(|word| meanings.iter().any(|meaning| meaning.is_of(word)))
}

/// The usual spelling of the environment that a word in lower case names.
pub fn environment(word: &str) -> Option<&'static str> {
    let mut all = TABLE.environments.iter();
    all.find(|spellings| spellings.iter().any(|own| own == word))
        .map(|spellings| spellings[0].as_str())
}

pub fn cloud(word: &str) -> Option<Cloud> {
    let mut all = TABLE.clouds.iter();
    all.find(|(_, words)| words.iter().any(|own| own == word))
        .map(|(cloud, _)| *cloud)
}
