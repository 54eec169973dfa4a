//! The answers of `warplight-ide` and of the checker, in the protocol's types.

pub mod actions;
pub mod completion;
pub mod diagnostics;
pub mod reading;
pub mod symbols;
pub mod tokens;
