//! Sending the user to their bank, and making a connection when they come back.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;
use store::{User, UserId};
use url::Url;

use super::api::{Api, read};
use super::session::{Bank, Session, SessionAccount, name_of};
use super::wire::{Authorization, Balances, BankList, ListedBank, NewSession};
use crate::connection::{Connection, Provider, State};
use crate::error::{Error, Result};
use crate::feed::{MAX_ACCOUNTS, quotation};
use crate::http::Reach;
use crate::service::Feeds;

const DAY_SECONDS: i64 = 24 * 60 * 60;
const MAX_CONSENT_SECONDS: i64 = 180 * DAY_SECONDS;
/// For a bank that does not say.
const USUAL_CONSENT_SECONDS: i64 = 90 * DAY_SECONDS;
/// Asked for less than the most, in case this server's clock is ahead.
const MARGIN_SECONDS: i64 = 5 * 60;
const GOODBYE_WAIT: Duration = Duration::from_secs(10);

const START_AGAIN: &str = "Start again in Settings > Connections.";

#[derive(Serialize, Deserialize)]
pub(super) struct Visit {
    /// It comes back in the address, and shows that this user began the visit.
    state: String,
    bank: Bank,
    valid_until: Timestamp,
    /// The connection whose consent this renews.
    renews: Option<i64>,
}

impl Feeds {
    /// The names of the banks that can be connected in a country.
    pub async fn banks_in(&self, user: UserId, country: &str) -> Result<Vec<String>> {
        let banks = listed_banks(&self.api(user).await?, country).await?;
        let mut names: Vec<String> = banks.into_iter().map(|bank| bank.name).collect();
        names.sort_by(|a, b| ledger::text::compare_folded(a, b));
        Ok(names)
    }

    /// Returns the address at which the user gives their consent. The bank sends them back to
    /// `return_url` if the application has that, and else to the first that it has.
    pub async fn visit_bank(&self, user: UserId, bank: Bank, return_url: &str) -> Result<Url> {
        self.start_visit(user, bank, None, return_url).await
    }

    /// As [`visit_bank`](Self::visit_bank), for a connection's own.
    pub async fn revisit_bank(&self, user: UserId, id: i64, return_url: &str) -> Result<Url> {
        let bank = self.connection(user, id).await?.state.bank;
        let bank = bank.ok_or_else(|| Error::refused("That connection needs no consent."))?;
        self.start_visit(user, bank, Some(id), return_url).await
    }

    /// The name of the bank that the user was sent to, until they come back.
    pub async fn visited_bank(&self, user: UserId) -> Result<Option<String>> {
        Ok(self.visit(user).await?.map(|visit| visit.bank.name))
    }

    pub async fn cancel_visit(&self, user: UserId) -> Result<()> {
        self.set_visit(user, None).await
    }

    /// Takes the address that the bank sent the user to. It imports nothing yet.
    pub async fn return_from_bank(&self, user: &User, address: &str) -> Result<Connection> {
        let query = address.trim().split_once('?').map_or("", |(_, it)| it);
        let query = query.split('#').next().unwrap_or_default();
        let field = |name: &str| {
            let mut fields = url::form_urlencoded::parse(query.as_bytes());
            fields.find_map(|(key, value)| (key == name).then(|| value.into_owned()))
        };
        let visit = self.visit(user.id).await?;
        let Some(visit) = visit.filter(|it| field("state").as_ref() == Some(&it.state)) else {
            return Err(Error::Refused(format!(
                "That address is not from your latest visit to a bank, or was used already. \
                 {START_AGAIN}"
            )));
        };
        let Some(code) = field("code") else {
            self.set_visit(user.id, None).await?;
            let reason = field("error_description").or_else(|| field("error"));
            let reason = reason.map(|it| format!(" {}", quotation(&it)));
            return Err(Error::Refused(format!(
                "The bank gave no access.{} {START_AGAIN}",
                reason.unwrap_or_default()
            )));
        };
        let connection = self.open_session(user, visit, &code).await?;
        self.set_visit(user.id, None).await?;
        Ok(connection)
    }

    /// Tells the bank that the consent is no longer used. If that fails, it runs out by itself.
    pub(crate) async fn end_session(&self, connection: &Connection) {
        let ending = async {
            let session = self.session_of(connection)?;
            let api = self.api(connection.user).await?;
            api.delete(&["sessions", &session.id]).await?.successful()
        };
        if !matches!(tokio::time::timeout(GOODBYE_WAIT, ending).await, Ok(Ok(_))) {
            tracing::warn!("could not end a session at Enable Banking");
        }
    }

