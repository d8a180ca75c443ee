//! Recognising which of the user's accounts a file belongs to.

use std::collections::HashSet;

use ledger::{Account, AccountId};
use statements::AccountStatement;

use super::naming::telling_words;
use super::numbers::{NumberMatch, compare_numbers};
use super::overlap::{Overlap, Payments};
use crate::context::{Context, EarlierPart};
use crate::input::SourceFile;

/// What a file shows of the account of one of its parts.
pub(super) struct Clues<'a> {
    pub file: &'a SourceFile,
    pub layout: &'a str,
    /// `None` while the file's rows cannot be read.
    pub part: Option<&'a AccountStatement>,
    /// A file's name and layout say nothing about one of its several accounts.
    pub is_only_account: bool,
}

/// The account of a file that has not been read in full yet.
pub(crate) fn likely_account<'a>(
    context: &'a Context,
    file: &SourceFile,
    layout: &str,
    part: Option<&AccountStatement>,
) -> Option<&'a Account> {
    if context.given_name().is_some() {
        return context.named_account();
    }
    let clues = Clues {
        file,
        layout,
        part,
        is_only_account: true,
    };
    recognize(context, &clues, |_| true)
}

/// One of the accounts that `may_take` the part, by the strongest evidence first.
pub(super) fn recognize<'a>(
    context: &'a Context,
    clues: &Clues<'_>,
    may_take: impl Fn(&Account) -> bool,
) -> Option<&'a Account> {
    let mut accounts: Vec<&Account> = context.catalog.accounts.iter().collect();
    accounts.retain(|account| {
        may_take(account) && compare_numbers(context, account, clues.part) != NumberMatch::Different
    });
    if accounts.is_empty() {
        return None;
    }
    let mut candidates = Candidates { context, accounts };

    let certain = candidates
        .with_same_number(clues)
        .or_else(|| candidates.named_in_statement(clues))
        .or_else(|| candidates.holding_same_file(clues));
    if certain.is_some() {
        return certain;
    }

    if let Some(part) = clues.part {
        let payments = Payments::of(part);
        let mut ruled_out = HashSet::new();
        for earlier in candidates.earlier_parts() {
            match payments.overlap_with(earlier.part) {
                Overlap::SameRows => return candidates.get(earlier.part.account_id),
                Overlap::OtherRows => {
                    ruled_out.insert(earlier.part.account_id);
                }
                Overlap::TooLittleToTell => {}
            }
        }
        candidates
            .accounts
            .retain(|account| !ruled_out.contains(&account.id));
    }

    if !clues.is_only_account {
        return None;
    }
    candidates
        .named_in_file_name(clues)
        .or_else(|| candidates.with_same_layout(clues))
}

/// The accounts that nothing has ruled out.
struct Candidates<'a> {
    context: &'a Context,
    accounts: Vec<&'a Account>,
}

impl<'a> Candidates<'a> {
    fn get(&self, id: AccountId) -> Option<&'a Account> {
        let mut accounts = self.accounts.iter().copied();
        accounts.find(|account| account.id == id)
    }

    /// What was imported into them, the latest first.
    fn earlier_parts(&self) -> impl Iterator<Item = EarlierPart<'a>> {
        let latest_first = self.context.earlier_parts().rev();
        latest_first.filter(|earlier| self.get(earlier.part.account_id).is_some())
    }

    fn with_same_number(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let mut accounts = self.accounts.iter().copied();
        accounts
            .find(|account| compare_numbers(self.context, account, clues.part) == NumberMatch::Same)
    }

    fn named_in_statement(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let name = clues.part?.name.as_deref()?;
        self.get(self.context.catalog.account_named(name)?.id)
    }

    fn holding_same_file(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let earlier = self
            .earlier_parts()
            .find(|earlier| earlier.import.sha256 == clues.file.sha256)?;
        self.get(earlier.part.account_id)
    }

    /// Of several, the one with the longest name.
    fn named_in_file_name(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let in_file_name = telling_words(&clues.file.name);
        let is_named = |account: &&Account| {
            let words = telling_words(&account.name);
            !words.is_empty() && words.iter().all(|word| in_file_name.contains(word))
        };
        let named = self.accounts.iter().copied().filter(is_named);
        named.max_by_key(|account| account.name.len())
    }

    /// Two accounts at one bank share a layout. So the earlier files must be named like this one,
    /// unless its name says nothing.
    fn with_same_layout(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let in_file_name = telling_words(&clues.file.name);
        let same_layout = || {
            self.earlier_parts()
                .filter(|earlier| earlier.import.contents.layout == clues.layout)
        };
        let named_alike = same_layout()
            .filter(|earlier| telling_words(&earlier.import.file_name) == in_file_name);
        match self.only_account_of(named_alike) {
            None if in_file_name.is_empty() => self.only_account_of(same_layout()),
            found => found,
        }
    }

    /// `None` unless they all went to one account.
    fn only_account_of(
        &self,
        mut parts: impl Iterator<Item = EarlierPart<'a>>,
    ) -> Option<&'a Account> {
        let id = parts.next()?.part.account_id;
        if parts.all(|earlier| earlier.part.account_id == id) {
            self.get(id)
        } else {
            None
        }
    }
}
