//! `period`

use std::fmt::{self, Formatter};

use serde::ser::SerializeMap;

use super::family::{Family, Topic};
use super::job::Job;
use crate::request::json::{Keys, Written};
use crate::request::options::options;
#[cfg(feature = "cli")]
use crate::request::parse;
use crate::request::refusal::Refusal;
use crate::request::{Answer, Format, Subject};
use caniwin_core::runtime::Result;
use caniwin_prove::pattern;
use caniwin_prove::pattern::{Period, Periodicity};
use caniwin_prove::proof::Standing;
use caniwin_solve::space::Quantity;

options! {
    /// Where do a heap game's Grundy values start to repeat?
    #[command(after_help = "\
Examples:
  caniwin period kayles
  caniwin period octal:0.16
  caniwin period 'octal:0.??' --limit 10^4
  caniwin period octal:0.6 --limit 10^7 --checkpoint officers.ckpt")]
    pub struct PeriodRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// Compute at most this many heaps [default: until a period is found or the budget is spent]
        #[arg(long, value_name = "N", value_parser = parse::count)]
        pub limit: Option<u64>,
        /// Find the period of wins and losses, also in misère play
        #[arg(long)]
        pub outcomes: bool,
        /// How to print the rows of a family of games [default: text]
        #[arg(long, default_value = "text", hide_default_value = true, conflicts_with = "json")]
        pub format: Format,
    }
}

/// What is known of a heap game's Grundy values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeriodAnswer {
    /// The period if there is one, and how far the values go.
    pub periodicity: Periodicity,
}

impl PeriodRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        if self.limit == Some(0) {
            return Err(Refusal::NoHeaps.into());
        }
        let quantity = Quantity::grundy_if(!self.outcomes);
        let topic = Topic::Period(quantity);
        let family =
            Family { subject: &self.subject, format: self.format, limit: self.limit, topic };
        let Some(inputs) = family.run_unless_one_game(job)? else { return Ok(()) };
        let answer = |periodicity| Answer::Period(PeriodAnswer { periodicity });
        let mut established = None;
        let found =
            pattern::find_period(job.planner, &inputs, quantity, self.limit, &mut established);
        job.answer = established.map(answer);
        job.answer = Some(answer(found?));
        Ok(())
    }
}

impl PeriodAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let known = &self.periodicity;
        keys.put_standing(known.standing)?;
        keys.put("preperiod", known.found.map(|found| found.preperiod))?;
        keys.put("period", known.found.map(|found| found.period))?;
        keys.put("saltus", known.found.map(|found| found.saltus))?;
        keys.put("computed", known.computed)?;
        keys.put("grundy_max", known.largest.map(|(value, _)| value))?;
        keys.put("grundy_max_at", known.largest.map(|(_, heap)| heap))?;
        keys.put("last_loss", known.last_loss)?;
        keys.put("method", known.method)?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let known = &self.periodicity;
        let Some(Period { preperiod, period, saltus }) = known.found else {
            return writeln!(f, "No period found.\n{}.", known.progress());
        };
        let saltus = if saltus == 0 { String::new() } else { format!(" with saltus {saltus}") };
        writeln!(f, "Period {period}{saltus}, from heap {preperiod} on.")?;
        match known.standing {
            Standing::Proved => writeln!(f, "Proved for every heap: {}.", known.method)?,
            _ => writeln!(f, "Checked, not proved: {}.", known.method)?,
        }
        if known.computed > 0 {
            writeln!(f, "{}.", known.progress())?;
        }
        Ok(())
    }
}
