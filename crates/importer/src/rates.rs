//! Importing a file of the European Central Bank's reference rates.

use std::collections::BTreeSet;

use ledger::{Currency, Ledger, Rate, RateSource};
use store::User;
use tokio::task::spawn_blocking;

use crate::error::Result;
use crate::preview::Preview;
use crate::report::Report;
use crate::upload::Upload;

pub(crate) async fn plan_rates(ledger: &Ledger, user: &User, upload: &Upload) -> Result<Preview> {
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
    draft.set_rates(rates).await?;
    Ok(Preview::new(draft, report, revision))
}
