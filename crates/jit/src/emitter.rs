//! The state of one function being emitted, and shorthands for plain instructions.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, InstBuilder, InstructionData, MemFlagsData, Opcode, SigRef, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use foldhash::HashMap;

use super::Exit;
use super::runtime::{CallSite, Helper};
use super::words::{ARENAS, Words, width};
use caniwin_core::runtime::Budget;
use caniwin_ir::Facts;
use caniwin_ir::linear::Constants;
use caniwin_lang::Type;
use caniwin_lang::graph::Graph;

/// A register or a constant.
pub(super) trait Operand: Copy {
    fn load(self, emitter: &mut Emitter) -> Value;
}

impl Operand for Value {
    fn load(self, _: &mut Emitter) -> Value {
        self
    }
}

impl Operand for i64 {
    fn load(self, emitter: &mut Emitter) -> Value {
        emitter.builder.ins().iconst(I64, self)
    }
}

impl Operand for Variable {
    fn load(self, emitter: &mut Emitter) -> Value {
        emitter.builder.use_var(self)
    }
}

pub(super) struct Emitter<'a, 'b> {
    pub builder: FunctionBuilder<'b>,
    pub facts: &'a Facts,
    pub constants: Constants,
    pub fields: Vec<Words>,
    pub turn: Value,
    /// The rule being emitted.
    pub rule: usize,
    pub locals: HashMap<usize, Words>,
    pub runtime: Value,
    arguments: Value,
    pub scratch: Value,
    /// The first free address of each arena.
    pub tops: [Variable; ARENAS],
    /// The arena for the next list, and how many have been used.
    pub depth: usize,
    pub arenas: usize,
    /// Rounds left before the budget is checked.
    pub fuel: Variable,
    /// Whether loops count their rounds, which would slow a main job down.
    pub counts_rounds: bool,
    /// The most times that the code being emitted runs for one position.
    pub rounds: u128,
    /// How many times unrolling has copied it.
    pub copies: usize,
    pub data: Vec<Vec<i64>>,
    /// The graphs whose tables the code reads.
    pub graphs: Vec<Arc<Graph>>,
    pub call_sites: Vec<CallSite>,
    /// The address and length of each list parameter that has been stored.
    pub stored_params: HashMap<usize, Vec<i64>>,
    exits: [Option<Block>; Exit::ALL.len()],
    helper_signature: SigRef,
}

