//! The routines that a search calls. Each takes the words of a position.

mod lower;
#[cfg(feature = "jit")]
mod native;
mod routine;
mod runner;
mod words;

use lower::{Lane, Lowering};
use routine::Routine;
use runner::Library;
pub use runner::Runner;
use words::{Node, Op, Word, Words};

use crate::layout::LANES;
use crate::lift::{Action, Circuit, Lifted, Stop};
use crate::logic::{Bit, Change, Gate, Substitution};
use crate::study::{Family, Guard, Study};
use caniwin_core::runtime::{Budget, Work};
use caniwin_lang::Origin;

const WORK_PER_WORD: Work = 150;
const WORK_PER_NODE: Work = 200;
const INSTRUCTIONS_PER_WORK: Work = 5;
/// Scheduling recurses.
const DEEPEST: usize = 1000;
const MOST_INSTRUCTIONS: usize = 1 << 20;
/// A win at once is looked for ahead only if that takes no more.
const MOST_TO_FORESEE: usize = 2000;
/// No score is as large as this, so that two bounds fit one entry of the table.
pub const UNBOUNDED: i32 = i16::MAX as i32;
/// `appraise` adds this to a value that is plain, so that it is never 0.
pub const PLAIN: u64 = 1 << 8;

/// The place of a routine in the library.
pub type RoutineId = usize;

pub struct Code {
    pub library: Library,
    /// Of each side.
    pub players: Vec<Player>,
    /// How many words a position takes.
    pub words: usize,
    pub is_scored: bool,
    pub has_gains: bool,
    pub moves_again: bool,
    pub work_per_node: Work,
}

pub struct Player {
    /// Gives a word for each family, with the moves that may be legal.
    pub candidates: RoutineId,
    /// For each family, the place among the moves of the one in each lane.
    pub families: Vec<[u16; LANES]>,
    pub moves: Vec<Move>,
    /// Gives 0 unless the value is plain, and a bound on its size. The second is for after moving again.
    pub appraise: [RoutineId; 2],
    /// Gives about how many moves there are, and how many the other player would have.
    pub mobility: RoutineId,
    /// Gives how many moves would win for the other player, if they were legal.
    pub threats: Option<RoutineId>,
    /// Gives the turn and then the words of the least image, if there is a symmetry.
    pub image: Option<RoutineId>,
    pub stuck: RoutineId,
    pub zones: Option<Zones>,
}

pub struct Move {
    /// Gives the flags, the gain and the words that it leaves.
    pub routine: RoutineId,
    pub operands: Vec<u64>,
    /// How good it looks in any position.
    pub promise: i32,
    pub origin: Origin,
}

impl Move {
    // Its flags.
    pub const AGAIN: u64 = 1;
    pub const ILLEGAL: u64 = 2;
    pub const ESCAPES: u64 = 4;
}

/// For a game of placement.
pub struct Zones {
    /// Gives the free lanes, and those among them that win at once.
    pub survey: RoutineId,
    /// Gives whether the other player would have won with all the free cells.
    pub overrun: RoutineId,
}

/// What is derived from a side's guards.
struct Guards {
    parts: Vec<Guard>,
    /// With no path to be found, which is a guess at whether the move is legal. A pass doesn't count.
    likely: Vec<Bit>,
}

struct Assembler<'a> {
    circuit: &'a Circuit,
    study: &'a Study,
    guards: &'a [Guards],
    lowering: Lowering<'a>,
    routines: Vec<Routine>,
    budget: &'a Budget,
    /// How many words and instructions the budget has been charged for.
    charged: usize,
    instructions: usize,
}

