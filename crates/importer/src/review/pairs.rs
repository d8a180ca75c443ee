//! Pairs anywhere in the ledger that may be a transfer or the same payment twice.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::civil::Date;
use ledger::{
    Catalog, Currency, Dismissal, Draft, Import, ImportedPart, Ledger, NEAR_DAYS, RateTable,
    Reader, Source, Transaction, TransactionFilter, TransactionId, TransactionType, add_days,
};
use store::UserId;
use tokio::task::spawn_blocking;

use super::pattern::{Answer, Answers, Pattern};
use crate::error::Result;
use crate::matching::{merges, transfers};
use crate::wording::Wording;

/// Each list has the newest first.
#[derive(Clone, Debug, Default)]
pub struct Suggestions {
    /// Money out, then money in. [`Draft::link`] takes one.
    pub transfers: Vec<Suggestion>,
    /// The logged or earlier row, then the bank's. [`Draft::merge`] takes one.
    pub duplicates: Vec<Suggestion>,
    /// Likewise, for the history that two merged accounts both had.
    pub overlaps: Vec<Suggestion>,
}

#[derive(Clone, Debug)]
pub struct Suggestion {
    /// [`Draft::dismiss`] takes this.
    pub key: String,
    pub first: Transaction,
    pub second: Transaction,
    pub(super) pattern: Pattern,
}

/// Leaves out what the user has said no to, alone or with its pattern.
pub async fn suggestions(ledger: &Ledger, user: UserId) -> Result<Suggestions> {
    let candidates = Candidates::load(&mut ledger.read(user).await?).await?;
    Ok(spawn_blocking(move || candidates.pair_up()).await?)
}

/// The imported row that most likely records the same payment as a logged one, such as a
/// receipt's, and whether their payees agree with no other candidate.
pub async fn bank_row_for(
    draft: &Draft,
    logged: TransactionId,
) -> Result<Option<(Transaction, bool)>> {
    let logged = [draft.transaction(logged).await?];
    let bank = draft.find(&imported_like(&logged)).await?;
    let found = merges::find(&borrowed(&logged), &borrowed(&bank), draft.catalog()).pop();
    Ok(found.map(|found| (bank[found.bank].clone(), found.is_likely)))
}

/// The rows worth comparing. Few rows are money in or typed in, so those are loaded first, and then
/// only the rows that could pair with them.
struct Candidates {
    catalog: Catalog,
    rates: RateTable,
    answers: Answers,
    /// Unlinked rows that may be a side of a transfer.
    sides: Vec<Transaction>,
    logged: Vec<Transaction>,
    /// Imported rows like a logged one.
    bank: Vec<Transaction>,
    /// Pairs that an import could not tell apart.
    doubts: Vec<(Transaction, Transaction)>,
    overlaps: Vec<(Transaction, Transaction)>,
}

impl Candidates {
    async fn load(ledger: &mut Reader<'_>) -> Result<Self> {
        let catalog = ledger.catalog().await?;
        let imports = ledger.all::<Import>().await?;
        let dismissals = ledger.all::<Dismissal>().await?;
        let currencies: HashSet<Currency> = catalog
            .accounts
            .iter()
            .map(|account| account.currency)
            .collect();
        let mut logged = Vec::new();
        let mut bank = Vec::new();
        if !imports.is_empty() {
            let typed_in = TransactionFilter {
                is_imported: Some(false),
                ..TransactionFilter::default()
            };
            logged = ledger.transactions(&typed_in).await?;
            bank = ledger.transactions(&imported_like(&logged)).await?;
        }
        Ok(Self {
            rates: RateTable::new(ledger.rates_among(&currencies).await?),
            answers: Answers::new(dismissals, &catalog),
            sides: possible_sides(ledger, currencies.len() > 1).await?,
            doubts: recorded_pairs(ledger, &imports, |part| &part.doubts).await?,
            overlaps: recorded_pairs(ledger, &imports, |part| &part.overlap).await?,
            catalog,
            logged,
            bank,
        })
    }

    fn pair_up(&self) -> Suggestions {
        let sides = borrowed(&self.sides);
        let transfers = transfers::find(&sides, &self.catalog, &self.rates)
            .into_iter()
            .map(|found| (sides[found.from], sides[found.to]))
            .filter(|(sent, received)| !(is_ruled_out(sent) && is_ruled_out(received)));

        let logged = borrowed(&self.logged);
        let bank = borrowed(&self.bank);
        let merges = merges::find(&logged, &bank, &self.catalog)
            .into_iter()
            .map(|found| (logged[found.logged], bank[found.bank]));
        let doubts = self.doubts.iter().map(|(earlier, later)| (earlier, later));
        let overlaps = self.overlaps.iter().map(|(row, twin)| (row, twin));
        Suggestions {
            transfers: self.list("transfer", Pattern::of_transfer, transfers),
            duplicates: self.list("duplicate", Pattern::of_duplicate, merges.chain(doubts)),
            overlaps: self.list("duplicate", Pattern::of_overlap, overlaps),
        }
    }

