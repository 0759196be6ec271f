//! The parts of a sum.

use std::fmt;
use std::sync::Arc;

use caniwin_lang::{Instance, State, Value, show_bindings};

/// One independent component of a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    #[doc(hidden)]
    pub instance: Arc<Instance>,
    #[doc(hidden)]
    pub state: State,
}

impl Part {
    /// The name and value of each field, in declared order.
    pub fn fields(&self) -> impl Iterator<Item = (&str, Value)> {
        let fields = self.instance.program.fields().zip(&self.state.fields);
        fields.map(|(field, value)| (&*field.name, field.present(value)))
    }

    /// The value of the parameter or field that is declared at `slot`.
    #[doc(hidden)]
    pub fn declared(&self, slot: usize) -> &Value {
        let declaration = &self.instance.program.declarations[slot];
        let of_kind =
            if declaration.is_param { &self.instance.params[..] } else { &self.state.fields };
        &of_kind[declaration.index]
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&show_bindings(self.instance.program.fields().zip(&self.state.fields)))
    }
}

/// The memory that a copy of these parts may take.
pub(super) fn bytes_of(parts: &[Part]) -> u64 {
    parts.iter().map(|part| size_of::<Part>() as u64 + part.state.heap_bytes()).sum()
}
