//! Creating the ledger's account for one of a bank's.

use ledger::text::{MAX_NAME_CHARS, clip};
use ledger::{Account, AccountId, AccountKind, Draft, Money};

use crate::error::Result;
use crate::feed::Identity;

/// Left free at the end of a name, for a count that makes it unique.
const SUFFIX_CHARS: usize = 4;

/// Under the bank's name for it. If that is taken, with the bank's own before it.
pub(super) fn create_account(
    draft: &mut Draft,
    identity: &Identity,
    kind: AccountKind,
) -> Result<AccountId> {
    let clipped = |name: &str| clip(name.trim(), MAX_NAME_CHARS - SUFFIX_CHARS);
    let with_bank = clipped(&format!("{} {}", identity.bank, identity.name));
    let counted = (2_u32..).map(|count| format!("{with_bank} {count}"));
    let name = [clipped(&identity.name), with_bank.clone()]
        .into_iter()
        .chain(counted)
        .find(|name| draft.catalog().account_named(name).is_none())
        .expect("some count is free");

    let id = draft.create_account(&name, kind, Money::new(0, identity.currency))?;
    let account = draft.catalog().account(id).expect("it was just created");
    let numbered = Account {
        number: identity.number.clone(),
        ..account.clone()
    };
    draft.put_account(numbered)?;
    Ok(id)
}
