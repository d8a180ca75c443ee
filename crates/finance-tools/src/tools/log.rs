//! `log_transactions`: new rows, and transfers with both their sides.

use agent::{ApplyError, GatedTool, Output, Proposal, Successive, ToolContext, ToolError};
use jiff::civil::Date;
use ledger::{
    Catalog, ChangeSet, Draft, Ledger, Money, NewTransaction, NewTransfer, Tags, Transaction,
    TransactionEdit, TransactionId, TransactionType, TransferSide, afters,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use store::{Tx, User};

use crate::tools::apply::{apply_changes, apply_error};
use crate::tools::arguments::{Type, check_count, date, given, parsed};
use crate::tools::card::change_card;
use crate::tools::failure::{Failure, invalid};
use crate::tools::repeats::{refuse_if_receipt_is_logged, repeat_warnings, trial_of};
use crate::tools::waiting;

pub(crate) struct LogTransactions {
    pub ledger: Ledger,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arguments {
    transactions: Vec<Item>,
    /// Superseded ones are added for you. To fix one, set true and resend all
    #[expect(
        dead_code,
        reason = "it is read before the call, where calls are joined"
    )]
    replace: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Item {
    /// Positive, like 12.50. Negative only for a refund (an expense) or a transfer out
    amount: String,
    #[serde(rename = "type")]
    kind: Type,
    payee: Option<String>,
    note: Option<String>,
    category: Option<String>,
    account: Option<String>,
    /// Who paid, if the user says
    member: Option<String>,
    tags: Option<Vec<String>>,
    /// For a transfer, card payment or cash withdrawal: logs both sides, from account to this one
    to_account: Option<String>,
    /// YYYY-MM-DD
    date: Option<String>,
    /// ISO code
    currency: Option<String>,
    /// Only after already_logged
    another_purchase: Option<bool>,
}

enum Request {
    OneRow(NewTransaction),
    BothSides(NewTransfer, Tags),
}

impl Item {
    fn read(self, catalog: &Catalog, today: Date) -> Result<Request, Failure> {
        let account = given(self.account).unwrap_or_default();
        let currency = parsed(self.currency)?.unwrap_or(catalog.currency_for(&account));
        let row = NewTransaction {
            amount: Money::parse(&self.amount, currency)?,
            kind: self.kind.into(),
            payee: self.payee.unwrap_or_default(),
            note: self.note.unwrap_or_default(),
            category: self.category.unwrap_or_default(),
            account,
            date: Some(date(self.date)?.unwrap_or(today)),
            file_id: None,
            member: self.member.unwrap_or_default(),
            tags: self.tags.iter().flatten().collect(),
        };
        Ok(match given(self.to_account) {
            Some(to_account) => {
                let tags = row.tags.clone();
                Request::BothSides(transfer(row, to_account, catalog)?, tags)
            }
            None => Request::OneRow(row),
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Payload {
    changes: Vec<u8>,
    /// The rows that the card said these may repeat.
    warned_of: Vec<TransactionId>,
}

impl GatedTool for LogTransactions {
    const NAME: &str = "log_transactions";
    const DESCRIPTION: &str = "Record transactions, once the user approves. Defaults: today, \
        a cash account, the account's currency. A new category or account is created.";
    type Arguments = Arguments;

    fn join(&self, calls: Successive) -> Option<Value> {
        waiting::join(calls)
    }

    async fn preview(&self, context: &ToolContext, call: Arguments) -> Result<Proposal, ToolError> {
        Ok(self.propose(context, call.transactions).await?)
    }

    /// The card is out of date if the same payment may have been logged while it waited.
    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        let Ok(payload) = serde_json::from_slice::<Payload>(&payload) else {
            // An older card holds only its change set, so there is no telling which twins are new.
            let changes = ChangeSet::from_bytes(&payload).map_err(apply_error)?;
            return apply_changes(&self.ledger, tx, context, &changes).await;
        };
        let changes = ChangeSet::from_bytes(&payload.changes).map_err(apply_error)?;
        self.ledger.lock_in(tx, context.user.id).await?;
        let twins = self
            .twins_now(&context.user, &changes)
            .await
            .map_err(apply_error)?;
        if twins.iter().any(|row| !payload.warned_of.contains(&row.id)) {
            return Err(ApplyError::Stale);
        }
        apply_changes(&self.ledger, tx, context, &changes).await
    }
}

impl LogTransactions {
    async fn propose(&self, context: &ToolContext, items: Vec<Item>) -> Result<Proposal, Failure> {
        check_count("transactions", &items)?;
        let mut draft = self.ledger.draft(&context.user).await?;
        let is_only_item = items.len() == 1;
        let mut summary = None;
        let mut lone_sides = Vec::new();
        let mut unconfirmed = Vec::new();
        for item in items {
            let is_another_purchase = item.another_purchase == Some(true);
            match item.read(draft.catalog(), context.today)? {
                Request::OneRow(row) => {
                    let id = draft.log(&row)?;
                    if row.kind == TransactionType::Transfer {
                        lone_sides.push(id);
                    } else if !is_another_purchase {
                        unconfirmed.push(row);
                    }
                }
                Request::BothSides(transfer, tags) => {
                    let [from, to] = draft.log_transfer(&transfer).await?;
                    draft
                        .edit(&[from.id, to.id], &TransactionEdit::tagging(tags))
                        .await?;
                    if is_only_item {
                        summary = Some(transfer_summary(&draft, &from, &to));
                    }
                }
            }
        }
        if let [a, b] = lone_sides[..] {
            link_if_a_pair(&mut draft, a, b).await?;
        }

        let twins = draft.possibly_repeated().await?;
        if !twins.is_empty() {
            refuse_if_receipt_is_logged(&self.ledger, &context.user, &unconfirmed).await?;
        }
        let warnings = repeat_warnings(&draft, &twins);
        let changes = match summary {
            Some(summary) => draft.finish_as(summary),
            None => draft.finish(),
        };
        let description = self.ledger.describe(&context.user, &changes).await?;
        let payload = Payload {
            changes: changes.to_bytes(),
            warned_of: twins.iter().map(|row| row.id).collect(),
        };
        Ok(Proposal {
            card: change_card(description, warnings),
            payload: serde_json::to_vec(&payload).map_err(ToolError::internal)?,
        })
    }

    /// The saved rows that those in `changes` may repeat.
    async fn twins_now(
        &self,
        user: &User,
        changes: &ChangeSet,
    ) -> ledger::Result<Vec<Transaction>> {
        let payments: Vec<NewTransaction> = afters(&changes.transactions).map(payment_of).collect();
        let trial = trial_of(&self.ledger, user, &payments).await?;
        trial.possibly_repeated().await
    }
}

/// Only the amount and the date decide what a row may repeat.
fn payment_of(row: &Transaction) -> NewTransaction {
    NewTransaction {
        date: Some(row.date),
        ..NewTransaction::new(row.amount(), row.kind)
    }
}

/// `row` is the side that the money leaves.
fn transfer(
    row: NewTransaction,
    to_account: String,
    catalog: &Catalog,
) -> Result<NewTransfer, ToolError> {
    if row.kind != TransactionType::Transfer || row.account.is_empty() {
        let message =
            "`toAccount` needs type transfer, and `account` for where the money came from.";
        return Err(invalid(message));
    }
    // An item has one amount, which must do for both sides.
    for name in [&row.account, &to_account] {
        if let Some(account) = catalog.account_named(name)
            && account.currency != row.amount.currency
        {
            let fact = format!(
                "{} is in {}, not {}.",
                account.name, account.currency, row.amount.currency
            );
            let message = format!(
                "{fact} Give the right `currency`. If the money changed currency, send two \
                 transfers with no `toAccount`: what left, negative, and what arrived, each in \
                 its own currency."
            );
            return Err(invalid(message).for_user(fact));
        }
    }
    Ok(NewTransfer {
        from: TransferSide {
            account: row.account,
            amount: Some(row.amount),
        },
        to: TransferSide {
            account: to_account,
            amount: None,
        },
        payee: row.payee,
        note: row.note,
        date: row.date,
    })
}

fn transfer_summary(draft: &Draft, from: &Transaction, to: &Transaction) -> String {
    format!(
        "Log a transfer of {} from {} to {}",
        draft.locale().money(to.money()),
        draft.catalog().account_name(from.account_id),
        draft.catalog().account_name(to.account_id)
    )
}

/// This is how an exchange is logged, and linking gives its rate. Rows that are no pair stay apart.
async fn link_if_a_pair(
    draft: &mut Draft,
    a: TransactionId,
    b: TransactionId,
) -> ledger::Result<()> {
    let a = draft.transaction(a).await?;
    let b = draft.transaction(b).await?;
    if a.date == b.date && ledger::check_linkable(&a, &b).is_ok() {
        draft.link(a.id, b.id).await?;
    }
    Ok(())
}
