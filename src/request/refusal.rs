//! What can be wrong with a request, and its wording. The readers in `words/` word what is wrong
//! at a place in an input.

use caniwin_core::runtime::Error;
use caniwin_lang::Value;

caniwin_core::worded! {
    #[derive(Debug)]
    pub(super) enum Refusal {
        // Games.
        UnknownGame(name: String, advice: String) => "unknown game `{name}`: {advice}";
        NoGame => "no game is given: `caniwin games` lists them";
        EmptyPart => "each `+` must be followed by a part of the sum";
        InputForGame(word: String) =>
            "expected a game, but `{word}` is an input; rules on the command line follow -e";
        UnknownFamily => "the families are octal:CODE, hex:CODE, subtract:SET and value:TEXT";
        TooManyCodes(name: String, most: usize) => "`{name}` stands for more than {most} games";
        EmptyCode => "the code has no digits";
        OpenDigits => "only `period` takes `?` for digits, after the point";
        NoOctalCode => "a code is `0.` or `4.` and then digits from 0 to 7, such as 0.77";
        NoHexadecimalCode =>
            "a code is `0.`, `4.`, `8.` or `C.` and then digits from 0 to F, such as 0.3F";
        NoAmounts => "the amounts must be one or more numbers from 1 up, such as 2,3,5";
        MisereScore(name: String) => "scoring can't go with misère play, and {name} is scored";
        MisereValue => "a value is one of normal play, so it can't go with misère play";
        ExtraInput(extra: Value) => "{extra:#} is one input too many";
        NameAndRules => "give a name or rules, not both";
        NoTurn(turn: u8) => "turn is 0 or 1, not {turn}";
        Unreadable(name: String, cause: String) => "cannot read {name}: {cause}";
        FileNotHeld(name: String) => "the request does not hold the file {name}";

        // Tables.
        NoPlaceForUnknown =>
            "a summary or a b-file has no place for an unknown row, so it can't keep going";
        NeedsSummary => "`sum`, `copies`, `unordered` and `mod` go with `summary`";
        NoSequence(need: &'static str) => "a b-file holds one sequence, so it needs {need}";
        UnnamedColumn(column: String) =>
            "a column is written NAME=EXPR, but `{column}` has no name";
        ColumnTwice(name: String) => "the table already has a column called {name}";
        GapInSequence(last: i64, index: i64) =>
            "a b-file needs consecutive indices, but after {last} the next row is {index}";
        RowsOfSummary =>
            "a summary has no rows, so it takes no `only`, `genus`, `value`, `column` or `format`";
        MembersOfSummary => "a summary takes no `members`: name them in `where`";
        NoModulus => "the modulus must be at least 1";
        NeedsCopies => "`unordered` goes with `copies`";
        NoCopies => "a sum needs at least one copy";
        ValuesOfCopies => "`copies` counts outcomes, so it takes no `grundy` or `remoteness`";

        // Periods and quotients.
        NoHeaps => "the limit must be at least 1";
        SequenceOfQuotients => "a b-file holds one sequence, and a quotient has no one number";
        TooManyGames(most: u64) => "a family has at most {most} games";

        // Formulas and checks.
        TwoFiles => "a response has one file: the picture or the queries";
        FormulaOfBoth => "a formula is for the Grundy value or for the score, not both";
        NeedsEmit => "`main` goes with `emit`";
        #[cfg_attr(not(feature = "plot"), allow(dead_code))]
        NoAutomaton => "no automaton was proved for this game, so there is none to draw";
        ClaimOfBoth => "a claim is the Grundy value or the score, not both";
        NeedsClaim => "`grundy` and `score` go with a claim";
        FunctionNotAlone => "a function is checked alone, with no claim, strategy or program";
        NotOneCandidate => "give exactly one of a claim, a strategy and a program";
        NeedsProgram => "`input` and `output` go with a program";

        // Contests and play.
        InLayout(cause: String) => "in the layout of the input: {cause}";
        InOutput(cause: String) => "in the words of the output: {cause}";
        NoLayout =>
            "the layout of the contest's input is not known: add a line like `input \"t: n / \
             a[n]\"` to the rules";
        CountOfCases => "the count must be from 1 to 10 million";
        OneCaseOnly =>
            "this input holds one case: begin its layout with `t:`, or use a seed for each";
        IllegalMove(number: usize, position: String) => "move {number} is not legal at {position}";
    }
}

impl From<Refusal> for Error {
    #[cold]
    fn from(refusal: Refusal) -> Self {
        Self::input(refusal.to_string())
    }
}
