//! Files and other programs.

pub(crate) mod files;
pub(crate) mod process;
