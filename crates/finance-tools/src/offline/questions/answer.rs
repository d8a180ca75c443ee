//! Puts the results of a report's calls into words. Every amount comes from one of them.

use ledger::text::counted;
use ledger::{Currency, Locale, Money, Period};
use serde_json::Value;

use super::report::{MAX_BARS, Report};
use crate::offline::markdown::escape;
use crate::offline::turn::{CallResult, Turn};

pub fn answer(report: &Report, turn: &Turn, home: Currency) -> String {
    let results = QueryResults {
        results: turn
            .results
            .iter()
            .filter(|result| result.call.name == "run_sql")
            .collect(),
        home,
        locale: &turn.locale,
    };
    let heading = format!(
        "{}, {}",
        escape(&report.title()),
        period_in_words(report.question.period)
    );
    if let Some(failed) = results.first_failure() {
        return format!(
            "{heading}: I could not work that out. {}",
            failed.in_words()
        );
    }
    let total = match results.total() {
        Some(total) => total,
        None if report.has_unconverted => format!("nothing in {home}"),
        None => {
            let mut paragraphs = vec![format!("{heading}: no transactions match.")];
            paragraphs.extend(results.gaps());
            return paragraphs.join("\n\n");
        }
    };

    let mut text = format!("{heading}: {total}");
    let unconverted = results.unconverted_amounts();
    if !unconverted.is_empty() {
        let amounts = unconverted.join(" and ");
        text += &format!(", plus {amounts} not converted, as no rate is known");
    }
    let mut paragraphs = vec![text + "."];
    paragraphs.extend(results.gaps());
    if let Some(grouping) = report.grouping() {
        paragraphs.push(results.ranking_table(grouping.name));
    }
    if let Some(chart) = turn.result_of("render_chart") {
        paragraphs.extend(remark_on_chart(report, chart));
    }
    paragraphs.join("\n\n")
}

struct QueryResults<'a> {
    results: Vec<&'a CallResult<'a>>,
    home: Currency,
    locale: &'a Locale,
}

impl QueryResults<'_> {
    fn first_failure(&self) -> Option<&CallResult<'_>> {
        self.results.iter().copied().find(|result| !result.is_ok())
    }

    fn gaps(&self) -> Option<String> {
        let mut outputs = self.results.iter().map(|result| &result.output);
        outputs.find_map(|it| it["gaps"].as_str()).map(escape)
    }

    /// `None` if no row has an amount in the home currency.
    fn total(&self) -> Option<String> {
        let row = self.rows("total").first()?;
        let amount = self.money(&row[0], self.home);
        let count = row[1].as_u64().filter(|&count| count > 0)?;
        let transactions = counted(count as usize, "transaction", "transactions");
        Some(format!("**{amount}** in {transactions}"))
    }

    fn unconverted_amounts(&self) -> Vec<String> {
        let in_own_currency = |row: &Value| {
            let currency = row[0].as_str()?.parse().ok()?;
            Some(self.money(&row[1], currency))
        };
        self.rows("original_currency")
            .iter()
            .filter_map(in_own_currency)
            .collect()
    }

    fn ranking_table(&self, column: &str) -> String {
        let mut table = format!("| Top {column} | Total |\n|---|--:|");
        for row in self.rows(column) {
            let label = escape(row[0].as_str().unwrap_or_default());
            let total = self.money(&row[1], self.home);
            table += &format!("\n| {label} | {total} |");
        }
        table
    }

    /// Of the query whose first column has this name.
    fn rows(&self, first_column: &str) -> &[Value] {
        let result = self
            .results
            .iter()
            .find(|result| result.output["columns"][0] == first_column);
        match result.and_then(|result| result.output["rows"].as_array()) {
            Some(rows) => rows,
            None => &[],
        }
    }

    fn money(&self, cell: &Value, currency: Currency) -> String {
        let major = cell.as_f64().unwrap_or_default();
        self.locale.money(Money::from_major(major, currency))
    }
}

fn period_in_words(period: Option<Period>) -> String {
    let Some(period) = period else {
        return "over all time".into();
    };
    let from = period.from.strftime("%-d %b %Y");
    let to = period.to.strftime("%-d %b %Y");
    if period.from == period.to {
        format!("on {from}")
    } else {
        format!("from {from} to {to}")
    }
}

fn remark_on_chart(report: &Report, chart: &CallResult) -> Option<String> {
    if !chart.is_ok() {
        return Some(format!(
            "The chart could not be drawn. {}",
            chart.in_words()
        ));
    }
    let has_usual_limit = report.question.top.is_none() && !report.question.is_over_time();
    let is_cut_short = has_usual_limit && chart.output["points"] == MAX_BARS;
    is_cut_short.then(|| format!("The chart shows the top {MAX_BARS}."))
}
