//! Runs a query that outgrew its allowance in a child process, on a copy of the sandbox. There,
//! SQLite's limit on memory is this query's alone, and killing the process stops anything.

use std::io;
use std::time::Duration;

use bounded::{Child, Failure, Job, Limits, Parent};
use rusqlite::MAIN_DB;
use serde::{Deserialize, Serialize};

use super::allowance::max_memory_bytes;
use super::caller::Caller;
use super::copy::{LedgerCopy, open_image};
use super::statement::{Outcome, Task};
use super::watch::Watch;
use crate::error::{Error, QueryError, Result};

const BETWEEN_STOP_CHECKS: Duration = Duration::from_millis(10);
/// For the program itself, and for what its allocator holds spare.
const OVERHEAD_BYTES: usize = 128 << 20;
/// Rows take about this many times their size as JSON.
const RESULT_GROWTH: usize = 8;

/// A program that runs queries must give this to [`bounded::serve_if_child`].
pub const QUERY_JOB: Job = Job {
    name: "query",
    work: answer,
};

/// The first message. The second is the database.
#[derive(Serialize, Deserialize)]
struct Request {
    task: Task,
    heap_bytes: usize,
}

type Answer = Result<Outcome, QueryError>;

pub(super) fn run_in_child(copy: &mut LedgerCopy, task: &Task, caller: &Caller) -> Result<Outcome> {
    let request = Request {
        task: task.clone(),
        heap_bytes: max_memory_bytes(copy.transaction_count),
    };
    let image = copy.connection.serialize(MAIN_DB)?;
    let image: &[u8] = &image;
    let result_bytes = task.query.max_bytes.saturating_mul(RESULT_GROWTH);
    let limits = Limits {
        memory_bytes: result_bytes
            .saturating_add(OVERHEAD_BYTES + image.len() + request.heap_bytes),
        time: caller.time_left(),
    };
    let asking = async {
        tokio::select! {
            answer = ask(limits, &request, image) => answer,
            () = until_left(caller) => Ok(Err(QueryError::Cancelled)),
        }
    };
    match bounded::block_on(asking).map_err(Error::Child)? {
        Ok(answer) => Ok(answer?),
        Err(Failure::TimedOut) => Err(QueryError::TimedOut(task.query.max_time).into()),
        Err(Failure::OutOfMemory) => Err(QueryError::TooMuchMemory.into()),
        Err(Failure::Broken(cause)) => Err(Error::Child(cause)),
    }
}

async fn ask(limits: Limits, request: &Request, image: &[u8]) -> Result<Answer, Failure> {
    let request = serde_json::to_vec(request).map_err(io::Error::from)?;
    let mut child = Child::start(&QUERY_JOB, limits).await?;
    child.send(&request).await?;
    child.send(image).await?;
    let answer = child.receive().await?;
    Ok(serde_json::from_slice(&answer).map_err(io::Error::from)?)
}

async fn until_left(caller: &Caller) {
    while !caller.has_left() {
        tokio::time::sleep(BETWEEN_STOP_CHECKS).await;
    }
}

/// The child's side. It keeps no time, since its parent does.
fn answer(parent: Parent) -> io::Result<()> {
    let Request { task, heap_bytes } = serde_json::from_slice(&parent.receive()?)?;
    let image = parent.receive()?.leak();
    let watch = Watch::default();
    let mut connection = open_image(image, heap_bytes, &watch).map_err(io::Error::other)?;
    let answer: Answer = task.run(&mut connection, &watch, Default::default(), None);
    parent.send(&serde_json::to_vec(&answer)?)
}
