//! Goes through the XML of a CAMT file, one statement at a time.

use quick_xml::events::Event;

use super::element::Element;
use super::statement::CamtStatement;
use crate::builder::StatementBuilder;
use crate::tags::{tags, unescape};
use crate::text::LineCounter;
use crate::{Format, Options, ReadError, Statement};

const LAYOUT: &str = "camt";
const MAX_DEPTH: usize = 64;

pub fn is_camt(head: &str) -> bool {
    tags(head).any(|tag| tag.name.starts_with("BKTOCSTMR"))
}

pub fn read(text: &str, options: &Options) -> Result<Statement, ReadError> {
    let mut builder = StatementBuilder::new(options);
    let mut xml = quick_xml::Reader::from_str(text);
    xml.config_mut().expand_empty_elements = true;
    xml.config_mut().allow_dangling_amp = true;
    let mut lines = LineCounter::new(text);
    // The elements that have started and not yet ended, outermost first.
    let mut open: Vec<Element> = Vec::new();
    let mut statement = CamtStatement::default();
    loop {
        let line = lines.line_at(xml.buffer_position() as usize);
        let event = xml.read_event().map_err(|_| {
            ReadError::damaged(format!("the XML is not well formed near line {line}"))
        })?;
        match event {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(ReadError::damaged("the XML is nested too deeply"));
            }
            Event::Start(start) => open.push(Element::new(&start, line)),
            Event::End(_) => {
                let Some(element) = open.pop() else { continue };
                if element.is_statement() {
                    std::mem::take(&mut statement).add_to(&mut builder);
                } else if open.last().is_some_and(Element::is_statement) {
                    // These are read and dropped one by one, so a long file takes little memory.
                    statement.read_child(element, &mut builder)?;
                } else if let Some(parent) = open.last_mut() {
                    parent.children.push(element);
                }
            }
            Event::Eof if open.is_empty() => break,
            Event::Eof => return Err(ReadError::cut_short()),
            other => {
                if let Some(element) = open.last_mut() {
                    add_text(element, other);
                }
            }
        }
    }
    builder.finish(Format::Camt, LAYOUT.to_owned(), None)
}

fn add_text(element: &mut Element, event: Event<'_>) {
    match event {
        Event::Text(text) if element.children.is_empty() => element.text.push_str(&text),
        Event::CData(text) => element.text.push_str(&text),
        Event::GeneralRef(name) => element.text.push_str(&unescape(&format!("&{};", &*name))),
        _ => {}
    }
}
