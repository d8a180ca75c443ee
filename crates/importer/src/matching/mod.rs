//! Finding rows that belong together. Each finder takes lists of rows, gives back indexes into
//! them, and changes nothing.

pub(crate) mod duplicates;
pub(crate) mod merges;
pub(crate) mod misread;
mod pairing;
mod payees;
mod pending;
pub(crate) mod refunds;
pub(crate) mod transfers;
