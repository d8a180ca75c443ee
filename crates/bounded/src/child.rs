//! The parent's side: starting a child, talking to it and killing it.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::time::{Instant, timeout_at};

use crate::{CHILD_ARGUMENTS, Failure, Job, Limits, READY};

/// Sends one message to a new child and returns its answer. Dropping the future kills the child.
pub async fn run(job: &Job, limits: Limits, input: &[u8]) -> Result<Vec<u8>, Failure> {
    let mut child = Child::start(job, limits).await?;
    child.send(input).await?;
    child.receive().await
}

/// For callers that are not async. Blocks, on any kind of thread.
pub fn block_on<T: Send>(future: impl Future<Output = T> + Send) -> io::Result<T> {
    let wait = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        Ok(runtime.block_on(future))
    };
    // On a thread of its own, since one runtime cannot start inside another.
    std::thread::scope(|scope| scope.spawn(wait).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// For a job that takes several messages. Dropping it kills the process.
pub struct Child {
    process: tokio::process::Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    deadline: Instant,
}

impl Child {
    pub async fn start(job: &Job, limits: Limits) -> Result<Self, Failure> {
        let deadline = Instant::now() + limits.time;
        let mut process = Command::new(this_program()?)
            .args(CHILD_ARGUMENTS)
            .arg(job.name)
            .arg(limits.memory_bytes.to_string())
            .env_clear()
            // Otherwise mimalloc maps a gigabyte before the limit is set, and that escapes it.
            .env("MIMALLOC_ARENA_EAGER_COMMIT", "0")
            .kill_on_drop(true)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut child = Self {
            input: process.stdin.take().expect("it is piped"),
            output: BufReader::new(process.stdout.take().expect("it is piped")),
            process,
            deadline,
        };
        let mut heading = Vec::new();
        let starting = child.output.read_until(READY, &mut heading);
        before(deadline, &mut child.process, starting).await?;
        Ok(child)
    }

    /// What the parent does between two messages should end by then too.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    pub async fn send(&mut self, message: &[u8]) -> Result<(), Failure> {
        let sending = async {
            self.input.write_u64(message.len() as u64).await?;
            self.input.write_all(message).await?;
            self.input.flush().await
        };
        before(self.deadline, &mut self.process, sending).await
    }

    pub async fn receive(&mut self) -> Result<Vec<u8>, Failure> {
        let receiving = async {
            let length = self.output.read_u64().await?;
            // It grows as bytes arrive, so a false length reserves nothing.
            let mut message = Vec::new();
            let mut body = (&mut self.output).take(length);
            body.read_to_end(&mut message).await?;
            if body.limit() > 0 {
                return Err(io::Error::from(io::ErrorKind::UnexpectedEof));
            }
            Ok(message)
        };
        before(self.deadline, &mut self.process, receiving).await
    }
}

/// Does `transfer`, or else ends the process and says why.
async fn before<T>(
    deadline: Instant,
    process: &mut tokio::process::Child,
    transfer: impl Future<Output = io::Result<T>>,
) -> Result<T, Failure> {
    let exit = match timeout_at(deadline, transfer).await {
        Ok(Ok(done)) => return Ok(done),
        // Its pipe has closed, so it is ending.
        Ok(Err(_)) => timeout_at(deadline, process.wait()).await,
        Err(elapsed) => Err(elapsed),
    };
    let Ok(status) = exit else {
        process.kill().await?;
        return Err(Failure::TimedOut);
    };
    let status = status?;
    if has_aborted(status) {
        return Err(Failure::OutOfMemory);
    }
    Err(io::Error::other(format!("it gave no answer, and ended with {status}")).into())
}

/// Rust aborts when it is refused memory.
#[cfg(unix)]
fn has_aborted(status: ExitStatus) -> bool {
    const SIGABRT: i32 = 6;
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(SIGABRT)
}

#[cfg(not(unix))]
fn has_aborted(_: ExitStatus) -> bool {
    false
}

fn this_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        // This leads to the running program even after an upgrade has replaced its file.
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}
