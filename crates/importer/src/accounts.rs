//! Choosing the account for each part of a file.

use std::collections::{BTreeSet, HashSet};

use statements::AccountStatement;

use crate::Result;
use crate::error::refused;
use crate::pairing::NEAR_DAYS;
use crate::record::{self, Answers, Day, Source};
use crate::{Options, wording};
use ledger::text::{MAX_LABEL_CHARS, MAX_NAME_CHARS, clip, fold, tidy};
use ledger::{Account, AccountKind, Catalog, Currency, Draft, Import};

/// The most accounts, counting each currency apart, that one file may hold.
const MAX_ACCOUNTS: usize = 100;
/// An account with this many rows that a file of the same days lacks is not the file's.
const ROWS_TO_RULE_OUT: usize = 3;
/// Words of a file's name that say nothing of its account.
const PLAIN_WORDS: &str = "account accounts activity all bank copy data download downloaded export \
    exported file final first from history latest month new next of old overlap part report second \
    statement statements stmt to transaction transactions january february march april may june july \
    august september october november december jan feb mar apr jun jul aug sep sept oct nov dec";

/// Recognises which of the user's accounts a file belongs to.
pub(crate) struct Recognizer<'a> {
    pub catalog: &'a Catalog,
    pub imports: &'a [Import],
    pub options: &'a Options,
    pub file_name: &'a str,
    pub sha256: &'a str,
}

impl<'a> Recognizer<'a> {
    fn given_name(&self) -> Option<String> {
        self.options
            .account
            .as_deref()
            .map(tidy)
            .filter(|name| !name.is_empty())
    }

