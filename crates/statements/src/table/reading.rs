//! Reads a table whose columns are known.

use super::Table;
use super::accounts::Settled;
use super::entries::Sorter;
use super::grid::Grid;
use super::layout::Layout;
use super::sections::{Section, Titles};
use super::sign::{Signs, sizes};
use crate::currency::Currency;
use crate::date::{WrittenDate, settle_order};
use crate::findings::Findings;
use crate::number::{Mark, Number};
use crate::text::{fold, tidy};
use crate::words::*;
use crate::{DateOrder, Decimal, Options, Question, ReadError, Role};

/// Returns the column whose fees were charged, if any, or the questions that stand in the way.
pub fn read(
    table: &Table<'_>,
    layout: &Layout<'_>,
    is_chosen: bool,
    options: &Options,
    findings: &mut Findings<'_>,
) -> Result<Result<Option<usize>, Vec<Question>>, ReadError> {
    let mut mended = Grid::new(String::new());
    let was_mended: Vec<bool> = table
        .rows()
        .map(|record| layout.mend(record, table.width, &mut mended).is_some())
        .collect();
    let (mut was_mended, mut mended) = (was_mended.into_iter(), mended.records(0..mended.len()));

    let mut sorter = Sorter::new(layout);
    let mut sections = Vec::<(Titles, Option<String>)>::new();
    for (at, section) in table.sections.iter().enumerate() {
        let earlier = sections
            .last()
            .filter(|_| !section.is_first)
            .map(|(titles, _)| titles.clone());
        let titles = Titles::of(section, &earlier.unwrap_or_default());
        sorter.start_section(&titles);
        sorter
            .openings
            .extend(titles.opening.map(|number| (sorter.entries.len(), number)));
        for record in section.rows() {
            let record = if was_mended.next() == Some(true) {
                mended.next().unwrap_or(record)
            } else {
                record
            };
            if table.is_stub(record) {
                let line = record.line;
                findings.warn(format!(
                    "Line {line} has no text and few cells. It was left out."
                ));
                findings.skip(line, Summary::REASON);
            } else {
                sorter.take(record, at, findings)?;
            }
        }
        sections.push((titles, sheet_account(table, section)));
    }
    sorter.place_undated(findings)?;
    let entries = &sorter.entries[..];
    let Some(first) = entries.first() else {
        return Ok(Ok(None));
    };

    let named = first
        .currency
        .or(layout.currency())
        .or(sections[0].0.currency);
    let mark = sorter
        .marks
        .decimal_mark(named, options.currency.as_deref().and_then(Currency::named))?;
    let balance = |number: Number| {
        let value = layout.in_units(Role::Balance, number.value(mark));
        value.negated_if(number.tag == Some(Flow::Out) && value.is_positive())
    };
    let balances: Vec<_> = entries
        .iter()
        .map(|entry| Number::parse(layout.cell(entry.record, Role::Balance)).map(balance))
        .collect();
    let openings = sorter
        .openings
        .iter()
        .map(|&(at, number)| (at, balance(number)))
        .collect();

    let other_columns = layout
        .profiles
        .iter()
        .filter(|column| column.is_dates() && layout.roles[column.at] != Role::Date);
    let other_dates = other_columns.flat_map(|column| {
        entries
            .iter()
            .filter_map(|entry| WrittenDate::parse(entry.record.cell(column.at)))
    });
    let other_dates = other_dates.chain(
        sections
            .iter()
            .flat_map(|(titles, _)| titles.dates.iter().copied()),
    );
    let other_dates = other_dates.chain(sorter.balance_dates.iter().copied());
    let told = options
        .date_order
        .or_else(|| order_in_header(table.names()));
    let order = settle_order(entries.iter().map(|entry| entry.date), other_dates, told)?;

    let titled_as_card = sections[0].0.is_card;
    let opening = sorter.openings.first().map(|&(_, number)| balance(number));
    let signs = Signs {
        layout,
        entries,
        mark,
        order: *order.as_ref().unwrap_or(&DateOrder::Dmy),
        options,
        opening,
        titled_as_card,
        is_alone: table.is_alone,
    };
    let (order, amounts) = match (order, signs.amounts(&balances)) {
        (Ok(order), Ok(amounts)) => (order, amounts),
        (order, amounts) => return Ok(Err(order.err().into_iter().chain(amounts.err()).collect())),
    };
    findings.prove_order(order, entries.iter().map(|entry| entry.date.written));
    // A debit card's statement has card columns too, so only spending shown as positive proves a credit card.
    let shown =
        Number::parse(layout.cell(first.record, Role::Amount)).map(|number| number.value(mark));
    let is_flipped = entries
        .iter()
        .zip(&amounts)
        .take(200)
        .any(|(entry, amount)| {
            amount.is_positive() && layout.cell(entry.record, Role::Amount).starts_with('-')
        });
    let is_card = signs.is_repaid(&amounts, is_flipped)
        || signs.looks_like_card()
            && (is_flipped
                || titled_as_card
                    && shown.is_none_or(Decimal::is_positive)
                    && !layout.has(Role::Balance));
    let mut settled = Settled {
        layout,
        entries,
        amounts,
        balances,
        order,
        sections,
        openings,
    };
    let fee_column = charge_fees(&mut settled, mark, is_chosen, findings);
    settled.add_to(is_card, findings);
    Ok(Ok(fee_column))
}

