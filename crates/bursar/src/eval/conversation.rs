//! Plays the user's part in a case.

use agent::{Agent, Cursor, Decision, Log, Message, Status, Update};
use anyhow::Result;
use futures::TryStreamExt;
use store::User;

use super::case::Case;

/// Each decision starts a new run, so the agent's own limit on steps cannot end a model that keeps
/// asking for approval.
pub const MAX_CARDS: usize = 20;

/// Sends the case's messages and decides its cards, until the messages run out or the agent does
/// not finish one. `log` gets every event, also those before an error.
pub async fn converse(agent: &Agent, user: &User, case: &Case, log: &mut Log) -> Result<()> {
    let thread = agent.create_thread(user.id).await?;
    let mut unsent_files = Vec::new();
    if let Some(attachment) = &case.attachment {
        let content = attachment.content.clone();
        unsent_files.push(agent.save_file(user.id, &attachment.name, content).await?);
    }
    let mut unused_denial = case.deny.clone().map(|reason| Decision::Deny {
        reason: Some(reason),
    });

    for text in &case.messages {
        let message = Message {
            text: text.clone(),
            files: std::mem::take(&mut unsent_files),
        };
        agent.send(user, &thread, message).await?;
        catch_up(agent, user, &thread, log).await?;

        for _ in 0..MAX_CARDS {
            let cards = agent.pending_approvals(user.id).await?;
            let Some(card) = cards.first() else {
                break;
            };
            let decision = unused_denial.take().unwrap_or(Decision::Approve);
            agent.decide(user, &card.id, decision).await?;
            catch_up(agent, user, &thread, log).await?;
        }
        if log.status() != Some(Status::Finished) {
            break;
        }
    }
    Ok(())
}

/// Adds to `log` until the agent ends or waits.
async fn catch_up(agent: &Agent, user: &User, thread: &str, log: &mut Log) -> Result<()> {
    let updates = agent.follow(user.id, thread, Cursor::at(log.events().len()));
    for update in updates.try_concat().await? {
        if let Update::Event { event, .. } = update {
            log.push(event);
        }
    }
    Ok(())
}
