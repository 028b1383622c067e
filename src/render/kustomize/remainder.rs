//! What can still be built of an overlay, when some of its kustomizations cannot.
//!
//! A tree of apps often has one with a remote base or a plugin. Leaving that one out changes none of the others.

use std::path::{Path, PathBuf};

use super::kustomization::Kustomization;
use crate::base::SortedMap;
use crate::files::Workspace;

const EMPTY: &str = r#"{"resources": []}"#;

/// How many of its objects a kustomization still gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Yield {
    All,
    Some,
    None,
}

/// The kustomizations that a partial build sees in another form.
#[derive(Default)]
pub struct Cuts<'a> {
    yields: SortedMap<&'a Path, Yield>,
}

impl<'a> Cuts<'a> {
    /// There are none if a component of the overlay itself cannot be built, since that may change any object.
    pub fn of(tops: &[PathBuf], all: &'a SortedMap<PathBuf, Kustomization>) -> Option<Self> {
        let mut cuts = Self::default();
        for top in tops.iter().filter_map(|folder| all.get(folder)) {
            let is_only_one = tops.len() == 1;
            if cuts.weigh(top, all, is_only_one) == Yield::None && top.is_component {
                return None;
            }
        }
        Some(cuts)
    }

    pub fn leaves_out(&self, each: &Kustomization) -> bool {
        self.yields.get(each.file.folder()) == Some(&Yield::None)
    }

    /// The text that takes the place of its own.
    pub fn text_of(&self, each: &Kustomization, workspace: &Workspace) -> Option<String> {
        match self.yields.get(each.file.folder()) {
            Some(Yield::None) => Some(EMPTY.to_owned()),
            Some(Yield::Some) => each.partial_text(workspace),
            // A component patches the objects of whatever uses it.
            _ if each.is_component => each.partial_text(workspace),
            _ => None,
        }
    }

    /// The top is worth a try even if its patches may miss an object, since nothing else is lost if it fails.
    fn weigh(
        &mut self,
        each: &'a Kustomization,
        all: &'a SortedMap<PathBuf, Kustomization>,
        is_top: bool,
    ) -> Yield {
        let folder = each.file.folder();
        if let Some(known) = self.yields.get(folder) {
            return *known;
        }
        // This ends a cycle, which Kustomize then reports.
        self.yields.insert(folder, Yield::All);
        let mut lacks_objects = each.obstacle.is_some();
        let mut is_blocked = lacks_objects && !each.can_do_without;
        for inner in each.folders().filter_map(|folder| all.get(folder)) {
            let given = self.weigh(inner, all, false);
            lacks_objects |= given != Yield::All;
            is_blocked |= given == Yield::None && inner.is_component;
        }
        let given = if is_blocked || (lacks_objects && each.needs_every_object && !is_top) {
            Yield::None
        } else if lacks_objects {
            Yield::Some
        } else {
            Yield::All
        };
        self.yields.insert(folder, given);
        given
    }
}