macro_rules! binary_instructions {
    ($($name:ident: $instruction:ident,)*) => {$(
        pub fn $name(&mut self, a: impl Operand, b: impl Operand) -> Value {
            let (a, b) = (a.load(self), b.load(self));
            self.builder.ins().$instruction(a, b)
        }
    )*};
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn new(mut builder: FunctionBuilder<'b>, facts: &'a Facts, budget: &Budget) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let [runtime, arguments, scratch] =
            [0, 1, 2].map(|index| builder.block_params(entry)[index]);
        let signature = builder.func.signature.clone();
        let mut emitter = Self {
            turn: builder.ins().iconst(I64, 0),
            tops: [(); ARENAS].map(|()| builder.declare_var(I64)),
            fuel: builder.declare_var(I64),
            helper_signature: builder.import_signature(signature),
            constants: Constants::new(&facts.instance, budget),
            fields: Vec::new(),
            locals: HashMap::default(),
            rule: 0,
            depth: 0,
            arenas: 0,
            counts_rounds: budget.counts_work(),
            rounds: 1,
            copies: 1,
            data: Vec::new(),
            graphs: Vec::new(),
            call_sites: Vec::new(),
            stored_params: HashMap::default(),
            exits: Default::default(),
            builder,
            facts,
            runtime,
            arguments,
            scratch,
        };
        emitter.refuel();
        emitter.clear_arenas();
        emitter
    }

    /// Gives the function, its constant data, and how many arenas it needs.
    pub fn finish(mut self) -> (FunctionBuilder<'b>, Vec<Vec<i64>>, usize) {
        let done = self.exit(Exit::Done);
        self.builder.ins().jump(done, &[]);
        for (code, block) in (0..).zip(self.exits) {
            if let Some(block) = block {
                self.builder.switch_to_block(block);
                let code = self.word(code);
                self.builder.ins().return_(&[code]);
            }
        }
        self.builder.seal_all_blocks();
        (self.builder, self.data, self.arenas)
    }

    binary_instructions! {
        add: iadd, sub: isub, mul: imul, and: band, or: bor, xor: bxor, min: smin, max: smax,
        shl: ishl, shr: ushr, sar: sshr,
    }

    pub fn word(&mut self, operand: impl Operand) -> Value {
        operand.load(self)
    }

    /// The constant in a register, if it holds one.
    pub fn known(&self, value: Value) -> Option<i64> {
        let graph = &self.builder.func.dfg;
        match graph.insts[graph.value_def(value).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    /// A flag, which `widen` turns into a word.
    pub fn compare(&mut self, a: impl Operand, relation: IntCC, b: impl Operand) -> Value {
        let (a, b) = (a.load(self), b.load(self));
        self.builder.ins().icmp(relation, a, b)
    }

    pub fn widen(&mut self, flag: Value) -> Value {
        self.builder.ins().uextend(I64, flag)
    }

    pub fn select(&mut self, flag: Value, then: impl Operand, otherwise: impl Operand) -> Value {
        let (then, otherwise) = (then.load(self), otherwise.load(self));
        self.builder.ins().select(flag, then, otherwise)
    }

    pub fn variable(&mut self, first: impl Operand) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.set(variable, first);
        variable
    }

    pub fn set(&mut self, variable: Variable, value: impl Operand) {
        let value = value.load(self);
        self.builder.def_var(variable, value);
    }

    pub fn increase(&mut self, variable: Variable, by: impl Operand) {
        let sum = self.add(variable, by);
        self.set(variable, sum);
    }

    /// The address of the item at `index`, where each takes `words` words.
    pub fn address(&mut self, first: impl Operand, index: impl Operand, words: usize) -> Value {
        let offset = self.mul(index, 8 * words as i64);
        self.add(first, offset)
    }

    pub fn load(&mut self, address: Value, word: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, 8 * word as i32)
    }

    pub fn store(&mut self, address: Value, word: usize, value: impl Operand) {
        let value = value.load(self);
        self.builder.ins().store(MemFlagsData::trusted(), value, address, 8 * word as i32);
    }

    pub fn argument(&mut self, index: usize) -> Value {
        self.load(self.arguments, index)
    }

    pub fn give_back(&mut self, index: usize, value: impl Operand) {
        self.store(self.arguments, index, value);
    }

    pub fn call(
        &mut self,
        helper: Helper,
        a: impl Operand,
        b: impl Operand,
        c: impl Operand,
    ) -> Value {
        let arguments = [self.runtime, a.load(self), b.load(self), c.load(self)];
        let address = self.word(helper as usize as i64);
        let call = self.builder.ins().call_indirect(self.helper_signature, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    pub fn exit(&mut self, exit: Exit) -> Block {
        *self.exits[exit as usize].get_or_insert_with(|| {
            let block = self.builder.create_block();
            self.builder.set_cold_block(block);
            block
        })
    }

    /// Falls through to `block`, and goes on emitting there.
    pub fn enter(&mut self, block: Block) {
        self.jump(block, block);
    }

    /// Jumps to `target`, and goes on emitting in `next`.
    pub fn jump(&mut self, target: Block, next: Block) {
        self.builder.ins().jump(target, &[]);
        self.builder.switch_to_block(next);
    }

    /// Jumps to `target` if `flag` is not zero.
    pub fn jump_if(&mut self, flag: Value, target: Block) {
        let next = self.block();
        self.builder.ins().brif(flag, target, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn jump_when(&mut self, a: impl Operand, relation: IntCC, b: impl Operand, target: Block) {
        let flag = self.compare(a, relation, b);
        self.jump_if(flag, target);
    }

    pub fn exit_when(&mut self, a: impl Operand, relation: IntCC, b: impl Operand, exit: Exit) {
        let target = self.exit(exit);
        self.jump_when(a, relation, b, target);
    }

    /// Leaves this position to the interpreter. The words stand for a value that is never used.
    pub fn give_way(&mut self, ty: &Type) -> Words {
        self.exit_when(0, IntCC::Equal, 0, Exit::NoRoom);
        (0..width(ty)).map(|_| self.word(0)).collect()
    }

    /// The value of `usual`, unless that jumps to the block that it is given: then that of `rare`.
    pub fn either(
        &mut self,
        usual: impl FnOnce(&mut Self, Block) -> Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (other, done) = (self.block(), self.block());
        let value = usual(self, other);
        let result = self.variable(value);
        self.jump(done, other);
        let value = rare(self);
        self.set(result, value);
        self.enter(done);
        self.word(result)
    }
}
