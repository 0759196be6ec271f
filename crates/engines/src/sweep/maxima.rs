//! Scores where each rule's moves run along a line of the box.
//!
//! If a move's score is a part for where it starts plus a part for where it ends, every position
//! ranks any two targets alike. So the best target is a running maximum.

use super::Sweep;
use super::columns::{Column, Columns, combined};
use super::separable::{LineOfMoves, Target};
use caniwin_core::runtime::cells::Cells;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::{Budget, Result, Stop, Threshold, Work};
use caniwin_ir::linear::Constants;
use caniwin_ir::{Facts, Lattice};
use caniwin_lang::{Expr, Interval, Machine, Type};

/// Below this many moves, trying each is quicker.
const FEWEST_MOVES: Threshold<u128> = Threshold { tuned: 200, low: 8 };
const CELLS_AT_ONCE: u64 = 512;
const WORK_PER_RULE: Work = 60;
/// With parts of scores and values below this, no sum of three overflows.
const MODEST: Interval = Interval::new(-1 << 60, 1 << 60);

pub(super) struct Maxima {
    lattice: Lattice,
    /// Of each field.
    ranges: Vec<Interval>,
    rules: Vec<Rule>,
    /// One for each different part of a score for where a move ends.
    rankings: Vec<Ranking>,
    payoff: Option<Expr>,
    columns: Columns,
    values: Cells,
    done: u64,
    lease: Lease,
    budget: Budget,
}

struct Rule {
    moves: LineOfMoves,
    ranking: usize,
    /// How many cells apart its targets are, which is negative if the variable's next value leads to an earlier one.
    stride: i64,
    /// One for each remainder of a cell by the stride.
    lines: Vec<Line>,
}

struct Ranking {
    score: Expr,
    /// For each cell, what a move to it is worth but for the part for where that starts.
    ranks: Cells,
}

/// The cells of a stretch of one line that rank above all later ones, with their ranks.
#[derive(Clone, Default)]
struct Line {
    first: u64,
    leaders: Vec<Leader>,
}

#[derive(Clone, Copy)]
struct Leader {
    cell: u64,
    rank: i64,
}

/// For each of some positions, the moves of one rule.
struct Windows {
    /// The earliest and the latest cell that it reaches. They cross if it has no move.
    cells: [Column; 2],
    score_of_start: Column,
}

impl Maxima {
    pub const REASON: &str =
        "each rule's moves run along a line, and all positions rank its cells alike";

    pub fn new(facts: &Facts, lattice: &Lattice, budget: &Budget) -> Result<Option<Self>> {
        let (program, constants) =
            (&facts.instance.program, Constants::new(&facts.instance, budget));
        let is_of_numbers = program.fields().all(|field| field.ty == Type::Int);
        let fits =
            is_of_numbers && facts.infallible && facts.most_moves >= FEWEST_MOVES.under(budget);
        let lines =
            program.moves.iter().map(|rule| LineOfMoves::of(rule, facts.fields.len(), &constants));
        let Some(lines) = fits.then(|| lines.collect::<Option<Vec<_>>>()).flatten() else {
            return Ok(None);
        };
        let (mut rules, mut rankings, mut lease) =
            (Vec::new(), Vec::<Ranking>::new(), budget.lease());
        for moves in lines {
            let ranking = rankings
                .iter()
                .position(|it| it.score == moves.score_of_end)
                .unwrap_or(rankings.len());
            if ranking == rankings.len() {
                rankings.push(Ranking {
                    score: moves.score_of_end.clone(),
                    ranks: Cells::zeroed(lattice.len, 1, budget)?,
                });
            }
            let along = |(field, target): (usize, &Target)| {
                i128::from(target.slope)
                    * i128::from(lattice.along(field).step)
                    * i128::from(lattice.along(field).stride)
            };
            let stride: i128 = moves.targets.iter().enumerate().map(along).sum();
            let has_loop = moves.targets.iter().any(|target| target.slope != 0);
            if stride.unsigned_abs() > lattice.len.into() || has_loop && stride == 0 {
                return Ok(None);
            }
            let count = (stride.unsigned_abs() as usize).max(1);
            lease.cover((program.moves.len() * count * size_of::<Line>()) as u64, || {
                "the running maxima".into()
            })?;
            rules.push(Rule {
                moves,
                ranking,
                stride: stride as i64,
                lines: vec![Line::default(); count],
            });
        }
        Ok(Some(Self {
            lattice: lattice.clone(),
            ranges: facts.fields.iter().map(|field| field.items).collect(),
            rules,
            rankings,
            payoff: program.payoff.clone(),
            columns: Columns::new(Machine::new(&facts.instance, budget)),
            values: Cells::zeroed(lattice.len, 1, budget)?,
            done: 0,
            lease,
            budget: budget.clone(),
        }))
    }

