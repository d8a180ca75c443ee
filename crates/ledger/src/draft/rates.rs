//! The home currency, and exchange rates.

use jiff::civil::Date;

use super::state::Draft;
use crate::change::Edit;
use crate::error::Result;
use crate::ids::RateId;
use crate::money::{Currency, RateValue};
use crate::rows::{HomeCurrency, Rate, RateSource, Row};

impl Draft {
    pub fn set_home_currency(&mut self, currency: Currency) -> Result<()> {
        self.put(HomeCurrency {
            id: HomeCurrency::ID,
            currency,
        })
    }

    /// Sets the home currency only if there is none yet.
    pub fn default_home(&mut self, currency: Currency) -> Result<()> {
        match self.catalog().chosen_home() {
            Some(_) => Ok(()),
            None => self.set_home_currency(currency),
        }
    }

    /// The user says that on `date`, one `base` bought `value` of `quote`.
    pub async fn set_rate(
        &mut self,
        date: Date,
        base: Currency,
        quote: Currency,
        value: RateValue,
    ) -> Result<()> {
        self.set_rates(vec![Rate::new(date, base, quote, value, RateSource::Typed)])
            .await
    }

    /// Each replaces the rate of its pair and day, unless that has a more trusted source.
    pub async fn set_rates(&mut self, rates: Vec<Rate>) -> Result<()> {
        let ids: Vec<RateId> = rates.iter().map(|rate| rate.id).collect();
        let mut existing = self.load::<Rate>(&ids).await?;
        for rate in rates {
            let before = existing.remove(&rate.id);
            if before
                .as_ref()
                .is_none_or(|before| rate.source <= before.source)
            {
                self.record(Edit::new(before, Some(rate)))?;
            }
        }
        Ok(())
    }

    /// Ids are in the `rates` query table, or come from [`Rate::id_for`].
    pub async fn delete_rate(&mut self, id: RateId) -> Result<()> {
        let rate = self.load::<Rate>(&[id]).await?.remove(&id);
        self.record(Edit::delete(rate.ok_or_else(|| Rate::not_found(id))?))
    }
}
