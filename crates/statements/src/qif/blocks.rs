//! Cuts a QIF file into blocks at its `!` lines, and each block into records.

use super::record::{Field, QifRecord};
use crate::builder::StatementBuilder;
use crate::text::{is_blank, lines};
use crate::{AccountKind, ReadError};

/// The records under one `!` line.
pub struct Block<'a> {
    pub kind: BlockKind,
    pub records: Vec<QifRecord<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Accounts,
    Transactions(Option<AccountKind>),
    Investments,
    /// Categories, prices, memorised payees and so on.
    List,
}

pub fn read<'a>(
    text: &'a str,
    builder: &mut StatementBuilder<'_>,
) -> Result<Vec<Block<'a>>, ReadError> {
    let mut blocks = Vec::new();
    let mut block = Block::new(BlockKind::Transactions(None));
    let mut in_record = false;
    for line in lines(text) {
        let text = line.text.trim_matches(is_blank);
        if text.starts_with('^') {
            in_record = false;
        }
        // The next record may start on the line of the `^`.
        let Some(field) = parse_field(text.trim_start_matches('^')) else {
            continue;
        };
        if field.code == '!' {
            in_record = false;
            if let Some(kind) = BlockKind::of(field.value) {
                blocks.push(block);
                block = Block::new(kind);
            }
            continue;
        }

        if let Some(record) = block.records.last_mut()
            && in_record
            && !is_second_date(field, record)
        {
            record.fields.push(field);
        } else {
            builder.count_row()?;
            block.records.push(QifRecord {
                line: line.number,
                fields: vec![field],
            });
            in_record = true;
        }
    }
    blocks.push(block);
    Ok(blocks)
}

fn parse_field(line: &str) -> Option<Field<'_>> {
    let mut letters = line.chars();
    let code = letters.next()?.to_ascii_uppercase();
    let value = letters.as_str().trim();
    Some(Field { code, value })
}

/// A second date starts a new record, where the `^` was left out.
fn is_second_date(field: Field<'_>, record: &QifRecord<'_>) -> bool {
    field.is_date() && record.has_date()
}

impl Block<'_> {
    fn new(kind: BlockKind) -> Self {
        Self {
            kind,
            records: Vec::new(),
        }
    }
}

impl BlockKind {
    /// `None` for a line such as `!Option:AutoSwitch`, which starts no block.
    fn of(header: &str) -> Option<Self> {
        let header = header.to_lowercase();
        if header == "account" {
            return Some(Self::Accounts);
        }
        let kind = match header.strip_prefix("type")?.trim_start_matches([':', ' ']) {
            "cash" => Self::Transactions(Some(AccountKind::Cash)),
            "ccard" => Self::Transactions(Some(AccountKind::Card)),
            "oth l" => Self::Transactions(Some(AccountKind::Loan)),
            "invst" | "port" => Self::Investments,
            "cat" | "class" | "memorized" | "security" | "prices" | "tag" | "budget"
            | "invitem" | "template" => Self::List,
            _ => Self::Transactions(None),
        };
        Some(kind)
    }

    pub fn account_kind(self) -> Option<AccountKind> {
        match self {
            Self::Transactions(kind) => kind,
            Self::Investments => Some(AccountKind::Investment),
            _ => None,
        }
    }
}
