//! What finance apps write in their exports, and banks do not.
//!
//! Exports that put two accounts in one transaction are first rewritten as a plain register, in
//! `source`.

pub mod destinations;
pub mod groups;
pub mod splits;
pub mod starting_balances;
pub mod tags;
pub mod transfers;
