//! A receipt becomes a new transaction, or joins the one that already records its payment.

use agent::{Card, Section, ToolContext};
use jiff::civil::Date;
use ledger::text::counted;
use ledger::{Catalog, Ledger, Locale, Money, NewTransaction, Tags, Transaction};

use super::document::{Document, Receipt, Work};
use super::matcher::Matcher;
use crate::tools::arguments::{Type, check_count, date, parsed};
use crate::tools::card::change_card;
use crate::tools::edits::read_parts;
use crate::tools::failure::Failure;
use crate::tools::repeats::{refuse_if_receipt_is_logged, repeat_warnings};

pub(super) async fn plan(
    ledger: &Ledger,
    context: &ToolContext,
    call: &Document,
) -> Result<(Card, Work), Failure> {
    check_count("receipts", &call.receipts)?;
    let mut draft = ledger.draft(&context.user).await?;
    let mut matcher = Matcher::new(ledger, &context.user);
    let keeps_apart = call.merge == Some(false);
    let mut rows = Vec::new();
    let mut unconfirmed = Vec::new();
    for receipt in &call.receipts {
        let new = read(receipt, call, draft.catalog(), context.today)?;
        if receipt.another_purchase != Some(true) {
            unconfirmed.push(new.clone());
        }
        let same_payment = if keeps_apart {
            None
        } else {
            matcher.claim(&new).await?
        };
        let id = match same_payment {
            Some(existing) => {
                // Logged in that row's account, so that no other account is created for it.
                let account = draft.catalog().account_name(existing.account_id).to_owned();
                let id = draft.log(&NewTransaction { account, ..new })?;
                draft.merge(id, existing.id).await?
            }
            None => draft.log(&new)?,
        };
        let row = draft.transaction(id).await?;
        if !receipt.parts.is_empty() {
            let parts = read_parts(&receipt.parts, row.currency)?;
            draft.split(id, &parts).await?;
        }
        rows.push(row);
    }
    refuse_if_receipt_is_logged(ledger, &context.user, &unconfirmed).await?;
    let summary = summary(&rows, matcher.claimed_count(), draft.locale());
    let merge_notes = matcher.into_notes().into_iter();
    let mut notes: Vec<Section> = merge_notes.map(Section::Note).collect();
    notes.extend(repeat_warnings(&draft, &draft.possibly_repeated().await?));
    let changes = draft.finish_as(summary);
    let description = ledger.describe(&context.user, &changes).await?;
    let card = change_card(description, notes);
    Ok((card, Work::Receipts(Box::new(changes))))
}

fn read(
    receipt: &Receipt,
    call: &Document,
    catalog: &Catalog,
    today: Date,
) -> Result<NewTransaction, Failure> {
    let account = call.account.clone().unwrap_or_default();
    let currency = parsed(call.currency.clone())?.unwrap_or(catalog.currency_for(&account));
    // A split has its categories on its parts.
    let category = receipt
        .category
        .clone()
        .filter(|_| receipt.parts.is_empty());
    Ok(NewTransaction {
        amount: Money::parse(&receipt.amount, currency)?,
        kind: receipt.kind.unwrap_or(Type::Expense).into(),
        payee: receipt.payee.clone(),
        note: receipt.note.clone().unwrap_or_default(),
        category: category.unwrap_or_default(),
        account,
        date: Some(date(receipt.date.clone())?.unwrap_or(today)),
        file_id: Some(call.file.clone()),
        member: String::new(),
        tags: Tags::default(),
    })
}

fn summary(rows: &[Transaction], merged: usize, locale: &Locale) -> String {
    if let [row] = rows {
        let verb = if merged == 0 { "Log" } else { "Merge" };
        let amount = locale.money(row.amount());
        return format!("{verb} the receipt for {amount} from {}", row.payee);
    }
    let mut summary = format!("Log {} receipts", rows.len());
    if merged > 0 {
        let merged_rows = counted(merged, "row", "rows");
        summary += &format!(", merging with {merged_rows} in the ledger");
    }
    summary
}
