//! The European Central Bank's reference rates, `eurofxref.csv` and `eurofxref-hist.csv`.

use jiff::civil::Date;

use crate::date::{DateCell, WrittenDate, settle_order};
use crate::number::Number;
use crate::table::delimited;
use crate::text::{decode, is_blank, lines, quote};
use crate::{Decimal, ReadError, archive};

const HEAD_BYTES: usize = 1024;

/// How much of `currency` one euro bought on `date`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EcbRate {
    pub date: Date,
    pub currency: String,
    pub per_euro: Decimal,
}

/// Whether the file starts as the ECB's do: `Date`, then only currency codes, `USD` among them.
pub fn is_ecb_rates(bytes: &[u8]) -> bool {
    let Ok(bytes) = archive::unpacked(bytes, HEAD_BYTES) else {
        return false;
    };
    let head = decode(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let Some((_, header)) = lines(head.trim_start_matches(is_blank)).next() else {
        return false;
    };
    let cells: Vec<&str> = header
        .split([',', ';', '\t', ' ', '"'])
        .filter(|cell| !cell.is_empty())
        .collect();
    let is_code = |cell: &&str| cell.len() == 3 && cell.bytes().all(|b| b.is_ascii_uppercase());
    cells.len() > 2
        && cells[0].eq_ignore_ascii_case("date")
        && cells.contains(&"USD")
        && cells[1..].iter().all(is_code)
}

/// Every rate in the file, in the file's order. Days on which a currency has no rate are left out.
pub fn read_ecb_rates(bytes: &[u8]) -> Result<Vec<EcbRate>, ReadError> {
    let bytes = &*archive::contents(bytes)?;
    if !is_ecb_rates(bytes) {
        return Err(ReadError::Damaged(
            "it does not start with the ECB's header of Date and currency codes".to_owned(),
        ));
    }
    let grid = delimited::grid(&decode(bytes))?;
    let mut records = grid.records(0..grid.len());
    let header = records.next().ok_or(ReadError::Empty)?;
    let mut days = Vec::new();
    for record in records {
        let (line, text) = (record.line, record.cell(0));
        let written = WrittenDate::parse_expected(text);
        let written =
            written.ok_or_else(|| ReadError::at(line, format!("{} is not a date", quote(text))))?;
        days.push((
            DateCell {
                line,
                text,
                written,
            },
            record,
        ));
    }
    let order = settle_order(days.iter().map(|(date, _)| *date), std::iter::empty(), None)?
        .map_err(|_| {
            ReadError::Damaged("its dates could be day-first or month-first".to_owned())
        })?;
    let mut rates = Vec::new();
    for (day, record) in days {
        let date = day.written.read(order).unwrap_or_default();
        for (currency, cell) in header
            .cells()
            .zip(record.cells())
            .skip(1)
            .filter(|(_, cell)| !matches!(*cell, "" | "N/A"))
        {
            let rate = Number::parse(cell)
                .map(|number| number.ungrouped())
                .filter(|rate| rate.is_positive());
            let per_euro = rate
                .ok_or_else(|| ReadError::at(day.line, format!("{} is not a rate", quote(cell))))?;
            rates.push(EcbRate {
                date,
                currency: currency.to_owned(),
                per_euro,
            });
        }
    }
    Ok(rates)
}
