//! From options to the canonical form: drop what is dominated, and bypass what is reversible.

use smallvec::SmallVec;

use super::dyadic::Limit;
use super::forms::{Node, Shape};
use super::{Atom, Dyadic, Form, Forms, Options, Pair, Player};
use crate::runtime::{Result, Work};

const WORK_PER_COMPARISON: Work = 10;

impl Forms {
    /// The value of the game with these options, which are left in no particular state.
    pub fn game(&mut self, options: &mut Options) -> Result<Form> {
        sort(options);
        if let Some(atom) = self.as_nimber(options) {
            return self.atom(atom);
        }
        self.drop_dominated(options)?;
        let row = self.row(options)?;
        if let Some(known) = self.of_row[row as usize] {
            return Ok(known);
        }
        let form = match self.as_number(options)? {
            Some(number) => self.atom(number.into())?,
            None => {
                self.set_draft(self.compound(row, options));
                self.bypass_reversible(options)?;
                sort(options);
                self.drop_dominated(options)?;
                self.of_canonical(options)?
            }
        };
        self.of_row[row as usize] = Some(form);
        Ok(form)
    }

    /// The form that has exactly these options, of which none is dominated or reversible.
    /// It must be no number.
    pub(super) fn of_canonical(&mut self, options: &mut Options) -> Result<Form> {
        sort(options);
        if let Some(atom) = self.as_nimber(options).or_else(|| self.as_ups(options)) {
            return self.atom(atom);
        }
        let row = self.row(options)?;
        if let Some(known) = self.of_row[row as usize] {
            return Ok(known);
        }
        let form = self.push(self.compound(row, options))?;
        self.of_row[row as usize] = Some(form);
        Ok(form)
    }

    fn row(&mut self, options: &Options) -> Result<u32> {
        let mut row = SmallVec::<[Form; 16]>::from_slice(&options.left);
        row.push(Form::BAR);
        row.extend_from_slice(&options.right);
        self.spend(40 + row.len() as Work)?;
        let number = self.rows.intern(&row)?;
        self.of_row.resize(self.rows.len(), None);
        Ok(number)
    }

    /// For a game that is no number, so that each player has an option.
    fn compound(&self, row: u32, options: &Options) -> Node {
        let stops = Pair::from_fn(|player| {
            self.best_stop(&options[player], player).expect("only a number lacks options")
        });
        let nodes = || options.left.iter().chain(&options.right).map(|&option| self.node(option));
        let longest = nodes().map(|node| node.longest_play).max().unwrap_or(0);
        Node {
            shape: Shape::Compound { row, lefts: options.left.len() as u32 },
            stops,
            rough_stops: Pair::from_fn(|player| self.node(stops[player]).rough_stops.left),
            longest_play: longest.saturating_add(1),
            weight: nodes().fold(1, |weight, node| weight.saturating_add(node.weight)),
        }
    }

    /// The best number that `player` can reach through one of `options`.
    fn best_stop(&self, options: &[Form], player: Player) -> Option<Form> {
        let stops = options.iter().map(|&option| self.node(option).stops[player.other()]);
        let size = |&stop: &Form| (self.node(stop).rough_stops.left, self.stop(stop, player));
        match player {
            Player::Left => stops.max_by_key(size),
            Player::Right => stops.min_by_key(size),
        }
    }

    /// The simplicity theorem: if some number is neither at most an option of Left's nor at least
    /// one of Right's, the game is the simplest such number.
    fn as_number(&mut self, options: &Options) -> Result<Option<Dyadic>> {
        let stops = Pair::from_fn(|player| self.best_stop(&options[player], player));
        let rough = |stop| self.node(stop).rough_stops.left;
        if stops.left.zip(stops.right).is_some_and(|(left, right)| rough(left) > rough(right)) {
            return Ok(None);
        }
        let mut limits = Pair::default();
        for player in Player::BOTH {
            let Some(stop) = stops[player] else { continue };
            let mut is_included = true;
            for &option in &options[player] {
                is_included = is_included && !self.is_as_good(player, option, stop)?;
            }
            let at = self.stop(stop, player).clone();
            self.spend(200 + 20 * at.size())?;
            limits[player] = Some(Limit { at, is_included });
        }
        Ok(Dyadic::simplest_between(limits.left, limits.right))
    }

