//! A file of the European Central Bank's reference rates.

use tokio::task::spawn_blocking;

use crate::Result;
use crate::{Report, Upload};
use ledger::{Currency, Draft, Rate, RateSource};

pub(crate) async fn plan(mut draft: Draft, upload: &Upload) -> Result<(Draft, Report)> {
    let bytes = upload.bytes.clone();
    let read = spawn_blocking(move || statements::read_ecb_rates(&bytes)).await??;
    let mut report = Report {
        file_name: upload.name.clone(),
        ..Report::default()
    };
    let mut rates = Vec::with_capacity(read.len());
    let mut unknown = std::collections::BTreeSet::new();
    for rate in read {
        match rate.currency.parse() {
            Ok(Currency::EUR) => {}
            Ok(quote) => {
                let value = rate.per_euro.to_string().parse()?;
                rates.push(Rate::new(
                    rate.date,
                    Currency::EUR,
                    quote,
                    value,
                    RateSource::Ecb,
                ));
            }
            Err(_) => drop(unknown.insert(rate.currency)),
        }
    }
    if !unknown.is_empty() {
        let codes = Vec::from_iter(unknown).join(", ");
        report.warnings.push(format!(
            "Left out currencies that are no longer in use: {codes}."
        ));
    }
    report.first_date = rates.iter().map(|rate| rate.date).min();
    report.last_date = rates.iter().map(|rate| rate.date).max();
    draft.set_rates(rates).await?;
    Ok((draft, report))
}
