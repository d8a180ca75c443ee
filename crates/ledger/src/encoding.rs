//! How change sets and import records are stored: a format number, then CBOR in an LZ4 frame.
//!
//! CBOR keeps the names of fields and variants. So a new field needs only `#[serde(default)]`,
//! while renaming one needs a migration. Compression takes the repeated names out again.

use std::io::{BufWriter, Read};

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

const FORMAT: u8 = 2;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut compressor = FrameEncoder::new(vec![FORMAT]);
    // The buffer gathers CBOR's many small writes, and is flushed when it is dropped.
    cbor4ii::serde::to_writer(BufWriter::new(&mut compressor), value).expect("it is plain data");
    compressor.finish().expect("memory can be written to")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let Some((&FORMAT, compressed)) = bytes.split_first() else {
        return Err(unreadable(
            "its format is unknown; a newer Bursar may open it",
        ));
    };
    let mut cbor = Vec::new();
    FrameDecoder::new(compressed)
        .read_to_end(&mut cbor)
        .map_err(unreadable)?;
    cbor4ii::serde::from_slice(&cbor).map_err(unreadable)
}

fn unreadable(cause: impl ToString) -> Error {
    Error::Unreadable(cause.to_string())
}
