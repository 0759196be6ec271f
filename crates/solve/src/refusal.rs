//! Why a question about positions has no answer, and the wording of that.

use caniwin_core::runtime::{Error, ErrorCode, ErrorKind};
use caniwin_lang::{Interval, Value};

caniwin_core::worded! {
    #[derive(Debug)]
    pub enum Refusal {
        // Inputs.
        Missing(name: String, usage: String) => "the input {name} is missing: {usage}";
        RangeForOne(name: String, range: Interval) =>
            "{name} is the range {range}: give one value, or use `table`";
        LengthOfNumber(name: String) => "{name} is one number, so it has no length";
        NothingInBounds(name: String) => "the rules allow no value of {name} within its bounds";
        MembersWithoutRange(name: String) => "`{name}` has members, but is no input with a range";
        NoneAllowed(tried: String) =>
            "the rules allow none of the inputs tried ({tried}): give values or ranges that they \
             do";
        NoneSolved =>
            "none of the inputs tried is allowed by the rules and by any layout, and quick to \
             solve: give values or ranges that are";
        NoIntegerInSum => "this sum has no integer input for an expression to use";
        WinningOfOther(name: String, other: Value) =>
            "`winning` lists integers, but {name} is {other:#}";
        IllegalMove(typed: String, position: String) =>
            "`{typed}` is not a legal move at {position}";
        IllegalMoveBecause(typed: String, position: String, objection: String) =>
            "`{typed}` is not a legal move at {position}: {objection}";

        // Questions that the rules have no answer to. `what` is in the plural.
        Obstacle(what: &'static str, name: String, obstacle: String) =>
            "{what} need rules with no ending or scoring, but {name} has {obstacle}";
        NoNimbers(what: &'static str, name: String, obstacle: String, advice: &'static str) =>
            "{what} need rules with no ending, `turn` or scoring, but {name} has \
             {obstacle}{advice}";
        MovesAgain(what: &'static str, name: String) =>
            "{what} need players who alternate, but {name} has `again`";
        MixedPlay(name: String) => "a sum can't mix misère and normal play, and {name} is normal";
        MisereGrundy =>
            "this needs Grundy values, and so normal play; `solve` and the rows of `table` give \
             misère Nim values";
        MisereValue(name: String) => "values need normal play, but {name} is in misère play";
        CyclicValue => "this needs a value with no cycle";
        RemotenessOfScore =>
            "remoteness needs a game that is played for a win, but this one is played for a score";
        NoScore(name: String) => "{name} is not played for a score";
        FormulaOfSum => "formulas and checks are about one game, not a sum";

        // Contests.
        CasesOfSum => "cases are of one game, not a sum: `input` can make one of its field";
        ValueForParts(name: String) =>
            "{name} is read once for each part, so it takes no single value";
        Unread(name: String) => "{name} needs a value, since it is not in the contest's input";
        DrawWithoutWord(inputs: String, win: String, loss: String) =>
            "the game is a draw at {inputs}, and the output has no word for that. Give a third \
             word, as in `output {win:?}, {loss:?}, \"Draw\"`, or {loss:?} again if a draw is \
             printed as a loss";

        // Settings and limits.
        UnknownEngine(name: String) => "there is no engine `{name}`";
        NoCheckpoint =>
            "only the heap engine keeps a checkpoint: it finds outcomes and Grundy values of \
             subtraction games, and in normal play of octal games and Grundy's game";
        CheckpointOfSeveral => "a checkpoint holds one game, with one value for each parameter";
        ScoreOverflow => "the total score overflows 64 bits";
        TotalOverflow => "a player's total overflows 64 bits";
        TooManyRows(rows: f64) =>
            "this count would go through {rows:.1e} rows, as no period, histogram or proved \
             automaton gives it";
    }
}

impl From<Refusal> for Error {
    #[cold]
    fn from(refusal: Refusal) -> Self {
        let (kind, code) = match refusal {
            Refusal::ScoreOverflow | Refusal::TotalOverflow => (ErrorKind::Rules, None),
            Refusal::TooManyRows(_) => (ErrorKind::Time, None),
            Refusal::CyclicValue => (ErrorKind::Input, Some(ErrorCode::Cycle)),
            _ => (ErrorKind::Input, None),
        };
        Self::new(kind, refusal.to_string()).with_code(code)
    }
}
