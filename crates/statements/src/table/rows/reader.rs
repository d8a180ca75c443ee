//! Goes down a table, and decides what each row is.

use super::found::{DatedOpening, FoundRows, Opening, TableRow};
use super::mend::MendedRows;
use super::refunds;
use super::status::why_not_booked;
use super::undated::{self, UndatedRow};
use crate::builder::StatementBuilder;
use crate::currency::Currency;
use crate::date::{self, DateCell, Period, WrittenDate};
use crate::number::{Number, is_nonzero, is_number};
use crate::skip_reason::SkipReason;
use crate::table::codes::{CodeCache, is_nothing};
use crate::table::grid::Record;
use crate::table::layout::Layout;
use crate::table::tables::Table;
use crate::table::titles::{Titles, is_pending_title};
use crate::text::quote;
use crate::words::Summary;
use crate::words::sense::OUT;
use crate::{Decimal, ReadError, Role};

/// The table's transactions. Its other rows are listed as skipped.
pub fn find<'a>(
    table: &Table<'a>,
    mended: &'a MendedRows,
    titles: &[Titles],
    layout: &Layout<'_>,
    builder: &mut StatementBuilder<'_>,
) -> Result<FoundRows<'a>, ReadError> {
    let mut reader = RowReader::new(layout, builder);
    let mut position = 0;
    for (index, section) in table.sections.iter().enumerate() {
        reader.start_section(index, &titles[index]);
        for record in section.records() {
            let record = mended.get(position).unwrap_or(record);
            position += 1;
            if is_unlabelled_balance(table, record) {
                reader.skip_unlabelled_balance(record);
            } else {
                reader.read(record)?;
            }
        }
    }
    reader.finish()
}

/// With no header, a balance may be just a date, an amount and an account number.
fn is_unlabelled_balance(table: &Table<'_>, record: Record<'_>) -> bool {
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
    table.names().is_empty()
        && record.len() * 2 <= table.width
        && !record.filled().any(is_word)
        && record.has_date_and_number()
}

/// The rows live for `'a`, which is longer than the reader.
struct RowReader<'a, 'reader, 'options> {
    layout: &'reader Layout<'reader>,
    builder: &'reader mut StatementBuilder<'options>,
    found: FoundRows<'a>,
    undated: Vec<UndatedRow<'a>>,
    /// Payments out that were left out as declined or cancelled.
    cancelled: Vec<Record<'a>>,
    codes: CodeCache<'a>,
    /// The index of the section being read.
    section: usize,
    /// What the titles cover, for dates that have no year.
    period: Period,
    /// The sum of the amounts as written, by which to know a total.
    sum: Decimal,
    /// The line on which the latest transaction's text ends.
    last_text_line: u32,
    under_pending_title: bool,
    /// The row above named several totals, so a row of bare numbers gives their values.
    under_total_labels: bool,
}

impl<'a, 'reader, 'options> RowReader<'a, 'reader, 'options> {
    fn new(
        layout: &'reader Layout<'reader>,
        builder: &'reader mut StatementBuilder<'options>,
    ) -> Self {
        Self {
            layout,
            builder,
            found: FoundRows::default(),
            undated: Vec::new(),
            cancelled: Vec::new(),
            codes: CodeCache::default(),
            section: 0,
            period: Period::default(),
            sum: Decimal::ZERO,
            last_text_line: 0,
            under_pending_title: false,
            under_total_labels: false,
        }
    }

    fn start_section(&mut self, index: usize, titles: &Titles) {
        self.section = index;
        self.under_pending_title = titles.is_pending;
        if !titles.dates.is_empty() {
            self.period = Period::of(&titles.dates);
        }
        if let Some(balance) = titles.opening_balance {
            self.add_opening(balance);
        }
    }

    fn read(&mut self, record: Record<'a>) -> Result<(), ReadError> {
        let date_text = self.layout.cell(record, Role::Date);
        let date =
            date::parse_expected(date_text).or_else(|| self.period.parse_without_year(date_text));
        let is_dated = date.is_some();

        let under_total_labels = std::mem::take(&mut self.under_total_labels);
        if under_total_labels && !date::is_date(date_text) && record.filled().all(is_number) {
            self.builder.skip(record.line, SkipReason::BalanceOrTotal);
        } else if let Some(summary) = self.summary(record, is_dated) {
            self.read_summary(record, summary, date);
        } else if self.has_amount(record, is_dated) {
            self.read_with_amount(record, date)?;
        } else if is_dated {
            self.read_date_without_amount(record);
        } else {
            self.read_text(record);
        }
        Ok(())
    }

