//! Settings > Connections: bank sync and the ECB's rates.

mod enable_banking;
mod links;
mod list;
mod simplefin;

use crate::{Result, Routes};

const PATH: &str = "/settings/connections";

pub fn routes() -> Routes {
    Routes::new()
        .merge(list::routes())
        .merge(links::routes())
        .merge(simplefin::routes())
        .merge(enable_banking::routes())
}

/// Goes on if the browser leaves or a proxy gives up, since a token or a request is used up by then.
async fn to_the_end<T: Send + 'static>(
    work: impl Future<Output = feeds::Result<T>> + Send + 'static,
) -> Result<T> {
    Ok(tokio::spawn(work).await??)
}
