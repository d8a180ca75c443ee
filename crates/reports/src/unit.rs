//! What the numbers in a column measure.

/// In order of precedence: a column that mixes two units has the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// Written in the query, and not read from the ledger.
    Typed,
    /// Text, a date, an id or a flag.
    None,
    Count,
    ExchangeRate,
    Ratio,
    Percentage,
    Money(Denomination),
    MinorUnits(Denomination),
    /// Money divided by a scale that is not its own, such as `amount / 100`.
    Misscaled,
}

/// Which currency an amount is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Denomination {
    Home,
    Account,
    /// Each row has its own.
    Row,
}