    /// What the row states, if it is a balance or a total.
    fn summary(&self, record: Record<'_>, is_dated: bool) -> Option<Summary> {
        if !is_dated {
            let words = record
                .filled()
                .filter(|cell| cell.contains(char::is_alphabetic));
            return words.take(2).find_map(Summary::of);
        }
        let summary = match self.layout.texts(record).next() {
            Some(description) => Summary::of(description)?,
            None => record
                .filled()
                .filter(|cell| cell.starts_with(char::is_alphabetic))
                .find_map(Summary::of)?,
        };
        let is_shop = summary == Summary::Doubtful && !self.has_amounts_of_total(record);
        if is_shop { None } else { Some(summary) }
    }

    fn has_amounts_of_total(&self, record: Record<'_>) -> bool {
        let sizes: Vec<Decimal> = self.layout.amount_sizes(record).collect();
        let is_sum_so_far = self.found.rows.len() > 1 && sizes.contains(&self.sum.abs());
        let has_both_in_and_out = sizes.iter().filter(|size| size.is_positive()).count() > 1;
        is_sum_so_far || has_both_in_and_out
    }

    fn read_summary(&mut self, record: Record<'a>, summary: Summary, date: Option<WrittenDate>) {
        self.under_total_labels = record.is_words() && record.filled().count() > 1;
        if summary == Summary::Opening {
            let in_amount_column = self.layout.amount_cells(record).find_map(Number::parse);
            let stated = in_amount_column.or(self.layout.number(record, Role::Balance));
            if let Some(balance) = stated {
                self.add_opening(balance);
            }
            let dated = date.map(|date| DatedOpening { record, date });
            self.found.dated_openings.extend(dated);
        }
        self.found.balance_dates.extend(date);
        self.builder.skip(record.line, SkipReason::BalanceOrTotal);
    }

    fn has_amount(&self, record: Record<'_>, is_dated: bool) -> bool {
        let mut cells = self.layout.amount_cells(record);
        if is_dated {
            // Even an unreadable one, which is then a fault to report and not a row to skip.
            cells.next().is_some() || self.has_fee_in_place_of_amount(record)
        } else {
            cells.any(is_number)
        }
    }

    /// Beside money in and money out, a fee column can be the only one that a row fills.
    fn has_fee_in_place_of_amount(&self, record: Record<'_>) -> bool {
        let fees = self.layout.fees();
        self.layout.has(Role::MoneyOut)
            && fees.is_some_and(|fees| is_nonzero(record.cell(fees.index)))
    }

    fn read_with_amount(
        &mut self,
        record: Record<'a>,
        date: Option<WrittenDate>,
    ) -> Result<(), ReadError> {
        let line = record.line;
        let unbooked = why_not_booked(
            record,
            date.is_some(),
            self.under_pending_title,
            self.layout,
            &mut self.codes,
        );
        if let Some(reason) = unbooked {
            let direction = self.codes.sense(self.layout.cell(record, Role::Direction));
            if matches!(reason, SkipReason::Declined) && direction.any(OUT) {
                self.cancelled.push(record);
            }
            self.builder.skip(line, reason);
            return Ok(());
        }

        let text = self.layout.cell(record, Role::Date);
        if date.is_none() && !is_nothing(text) {
            return self.read_unreadable_date(record, text);
        }
        let Some(written) = date.or_else(|| self.layout.fallback_date(record)) else {
            self.undated.push(UndatedRow {
                record,
                section: self.section,
                rows_above: self.found.rows.len(),
            });
            return Ok(());
        };
        let date = DateCell {
            line,
            text,
            written,
        };
        self.add_transaction(record, self.section, date)
    }

    /// Refuses the file if the row seems meant as a transaction, and otherwise skips it.
    fn read_unreadable_date(&mut self, record: Record<'_>, text: &str) -> Result<(), ReadError> {
        let line = record.line;
        let is_money = Number::parse(text).is_some_and(|number| number.looks_like_money);
        let is_meant_as_date = text.starts_with(char::is_numeric) && !is_money;
        if !is_meant_as_date && !self.has_payee(record) {
            self.builder.skip(line, SkipReason::NotATransaction);
            Ok(())
        } else if date::parse_without_year(text).is_some() {
            let date = quote(text);
            Err(ReadError::NoYear { line, date })
        } else {
            Err(ReadError::expected("a date", line, text))
        }
    }

