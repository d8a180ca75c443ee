//! How a chart writes its values, which the unit of its `y` columns decides.

use agent::ToolError;
use charts::NumberFormat;
use ledger::{Catalog, Currency, Locale};
use reports::{Denomination, Unit};

/// How a chart writes amounts of `currency` for a BCP 47 `locale` such as `de-DE`.
pub fn number_format(currency: Currency, locale: &str) -> NumberFormat {
    let style = Locale::new(locale).money_style(currency);
    NumberFormat {
        prefix: style.prefix,
        suffix: style.suffix,
        decimals: style.decimals as u8,
        ..plain_format(locale)
    }
}

/// For columns with these units: plain numbers, unless they agree. Minor units are refused.
pub(super) fn format_for(
    units: &[Option<Unit>],
    catalog: &Catalog,
    locale: &str,
) -> Result<NumberFormat, ToolError> {
    let formats = units
        .iter()
        .map(|unit| format_of(unit.unwrap_or(Unit::None), catalog, locale))
        .collect::<Result<Vec<_>, _>>()?;
    match formats.split_first() {
        Some((first, others)) if others.iter().all(|other| other == first) => Ok(first.clone()),
        _ => Ok(plain_format(locale)),
    }
}

fn format_of(unit: Unit, catalog: &Catalog, locale: &str) -> Result<NumberFormat, ToolError> {
    let home = catalog.home();
    let all_accounts_are_home = catalog.accounts.iter().all(|it| it.currency == home);
    match unit {
        // Numbers typed into a chart are a plan or a budget.
        Unit::Money(Denomination::Home) | Unit::Typed => Ok(number_format(home, locale)),
        Unit::Money(Denomination::Account) if all_accounts_are_home => {
            Ok(number_format(home, locale))
        }
        Unit::Percentage => Ok(NumberFormat {
            suffix: "%".into(),
            ..plain_format(locale)
        }),
        Unit::Money(_) | Unit::Count | Unit::Ratio | Unit::ExchangeRate | Unit::None => {
            Ok(plain_format(locale))
        }
        Unit::MinorUnits(_) | Unit::Misscaled => {
            let message = format!(
                "`y` mixes up minor units and whole {home}, so the chart would be wrong. Use the \
                 amount column, which is in whole {home}, without dividing it."
            );
            Err(ToolError::new("minor_units", message))
        }
    }
}

fn plain_format(locale: &str) -> NumberFormat {
    let locale = Locale::new(locale);
    NumberFormat {
        group_separator: locale.group_mark.into(),
        decimal_separator: locale.decimal_mark.into(),
        ..NumberFormat::default()
    }
}
