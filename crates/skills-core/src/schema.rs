//! The part of JSON Schema that a tool's parameters may use.

use strum::{Display, EnumString, IntoStaticStr, VariantNames};

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Type {
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
}

/// A keyword that limits a number, or the length of a string or an array.
#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub(crate) enum Bound {
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MinLength,
    MaxLength,
    MinItems,
    MaxItems,
}

impl Type {
    /// The bounds that a value of this type may be given.
    pub fn bounds(self) -> &'static [Bound] {
        match self {
            Self::Number | Self::Integer => &[
                Bound::Minimum,
                Bound::Maximum,
                Bound::ExclusiveMinimum,
                Bound::ExclusiveMaximum,
            ],
            Self::String => &[Bound::MinLength, Bound::MaxLength],
            Self::Array => &[Bound::MinItems, Bound::MaxItems],
            Self::Boolean | Self::Object => &[],
        }
    }
}

impl Bound {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn allows(self, size: f64, limit: f64) -> bool {
        match self {
            Self::Minimum | Self::MinLength | Self::MinItems => size >= limit,
            Self::Maximum | Self::MaxLength | Self::MaxItems => size <= limit,
            Self::ExclusiveMinimum => size > limit,
            Self::ExclusiveMaximum => size < limit,
        }
    }

    /// What a value must be, such as "at least 2 items long".
    pub fn requirement(self, limit: f64) -> String {
        match self {
            Self::Minimum => format!("at least {limit}"),
            Self::Maximum => format!("at most {limit}"),
            Self::ExclusiveMinimum => format!("more than {limit}"),
            Self::ExclusiveMaximum => format!("less than {limit}"),
            Self::MinLength => format!("at least {limit} characters long"),
            Self::MaxLength => format!("at most {limit} characters long"),
            Self::MinItems => format!("at least {limit} items long"),
            Self::MaxItems => format!("at most {limit} items long"),
        }
    }
}