    fn read_date_without_amount(&mut self, record: Record<'_>) {
        let line = record.line;
        // A balance alone on the first row is the one brought forward, whatever it is called.
        if self.found.rows.is_empty()
            && let Some(balance) = self.layout.number(record, Role::Balance)
        {
            self.add_opening(balance);
        }
        if self.has_payee(record) {
            self.builder.warn(format!(
                "Line {line} has a date but no amount, and was left out."
            ));
        }
        self.builder.skip(line, SkipReason::NoAmount);
    }

    /// A row with neither a date nor an amount goes on with the description above it, or is a title.
    fn read_text(&mut self, record: Record<'a>) {
        let filled = record.filled().count();
        let is_only_description =
            self.layout.texts(record).count() == filled && record.cell(0).is_empty();
        if is_only_description
            && record.line == self.last_text_line + 1
            && let Some(above) = self.found.rows.last_mut()
        {
            above.continuations.extend(self.layout.texts(record));
            self.last_text_line = record.line;
            return;
        }
        let is_title = filled == 1;
        if is_title {
            self.under_pending_title = is_pending_title(record);
        }
        self.builder.skip(record.line, SkipReason::NotATransaction);
    }

    fn skip_unlabelled_balance(&mut self, record: Record<'_>) {
        let line = record.line;
        self.builder.warn(format!(
            "Line {line} has no text and few cells. It was left out."
        ));
        self.builder.skip(line, SkipReason::BalanceOrTotal);
    }

    fn has_payee(&self, record: Record<'_>) -> bool {
        !self.layout.cell(record, Role::Payee).is_empty()
    }

    fn add_opening(&mut self, balance: Number) {
        let next_row = self.found.rows.len();
        self.found.openings.push(Opening { next_row, balance });
    }

    fn add_transaction(
        &mut self,
        record: Record<'a>,
        section: usize,
        date: DateCell<'a>,
    ) -> Result<(), ReadError> {
        self.builder.count_row()?;
        let mut currency = self.stated_currency(record)?;
        for cell in self.layout.amount_cells(record) {
            let amount = Number::required(cell, record.line)?;
            self.found.marks.add(&amount, record.line);
            self.sum = self.sum + amount.face_value;
            currency = currency.or(amount.currency);
        }
        if let Some(balance) = self.layout.number(record, Role::Balance) {
            self.found.marks.add(&balance, record.line);
            currency = currency.or(balance.currency);
        }
        self.last_text_line = record.line;
        self.found.rows.push(TableRow {
            record,
            date,
            section,
            currency,
            direction_code: self.codes.sense(self.layout.cell(record, Role::Direction)),
            continuations: Vec::new(),
            is_undated_part: false,
        });
        Ok(())
    }

    /// The currency in the row's currency cell, or in the header above its amount.
    fn stated_currency(&self, record: Record<'_>) -> Result<Option<Currency>, ReadError> {
        let cell = self.layout.cell(record, Role::Currency);
        let currency = Currency::named(cell).or(self.layout.column_currency(record));
        if currency.is_none() && !is_nothing(cell) && !Currency::is_shared_sign(cell) {
            return Err(ReadError::UnknownCurrency {
                line: record.line,
                text: cell.to_owned(),
            });
        }
        Ok(currency)
    }

    fn finish(mut self) -> Result<FoundRows<'a>, ReadError> {
        let redated = undated::resolve(&self.undated, &self.found.rows, self.layout, self.builder)?;
        if !redated.is_empty() {
            for row in redated {
                self.add_transaction(row.record, row.section, row.date)?;
                if let Some(added) = self.found.rows.last_mut() {
                    added.is_undated_part = row.is_part;
                }
            }
            let rows = &mut self.found.rows;
            rows.sort_by_key(|row| (row.section, row.record.line));
        }
        refunds::settle(
            &mut self.found.rows,
            &self.cancelled,
            self.layout,
            self.builder,
        );
        Ok(self.found)
    }
}
