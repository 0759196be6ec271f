//! Chooses the engine for a sum that no xor decides.

mod cyclic;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::loopy::{CyclicGames, spelt_value};
use super::misere::{Misere, Solved, mover, search_whole};
use super::sources::Sources;
use crate::refusal::Refusal;
use crate::{Engine, Method, Part};
use caniwin_core::runtime::{Budget, ErrorCode, ErrorKind, Result};
use caniwin_core::values::partisan::{Atom, Form, Forms};
use caniwin_core::values::{Code, Measure, Outcome};
use caniwin_engines::oracle::{Description, Survey};
use caniwin_engines::search::WholeSums;
use caniwin_engines::sums::{GameId, Genus, MisereSums, PartisanSums, Quotients, Term};
use caniwin_lang::{Instance, Narrowing};

pub(crate) struct SumPlans {
    budget: Budget,
    engine: Engine,
    partisan: PartisanSums,
    partisan_sources: Sources,
    /// `None` once it has met an error, which is then the reference's to report or to avoid.
    misere: Option<Misere>,
    /// With parts that are never cut up.
    genera: Option<Misere>,
    whole: IndexMap<Method, WholeSums>,
    pub loopy: CyclicGames,
    /// Races the values of a sum with cycles, on the work of `rival_share`.
    rival: WholeSums,
    rival_share: Budget,
    used: IndexSet<Answerer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Answerer {
    Partisan,
    PartisanParts(GameId),
    Misere,
    MisereParts(GameId),
    Quotient,
    Genus,
    Smith,
    Sides,
    Whole,
}

impl SumPlans {
    pub fn new(budget: &Budget, engine: Engine) -> Self {
        let misere = (engine != Engine::Reference).then(|| Misere::new(budget, engine));
        let rival_share = budget.within(0);
        Self {
            loopy: CyclicGames::new(budget),
            rival: WholeSums::new(Measure::Outcome, false, &rival_share),
            rival_share,
            budget: budget.clone(),
            engine,
            partisan: PartisanSums::new(budget),
            partisan_sources: Sources::default(),
            misere,
            genera: None,
            whole: IndexMap::new(),
            used: IndexSet::new(),
        }
    }

    pub fn games(&self) -> usize {
        self.partisan_sources.len()
            + self.loopy.games()
            + self.misere.as_ref().map_or(0, |misere| misere.sources.len())
    }

    /// Makes [`Self::descriptions`] list only the engines that are used from now on.
    pub fn start_list(&mut self) {
        self.used.clear();
    }

    pub fn descriptions(&self) -> impl Iterator<Item = Description> {
        self.used.iter().filter_map(|&answerer| {
            Some(match answerer {
                Answerer::Partisan => PartisanSums::description(),
                Answerer::PartisanParts(game) => self.partisan.games.description(game),
                Answerer::Misere => self.misere.as_ref().map(|_| MisereSums::description())?,
                Answerer::MisereParts(game) => self.misere.as_ref()?.sums.games.description(game),
                Answerer::Quotient => Quotients::description(),
                Answerer::Genus => {
                    Description::new("genus", "it follows from the genera of all the options")
                }
                Answerer::Smith => Description::new(
                    "Smith's values",
                    "play can return to a position, so each Grundy value is found backwards",
                ),
                Answerer::Sides => Description::new(
                    "sum (onside and offside)",
                    "play can return to a position, so values are pairs of stoppers",
                ),
                Answerer::Whole => WholeSums::description(),
            })
        })
    }

    /// Where the values of [`Self::partisan_value`] are kept.
    pub fn forms(&mut self) -> &mut Forms {
        &mut self.partisan.games.fold
    }

    /// In normal play. Here and below, `nimber` stands for the impartial parts.
    pub fn partisan_value(&mut self, parts: &[Part], nimber: u64) -> Result<Form> {
        self.of_terms(parts, nimber, PartisanSums::value)
    }

    pub fn partisan_wins(&mut self, parts: &[Part], nimber: u64) -> Result<bool> {
        self.of_terms(parts, nimber, |sums, terms| sums.wins(terms, mover(parts)))
    }

    /// Whether [`Self::partisan_wins`] needs no more search.
    pub fn is_partisan_at_hand(&mut self, parts: &[Part], nimber: u64) -> Result<bool> {
        Ok(self.of_terms(parts, nimber, |sums, terms| sums.known(terms, mover(parts)))?.is_some())
    }

    fn of_terms<T>(
        &mut self,
        parts: &[Part],
        nimber: u64,
        ask: impl Fn(&mut PartisanSums, &[Term]) -> Result<T>,
    ) -> Result<T> {
        match self.terms(parts, nimber).and_then(|terms| ask(&mut self.partisan, &terms)) {
            Err(error) if error.code() == Some(ErrorCode::Uncuttable) => {
                self.partisan_sources = Sources::cautious();
                self.used.retain(|used| !matches!(used, Answerer::PartisanParts(_)));
                self.of_terms(parts, nimber, ask)
            }
            answer => answer,
        }
    }

