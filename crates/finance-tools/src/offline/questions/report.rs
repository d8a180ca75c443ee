//! The queries and the chart that answer a question.

use ledger::days_between;
use reports::{Query, Snapshot};
use serde_json::{Value, json};

use super::question::{ChartType, Group, Kind, Question};
use crate::offline::language::Unit;

/// For a chart by name, unless the question says how many.
pub const MAX_BARS: u16 = 30;
const MAX_SLICES: u16 = 8;
/// How many of a chart's groups the answer lists.
const GROUPS_LISTED: u16 = 3;
/// A trend over at most this many days is drawn day by day.
const MAX_DAILY_DAYS: i64 = 62;

pub struct Report {
    pub question: Question,
    kind: Kind,
    /// Whether any of its rows has an amount in the home currency.
    has_converted: bool,
    /// Whether any of its rows lacks an exchange rate.
    pub has_unconverted: bool,
}

#[derive(Clone, Copy)]
pub struct Grouping {
    /// The name of its column.
    pub name: &'static str,
    sql: &'static str,
}

impl Report {
    /// Looks at which rows there are, so that no call is made that must fail.
    pub async fn new(question: Question, snapshot: &Snapshot) -> reports::Result<Self> {
        let query = Query::new(format!(
            "SELECT DISTINCT type, rate_missing FROM transactions WHERE 1{}",
            filters(&question)
        ));
        let rows = rows_of(query, snapshot).await?;
        let has_kind = |kind| rows.iter().any(|row| row[0] == type_of(kind));

        // "My Salary total" does not say that it is income.
        let has_only_income = has_kind(Kind::Income) && !has_kind(Kind::Spending);
        let kind = match question.kind {
            Some(kind) => kind,
            None if question.names_category_or_payee() && has_only_income => Kind::Income,
            None => Kind::Spending,
        };
        let has_rows_where = |rate_missing: bool| {
            rows.iter()
                .any(|row| row[0] == type_of(kind) && row[1] == u8::from(rate_missing))
        };
        Ok(Self {
            question,
            kind,
            has_converted: has_rows_where(false),
            has_unconverted: has_rows_where(true),
        })
    }

    /// The total, then the largest groups, then what could not be converted. The answer tells their
    /// results apart by the name of the first column.
    pub fn queries(&self) -> Vec<String> {
        let mut queries = vec![format!(
            "SELECT SUM(amount) AS total, COUNT(DISTINCT transaction_id) AS transactions {}",
            self.converted_rows()
        )];
        if let Some(grouping) = self.grouping() {
            queries.push(self.ranking_query(grouping, GROUPS_LISTED));
        }
        if self.has_unconverted {
            queries.push(format!(
                "SELECT original_currency, SUM(original_amount) AS total {} AND rate_missing = 1 \
                 GROUP BY 1",
                self.all_rows()
            ));
        }
        queries
    }

    /// For `render_chart`, if a chart is wanted and there is anything to draw.
    pub fn chart_arguments(&self) -> Option<Value> {
        if !self.question.wants_chart {
            return None;
        }
        let grouping = self.grouping()?;
        let is_monthly = self.question.is_over_time() && self.time_unit() == Unit::Month;
        let usual_type = if is_monthly {
            ChartType::Line
        } else {
            ChartType::Bar
        };
        let chart_type = self.question.chart_type.unwrap_or(usual_type);
        let query = if self.question.is_over_time() {
            format!("{} ORDER BY 1", self.totals_query(grouping))
        } else if chart_type == ChartType::Donut {
            self.slices_query(grouping)
        } else {
            self.ranking_query(grouping, MAX_BARS)
        };
        Some(json!({
            "query": query,
            "chartType": chart_type,
            "x": grouping.name,
            "y": "total",
            "title": self.title(),
        }))
    }

