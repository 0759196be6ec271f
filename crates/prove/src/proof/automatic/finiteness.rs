//! Shows that play stays on the tracks and ends. Only then does the recurrence have one solution.

use super::setting::Setting;
use super::symbol::Int;
use super::translator::{Made, Translator};
use crate::proof::{Halt, Proving};
use caniwin_automata::{Linear, Numeration};
use caniwin_core::runtime::Budget;
use caniwin_lang::arithmetic::Compare;

/// A rank that never gets below minus this has a floor.
const LOWEST_RANK: i128 = 1 << 64;

/// A sum of some tracks, each with a sign.
#[derive(Clone)]
struct Rank(Vec<Signed>);

#[derive(Clone, Copy)]
struct Signed {
    track: usize,
    sign: i128,
}

impl Rank {
    fn at(&self, naturals: &[Int]) -> Linear {
        self.0.iter().fold(Linear::default(), |sum, it| sum.plus(it.sign, &naturals[it.track].form))
    }

    fn show(&self, setting: &Setting) -> String {
        let term = |it: &Signed| {
            format!("{} {}", if it.sign > 0 { " +" } else { " -" }, setting.tracks[it.track].name)
        };
        let text: String = self.0.iter().map(term).collect();
        text.strip_prefix(" + ").map_or_else(|| text.replacen(" - ", "-", 1), String::from)
    }
}

/// Each field, the sum of all, and then what counts up or compares two tracks.
fn candidates(setting: &Setting) -> Vec<Rank> {
    let declaration =
        |track: usize| setting.tracks[track].slot.map(|it| &setting.program().declarations[it]);
    let tracks = || (0..setting.tracks.len()).filter(|&track| declaration(track).is_some());
    let fields = || tracks().filter(|&track| declaration(track).is_some_and(|it| !it.is_param));
    let signed = |sign| move |track| Signed { track, sign };
    let mut ranks = vec![Rank(fields().map(signed(1)).collect())];
    for sign in [1, -1] {
        ranks.extend(fields().map(|field| Rank(vec![signed(sign)(field)])));
    }
    for (first, second) in tracks().flat_map(|first| fields().map(move |second| (first, second))) {
        let signs = [(first < second).then_some(1), (first != second).then_some(-1)];
        ranks.extend(
            signs
                .into_iter()
                .flatten()
                .map(|sign| Rank(vec![signed(1)(first), signed(sign)(second)])),
        );
    }
    ranks
}

impl Translator<'_> {
    /// Where some step keeps each of the `earlier` ranks, and has `test` of the tracks before and after it.
    fn step_keeping(
        &mut self,
        earlier: &[Rank],
        test: impl Fn(&mut Self, &[Int], &[Int]) -> Made,
    ) -> Proving<bool> {
        let steps = self.some_step(&mut |it, before| {
            let (after, mut all) = (it.naturals()?, it.is_on_tracks()?);
            for rank in earlier {
                let is_kept =
                    it.logic.compare(&rank.at(&after).minus(&rank.at(before)), Compare::Eq)?;
                all = it.logic.and(&all, &is_kept)?;
            }
            it.given(all, |it| test(it, before, &after))
        })?;
        Ok(!steps.is_empty())
    }

    fn can_change(&mut self, earlier: &[Rank], rank: &Rank, relation: Compare) -> Proving<bool> {
        self.step_keeping(earlier, |it, before, after| {
            Ok(it.logic.compare(&rank.at(after).minus(&rank.at(before)), relation)?)
        })
    }

    /// Whether `rank` has a floor, never rises and sometimes falls, on the steps that keep the `earlier` ones.
    fn is_next_rank(&mut self, earlier: &[Rank], rank: &Rank) -> Proving<bool> {
        if self.can_change(earlier, rank, Compare::Gt)?
            || !self.can_change(earlier, rank, Compare::Lt)?
        {
            return Ok(false);
        }
        let is_too_low = |it: &mut Self, before: &[Int], _: &[Int]| {
            Ok(it.logic.compare(&rank.at(before).offset(LOWEST_RANK), Compare::Lt)?)
        };
        Ok(rank.0.iter().all(|it| it.sign > 0) || !self.step_keeping(earlier, is_too_low)?)
    }

    /// Ranks that every step lowers in dictionary order.
    fn ranks(&mut self) -> Proving<Vec<Rank>> {
        let (mut ranks, mut candidates) = (Vec::new(), candidates(self.setting));
        'ranks: while self.step_keeping(&ranks, |it, _, _| it.truth(true))? {
            for place in 0..candidates.len() {
                if self.is_next_rank(&ranks, &candidates[place])? {
                    ranks.push(candidates.remove(place));
                    continue 'ranks;
                }
            }
            return Err(Halt::because("play may never end, for all the prover knows"));
        }
        Ok(ranks)
    }

    /// A declaration whose limit is left out though a move can raise it.
    fn raised_beyond_limit(&mut self) -> Proving<Option<usize>> {
        let setting = self.setting;
        for (index, track) in setting.tracks.iter().enumerate() {
            let Some(slot) = track.slot.filter(|slot| setting.unlimited.contains(slot)) else {
                continue;
            };
            let raises = self.some_part_left(&mut |it, before| {
                let after = it.naturals()?;
                it.compare(&after[index], Compare::Gt, &before[index])
            })?;
            if !raises.is_empty() {
                return Ok(Some(slot));
            }
        }
        Ok(None)
    }
}

/// Puts back the limits that matter, and gives the sentence that says why play ends.
pub(super) fn show(
    setting: &mut Setting,
    numeration: Numeration,
    budget: &Budget,
) -> Proving<String> {
    while let Some(slot) = Translator::new(setting, numeration, budget).raised_beyond_limit()? {
        setting.unlimited.retain(|&other| other != slot);
    }
    let mut translator = Translator::new(setting, numeration, budget);
    if !translator.some_step(&mut |it, _| it.plays_on_off_the_tracks())?.is_empty() {
        return Err(Halt::because("play goes on below 0 in a field with no least value"));
    }
    let ranks: Vec<String> = translator.ranks()?.iter().map(|rank| rank.show(setting)).collect();
    Ok(match &ranks[..] {
        [] => "every move ends the game".into(),
        [only] => format!("play ends, because every move lowers {only}, which has a floor"),
        _ => format!(
            "play ends, because every move lowers ({}) in dictionary order, and each has a floor",
            ranks.join(", ")
        ),
    })
}
