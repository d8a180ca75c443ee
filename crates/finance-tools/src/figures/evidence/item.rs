//! One value that can be traced to.

use crate::figures::currencies::Currencies;
use crate::figures::figure::Source;

#[derive(Clone)]
pub(crate) struct Evidence {
    /// In major units, without its sign.
    pub value: f64,
    pub currencies: Option<Currencies>,
    pub source: Source,
    /// The row's text, to choose among rows of equal value.
    pub labels: Vec<String>,
    /// The user asked whether it is so, which does not make it so.
    pub is_only_asked: bool,
}
