//! Learns which style of ordering suits a game, by trying several on small parts of its search.

use super::order::{Order, Style, VARIATIONS};
use super::samples::Samples;
use super::worker::{Cut, Worker};
use crate::code::Code;
use caniwin_core::runtime::team::Team;
use caniwin_core::runtime::{Budget, Result};

pub struct Tutor<'a, const W: usize> {
    pub code: &'a Code,
    pub budget: &'a Budget,
    pub samples: &'a Samples<W>,
    /// No trial enters more positions.
    pub most_nodes: u64,
}

impl<const W: usize> Tutor<'_, W> {
    /// The best that single changes to `style` lead to.
    pub fn improved(&self, mut style: Style) -> Result<Style> {
        let Some(mut least) = self.cost(style, self.most_nodes)? else { return Ok(style) };
        for variation in VARIATIONS {
            let varied = variation(style).for_game(self.code);
            // A slight gain on small samples is often a loss on the whole.
            if varied != style
                && let Some(cost) = self.cost(varied, least - least / 3)?
            {
                (style, least) = (varied, cost);
            }
        }
        Ok(style)
    }

    /// How many positions it takes to solve the samples with a table of their own, unless that is over `most`.
    fn cost(&self, style: Style, most: u64) -> Result<Option<u64>> {
        Team::for_trial(self.code.work_per_node, most, self.budget)?.run(|member| {
            let mut worker =
                Worker::new(self.code, member, Order::new(self.code, style), Samples::new(0), most);
            match self.samples.all().try_for_each(|sample| worker.repeat(sample)) {
                Ok(()) => Ok(Some(worker.member.nodes)),
                Err(Cut::Halted(halt)) => Err(*halt),
                Err(Cut::Spent | Cut::Unfit(_)) => Ok(None),
            }
        })
    }
}
