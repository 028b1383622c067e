//! Why a fix was withheld, and what a change to the pools does not do, in words.

use std::fmt;

use crate::lint::fix::Withheld;
use crate::query::Remark;

impl fmt::Display for Withheld {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NotInFile => "the text is not written out at this place in a file",
            Self::OutsideRepository => "a link leads to a file outside the repository",
            Self::ChangedOnDisk => "the file has changed since it was read",
            Self::SignedBySops => "SOPS would refuse the changed file; make the edit with `sops`",
            Self::Shared => "an anchor or a variable gives the same text to another place",
            Self::ChangesMore => "it would change more than this field",
            Self::ChangesRender(name) => {
                return write!(
                    out,
                    "{name} would render otherwise, and not only in this field"
                );
            }
            Self::FindingStays => "it would not remove the finding",
            Self::NewFinding { rule, file } => {
                return write!(
                    out,
                    "it would cause a new {} finding in {file}",
                    rule.name()
                );
            }
            Self::LosesObjects => "some workload or pool could no longer be read",
            Self::NotTried => "too many other fixes failed to try this one",
        })
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NoScheduleAdded => "A NoSchedule taint evicts nobody: running pods stay, and only new ones are kept off.",
            Self::PreferNoScheduleAdded => "A PreferNoSchedule taint evicts nobody and keeps nobody off.",
            Self::LabelsChanged => "A change of labels evicts only the pods of a DaemonSet that no longer selects the node.",
            Self::NothingToRemove => "Removing a taint evicts nobody, and kubectl fails where the node does not have it.",
            Self::RoomLeft => "By the sum of their requests, the other pools have room for the workloads that move.",
Self::RoomUnknown => "The files do not show whether the other pools have room for all that moves. That takes a whole inventory with `count` and `allocatable`, and pods with requests.",
Self::UnknownImages(count) => return write!(out, "This brings in a new architecture, and it is unknown whether {} can run on it; --fetch looks that up.", crate::base::words::counted(*count, "image")),
Self::TaintRemoved => "Removing a taint evicts nobody.",
            Self::ValueReplaced => "To change a taint's value, kubectl needs --overwrite.",
        })
    }
}
