//! What several engines do alike.

pub mod by_values;
#[cfg(feature = "jit")]
pub mod compiled;
pub mod costs;
pub mod descent;
pub mod induction;
pub mod layouts;
pub(crate) mod lifting;
