//! The ways to sort rows under names, and the names under which a row then comes.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use ledger::text::{fold, parse_choice};
use ledger::{Catalog, Category, Tags};
use strum::{AsRefStr, Display, VariantArray};

/// The names for rows that have none. A row that really has such a name comes under it too.
pub const NO_GROUP: &str = "Ungrouped";
pub const NO_PAYEE: &str = "No payee";
pub const NO_TAG: &str = "Untagged";
pub const NO_MEMBER: &str = "Unassigned";

/// It displays as its parameter in a page's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, AsRefStr, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Dimension {
    Category,
    Group,
    Payee,
    Tag,
    Account,
    Member,
}

impl Dimension {
    /// The column of the query table that decides a row's names.
    pub(crate) fn column(self) -> &'static str {
        match self {
            Self::Category | Self::Group => "category",
            Self::Payee => "payee",
            Self::Tag => "tags",
            Self::Account => "account",
            Self::Member => "member",
        }
    }

    /// Of a row that has `cell` in that column. There is one name, unless it has several tags.
    pub(crate) fn names(self, cell: &str, catalog: &Catalog) -> Vec<String> {
        let name = match self {
            Self::Group => {
                let group = catalog.category_named(cell).and_then(Category::group);
                group.unwrap_or(NO_GROUP)
            }
            Self::Payee if cell.is_empty() => NO_PAYEE,
            Self::Member if cell.is_empty() => NO_MEMBER,
            Self::Tag if cell.is_empty() => NO_TAG,
            Self::Tag => return Tags::parse(cell).iter().map(str::to_owned).collect(),
            Self::Category | Self::Payee | Self::Account | Self::Member => cell,
        };
        vec![name.to_owned()]
    }
}

/// The rows that come under any name but these. It reads and displays as the dimension, a colon,
/// and the names one to a line, since a name may hold any other mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Others {
    pub dimension: Dimension,
    pub than: Vec<String>,
}

impl FromStr for Others {
    type Err = ledger::Error;

    fn from_str(text: &str) -> ledger::Result<Self> {
        let (dimension, names) = text.split_once(':').unwrap_or((text, ""));
        Ok(Self {
            dimension: parse_choice("The word before the colon in \"other\"", dimension)?,
            than: names.lines().map(str::to_owned).collect(),
        })
    }
}

impl fmt::Display for Others {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.dimension, self.than.join("\n"))
    }
}

/// Tells which rows are among some [`Others`].
pub(crate) struct OthersTest<'a> {
    dimension: Dimension,
    catalog: &'a Catalog,
    folded_names: HashSet<String>,
    /// By cell, since most rows repeat an earlier one's.
    answers: HashMap<String, bool>,
}

impl<'a> OthersTest<'a> {
    pub fn new(others: &Others, catalog: &'a Catalog) -> Self {
        Self {
            dimension: others.dimension,
            catalog,
            folded_names: others.than.iter().map(|name| fold(name)).collect(),
            answers: HashMap::new(),
        }
    }

    /// `cell` is what the row has in the dimension's column.
    pub fn passes(&mut self, cell: &str) -> bool {
        if let Some(answer) = self.answers.get(cell) {
            return *answer;
        }
        let is_other = |name: &String| !self.folded_names.contains(&fold(name));
        let names = self.dimension.names(cell, self.catalog);
        let answer = names.iter().any(is_other);
        self.answers.insert(cell.to_owned(), answer);
        answer
    }
}