/// Takes a fee column off the amounts, if the user, the balance or a gross amount says that they leave it out.
fn charge_fees(
    settled: &mut Settled<'_>,
    mark: Mark,
    is_chosen: bool,
    findings: &mut Findings<'_>,
) -> Option<usize> {
    let layout = settled.layout;
    let amount = layout
        .profile(Role::Amount)
        .map(|column| column.sense)
        .unwrap_or_default();
    let column = layout
        .fees()
        .filter(|_| layout.has(Role::Fee) || !is_chosen && !amount.any(NET))?;
    let fees = sizes(
        settled
            .entries
            .iter()
            .map(|entry| Number::parse(entry.record.cell(column.at))),
        mark,
    );
    let charged: Vec<Decimal> = settled
        .amounts
        .iter()
        .zip(fees)
        .map(|(&amount, fee)| amount - column.in_units(fee))
        .collect();
    if charged == settled.amounts {
        return None;
    }
    let is_left_out = is_chosen
        || match settled
            .agreement(&charged)
            .cmp(&settled.agreement(&settled.amounts))
        {
            std::cmp::Ordering::Equal => {
                amount.any(GROSS) || column.sense == FEE && layout.has(Role::Balance)
            }
            better => better.is_gt(),
        };
    if is_left_out {
        settled.amounts = charged;
    } else if !layout.has(Role::Balance) {
        findings.warn("The amounts were taken to include the fees. If they do not, mark the fee column in the preview.".to_owned());
    }
    is_left_out.then_some(column.at)
}

/// As in "Date (dd/mm/yyyy)".
fn order_in_header(names: &[String]) -> Option<DateOrder> {
    names.iter().find_map(|name| {
        let name = fold(name).replace(' ', "");
        let patterns = [
            ("yymmdd", DateOrder::Ymd),
            ("mmdd", DateOrder::Mdy),
            ("ddmm", DateOrder::Dmy),
            ("jjmmaa", DateOrder::Dmy),
            ("ttmm", DateOrder::Dmy),
        ];
        patterns
            .into_iter()
            .find(|(pattern, _)| name.contains(pattern))
            .map(|(_, order)| order)
    })
}

/// Sheets that share a header are accounts, unless they are named after periods or merely numbered.
fn sheet_account(table: &Table<'_>, section: &Section<'_>) -> Option<String> {
    let name = &section.grid.name;
    let is_period = fold(name).split(' ').any(|word| {
        month(word).is_some()
            || word
                .parse::<u32>()
                .is_ok_and(|n| n < 100 || (1990..2100).contains(&n))
    });
    let is_only_sheet =
        table.sections[0].grid.name == table.sections[table.sections.len() - 1].grid.name;
    (!is_period && !is_only_sheet).then(|| tidy(name))
}
