//! The child's side: taking on the limits, and doing the job.

use std::io::{self, Read, Write};
use std::process::exit;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::{CHILD_ARGUMENTS, Job, READY};

const STACK_BYTES: usize = 8 << 20;

/// A job's only link to the process that started it.
pub struct Parent(Receiver<Vec<u8>>);

impl Parent {
    pub fn receive(&self) -> io::Result<Vec<u8>> {
        self.0.recv().map_err(io::Error::other)
    }

    pub fn send(&self, message: &[u8]) -> io::Result<()> {
        let mut output = io::stdout().lock();
        output.write_all(&(message.len() as u64).to_be_bytes())?;
        output.write_all(message)?;
        output.flush()
    }
}

/// If this process was started as a child, does its job and exits. Call it before anything else.
pub fn serve_if_child(jobs: &[Job]) {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [first, second, name, memory_bytes] = arguments.as_slice() else {
        return;
    };
    if [first, second] != CHILD_ARGUMENTS {
        return;
    }
    let job = jobs.iter().find(|job| name == job.name);
    let memory_bytes = memory_bytes.to_string_lossy().parse();
    let (Some(job), Ok(memory_bytes)) = (job, memory_bytes) else {
        exit(2);
    };
    exit(i32::from(serve(job, memory_bytes).is_err()));
}

fn serve(job: &Job, memory_bytes: u64) -> io::Result<()> {
    restrict(memory_bytes)?;
    io::stdout().write_all(&[READY])?;
    io::stdout().flush()?;

    let (sender, messages) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        // The input closes when the parent dies, and that ends the job wherever it is.
        while pass_on_message(&sender).is_ok() {}
        exit(1);
    })?;
    let work = job.work;
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || work(Parent(messages)))?;
    worker.join().map_err(|_| io::Error::other("it panicked"))?
}

fn pass_on_message(sender: &Sender<Vec<u8>>) -> io::Result<()> {
    let mut length = [0; size_of::<u64>()];
    io::stdin().read_exact(&mut length)?;
    let mut message = vec![0; u64::from_be_bytes(length) as usize];
    io::stdin().read_exact(&mut message)?;
    sender.send(message).map_err(io::Error::other)
}

#[cfg(target_os = "linux")]
fn restrict(memory_bytes: u64) -> io::Result<()> {
    use rlimit::Resource;

    // A core dump, like any other file, would leave a user's data on the disk.
    Resource::CORE.set(0, 0)?;
    Resource::FSIZE.set(0, 0)?;
    let memory_bytes = memory_bytes.min(Resource::DATA.get_hard()?);
    Resource::DATA.set(memory_bytes, memory_bytes)
}

#[cfg(not(target_os = "linux"))]
fn restrict(_memory_bytes: u64) -> io::Result<()> {
    Ok(())
}
