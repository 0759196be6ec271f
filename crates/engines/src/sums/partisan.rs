//! Partisan sums in normal play. Values stand in for the parts that have one, and search does the rest.

use std::ops::ControlFlow;

use super::prospect::Prospect;
use super::search::{Flow, RowSearch, Sum};
use super::walk::Solved;
use super::{Fold, Games, OptionStack, Piece};
use crate::oracle::Description;
use crate::race::{Step, race};
use caniwin_core::runtime::work::MILLISECOND;
use caniwin_core::runtime::{Budget, Error, ErrorKind, Result, Stop, Threshold, Work};
use caniwin_core::values::partisan::{Form, Forms, Options, Player};

const FIRST_LAP: Threshold<Work> = Threshold { tuned: 4 * MILLISECOND, low: 1000 };
/// Values get this part of the work of search, since that of a large part is seldom finished.
const SHARE_OF_VALUES: Work = 3;
/// Two forms are added if the product of their weights is at most this. A sum can be that large.
const HEAVIEST_SUM: Threshold<u64> = Threshold { tuned: 64, low: 12 };
/// Search is no way to play a Nim heap larger than this.
const MOST_OPTIONS: u64 = 1 << 12;
const WORK_PER_TERM: Work = 60;

/// In a row, one atom comes first and the other terms follow in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Value(Form),
    Unknown(Piece),
}

impl Fold for Forms {
    type Value = Form;

    fn combine(&mut self, solved: Solved<Form>) -> Result<Form> {
        let mut options = Options::default();
        for player in Player::BOTH {
            options[player].reserve(solved.options(player).size_hint().0);
            for mut option in solved.options(player) {
                options[player].push(option.try_fold(Form::ZERO, |sum, part| self.add(sum, part))?);
            }
        }
        self.game(&mut options)
    }
}

#[derive(Clone, Copy)]
enum Way {
    Values,
    Search,
}

pub struct PartisanSums {
    pub games: Games<Forms>,
    search: RowSearch<Term>,
    budget: Budget,
}

impl PartisanSums {
    pub fn new(budget: &Budget) -> Self {
        let games = Games::new(budget, Forms::new);
        Self { search: RowSearch::new(games.share(), budget), games, budget: budget.clone() }
    }

    pub fn description() -> Description {
        Description::new(
            "sum (partisan values)",
            "canonical forms add, and stand in for the parts that have one",
        )
    }

    pub fn value(&mut self, terms: &[Term]) -> Result<Form> {
        let Totals { atom, rest } = totals(&mut self.games, terms)?;
        self.games.fold.add(atom, rest)
    }

    /// Whether `player` wins by starting, if that needs no more search.
    pub fn known(&mut self, terms: &[Term], player: Player) -> Result<Option<bool>> {
        let mut play = Play::new(&mut self.games);
        let wins = play.assess(terms.iter().copied(), player)?.wins;
        Ok(wins.or_else(|| self.search.known(&play.row, player)))
    }

    /// Neither way is always the cheaper: a heap of a million has small values and deep play, and a
    /// large board the opposite.
    pub fn wins(&mut self, terms: &[Term], player: Player) -> Result<bool> {
        if let Some(known) = self.known(terms, player)? {
            return Ok(known);
        }
        let unknown = terms.iter().filter_map(|term| match term {
            Term::Unknown(piece) => Some(*piece),
            Term::Value(_) => None,
        });
        let pieces: Vec<Piece> = unknown.collect();
        let (first_lap, mut lack_of_memory) = (FIRST_LAP.under(&self.budget), None::<Error>);
        let raced = race([Way::Values, Way::Search], first_lap, |way, lap| match way {
            Way::Values => match self.wins_by_values(terms, &pieces, player, lap) {
                Err(error) if error.kind() == ErrorKind::Memory => {
                    lack_of_memory = Some(error);
                    Ok(Step::Declined("the values don't fit in memory"))
                }
                found => Ok(Step::of(found?).map(Some)),
            },
            Way::Search => match self.wins_by_search(terms, player, lap) {
                Ok(found) => Ok(Step::of(found).map(Some)),
                Err(Stop::Failed(error)) if error.kind() != ErrorKind::Memory => Err(error),
                // Search has met a cycle or a wide heap, or has no room. Values are all that is left.
                Err(_) => Ok(Step::Done(None)),
            },
        })?;
        if let Some(wins) = raced.flatten() {
            return Ok(wins);
        }
        self.search = RowSearch::new(self.games.share(), &self.budget);
        lack_of_memory.map_or_else(|| wins_by_totals(&mut self.games, terms, player), Err)
    }

