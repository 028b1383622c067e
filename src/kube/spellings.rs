//! How placement is written outside Kubernetes' own kinds, from `rules/placements.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::keys;
use crate::base::words;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlacementField {
    Tolerations,
    NodeSelector,
    Affinity,
    Spread,
}

/// What a key near a placement says about it. The table describes each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeyRole {
    Schema,
    Description,
    NotRequired,
    Steering,
    Shared,
    Defaults,
    Switch,
    ComponentSwitch,
    PodField,
    PodSection,
    Leaf,
    Daemon,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct SpellingTable {
    spellings: BTreeMap<PlacementField, Vec<String>>,
    roles: HashMap<KeyRole, Vec<String>>,
    requests: BTreeMap<String, String>,
    tolerated_by_default: Vec<String>,
}

static TABLE: LazyLock<SpellingTable> = LazyLock::new(|| {
    yaml_serde::from_str(include_str!("../../rules/placements.yaml"))
        .expect("rules/placements.yaml is valid")
});

/// This runs on every key of every unknown object, so a short one is folded on the stack.
fn with_folded<T>(key: &str, test: impl FnOnce(&str) -> T) -> T {
    let mut buffer = [0; 64];
    if key.len() > buffer.len() || !key.is_ascii() {
        return test(&words::folded(key).collect::<String>());
    }
    let mut length = 0;
    for byte in key.bytes().filter(u8::is_ascii_alphanumeric) {
        buffer[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    test(str::from_utf8(&buffer[..length]).unwrap_or_default())
}

impl PlacementField {
    pub fn of_key(key: &str) -> Option<Self> {
        with_folded(key, |key| {
            let mut all = TABLE.spellings.iter();
            all.find(|(_, patterns)| words::matches_any(patterns, key))
                .map(|(field, _)| *field)
        })
    }
}

impl KeyRole {
    pub fn is_of(self, key: &str) -> bool {
        with_folded(key, |key| words::matches_any(&TABLE.roles[&self], key))
    }

    /// Whether any word of a name or a path has this role.
    pub fn is_in(self, name: &str) -> bool {
        name.split(['.', '-', '_', '/'])
            .any(|word| self.is_of(word))
    }
}

/// The resource that a key beside a selector requests.
pub fn resource_of(key: &str) -> Option<&'static str> {
    TABLE.requests.get(key).map(String::as_str)
}

pub fn is_tolerated_by_default(key: &str) -> bool {
    keys::is_control_plane(key)
        || keys::is_os_or_arch(key)
        || words::matches_any(&TABLE.tolerated_by_default, key)
}