    fn solve_some(&mut self) -> Result<(), Stop> {
        let cells = self.done..self.lattice.len.min(self.done + CELLS_AT_ONCE);
        self.columns.turn = vec![0; cells.clone().count()];
        self.columns.fields.resize(self.ranges.len(), Column::new());
        for dimension in &self.lattice.dimensions {
            let column = cells
                .clone()
                .map(|cell| dimension.value_at(cell / dimension.stride % dimension.size));
            *dimension
                .field
                .map_or(&mut self.columns.turn, |field| &mut self.columns.fields[field]) =
                column.collect();
        }
        let windows =
            (0..self.rules.len()).map(|rule| self.windows(rule)).collect::<Result<Vec<_>, _>>()?;
        let scores_of_end: Vec<Column> =
            self.rankings.iter().map(|it| self.columns.of(&it.score)).collect();
        let payoffs = self.payoff.as_ref().map(|payoff| self.columns.of(payoff));
        // The interpreter gives no number once the time is up.
        self.budget.spend(WORK_PER_RULE * CELLS_AT_ONCE * self.rules.len() as Work)?;
        for (row, cell) in cells.enumerate() {
            let mut best = None;
            for (rule, Windows { cells: [earliest, latest], score_of_start }) in
                self.rules.iter_mut().zip(&windows)
            {
                if earliest[row] <= latest[row] {
                    (latest[row] < cell as i64).then_some(()).ok_or(Stop::Unfit)?;
                    let rank = rule.best_rank(
                        earliest[row] as u64,
                        latest[row] as u64,
                        &self.rankings[rule.ranking].ranks,
                    );
                    best = best.max(Some(modest(score_of_start[row])? + rank));
                }
            }
            let payoff = |payoffs: &Column| {
                Ok::<_, Stop>(modest(payoffs[row])? * (1 - 2 * self.columns.turn[row]))
            };
            let value = modest(best.map_or_else(|| payoffs.as_ref().map_or(Ok(0), payoff), Ok)?)?;
            self.values.push(cell as usize, value, &self.budget)?;
            for (ranking, scores) in self.rankings.iter_mut().zip(&scores_of_end) {
                ranking.ranks.push(cell as usize, modest(scores[row])? - value, &self.budget)?;
            }
            self.done = cell + 1;
        }
        self.budget.report(self.done, Some(self.lattice.len), "positions");
        Ok(())
    }

