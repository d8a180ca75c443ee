//! Syncs into a real ledger, from stand-ins on loopback.

mod ecb;
mod enable_banking;
mod linking;
mod reach;
mod schedule;
mod simplefin;
mod support;
mod syncing;
mod year;
