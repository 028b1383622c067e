//! Spans, findings, fixes and gaps: what every layer shares.

mod causes;
mod file;
pub mod finding;
mod gap;
mod identity;
pub mod indentation;
pub mod parallel;
pub mod path_names;
pub mod registry;
pub mod rule;
pub mod secrets;
mod sorted;
pub mod template_actions;
mod text;
pub mod words;

pub use causes::Causes;
pub use file::{FileId, Origin, Position, SUPPRESSION_MARK, SourceFile, Span};
pub use finding::{Edit, Finding, Fix, Ignore, Subject};
pub use gap::{Gap, GapReason, Hides};
pub use identity::Identity;
pub use rule::{Level, Rule, UnknownRule};
pub use sorted::{CollectMap, SortedMap, sorted_unique};
pub use text::{Str, WordSet};
