//! Owns one compiled function, and calls it.

#![allow(unsafe_code)]

use std::sync::Arc;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::Exit;
use super::emitter::Emitter;
use super::runtime::Runtime;
use super::words::ARENA_WORDS;
use caniwin_core::runtime::memory::Buffer;
use caniwin_core::runtime::work::{MILLISECOND, Work};
use caniwin_core::runtime::{Budget, Result};
use caniwin_ir::Facts;
use caniwin_lang::graph::Graph;

/// Takes the runtime, the arguments, the scratch memory and a word that is not used.
type Entry = unsafe extern "C" fn(*mut Runtime, *mut i64, *mut i64, i64) -> i64;

const WORK_OF_COMPILING: Work = MILLISECOND;

/// Frees the code, which a dropped `JITModule` would leak.
struct Code(Option<JITModule>);

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointer to the code is dropped with it, and no call is running.
            unsafe { module.free_memory() };
        }
    }
}

pub(super) struct Compiled {
    entry: Entry,
    runtime: Runtime,
    scratch: Buffer<i64>,
    /// Constant lists and graphs, whose addresses are in the code.
    _data: Vec<Vec<i64>>,
    _graphs: Vec<Arc<Graph>>,
    _code: Code,
}

impl Compiled {
    /// `None` where this processor or system can't run generated code, or memory is short.
    pub fn new(
        facts: &Facts,
        budget: &Budget,
        body: impl for<'a> FnOnce(&mut Emitter<'a, '_>),
    ) -> Option<Self> {
        let supported = cfg!(all(
            target_pointer_width = "64",
            any(target_arch = "x86_64", target_arch = "aarch64")
        ));
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        let flags = [("opt_level", "speed"), ("enable_verifier", verify)];
        let builder =
            supported.then(|| JITBuilder::with_flags(&flags, default_libcall_names()).ok())??;
        budget.spend(WORK_OF_COMPILING).ok()?;
        let mut code = Code(Some(JITModule::new(builder)));
        let module = code.0.as_mut()?;
        let mut context = module.make_context();
        context.func.signature.params = vec![AbiParam::new(types::I64); 4];
        context.func.signature.returns = vec![AbiParam::new(types::I64)];
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;

        let mut names = FunctionBuilderContext::new();
        let mut emitter =
            Emitter::new(FunctionBuilder::new(&mut context.func, &mut names), facts, budget);
        body(&mut emitter);
        let runtime = Runtime::new(std::mem::take(&mut emitter.call_sites), budget);
        let graphs = std::mem::take(&mut emitter.graphs);
        let (builder, data, arenas) = emitter.finish();
        builder.finalize(module.target_config());
        let defined = module.define_function(id, &mut context);

        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was declared above with this signature, in the host's convention.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        let scratch =
            Buffer::zeroed((arenas * ARENA_WORDS) as u64, budget, "scratch memory").ok()?;
        Some(Self { entry, runtime, scratch, _data: data, _graphs: graphs, _code: code })
    }

    /// Of all its calls, as far as it counts its loops.
    pub fn work(&self) -> Work {
        self.runtime.work()
    }

    /// # Safety
    ///
    /// `arguments` must be laid out as the emitted body expects, and each address among them must
    /// be valid for all that the body does with it.
    #[inline]
    pub unsafe fn call(&mut self, arguments: &mut [i64]) -> Result<Exit> {
        // SAFETY: the caller vouches for the arguments, and the code checks its use of the scratch.
        let exit = unsafe {
            (self.entry)(&mut self.runtime, arguments.as_mut_ptr(), self.scratch.as_mut_ptr(), 0)
        };
        match self.runtime.stopped.take() {
            Some(error) => Err(error),
            None => self.runtime.settle().map(|()| Exit::ALL[exit as usize]),
        }
    }
}
