//! The ways in which an operation of the rule language fails, and their wording.

use std::fmt;

use caniwin_core::runtime::ErrorCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    NegativeShift,
    RootOfNegative,
    PopcountOfNegative,
    DigitsOfNegative,
    BaseBelowTwo,
    V2OfZero,
    DivisorsBelowOne,
    FactorsBelowOne,
    NoItems,
    TooManyItems,
    ZeroStep,
    OffTheBoard,
    RaggedRows,
    NotACell,
    NotAnEdge,
    NegativeVertex,
    NoSuchVertex,
    VertexBeyondSets,
    /// Authors differ on whether such a start counts, so neither meaning is guessed.
    StartNotWithin,
    TooManyEdges,
    NegativeGraphSize,
    CycleTooShort,
    NoPetersenGraph,
    FamilyWithoutDirection,
    NoSuchPlayer,
    UnlistableOptions,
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

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overflow => "the result overflows 64 bits",
            Self::DivisionByZero => "division by zero",
            Self::NegativeExponent => "the exponent is negative",
            Self::NegativeShift => "the shift is negative",
            Self::RootOfNegative => "`isqrt` of a negative number",
            Self::PopcountOfNegative => "`popcount` of a negative number",
            Self::DigitsOfNegative => "`digits` of a negative number",
            Self::BaseBelowTwo => "a base is at least 2",
            Self::V2OfZero => "`v2(0)` is undefined",
            Self::DivisorsBelowOne => "`divisors` needs a number from 1 up",
            Self::FactorsBelowOne => "`factors` needs a number from 1 up",
            Self::NoItems => "there is no smallest or largest item of an empty collection",
            Self::TooManyItems => "a list has at most 10 million items",
            Self::ZeroStep => "the step of a slice is zero",
            Self::OffTheBoard => "the cell is off the board: test it with `inside` first",
            Self::RaggedRows => "rows of different lengths have no one width",
            Self::NotACell => "a cell is a row and a column",
            Self::NotAnEdge => "an edge is a pair of vertices",
            Self::NegativeVertex => "vertices are numbers from 0 up",
            Self::NoSuchVertex => "the graph has no such vertex",
            Self::VertexBeyondSets => {
                "sets hold 0..4095, so larger vertices can only be looped over, counted \
                 or tested with `in`"
            }
            Self::StartNotWithin => {
                "one of the starts is not in the last argument, WITHIN: leave it out of \
                 the starts, or add it to WITHIN if paths may begin there"
            }
            Self::TooManyEdges => "a graph has at most 10 million edges",
            Self::NegativeGraphSize => "a graph's size can't be negative",
            Self::CycleTooShort => "a cycle has at least 3 vertices",
            Self::NoPetersenGraph => "a Petersen graph needs n from 3 up, and a step in 1..n - 1",
            Self::FamilyWithoutDirection => {
                "of the named graphs, only a path and a cycle have a direction"
            }
            Self::NoSuchPlayer => "the player is 0 or 1, as `turn` is",
            Self::UnlistableOptions => {
                "the moves of this value can't be listed: it has over 100,000, or is not \
                 as `value` prints it"
            }
        })
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        fault.to_string()
    }
}
