//! How each SQL function's result comes from its arguments.

use super::value::Value;
use crate::unit::Unit;

pub(super) const DATE_FUNCTIONS: [&str; 7] = [
    "date",
    "time",
    "datetime",
    "julianday",
    "unixepoch",
    "strftime",
    "timediff",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    /// Gives a date or a part of one.
    Date,
    /// Has this unit, whatever its arguments.
    Measure(Unit),
    /// Adds up or averages its argument.
    Sum,
    /// Changes its first argument; the others say how.
    Transform,
    /// Gives its first argument or NULL.
    First,
    /// Gives one of its arguments.
    Choice,
    /// `iif(condition, value, condition, value, otherwise)`.
    Conditional,
    /// `lag(value, offset, default)`.
    Neighbour,
    /// Makes something of all its arguments, as `printf` does.
    Combination,
}

impl Function {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Self {
        match name {
            _ if DATE_FUNCTIONS.contains(&name) => Self::Date,
            "count" | "row_number" | "rank" | "dense_rank" | "ntile" | "length" | "instr"
            | "sign" | "json_array_length" => Self::Measure(Unit::Count),
            "percent_rank" | "cume_dist" => Self::Measure(Unit::Ratio),
            "sum" | "total" | "avg" => Self::Sum,
            "round" | "pow" | "power" | "substr" | "substring" | "group_concat" | "string_agg" => {
                Self::Transform
            }
            "nullif" | "first_value" | "last_value" | "nth_value" => Self::First,
            "coalesce" | "ifnull" | "min" | "max" => Self::Choice,
            "iif" | "if" => Self::Conditional,
            "lag" | "lead" => Self::Neighbour,
            _ => Self::Combination,
        }
    }

    /// Whether the argument at `index`, of `count`, can end up in the result.
    pub fn passes_on(self, index: usize, count: usize) -> bool {
        match self {
            Self::Date | Self::Measure(_) => false,
            Self::Sum | Self::Transform | Self::First => index == 0,
            Self::Conditional => index % 2 == 1 || index + 1 == count,
            Self::Neighbour => index != 1,
            Self::Choice | Self::Combination => true,
        }
    }

    /// From the arguments that it passes on.
    pub fn result(self, arguments: Vec<Value>) -> Value {
        let any = arguments.iter().copied().fold(Value::Nothing, Value::or);
        match self {
            Self::Date => Value::Of(Unit::None),
            Self::Measure(unit) => Value::Of(unit),
            // SUM(CASE WHEN … THEN 1 ELSE 0 END)
            Self::Sum if any == Value::Constant(1.0) => Value::Of(Unit::Count),
            Self::Sum | Self::Transform => any.transformed(),
            Self::First | Self::Choice | Self::Conditional | Self::Neighbour => any,
            Self::Combination => arguments.into_iter().fold(Value::Calculated, Value::with),
        }
    }
}