    /// The mex rule, where both players have the same options and each is one number plus a nimber.
    fn as_nimber(&self, options: &Options) -> Option<Atom> {
        if options.left != options.right {
            return None;
        }
        let number = &self.as_atom(*options.left.first()?)?.number;
        let mut is_option = vec![false; options.left.len()];
        for &option in &options.left {
            let atom = self.as_atom(option).filter(|it| it.ups == 0 && it.number == *number)?;
            if atom.nimber < is_option.len() as u64 {
                is_option[atom.nimber as usize] = true;
            }
        }
        let mex = is_option.iter().take_while(|&&is_option| is_option).count();
        Some(Atom { number: number.clone(), ups: 0, nimber: mex as u64 })
    }

    /// The atom with ups or downs that has exactly these options.
    fn as_ups(&self, options: &Options) -> Option<Atom> {
        let has_options = |atom: &Atom, player: Player| {
            let given = || options[player].iter().map(|&option| self.as_atom(option));
            let is_given = |index| given().any(|it| it == Some(&atom.option(player, index)));
            let count = atom.option_count(player);
            count == options[player].len() as u64 && (0..count).all(is_given)
        };
        Player::BOTH.into_iter().find_map(|player| {
            let [only] = options[player][..] else { return None };
            let atom = Atom::with_option(self.as_atom(only)?, player)?;
            (has_options(&atom, player.other()) && has_options(&atom, player)).then_some(atom)
        })
    }

    /// It keeps the order of what is left.
    fn drop_dominated(&mut self, options: &mut Options) -> Result<()> {
        for player in Player::BOTH {
            let (options, mut kept) = (&mut options[player], 0);
            'options: for next in 0..options.len() {
                let option = options[next];
                self.spend(WORK_PER_COMPARISON * (1 + kept as Work))?;
                for &rival in &options[..kept] {
                    if self.is_as_good(player, rival, option)? {
                        continue 'options;
                    }
                }
                for earlier in 0..std::mem::take(&mut kept) {
                    if !self.is_as_good(player, option, options[earlier])? {
                        options[kept] = options[earlier];
                        kept += 1;
                    }
                }
                options[kept] = option;
                kept += 1;
            }
            options.truncate(kept);
        }
        Ok(())
    }

    /// Bypassing keeps the value, so every reply can be held against the draft as it first was.
    fn bypass_reversible(&mut self, options: &mut Options) -> Result<()> {
        for player in Player::BOTH {
            let mut bypassed = foldhash::HashSet::default();
            let mut waiting = std::mem::take(&mut options[player]);
            while let Some(option) = waiting.pop() {
                match self.reversing_reply(option, player.other())? {
                    None => options[player].push(option),
                    Some(reply) if bypassed.insert(reply) => {
                        for index in 0..self.option_count(reply, player) {
                            waiting.push(self.option(reply, player, index)?);
                        }
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }

    /// A move in `option` that leaves `replier` at least as well off as in the draft.
    fn reversing_reply(&mut self, option: Form, replier: Player) -> Result<Option<Form>> {
        let mut count = self.option_count(option, replier);
        if let Some(atom) = self.as_atom(option).filter(|atom| atom.nimber > 0) {
            // Its options all stop at its number, so the stops may rule out any number of them.
            let is_worse = |player| {
                atom.number.seen_by(replier) < self.stop(Form::DRAFT, player).seen_by(replier)
            };
            count = if Player::BOTH.into_iter().any(is_worse) { 0 } else { count };
        }
        for index in 0..count {
            self.spend(WORK_PER_COMPARISON)?;
            let reply = self.option(option, replier, index)?;
            if self.is_as_good(replier, reply, Form::DRAFT)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }
}

fn sort(options: &mut Options) {
    for player in Player::BOTH {
        options[player].sort_unstable();
        options[player].dedup();
    }
}
