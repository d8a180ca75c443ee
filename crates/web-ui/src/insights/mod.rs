//! The Overview, Budgets and Recurring pages, and what they share.

mod budgets;
mod overview;
mod recurring;

use agent::model::Provider;
use askama::Template;
use axum::Router;
use charts::{Chart, Kind, Size, Spec, Style};
use jiff::civil::Date;
use ledger::insights::{Month, Pace, Period, Series, Total};
use ledger::{Currency, FIRST_DATE, LAST_DATE, Money};
use serde::Deserialize;
use serde_json::Value;

use crate::page::{Page, given};
use crate::{App, Result};

pub fn routes() -> Router<App> {
    overview::routes()
        .merge(budgets::routes())
        .merge(recurring::routes())
}

/// Without one, a page offers only the questions that the offline provider can answer.
async fn has_model(app: &App, page: &Page) -> Result<bool> {
    Ok(app
        .agent
        .models()
        .selection(page.user.id)
        .await?
        .chosen
        .provider
        != Provider::Offline)
}

#[derive(Deserialize)]
struct MonthField {
    #[serde(default)]
    month: String,
}

/// The month on show, and the ways to others.
struct Months {
    shown: Month,
    today: Date,
    /// The last that can be shown.
    last: Month,
}

impl Months {
    fn new(field: &str, page: &Page) -> Result<Self> {
        let today = page.today;
        let shown = given(field).map_or(Ok(Month::of(today)), str::parse)?;
        Ok(Self {
            shown,
            today,
            last: Month::of(LAST_DATE),
        })
    }

    fn up_to_today(self) -> Self {
        let last = Month::of(self.today);
        Self {
            shown: self.shown.min(last),
            last,
            ..self
        }
    }

    fn is_current(&self) -> bool {
        self.shown == Month::of(self.today)
    }

    fn previous(&self) -> Option<Month> {
        Some(self.shown.plus(-1)).filter(|month| month.first() >= FIRST_DATE)
    }

    fn next(&self) -> Option<Month> {
        Some(self.shown.plus(1)).filter(|month| *month <= self.last)
    }

    /// A budget's bar, with a mark for today.
    fn bar(&self, spent: &Total, available: &Total, pace: &Pace) -> Bar {
        let elapsed = percent(self.today.day().into(), self.today.days_in_month().into());
        Bar {
            pace: *pace,
            mark: self.is_current().then_some(elapsed),
            ..Bar::new(spent, available)
        }
    }
}

/// How much of a whole something is. It repeats figures beside it, so screen readers skip it.
#[derive(Template)]
#[template(path = "insights/bar.html")]
struct Bar {
    percent: i64,
    mark: Option<i64>,
    pace: Pace,
}

impl Bar {
    fn new(part: &Total, whole: &Total) -> Self {
        let percent = percent(part.money.minor, whole.money.minor);
        Self {
            percent,
            mark: None,
            pace: Pace::Within,
        }
    }
}

fn percent(part: i64, whole: i64) -> i64 {
    if part > whole {
        return 100;
    }
    (100.0 * part as f64 / whole.max(1) as f64).ceil().max(0.0) as i64
}

/// A chart in both sizes. Nothing is drawn when there is nothing to draw.
#[derive(Template)]
#[template(path = "insights/plot.html")]
struct Plot {
    sizes: Option<(String, String)>,
}

impl Page {
    /// Each row is an x value and an amount for each of `series`.
    fn plot<const N: usize>(
        &self,
        (kind, title): (Kind, &str),
        currency: Currency,
        series: [&str; N],
        rows: impl Iterator<Item = (String, [Option<Money>; N])>,
    ) -> Plot {
        let row = |(x, amounts): (String, [Option<Money>; N])| {
            let amounts = amounts.map(|amount| Value::from(amount.map(Money::to_major)));
            std::iter::once(x.into()).chain(amounts).collect()
        };
        let rows: Vec<Vec<Value>> = rows.map(row).collect();
        let columns: Vec<String> = std::iter::once("x")
            .chain(series)
            .map(String::from)
            .collect();
        let (x, y, title) = ("x".into(), series.join(","), Some(title.into()));
        let chart = Chart::new(
            &Spec {
                kind,
                x,
                y,
                series: None,
                title,
            },
            &columns,
            &rows,
        )
        .ok();
        let style = |size| Style {
            format: finance_tools::number_format(currency, &self.user.locale),
            size,
            show_title: false,
            standalone: false,
        };
        Plot {
            sizes: chart.map(|it| (it.svg(&style(Size::Wide)), it.svg(&style(Size::Narrow)))),
        }
    }

    /// `plus ¥1,800 not converted`, or nothing.
    fn not_converted(&self, total: &Total) -> String {
        let part = |money: &Money| {
            format!(
                "{} {}",
                if money.minor < 0 { "less" } else { "plus" },
                self.size_of(money)
            )
        };
        let parts: Vec<String> = total.unconverted.iter().map(part).collect();
        if parts.is_empty() {
            String::new()
        } else {
            parts.join(", ") + " not converted"
        }
    }

    /// For use inside a sentence.
    fn in_words(&self, total: &Total) -> String {
        format!("{} {}", self.money(total.money), self.not_converted(total))
            .trim_end()
            .into()
    }

    /// With no sign.
    fn size_of(&self, money: &Money) -> String {
        self.money(Money::new(money.minor.abs(), money.currency))
    }

    /// A day that is near.
    fn soon(&self, date: &Date) -> String {
        match date.duration_since(self.today).as_hours() / 24 {
            ..=0 => "Due now".into(),
            1 => "Tomorrow".into(),
            _ => self.date(date),
        }
    }
}

fn spending_link(period: &Period) -> String {
    format!(
        "/transactions?type=expense&from={}&to={}",
        period.from, period.to
    )
}

fn category_link(category: &str, period: &Period) -> String {
    format!("{}&category={}", spending_link(period), encoded(category))
}

fn ids_link(ids: impl Iterator<Item = i64>) -> String {
    format!(
        "/transactions?ids={}",
        ids.map(|id| id.to_string()).collect::<Vec<_>>().join(",")
    )
}

fn series_link(series: &Series) -> String {
    ids_link(series.ids())
}

fn encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