    /// The account that the user named, if it exists.
    pub fn named(&self) -> Option<&'a Account> {
        self.catalog.account_named(&self.given_name()?)
    }

    /// The account of a file that has not been read in full yet.
    pub fn likely(&self, layout: &str, part: Option<&AccountStatement>) -> Option<&'a Account> {
        match self.given_name() {
            Some(_) => self.named(),
            None => self.recognize(layout, part, true, |_| true),
        }
    }

    /// The answers given for this very file, else the latest for its layout and account.
    pub fn remembered(&self, layout: &str, account: Option<&Account>) -> Answers {
        let is_same = |(import, source): &(&Import, &Source)| {
            import.contents.layout == layout
                && Some(source.account_id) == account.map(|account| account.id)
        };
        let earlier = record::sources(self.imports).filter(is_same);
        let found = earlier.max_by_key(|(import, _)| import.sha256 == self.sha256);
        found
            .map(|(import, _)| import.contents.answers.clone())
            .unwrap_or_default()
    }

    fn numbers(&self, account: &'a Account) -> impl Iterator<Item = &'a str> {
        let seen = record::sources(self.imports).map(|(_, source)| source);
        let seen = seen.filter(|source| source.account_id == account.id);
        account
            .number
            .as_deref()
            .into_iter()
            .chain(seen.filter_map(|s| s.number.as_deref()))
    }

    /// `None` when either number is unknown.
    fn has_number(&self, account: &'a Account, part: Option<&AccountStatement>) -> Option<bool> {
        let number = part?.number.as_deref()?;
        self.numbers(account)
            .map(|known| same_number(known, number))
            .max()
    }

    /// By the strongest sign first. A file's name and layout speak only for a file of one part.
    fn recognize(
        &self,
        layout: &str,
        part: Option<&AccountStatement>,
        is_whole_file: bool,
        fits: impl Fn(&Account) -> bool,
    ) -> Option<&'a Account> {
        let fits =
            |account: &&'a Account| fits(account) && self.has_number(account, part) != Some(false);
        let accounts = || self.catalog.accounts.iter().filter(fits);
        let earlier = || {
            record::sources(self.imports)
                .rev()
                .filter_map(|(import, source)| {
                    Some((
                        import,
                        source,
                        self.catalog.account(source.account_id).filter(fits)?,
                    ))
                })
        };
        let by_number = accounts().find(|account| self.has_number(account, part) == Some(true));
        let own_name = part.and_then(|part| part.name.as_deref());
        let found = by_number
            .or_else(|| self.catalog.account_named(own_name?).filter(fits))
            .or_else(|| {
                earlier()
                    .find(|(import, ..)| import.sha256 == self.sha256)
                    .map(|f| f.2)
            });
        if found.is_some() || accounts().next().is_none() {
            return found;
        }
        let payments = part.map(Payments::new).unwrap_or_default();
        let mut ruled_out = HashSet::new();
        for (_, source, account) in earlier() {
            match payments.repeat(source) {
                Some(true) => return Some(account),
                Some(false) => drop(ruled_out.insert(account.id)),
                None => {}
            }
        }
        if !is_whole_file {
            return None;
        }
        let accounts = || accounts().filter(|account| !ruled_out.contains(&account.id));
        let earlier = || earlier().filter(|found| !ruled_out.contains(&found.2.id));
        let stem = telling_words(self.file_name);
        let alike = || earlier().filter(|(import, ..)| import.contents.layout == layout);
        let is_in_stem = |account: &&Account| {
            let words = telling_words(&account.name);
            !words.is_empty() && words.iter().all(|word| stem.contains(word))
        };
        let only = |mut accounts: Vec<&'a Account>| {
            accounts.dedup_by_key(|account| account.id);
            accounts.pop().filter(|_| accounts.is_empty())
        };
        let same_stem = alike().filter(|(import, ..)| telling_words(&import.file_name) == stem);
        // Two accounts at one bank share a layout, so a name that says otherwise counts against it.
        accounts()
            .filter(is_in_stem)
            .max_by_key(|account| account.name.len())
            .or_else(|| only(same_stem.map(|found| found.2).collect()))
            .or_else(|| only(alike().map(|found| found.2).collect()).filter(|_| stem.is_empty()))
    }

    /// An account for each part, created in `draft` where it is new. No two parts share one.
    pub fn choose(
        &self,
        draft: &mut Draft,
        layout: &str,
        parts: &[AccountStatement],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Account>> {
        if parts.len() > MAX_ACCOUNTS {
            return Err(refused!(
                "The file holds more than {MAX_ACCOUNTS} accounts. Nothing was imported. Check \
                 which column is read as the account, or download one account at a time."
            ));
        }
        let mut chosen: Vec<Account> = Vec::new();
        for part in parts {
            let currency = currency_of(part)?;
            let fits = |account: &Account| {
                account.currency == currency && chosen.iter().all(|other| other.id != account.id)
            };
            let name = self.name_for(part, parts, currency);
            let is_alone = |same: fn(&AccountStatement, &AccountStatement) -> bool| {
                parts.iter().filter(|other| same(part, other)).count() == 1
            };
            let is_only_account = parts.iter().all(|other| is_same_account(part, other));
            let existing = match self.given_name() {
                Some(_) if is_alone(|a, b| a.currency == b.currency) => {
                    self.named().filter(|account| fits(account))
                }
                _ => None,
            };
            let existing = existing.or_else(|| match self.given_name() {
                Some(_) if is_only_account => self
                    .catalog
                    .account_named(&name)
                    .filter(|account| fits(account)),
                _ => self.recognize(layout, Some(part), is_only_account, fits),
            });
            let account = match existing {
                Some(account) => account.clone(),
                None => self.create(draft, &name, part, currency)?,
            };
            if existing.is_some_and(|account| self.has_number(account, Some(part)) == Some(false)) {
                warnings.push(format!(
                    "The file's account number is not the one that {} has had so far.",
                    account.name
                ));
            }
            chosen.push(account);
        }
        let is_elsewhere = |(import, source): &(&Import, &Source)| {
            import.sha256 == self.sha256 && chosen.iter().all(|to| to.id != source.account_id)
        };
        let elsewhere = record::sources(self.imports).filter(is_elsewhere);
        if let Some(account) = elsewhere
            .filter_map(|(_, s)| self.catalog.account(s.account_id))
            .next_back()
        {
            warnings.push(format!(
                "This file was imported into {} before.",
                account.name
            ));
        }
        Ok(chosen)
    }

    /// The name that the part's account gets if it is new.
    fn name_for(
        &self,
        part: &AccountStatement,
        parts: &[AccountStatement],
        currency: Currency,
    ) -> String {
        let given = self.given_name();
        let ending = part.number.as_deref().map(last_four);
        let own_name = part
            .name
            .as_deref()
            .map(tidy)
            .filter(|name| !name.is_empty());
        let mut words = match (&given, own_name) {
            (Some(given), _) if parts.iter().all(|other| is_same_account(part, other)) => {
                vec![given.clone()]
            }
            (Some(given), own_name) => [given.clone()]
                .into_iter()
                .chain(own_name.or(ending))
                .collect(),
            (None, Some(own_name)) => vec![own_name],
            (None, None) => {
                let mut words = telling_words(self.file_name);
                if words.is_empty() || ending.is_some() {
                    words = vec![self.kind_of(part, self.file_name).to_string()];
                }
                words
                    .iter()
                    .map(|word| capitalized(word))
                    .chain(ending)
                    .collect()
            }
        };
        let is_sibling = |other: &AccountStatement| {
            is_same_account(part, other) && other.currency != part.currency
        };
        let plain = clip(&words.join(" "), MAX_NAME_CHARS - 10);
        let is_taken = self
            .catalog
            .account_named(&plain)
            .is_some_and(|a| a.currency != currency);
        let has_own = self
            .catalog
            .account_named(&format!("{plain} {currency}"))
            .is_some();
        words = vec![plain];
        if is_taken || has_own || parts.iter().any(is_sibling) {
            words.push(currency.to_string());
        }
        words.join(" ")
    }

    fn kind_of(&self, part: &AccountStatement, name: &str) -> AccountKind {
        let from_file = part.kind.and_then(|kind| {
            <AccountKind as strum::VariantArray>::VARIANTS
                .iter()
                .copied()
                .find(|ours| to_file_kind(*ours) == kind)
        });
        self.options
            .kind
            .or(from_file)
            .unwrap_or_else(|| AccountKind::guess(name))
    }

    fn create(
        &self,
        draft: &mut Draft,
        name: &str,
        part: &AccountStatement,
        currency: Currency,
    ) -> Result<Account> {
        let mut names = (1..).map(|n| {
            if n == 1 {
                name.to_owned()
            } else {
                format!("{name} {n}")
            }
        });
        let account = Account {
            id: ledger::new_id(),
            name: names
                .find(|name| draft.catalog().account_named(name).is_none())
                .unwrap_or_default(),
            kind: self.kind_of(part, name),
            currency,
            opening_balance: 0,
            number: part
                .number
                .as_deref()
                .map(|number| clip(&tidy(number), MAX_LABEL_CHARS)),
        };
        draft.put_account(account.clone())?;
        Ok(account)
    }
}