    fn terms(&mut self, parts: &[Part], nimber: u64) -> Result<Vec<Term>> {
        self.used.insert(Answerer::Partisan);
        let mut terms = vec![Term::Value(self.forms().atom(Atom::star(nimber))?)];
        for part in parts.iter().filter(|part| part.instance.program.uses_turn) {
            self.push_terms(part, &mut terms)?;
        }
        Ok(terms)
    }

    fn push_terms(&mut self, part: &Part, terms: &mut Vec<Term>) -> Result<()> {
        if let Some(sides) = spelt_value(part, self.forms())? {
            terms.push(Term::Value(sides.short().ok_or(Refusal::CyclicValue)?));
            return Ok(());
        }
        for piece in self.partisan_sources.pieces(&mut self.partisan.games, part, self.engine)? {
            self.used.insert(Answerer::PartisanParts(piece.game));
            terms.push(Term::Unknown(piece));
        }
        Ok(())
    }

    /// Whether [`Self::searched`] may have met a cycle in one of these parts.
    pub fn has_searched_cycle(&self, parts: &[Part]) -> bool {
        let mut searches =
            self.whole.values().chain(self.misere.iter().map(|misere| &misere.rival));
        searches.any(|search| parts.iter().any(|part| search.has_met_cycle(&part.instance)))
    }

    /// The value of a sum that only search of all its parts together can find.
    pub fn searched(&mut self, parts: &[Part], measure: Measure, misere: bool) -> Result<Code> {
        let method = Method::Jointly { measure, misere };
        if method == Method::MISERE_SUM
            && let Some(value) = self.misere_value(parts)?
        {
            return Ok(value);
        }
        self.used.insert(Answerer::Whole);
        let new = || WholeSums::new(measure, misere, &self.budget);
        search_whole(self.whole.entry(method).or_insert_with(new), parts)
    }

    /// Whether the outcome of a misère sum needs no more search, as far as that can be told.
    pub fn is_misere_at_hand(&mut self, parts: &[Part]) -> Result<bool> {
        match self.misere.as_mut().map_or(Ok(true), |misere| misere.is_at_hand(parts)) {
            // It comes up again when the value is asked for.
            Err(error) if error.code() == Some(ErrorCode::Uncuttable) => Ok(true),
            is_at_hand => is_at_hand,
        }
    }

    /// Of impartial parts. It has no other engine, so the reference uses this one too.
    pub fn genus(&mut self, parts: &[Part]) -> Result<Genus> {
        let misere = self.genera.get_or_insert_with(|| Misere::new(&self.budget, Engine::Search));
        let pieces = misere.pieces(parts)?;
        self.used.insert(Answerer::Genus);
        misere.sums.genus(&pieces)
    }

    /// For each part of a misère sum, how to cut its loops short and keep a winning move, if it has one.
    pub fn misere_narrowings(&mut self, parts: &[Part]) -> Result<Vec<Option<Narrowing>>> {
        let narrowings = self.misere.as_mut().map(|misere| misere.narrowings(parts)).transpose()?;
        Ok(narrowings.flatten().unwrap_or_else(|| vec![None; parts.len()]))
    }

    /// See [`Misere::survey`].
    pub fn survey_quotient<'a>(
        &mut self,
        instance: &Arc<Instance>,
        heaps: u64,
        wins: &'a mut Vec<u16>,
    ) -> Result<Option<Survey<'a>>> {
        let Some(misere) = &mut self.misere else { return Ok(None) };
        match misere.survey(instance, heaps, wins) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.misere = Some(Misere::new(&self.budget, self.engine));
                Ok(None)
            }
            survey => survey,
        }
    }

    /// `None` if it is left to the reference.
    fn misere_value(&mut self, parts: &[Part]) -> Result<Option<Code>> {
        let Some(misere) = &mut self.misere else { return Ok(None) };
        let (wins, pieces) = match misere.solve(parts) {
            Ok(Solved::ByQuotient { wins }) => {
                self.used.insert(Answerer::Quotient);
                (wins, Vec::new())
            }
            Ok(Solved::ByTrees { wins, pieces }) => {
                self.used.insert(Answerer::Misere);
                (wins, pieces)
            }
            Ok(Solved::Whole(value)) => {
                self.used.insert(Answerer::Whole);
                return value.map(Some);
            }
            Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Memory) => {
                self.misere = None;
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        self.used.extend(pieces.iter().map(|piece| Answerer::MisereParts(piece.game)));
        Ok(Some(Outcome::win_if(wins) as Code))
    }
}
