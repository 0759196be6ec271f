//! All that can be wrong at a place in the rules, and its wording.
//!
//! Help that depends on more than a mistake's values is in the `advice` of the parser and of the
//! checker.

use std::sync::Arc;

use super::{Alphabet, Fault, Type, Value};
use caniwin_core::values::partisan::Flaw;

caniwin_core::worded! {
    #[derive(Debug)]
    pub enum Mistake {
        // Tokens.
        TooLong(source: String) => "{source} is larger than 1 MiB";
        NotUtf8(line: usize) => "line {line} is not UTF-8", help "save the file as UTF-8";
        StrayCharacter(character: char) => "unexpected character {character:?}";
        ForeignCharacter(character: char) => "unexpected character `{character}`";
        ForeignOperator(symbol: String) => "`{symbol}` is not an operator here";
        CaretAsPower(power: String, xor: String) => "`^` is xor, not a power",
            help "write `{power}` for a power, or `{xor}` for xor";
        Unopened(bracket: String) => "this `{bracket}` closes nothing";
        Unclosed(bracket: String) => "this `{bracket}` is never closed";
        UnclosedQuote => "this quote is never closed";
        UnknownEscape(letter: char) => "unknown escape `\\{letter}`";
        NotOneCharacter => "single quotes hold one character",
            help "text is written in double quotes";
        NotANumber => "this is not a number", help "a product needs `*`: `2 * x`";
        LeadingZero => "a number can't start with 0";
        LargeNumber => "this number does not fit in a signed 64-bit integer";

        // Syntax.
        Unexpected(wanted: String, found: String) => "expected {wanted}, but found {found}";
        Reserved(word: String) => "expected a name, but `{word}` is a reserved word";
        TooDeep(most: usize) => "rules may nest at most {most} deep";
        EmptyParentheses => "`()` holds nothing";
        BareList => "several values need brackets around them",
            help "write a list, as in `x in [2, 3, 5]`";
        NoStatement(word: String) => "a statement can't start with `{word}`";
        EndingWithoutPlayer => "an ending must say who wins or loses",
            help "write `mover wins if …` for the player who has just moved, `next wins if …` for \
                  the player about to move, or `first` or `second`; likewise with `loses`";
        SecondsObjective => "the second player does the opposite of the first",
            help "write `first maximises score` or `first minimises score`";

        // Names and calls.
        Unknown(noun: &'static str, name: String) => "unknown {noun} `{name}`";
        Redeclared(name: String) => "`{name}` is already declared";
        Twice(name: String, verb: &'static str) => "`{name}` is {verb} twice";
        DeclaredLater(name: String) => "`{name}` is used before it is declared",
            help "declare names before their use; a shorthand can't use itself";
        Uncalled(function: String) => "`{function}` is a function: call it as `{function}(…)`";
        NotAFunction(name: String) => "`{name}` is a value here, not a function";
        ArgumentCount(function: String, counts: String, plural: &'static str, given: usize) =>
            "`{function}` takes {counts} argument{plural}, not {given}";
        OtherArguments(function: String, first: Type) =>
            "`{function}` takes other arguments after {first}";
        NotRows(function: String, found: Type) =>
            "`{function}` needs a board or a grid, but this is {found}";
        WrongItems(function: String, wanted: &'static str, item: Type) =>
            "`{function}` needs {wanted}, but each item is {item}";
        CellsOrVertices =>
            "on a grid, this may be what some cells hold, or vertices that its rows join",
            help "for cells, list them here: `[cell for cell in cells(b) if b[cell] == 1]`; \
                  for vertices, give the rows as pairs: `[(u, v) for u, v in b]`";
        TooManyOperations => "these rules expand to more than a million operations";

        // Types.
        WrongType(wanted: Type, found: Type, or_text: &'static str) =>
            "expected {wanted}, but this is {found}{or_text}";
        NotACollection(found: Type) => "expected a list, a set or a range, but this is {found}";
        WrongOperands(left: Type, right: Type) => "this operator can't combine {left} and {right}";
        WrongMembers(found: Type) => "a set holds integers, but this one is given {found}";
        LargeTuple => "a tuple holds at most 1000 values";
        TupleIndex(last: usize) => "this tuple's index must be a literal in 0..{last}";
        GraphIndex => "a graph has no index", help "the vertices next to v are `neighbours(g, v)`";
        RowsAsCells => "a loop over a board gives its rows",
            help "its cells are `for r, c in cells(b)`";
        TooManyNames(item: Type, names: usize) =>
            "each item is {item}, so it can't fill {names} names";

        // Characters.
        NotInAlphabet(character: String, name: Arc<str>, alphabet: Alphabet) =>
            "{character} is not in the alphabet of `{name}`",
            help "`{name}` holds only the characters {alphabet}";
        DigitAsCell(name: Arc<str>, digit: i64) =>
            "the cells of `{name}` are characters, and {digit} is a number",
            help "write '{digit}', or keep numbers in a `grid` or `list`";
        CellAsNumber(name: Arc<str>) => "the cells of `{name}` are characters, not numbers",
            help "a digit's value is `cell - '0'`, and the digit of d is `'0' + d`; \
                  or keep numbers in a `grid` or `list`";
        CellAsScore(name: Arc<str>) => "this score is a character of `{name}`",
            help "subtract '0' for a digit's value, or keep numbers in a `grid` or `list`";

        // Declarations.
        TooManyDeclarations => "rules may declare at most 1000 parameters and fields";
        Unstorable(name: String, value: Type) => "{name} can't hold {value}";
        RangeOfBoolean => "a boolean has no range";
        RangeOfState => "a range can't depend on state",
            help "use a `param`, or an `if` in the move";
        ParameterOfState => "a parameter can't depend on state", help "declare it with `state`";
        TurnBeforePlay => "`turn` has no meaning before play starts";
        AlphabetWithoutText => "only a `text` or a `board` has an alphabet",
            help "say which this is, as in `state s: text in \"RB\"`";
        EmptyAlphabet => "an alphabet needs a character";

        // Moves, and the rules as a whole.
        NotAField(name: String) => "`{name}` is not a field, so a move can't change it",
            help "what changes in play is declared with `state`";
        WrittenTwice(field: String) => "this move writes `{field}` twice",
            help "every expression sees the position before the move, so join the two";
        JoinedSign(sign: String, verb: &'static str) => "`={sign}` may be meant in two ways",
            help "write `{sign}=` to {verb}, or `= {sign}x`, with a space, to set the field";
        TooManyAssignments => "a move makes at most 1000 assignments";
        TooManyBesideCollection(most: usize) =>
            "a move that writes a collection of places makes at most {most} assignments to that field";
        RowBesideCollection => "a move that writes a collection of places can't write whole rows",
            help "give the cells as pairs, such as `b[[(r, c) for c in 0..width(b) - 1]] = '.'`";
        EarlyInto => "`into` comes after every `state` is declared";
        IntoWith(obstacle: &'static str) => "`into` can't go with {obstacle}",
            help "sums need rules with no ending, scoring or `again`";
        ScoringWith(obstacle: &'static str) => "scoring can't go with {obstacle}",
            help "a scoring game ends when no move is left, and the higher score wins";
        SecondPayoff => "there is already a payoff", help "add the two in one statement";
        NoMove => "these rules have no move",
            help "a game needs at least `state n in 0..` and `move n -= 1`";

        // Contests.
        RepeatedStatement => "the rules already have such a statement";
        ObjectiveWithoutScore => "these rules have no `score` or `payoff`";
        TotalWithoutScore => "only a scoring game has a total";
        UnprintableWord => "a word can't be empty, or span lines";
        WrongWords => "give different words for a win and a loss, and perhaps one for a draw";
        NoCountOfCases => "the count of cases comes first, with a name that is no input";
        CountAndUntil => "cases are counted or read `until` something, not both";
        NoNumberToEndWith => "`until 0` needs cases that start with a named number";
        ParentsOfNoTree => "`as parents` comes after a tree, as in `p[n - 1] as parents`";
        ScoreInWordWithoutScore => "a word has `{{score}}`, but the rules have no score";
        MoveInOtherWord(name: String) => "only the word for a win can have `{{{name}}}`, as only a win has a winning move";
        NoSuchLoopVariable(name: String) => "a word has `{{{name}}}`, but not every move has a loop variable of that name",
            help "write `{{` for a brace";
        CasesAsLength => "the count of cases can't be a length too";
        NothingRead(inputs: String) =>
            "it reads no input of the game for a case: its inputs are {inputs}";
        NotAnInput(name: String, inputs: String) =>
            "`{name}` is no input of the game: its inputs are {inputs}";
        FixedByRules(name: String) => "`{name}` has its value in the rules, so it can't be read";
        WrongSizes(name: String, kind: String, example: &'static str) =>
            "{name} is {kind}, so it is written like `{name}{example}`";
        UnclosedLength => "a `[` is not closed";
        NotALength(text: String) => "`{text}` is no length";
        IntricateLength => "a length is made of names, numbers, `+`, `-`, `*` and `//`";
        UnreadLength(name: String) => "`{name}` must be read before it is used as a length";
        TwoSizes(first: String, second: String, name: Arc<str>) =>
            "`{first}` and `{second}` are no inputs, and either could be the size of {name}";

        // Strategies, columns and written values.
        NotOfMove(name: String) => "`{name}` is no loop variable or field";
        VariableNotSetOnce(name: String) => "a loop variable is set once, as `{name} = …`";
        WinningWithoutName => "`winning` takes the name of a loop variable or of a field";
        WinningOutsideColumn => "`winning` only has a meaning in a column of a table, or in its sum";
        NotAValue(flaw: Flaw) => "{flaw}";

        // In play.
        Failed(fault: Fault) => "{fault}";
        OutOfRange(index: i64, len: usize) =>
            "the index {index} is out of range for a list of {len}";
        OffTheBoard(line: &'static str, index: i64, measure: &'static str, len: usize) =>
            "{line} {index} is off the board, whose {measure} is {len}";
        NotAMember(item: i64) => "sets hold numbers from 0 up, so not {item}";
        UnfitRow(row: Value) => "the row {row:#} doesn't fit the loop's names";
        CellWrittenTwice(indices: String) => "this move writes the cell at index {indices} twice";
        Ragged(flaw: String) => "a board is a rectangle, but {flaw}";
    }
}

impl Mistake {
    /// `counts` are the numbers of arguments that `function` takes.
    pub(crate) fn argument_count(function: &str, counts: &[usize], given: usize) -> Self {
        let plural = if counts == [1] { "" } else { "s" };
        let counts: Vec<String> = counts.iter().map(usize::to_string).collect();
        Self::ArgumentCount(function.into(), counts.join(" or "), plural, given)
    }
}
