//! Routines as machine code.

#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::routine::{Instruction, Register, Routine};
use super::words::{Op, Spread};

/// Takes the inputs, the operands and the outputs.
type Entry = unsafe extern "C" fn(*const u64, *const u64, *mut u64);

struct Function {
    entry: Entry,
    /// How many words it may touch at each of its three addresses.
    lengths: [usize; 3],
}

pub struct Native {
    functions: Vec<Function>,
    /// It is only kept to be freed.
    module: Mutex<Option<JITModule>>,
}

impl Drop for Native {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: the only pointers to the code are dropped with it, and no call is running.
            unsafe { module.free_memory() };
        }
    }
}

impl Native {
    /// `None` where this processor or system can't run generated code.
    pub fn new(routines: &[Routine]) -> Option<Self> {
        let is_supported = cfg!(all(
            target_pointer_width = "64",
            any(target_arch = "x86_64", target_arch = "aarch64")
        ));
        let flags = [("opt_level", "speed"), ("enable_verifier", "false")];
        let builder = is_supported
            .then(|| JITBuilder::with_flags(&flags, default_libcall_names()).ok())??;
        let mut native =
            Self { functions: Vec::new(), module: Mutex::new(Some(JITModule::new(builder))) };
        let module = native.module.get_mut().ok()?.as_mut()?;
        let (mut context, mut names, mut ids) =
            (module.make_context(), FunctionBuilderContext::new(), Vec::new());
        for routine in routines {
            context.func.signature.params = vec![AbiParam::new(I64); 3];
            let mut builder = FunctionBuilder::new(&mut context.func, &mut names);
            emit(&mut builder, routine);
            builder.finalize(module.target_config());
            let id = module.declare_anonymous_function(&context.func.signature).ok()?;
            module.define_function(id, &mut context).ok()?;
            module.clear_context(&mut context);
            ids.push(id);
        }
        module.finalize_definitions().ok()?;
        let function = |(id, routine)| Function {
            // SAFETY: the function was declared above with this signature, in the host's convention.
            entry: unsafe {
                std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id))
            },
            lengths: lengths(routine),
        };
        native.functions = ids.into_iter().zip(routines).map(function).collect();
        Some(native)
    }

    #[inline(always)]
    pub fn call(&self, routine: usize, inputs: &[u64], operands: &[u64], outputs: &mut [u64]) {
        let Function { entry, lengths } = self.functions[routine];
        assert!(
            (inputs.len() >= lengths[0])
                & (operands.len() >= lengths[1])
                & (outputs.len() >= lengths[2])
        );
        // SAFETY: the code lives as long as `self`, and touches only the words that were just counted.
        unsafe { entry(inputs.as_ptr(), operands.as_ptr(), outputs.as_mut_ptr()) }
    }
}

fn lengths(routine: &Routine) -> [usize; 3] {
    let mut lengths = [0, 0, routine.outputs.len()];
    for instruction in &routine.code {
        match *instruction {
            Instruction::Input(index) => lengths[0] = lengths[0].max(index + 1),
            Instruction::Operand(index) => lengths[1] = lengths[1].max(index + 1),
            _ => {}
        }
    }
    lengths
}

fn emit(builder: &mut FunctionBuilder, routine: &Routine) {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let [inputs, operands, outputs] = [0, 1, 2].map(|index| builder.block_params(entry)[index]);
    let (mut values, mut skipping): (Vec<Value>, Vec<Block>) = (Vec::new(), Vec::new());
    let read_only = MemFlagsData::trusted().with_readonly();
    for instruction in &routine.code {
        values.push(match *instruction {
            Instruction::Input(index) => {
                builder.ins().load(I64, read_only, inputs, 8 * index as i32)
            }
            Instruction::Operand(index) => {
                builder.ins().load(I64, read_only, operands, 8 * index as i32)
            }
            Instruction::Constant(value) => builder.ins().iconst(I64, value as i64),
            Instruction::Binary(op, left, right) => {
                binary(builder, op, values[left], values[right])
            }
            Instruction::CountOnes(inner) => builder.ins().popcnt(values[inner]),
            Instruction::Select(test, then, otherwise) => {
                builder.ins().select(values[test], values[then], values[otherwise])
            }
            Instruction::Skip { unless, .. } => {
                let (needed, resumed) = (builder.create_block(), block_with_word(builder));
                builder.ins().brif(values[unless], needed, &[], resumed, &[values[unless].into()]);
                builder.switch_to_block(needed);
                skipping.push(resumed);
                values[unless]
            }
            Instruction::Resume(value) => {
                let resumed = skipping.pop().expect("a skip comes first");
                builder.ins().jump(resumed, &[values[value].into()]);
                enter(builder, resumed)
            }
            Instruction::Spread(ref spread) => flood(builder, spread, &values),
        });
    }
    for (index, &register) in routine.outputs.iter().enumerate() {
        builder.ins().store(MemFlagsData::trusted(), values[register], outputs, 8 * index as i32);
    }
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
}

fn block_with_word(builder: &mut FunctionBuilder) -> Block {
    let block = builder.create_block();
    builder.append_block_param(block, I64);
    block
}

/// Gives the block's word.
fn enter(builder: &mut FunctionBuilder, block: Block) -> Value {
    builder.switch_to_block(block);
    builder.block_params(block)[0]
}

fn flood(builder: &mut FunctionBuilder, spread: &Spread<Register>, values: &[Value]) -> Value {
    let (round, done, step) =
        (block_with_word(builder), block_with_word(builder), builder.create_block());
    builder.ins().jump(round, &[values[spread.from].into()]);
    let before = enter(builder, round);
    let met = builder.ins().band(before, values[spread.until]);
    builder.ins().brif(met, done, &[before.into()], step, &[]);
    builder.switch_to_block(step);
    let mut around = builder.ins().iconst(I64, 0);
    for edges in spread.edges.iter() {
        let [rotation, to] =
            [edges.rotation.into(), edges.to].map(|it: u64| builder.ins().iconst(I64, it as i64));
        let moved = builder.ins().rotl(before, rotation);
        let arrived = builder.ins().band(moved, to);
        around = builder.ins().bor(around, arrived);
    }
    let entered = builder.ins().band(around, values[spread.within]);
    let reached = builder.ins().bor(before, entered);
    let has_grown = builder.ins().icmp(IntCC::NotEqual, reached, before);
    builder.ins().brif(has_grown, round, &[reached.into()], done, &[reached.into()]);
    enter(builder, done)
}

fn binary(builder: &mut FunctionBuilder, op: Op, a: Value, b: Value) -> Value {
    let relation = match op {
        Op::And => return builder.ins().band(a, b),
        Op::Or => return builder.ins().bor(a, b),
        Op::Xor => return builder.ins().bxor(a, b),
        Op::Add => return builder.ins().iadd(a, b),
        Op::Sub => return builder.ins().isub(a, b),
        Op::Mul => return builder.ins().imul(a, b),
        Op::Div => return builder.ins().udiv(a, b),
        Op::Rem => return builder.ins().urem(a, b),
        Op::Shl => return builder.ins().ishl(a, b),
        Op::Shr => return builder.ins().ushr(a, b),
        Op::SignedShr => return builder.ins().sshr(a, b),
        Op::Min => return builder.ins().smin(a, b),
        Op::Max => return builder.ins().smax(a, b),
        Op::AtLeast => IntCC::SignedGreaterThanOrEqual,
        Op::Equal => IntCC::Equal,
        Op::Below => IntCC::UnsignedLessThan,
    };
    let flag = builder.ins().icmp(relation, a, b);
    builder.ins().uextend(I64, flag)
}
