//! What a chart's values measure, read from the SQL that computes them.

use std::sync::LazyLock;

use agent::ToolError;
use ledger::Catalog;
use regex::Regex;

const HOME_MONEY: [&str; 4] = ["amount", "amount_minor", "flow", "home_balance"];
const ACCOUNT_MONEY: [&str; 2] = ["balance", "opening_balance"];
/// In no one currency, so they get no symbol.
const FOREIGN: [&str; 2] = ["original_amount", "rate"];
const SHARE_WORDS: [&str; 7] = [
    "%",
    "pct",
    "percent",
    "percentage",
    "ratio",
    "share",
    "rate",
];
const COUNT_WORDS: [&str; 8] = [
    "count",
    "cnt",
    "n",
    "num",
    "number",
    "days",
    "visits",
    "julianday",
];
/// These may stand between a division sign and the column that it divides by.
const WRAPPERS: [&str; 9] = [
    "(", "select", "sum", "total", "abs", "nullif", "coalesce", "ifnull", "cast",
];
const MAX_ALIASES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Money,
    Percent,
    Plain,
}

impl Unit {
    /// `y` names one or more of the columns of `sql`. Values in minor units are refused.
    pub(super) fn of(y: &str, sql: &str, catalog: &Catalog) -> Result<Self, ToolError> {
        let (y, sql) = (y.to_lowercase(), sql.to_lowercase());
        let query = tokens(&sql);
        let items = select_items(&query);
        // A name with spaces or signs is one token in the query, where it is quoted.
        let names: Vec<&str> = y.split(',').map(str::trim).collect();
        let are_aliases = names.iter().all(|name| query.contains(name));
        let y = if are_aliases {
            names.iter().flat_map(|name| [name, ","]).collect()
        } else {
            tokens(&y)
        };
        let columns = split_list(&y)
            .into_iter()
            .filter(|column| !column.is_empty());
        let units = columns.map(|column| {
            let mut budget = MAX_ALIASES;
            let mut expression = expand(column, &items, &[], &mut budget);
            // A name that no select item defines, as in `WITH t(a, b)`, may come from any of them.
            if expression == column && !column.iter().any(|token| is_money(token)) {
                expression.extend(items.concat());
            }
            unit(column, &expression, catalog)
        });
        let units = units.collect::<Result<Vec<_>, _>>()?;
        let agreed = units
            .into_iter()
            .reduce(|a, b| if a == b { a } else { Self::Plain });
        Ok(agreed.unwrap_or(Self::Plain))
    }
}

fn unit(column: &[&str], expression: &[&str], catalog: &Catalog) -> Result<Unit, ToolError> {
    let words = column
        .iter()
        .flat_map(|token| token.split(['_', ' ', '(', ')']));
    let is_named = |names: &[&str]| words.clone().any(|word| names.contains(&word));
    let operands = operands(expression);
    let uses = |names: &[&str]| operands.iter().any(|token| names.contains(token));
    let uses_money = operands.iter().any(|token| is_money(token));
    let has = |sign: &str, number: i64| {
        let is_number = |token: &str| token.parse() == Ok(number as f64);
        expression.windows(2).any(|pair| {
            (pair[0] == sign && is_number(pair[1]))
                || (sign == "*" && is_number(pair[0]) && pair[1] == sign)
        })
    };
    let divisors = expression.split(|token| *token == "/").skip(1);
    let mut divisors = divisors.filter_map(|rest| rest.iter().find(|it| !WRAPPERS.contains(it)));
    let is_share = divisors.any(|token| is_money(token))
        || (is_named(&SHARE_WORDS) && has("*", 100))
        || (is_named(&["%", "pct", "percent", "percentage", "ratio"]) && expression.contains(&"/"));
    if is_share {
        return Ok(if has("*", 100) {
            Unit::Percent
        } else {
            Unit::Plain
        });
    }

    let home = catalog.home();
    let is_scaled = if home.scale() == 1 {
        !has("/", 100)
    } else {
        has("/", home.scale())
    };
    let is_taken_for_cents =
        !uses(&["amount_minor"]) && has("/", 100) && !expression.contains(&"*");
    if uses(&["original_flow_minor"])
        || (uses_money && is_taken_for_cents)
        || (uses(&["amount_minor"]) && !is_scaled)
        || (is_named(&["cents"]) && has("*", 100))
    {
        let message = format!(
            "`y` mixes up minor units and whole {home}, so the chart would be wrong. Use the \
             amount column, which is in whole {home}, without dividing it."
        );
        return Err(ToolError::new("minor_units", message));
    }
    let is_mixed = catalog
        .accounts
        .iter()
        .any(|account| account.currency != home);
    let is_tally = expression.windows(2).any(|pair| pair == ["then", "1"]);
    let is_count = !uses_money && (is_tally || uses(&COUNT_WORDS) || is_named(&COUNT_WORDS));
    let is_plain = is_count || uses(&FOREIGN) || (is_mixed && uses(&ACCOUNT_MONEY));
    Ok(if is_plain { Unit::Plain } else { Unit::Money })
}

