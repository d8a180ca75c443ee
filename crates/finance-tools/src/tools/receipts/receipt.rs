//! A receipt becomes a new transaction, or joins the one that already records its payment.

use agent::{Card, Section, ToolContext};
use ledger::text::counted;
use ledger::{
    Catalog, Draft, Ledger, Money, NewTransaction, Period, Transaction, TransactionFilter,
    TransactionId,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Document, Uses, Work};
use crate::tools::arguments::{Type, check_count, date, parsed};
use crate::tools::change;
use crate::tools::edits::{Part, parts_of};
use crate::tools::failure::Failure;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Receipt {
    /// The total paid, like 12.50. Negative for a refund
    amount: String,
    payee: String,
    /// YYYY-MM-DD
    date: Option<String>,
    category: Option<String>,
    note: Option<String>,
    /// An expense unless given
    #[serde(rename = "type")]
    kind: Option<Type>,
    /// Splits the total between categories
    #[serde(default)]
    parts: Vec<Part>,
}

impl Receipt {
    fn read(&self, call: &Document, catalog: &Catalog) -> Result<NewTransaction, Failure> {
        let account = call.account.clone().unwrap_or_default();
        let currency = parsed(call.currency.clone())?.unwrap_or(catalog.currency_for(&account));
        Ok(NewTransaction {
            amount: Money::parse(&self.amount, currency)?,
            kind: self.kind.unwrap_or(Type::Expense).into(),
            payee: self.payee.clone(),
            note: self.note.clone().unwrap_or_default(),
            category: self
                .category
                .clone()
                .filter(|_| self.parts.is_empty())
                .unwrap_or_default(),
            account,
            date: date(self.date.clone())?,
            file_id: Some(call.file.clone()),
        })
    }
}

pub(super) async fn plan(
    ledger: &Ledger,
    context: &ToolContext,
    call: &Document,
) -> Result<(Card, Work), Failure> {
    check_count("receipts", &call.receipts)?;
    let mut draft = ledger.draft(&context.user).await?;
    let mut matcher = Matcher {
        ledger,
        context,
        claimed: Vec::new(),
        notes: Vec::new(),
    };
    let mut logged = Vec::new();
    for receipt in &call.receipts {
        let new = receipt.read(call, draft.catalog())?;
        let same = if call.merge == Some(false) {
            None
        } else {
            matcher.claim(&new).await?
        };
        let id = match same {
            Some(same) => {
                let account = draft.catalog().account_name(same.account_id).to_owned();
                let id = draft.log(&NewTransaction { account, ..new })?;
                draft.merge(id, same.id).await?
            }
            None => draft.log(&new)?,
        };
        let row = draft.transaction(id).await?;
        if !receipt.parts.is_empty() {
            draft
                .split(id, &parts_of(row.currency, &receipt.parts)?)
                .await?;
        }
        logged.push(row);
    }
    let summary = match (logged.as_slice(), matcher.claimed.len()) {
        ([row], merged) => {
            let verb = if merged == 0 { "Log" } else { "Merge" };
            let amount = draft.locale().money(row.amount());
            format!("{verb} the receipt for {amount} from {}", row.payee)
        }
        (_, 0) => format!("Log {} receipts", logged.len()),
        (_, merged) => {
            let rows = counted(merged, "row", "rows");
            format!(
                "Log {} receipts, merging with {rows} in the ledger",
                logged.len()
            )
        }
    };
    let changes = draft.finish_as(summary);
    let description = ledger.describe(&context.user, &changes).await?;
    let notes = matcher.notes.into_iter().map(Section::Note).collect();
    Ok((
        change::card(description, notes),
        Work::Receipts(Box::new(changes)),
    ))
}

struct Matcher<'a> {
    ledger: &'a Ledger,
    context: &'a ToolContext,
    /// The rows that this file's receipts have joined.
    claimed: Vec<TransactionId>,
    notes: Vec<String>,
}

impl Matcher<'_> {
    /// The bank's row for this payment, else one that the user typed in for the same day.
    async fn claim(&mut self, new: &NewTransaction) -> Result<Option<Transaction>, Failure> {
        let mut trial = self.ledger.draft(&self.context.user).await?;
        let id = trial.log(new)?;
        while let Some((bank, is_likely)) = importer::bank_row_for(&trial, id).await? {
            if self.is_free(&bank).await? {
                return Ok(Some(self.offer(&trial, bank, is_likely)));
            }
            // The trial is never saved; this only uncovers the next candidate.
            trial.delete(&[bank.id]).await?;
        }
        let receipt = trial.transaction(id).await?;
        let same_day = TransactionFilter::within(Period {
            from: receipt.date,
            to: receipt.date,
        });
        let mut twins = self
            .ledger
            .read(self.context.user.id)
            .await?
            .transactions(&same_day)
            .await?;
        twins.retain(|row| row.money() == receipt.money() && !self.claimed.contains(&row.id));
        for twin in &twins {
            if twin.import_key.is_none() && self.is_free(twin).await? {
                let is_likely = twin.payee.eq_ignore_ascii_case(&receipt.payee);
                return Ok(Some(self.offer(&trial, twin.clone(), is_likely)));
            }
        }
        self.notes.extend(twins.first().map(|twin| {
            let twin = in_words(&trial, twin);
            format!("The ledger already has {twin}. Deny this if it is the same payment.")
        }));
        Ok(None)
    }

    /// A row holds one file. A receipt may take the place of a statement, never of another receipt.
    async fn is_free(&self, row: &Transaction) -> Result<bool, Failure> {
        let is_open = row.counterpart_id.is_none() && !self.claimed.contains(&row.id);
        let Some(file) = &row.file_id else {
            return Ok(is_open);
        };
        let user = self.context.user.id;
        let file = crate::tools::import::attached_file(self.ledger, user, file).await?;
        Ok(is_open && Uses::of(self.ledger, user, &file).await?.is_imported)
    }

    fn offer(&mut self, draft: &Draft, row: Transaction, is_likely: bool) -> Transaction {
        let verb = if is_likely {
            "matches"
        } else {
            "may be the same payment as"
        };
        self.notes.push(format!(
            "This {verb} {}. Approving merges the two, so it counts once. To keep both, deny and \
             say so.",
            in_words(draft, &row)
        ));
        self.claimed.push(row.id);
        row
    }
}

fn in_words(draft: &Draft, row: &Transaction) -> String {
    let amount = draft.locale().money(row.amount());
    let mut names = [&row.bank_text, &row.payee, &row.note].into_iter();
    let name = names
        .find(|name| !name.is_empty())
        .map(|name| format!(" ({name})"));
    let account = draft.catalog().account_name(row.account_id);
    format!(
        "{amount} on {} in {account}{}",
        row.date,
        name.unwrap_or_default()
    )
}