    /// How the question was read, less its period: "Spending on Dining by month".
    pub fn title(&self) -> String {
        let question = &self.question;
        let (subject, prepositions) = match self.kind {
            Kind::Spending => ("Spending", ["on", "at", "from"]),
            Kind::Income => ("Income", ["under", "from", "into"]),
        };
        let names = [&question.category, &question.payee, &question.account];
        let mut title = subject.to_owned();
        for (preposition, name) in prepositions.iter().zip(names) {
            if let Some(name) = name {
                title += &format!(" {preposition} {name}");
            }
        }
        if let Some(grouping) = self.grouping() {
            title += &format!(" by {}", grouping.name);
        }
        title
    }

    /// `None` if there is nothing to group.
    pub fn grouping(&self) -> Option<Grouping> {
        if !self.has_converted {
            return None;
        }
        let (name, sql) = match self.question.group? {
            Group::Category => ("category", "category"),
            Group::Payee => (
                "payee",
                "COALESCE(NULLIF(payee, ''), '(no payee)') AS payee",
            ),
            Group::Account => ("account", "account"),
            Group::Time(_) => match self.time_unit() {
                Unit::Day => ("day", "date AS day"),
                Unit::Week => ("week", "date(date, '-6 days', 'weekday 1') AS week"),
                Unit::Month => ("month", "month"),
                Unit::Year => ("year", "substr(date, 1, 4) AS year"),
            },
        };
        Some(Grouping { name, sql })
    }

    /// The unit that was asked for, else one that suits the period.
    fn time_unit(&self) -> Unit {
        if let Some(Group::Time(Some(unit))) = self.question.group {
            return unit;
        }
        match self.question.period {
            Some(period) if days_between(period.from, period.to) <= MAX_DAILY_DAYS => Unit::Day,
            _ => Unit::Month,
        }
    }

    fn totals_query(&self, grouping: Grouping) -> String {
        format!(
            "SELECT {}, SUM(amount) AS total {} GROUP BY 1",
            grouping.sql,
            self.converted_rows()
        )
    }

    fn ranking_query(&self, grouping: Grouping, usual_count: u16) -> String {
        let totals = self.totals_query(grouping);
        let count = self.question.top.unwrap_or(usual_count);
        format!("{totals} ORDER BY total DESC LIMIT {count}")
    }

    /// The ranking, with whatever a donut has no room for as its last slice.
    fn slices_query(&self, grouping: Grouping) -> String {
        let ranking = self.ranking_query(grouping, u16::MAX);
        let name = grouping.name;
        format!(
            "SELECT IIF(place < {MAX_SLICES}, {name}, 'All others') AS {name}, SUM(total) AS total \
             FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) AS place FROM ({ranking})) \
             GROUP BY 1 ORDER BY MIN(place)"
        )
    }

    /// The FROM and WHERE of a query.
    fn all_rows(&self) -> String {
        format!(
            "FROM transactions WHERE type = '{}'{}",
            type_of(self.kind),
            filters(&self.question)
        )
    }

    fn converted_rows(&self) -> String {
        if self.has_unconverted {
            self.all_rows() + " AND rate_missing = 0"
        } else {
            self.all_rows()
        }
    }
}

/// Runs a query here and now, with no call in the thread.
pub async fn rows_of(query: Query, snapshot: &Snapshot) -> reports::Result<Vec<Vec<Value>>> {
    let result = snapshot
        .run(move |snapshot| snapshot.query(&query))
        .await??;
    Ok(result.rows)
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Spending => "expense",
        Kind::Income => "income",
    }
}

/// Each condition starts with AND.
fn filters(question: &Question) -> String {
    let mut sql = String::new();
    for (column, name) in [
        ("category", &question.category),
        ("payee", &question.payee),
        ("account", &question.account),
    ] {
        if let Some(name) = name {
            sql += &format!(" AND {column} = '{}'", name.replace('\'', "''"));
        }
    }
    if let Some(period) = question.period {
        sql += &format!(" AND date BETWEEN '{}' AND '{}'", period.from, period.to);
    }
    sql
}
