//! `table --summary`

use std::fmt::{self, Formatter};

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::TableRequest;
use super::job::Job;
use crate::request::columns::OUTCOMES;
use crate::request::json::{Keys, Object, Written};
use crate::request::refusal::Refusal;
use crate::request::{Answer, Format};
use caniwin_core::runtime::Result;
use caniwin_core::values::partisan::Player;
use caniwin_core::values::{Outcome, OutcomeClass};
use caniwin_prove::count;
use caniwin_prove::count::{Census, Copies, Totals};
use caniwin_solve::inputs::RowExpression;
use caniwin_solve::{Inputs, Summary};

/// Counts over a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SummaryAnswer {
    /// The counts, after any modulus. One that passes 128 bits is the largest `u128` here.
    pub summary: Summary,
    positions: Whole,
    /// For each of `OUTCOMES`.
    counts: [Whole; 3],
    sums: Option<[Whole; 3]>,
    /// For sums of partisan copies.
    classes: Option<Vec<(OutcomeClass, Whole)>>,
    modulus: Option<u64>,
    has_remoteness: bool,
}

/// An integer of any size, which JSON holds as a number.
#[derive(Clone, Debug)]
struct Whole(BigInt);

impl Serialize for Whole {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0.to_u128(), self.0.to_i128()) {
            (Some(natural), _) => serializer.serialize_u128(natural),
            (_, Some(negative)) => serializer.serialize_i128(negative),
            _ => RawValue::from_string(self.0.to_string())
                .map_err(S::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl TableRequest {
    /// Why these options can't go together in a summary.
    fn objection(&self) -> Option<Refusal> {
        let has_rows = self.only.is_some()
            || self.genus
            || self.value
            || self.format != Format::Text
            || !self.column.is_empty();
        match self.copies {
            _ if has_rows => Some(Refusal::RowsOfSummary),
            _ if !self.members.is_empty() => Some(Refusal::MembersOfSummary),
            _ if self.modulus == Some(0) => Some(Refusal::NoModulus),
            None if self.unordered => Some(Refusal::NeedsCopies),
            Some(0) => Some(Refusal::NoCopies),
            Some(_) if self.grundy || self.remoteness => Some(Refusal::ValuesOfCopies),
            _ => None,
        }
    }

    pub(super) fn summarise(&self, job: &mut Job, inputs: &Inputs) -> Result<()> {
        if let Some(objection) = self.objection() {
            return Err(objection.into());
        }
        let read = |text: &String| RowExpression::read_summand(inputs, text);
        let summand = self.sum.as_ref().map(read).transpose()?;
        let copies = self.copies.map(|count| Copies { count, is_unordered: self.unordered });
        let census = Census { summand: summand.as_ref(), copies, modulus: self.modulus };

        // The largest Grundy value and remoteness come only from the rows.
        let by_rows = (self.grundy || self.remoteness)
            .then(|| count::reachable_summary(job.planner, inputs, self.question()))
            .transpose()?;
        let totals = match &by_rows {
            Some(summary) if summand.is_none() => Totals::from(summary),
            _ => count::census(job.planner, inputs, census)?,
        };
        let counts = OUTCOMES.map(|outcome| Whole(census.reduced(&totals[outcome].count)));
        let [wins, losses, draws] =
            counts.each_ref().map(|count| count.0.to_u128().unwrap_or(u128::MAX));
        let mut summary = Summary { wins, losses, draws, ..by_rows.unwrap_or_default() };
        summary.grundy_sum =
            summary.grundy_sum.and_then(|sum| census.reduced(&sum.into()).to_u128());
        job.answer = Some(Answer::Summary(SummaryAnswer {
            summary,
            positions: Whole(census.reduced(&counts.iter().map(|count| &count.0).sum())),
            sums: census
                .summand
                .map(|_| OUTCOMES.map(|outcome| Whole(census.reduced(&totals[outcome].sum)))),
            counts,
            classes: totals.classes.as_deref().map(|classes| by_class(classes, census)),
            modulus: self.modulus,
            has_remoteness: self.remoteness,
        }));
        Ok(())
    }
}

/// The classes with no draw are listed even where they are empty.
fn by_class(counts: &[(OutcomeClass, BigInt)], census: Census) -> Vec<(OutcomeClass, Whole)> {
    let listed = OutcomeClass::ALL.into_iter().filter_map(|class| {
        let count = counts.iter().find(|it| it.0 == class).map(|it| census.reduced(&it.1));
        let has_draw = Player::BOTH.iter().any(|&it| class.outcome_for(it) == Outcome::Draw);
        Some((class, Whole(count.or((!has_draw).then_some(BigInt::ZERO))?)))
    });
    listed.collect()
}

impl SummaryAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        keys.put("positions", &self.positions)?;
        for (key, count) in ["wins", "losses", "draws"].iter().zip(&self.counts) {
            keys.put(key, count)?;
        }
        keys.put_some("sums", self.sums.as_ref().map(|sums| Object(OUTCOMES.iter().zip(sums))))?;
        let classes = self.classes.as_ref().map(|classes| Object(classes.iter().cloned()));
        keys.put_some("classes", classes)?;
        keys.put_some("grundy_max", self.summary.grundy_max)?;
        keys.put_some("grundy_sum", self.summary.grundy_sum)?;
        if self.has_remoteness {
            keys.put("remoteness_max", self.summary.remoteness_max)?;
        }
        keys.put_some("mod", self.modulus)?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let [wins, losses, draws] = self.counts.each_ref().map(|count| &count.0);
        writeln!(
            f,
            "Positions: {}\nWins: {wins}\nLosses: {losses}\nDraws: {draws}",
            self.positions.0
        )?;
        for (rows, sum) in ["wins", "losses", "draws"].iter().zip(self.sums.iter().flatten()) {
            writeln!(f, "Sum over the {rows}: {}", sum.0)?;
        }
        for (class, count) in self.classes.iter().flatten() {
            writeln!(f, "Class {class}: {}", count.0)?;
        }
        let Summary { grundy_max, grundy_sum, remoteness_max, .. } = self.summary;
        if let (Some(max), Some(sum)) = (grundy_max, grundy_sum) {
            writeln!(f, "Largest Grundy value: {max}\nSum of Grundy values: {sum}")?;
        }
        remoteness_max.map_or(Ok(()), |max| writeln!(f, "Largest remoteness: {max}"))?;
        self.modulus.map_or(Ok(()), |modulus| writeln!(f, "Counts and sums are modulo {modulus}."))
    }
}