    async fn start_visit(
        &self,
        user: UserId,
        bank: Bank,
        renews: Option<i64>,
        return_url: &str,
    ) -> Result<Url> {
        self.check_may_connect(user, renews).await?;
        let api = self.api(user).await?;
        let registered = api.registration().await?.redirect_urls;
        let own = registered.iter().find(|url| *url == return_url);
        let redirect_url = own.or(registered.first()).ok_or_else(|| {
            Error::refused("Give your application a redirect URL on Enable Banking's site.")
        })?;

        let visit = Visit {
            state: store::random_id::<16>(),
            valid_until: self.store().clock().now() + longest_consent(&api, &bank).await?,
            bank,
            renews,
        };
        let request = json!({
            "access": { "valid_until": format!("{:.0}", visit.valid_until) },
            "aspsp": visit.bank,
            "state": visit.state,
            "redirect_url": redirect_url,
            "psu_type": "personal",
        });
        let answer = api.post(&["auth"], &request).await?;
        let advice = "Check on its site that your application is active.";
        let authorization: Authorization = read(answer, advice)?;
        // The user's browser is sent there.
        let url = Url::parse(&authorization.url).ok();
        let url = url.filter(|url| Reach::Private.check(url).is_ok());
        let url = url.ok_or_else(|| Error::refused("Enable Banking gave no address to go to."))?;
        self.set_visit(user, Some(&visit)).await?;
        Ok(url)
    }

    async fn open_session(&self, user: &User, visit: Visit, code: &str) -> Result<Connection> {
        self.check_may_connect(user.id, visit.renews).await?;
        let api = self.api(user.id).await?;
        let answer = api.post(&["sessions"], &json!({ "code": code })).await?;
        let opened: NewSession = read(answer, START_AGAIN)?;
        if opened.accounts.is_empty() {
            return Err(Error::Refused(format!(
                "The bank showed no accounts. A free application reads only those that you have \
                 linked to it on Enable Banking's site. {START_AGAIN}"
            )));
        }
        let granted_until = opened.access.as_ref().and_then(|it| it.valid_until);
        let expires_at = Some(granted_until.unwrap_or(visit.valid_until));
        let session = describe_session(&api, opened, &visit.bank).await;
        let secret = serde_json::to_string(&session).expect("it is plain data");

        if let Some(id) = visit.renews {
            return self.replace_secret(user.id, id, &secret, expires_at).await;
        }
        let state = State {
            bank: Some(visit.bank),
            expires_at,
            ..State::default()
        };
        self.connect(user, Provider::EnableBanking, &secret, state)
            .await
    }
}

async fn listed_banks(api: &Api<'_>, country: &str) -> Result<Vec<ListedBank>> {
    let query = [("country", country), ("psu_type", "personal")];
    let answer = api.get(&["aspsps"], &query).await?;
    let list: BankList = read(answer, "Check your application on its site.")?;
    Ok(list.aspsps)
}

async fn longest_consent(api: &Api<'_>, bank: &Bank) -> Result<SignedDuration> {
    let banks = listed_banks(api, &bank.country).await?;
    let listed = banks.iter().find(|listed| listed.name == bank.name);
    let listed = listed.ok_or_else(|| Error::refused("Enable Banking does not list that bank."))?;
    let most = listed.maximum_consent_validity;
    let seconds = most.unwrap_or(USUAL_CONSENT_SECONDS);
    let bounded = seconds.clamp(2 * MARGIN_SECONDS, MAX_CONSENT_SECONDS);
    Ok(SignedDuration::from_secs(bounded - MARGIN_SECONDS))
}

async fn describe_session(api: &Api<'_>, opened: NewSession, bank: &Bank) -> Session {
    let mut session = Session {
        id: opened.session_id,
        accounts: Vec::new(),
        left_out: Vec::new(),
    };
    for (index, account) in opened.accounts.iter().enumerate() {
        let uid = account.uid.as_deref().filter(|_| index < MAX_ACCOUNTS);
        let currency = match (account.currency(), uid) {
            (None, Some(uid)) => currency_of_balances(api, uid).await,
            (stated, _) => stated,
        };
        let Some((uid, currency)) = uid.zip(currency) else {
            session.left_out.push(name_of(account, bank));
            continue;
        };
        let account = SessionAccount::new(account, uid, bank, currency);
        let mut earlier = session.accounts.iter();
        if !earlier.any(|it| it.identity.key == account.identity.key) {
            session.accounts.push(account);
        }
    }
    session
}

async fn currency_of_balances(api: &Api<'_>, uid: &str) -> Option<ledger::Currency> {
    let answer = api.get(&["accounts", uid, "balances"], &[]).await.ok()?;
    answer.json::<Balances>().ok()?.currency()
}
