//! What several engines do alike.

#[cfg(feature = "jit")]
pub mod compiled;
pub mod costs;
pub mod descent;
pub mod induction;
pub mod layouts;
pub mod lifting;
