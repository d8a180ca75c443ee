//! An element of a CAMT file, with everything inside it.

use quick_xml::events::BytesStart;

use crate::Decimal;
use crate::currency::Currency;
use crate::direction::Direction;
use crate::number::Number;

pub struct Element {
    pub line: u32,
    /// Without a namespace prefix.
    pub name: String,
    pub text: String,
    /// From the `Ccy` attribute.
    pub currency: Option<Currency>,
    pub children: Vec<Element>,
}

impl Element {
    pub fn new(start: &BytesStart<'_>, line: u32) -> Self {
        let currency = start.try_get_attribute("Ccy").ok().flatten();
        Self {
            line,
            name: start.local_name().into_inner().to_owned(),
            text: String::new(),
            currency: currency.and_then(|code| Currency::named(&code.value)),
            children: Vec::new(),
        }
    }

    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first element at a path such as `BookgDt/Dt`.
    pub fn find(&self, path: &str) -> Option<&Self> {
        let mut element = self;
        for name in path.split('/') {
            element = element.children.iter().find(|child| child.name == name)?;
        }
        Some(element)
    }

    /// The text at the first of these paths that has any.
    pub fn text_at(&self, paths: &[&str]) -> Option<&str> {
        paths
            .iter()
            .filter_map(|path| self.find(path))
            .map(|element| element.text.trim())
            .find(|text| !text.is_empty())
    }

    /// A statement, a report or a notification, which all hold the same things.
    pub fn is_statement(&self) -> bool {
        matches!(self.name.as_str(), "Stmt" | "Rpt" | "Ntfctn")
    }

    pub fn is_reversal(&self) -> bool {
        matches!(self.text_at(&["RvslInd"]), Some("true" | "1"))
    }

    /// The direction as booked. That of a reversal should already be turned round.
    pub fn direction(&self) -> Option<Direction> {
        let indicator = self.text_at(&["CdtDbtInd"])?;
        if indicator.starts_with(['D', 'd']) {
            Some(Direction::Out)
        } else {
            Some(Direction::In)
        }
    }

    /// This element's amount, signed by its direction if it has one.
    pub fn signed(&self, amount: Number) -> Decimal {
        match self.direction() {
            Some(direction) => direction.signed(amount.face_value.abs()),
            None => amount.face_value,
        }
    }
}
