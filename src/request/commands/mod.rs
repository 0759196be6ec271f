//! One file for each command: its request, how that is answered, and the answer's keys and text.

mod check;
mod contest;
mod explain;
mod games;
mod pattern;
mod period;
mod play;
#[cfg(feature = "plot")]
mod plot;
mod script;
mod solve;
mod summary;
mod table;
mod value;

pub use check::{CheckAnswer, CheckRequest};
pub use contest::{ContestOptions, GenAnswer, GenRequest, JudgeAnswer, JudgeRequest};
pub use explain::{ExplainAnswer, ExplainRequest, SelfPlayAnswer};
pub use games::{GamesAnswer, GamesRequest};
pub use pattern::{PatternAnswer, PatternRequest};
pub use period::{PeriodAnswer, PeriodRequest, PeriodsAnswer};
pub(crate) use period::{PeriodColumns, PeriodRow, VisitPeriod};
pub use play::{Ask, Hint, MoveId, Offer, PlayAnswer, PlayRequest, Prospect, Side};
#[cfg(feature = "plot")]
pub use plot::{PlotAnswer, PlotRequest};
pub use script::Script;
pub use solve::{SolveAnswer, SolveRequest};
pub use summary::SummaryAnswer;
pub use table::{TableAnswer, TableRequest};
pub use value::{ValueAnswer, ValueRequest};
