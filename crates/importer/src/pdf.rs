//! Takes a PDF's text out in a child process, since a hostile one can use any memory and time.

use std::io;
use std::time::Duration;

use bounded::{Child, Failure, Job, Limits, Parent};
use pdf_text::{Line, PdfError};

use crate::error::{Error, Result};

const LIMITS: Limits = Limits {
    memory_bytes: 512 << 20,
    time: Duration::from_secs(20),
};

/// A program that imports PDFs must give this to [`bounded::serve_if_child`].
pub const PDF_JOB: Job = Job {
    name: "pdf",
    work: read_in_child,
};

pub(crate) async fn text_of(pdf: &[u8], password: &str) -> Result<Vec<Line>> {
    let asking = async {
        let mut child = Child::start(&PDF_JOB, LIMITS).await?;
        child.send(password.as_bytes()).await?;
        child.send(pdf).await?;
        child.receive().await
    };
    let answer = asking.await.map_err(|failure| match failure {
        Failure::TimedOut | Failure::OutOfMemory => PdfError::TooComplex,
        Failure::Broken(_) => PdfError::Damaged,
    })?;
    let read: Result<Vec<Line>, PdfError> =
        cbor4ii::serde::from_slice(&answer).unwrap_or(Err(PdfError::Damaged));
    read.map_err(Error::Pdf)
}

fn read_in_child(parent: Parent) -> io::Result<()> {
    let password = String::from_utf8(parent.receive()?).map_err(io::Error::other)?;
    let read = pdf_text::read(parent.receive()?, &password);
    let answer = cbor4ii::serde::to_vec(Vec::new(), &read).map_err(io::Error::other)?;
    parent.send(&answer)
}
