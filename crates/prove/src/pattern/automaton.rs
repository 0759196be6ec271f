//! An automaton as the answer for every start.

use std::fmt;

use crate::formula::{Language, emit_automaton};
use crate::proof::{self, Solved, Standing, StartAutomaton};
use caniwin_automata::{Alphabet, Automaton};
use caniwin_solve::space::Quantity;

/// With more moves than this, the text leaves them to the picture and the code.
const MOST_MOVES_SHOWN: usize = 64;

/// An automaton that reads the digits of the inputs together, most significant first.
///
/// It accepts the wins, or the inputs followed by their Grundy value. It displays as a description.
#[derive(Clone, Debug)]
pub struct AutomatonAnswer {
    starts: StartAutomaton,
    argument: Vec<String>,
    /// What was fixed.
    pub(super) setting: String,
}

/// The letters that lead from one state to another, each as one digit for each track.
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub letters: Vec<String>,
}

impl AutomatonAnswer {
    pub(super) fn new(starts: StartAutomaton, solved: &Solved) -> Self {
        let argument = solved.argument().map(|step| proof::sentence(&step)).into();
        Self { starts, argument, setting: String::new() }
    }

    fn proved_for(&self) -> String {
        format!("Proved for every input from 0 up{}, by automata.", self.setting)
    }

    /// How numbers are written, such as `base 2` or `Zeckendorf`.
    pub fn numeration(&self) -> String {
        self.automaton().numeration().to_string()
    }

    /// How many states it has, with the one that rejects for good.
    pub fn states(&self) -> usize {
        self.automaton().states()
    }

    /// How far it is known to hold, for inputs from 0 up.
    pub fn standing(&self) -> Standing {
        Standing::Proved
    }

    /// A function of the inputs, called `wins` or `grundy`.
    pub fn code(&self, language: Language) -> String {
        let StartAutomaton { automaton, inputs, quantity } = &self.starts;
        let function = emit_automaton(automaton, inputs, *quantity, language);
        format!("{} {}\n{function}", language.comment(), self.proved_for())
    }

    #[doc(hidden)]
    pub fn automaton(&self) -> &Automaton {
        &self.starts.automaton
    }

    /// What it reads, and what it accepts.
    #[doc(hidden)]
    pub fn reading(&self) -> String {
        let inputs = self.starts.inputs.join(", ");
        match self.starts.quantity {
            Quantity::Wins => {
                format!("It reads the digits of {inputs}, highest first, and accepts the wins.")
            }
            _ => format!(
                "It reads the digits of {inputs} and of a number, highest first, and accepts if that is the Grundy value."
            ),
        }
    }

    /// All but those to the state that rejects for good.
    #[doc(hidden)]
    pub fn edges(&self) -> Vec<Edge> {
        let automaton = self.automaton();
        let (alphabet, dead) =
            (Alphabet::new(automaton.numeration(), automaton.vars().len()), automaton.dead_state());
        let mut edges = indexmap::IndexMap::<[u32; 2], Vec<String>>::new();
        for from in 0..automaton.states() as u32 {
            for (letter, &to) in
                automaton.row(from).iter().enumerate().filter(|it| Some(*it.1) != dead)
            {
                let digits = alphabet.digits(letter).iter().map(u8::to_string).collect();
                edges.entry([from, to]).or_default().push(digits);
            }
        }
        edges.into_iter().map(|([from, to], letters)| Edge { from, to, letters }).collect()
    }
}

impl fmt::Display for AutomatonAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let automaton = self.automaton();
        writeln!(f, "The answer is {}.\n{}", proof::describe(automaton), self.reading())?;
        if automaton.states() * automaton.row(0).len() <= MOST_MOVES_SHOWN {
            writeln!(f, "It starts in state 0, and a move that is not listed rejects.")?;
            for own in self.edges().chunk_by(|first, second| first.from == second.from) {
                let verdict =
                    if automaton.is_accepting(own[0].from) { "accepts" } else { "rejects" };
                let moves: Vec<_> =
                    own.iter().map(|it| format!("{} to {}", it.letters.join(" "), it.to)).collect();
                writeln!(
                    f,
                    "  State {} {verdict}, and goes on {}",
                    own[0].from,
                    moves.join("; on ")
                )?;
            }
        }
        writeln!(f, "{}", self.proved_for())?;
        self.argument.iter().try_for_each(|step| writeln!(f, "  {step}"))
    }
}
