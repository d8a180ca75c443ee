//! Adding transactions.

use jiff::civil::Date;

use super::state::Draft;
use crate::change::Edit;
use crate::error::{Error, Result};
use crate::ids::TransactionId;
use crate::invalid;
use crate::money::Money;
use crate::rows::{Import, Tags, Transaction, TransactionType};
use crate::text::{filled, same_name, tidy};

/// Text may be empty.
#[derive(Clone, Debug)]
pub struct NewTransaction {
    /// Positive for spending and for income; a negative expense is a refund. For a transfer, money
    /// into the account is positive. If the user names no currency, it is
    /// [`Catalog::currency_for`](crate::Catalog::currency_for) the account.
    pub amount: Money,
    pub kind: TransactionType,
    pub payee: String,
    pub note: String,
    /// A name; created if new. A transfer has none.
    pub category: String,
    /// A name; created if new. With none, a cash account.
    pub account: String,
    /// Today unless given.
    pub date: Option<Date>,
    pub file_id: Option<String>,
    /// With none, the account's holder.
    pub member: String,
    pub tags: Tags,
}

impl NewTransaction {
    /// With nothing optional set.
    pub fn new(amount: Money, kind: TransactionType) -> Self {
        Self {
            amount,
            kind,
            payee: String::new(),
            note: String::new(),
            category: String::new(),
            account: String::new(),
            date: None,
            file_id: None,
            member: String::new(),
            tags: Tags::default(),
        }
    }
}

/// Money that moves between two of the ledger's accounts.
#[derive(Clone, Debug)]
pub struct NewTransfer {
    pub from: TransferSide,
    pub to: TransferSide,
    /// With none, each side names the other's account.
    pub payee: String,
    pub note: String,
    /// Today unless given.
    pub date: Option<Date>,
}

#[derive(Clone, Debug)]
pub struct TransferSide {
    /// A name; created if new.
    pub account: String,
    /// Its sign is ignored. One side may leave it out, unless the money changes currency.
    pub amount: Option<Money>,
}

impl Draft {
    /// Returns the new transaction's id.
    pub fn log(&mut self, new: &NewTransaction) -> Result<TransactionId> {
        if new.amount.minor == 0 {
            return Err(invalid!(
                "The amount is zero. Give the amount that was paid or received."
            ));
        }
        let flow = Money::new(new.amount.minor * new.kind.sign(), new.amount.currency);
        let account_id = self.account_for(&new.account, flow.currency)?;
        let mut row =
            Transaction::new(account_id, new.date.unwrap_or(self.today()), flow, new.kind);
        let blank = row.clone();
        row.payee = tidy(&new.payee);
        row.note = tidy(&new.note);
        row.file_id = new.file_id.clone();
        row.member = filled(&new.member);
        row.tags = new.tags.clone();
        if new.kind != TransactionType::Transfer {
            row.category_id = self.category(&new.category)?;
        }
        self.insert(row.credited_to_user(&blank))?;
        Ok(blank.id)
    }

    /// Logs both sides and links them. Returns the side that the money left, then the other.
    pub async fn log_transfer(&mut self, transfer: &NewTransfer) -> Result<[Transaction; 2]> {
        let NewTransfer { from, to, .. } = transfer;
        let sent = self.amount_of_side(from, to)?;
        let received = self.amount_of_side(to, from)?;
        if same_name(&tidy(&from.account), &tidy(&to.account)) {
            return Err(invalid!("A transfer needs two different accounts."));
        }
        if sent.currency == received.currency && sent != received {
            return Err(invalid!(
                "Both sides are in {}, so their amounts must be equal. Log a fee as an expense of its own.",
                sent.currency
            ));
        }
        let side = |account: &str, other_account: &str, amount: Money| {
            let other_name = self
                .catalog()
                .account_named(other_account)
                .map_or(other_account, |other| &other.name);
            NewTransaction {
                account: account.to_owned(),
                payee: filled(&transfer.payee).unwrap_or_else(|| other_name.to_owned()),
                note: transfer.note.clone(),
                date: transfer.date,
                ..NewTransaction::new(amount, TransactionType::Transfer)
            }
        };
        let out = side(&from.account, &to.account, -sent);
        let into = side(&to.account, &from.account, received);
        let out = self.log(&out)?;
        let into = self.log(&into)?;
        self.link(out, into).await?;
        Ok([self.transaction(out).await?, self.transaction(into).await?])
    }

    /// Adds a ready-made row, as an import does.
    pub fn insert(&mut self, row: Transaction) -> Result<()> {
        self.default_home(row.currency)?;
        self.record(Edit::insert(row))
    }

    /// Keeps the record of an import whose rows this draft adds.
    pub fn record_import(&mut self, import: Import) -> Result<()> {
        self.record(Edit::insert(import))
    }

    /// Its own amount, else the other side's if that is in its account's currency.
    fn amount_of_side(&self, side: &TransferSide, other: &TransferSide) -> Result<Money> {
        let amount = side
            .amount
            .or(other.amount)
            .ok_or_else(|| invalid!("Give the amount of the transfer."))?;
        if side.amount.is_none()
            && let Some(account) = self.catalog().account_named(&side.account)
            && account.currency != amount.currency
        {
            return Err(Error::NeedsOtherAmount {
                account: account.name.clone(),
                currency: account.currency.code(),
            });
        }
        Ok(amount.abs())
    }
}
