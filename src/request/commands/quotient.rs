//! `quotient`

use std::fmt::{self, Formatter};

use serde::ser::SerializeMap;

use super::family::{Family, Topic};
use super::job::Job;
use crate::request::json::{Keys, Written};
use crate::request::options::options;
#[cfg(feature = "cli")]
use crate::request::parse;
use crate::request::{Answer, Format, Subject};
use caniwin_core::runtime::Result;
use caniwin_prove::pattern;
use caniwin_prove::pattern::{MisereQuotient, Period};

options! {
    /// Who wins any sum of a game's heaps in misère play?
    #[command(after_help = "\
Examples:
  caniwin quotient kayles
  caniwin quotient octal:0.07 --limit 30
  caniwin quotient 'octal:0.1??' --limit 200")]
    pub struct QuotientRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// Compute the heaps up to this one [default: until a period is proved or the budget is spent]
        #[arg(long, value_name = "N", value_parser = parse::count)]
        pub limit: Option<u64>,
        /// How to print the rows of a family of games [default: text]
        #[arg(long, default_value = "text", hide_default_value = true, conflicts_with = "json")]
        pub format: Format,
    }
}

/// The misère quotient of a heap game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuotientAnswer {
    /// Its presentation, and the heaps that it holds for.
    pub quotient: MisereQuotient,
}

impl QuotientRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let topic = Topic::Quotient;
        let family =
            Family { subject: &self.subject, format: self.format, limit: self.limit, topic };
        let Some(inputs) = family.run_unless_one_game(job)? else { return Ok(()) };
        let answer = |quotient| Answer::Quotient(QuotientAnswer { quotient });
        let mut established = None;
        let found = pattern::find_quotient(job.planner, &inputs, self.limit, &mut established);
        job.answer = established.map(answer);
        job.answer = Some(answer(found?));
        Ok(())
    }
}

impl QuotientAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let quotient = &self.quotient;
        keys.put("standing", quotient.standing())?;
        keys.put("order", quotient.order)?;
        keys.put("p_positions", quotient.losses.len())?;
        keys.put("preperiod", quotient.period.map(|found| found.preperiod))?;
        keys.put("period", quotient.period.map(|found| found.period))?;
        keys.put("computed", quotient.computed)?;
        keys.put("generators", &quotient.generators)?;
        keys.put("relations", &quotient.relations)?;
        keys.put("losses", &quotient.losses)?;
        keys.put("pretending", &quotient.pretending)?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let quotient = &self.quotient;
        let list =
            |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        writeln!(f, "A misère quotient of order {}.", quotient.order)?;
        match quotient.period {
            Some(Period { preperiod, period, .. }) => {
                writeln!(f, "Proved for every heap: period {period}, from heap {preperiod} on.")?
            }
            None if quotient.is_proved => {
                writeln!(f, "Proved for every heap that the rules allow.")?
            }
            None => {
                writeln!(f, "Partial: exact for sums of the first {} heaps.", quotient.computed)?
            }
        }
        writeln!(f, "Generators: {}", list(&quotient.generators))?;
        writeln!(f, "Relations: {}", list(&quotient.relations))?;
        writeln!(f, "Losses ({}): {}", quotient.losses.len(), list(&quotient.losses))?;
        let heaps = quotient.pretending.iter().map(|element| element.as_deref().unwrap_or("-"));
        writeln!(f, "Heaps from 0: {}", Vec::from_iter(heaps).join(" "))
    }
}
