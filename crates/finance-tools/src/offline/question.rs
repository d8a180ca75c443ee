//! Reads a question about totals, top payees or a chart.

use jiff::civil::Date;
use ledger::Catalog;
use reports::{Query, Snapshot};

use super::period::{Period, Unit, period};
use super::words::{Cursor, is_in, once};

const MAX_PAYEES: usize = 250_000;
const MAX_RANKED: u16 = 50;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Spending,
    Income,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Category,
    Payee,
    Account,
    /// With no unit, one is chosen to suit the period.
    Time(Option<Unit>),
}

#[derive(Default)]
pub(super) struct Question {
    pub kind: Option<Kind>,
    pub group: Option<Group>,
    /// A ranking of this many.
    pub top: Option<u16>,
    pub wants_chart: bool,
    pub chart_type: Option<&'static str>,
    pub category: Option<String>,
    pub payee: Option<String>,
    pub account: Option<String>,
    pub period: Option<Period>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phrase {
    Filler,
    Total,
    AllTime,
    Chart(Option<&'static str>),
    Top(Option<Group>),
    /// "Payees": only a ranking makes sense of it.
    Ranked(Group),
    By(Group),
    /// "Per month": without a chart it asks for an average.
    Per(Unit),
    Of(Kind),
}

const PHRASES: &[(&str, Phrase)] = {
    use Group::*;
    use Phrase::*;
    &[
        (
            "what|what's|whats|which|who|is|are|was|were|did|do|have|has|been|i|i've|we|my|our|me|\
             the|a|of|show|tell|give|list|draw|create|make a|make me a|see|i want|i want to see|\
             i'd like|i'd like to see|can i see|money|amount|so far|all|as a|in a|with a",
            Filler,
        ),
        (
            "how much|total|totals|in total|sum|altogether|overall",
            Total,
        ),
        ("ever|all time|of all time|for all time", AllTime),
        (
            "chart|graph|plot|visualize|visualise|breakdown|break down|broken down",
            Chart(None),
        ),
        ("bar|bar chart|bar graph", Chart(Some("bar"))),
        ("line chart|line graph", Chart(Some("line"))),
        (
            "pie|pie chart|donut|donut chart|doughnut chart",
            Chart(Some("donut")),
        ),
        ("top|biggest|largest|the most|most", Top(None)),
        ("the most on|most on|the most money on", Top(Some(Category))),
        (
            "payee|payees|merchant|merchants|vendors|stores|shops|where",
            Ranked(Payee),
        ),
        ("category|categories", Ranked(Category)),
        (
            "by category|by categories|per category|in each category|on each category|\
             for each category|category breakdown|where does my money go|where did my money go|\
             where is my money going",
            By(Category),
        ),
        ("by payee|per payee|by merchant", By(Payee)),
        ("by account|per account", By(Account)),
        ("over time|trend|trends", By(Time(None))),
        (
            "by day|daily|each day|day by day",
            By(Time(Some(Unit::Day))),
        ),
        (
            "by week|weekly|each week|week by week",
            By(Time(Some(Unit::Week))),
        ),
        (
            "by month|monthly|each month|month by month",
            By(Time(Some(Unit::Month))),
        ),
        (
            "by year|yearly|each year|year by year",
            By(Time(Some(Unit::Year))),
        ),
        ("per day", Per(Unit::Day)),
        ("per week", Per(Unit::Week)),
        ("per month", Per(Unit::Month)),
        (
            "spend|spent|spending|expenses|expense|pay|paid|cost|costs",
            Of(Kind::Spending),
        ),
        (
            "income|earn|earned|earnings|i make|i made|receive|received|get paid|been paid|came in",
            Of(Kind::Income),
        ),
    ]
};

pub(super) async fn read(
    words: Cursor<'_>,
    snapshot: &Snapshot,
    today: Date,
) -> reports::Result<Option<Question>> {
    let parse = |payees: &[&str]| {
        Reader {
            catalog: snapshot.catalog(),
            payees,
            today,
        }
        .read(words)
    };
    // Most questions name no payee, and there may be many to list.
    if let Some(question) = parse(&[]) {
        return Ok(Some(question));
    }
    let query = Query::new("SELECT DISTINCT payee FROM transactions").max_rows(MAX_PAYEES);
    let rows = snapshot
        .run(move |snapshot| snapshot.query(&query))
        .await??
        .rows;
    Ok(parse(
        &rows
            .iter()
            .filter_map(|row| row[0].as_str())
            .collect::<Vec<_>>(),
    ))
}

struct Reader<'a> {
    catalog: &'a Catalog,
    payees: &'a [&'a str],
    today: Date,
}

