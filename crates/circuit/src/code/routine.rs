//! Straight code from the words of a position to some others, and its interpreter.

use foldhash::HashMap;

use super::words::{Node, Op, Spread, Word, Words};

/// The place of the instruction that gives a value.
pub type Register = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Instruction {
    Input(usize),
    Constant(u64),
    /// A constant that differs among the moves that share this routine.
    Operand(usize),
    Binary(Op, Register, Register),
    CountOnes(Register),
    Select(Register, Register, Register),
    /// If `unless` is 0, so is the [`Self::Resume`] at `to`, and all between is skipped.
    Skip {
        unless: Register,
        to: Register,
    },
    Resume(Register),
    Spread(Spread<Register>),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Routine {
    pub code: Vec<Instruction>,
    pub outputs: Vec<Register>,
}

struct Scheduler<'a> {
    words: &'a Words,
    code: Vec<Instruction>,
    computed: HashMap<Word, Register>,
}

impl Scheduler<'_> {
    fn register(&mut self, word: Word) -> Register {
        if let Some(&known) = self.computed.get(&word) {
            return known;
        }
        let instruction = match *self.words.node(word) {
            Node::Input(index) => Instruction::Input(index),
            // Each use has its own, so that moves share a routine even if two of one's constants are equal.
            Node::Constant(value) => return self.push(Instruction::Constant(value)),
            Node::Binary(op, left, right) => {
                Instruction::Binary(op, self.register(left), self.register(right))
            }
            Node::CountOnes(inner) => Instruction::CountOnes(self.register(inner)),
            Node::Select(a, b, c) => {
                Instruction::Select(self.register(a), self.register(b), self.register(c))
            }
            Node::Provided(condition, then) => {
                let unless = self.register(condition);
                let skip = self.push(Instruction::Skip { unless, to: 0 });
                let value = self.register(then);
                self.code[skip] = Instruction::Skip { unless, to: self.code.len() };
                self.computed.retain(|_, register| *register < skip);
                Instruction::Resume(value)
            }
            Node::Spread(Spread { ref edges, from, within, until }) => {
                let [from, within, until] = [from, within, until].map(|word| self.register(word));
                Instruction::Spread(Spread { edges: edges.clone(), from, within, until })
            }
        };
        let register = self.push(instruction);
        self.computed.insert(word, register);
        register
    }

    fn push(&mut self, instruction: Instruction) -> Register {
        self.code.push(instruction);
        self.code.len() - 1
    }
}

impl Routine {
    pub fn new(words: &Words, outputs: &[Word]) -> Self {
        let mut scheduler = Scheduler { words, code: Vec::new(), computed: HashMap::default() };
        let outputs = outputs.iter().map(|&word| scheduler.register(word)).collect();
        Self { code: scheduler.code, outputs }
    }

    /// The same with all constants 0.
    pub fn blank(&self) -> Self {
        let blank = |instruction: &Instruction| match instruction {
            Instruction::Constant(_) => Instruction::Constant(0),
            other => other.clone(),
        };
        Self { code: self.code.iter().map(blank).collect(), outputs: self.outputs.clone() }
    }

    /// One routine for several that have the same blank, and the operands that make it each of them.
    pub fn shared(alike: &[&Self]) -> (Self, Vec<Vec<u64>>) {
        let (mut shared, mut operands) = (alike[0].clone(), vec![Vec::new(); alike.len()]);
        for (place, instruction) in shared.code.iter_mut().enumerate() {
            if alike.iter().any(|other| other.code[place] != *instruction) {
                *instruction = Instruction::Operand(operands[0].len());
                for (routine, own) in alike.iter().zip(&mut operands) {
                    let Instruction::Constant(value) = routine.code[place] else {
                        unreachable!("only constants differ")
                    };
                    own.push(value);
                }
            }
        }
        (shared, operands)
    }

    pub fn interpret(
        &self,
        inputs: &[u64],
        operands: &[u64],
        outputs: &mut [u64],
        registers: &mut Vec<u64>,
    ) {
        registers.resize(registers.len().max(self.code.len()), 0);
        let mut place = 0;
        while let Some(instruction) = self.code.get(place) {
            let value = match *instruction {
                Instruction::Input(index) => inputs[index],
                Instruction::Constant(value) => value,
                Instruction::Operand(index) => operands[index],
                Instruction::Binary(op, left, right) => op.apply(registers[left], registers[right]),
                Instruction::CountOnes(inner) => registers[inner].count_ones().into(),
                Instruction::Select(test, then, otherwise) => {
                    registers[if registers[test] != 0 { then } else { otherwise }]
                }
                Instruction::Skip { unless, to } => {
                    place = if registers[unless] == 0 { to } else { place };
                    0
                }
                Instruction::Resume(value) => registers[value],
                Instruction::Spread(ref spread) => spread.interpret(registers),
            };
            registers[place] = value;
            place += 1;
        }
        outputs
            .iter_mut()
            .zip(&self.outputs)
            .for_each(|(output, &register)| *output = registers[register]);
    }
}

impl Spread<Register> {
    fn interpret(&self, registers: &[u64]) -> u64 {
        let (mut reached, mut before) = (registers[self.from], 0);
        while reached != before && reached & registers[self.until] == 0 {
            before = reached;
            let around = self
                .edges
                .iter()
                .fold(0, |all, edges| all | before.rotate_left(edges.rotation) & edges.to);
            reached |= around & registers[self.within];
        }
        reached
    }
}
