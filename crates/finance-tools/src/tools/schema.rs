//! `describe_finance_schema`.

use agent::{Output, ReadTool, ToolContext, ToolError};
use reports::{Column, Reports, query_tables};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::tools::arguments::given;
use crate::tools::failure::tool_error;
use crate::tools::fitting::fitting;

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
    const DESCRIPTION: &str = "Every table, column, account and category.";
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
        if !overview.members.is_empty() {
            let names = overview.members.iter().map(|name| json!(name));
            fields["members"] = fitting(names, context.result_bytes / 8).into();
        }
        if !overview.tags.is_empty() {
            let names = overview.tags.iter().map(|name| json!(name));
            fields["tags"] = fitting(names, context.result_bytes / 8).into();
        }
        let accounts = overview.accounts.iter().map(|account| {
            json!({ "name": account.name, "kind": account.kind, "currency": account.currency })
        });
        let categories = overview.categories.iter().map(|it| json!(it.name));
        let room = context.result_bytes / 4;
        let accounts = fitting(accounts, room);
        let categories = fitting(categories, room);
        let is_cut_short = accounts.len() < overview.accounts.len()
            || categories.len() < overview.categories.len();
        fields["accounts"] = accounts.into();
        fields["categories"] = categories.into();
        if is_cut_short {
            fields["hint"] = "A list is cut short. Query its table for the rest.".into();
        }
        Ok(Output::new(fields))
    }
}

fn tables(wanted: Option<&str>) -> Result<Map<String, Value>, ToolError> {
    let mut chosen = Map::new();
    for table in query_tables() {
        if wanted.is_none_or(|name| table.is_called(name.trim())) {
            chosen.insert(
                table.name.into(),
                table.columns.iter().map(describe).collect(),
            );
        }
    }
    if chosen.is_empty() {
        let names: Vec<&str> = query_tables().map(|table| table.name).collect();
        let message = "There is no such table. Use one of availableTables, or leave `table` out.";
        return Err(ToolError::new("unknown_table", message).with("availableTables", names));
    }
    Ok(chosen)
}

fn describe(column: &Column) -> String {
    if column.meaning.is_empty() {
        column.name.to_owned()
    } else {
        format!("{}: {}", column.name, column.meaning)
    }
}
