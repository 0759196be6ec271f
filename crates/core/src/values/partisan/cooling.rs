//! The thermograph of each form, from those of its options.

use super::thermograph::Wall;
use super::{Dyadic, Form, Forms, Pair, Thermograph};
use crate::runtime::{Result, Work};

const WORK_PER_CORNER: Work = 300;

impl Forms {
    pub fn thermograph(&mut self, root: Form) -> Result<&Thermograph> {
        if !self.thermographs.contains_key(&root) {
            for form in self.inside(root, |forms, form| !forms.thermographs.contains_key(&form))? {
                let thermograph = self.thermograph_from_options(form)?;
                self.other_bytes += thermograph.bytes();
                self.thermographs.insert(form, thermograph);
            }
        }
        Ok(&self.thermographs[&root])
    }

    fn thermograph_from_options(&mut self, form: Form) -> Result<Thermograph> {
        if let Some(atom) = self.as_atom(form) {
            let temperature = if atom.is_number() { -&atom.number.grain() } else { Dyadic::ZERO };
            return Ok(Thermograph::mast(atom.number.clone(), temperature));
        }
        let mut corners = 0;
        let scaffolds = Pair::from_fn(|player| {
            let options = self.listed_options(form, player).iter();
            let walls = options.map(|option| &self.thermographs[option].walls[player.other()]);
            let best = walls.map(Wall::before_move).reduce(|best, wall| {
                corners += best.corner_count() + wall.corner_count();
                best.max(&wall)
            });
            best.expect("only a number lacks options")
        });
        corners += scaffolds.left.corner_count() + scaffolds.right.corner_count();
        self.spend(WORK_PER_CORNER * corners as Work)?;
        Ok(Thermograph::of_scaffolds(scaffolds))
    }
}