fn is_money(token: &str) -> bool {
    HOME_MONEY.contains(&token) || ACCOUNT_MONEY.contains(&token) || token == "original_amount"
}

/// The tokens whose value reaches the result: not those that are only compared or counted.
fn operands<'a>(expression: &[&'a str]) -> Vec<&'a str> {
    let is_operand = |index: &usize| {
        let is_compared = expression[index + 1..].first().is_some_and(|next| {
            next.starts_with(['<', '>', '=', '!']) || ["between", "is", "in"].contains(next)
        });
        !is_compared && !expression[..*index].ends_with(&["count", "("])
    };
    (0..expression.len())
        .filter(is_operand)
        .map(|index| expression[index])
        .collect()
}

/// Without comments, table prefixes or the quotes around names.
fn tokens(sql: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped = r"--.*|/\*(?s:.*?)\*/|[a-z_][a-z0-9_]*\.";
        let quoted = r#""([^"]*)"|`([^`]*)`|\[([^\]]*)\]|'([^']*)'"#;
        let pattern = format!(r"{skipped}|{quoted}|([0-9][0-9.]*|[a-z0-9_[^\x00-\x7f]]+|[!-~])");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let kept = TOKEN
        .captures_iter(sql)
        .filter_map(|found| found.iter().skip(1).flatten().next());
    kept.map(|token| token.as_str()).collect()
}

/// What each SELECT in the query selects.
fn select_items<'a>(query: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let starts = (0..query.len()).filter(|index| query[*index] == "select");
    starts
        .flat_map(|start| split_list(&query[start + 1..]))
        .collect()
}

/// Splits at commas outside brackets, up to the end of a select list.
fn split_list<'a>(tokens: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let (mut items, mut start, mut depth, mut end) = (Vec::new(), 0, 0, tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        match (*token, depth) {
            (")" | "from" | "union" | "except" | "intersect" | ";", 0) => {
                end = index;
                break;
            }
            (",", 0) => {
                items.push(&tokens[start..index]);
                start = index + 1;
            }
            ("(", _) => depth += 1,
            (")", _) => depth -= 1,
            _ => {}
        }
    }
    items.push(&tokens[start..end]);
    items
}

/// Replaces each alias by what it stands for. `open` holds those being replaced already, and
/// `budget` how many more may be, since aliases of aliases can double at each step.
fn expand<'a>(
    expression: &[&'a str],
    items: &[&'a [&'a str]],
    open: &[&'a str],
    budget: &mut usize,
) -> Vec<&'a str> {
    let mut expanded = Vec::new();
    for (index, &token) in expression.iter().enumerate() {
        let is_function = expression.get(index + 1) == Some(&"(");
        let may_expand = !is_function && *budget > 0 && !open.contains(&token);
        let candidates = if may_expand { items } else { &[] };
        let definitions: Vec<_> = candidates
            .iter()
            .filter_map(|it| definition(it, token))
            .collect();
        if definitions.is_empty() {
            expanded.push(token);
            continue;
        }
        *budget -= 1;
        for definition in definitions {
            expanded.extend(expand(
                definition,
                items,
                &[open, &[token]].concat(),
                budget,
            ));
        }
    }
    expanded
}

fn definition<'a>(item: &'a [&'a str], alias: &str) -> Option<&'a [&'a str]> {
    let is_word = |token: &str| token.starts_with(char::is_alphanumeric);
    match item {
        [expression @ .., "as", name] if *name == alias => Some(expression),
        [.., before, name] if *name == alias && name.starts_with(char::is_alphabetic) => {
            (*before == ")" || is_word(before)).then(|| &item[..item.len() - 1])
        }
        _ => None,
    }
}
