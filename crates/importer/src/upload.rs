//! A file that is yet to be read.

use std::sync::Arc;

use statements::{DateOrder, FeesAre, MAX_BYTES, PositiveIs, ReadError, Statement};

use crate::error::Result;
use crate::pdf;
use crate::plan::main_part;

#[derive(Clone)]
pub struct Upload {
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
    /// For a PDF that has one. It is here, and not among the options, since those are stored.
    pub password: String,
    /// Present once a PDF is opened.
    pdf_text: Option<Arc<Vec<pdf_text::Line>>>,
}

impl Upload {
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            bytes: Arc::new(bytes),
            password: String::new(),
            pdf_text: None,
        }
    }

    /// Takes out a PDF's text, so that later readings need not. Any other file is open already.
    pub async fn open(&mut self) -> Result<()> {
        if self.pdf_text.is_some() || !pdf_text::is_pdf(&self.bytes) {
            return Ok(());
        }
        if self.bytes.len() > MAX_BYTES {
            return Err(ReadError::TooLarge.into());
        }
        self.pdf_text = Some(Arc::new(pdf::text_of(&self.bytes, &self.password).await?));
        Ok(())
    }

    pub(crate) fn read(&self, options: &statements::Options) -> Result<Statement, ReadError> {
        match &self.pdf_text {
            Some(lines) => statements::read_pdf(lines, options),
            None => statements::read(&self.bytes, options),
        }
    }

    /// The code of the main currency that an open file itself names, and how many rows are in it. This
    /// reads all of it.
    pub fn named_currency(&self) -> Option<(String, usize)> {
        // Any answers will do, since none changes the currency.
        let options = statements::Options {
            date_order: Some(DateOrder::Dmy),
            positive_is: Some(PositiveIs::Income),
            fees: Some(FeesAre::Included),
            ..statements::Options::default()
        };
        let unaided = statements::Options::default();
        let statement = self.read(&unaided).or_else(|_| self.read(&options));
        let parts = statement.ok()?.accounts;
        let main = &parts[main_part(&parts)?];
        Some((main.currency.clone()?, main.rows.len()))
    }
}