    /// `None` if the parts, or their sum, need more than their share of `lap`.
    fn wins_by_values(
        &mut self,
        terms: &[Term],
        pieces: &[Piece],
        player: Player,
        lap: Work,
    ) -> Result<Option<bool>> {
        if !self.games.solve_within(lap / SHARE_OF_VALUES, pieces)? {
            return Ok(None);
        } else if let Some(known) = self.known(terms, player)? {
            return Ok(Some(known));
        }
        self.games.within(lap / SHARE_OF_VALUES, |games| wins_by_totals(games, terms, player))
    }

    fn wins_by_search(
        &mut self,
        terms: &[Term],
        player: Player,
        lap: Work,
    ) -> Result<Option<bool>, Stop> {
        let searched = self.games.within(lap, |games| {
            let mut play = Play::new(games);
            if let Some(known) = play.assess(terms.iter().copied(), player)?.wins {
                return Ok(Ok(known));
            }
            let row = play.row.clone();
            match self.search.wins(&mut play, &row, player) {
                Err(Stop::Failed(error)) => Err(error),
                other => Ok(other),
            }
        });
        searched?.transpose()
    }
}

/// The sum of the atoms among some values, and the sum of the rest.
struct Totals {
    atom: Form,
    rest: Form,
}

fn totals(games: &mut Games<Forms>, terms: &[Term]) -> Result<Totals> {
    let mut values = Vec::with_capacity(terms.len());
    for &term in terms {
        values.push(match term {
            Term::Value(form) => form,
            Term::Unknown(piece) => games.value(piece)?,
        });
    }
    // Like terms come together, as they often cancel or simplify.
    values.sort_unstable();
    let (forms, mut atom, mut rest) = (&mut games.fold, Form::ZERO, Form::ZERO);
    for value in values {
        let total = if forms.as_atom(value).is_some() { &mut atom } else { &mut rest };
        *total = forms.add(*total, value)?;
    }
    Ok(Totals { atom, rest })
}

fn wins_by_totals(games: &mut Games<Forms>, terms: &[Term], player: Player) -> Result<bool> {
    let Totals { atom, rest } = totals(games, terms)?;
    wins_beside_atom(&mut games.fold, atom, rest, player)
}

/// A comparison needs no sum, which a large nimber would make wide.
fn wins_beside_atom(forms: &mut Forms, atom: Form, other: Form, player: Player) -> Result<bool> {
    let balance = forms.negate(atom)?;
    Ok(!forms.is_as_good(player.other(), other, balance)?)
}

struct Assessment {
    /// Whether the player to move wins, if that is plain.
    wins: Option<bool>,
    rank: i64,
}

/// The moves of rows of terms.
struct Play<'a> {
    games: &'a mut Games<Forms>,
    /// The row that was assessed last.
    row: Vec<Term>,
    compounds: Vec<Form>,
}

impl<'a> Play<'a> {
    fn new(games: &'a mut Games<Forms>) -> Self {
        Self { games, row: Vec::new(), compounds: Vec::new() }
    }