impl Code {
    pub fn new(circuit: &mut Circuit, study: &Study, budget: &Budget) -> Lifted<Self> {
        let guards: Vec<Guards> =
            (0..circuit.sides.len()).map(|turn| Guards::new(circuit, turn)).collect();
        let mut words = Words::default();
        let lowering = Lowering::new(&mut words, &circuit.logic, &circuit.layout);
        let mut assembler = Assembler {
            circuit,
            study,
            guards: &guards,
            lowering,
            routines: Vec::new(),
            budget,
            charged: 0,
            instructions: 0,
        };
        let players: Vec<Player> =
            (0..circuit.sides.len()).map(|turn| assembler.player(turn)).collect::<Lifted<_>>()?;
        let size = |routine: RoutineId| assembler.routines[routine].code.len();
        let Player { candidates, moves, appraise, mobility, .. } = &players[0];
        let per_move =
            moves.first().map_or(0, |it| size(it.routine)) + size(appraise[0]) + size(*mobility);
        let instructions = size(*candidates) + per_move * moves.len().isqrt();
        let work_per_node = WORK_PER_NODE + instructions as Work / INSTRUCTIONS_PER_WORK;
        let has_gains = circuit.actions().any(|it| it.gain != 0.into());
        let moves_again = circuit.actions().any(|it| it.again != Bit::FALSE);
        Ok(Self {
            library: Library::new(assembler.routines, budget),
            players,
            words: circuit.layout.words(),
            is_scored: circuit.is_scored,
            has_gains,
            moves_again,
            work_per_node,
        })
    }
}

impl Guards {
    fn new(circuit: &mut Circuit, turn: usize) -> Self {
        let whole: Vec<Bit> =
            circuit.sides[turn].actions.iter().map(|action| action.guard).collect();
        let parts: Vec<Guard> = whole.iter().map(|&guard| circuit.split_guard(guard)).collect();
        let (logic, unchanged) = (&mut circuit.logic, Change::default());
        let likely = |(guard, action): (&Guard, &Action)| {
            if action.change == unchanged {
                return Bit::FALSE;
            }
            let mut hopeless = Substitution::new(&unchanged);
            for gate in logic.gates_in(guard.costly) {
                if matches!(logic.gate(gate), Gate::Joined(_) | Gate::Reached { .. }) {
                    hopeless.assume(gate, Bit::FALSE);
                }
            }
            let rest = hopeless.bit(logic, guard.costly);
            logic.and(guard.cheap, rest)
        };
        Self { likely: parts.iter().zip(&circuit.sides[turn].actions).map(likely).collect(), parts }
    }
}

/// A word for each family, with each move's condition in its lane.
fn by_family(
    lowering: &mut Lowering,
    families: &[Family],
    condition: impl Fn(usize) -> Bit,
) -> Vec<Word> {
    let lanes = |family: &Family| {
        Vec::from_iter(family.iter().map(|(&lane, &action)| Lane { lane, bit: condition(action) }))
    };
    families.iter().map(|family| lowering.lanes(&lanes(family))).collect()
}

/// Of the moves for which a condition holds.
fn count(lowering: &mut Lowering, families: &[Family], conditions: &[Bit]) -> Word {
    let mut counts = by_family(lowering, families, |action| conditions[action]);
    counts.retain(|&lanes| lowering.words.as_constant(lanes) != Some(0));
    let counts: Vec<Word> =
        counts.into_iter().map(|lanes| lowering.words.add(Node::CountOnes(lanes))).collect();
    lowering.words.join(Op::Add, &counts)
}

