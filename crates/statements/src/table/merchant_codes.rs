//! Finds the column of merchant category codes.

use super::grid::Record;
use super::layout::Layout;
use crate::text::fold;

const ABBREVIATIONS: [&str; 3] = ["mcc", "sic", "мсс"];
const CODE_DIGITS: usize = 4;

/// Whether a column with this name may hold codes. Some hold the codes' descriptions.
pub fn is_header(name: &str) -> bool {
    let name = fold(name);
    let is_spelled_out = name.contains("merchant") && name.contains("cat");
    is_spelled_out || name.split(' ').any(|word| ABBREVIATIONS.contains(&word))
}

pub fn of_record(layout: &Layout<'_>, record: Record<'_>) -> Option<u16> {
    let columns = layout.profiles.iter();
    columns
        .filter(|column| column.heads_merchant_codes)
        .find_map(|column| code_at_start(record.cell(column.index)))
}

/// As in `5411`, `05411` or `5411 - Grocery stores`.
fn code_at_start(cell: &str) -> Option<u16> {
    let digits = cell.split(|c: char| !c.is_ascii_digit()).next()?;
    let digits = digits.trim_start_matches('0');
    digits.parse().ok().filter(|_| digits.len() <= CODE_DIGITS)
}
