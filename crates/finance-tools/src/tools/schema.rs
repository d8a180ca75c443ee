//! `describe_finance_schema`.

use agent::{Output, ReadTool, ToolContext, ToolError};
use ledger::Account;
use ledger::text::same_name;
use reports::Reports;
use reports::{TableInfo, query_tables};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::tools::arguments::given;
use crate::tools::failure::tool_error;
use crate::tools::sql::fitting;

const CONVENTIONS: [&str; 5] = [
    "SQLite. Text goes in single quotes; names compare in any letter case.",
    "Spending is SUM(amount) WHERE type = 'expense'; refunds net out and transfers stay out.",
    "Cash flow is SUM(flow) WHERE type <> 'transfer'.",
    "Count purchases with COUNT(DISTINCT transaction_id), since a split has several rows.",
    "Using the amount of a row with rate_missing = 1 fails. Filter those out and say so.",
];

pub(crate) struct DescribeSchema(pub Reports);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {
    table: Option<String>,
}

impl ReadTool for DescribeSchema {
    const NAME: &str = "describe_finance_schema";
    const DESCRIPTION: &str =
        "Every table and column, and this user's accounts, categories and date range.";
    type Arguments = Arguments;

    async fn run(&self, context: &ToolContext, arguments: Arguments) -> Result<Output, ToolError> {
        let tables = tables(given(arguments.table).as_deref())?;
        let overview = self.0.overview(&context.user).await.map_err(tool_error)?;
        let mut fields = json!({
            "tables": tables,
            "conventions": CONVENTIONS,
            "currency": overview.home,
            "transactionCount": overview.transaction_count,
            "firstDate": overview.dates.map(|(first, _)| first),
            "lastDate": overview.dates.map(|(_, last)| last),
        });
        if !overview.unconverted.is_empty() {
            fields["currenciesWithNoRate"] = json!(overview.unconverted);
        }
        let account =
            |it: &Account| json!({ "name": it.name, "kind": it.kind, "currency": it.currency });
        let accounts: Vec<Value> = overview.accounts.iter().map(account).collect();
        let categories = overview
            .categories
            .iter()
            .map(|it| json!(it.name))
            .collect();
        for (name, all) in [("accounts", accounts), ("categories", categories)] {
            let (count, shown) = (all.len(), fitting(all, context.result_bytes / 4));
            if shown.len() < count {
                fields["hint"] = "A list is cut short. Query its table for the rest.".into();
            }
            fields[name] = shown.into();
        }
        Ok(Output::new(fields))
    }
}

fn tables(wanted: Option<&str>) -> Result<Map<String, Value>, ToolError> {
    let all = query_tables();
    let is_wanted = |table: &&TableInfo| {
        let is_called = |name| {
            [table.name, table.singular]
                .iter()
                .any(|it| same_name(it, name))
        };
        wanted.map(str::trim).is_none_or(is_called)
    };
    let chosen: Map<String, Value> = all
        .iter()
        .filter(is_wanted)
        .map(|table| (table.name.into(), columns(table)))
        .collect();
    if chosen.is_empty() {
        let names: Vec<&str> = all.iter().map(|table| table.name).collect();
        let message = "There is no such table. Use one of availableTables, or leave `table` out.";
        return Err(ToolError::new("unknown_table", message).with("availableTables", names));
    }
    Ok(chosen)
}

fn columns(table: &TableInfo) -> Value {
    let column = |&(name, meaning): &(&str, &str)| match meaning {
        "" => name.to_owned(),
        _ => format!("{name}: {meaning}"),
    };
    table.columns.iter().map(column).collect()
}
