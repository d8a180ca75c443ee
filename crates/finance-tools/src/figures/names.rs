//! What the name of a column, a field or a table heading says about its numbers.

use super::currencies::Currencies;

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
    let is_counted = |word: Option<&String>| word.is_some_and(|w| is_in_any_number(COUNTED, w));
    let has_mark = name
        .split([' ', '(', ')'])
        .any(|mark| Currencies::of_symbol(mark).is_some());
    // "Apr" heads a month's column more often than a rate's.
    if has(NEVER_MONEY) && !name.starts_with("Apr") {
        Holds::NotMoney
    } else if has("minor cent pence") {
        Holds::MinorUnits
    } else if has_mark || (has(MONEY) && (has("per") || !is_counted(words.last()))) {
        Holds::Money
    } else if has("per") {
        Holds::Unknown
    } else if is_counted(words.last())
        || is_counted(words.first())
        || matches!(&words[..], [word] if is_in(CALENDAR, word))
    {
        Holds::NotMoney
    } else {
        Holds::Unknown
    }
}

/// `list` has a space between its words.
pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Also finds the plural of a listed word.
pub(super) fn is_in_any_number(list: &str, word: &str) -> bool {
    is_in(list, word)
        || word
            .strip_suffix('s')
            .is_some_and(|singular| is_in(list, singular))
}

/// Splits `totalSpent`, `total_spent` and `Total spent` alike.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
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
