//! Which questions a page can offer to put to the chat.

use agent::model::Provider;
use store::User;

use crate::{App, Result};

/// Without one, a page offers only the questions that the offline provider can answer.
pub async fn has_model(app: &App, user: &User) -> Result<bool> {
    let selection = app.agent.models().selection(user.id).await?;
    Ok(selection.chosen.provider != Provider::Offline)
}