impl Assembler<'_> {
    fn schedule(&mut self, outputs: &[Word]) -> Lifted<Routine> {
        outputs
            .iter()
            .all(|&word| self.lowering.words.depth(word) <= DEEPEST)
            .then_some(())
            .ok_or(Stop::TOO_LARGE)?;
        let routine = Routine::new(self.lowering.words, outputs);
        self.instructions += routine.code.len();
        let made = self.lowering.words.len() + self.instructions;
        self.budget
            .spend((made - std::mem::replace(&mut self.charged, made)) as Work * WORK_PER_WORD)?;
        (self.instructions <= MOST_INSTRUCTIONS).then_some(routine).ok_or(Stop::TOO_LARGE)
    }

    fn keep(&mut self, routine: Routine) -> RoutineId {
        self.routines.iter().position(|known| *known == routine).unwrap_or_else(|| {
            self.routines.push(routine);
            self.routines.len() - 1
        })
    }

    fn routine(&mut self, outputs: &[Word]) -> Lifted<RoutineId> {
        self.schedule(outputs).map(|routine| self.keep(routine))
    }

    fn player(&mut self, turn: usize) -> Lifted<Player> {
        let (own, guards) = (&self.study.players[turn], &self.guards[turn]);
        let candidates =
            by_family(&mut self.lowering, &own.families, |action| guards.parts[action].cheap);
        let wins = by_family(&mut self.lowering, &own.families, |action| own.wins.sure[action]);
        let zones = match &self.study.placement {
            None => None,
            Some(placement) => {
                let overrun = self.lowering.truth(placement.overrun[turn]);
                Some(Zones {
                    survey: self.routine(&[candidates[0], wins[0]])?,
                    overrun: self.routine(&[overrun])?,
                })
            }
        };
        let mut wins = self.lowering.words.join(Op::Or, &wins);
        if self.schedule(&[wins])?.code.len() > MOST_TO_FORESEE {
            wins = self.lowering.words.constant(0);
        }
        let stuck = self.lowering.number(&self.circuit.sides[turn].stuck);
        let [replies, moves, threats] = self.counts(turn);
        let has_threats = self.lowering.words.as_constant(threats).is_none();
        let by_lane = |family: &Family| {
            std::array::from_fn(|lane| family.get(&lane).map_or(0, |&it| it as u16))
        };
        Ok(Player {
            candidates: self.routine(&candidates)?,
            families: own.families.iter().map(by_lane).collect(),
            moves: self.moves(turn)?,
            appraise: [self.appraise(turn, false, wins)?, self.appraise(turn, true, wins)?],
            mobility: self.routine(&[replies, moves])?,
            threats: has_threats.then(|| self.routine(&[threats])).transpose()?,
            image: self.image(turn)?,
            stuck: self.routine(&[stuck])?,
            zones,
        })
    }

    fn moves(&mut self, turn: usize) -> Lifted<Vec<Move>> {
        let (actions, mut routines) = (&self.circuit.sides[turn].actions, Vec::new());
        for (action, guard) in actions.iter().zip(&self.guards[turn].parts) {
            let flags = [
                (action.again, Move::AGAIN),
                (!guard.costly, Move::ILLEGAL),
                (action.escapes, Move::ESCAPES),
            ];
            let flags = flags.map(|(bit, flag)| {
                let truth = self.lowering.truth(bit);
                self.lowering.words.with(Op::Mul, truth, flag)
            });
            let head =
                [self.lowering.words.join(Op::Or, &flags), self.lowering.number(&action.gain)];
            let outputs = [&head[..], &self.lowering.after(&action.change)].concat();
            routines.push(self.schedule(&outputs)?);
        }
        let mut alike =
            indexmap::IndexMap::<Routine, Vec<usize>, foldhash::fast::RandomState>::default();
        for (place, routine) in routines.iter().enumerate() {
            alike.entry(routine.blank()).or_default().push(place);
        }
        let mut moves: Vec<Option<Move>> = actions.iter().map(|_| None).collect();
        let promises = self.promises(turn);
        for places in alike.into_values() {
            let (shared, operands) =
                Routine::shared(&Vec::from_iter(places.iter().map(|&place| &routines[place])));
            let routine = self.keep(shared);
            for (place, operands) in places.into_iter().zip(operands) {
                moves[place] = Some(Move {
                    routine,
                    operands,
                    promise: promises[place],
                    origin: actions[place].origin.clone(),
                });
            }
        }
        Ok(moves.into_iter().flatten().collect())
    }

    /// Moves look better with more ways to win, and where paths count, nearer to the middle of their graph.
    fn promises(&self, turn: usize) -> Vec<i32> {
        let own = &self.study.players[turn];
        let mut promises: Vec<i32> = own.wins.ways.iter().map(|&ways| ways as i32).collect();
        if let Some(graph) =
            self.circuit.logic.graphs().next().filter(|_| self.study.placement.is_some())
        {
            for (&lane, &action) in
                own.families.iter().flatten().filter(|(lane, _)| **lane < graph.len())
            {
                promises[action] -= total_distance(graph, lane);
            }
        }
        promises
    }

    fn appraise(&mut self, turn: usize, after_again: bool, wins: Word) -> Lifted<RoutineId> {
        let [nothing, won] = [0, PLAIN + 1].map(|it| self.lowering.words.constant(it));
        let mut plain = self.lowering.words.select(wins, won, nothing);
        for ending in self.circuit.sides[turn].endings.iter().rev() {
            let result = if ending.is_of_mover && after_again {
                ending.result.opposite()
            } else {
                ending.result
            };
            let holds = self.lowering.witness(ending.condition);
            let result = self.lowering.words.constant(PLAIN.wrapping_add(result as u64));
            plain = self.lowering.words.select(holds, result, plain);
        }
        let bound =
            self.lowering.number(self.study.bound.as_ref().unwrap_or(&i64::from(UNBOUNDED).into()));
        let bound = self.lowering.words.with(Op::Min, bound, UNBOUNDED as u64);
        self.routine(&[plain, bound])
    }

    /// Of the moves of the player `turn`, of those of the other, and of the other's threats.
    fn counts(&mut self, turn: usize) -> [Word; 3] {
        let (other, players) = (self.circuit.next(turn), &self.study.players);
        let replies = count(&mut self.lowering, &players[turn].families, &self.guards[turn].likely);
        let passed = self.lowering.after(&players[turn].background);
        let mut passed = self.lowering.at(passed);
        let moves = count(&mut passed, &players[other].families, &self.guards[other].likely);
        let threats = count(&mut passed, &players[other].families, &players[other].wins.threats);
        [replies, moves, threats]
    }

    fn image(&mut self, turn: usize) -> Lifted<Option<RoutineId>> {
        let symmetries = &self.study.symmetries;
        let turning = symmetries.turning.as_ref().filter(|_| turn == 1);
        if turning.is_none() && symmetries.generators.is_empty() {
            return Ok(None);
        }
        let mut images = vec![self.lowering.after(turning.unwrap_or(&Default::default()))];
        for generator in &symmetries.generators {
            for image in images.clone() {
                images.push(self.lowering.at(image).after(generator));
            }
        }
        let words = &mut *self.lowering.words;
        let mut least = images
            .into_iter()
            .reduce(|first, second| lesser(words, &first, &second))
            .unwrap_or_default();
        least.insert(0, words.constant(if turning.is_some() { 0 } else { turn as u64 }));
        self.routine(&least).map(Some)
    }
}

fn lesser(words: &mut Words, first: &[Word], second: &[Word]) -> Vec<Word> {
    let mut is_less = words.constant(0);
    for (&a, &b) in first.iter().zip(second) {
        let (is_equal, is_below) = (words.binary(Op::Equal, a, b), words.binary(Op::Below, a, b));
        is_less = words.select(is_equal, is_less, is_below);
    }
    first.iter().zip(second).map(|(&a, &b)| words.select(is_less, a, b)).collect()
}

/// From `vertex` to all that it is connected with.
fn total_distance(neighbours: &[Vec<usize>], vertex: usize) -> i32 {
    let (mut reached, mut rim, mut total) = (1u64 << vertex, 1u64 << vertex, 0);
    for distance in 1..LANES as i32 {
        let around = (0..neighbours.len())
            .filter(|it| rim >> it & 1 == 1)
            .flat_map(|it| &neighbours[it])
            .fold(0, |all, next| all | 1 << next);
        rim = around & !reached;
        reached |= rim;
        total += distance * rim.count_ones() as i32;
    }
    total
}
