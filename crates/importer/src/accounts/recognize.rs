//! Recognising which of the user's accounts a file belongs to.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use ledger::{Account, AccountId, AccountKind, Import, ImportedPart};
use statements::AccountStatement;

use super::evidence::{Evidence, Finding};
use super::file_names::telling_words;
use super::numbers::{NumberMatch, compare_numbers};
use super::payees::Payees;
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

/// By its number or its rows, for a part that came from no file.
pub(crate) fn account_of_part<'a>(
    context: &'a Context,
    part: &AccountStatement,
    currency: ledger::Currency,
) -> Option<&'a Account> {
    let clues = Clues {
        file: &SourceFile::default(),
        layout: "",
        part: Some(part),
        is_only_account: false,
    };
    recognize(context, &clues, |account| account.currency == currency)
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
        let evidence = Evidence::of(part, clues.layout);
        let mut continued = Vec::new();
        let mut ruled_out = HashSet::new();
        for (import, part) in join_syncs(candidates.earlier_parts()) {
            let id = part.account_id;
            match evidence.weigh(EarlierPart {
                import,
                part: &part,
            }) {
                Finding::SameRows => return candidates.get(id),
                Finding::NextBalance => continued.push(id),
                Finding::OtherAccount => {
                    ruled_out.insert(id);
                }
                Finding::Nothing => {}
            }
        }
        candidates
            .accounts
            .retain(|account| !ruled_out.contains(&account.id));
        // Several accounts may have stood at one balance. Then the clues below choose among them.
        let is_continued = |account: &&Account| continued.contains(&account.id);
        if candidates.accounts.iter().any(is_continued) {
            candidates.accounts.retain(is_continued);
            if let [only] = candidates.accounts[..] {
                return Some(only);
            }
        }
    }

    if !clues.is_only_account {
        return None;
    }
    candidates
        .named_in_file_name(clues)
        .or_else(|| candidates.with_same_layout(clues))
        .or_else(|| candidates.with_usual_payees(clues))
}

/// A sync records only its news, which is too little to tell by. So all of an account's count as one.
fn join_syncs<'a>(
    parts: impl Iterator<Item = EarlierPart<'a>>,
) -> Vec<(&'a Import, Cow<'a, ImportedPart>)> {
    let mut joined: Vec<(&Import, Cow<'_, ImportedPart>)> = Vec::new();
    let mut first_sync = HashMap::new();
    for EarlierPart { import, part } in parts {
        let index = if part.is_synced() {
            *first_sync.entry(part.account_id).or_insert(joined.len())
        } else {
            joined.len()
        };
        match joined.get_mut(index) {
            Some((_, first)) => first.to_mut().lines.extend(&part.lines),
            None => joined.push((import, Cow::Borrowed(part))),
        }
    }
    joined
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
        self.get(self.context.catalog.account_known_as(name)?.id)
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
            let former_names = account.merged.iter().map(|merged| &merged.name);
            former_names.chain([&account.name]).any(|name| {
                let words = telling_words(name);
                !words.is_empty() && words.iter().all(|word| in_file_name.contains(word))
            })
        };
        let named = self.accounts.iter().copied().filter(is_named);
        named.max_by_key(|account| account.name.len())
    }

    /// Two accounts at one bank share a layout. So the earlier files must be named like this one,
    /// unless its name says nothing.
    fn with_same_layout(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let in_file_name = telling_words(&clues.file.name);
        let mut parts: Vec<EarlierPart> = self.parts_with_layout(clues).collect();
        let is_named_alike =
            |earlier: &EarlierPart| telling_words(&earlier.import.file_name) == in_file_name;
        if !in_file_name.is_empty() || parts.iter().any(is_named_alike) {
            parts.retain(is_named_alike);
        }
        let mut accounts = self.accounts.clone();
        accounts.retain(|account| {
            parts
                .iter()
                .any(|earlier| earlier.part.account_id == account.id)
        });
        match accounts[..] {
            [] => None,
            [only] => Some(only),
            _ => self.with_most_payees(&accounts, clues),
        }
    }

    /// `None` unless one of `accounts` has more of the file's payees than any other.
    fn with_most_payees(&self, accounts: &[&'a Account], clues: &Clues<'_>) -> Option<&'a Account> {
        let in_file = Payees::of_file(clues.part?);
        let mut ranked: Vec<(usize, &Account)> = accounts
            .iter()
            .map(|&account| {
                (
                    in_file.count_shared(&self.payees_of(account, clues)),
                    account,
                )
            })
            .collect();
        ranked.sort_by_key(|&(shared, _)| shared);
        let (most, best) = ranked.pop()?;
        ranked
            .iter()
            .all(|&(shared, _)| shared < most)
            .then_some(best)
    }

    /// For a file with a new name. A card is passed over: all cards of a bank word their payments
    /// alike.
    fn with_usual_payees(&self, clues: &Clues<'_>) -> Option<&'a Account> {
        let part = clues.part.filter(|part| part.name.is_none())?;
        let in_file = Payees::of_file(part);
        let kind = AccountKind::guess(&clues.file.name);
        let mut fitting = self.accounts.iter().copied().filter(|account| {
            account.kind == kind
                && kind != AccountKind::Card
                && in_file.are_mostly_among(&self.payees_of(account, clues))
        });
        let only = fitting.next()?;
        fitting.next().is_none().then_some(only)
    }

    fn parts_with_layout(&self, clues: &Clues<'_>) -> impl Iterator<Item = EarlierPart<'a>> {
        self.earlier_parts()
            .filter(|earlier| earlier.import.contents.layout == clues.layout)
    }

    fn payees_of(&self, account: &Account, clues: &Clues<'_>) -> Payees {
        let parts = self.parts_with_layout(clues).map(|earlier| earlier.part);
        Payees::of_imports(parts.filter(|part| part.account_id == account.id))
    }
}
