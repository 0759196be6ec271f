//! The traits that public types implement. A lost one fails to compile.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use caniwin::*;

macro_rules! implement {
    ([$($bounds:tt)+]: $($type:ty),+) => {
        const _: () = {
            const fn holds<T: $($bounds)+>() {}
            $(holds::<$type>();)+
        };
    };
}

implement!([Clone + Debug + Send + Sync]:
    Budget, Cancel, Counterexample, Coverage, Error, Evidence, Explanation, Inputs, Move, Part,
    Pattern, Periodicity, Position, Report, Rules, SelfPlay, Solution, Value, Verdict);
implement!([Copy + Debug + Send + Sync]:
    Candidate<'static>, DivisorGame, Engine, Entry, ErrorKind, Language, Outcome, Period, PickGame,
    PickPosition, Progress, Question, Row<'static>, Simd, Standing, Summary);
implement!([Send + Sync]: Search<DivisorGame>, Search<PickGame>, Strategy);
implement!([Send]: Solver);
implement!([Default]: Budget, Cancel, Coverage, DivisorGame, Engine, Question, Solver, Summary);
implement!([Display]: Coverage, Error, Move, Outcome, Part, Position, Value);
implement!([Eq]: Engine, Error, ErrorKind, Language, Period, Standing, Summary);
implement!([Eq + Hash]: Move, Outcome, Part, PickPosition, Position, Value);
implement!([Ord]: Outcome, Simd);
implement!([std::error::Error + From<std::io::Error>]: Error);
implement!([From<i64> + From<bool> + for<'a> From<&'a str>]: Value);
implement!([FromIterator<i64> + FromIterator<Value>]: Value);
implement!([Game<Position = i64, Move = i64>]: DivisorGame);
implement!([Game<Position = PickPosition, Move = u32>]: PickGame);

#[cfg(feature = "plot")]
implement!([Copy + Debug + Eq + Send + Sync]: Canvas);
#[cfg(feature = "plot")]
implement!([Send + Sync]: Picture);
