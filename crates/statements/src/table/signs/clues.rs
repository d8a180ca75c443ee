//! What there is to go by in settling the signs.

use crate::table::balance::Step;
use crate::table::rows::TableRow;
use crate::table::transactions::Transactions;
use crate::text::quote;
use crate::words::WORDING;
use crate::words::sense::{ACCOUNT, BANK, CARD, PAYER, STATUS, Sense};
use crate::{AccountKind, Decimal, Need, Options, Question, Role};

pub const ROWS_TO_READ_WORDING: usize = 120;
const COLUMNS_TO_READ_WORDING: usize = 6;
const EXAMPLES_IN_QUESTION: usize = 2;

pub struct Clues<'a> {
    pub transactions: &'a Transactions<'a>,
    pub options: &'a Options,
    /// The file has no other table that the user's answer could be about.
    pub is_only_table: bool,
}

impl Clues<'_> {
    /// What the words in a row's text columns suggest.
    pub fn wording(&self, row: &TableRow<'_>) -> Sense {
        let columns = self.transactions.layout.profiles.iter();
        let texts =
            columns.filter(|column| column.is_text() && !column.header.any(ACCOUNT | STATUS));
        let mut sense = Sense::NONE;
        for column in texts.take(COLUMNS_TO_READ_WORDING) {
            sense |= WORDING.sense(row.record.cell(column.index));
        }
        sense
    }

    /// Every row, for checking `values` against the running balance.
    pub fn steps(&self, values: &[Decimal]) -> Vec<Step> {
        self.transactions.steps(0..values.len(), values)
    }

    pub fn is_told_card(&self) -> bool {
        self.options.account_kind == Some(AccountKind::Card)
    }

    pub fn titles_mention_card(&self) -> bool {
        self.transactions.titles[0].mention_card
    }

    /// Whether there are columns that no card's statement has, such as an IBAN or a payer.
    pub fn has_bank_columns(&self) -> bool {
        self.transactions.layout.has_header(BANK | PAYER)
    }

    /// A debit card's statement looks so too.
    pub fn looks_like_card(&self) -> bool {
        let mentions_card = self.titles_mention_card() || self.transactions.layout.has_header(CARD);
        self.is_told_card() || (mentions_card && !self.has_bank_columns())
    }

    /// Asks what positive amounts are, showing the first rows of `examples`.
    pub fn sign_question(
        &self,
        examples: impl IntoIterator<Item = usize>,
        values: &[Decimal],
    ) -> Question {
        let describe = |index: usize| {
            let record = self.transactions.rows[index].record;
            let payee = quote(self.transactions.layout.cell(record, Role::Payee));
            format!("line {} has {} for {payee}", record.line, values[index])
        };
        let examples: Vec<String> = examples
            .into_iter()
            .take(EXAMPLES_IN_QUESTION)
            .map(describe)
            .collect();
        Question {
            need: Need::Sign,
            message: format!(
                "Are positive amounts spending or income? For example, {}.",
                examples.join(" and ")
            ),
        }
    }
}
