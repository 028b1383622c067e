//! Files, spans, findings and fixes. This layer imports no other.

mod encoding;
mod file;
mod finding;
pub mod paths;
mod rule;
mod store;
pub mod words;

pub use file::{FileId, Origin, Position, SourceFile, Span};
pub use finding::{Edit, Fatal, Finding, Ignore, Level, Skipped, Subject};
pub use rule::Rule;
pub use store::{ReadError, Sources};

/// Most keys and values are short enough to be stored without a heap allocation.
pub type Str = compact_str::CompactString;
