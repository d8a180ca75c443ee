//! What a bank has agreed to show, as it is stored.

use ledger::text::filled;
use ledger::{AccountKind, Currency};
use serde::{Deserialize, Serialize};

use super::wire;
use crate::connection::Connection;
use crate::error::{Error, Result};
use crate::feed::{Identity, one_line};
use crate::service::Feeds;

const ENDING_CHARS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bank {
    pub name: String,
    /// Two letters.
    pub country: String,
}

/// A connection's secret. The accounts are in it because a bank describes them only once.
#[derive(Serialize, Deserialize)]
pub(super) struct Session {
    pub id: String,
    pub accounts: Vec<SessionAccount>,
    /// The names of those that cannot be read, or whose currency is not known.
    pub left_out: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SessionAccount {
    /// It holds only in this session.
    pub uid: String,
    pub identity: Identity,
    pub holder: Option<String>,
}

impl SessionAccount {
    pub fn new(account: &wire::Account, uid: &str, bank: &Bank, currency: Currency) -> Self {
        let kind = match account.cash_account_type.as_deref() {
            Some("CARD") => AccountKind::Card,
            Some("LOAN") => AccountKind::Loan,
            Some("SVGS") => AccountKind::Savings,
            _ => AccountKind::Checking,
        };
        let lasting_id = account.identification_hash.as_deref().unwrap_or(uid);
        Self {
            uid: uid.to_owned(),
            identity: Identity {
                // One account number may hold several currencies.
                key: format!("{lasting_id}/{currency}"),
                bank: one_line(&bank.name),
                name: name_of(account, bank),
                number: account.number().map(one_line),
                currency,
                kind,
            },
            holder: account.name.clone(),
        }
    }
}

/// Such as `Current account 4417`.
pub(super) fn name_of(account: &wire::Account, bank: &Bank) -> String {
    let mut descriptions = [&account.details, &account.product].into_iter().flatten();
    let described = descriptions.find_map(|text| filled(text));
    let number: Vec<char> = account.number().unwrap_or_default().chars().collect();
    let ending = String::from_iter(&number[number.len().saturating_sub(ENDING_CHARS)..]);
    let name = described.as_deref().unwrap_or(&bank.name);
    one_line(&format!("{name} {ending}"))
}

impl Feeds {
    pub(super) fn session_of(&self, connection: &Connection) -> Result<Session> {
        let session = serde_json::from_str(&self.secret_of(connection)?);
        session.map_err(|_| Error::refused("That is not a connection to Enable Banking."))
    }
}