    fn windows(&mut self, rule: usize) -> Result<Windows, Stop> {
        let (Rule { moves, stride, .. }, columns) = (&self.rules[rule], &mut self.columns);
        let [mut low, mut high] = moves.ends.each_ref().map(|end| columns.of(end));
        let mut is_legal = columns.of(&moves.condition);
        // The cell that the variable would lead to if it were 0. The turn is the last dimension.
        let has_turn = self.lattice.dimensions.len() > self.ranges.len();
        let mut origin: Column =
            columns.turn.iter().map(|turn| i64::from(has_turn) - turn).collect();
        for (field, Target { slope, offset }) in moves.targets.iter().enumerate() {
            let (offsets, range, along) =
                (columns.of(offset), self.ranges[field], self.lattice.along(field));
            for (row, &offset) in offsets.iter().enumerate() {
                let Interval { low: least, high: most } = staying_in(range, *slope, offset);
                (low[row], high[row]) = (low[row].max(least), high[row].min(most));
            }
            let cells = |offset: i64| {
                offset.wrapping_sub(along.origin).wrapping_mul(along.step * along.stride as i64)
            };
            origin = combined(origin, &offsets, |cell, offset| cell.wrapping_add(cells(offset)));
        }
        is_legal
            .iter_mut()
            .zip(low.iter().zip(&high))
            .for_each(|(own, (low, high))| *own &= i64::from(low <= high));
        for (length, end) in moves.slice_lengths.iter().flat_map(|it| [(it, &low), (it, &high)]) {
            columns.variable = Some((moves.slot, end.clone()));
            let crosses = columns
                .of(length)
                .iter()
                .zip(&is_legal)
                .any(|(&length, &is_legal)| length < 0 && is_legal == 1);
            columns.variable = None;
            (!crosses).then_some(()).ok_or(Stop::Unfit)?;
        }
        let cells_at = |end| {
            combined(end, &origin, |end, origin| origin.wrapping_add(end.wrapping_mul(*stride)))
        };
        let [earliest, latest] = if *stride < 0 { [high, low] } else { [low, high] }.map(cells_at);
        let earliest = combined(
            earliest,
            &is_legal,
            |cell, is_legal| if is_legal == 1 { cell } else { i64::MAX },
        );
        let latest = combined(latest, &is_legal, |cell, is_legal| cell * is_legal);
        Ok(Windows { cells: [earliest, latest], score_of_start: columns.of(&moves.score_of_start) })
    }
}

fn modest(number: i64) -> Result<i64, Stop> {
    MODEST.contains(number).then_some(number).ok_or(Stop::Unfit)
}

/// The values of a variable for which `slope` times it, plus `offset`, is in `range`.
#[inline]
fn staying_in(range: Interval, slope: i64, offset: i64) -> Interval {
    let (below, above) = (offset.saturating_sub(range.low), range.high.saturating_sub(offset));
    let (down, up) = if slope < 0 { (above, below) } else { (below, above) };
    match slope.abs() {
        0 if range.contains(offset) => Interval::ALL,
        0 => Interval::EMPTY,
        1 => Interval::new(down.saturating_neg(), up),
        steep => Interval::new(-down.div_euclid(steep), up.div_euclid(steep)),
    }
}

impl Rule {
    /// Among the cells of one line from `earliest` to `latest`.
    #[inline]
    fn best_rank(&mut self, earliest: u64, latest: u64, ranks: &Cells) -> i64 {
        if earliest == latest {
            return ranks.get(latest as usize);
        }
        let stride = self.stride.unsigned_abs();
        let Line { first, leaders } = &mut self.lines[(latest % stride) as usize];
        // A window that moves backwards, or jumps ahead, starts afresh.
        let last = leaders
            .last()
            .map(|it| it.cell)
            .filter(|last| *first <= earliest && (earliest..=latest).contains(last));
        if last.is_none() {
            leaders.clear();
            *first = earliest;
        }
        for cell in (last.map_or(earliest, |last| last + stride)..=latest).step_by(stride as usize)
        {
            let rank = ranks.get(cell as usize);
            while leaders.pop_if(|last| last.rank <= rank).is_some() {}
            leaders.push(Leader { cell, rank });
        }
        leaders[leaders.partition_point(|leader| leader.cell < earliest)].rank
    }
}

impl Sweep for Maxima {
    fn read(&mut self, first: u64, values: &mut [i64]) -> Result<(), Stop> {
        while self.done < first + values.len() as u64 {
            self.solve_some()?;
            if self.done.is_multiple_of(CELLS_AT_ONCE << 8) {
                let lines = self.rules.iter().flat_map(|rule| &rule.lines);
                let bytes: usize = lines
                    .map(|line| size_of::<Line>() + line.leaders.capacity() * size_of::<Leader>())
                    .sum();
                self.lease.cover(bytes as u64, || "the running maxima".into())?;
            }
        }
        self.values.read(first as usize, values);
        Ok(())
    }
}
