//! `value`

use std::fmt::{self, Formatter};

use serde::ser::SerializeMap;

use super::job::Job;
use crate::request::json::{Keys, Object, Written};
use crate::request::options::options;
use crate::request::{Answer, Heaps, Subject};
use caniwin_core::runtime::Result;
use caniwin_core::values::OutcomeClass;
use caniwin_core::values::partisan::{AtomicWeight, Corner, Player, Thermograph};
use caniwin_prove::pattern::prove_for_value;
use caniwin_solve::PartisanValue;

options! {
    /// What is a position worth? Its canonical form, class, mean and temperature.
    #[command(after_help = "\
Examples:
  caniwin value domineering 2x3
  caniwin value toads-and-frogs TT.FF + nim 3
  caniwin value 'value:{2|{1|-1}} + ^*' -o thermograph.svg")]
    pub struct ValueRequest {
        /// The game and its inputs.
        #[both(flatten)]
        pub subject: Subject,
        /// More parts of a sum.
        #[both(flatten)]
        pub heaps: Heaps,
        /// Draw the thermograph in a .svg or .png file
        #[cfg(feature = "plot")]
        #[arg(short, long, value_name = "FILE")]
        pub output: Option<std::path::PathBuf>,
    }
}

/// The value of one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValueAnswer {
    /// The canonical form, and what follows from it.
    pub value: PartisanValue,
    output: Option<String>,
}

impl ValueRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        #[cfg(feature = "plot")]
        let canvas = self.output.as_ref().map(crate::plot::Canvas::for_file).transpose()?;
        let position = job.position(&self.subject, &self.heaps)?;
        prove_for_value(job.planner, &position)?;
        let answer = ValueAnswer { value: job.planner.value(&position)?, output: None };
        #[cfg(feature = "plot")]
        let answer = {
            job.file = canvas
                .map(|canvas| crate::plot::draw_thermograph(&answer.value, canvas))
                .transpose()?;
            let output = self.output.as_ref().map(|name| name.to_string_lossy().into_owned());
            ValueAnswer { output, ..answer }
        };
        job.answer = Some(Answer::Value(Box::new(answer)));
        Ok(())
    }
}

impl ValueAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        let value = &self.value;
        keys.put("value", &value.text)?;
        keys.put_some("onside", value.onside())?;
        keys.put_some("offside", value.offside())?;
        keys.put("class", value.class())?;
        keys.put("mean", value.mean())?;
        keys.put("temperature", value.temperature())?;
        keys.put("left_stop", value.left_stop())?;
        keys.put("right_stop", value.right_stop())?;
        if value.weight != AtomicWeight::OutOfReach {
            keys.put("atomic_weight", value.atomic_weight())?;
        }
        let walls = |thermograph: &Thermograph| {
            let point = |Corner { tax, stop }| [tax.to_string(), stop.to_string()];
            let wall = |player| Vec::from_iter(thermograph.corners(player).into_iter().map(point));
            Object([("left", wall(Player::Left)), ("right", wall(Player::Right))].into_iter())
        };
        keys.put("thermograph", value.thermograph.as_ref().map(walls))?;
        keys.put_some("output", self.output.as_ref())?;
        keys.put_engine()
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let (value, class) = (&self.value, self.value.class());
        let meaning = match class {
            OutcomeClass::Left => "the first player (Left) wins, whoever starts",
            OutcomeClass::Right => "the second player (Right) wins, whoever starts",
            OutcomeClass::Next => "whoever starts wins",
            OutcomeClass::Previous => "whoever starts loses",
            OutcomeClass::Drawn => "play goes on for ever, whoever starts",
            OutcomeClass::LeftIfFirst => "Left wins by starting, and it is a draw if Right starts",
            OutcomeClass::LeftIfSecond => {
                "it is a draw if Left starts, and Left wins if Right does"
            }
            OutcomeClass::RightIfFirst => "it is a draw if Left starts, and Right wins by starting",
            OutcomeClass::RightIfSecond => {
                "Right wins if Left starts, and it is a draw if Right does"
            }
        };
        writeln!(f, "Value: {value}\nClass {class}: {meaning}.")?;
        if value.left_stop().or(value.right_stop()).is_some() {
            let [left, right] =
                [value.left_stop(), value.right_stop()].map(|it| it.unwrap_or("none"));
            writeln!(f, "Stops: {left} if Left starts, {right} if Right does")?;
        }
        if let (Some(mean), Some(temperature)) = (value.mean(), value.temperature()) {
            writeln!(f, "Mean: {mean}\nTemperature: {temperature}")?;
        }
        value.atomic_weight().map_or(Ok(()), |weight| writeln!(f, "Atomic weight: {weight}"))
    }
}
