//! Runs routines: interpreted at first, and as machine code once that has come to pay.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

#[cfg(feature = "jit")]
use super::native::Native;
use super::routine::Routine;
use caniwin_core::runtime::{Budget, Threshold};

/// Compiling an instruction takes about as long as interpreting it so many times.
const RUNS_PER_COMPILING: Threshold<u64> = Threshold { tuned: 300, low: 2 };

#[cfg(not(feature = "jit"))]
enum Native {}

#[cfg(not(feature = "jit"))]
impl Native {
    fn new(_: &[Routine]) -> Option<Self> {
        None
    }

    fn call(&self, _: usize, _: &[u64], _: &[u64], _: &mut [u64]) {
        match *self {}
    }
}

/// The routines of one game, which all threads share.
pub struct Library {
    routines: Vec<Routine>,
    native: OnceLock<Option<Native>>,
    /// Counts of instructions.
    interpreted: AtomicU64,
    patience: u64,
}

pub struct Runner<'a> {
    library: &'a Library,
    native: Option<&'a Native>,
    registers: Vec<u64>,
}

impl Library {
    pub fn new(routines: Vec<Routine>, budget: &Budget) -> Self {
        let size: u64 = routines.iter().map(|routine| routine.code.len() as u64 + 50).sum();
        let patience = size * RUNS_PER_COMPILING.under(budget);
        Self { routines, native: OnceLock::new(), interpreted: AtomicU64::new(0), patience }
    }

    pub fn runner(&self) -> Runner<'_> {
        Runner {
            library: self,
            native: self.native.get().and_then(Option::as_ref),
            registers: Vec::new(),
        }
    }
}

impl Runner<'_> {
    #[inline(always)]
    pub fn run(&mut self, routine: usize, inputs: &[u64], operands: &[u64], outputs: &mut [u64]) {
        match self.native {
            Some(native) => native.call(routine, inputs, operands, outputs),
            None => self.interpret(routine, inputs, operands, outputs),
        }
    }

    /// For a routine with no operands.
    #[inline(always)]
    pub fn get<const N: usize>(&mut self, routine: usize, position: &[u64]) -> [u64; N] {
        let mut outputs = [0; N];
        self.run(routine, position, &[], &mut outputs);
        outputs
    }

    #[inline(never)]
    fn interpret(&mut self, routine: usize, inputs: &[u64], operands: &[u64], outputs: &mut [u64]) {
        let Library { routines, native, interpreted, patience } = self.library;
        routines[routine].interpret(inputs, operands, outputs, &mut self.registers);
        if native.get().is_some()
            || interpreted.fetch_add(routines[routine].code.len() as u64, Relaxed) > *patience
        {
            self.native = native.get_or_init(|| Native::new(routines)).as_ref();
        }
    }
}
