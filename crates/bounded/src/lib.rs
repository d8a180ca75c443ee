//! Runs work that cannot be interrupted or trusted in a child process: bytes in, bytes out, within
//! [`Limits`]. The child is this same program, with no settings or environment.
//!
//! Define a [`Job`], list it where `main` calls [`serve_if_child`], and [`run`] it. A test binary
//! has no `main` of its own, so it makes that call in a test named `bounded_child` at its root.

mod child;
mod serve;

use std::io;
use std::time::Duration;

pub use child::{Child, block_on, run};
pub use serve::{Parent, serve_if_child};

/// A child's first arguments. To a test binary they mean: run only the test of this name.
const CHILD_ARGUMENTS: [&str; 2] = ["bounded_child", "--exact"];
/// The child's first byte, before which a test binary prints its heading. After it, each message in
/// either direction is its length as a big-endian `u64`, and then its bytes.
const READY: u8 = 0;

pub struct Job {
    pub name: &'static str,
    /// Runs in the child, which ends when this returns. It must not print.
    pub work: fn(Parent) -> io::Result<()>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// For the whole process, which needs about 32 MiB before it does any work. Only Linux enforces
    /// it, so a job whose engine has a limit of its own should set that too.
    pub memory_bytes: usize,
    /// From the child's start.
    pub time: Duration,
}

/// After any of these, the child is gone.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the child process ran out of time")]
    TimedOut,
    /// Or out of stack, which looks the same from outside.
    #[error("the child process ran out of memory")]
    OutOfMemory,
    /// It could not start, or its job panicked or ended with no answer.
    #[error("the child process failed: {0}")]
    Broken(#[from] io::Error),
}
