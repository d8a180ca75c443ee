//! Turns a question into queries and a chart, and their results into an answer.

use agent::{Log, OfflineStep};
use ledger::text::counted;
use ledger::{Currency, Locale, Money};
use reports::{Query, Snapshot};
use serde_json::{Value, json};

use super::period::Unit;
use super::question::{Group, Kind, Question};
use super::{Outcome, plain};

const SKILL: &str = "expense-reporter";
/// How many bars a chart by name has, and how many of them its answer quotes.
const MAX_BARS: u16 = 30;
const QUOTED: u16 = 3;
const MAX_SLICES: u16 = 8;
/// A trend over at most this many days is drawn day by day.
const MAX_DAILY_DAYS: i32 = 62;

pub(super) async fn step(
    question: Question,
    snapshot: &Snapshot,
    locale: &Locale,
    log: &Log,
    results: &[Outcome<'_>],
) -> reports::Result<OfflineStep> {
    let report = Report::new(question, snapshot).await?;
    let queries: Vec<_> = results
        .iter()
        .filter(|result| result.tool() == "run_sql")
        .collect();
    if !queries.is_empty() {
        let chart = results
            .iter()
            .find(|result| result.tool() == "render_chart");
        return Ok(OfflineStep::Say(report.answer(
            &queries,
            chart,
            snapshot.catalog().home(),
            locale,
        )));
    }
    if report.is_ledger_empty {
        let text =
            "Your ledger has no transactions yet. Log one here, or [import](/import) a statement.";
        return Ok(OfflineStep::Say(text.into()));
    }
    // A skill that is switched off fails to load, and then governs nothing.
    let is_settled = log.active_skills().iter().any(|skill| skill.name == SKILL)
        || results.iter().any(|result| result.tool() == "load_skill");
    let chart = report.chart().map(|arguments| ("render_chart", arguments));
    Ok(OfflineStep::Call(if chart.is_some() && !is_settled {
        vec![("load_skill", json!({ "name": SKILL }))]
    } else {
        report
            .queries()
            .map(|query| ("run_sql", json!({ "query": query })))
            .chain(chart)
            .collect()
    }))
}

struct Report {
    question: Question,
    kind: Kind,
    has_converted: bool,
    has_unconverted: bool,
    is_ledger_empty: bool,
}

impl Report {
    /// Looks at which rows there are, so that no call is made that must fail.
    async fn new(question: Question, snapshot: &Snapshot) -> reports::Result<Self> {
        let query = Query::new(format!(
            "SELECT DISTINCT type, rate_missing FROM transactions WHERE 1{} \
             UNION ALL SELECT 'any', 0 WHERE EXISTS (SELECT 1 FROM transactions)",
            filters(&question)
        ));
        let rows = snapshot
            .run(move |snapshot| snapshot.query(&query))
            .await??
            .rows;
        let has = |name: &str| rows.iter().any(|row| row[0] == name);
        // "My Salary total" does not say that it is income.
        let is_narrow = question.category.is_some() || question.payee.is_some();
        let usual = if is_narrow && has("income") && !has("expense") {
            Kind::Income
        } else {
            Kind::Spending
        };
        let kind = question.kind.unwrap_or(usual);
        let has_rows = |missing: u8| {
            rows.iter()
                .any(|row| row[0] == type_of(kind) && row[1] == missing)
        };
        Ok(Self {
            question,
            kind,
            has_converted: has_rows(0),
            has_unconverted: has_rows(1),
            is_ledger_empty: !has("any"),
        })
    }

    fn rows(&self, rate_missing: bool) -> String {
        let rate = match self.has_unconverted {
            true => format!(" AND rate_missing = {}", u8::from(rate_missing)),
            false => String::new(),
        };
        format!(
            "FROM transactions WHERE type = '{}'{}{rate}",
            type_of(self.kind),
            filters(&self.question)
        )
    }

    /// The grouping's name and its SQL, if there is anything to group.
    fn grouping(&self) -> Option<(&'static str, &'static str)> {
        let days = self
            .question
            .period
            .map(|period| (period.last - period.first).get_days());
        let usual = if days.is_some_and(|days| days <= MAX_DAILY_DAYS) {
            Unit::Day
        } else {
            Unit::Month
        };
        Some(match self.question.group.filter(|_| self.has_converted)? {
            Group::Category => ("category", "category"),
            Group::Payee => (
                "payee",
                "COALESCE(NULLIF(payee, ''), '(no payee)') AS payee",
            ),
            Group::Account => ("account", "account"),
            Group::Time(unit) => match unit.unwrap_or(usual) {
                Unit::Day => ("day", "date AS day"),
                Unit::Week => ("week", "date(date, '-6 days', 'weekday 1') AS week"),
                Unit::Month => ("month", "month"),
                Unit::Year => ("year", "substr(date, 1, 4) AS year"),
            },
        })
    }

    fn grouped(&self, order: &str) -> Option<String> {
        let (_, column) = self.grouping()?;
        Some(format!(
            "SELECT {column}, SUM(amount) AS total {} GROUP BY 1 ORDER BY {order}",
            self.rows(false)
        ))
    }

    fn ranked(&self, usual: u16) -> Option<String> {
        self.grouped(&format!(
            "total DESC LIMIT {}",
            self.question.top.unwrap_or(usual)
        ))
    }

    /// The ranking, with whatever a donut has no room for as its last slice.
    fn slices(&self, x: &str) -> Option<String> {
        let ranked = self.ranked(u16::MAX)?;
        Some(format!(
            "SELECT IIF(place < {MAX_SLICES}, {x}, 'All others') AS {x}, SUM(total) AS total \
             FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) AS place FROM ({ranked})) \
             GROUP BY 1 ORDER BY MIN(place)"
        ))
    }

    fn queries(&self) -> impl Iterator<Item = String> {
        let total = format!(
            "SELECT SUM(amount) AS total, COUNT(DISTINCT transaction_id) AS transactions {}",
            self.rows(false)
        );
        let unconverted = self.has_unconverted.then(|| {
            format!(
                "SELECT original_currency, SUM(original_amount) AS total {} GROUP BY 1",
                self.rows(true)
            )
        });
        [Some(total), self.ranked(QUOTED), unconverted]
            .into_iter()
            .flatten()
    }

    fn chart(&self) -> Option<Value> {
        let (x, _) = self.grouping().filter(|_| self.question.wants_chart)?;
        let (query, usual) = match self.question.group? {
            Group::Time(_) => (
                self.grouped("1")?,
                if x == "month" { "line" } else { "bar" },
            ),
            _ if self.question.chart_type == Some("donut") => (self.slices(x)?, "donut"),
            _ => (self.ranked(MAX_BARS)?, "bar"),
        };
        let chart_type = self.question.chart_type.unwrap_or(usual);
        let title = self.reading(str::to_owned);
        Some(
            json!({ "query": query, "chartType": chart_type, "x": x, "y": "total", "title": title }),
        )
    }

    /// How the question was read, less its period.
    fn reading(&self, quote: fn(&str) -> String) -> String {
        let Question {
            category,
            payee,
            account,
            ..
        } = &self.question;
        let (mut text, prepositions) = match self.kind {
            Kind::Spending => ("Spending".to_owned(), ["on", "at", "from"]),
            Kind::Income => ("Income".to_owned(), ["under", "from", "into"]),
        };
        for (preposition, name) in prepositions.iter().zip([category, payee, account]) {
            text.extend(
                name.as_ref()
                    .map(|name| format!(" {preposition} {}", quote(name))),
            );
        }
        text.extend(self.grouping().map(|(name, _)| format!(" by {name}")));
        text
    }

    fn answer(
        &self,
        queries: &[&Outcome],
        chart: Option<&Outcome>,
        home: Currency,
        locale: &Locale,
    ) -> String {
        let period = self
            .question
            .period
            .map_or("over all time".into(), |period| period.to_string());
        let mut text = format!("{}, {period}: ", self.reading(plain));
        if let Some(failed) = queries.iter().find(|query| !query.is_ok()) {
            return text + "I could not work that out. " + &failed.in_words();
        }
        let rows = |first_column: &str| {
            let query = queries
                .iter()
                .find(|query| query.output["columns"][0] == first_column);
            query
                .and_then(|query| query.output["rows"].as_array())
                .map_or(&[][..], Vec::as_slice)
        };
        let money = |cell: &Value, currency| {
            locale.money(Money::from_major(cell.as_f64().unwrap_or(0.0), currency))
        };

        let total = rows("total").first().unwrap_or(&Value::Null);
        match total[1].as_u64().unwrap_or(0) as usize {
            0 if !self.has_unconverted => return text + "no transactions match.",
            0 => text += &format!("nothing in {home}"),
            count => {
                let count = counted(count, "transaction", "transactions");
                text += &format!("**{}** in {count}", money(&total[0], home));
            }
        }
        let foreign = |row: &Value| Some(money(&row[1], row[0].as_str()?.parse().ok()?));
        let unconverted: Vec<_> = rows("original_currency")
            .iter()
            .filter_map(foreign)
            .collect();
        if !unconverted.is_empty() {
            text += &format!(
                ", plus {} not converted, as no rate is known",
                unconverted.join(" and ")
            );
        }
        text.push('.');

        if let Some((name, _)) = self.grouping() {
            text += &format!("\n\n| Top {name} | Total |\n|---|--:|");
            for row in rows(name) {
                let label = plain(row[0].as_str().unwrap_or(""));
                text += &format!("\n| {label} | {} |", money(&row[1], home));
            }
        }
        let is_cut = |chart: &Outcome| {
            chart.output["points"] == MAX_BARS
                && self.question.top.is_none()
                && !matches!(self.question.group, Some(Group::Time(_)))
        };
        match chart {
            Some(chart) if !chart.is_ok() => {
                text + "\n\nThe chart could not be drawn. " + &chart.in_words()
            }
            Some(chart) if is_cut(chart) => {
                format!("{text}\n\nThe chart shows the top {MAX_BARS}.")
            }
            _ => text,
        }
    }
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Spending => "expense",
        Kind::Income => "income",
    }
}

/// Each condition starts with AND.
fn filters(question: &Question) -> String {
    let Question {
        category,
        payee,
        account,
        period,
        ..
    } = question;
    let mut sql = String::new();
    for (column, name) in [
        ("category", category),
        ("payee", payee),
        ("account", account),
    ] {
        sql.extend(
            name.as_ref()
                .map(|name| format!(" AND {column} = '{}'", name.replace('\'', "''"))),
        );
    }
    sql.extend(
        period.map(|period| format!(" AND date BETWEEN '{}' AND '{}'", period.first, period.last)),
    );
    sql
}
