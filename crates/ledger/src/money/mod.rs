//! Currencies, exact amounts and rates, and how people write them.

mod amount;
mod currency;
mod locale;
mod parse;
mod rate_value;

pub use amount::{MAX_MINOR, Money};
pub use currency::Currency;
pub use locale::{Locale, MoneyStyle};
pub use rate_value::RateValue;
pub(crate) use rate_value::scaled_quotient;
