//! `input`, `output` and `first maximises score`, which speak of the rules as a whole.

use crate::arithmetic::Arith;
use crate::contest::{Piece, pieces};
use crate::diagnostic::{Checked, Span};
use crate::syntax::{Contest, Statement};
use crate::{Expr, Layout, Mistake, MoveRule, Objective, Op, Output, Program, Type, Verdicts};
use caniwin_core::values::Outcome;

pub(super) fn add(program: &mut Program, statements: &[Statement]) -> Checked<()> {
    for statement in statements {
        let Statement::Contest(statement, span) = statement else { continue };
        let is_repeated = match statement {
            Contest::Input(template) => {
                let layout = Layout::parse(template, program).map_err(|cause| span.error(cause))?;
                program.format.input.replace(layout).is_some()
            }
            Contest::Words(words) => {
                let output = Output::of_words(words, program).map_err(|cause| span.error(cause))?;
                program.format.output.replace(output).is_some()
            }
            Contest::Total => match Output::Total.objection(program) {
                Some(cause) => return Err(span.error(cause)),
                None => program.format.output.replace(Output::Total).is_some(),
            },
            Contest::Objective(objective) => {
                share_the_total(program, *objective, *span)?;
                program.objective.replace(*objective).is_some()
            }
        };
        if is_repeated {
            return Err(span.error(Mistake::RepeatedStatement));
        }
    }
    Ok(())
}

/// Makes each score a gain for the player who pushes the total up, and a loss for the other.
fn share_the_total(program: &mut Program, objective: Objective, span: Span) -> Checked<()> {
    if !program.scores() {
        return Err(span.error(Mistake::ObjectiveWithoutScore));
    }
    // The mover's sign is first × (1 - 2 × turn).
    let first = if objective == Objective::Maximise { 1 } else { -1 };
    let turn = Expr::new(Op::Turn, [], Type::Int, span);
    let swing = Expr::arith(Arith::Mul, Expr::int(2 * first, span), turn, span);
    let mover = Expr::arith(Arith::Sub, Expr::int(first, span), swing, span);
    let signed = |score: &mut Expr, sign: Expr| {
        *score = Expr::arith(Arith::Mul, score.clone(), sign, score.span);
    };
    for score in program.moves.iter_mut().flat_map(|rule| &mut rule.score) {
        signed(score, mover.clone());
    }
    if let (Some(payoff), Objective::Minimise) = (&mut program.payoff, objective) {
        signed(payoff, Expr::int(-1, span));
    }
    program.uses_turn = true;
    Ok(())
}

impl Output {
    pub fn of_words(words: &[impl AsRef<str>], program: &Program) -> Result<Self, Mistake> {
        let mut words = words.iter().map(|word| word.as_ref().trim().to_owned());
        let is_plain = |word: String| !word.is_empty() && !word.contains(char::is_control);
        if !words.clone().all(is_plain) {
            return Err(Mistake::UnprintableWord);
        }
        match (words.next(), words.next(), words.next(), words.next()) {
            (Some(win), Some(loss), draw, None)
                if win != loss || pieces(&win).contains(&Piece::Score) =>
            {
                let output = Self::Words(Verdicts { win, loss, draw });
                output.objection(program).map_or(Ok(output), Err)
            }
            _ => Err(Mistake::WrongWords),
        }
    }

    /// Why these rules can't have it.
    pub fn objection(&self, program: &Program) -> Option<Mistake> {
        match self {
            Self::Total if !program.scores() => Some(Mistake::TotalWithoutScore),
            Self::Total => None,
            Self::Words(verdicts) => {
                [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().find_map(|outcome| {
                    verdicts
                        .pieces(outcome)
                        .into_iter()
                        .find_map(|piece| piece.objection(outcome, program))
                })
            }
        }
    }
}

impl Piece {
    /// Why the word for `outcome` can't have it.
    fn objection(self, outcome: Outcome, program: &Program) -> Option<Mistake> {
        match self {
            Self::Text(_) => None,
            Self::Score => (!program.scores()).then_some(Mistake::ScoreInWordWithoutScore),
            Self::Variable(name) => {
                let has_it = |rule: &MoveRule| rule.variables.iter().any(|it| *it.0 == name);
                if !program.moves.iter().all(has_it) {
                    Some(Mistake::NoSuchLoopVariable(name))
                } else {
                    (outcome != Outcome::Win).then_some(Mistake::MoveInOtherWord(name))
                }
            }
        }
    }
}
