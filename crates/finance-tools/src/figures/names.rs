//! What the name of a field or a table heading says about its numbers. A query's columns have
//! units instead.

use super::currencies::Currencies;
use super::word_lists::{is_in, is_in_any_number};

const MONEY: &str = "amount total subtotal sum spent spend spending cost price balance income \
    expense payment paid budget budgeted remaining left saved saving net flow fee charge refund \
    salary rent interest principal earned earning average avg median debit credit difference \
    change owed available rollover carried limit betrag montant importe summe";
/// These outweigh a money word: "total count", "interest rate".
const NEVER_MONEY: &str = "id count cnt n num number no qty quantity pct percent percentage \
    share ratio rate apr rank index line version frequency times # %";
/// As the last word these outweigh a money word too ("total visits"), but not in "cost per visit".
const COUNTED: &str = "transaction txn row visit purchase item order trip entries payees \
    categories accounts charges payments months days weeks years added changed deleted \
    duplicate skipped omitted occurrence";
const MINOR_UNITS: &str = "minor cent pence";
const CALENDAR: &str = "date day week month year quarter weekday";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Money,
    MinorUnits,
    NotMoney,
    Unknown,
}

pub(super) fn holds(name: &str) -> Holds {
    let words = words(name);
    let has = |list: &str| words.iter().any(|word| is_in_any_number(list, word));
    let is_counted = |word: &String| is_in_any_number(COUNTED, word);
    let starts_with_counted = words.first().is_some_and(is_counted);
    let ends_with_counted = words.last().is_some_and(is_counted);
    // "Apr" heads a month's column more often than a rate's.
    let is_never_money = has(NEVER_MONEY) && !name.starts_with("Apr");
    let has_money_word = has(MONEY) && (has("per") || !ends_with_counted);
    let is_calendar = matches!(&words[..], [word] if is_in(CALENDAR, word));
    if is_never_money {
        Holds::NotMoney
    } else if has(MINOR_UNITS) {
        Holds::MinorUnits
    } else if has_money_word || Currencies::in_heading(name).is_some() {
        Holds::Money
    } else if has("per") {
        Holds::Unknown
    } else if starts_with_counted || ends_with_counted || is_calendar {
        Holds::NotMoney
    } else {
        Holds::Unknown
    }
}

/// Splits `totalSpent`, `total_spent` and `Total spent` alike.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if (c.is_uppercase() && previous.is_lowercase()) || !c.is_alphanumeric() {
            spaced.push(' ');
        }
        if c.is_alphanumeric() || "#%".contains(c) {
            spaced.extend(c.to_lowercase());
        }
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