    /// A dismissal stores its suggestion's key, so keys must keep their form.
    fn list<'a>(
        &self,
        kind: &str,
        pattern_of: fn(&Transaction, &Transaction) -> Pattern,
        pairs: impl Iterator<Item = (&'a Transaction, &'a Transaction)>,
    ) -> Vec<Suggestion> {
        let mut list = Vec::new();
        for (first, second) in pairs {
            let key = format!("{kind}:{}:{}", first.id, second.id);
            let pattern = pattern_of(first, second);
            if !self.answers.has_dismissed(&key) && self.answers.to(&pattern) != Some(Answer::No) {
                list.push(Suggestion {
                    key,
                    first: first.clone(),
                    second: second.clone(),
                    pattern,
                });
            }
        }
        list.sort_by_key(|suggestion| Reverse((suggestion.second.date, suggestion.second.id)));
        list
    }
}

/// Whether the user or a rule made an imported row spending or income, as Unlink does to both sides.
fn is_ruled_out(row: &Transaction) -> bool {
    row.is_imported() && row.sources.kind >= Source::Rule && row.kind != TransactionType::Transfer
}

/// Money in that is not plainly income, and the money out that could be its other side.
async fn possible_sides(
    ledger: &mut Reader<'_>,
    has_several_currencies: bool,
) -> Result<Vec<Transaction>> {
    let unlinked = |is_money_in| TransactionFilter {
        is_linked: Some(false),
        is_money_in: Some(is_money_in),
        ..TransactionFilter::default()
    };
    let is_transfer = |row: &Transaction| row.kind == TransactionType::Transfer;
    let mut inflows = ledger.transactions(&unlinked(true)).await?;
    let is_earned_or_refunded = |row: &Transaction| {
        (row.is_refund() && row.category_id.is_some()) || Wording::of_row(row).is_ordinary()
    };
    inflows.retain(|row| is_transfer(row) || !is_earned_or_refunded(row));

    let same_amount = TransactionFilter {
        flows: Some(inflows.iter().map(|row| -row.flow).collect()),
        dates: Some(dates_near(&inflows)),
        ..unlinked(false)
    };
    let mut outflows = ledger.transactions(&same_amount).await?;
    if has_several_currencies {
        let moved = inflows
            .iter()
            .filter(|row| is_transfer(row) || Wording::of_row(row).says_transfer);
        let any_amount = TransactionFilter {
            dates: Some(dates_near(moved)),
            ..unlinked(false)
        };
        outflows.extend(ledger.transactions(&any_amount).await?);
        outflows.sort_by_key(|row| row.id);
        outflows.dedup_by_key(|row| row.id);
    }
    inflows.append(&mut outflows);
    Ok(inflows)
}

/// Those of which both rows still exist, with the same amount and account.
async fn recorded_pairs(
    ledger: &mut Reader<'_>,
    imports: &[Import],
    of_part: fn(&ImportedPart) -> &Vec<(TransactionId, TransactionId)>,
) -> Result<Vec<(Transaction, Transaction)>> {
    let parts = imports.iter().flat_map(|import| &import.contents.parts);
    let doubts: Vec<_> = parts.flat_map(of_part).collect();
    let ids: Vec<TransactionId> = doubts
        .iter()
        .flat_map(|&&(earlier, later)| [earlier, later])
        .collect();
    let rows: Vec<Transaction> = ledger.by_ids(&ids).await?;
    let rows: HashMap<TransactionId, Transaction> =
        rows.into_iter().map(|row| (row.id, row)).collect();
    let mut pairs = Vec::new();
    for (earlier, later) in doubts {
        if let (Some(earlier), Some(later)) = (rows.get(earlier), rows.get(later))
            && earlier.money() == later.money()
            && earlier.account_id == later.account_id
        {
            pairs.push((earlier.clone(), later.clone()));
        }
    }
    Ok(pairs)
}

/// Imported rows with the amount of one of these, near the date of one.
fn imported_like(logged: &[Transaction]) -> TransactionFilter {
    TransactionFilter {
        is_imported: Some(true),
        flows: Some(logged.iter().map(|row| row.flow).collect()),
        dates: Some(dates_near(logged)),
        ..TransactionFilter::default()
    }
}

fn dates_near<'a>(rows: impl IntoIterator<Item = &'a Transaction>) -> BTreeSet<Date> {
    let dates: BTreeSet<Date> = rows.into_iter().map(|row| row.date).collect();
    let around = |date| (-NEAR_DAYS..=NEAR_DAYS).map(move |days| add_days(date, days.into()));
    dates.into_iter().flat_map(around).collect()
}

fn borrowed(rows: &[Transaction]) -> Vec<&Transaction> {
    rows.iter().collect()
}
