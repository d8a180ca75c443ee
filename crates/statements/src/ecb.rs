//! The European Central Bank's reference rates, `eurofxref.csv` and `eurofxref-hist.csv`.

use jiff::civil::Date;

use crate::date::{self, DateCell, PossibleOrders};
use crate::number::Number;
use crate::table::Record;
use crate::table::source::delimited;
use crate::text::{decode, is_blank, is_capitals, lines};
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
    let Some(header) = lines(head.trim_start_matches(is_blank)).next() else {
        return false;
    };
    let cells: Vec<&str> = header
        .text
        .split([',', ';', '\t', ' ', '"'])
        .filter(|cell| !cell.is_empty())
        .collect();
    let Some((first, codes)) = cells.split_first() else {
        return false;
    };
    first.eq_ignore_ascii_case("date")
        && codes.len() > 1
        && codes.contains(&"USD")
        && codes
            .iter()
            .all(|code| code.len() == 3 && is_capitals(code))
}

/// Every rate in the file, in the file's order. Days on which a currency has no rate are left out.
pub fn read_ecb_rates(bytes: &[u8]) -> Result<Vec<EcbRate>, ReadError> {
    let bytes = archive::contents(bytes)?;
    if !is_ecb_rates(&bytes) {
        return Err(ReadError::damaged(
            "it does not start with the ECB's header of Date and currency codes",
        ));
    }
    let grid = delimited::grid(&decode(&bytes))?;
    let mut records = grid.records();
    let header = records.next().ok_or(ReadError::Empty)?;
    let days: Vec<DateCell<'_>> = records.clone().map(date_cell).collect::<Result<_, _>>()?;
    let order = PossibleOrders::of(days.iter().copied())?
        .choose(None, [])
        .map_err(|_| ReadError::damaged("its dates could be day-first or month-first"))?;

    let mut rates = Vec::new();
    for (day, record) in days.iter().zip(records) {
        for (currency, cell) in header.cells().zip(record.cells()).skip(1) {
            if !matches!(cell, "" | "N/A") {
                rates.push(EcbRate {
                    date: day.read(order),
                    currency: currency.to_owned(),
                    per_euro: rate(cell, record.line)?,
                });
            }
        }
    }
    Ok(rates)
}

fn date_cell(record: Record<'_>) -> Result<DateCell<'_>, ReadError> {
    DateCell::required(record.line, record.cell(0), date::parse_expected)
}

fn rate(cell: &str, line: u32) -> Result<Decimal, ReadError> {
    match Number::parse(cell) {
        Some(number) if number.face_value.is_positive() => Ok(number.face_value),
        _ => Err(ReadError::expected("a rate", line, cell)),
    }
}
