//! A connection, and which of the ledger's accounts each of its own goes to.

use jiff::Timestamp;
use jiff::civil::Date;
use ledger::{Account, AccountId, Catalog, LedgerId};
use serde::{Deserialize, Serialize};
use store::UserId;
use strum::{EnumString, IntoStaticStr};

use crate::enable_banking::Bank;
use crate::feed::Identity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
pub enum Provider {
    #[strum(serialize = "simplefin")]
    SimpleFin,
    #[strum(serialize = "enable-banking")]
    EnableBanking,
    /// Exchange rates.
    #[strum(serialize = "ecb")]
    Ecb,
}

impl Provider {
    /// It is stored, also as the layout of its imports.
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::SimpleFin => "SimpleFIN",
            Self::EnableBanking => "Enable Banking",
            Self::Ecb => "European Central Bank",
        }
    }
}

#[derive(Clone)]
pub struct Connection {
    pub id: i64,
    /// Only they can change it, and its syncs are their changes.
    pub user: UserId,
    /// It is paused while its user is a member of another.
    pub ledger: LedgerId,
    pub provider: Provider,
    pub state: State,
    pub(crate) sealed: Vec<u8>,
    pub(crate) version: i64,
}

/// Stored as JSON, so a new field needs only a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub links: Vec<Link>,
    pub linking: Linking,
    /// The names of its accounts that cannot be synced, such as one of points.
    pub left_out: Vec<String>,
    /// Where the user gave their consent.
    pub bank: Option<Bank>,
    /// When that ends.
    pub expires_at: Option<Timestamp>,
    pub synced_at: Option<Timestamp>,
    /// Why the last sync failed.
    pub failure: Option<String>,
    /// What the provider had to say at the last sync.
    pub messages: Vec<String>,
}

/// Who chooses where a new account of the bank's goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linking {
    #[default]
    ByUser,
    /// To the account that it is recognised as, or to a new one.
    Automatic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub identity: Identity,
    pub target: Target,
    /// Whether the provider still has it.
    pub is_listed: bool,
    /// The last day of which the bank has told.
    pub as_of: Option<Date>,
    /// A sync ended before it had all the days that it wanted.
    pub(crate) is_behind: bool,
    /// Its account was created because none matched, and its history has not been seen yet.
    pub(crate) is_provisional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Undecided { suggested: Option<AccountId> },
    Skipped,
    Account(AccountId),
}

impl Link {
    /// It may have been deleted since.
    pub fn account(&self) -> Option<AccountId> {
        match self.target {
            Target::Account(id) => Some(id),
            Target::Undecided { .. } | Target::Skipped => None,
        }
    }

    /// The account that it can feed.
    pub fn account_in<'a>(&self, catalog: &'a Catalog) -> Option<&'a Account> {
        let account = catalog.account(self.account()?)?;
        (account.currency == self.identity.currency).then_some(account)
    }

    pub fn is_undecided(&self) -> bool {
        matches!(self.target, Target::Undecided { .. })
    }
}

impl Connection {
    /// Such as `SimpleFIN (Harbor Bank, Larch Credit Union)`. Every member sees it, so it names only the
    /// banks that feed the ledger.
    pub fn name(&self) -> String {
        const MAX_BANKS: usize = 3;
        let links = self.state.links.iter().filter(|it| it.account().is_some());
        let mut banks: Vec<&str> = links.map(|link| link.identity.bank.as_str()).collect();
        banks.retain(|bank| !bank.is_empty());
        banks.sort_unstable();
        banks.dedup();
        let provider = self.provider.label();
        match banks.len() {
            0 => provider.to_owned(),
            1..=MAX_BANKS => format!("{provider} ({})", banks.join(", ")),
            count => format!("{provider} ({count} banks)"),
        }
    }

    pub fn feeds_any(&self) -> bool {
        self.state.links.iter().any(|it| it.account().is_some())
    }

    pub(crate) fn feeds(&self, account: AccountId) -> bool {
        let mut links = self.state.links.iter();
        links.any(|link| link.account() == Some(account))
    }
}