impl Reader<'_> {
    fn read(&self, mut words: Cursor) -> Option<Question> {
        let (mut question, mut phrases, mut count) = (Question::default(), Vec::new(), None);
        while !words.is_empty() {
            let mut after_phrase = words;
            let phrase = after_phrase.choose(PHRASES);
            // The longer reading wins, so "Income Tax" can be a category and "total" a payee.
            let filter = self
                .filter(words)
                .filter(|(rest, _)| rest.0.len() < after_phrase.0.len());
            if let Some((rest, filter)) = filter {
                words = rest;
                match filter {
                    Filter::Period(period) => once(&mut question.period, period),
                    Filter::Category(name) => once(&mut question.category, name.to_owned()),
                    Filter::Payee(name) => once(&mut question.payee, name.to_owned()),
                    Filter::Account(name) => once(&mut question.account, name.to_owned()),
                }?;
                continue;
            }
            phrases.push(phrase?);
            words = after_phrase;
            if phrase == Some(Phrase::Top(None))
                && let Some(top) = words.attempt(|words| words.count().filter(|&n| n <= MAX_RANKED))
            {
                once(&mut count, top)?;
            }
        }
        question.settle(&phrases, count)
    }

    /// A period or a name, with the preposition that says which kind of name it is.
    fn filter<'w>(&self, mut words: Cursor<'w>) -> Option<(Cursor<'w>, Filter<'_>)> {
        let preposition = words.preposition("on for in under at to from with using during over");
        // "From March" may mean since March.
        let takes_period = is_in("- on for in during over", preposition)
            || (preposition == "from" && is_in("this last the", words.peek()));
        if takes_period && let Some(period) = period(&mut words, self.today) {
            return Some((words, Filter::Period(period)));
        }
        let mut after_article = words;
        if preposition != "-" {
            after_article.take("my|the|our");
        }
        let payees = || self.payees.iter().copied();
        let accounts = || {
            self.catalog
                .accounts
                .iter()
                .map(|account| account.name.as_str())
        };
        let mut readings = Vec::new();
        for start in [words, after_article] {
            let mut note = |prepositions: &str, read: &dyn Fn(&mut Cursor) -> Option<_>| {
                let mut rest = start;
                if is_in(prepositions, preposition) {
                    readings.extend(read(&mut rest).map(|filter| (rest, filter)));
                }
            };
            note("- on for in under from", &|w| {
                w.category(self.catalog).map(Filter::Category)
            });
            note("on for in from with using", &|w| {
                w.account(self.catalog).map(Filter::Account)
            });
            note("-", &|w| w.name(accounts()).map(Filter::Account));
            note("- on for at to from with", &|w| {
                w.name(payees()).map(Filter::Payee)
            });
            note("at", &|w| w.part_of_name(payees()).map(Filter::Payee));
        }
        readings.into_iter().min_by_key(|(rest, _)| rest.0.len())
    }
}

enum Filter<'a> {
    Period(Period),
    Category(&'a str),
    Payee(&'a str),
    Account(&'a str),
}

impl Question {
    /// `None` if the phrases contradict each other, or do not add up to a question.
    fn settle(mut self, phrases: &[Phrase], count: Option<u16>) -> Option<Self> {
        let is_ranking = phrases
            .iter()
            .any(|phrase| matches!(phrase, Phrase::Top(_)));
        self.wants_chart = phrases
            .iter()
            .any(|phrase| matches!(phrase, Phrase::Chart(_)));
        for &phrase in phrases {
            match phrase {
                Phrase::Of(kind) => agree(&mut self.kind, kind)?,
                Phrase::Chart(Some(chart_type)) => agree(&mut self.chart_type, chart_type)?,
                Phrase::By(Group::Time(None)) => {}
                Phrase::By(group) | Phrase::Top(Some(group)) => agree(&mut self.group, group)?,
                Phrase::Ranked(group) if is_ranking => agree(&mut self.group, group)?,
                Phrase::Per(unit) if self.wants_chart => {
                    agree(&mut self.group, Group::Time(Some(unit)))?
                }
                Phrase::Ranked(_) | Phrase::Per(_) => return None,
                Phrase::AllTime if self.period.is_some() => return None,
                _ => {}
            }
        }
        let is_time = |group| matches!(group, Some(Group::Time(_)));
        if phrases.contains(&Phrase::By(Group::Time(None))) && !is_time(self.group) {
            agree(&mut self.group, Group::Time(None))?;
        }
        if is_ranking {
            // "My biggest expenses" asks for single transactions.
            self.group.filter(|_| !is_time(self.group))?;
            self.top = Some(count.unwrap_or(10));
        }
        let is_narrow = self.category.is_some() || self.payee.is_some();
        if self.wants_chart && self.group.is_none() {
            let by_time =
                self.chart_type == Some("line") || (is_narrow && self.chart_type != Some("donut"));
            self.group = Some(if by_time {
                Group::Time(None)
            } else {
                Group::Category
            });
        }
        self.wants_chart |= self.group.is_some() && !is_ranking;
        let misfit = if is_time(self.group) { "donut" } else { "line" };
        // "How much is in Savings?" asks for a balance.
        let asks = self.kind.is_some()
            || self.group.is_some()
            || (is_narrow && phrases.contains(&Phrase::Total));
        let has_filter = is_narrow || self.account.is_some() || self.period.is_some();
        let is_only_a_verb = phrases.len() == 1 && self.group.is_none() && !has_filter;
        (asks && !is_only_a_verb && self.chart_type != Some(misfit)).then_some(self)
    }
}

fn agree<T: PartialEq + Copy>(slot: &mut Option<T>, value: T) -> Option<()> {
    (*slot.get_or_insert(value) == value).then_some(())
}
