//! The ways in which an operation of the rule language fails, and their wording.

use caniwin_core::runtime::ErrorCode;

caniwin_core::worded! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Fault {
        Overflow => "the result overflows 64 bits";
        DivisionByZero => "division by zero";
        NegativeExponent => "the exponent is negative";
        NegativeShift => "the shift is negative";
        RootOfNegative => "`isqrt` of a negative number";
        PopcountOfNegative => "`popcount` of a negative number";
        DigitsOfNegative => "`digits` of a negative number";
        BaseBelowTwo => "a base is at least 2";
        V2OfZero => "`v2(0)` is undefined";
        DivisorsBelowOne => "`divisors` needs a number from 1 up";
        FactorsBelowOne => "`factors` needs a number from 1 up";
        NoItems => "there is no smallest or largest item of an empty collection";
        TooManyItems => "a list or a set has at most 10 million items";
        ZeroStep => "the step of a slice is zero";
        OffTheBoard => "the cell is off the board: test it with `inside` first";
        OtherNeighbours => "a cell has 4, 6 or 8 neighbours";
        NoDirection => "a ray needs a direction, but both of its steps are 0";
        WrittenOutside => "one of these indices is outside the list";
        WrittenTwice => "an earlier assignment of this move writes one of these places too";
        RaggedRows => "rows of different lengths have no one width";
        NotACell => "a cell is a row and a column";
        NotAnEdge => "an edge is a pair of vertices";
        NegativeVertex => "vertices are numbers from 0 up";
        NoSuchVertex => "the graph has no such vertex";
        NegativeMember => "sets hold numbers from 0 up";
        /// Authors differ on whether such a start counts, so neither meaning is guessed.
        StartNotWithin =>
            "one of the starts is not in the last argument, WITHIN: leave it out of \
             the starts, or add it to WITHIN if paths may begin there";
        TooManyEdges => "a graph has at most 10 million edges";
        NegativeGraphSize => "a graph's size can't be negative";
        CycleTooShort => "a cycle has at least 3 vertices";
        NoPetersenGraph => "a Petersen graph needs n from 3 up, and a step in 1..n - 1";
        FamilyWithoutDirection => "of the named graphs, only a path and a cycle have a direction";
        NoSuchPlayer => "the player is 0 or 1, as `turn` is";
        UnlistableOptions =>
            "the moves of this value can't be listed: it has over 100,000, or is not \
             as `value` prints it";
    }
}

impl Fault {
    pub fn code(self) -> Option<ErrorCode> {
        match self {
            Self::Overflow => Some(ErrorCode::Overflow),
            Self::TooManyItems => Some(ErrorCode::TooManyItems),
            _ => None,
        }
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        fault.to_string()
    }
}