    /// Makes a row of `terms`, in which `player` is to move.
    fn assess(&mut self, terms: impl Iterator<Item = Term>, player: Player) -> Result<Assessment> {
        let atom = self.gather(terms)?;
        let (mut prospect, is_all_known) = (Prospect::new(atom), self.row.is_empty());
        for term in &self.row {
            if let Term::Unknown(piece) = term {
                prospect.add_part(self.games.parts(piece.game).outlook(piece.part));
            }
        }
        let forms = &mut self.games.fold;
        self.compounds.iter().try_for_each(|&form| prospect.add_form(form, forms))?;
        self.row.extend(self.compounds.iter().copied().map(Term::Value));
        self.row.sort_unstable();
        self.row.insert(0, Term::Value(prospect.least_atom(forms)?));
        let verdict = match self.compounds[..] {
            [only] if is_all_known => Some(wins_beside_atom(forms, atom, only, player)?),
            _ => prospect.verdict(player, forms),
        };
        Ok(Assessment { wins: verdict, rank: prospect.rank(player.other(), forms) })
    }

    /// Sorts `terms` into the unknown ones in the row, compound forms, and the total of the atoms.
    fn gather(&mut self, terms: impl Iterator<Item = Term>) -> Result<Form> {
        let mut values = smallvec::SmallVec::<[Form; 16]>::new();
        self.row.clear();
        for term in terms {
            match term {
                Term::Value(form) => values.push(form),
                Term::Unknown(piece) if let Some(form) = self.games.known(piece) => {
                    values.push(form)
                }
                Term::Unknown(piece)
                    if self.games.parts(piece.game).outlook(piece.part).is_small =>
                {
                    values.push(self.games.value(piece)?)
                }
                Term::Unknown(_) => self.row.push(term),
            }
        }
        let heaviest = HEAVIEST_SUM.under(self.games.share());
        let (forms, mut atom) = (&mut self.games.fold, Form::ZERO);
        values.sort_unstable_by_key(|&form| (forms.weight(form), form));
        self.compounds.clear();
        for mut value in values {
            let is_light = |last: &mut Form| {
                u64::from(forms.weight(*last)) * u64::from(forms.weight(value)) <= heaviest
            };
            if let Some(last) = self.compounds.pop_if(is_light) {
                value = forms.add(last, value)?;
            }
            match forms.as_atom(value) {
                Some(_) => atom = forms.add(atom, value)?,
                None => self.compounds.push(value),
            }
        }
        Ok(atom)
    }

    /// Offers the option of `row` that leaves `left` in place of the term at `place`.
    fn offer(
        &mut self,
        (row, place): (&[Term], usize),
        left: impl Iterator<Item = Term>,
        next: Player,
        search: &mut RowSearch<Term>,
    ) -> Flow {
        search.spend(WORK_PER_TERM * (2 + row.len() as Work))?;
        let others = row[..place].iter().chain(&row[place + 1..]).copied();
        match self.assess(others.chain(left), next)? {
            Assessment { wins: Some(false), .. } => Ok(ControlFlow::Break(())),
            Assessment { wins: Some(true), .. } => Ok(ControlFlow::Continue(())),
            Assessment { wins: None, rank } => search.offer(&self.row, next, rank),
        }
    }
}

impl Sum for Play<'_> {
    type Term = Term;

    fn next(&self, player: Player) -> Player {
        player.other()
    }

    fn offer_options(
        &mut self,
        row: &[Term],
        player: Player,
        search: &mut RowSearch<Term>,
    ) -> Flow {
        let (next, mut stack) = (player.other(), OptionStack::new(self.games.share()));
        for place in (0..row.len()).filter(|&place| place == 0 || row[place - 1] != row[place]) {
            match row[place] {
                Term::Value(form) => {
                    let count = self.games.fold.option_count(form, player);
                    if count > MOST_OPTIONS {
                        return Err(Stop::Unfit);
                    }
                    for index in 0..count {
                        let left = [Term::Value(self.games.fold.option(form, player, index)?)];
                        if self.offer((row, place), left.into_iter(), next, search)?.is_break() {
                            return Ok(ControlFlow::Break(()));
                        }
                    }
                }
                Term::Unknown(Piece { game, part }) => {
                    stack.truncate(0);
                    self.games.parts(game).options(part, player, &mut stack)?;
                    for option in 0..stack.len() {
                        let left = stack.get(option).iter();
                        let left = left.map(|&part| Term::Unknown(Piece { game, part }));
                        if self.offer((row, place), left, next, search)?.is_break() {
                            return Ok(ControlFlow::Break(()));
                        }
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
