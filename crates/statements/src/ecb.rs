//! The European Central Bank's reference rates, `eurofxref.csv` and `eurofxref-hist.csv`.

use jiff::civil::Date;

use crate::{Decimal, MAX_BYTES, ReadError};

/// How much of `currency` one euro bought on `date`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EcbRate {
    pub date: Date,
    pub currency: String,
    pub per_euro: Decimal,
}

/// Whether the file starts as the ECB's do: `Date`, then only currency codes.
pub fn is_ecb_rates(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Date,USD,") || bytes.starts_with(b"Date, USD,")
}

/// Every rate in the file, in the file's order.
pub fn read_ecb_rates(bytes: &[u8]) -> Result<Vec<EcbRate>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines().map(|line| line.split(',').map(str::trim).collect::<Vec<_>>());
    let header = lines.next().ok_or(ReadError::Empty)?;
    let mut rates = Vec::new();
    for cells in lines {
        let date = cells[0].parse().or_else(|_| Date::strptime("%d %B %Y", cells[0]));
        let date = date.map_err(|error| ReadError::Damaged(error.to_string()))?;
        for (currency, cell) in header.iter().zip(&cells).skip(1) {
            rates.extend(cell.parse().map(|per_euro| EcbRate {
                date,
                currency: currency.to_string(),
                per_euro,
            }));
        }
    }
    Ok(rates)
}
