//! Why there is no formula, period, count or verdict, and the wording of that.

use caniwin_core::runtime::{Error, ErrorKind};

caniwin_core::worded! {
    #[derive(Debug)]
    pub(crate) enum Refusal {
        // Formulas.
        NoFeatures(kind: String, name: String) =>
            "no formula is over {kind}, so {name} needs a value";
        NothingFree => "a formula needs an input that is left out or given a range";
        MovesUntried =>
            "the first player wins by a proved formula, but there are too many moves to try them \
             all";
        MovesUnlisted => "the first player wins by a proof, but has too many winning moves to list";

        // Periods and quotients, of which `what` is one.
        OfSum(what: &'static str) => "{what} belongs to one game, not to a sum";
        NoFreeHeap(what: &'static str, game: String, count: usize) =>
            "{what} needs one integer field left out and the others given, but {game} has \
             {count} left out";
        HeapGiven(what: &'static str, name: String) =>
            "{what} covers every {name}, so give it no value; `--limit` says how many to compute";
        HeapsSkipped(name: String) =>
            "a period needs every value of {name}, but `require` skips some";
        HeapSkipped(name: String, heap: i64) =>
            "a quotient needs every value of {name}, but `require` skips {heap}";
        HeapsDiffer(name: String) =>
            "a quotient needs heaps that differ only in {name}, but another field starts from it";
        LateFirstHeap(first: u64) =>
            "a misère quotient counts heaps from 0, but the least here is {first}";

        // Contests.
        TotalOfFormula =>
            "a formula gives the margin, but this contest wants a total: `judge` gives that";
        MoveOfFormula =>
            "a formula names no winning move, but this contest wants one: `judge` gives that";
        NoMoveMade => "the output names the winning move, but this game is won with no move made";
        DrawAt(inputs: String) =>
            "{inputs} is a draw, but `output` has no word for one: add a third, which may repeat \
             the second";
        DrawInRules =>
            "the rules have a draw, but `output` has no word for one: add a third, which may \
             repeat the second";
        NoFormulaForDraws => "no formula was found for the draws, which have a word of their own";
        ReadButFixed(name: String) =>
            "{name} is in the contest's input, so the formula needs it to be left free";

        // Checks.
        StrategyOnSum(position: String) =>
            "a strategy speaks of one part, but play has reached the sum {position}";
        AmbiguousStrategy(position: String, first: String, second: String) =>
            "at {position}, the strategy could mean {first} or {second}: set more loop \
             variables, or the fields";
        ProgramsShareSpent => "the program has had its share of time";

        // Counts.
        TooManyCopies => "unordered sums are counted for up to 131,072 copies";
        TooManyDigits => "this count has over a million digits: ask for it with `--mod`";
        TooManyValues(values: u128) => "a count of each of {values} Grundy values is out of reach";
    }
}

impl From<Refusal> for Error {
    #[cold]
    fn from(refusal: Refusal) -> Self {
        let kind = match refusal {
            Refusal::MovesUntried
            | Refusal::MovesUnlisted
            | Refusal::ProgramsShareSpent
            | Refusal::TooManyCopies
            | Refusal::TooManyDigits => ErrorKind::Time,
            Refusal::TooManyValues(_) => ErrorKind::Memory,
            _ => ErrorKind::Input,
        };
        Self::new(kind, refusal.to_string())
    }
}