fn is_same_account(a: &AccountStatement, b: &AccountStatement) -> bool {
    (&a.name, &a.number) == (&b.name, &b.number)
}

pub(crate) fn currency_of(part: &AccountStatement) -> Result<Currency> {
    let code = part.currency.as_deref().unwrap_or_default();
    code.parse().map_err(|_| {
        refused!(
            "The file's currency {:?} is not one that Bursar knows. Nothing was imported.",
            clip(code, 20)
        )
    })
}

pub(crate) fn to_file_kind(kind: AccountKind) -> statements::AccountKind {
    match kind {
        AccountKind::Checking => statements::AccountKind::Checking,
        AccountKind::Savings => statements::AccountKind::Savings,
        AccountKind::Card => statements::AccountKind::Card,
        AccountKind::Cash => statements::AccountKind::Cash,
        AccountKind::Loan => statements::AccountKind::Loan,
    }
}

/// A file's amounts and days, to compare with what an account already holds.
#[derive(Default)]
struct Payments {
    all: BTreeSet<(i64, Day)>,
    period: (Day, Day),
}

impl Payments {
    fn new(part: &AccountStatement) -> Self {
        let exponent = currency_of(part).map_or(0, Currency::exponent);
        let rows = part.rows.iter();
        let all: BTreeSet<_> = rows
            .filter_map(|row| Some((row.amount.to_minor(exponent)?, record::day(row.date))))
            .collect();
        Self {
            period: record::span(all.iter().map(|one| one.1)).unwrap_or_default(),
            all,
        }
    }

    /// Whether they repeat what `source` holds for their days. `None` if that is too little to tell.
    fn repeat(&self, source: &Source) -> Option<bool> {
        let shared = source
            .lines
            .iter()
            .filter(|line| (self.period.0..=self.period.1).contains(&line.day));
        let repeated = shared.clone().filter(|line| {
            let near = (line.flow, line.day - NEAR_DAYS)..=(line.flow, line.day + NEAR_DAYS);
            self.all.range(near).next().is_some()
        });
        let repeated: Vec<i64> = repeated.map(|line| line.flow).collect();
        let shared = shared.count();
        if repeated.iter().any(|flow| *flow != repeated[0]) && repeated.len() * 4 >= shared * 3 {
            Some(true)
        } else {
            (shared >= ROWS_TO_RULE_OUT && repeated.len() * 4 < shared).then_some(false)
        }
    }
}

fn bare(number: &str) -> String {
    fold(number)
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// One format gives an IBAN, another the number that ends it, a third `XXXX1234`.
fn same_number(a: &str, b: &str) -> bool {
    let [a, b] =
        [a, b].map(|number| bare(number.rsplit(['*', 'X', 'x', '•']).next().unwrap_or("")));
    a == b || (a.len().min(b.len()) >= 4 && (a.ends_with(&b) || b.ends_with(&a)))
}

fn last_four(number: &str) -> String {
    let number: Vec<char> = bare(number).to_uppercase().chars().collect();
    number[number.len().saturating_sub(4)..].iter().collect()
}

/// The words of a file's name that may tell its account: `chase` and `1234` in
/// `Chase1234_Activity_20260131.csv`.
fn telling_words(name: &str) -> Vec<String> {
    let stem = fold(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let is_plain = |word: &str| PLAIN_WORDS.split(' ').any(|plain| plain == word);
    let words = wording::words(&stem).filter(|word| word.len() > 1 && !is_plain(word));
    let is_ending = |digits: &&str| digits.len() == 4 && !digits.starts_with("20");
    let endings = stem.split(|c: char| !c.is_ascii_digit()).filter(is_ending);
    words.chain(endings).map(str::to_owned).collect()
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
