//! What every handler is given.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use agent::Agent;
use feeds::Feeds;
use ledger::Ledger;
use reports::Reports;
use store::Store;
use url::Url;

pub struct Services {
    pub store: Store,
    pub ledger: Ledger,
    pub reports: Reports,
    pub agent: Agent,
    pub feeds: Feeds,
    /// The address that people open.
    pub public_url: Url,
    /// `None` if it could not be given without a secret.
    pub local_command: Option<LocalCommand>,
}

/// How to run `bursar` on this server's data, from any folder of its machine.
pub struct LocalCommand {
    pub program: String,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<&'static str, String>,
}

/// The [`Services`], cheap to clone for each request.
#[derive(Clone)]
pub struct App(Arc<Services>);

impl App {
    pub fn new(services: Services) -> Self {
        Self(Arc::new(services))
    }
}

impl Deref for App {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.0
    }
}
