//! From a project to the findings that are shown: rules, source lines, suppressions, the baseline and fixes.

mod baseline;
mod coverage;
pub mod fix;
pub mod fix_safety;
mod judge;
mod outcome;
mod run;
mod shared_causes;
mod since;
mod source_lines;
mod suppression;

pub use baseline::{Baseline, BaselineError};
pub use coverage::{Coverage, CoverageGap};
pub use outcome::{Outcome, Summary};
pub use run::{lint, lint_change};
pub use shared_causes::gather;
pub use since::{Base, Since, UnjudgedLine};
pub use suppression::comment_for;
