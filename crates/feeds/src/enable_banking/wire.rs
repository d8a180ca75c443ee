//! What Enable Banking answers, and the rows and balances in it.

use jiff::Timestamp;
use jiff::civil::Date;
use ledger::text::{filled, same_name};
use ledger::{Currency, FIRST_DATE, LAST_DATE};
use serde::Deserialize;
use serde_json::Value;
use statements::{DatedBalance, Decimal, Row};

use super::session::SessionAccount;
use crate::feed::{amount, text_of};

/// Booked balances, the most recent kind first. An available one may include the overdraft.
const BOOKED_BALANCES: [&str; 2] = ["ITBD", "CLBD"];

#[derive(Deserialize)]
pub(super) struct BankList {
    pub aspsps: Vec<ListedBank>,
}

#[derive(Deserialize)]
pub(super) struct ListedBank {
    pub name: String,
    /// In seconds.
    pub maximum_consent_validity: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct Authorization {
    pub url: String,
}

#[derive(Deserialize)]
pub(super) struct NewSession {
    pub session_id: String,
    pub accounts: Vec<Account>,
    pub access: Option<Access>,
}

#[derive(Deserialize)]
pub(super) struct Access {
    pub valid_until: Option<Timestamp>,
}

#[derive(Deserialize)]
pub(super) struct SessionStatus {
    pub status: String,
}

#[derive(Deserialize)]
pub(super) struct Account {
    /// One that is blocked or closed has none.
    pub uid: Option<String>,
    pub identification_hash: Option<String>,
    account_id: Option<AccountNumber>,
    /// Its holder's.
    pub name: Option<String>,
    pub details: Option<String>,
    pub product: Option<String>,
    pub cash_account_type: Option<String>,
    currency: Option<String>,
}

#[derive(Deserialize)]
struct AccountNumber {
    iban: Option<String>,
    other: Option<OtherNumber>,
}

#[derive(Deserialize)]
struct OtherNumber {
    identification: Option<String>,
}

impl Account {
    pub fn number(&self) -> Option<&str> {
        let id = self.account_id.as_ref()?;
        let other = || id.other.as_ref()?.identification.as_deref();
        id.iban.as_deref().or_else(other)
    }

    pub fn currency(&self) -> Option<Currency> {
        named_currency(self.currency.as_deref()?)
    }
}

/// `XXX` stands for none in particular.
fn named_currency(code: &str) -> Option<Currency> {
    code.parse().ok().filter(|_| code != "XXX")
}

#[derive(Deserialize, PartialEq)]
struct Amount {
    #[serde(default)]
    amount: Value,
    currency: Option<String>,
}

impl Amount {
    fn currency(&self) -> Option<Currency> {
        named_currency(self.currency.as_deref()?)
    }

    fn value_in(&self, currency: Currency) -> Option<Decimal> {
        let is_in_it = self.currency().is_none_or(|own| own == currency);
        amount(&self.amount, currency).filter(|_| is_in_it)
    }
}

#[derive(Deserialize)]
pub(super) struct Balances {
    balances: Vec<Balance>,
}

#[derive(Deserialize)]
struct Balance {
    balance_amount: Option<Amount>,
    balance_type: Option<String>,
    reference_date: Option<String>,
}

impl Balances {
    pub fn currency(&self) -> Option<Currency> {
        let mut balances = self.balances.iter();
        balances.find_map(|balance| balance.balance_amount.as_ref()?.currency())
    }

    /// A weekend's payment may be booked under Monday and be in the balance already, so a balance
    /// of today or of no day counts as of `last_day`.
    pub fn booked(&self, currency: Currency, today: Date, last_day: Date) -> Option<DatedBalance> {
        let read = |balance: &Balance| {
            let stated_day = date_in(&balance.reference_date);
            Some(DatedBalance {
                date: stated_day.filter(|&day| day < today).unwrap_or(last_day),
                amount: balance.balance_amount.as_ref()?.value_in(currency)?,
            })
        };
        BOOKED_BALANCES.into_iter().find_map(|kind| {
            let is_of_kind = |it: &&Balance| it.balance_type.as_deref() == Some(kind);
            let of_kind = self.balances.iter().filter(is_of_kind).filter_map(read);
            of_kind.max_by_key(|balance| balance.date)
        })
    }
}

#[derive(Deserialize)]
pub(super) struct Page {
    pub transactions: Vec<Transaction>,
    pub continuation_key: Option<String>,
}

/// Its `transaction_id` is not read, since that changes between requests.
#[derive(Deserialize, PartialEq)]
pub(super) struct Transaction {
    entry_reference: Option<String>,
    status: Option<String>,
    transaction_amount: Option<Amount>,
    credit_debit_indicator: Option<String>,
    booking_date: Option<String>,
    value_date: Option<String>,
    transaction_date: Option<String>,
    creditor: Option<Party>,
    debtor: Option<Party>,
    remittance_information: Option<Vec<String>>,
    bank_transaction_code: Option<BankCode>,
    #[serde(default)]
    merchant_category_code: Value,
}

#[derive(Deserialize, PartialEq)]
struct Party {
    name: Option<String>,
}

#[derive(Deserialize, PartialEq)]
struct BankCode {
    description: Option<String>,
}

impl Transaction {
    pub fn is_booked(&self) -> bool {
        self.status.as_deref() == Some("BOOK")
    }

    pub fn row(&self, account: &SessionAccount) -> Option<Row> {
        let stated = self.transaction_amount.as_ref()?;
        let size = stated.value_in(account.identity.currency)?.abs();
        let (amount, other_party) = match self.credit_debit_indicator.as_deref()? {
            "CRDT" => (size, &self.debtor),
            "DBIT" | "DBDT" => (-size, &self.creditor),
            _ => return None,
        };
        let dates = [&self.booking_date, &self.value_date, &self.transaction_date];

        let party = other_party.as_ref().and_then(|it| it.name.as_deref());
        let remittance = self.remittance_information.as_ref().map(|it| it.join(" "));
        let code = self.bank_transaction_code.as_ref();
        let method = code.and_then(|code| code.description.as_deref());
        let best_first = [party, remittance.as_deref()];
        let mut texts = best_first.into_iter().flatten().filter_map(filled);
        let names = party.zip(account.holder.as_deref());
        Some(Row {
            date: dates.into_iter().find_map(date_in)?,
            amount,
            payee: texts.next().or_else(|| filled(method?)).unwrap_or_default(),
            note: texts.next().unwrap_or_default(),
            names_holder: names.is_some_and(|(party, holder)| same_name(party, holder)),
            merchant_code: text_of(&self.merchant_category_code).and_then(|it| it.parse().ok()),
            bank_id: self.entry_reference.as_deref().and_then(filled),
            ..Row::default()
        })
    }
}

fn date_in(field: &Option<String>) -> Option<Date> {
    let date = field.as_deref()?.parse().ok()?;
    (FIRST_DATE..=LAST_DATE).contains(&date).then_some(date)
}
