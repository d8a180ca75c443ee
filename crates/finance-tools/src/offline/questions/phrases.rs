//! The phrases that a question is made of, apart from its names and its period.

use super::question::{ChartType, Group, Kind};
use crate::offline::language::Unit;

#[derive(Clone, Copy, PartialEq)]
pub enum Phrase {
    Filler,
    Total,
    AllTime,
    Chart(Option<ChartType>),
    Top(Option<Group>),
    /// "Payees": only a ranking makes sense of it.
    Ranked(Group),
    By(Group),
    /// "Per month": without a chart it asks for an average.
    Per(Unit),
    Of(Kind),
}

pub const PHRASES: &[(&str, Phrase)] = {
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
        ("bar|bar chart|bar graph", Chart(Some(ChartType::Bar))),
        ("line chart|line graph", Chart(Some(ChartType::Line))),
        (
            "pie|pie chart|donut|donut chart|doughnut chart",
            Chart(Some(ChartType::Donut)),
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
