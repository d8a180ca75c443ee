//! `bursar sample-data`.

use anyhow::Result;
use ledger::Origin;

use super::invocation::Invocation;

pub async fn run(invocation: &Invocation) -> Result<()> {
    let (ledger, user) = invocation.open().await?;
    let today = user.today(ledger.store().clock());
    let changes = ledger.sample_data(&user, today).await?;
    let applied = ledger.apply(user.id, &changes, Origin::Cli).await?;
    println!("{}", applied.summary);
    Ok(())
}
