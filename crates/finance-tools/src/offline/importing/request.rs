//! Reads "import this into Checking", and answers such as "day first".

use ledger::Catalog;
use serde_json::{Map, Value};

use crate::offline::language::{Cursor, as_typed, fill_once, take_account};

const MAX_ACCOUNT_WORDS: usize = 4;
/// With one of these in it, the text after "into" is more than a name.
const NOT_IN_NAMES: [&str; 7] = ["and", "but", "except", "only", "then", "without", "from"];
const FILLER: &str = "this|these|it|them|the|my|a|file|files|statement|statements|bank|csv|\
    transactions|attached|here|heres|is|are|its|theyre|dates|date|amounts|amount|numbers|and";
const DATE_ORDERS: [(&str, &str); 2] = [
    (
        "day first|day-first|day comes first|day is first|dmy|dd/mm|dd/mm/yyyy|day/month",
        "dmy",
    ),
    (
        "month first|month-first|month comes first|month is first|mdy|mm/dd|mm/dd/yyyy",
        "mdy",
    ),
];
const FEES: [(&str, &str); 2] = [
    ("fees are included|fees included", "included"),
    ("fees are extra|fees extra|fees come on top", "extra"),
];

#[derive(Default)]
pub struct Request {
    /// It says "import", and is not just an answer.
    pub is_command: bool,
    account: Option<String>,
    date_order: Option<&'static str>,
    positive_is: Option<&'static str>,
    fees: Option<&'static str>,
}

impl Request {
    /// `None` unless every word is understood.
    pub fn read(mut words: Cursor, catalog: &Catalog) -> Option<Self> {
        let mut request = Self::default();
        while !words.is_empty() {
            if let Some(order) = words.choose(&DATE_ORDERS) {
                fill_once(&mut request.date_order, order)?;
            } else if let Some(meaning) = take_meaning_of_positive(&mut words) {
                fill_once(&mut request.positive_is, meaning)?;
            } else if let Some(fees) = words.choose(&FEES) {
                fill_once(&mut request.fees, fees)?;
            } else if words.take("into|to") {
                words.take("my|the");
                let account = account_name(&mut words, catalog)?;
                fill_once(&mut request.account, account)?;
            } else if words.take("import|add|load|upload") {
                request.is_command = true;
            } else if !words.take(FILLER) {
                return None;
            }
        }
        Some(request)
    }

    /// Whether it had only filler words, or none.
    pub fn is_empty(&self) -> bool {
        !self.is_command && self.arguments().is_empty()
    }

    /// What it settles, as arguments of `import_statement`.
    pub fn arguments(&self) -> Map<String, Value> {
        let mut arguments = Map::new();
        for (name, value) in [
            ("dateOrder", self.date_order),
            ("positiveIs", self.positive_is),
            ("fees", self.fees),
            ("account", self.account.as_deref()),
        ] {
            if let Some(value) = value {
                arguments.insert(name.into(), value.into());
            }
        }
        arguments
    }
}

/// "Positive is spending" and "negative amounts are income" mean the same.
fn take_meaning_of_positive(words: &mut Cursor) -> Option<&'static str> {
    words.attempt(|words| {
        let names_positive = words.take("positive|positives");
        if !names_positive && !words.take("negative|negatives") {
            return None;
        }
        words.take("amounts|amount|numbers|values");
        words.take("is|are|means|mean|=");
        let names_spending =
            words.take("spending|spent|expense|expenses|purchases|charges|money out");
        if !names_spending && !words.take("income|deposits|money in") {
            return None;
        }
        if names_positive == names_spending {
            Some("spending")
        } else {
            Some("income")
        }
    })
}

/// An account that exists, or a short name for a new one. It runs up to an answer, or to the end.
fn account_name(words: &mut Cursor, catalog: &Catalog) -> Option<String> {
    let length = (0..words.len())
        .find(|&count| starts_with_answer(words.after(count)))
        .unwrap_or(words.len());
    let name = words.take_words(length);

    let mut rest = Cursor::new(name);
    if let Some(account) = take_account(&mut rest, catalog)
        && rest.is_empty()
    {
        return Some(account.to_owned());
    }
    let says_more = name
        .iter()
        .any(|word| NOT_IN_NAMES.contains(&word.key.as_str()));
    if says_more || name.len() > MAX_ACCOUNT_WORDS {
        return None;
    }
    // "Into my Joint account" names the account Joint.
    let (last, others) = name.split_last()?;
    if last.key == "account" && !others.is_empty() {
        Some(as_typed(others))
    } else {
        Some(as_typed(name))
    }
}

fn starts_with_answer(words: Cursor) -> bool {
    words.starts_with(|words| words.choose(&DATE_ORDERS))
        || words.starts_with(take_meaning_of_positive)
        || words.starts_with(|words| words.choose(&FEES))
}
