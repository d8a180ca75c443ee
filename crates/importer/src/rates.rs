//! Importing a file of the European Central Bank's reference rates.

use std::collections::{BTreeSet, HashSet};

use ledger::{Currency, Ledger, Rate, RateSource, add_days};
use store::User;
use tokio::task::spawn_blocking;

use crate::error::Result;
use crate::preview::Preview;
use crate::report::Report;
use crate::upload::Upload;

/// So that the ledger's first day has a rate before it, also after a holiday.
const LEAD_DAYS: i64 = 7;

/// Takes from the file only the rates of the ledger's currencies and days.
pub async fn preview_needed_rates(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
) -> Result<Preview> {
    let mut reader = ledger.read(user.id).await?;
    let catalog = reader.catalog().await?;
    let first_dates = reader.first_date_by_currency().await?;
    drop(reader);

    let mut currencies: HashSet<Currency> = first_dates.keys().copied().collect();
    currencies.extend(catalog.accounts.iter().map(|account| account.currency));
    currencies.insert(catalog.home());
    let balance_dates = catalog.balances.iter().map(|balance| balance.date);
    let dates = first_dates.values().copied().chain(balance_dates);
    let first_date = dates.fold(user.today(ledger.store().clock()), Ord::min);
    let since = add_days(first_date, -LEAD_DAYS);
    let is_needed = |rate: &Rate| {
        currencies.len() > 1 && currencies.contains(&rate.quote) && rate.date >= since
    };
    plan_rates(ledger, user, upload, is_needed).await
}

pub(crate) async fn plan_rates(
    ledger: &Ledger,
    user: &User,
    upload: &Upload,
    is_wanted: impl Fn(&Rate) -> bool,
) -> Result<Preview> {
    // Read first: whatever is saved while the rest is loaded then counts as after the preview.
    let revision = ledger.revision(user.id).await?;
    let mut draft = ledger.draft(user).await?;
    let bytes = upload.bytes.clone();
    let in_file = spawn_blocking(move || statements::read_ecb_rates(&bytes)).await??;

    let base = Currency::EUR;
    let mut rates = Vec::with_capacity(in_file.len());
    let mut unknown_codes = BTreeSet::new();
    for rate in in_file {
        let Ok(quote) = rate.currency.parse::<Currency>() else {
            unknown_codes.insert(rate.currency);
            continue;
        };
        if quote != base {
            let value = rate.per_euro.to_string().parse()?;
            rates.push(Rate::new(rate.date, base, quote, value, RateSource::Ecb));
        }
    }

    let mut report = Report {
        file_name: upload.name.clone(),
        first_date: rates.iter().map(|rate| rate.date).min(),
        last_date: rates.iter().map(|rate| rate.date).max(),
        ..Report::default()
    };
    if !unknown_codes.is_empty() {
        let codes = Vec::from_iter(unknown_codes).join(", ");
        report.warnings.push(format!(
            "Left out currencies that are no longer in use: {codes}."
        ));
    }
    rates.retain(is_wanted);
    draft.set_rates(rates).await?;
    Ok(Preview::new(draft, report, revision))
}
