//! What `GET /accounts` answers, and what its errors mean.

use serde::Deserialize;
use serde_json::Value;

use crate::feed::{one_line, quotation, text_of};

#[derive(Deserialize)]
pub(super) struct AccountSet {
    pub accounts: Vec<Account>,
    errlist: Option<Vec<CodedError>>,
    /// Version 1's, which version 2 may repeat.
    errors: Option<Vec<String>>,
    connections: Option<Vec<BankLogin>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodedError {
    code: String,
    msg: String,
    conn_id: Value,
    account_id: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BankLogin {
    conn_id: Value,
    name: Option<String>,
    org_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Account {
    id: Value,
    pub name: Option<String>,
    conn_id: Value,
    conn_name: Option<String>,
    /// Version 1's.
    org: Option<Organization>,
    /// A code, or an address for points and miles.
    pub currency: Option<String>,
    pub balance: Value,
    #[serde(rename = "balance-date")]
    pub balance_date: Value,
    pub transactions: Option<Vec<Transaction>>,
    /// The Bridge adds these.
    pub holdings: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Organization {
    id: Value,
    name: Option<String>,
    domain: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Transaction {
    pub id: Value,
    pub posted: Value,
    pub amount: Value,
    pub description: Option<String>,
    pub pending: Option<bool>,
    pub mcc: Value,
    /// The Bridge adds these two.
    pub payee: Option<String>,
    pub memo: Option<String>,
}

/// How an answer's errors bear on one account. The worst is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trouble {
    None,
    /// Some of its rows are missing.
    Incomplete,
    /// The bank was not read, so what is listed is old.
    Unread,
}

impl Account {
    /// An id is unique only within its bank's login.
    pub fn key(&self) -> String {
        let org = self.org.as_ref();
        let login = text_of(&self.conn_id)
            .or_else(|| text_of(&org?.id))
            .or_else(|| org?.domain.clone())
            .or_else(|| org?.name.clone());
        let id = text_of(&self.id).unwrap_or_default();
        format!("{}/{id}", login.unwrap_or_default())
    }
}

impl AccountSet {
    pub fn bank_of(&self, account: &Account) -> String {
        let org = account.org.as_ref();
        let name = self
            .bank_with(&account.conn_id)
            .or(account.conn_name.as_deref())
            .or_else(|| org?.name.as_deref())
            .or_else(|| org?.domain.as_deref());
        one_line(name.unwrap_or_default())
    }

    fn bank_with(&self, conn_id: &Value) -> Option<&str> {
        let mut logins = self.connections.iter().flatten();
        let login = logins.find(|login| login.conn_id == *conn_id)?;
        login.org_name.as_deref().or(login.name.as_deref())
    }

    /// The server's words, if it does not accept the access URL.
    pub fn refusal(&self) -> Option<String> {
        let error = self.coded().find(|error| error.code == "gen.auth")?;
        Some(quotation(&error.msg))
    }

    pub fn trouble_with(&self, account: &Account) -> Trouble {
        let of_coded = |error: &CodedError| {
            let is_of_login = error.conn_id.is_null() || error.conn_id == account.conn_id;
            let is_of_account = error.account_id.is_null() || error.account_id == account.id;
            match error.code.as_str() {
                _ if !is_of_login || !is_of_account => Trouble::None,
                // It is about how the server is asked, and not about a bank.
                "gen.api" => Trouble::None,
                "act.missingdata" => Trouble::Incomplete,
                code if code.starts_with("con") || code.starts_with("act") => Trouble::Unread,
                _ => Trouble::Incomplete,
            }
        };
        let bank = self.bank_of(account);
        let names_bank = |text: &&String| !bank.is_empty() && text.contains(&bank);
        let of_plain = self.plain().find(names_bank).map(|_| Trouble::Unread);
        let all = self.coded().map(of_coded).chain(of_plain);
        all.max().unwrap_or(Trouble::None)
    }

    /// Each error in the server's words, with what it is about and what to do.
    pub fn messages(&self) -> Vec<String> {
        const SIGN_IN: &str = "Sign in to that bank again on SimpleFIN's site.";
        const WAIT: &str = "The next sync asks again.";
        const LOOK: &str = "If it goes on, look at SimpleFIN's site.";
        let mut messages = Vec::new();
        for error in self.coded() {
            let advice = match error.code.as_str() {
                "con.auth" => SIGN_IN,
                "act.failed" | "act.missingdata" => WAIT,
                _ => LOOK,
            };
            let said = quotation(&error.msg);
            messages.push(match self.subject_of(error) {
                Some(subject) => format!("{}: {said} {advice}", one_line(subject)),
                None => format!("{said} {advice}"),
            });
        }
        messages.extend(
            self.plain()
                .map(|text| format!("{} {LOOK}", quotation(text))),
        );
        messages
    }

    fn subject_of(&self, error: &CodedError) -> Option<&str> {
        let is_meant = |account: &&Account| {
            let is_of_login = error.conn_id.is_null() || error.conn_id == account.conn_id;
            is_of_login && account.id == error.account_id
        };
        let account = self.accounts.iter().find(is_meant);
        let name = account.and_then(|account| account.name.as_deref());
        name.or_else(|| self.bank_with(&error.conn_id))
    }

    fn coded(&self) -> impl Iterator<Item = &CodedError> {
        self.errlist.iter().flatten()
    }

    fn plain(&self) -> impl Iterator<Item = &String> {
        let is_repeat = |text: &String| self.coded().any(|error| error.msg == *text);
        self.errors
            .iter()
            .flatten()
            .filter(move |text| !is_repeat(text))
    }
}
