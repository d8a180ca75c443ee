//! `bursar undo`.

use anyhow::Result;
use ledger::Origin;

use super::invocation::Invocation;

pub async fn run(invocation: &Invocation) -> Result<()> {
    let (ledger, user) = invocation.open_existing().await?;
    let currency_before = ledger.catalog(user.id).await?.home();
    let undone = ledger.undo_latest(user.id, Origin::Cli).await?;
    println!("{}", undone.summary);

    // The change may have been the one that chose the home currency.
    let currency_after = ledger.catalog(user.id).await?.home();
    if currency_after != currency_before {
        println!(
            "Totals are now in {currency_after}, not {currency_before}. \
             Settings > Profile changes that."
        );
    }
    Ok(())
}
