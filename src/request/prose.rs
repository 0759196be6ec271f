//! The sentences that several commands share.

use std::fmt::{self, Formatter};

use super::Side;
use super::drawing::Drawing;
use caniwin_core::values::Outcome;
use caniwin_prove::proof::{Evidence, Standing};
use caniwin_solve::{Move, Position};

/// What the score of a position stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scoring {
    Margin,
    SharedTotal,
}

impl Scoring {
    pub fn of(position: &Position) -> Self {
        if position.shares_a_total() { Self::SharedTotal } else { Self::Margin }
    }

    /// The answer in a sentence, from the outcome for `starter`.
    pub fn headline(self, starter: Side, outcome: Outcome, score: Option<i64>) -> String {
        let margin = margin(score);
        match (outcome, score) {
            (_, Some(total)) if self == Self::SharedTotal => format!("The total is {total}."),
            (Outcome::Win, _) => format!("{} player wins{margin}.", starter.title()),
            (Outcome::Loss, _) => format!("{} player wins{margin}.", starter.other().title()),
            (Outcome::Draw, Some(_)) => "Draw: the scores are equal.".into(),
            (Outcome::Draw, None) => "Draw: neither player can force a win.".into(),
        }
    }
}

/// ` by 3` in a scoring game, and otherwise nothing.
pub(super) fn margin(score: Option<impl Into<i128>>) -> String {
    score.map_or(String::new(), |score| format!(" by {}", score.into().unsigned_abs()))
}

/// Prints a line of play. `better` holds, for some of its moves, the win that they missed.
pub(super) fn print_line(
    f: &mut Formatter,
    starter: Side,
    line: &[(Move, Position)],
    better: &[Option<Move>],
) -> fmt::Result {
    let mut mover = starter;
    for (index, (choice, position)) in line.iter().enumerate() {
        let (player, drawing) = (mover.title(), Drawing::of(position));
        mover = mover.after(choice);
        let step =
            if drawing.is_some() { choice.without_result() } else { choice.leading_to(position) };
        write!(f, "  {}. {player}: {step}", index + 1)?;
        if let Some(Some(missed)) = better.get(index) {
            write!(f, "  (a mistake: {missed} wins)")?;
        }
        writeln!(f)?;
        drawing.iter().try_for_each(|drawing| write!(f, "{drawing:7}"))?;
    }
    Ok(())
}

/// Says how far a statement holds.
pub(super) fn print_evidence(f: &mut Formatter, evidence: &Evidence) -> fmt::Result {
    if evidence.standing != Standing::Proved {
        writeln!(f, "{}.", evidence.checked_on(&evidence.checked))?;
        return match evidence.proved_lengths {
            Some([low, high]) if low == high => {
                writeln!(f, "Proved for length {low}, with any items, and for no other.")
            }
            Some([low, high]) => writeln!(
                f,
                "Proved for lengths {low} to {high}, with any items, and for no others."
            ),
            None => writeln!(f, "Not proved: {}.", evidence.method),
        };
    }
    writeln!(f, "Proved for every input{}, {}.", evidence.setting, evidence.method)?;
    evidence.argument.iter().try_for_each(|step| writeln!(f, "  {step}"))
}
