//! The kinds of file that a ledger can be exported as.

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Csv,
    Json,
    Journal,
}

impl std::str::FromStr for Format {
    type Err = ledger::Error;

    fn from_str(text: &str) -> ledger::Result<Self> {
        ledger::text::parse_choice("An export's format", text)
    }
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Json => "application/json",
            Self::Journal => "text/plain; charset=utf-8",
        }
    }
}
