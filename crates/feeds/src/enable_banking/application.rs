//! The application that a user has registered with Enable Banking. All their banks use it.

use serde::{Deserialize, Serialize};
use store::UserId;

use super::api::{Api, read};
use super::consent::Visit;
use crate::error::{Error, Result};
use crate::service::Feeds;

#[derive(Serialize, Deserialize)]
pub(super) struct Application {
    pub id: String,
    /// In PEM.
    pub key: String,
}

#[derive(Deserialize)]
pub(super) struct Registration {
    pub redirect_urls: Vec<String>,
}

impl Api<'_> {
    pub async fn registration(&self) -> Result<Registration> {
        let answer = self.get(&["application"], &[]).await?;
        read(answer, "Check the application's ID and key.")
    }
}

impl Feeds {
    /// Stores it only if Enable Banking accepts it.
    pub async fn add_application(&self, user: UserId, id: &str, key: &str) -> Result<()> {
        let application = Application {
            id: id.trim().to_owned(),
            key: key.to_owned(),
        };
        Api::new(self, &application)?.registration().await?;
        let secret = serde_json::to_string(&application).expect("it is plain data");
        sqlx::query(
            "INSERT INTO bank_applications (user_id, sealed) VALUES ($1, $2) \
             ON CONFLICT (user_id) DO UPDATE SET sealed = $2, visit = NULL",
        )
        .bind(user.0)
        .bind(self.seal(&secret, &purpose(user)))
        .execute(self.store().writer())
        .await?;
        Ok(())
    }

    pub async fn remove_application(&self, user: UserId) -> Result<()> {
        sqlx::query("DELETE FROM bank_applications WHERE user_id = $1")
            .bind(user.0)
            .execute(self.store().writer())
            .await?;
        Ok(())
    }

    pub async fn application_id(&self, user: UserId) -> Result<Option<String>> {
        Ok(self.application(user).await?.map(|it| it.id))
    }

    pub(super) async fn api(&self, user: UserId) -> Result<Api<'_>> {
        let application = self.application(user).await?.ok_or_else(|| {
            Error::refused(
                "Bursar has no key for your Enable Banking application. Add it in Settings > \
                 Connections.",
            )
        })?;
        Api::new(self, &application)
    }

    /// `None` also if it was stored under another secret key.
    async fn application(&self, user: UserId) -> Result<Option<Application>> {
        let sealed: Option<Vec<u8>> =
            sqlx::query_scalar("SELECT sealed FROM bank_applications WHERE user_id = $1")
                .bind(user.0)
                .fetch_optional(self.store().reader())
                .await?;
        let secret = sealed.and_then(|sealed| self.open(&sealed, &purpose(user)));
        Ok(secret.and_then(|secret| serde_json::from_str(&secret).ok()))
    }

    /// A user is on one visit to a bank at a time.
    pub(super) async fn set_visit(&self, user: UserId, visit: Option<&Visit>) -> Result<()> {
        let json = visit.map(|visit| serde_json::to_string(visit).expect("it is plain data"));
        sqlx::query("UPDATE bank_applications SET visit = NULLIF($2, '') WHERE user_id = $1")
            .bind(user.0)
            .bind(json.unwrap_or_default())
            .execute(self.store().writer())
            .await?;
        Ok(())
    }

    pub(super) async fn visit(&self, user: UserId) -> Result<Option<Visit>> {
        let json: Option<String> = sqlx::query_scalar(
            "SELECT visit FROM bank_applications WHERE user_id = $1 AND visit IS NOT NULL",
        )
        .bind(user.0)
        .fetch_optional(self.store().reader())
        .await?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }
}

fn purpose(user: UserId) -> String {
    format!("bank application {}", user.0)
}
