//! A rule's form: filling it, reading it, and showing what it would match.

use std::collections::BTreeSet;

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::response::Html;
use ledger::text::counted;
use ledger::{
    AmountRange, Catalog, Currency, Draft, Locale, Money, NewRule, Rule, RuleId, RuleMatch, Tags,
    TransactionType,
};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;

use crate::fields::{Fields, category_field, given, number_field};
use crate::page::{Page, html};
use crate::{App, Result};

const MAX_MATCHES_SHOWN: usize = 6;
const CONDITIONS: [&str; 5] = ["text", "account", "direction", "least", "most"];

/// Each choice's value and label.
pub const MATCHINGS: [(&str, &str); 3] = [
    ("words", "Has the words"),
    ("payee", "Payee is"),
    ("anywhere", "Has the letters"),
];
pub const DIRECTIONS: [(&str, &str); 3] =
    [("", "In or out"), ("out", "Money out"), ("in", "Money in")];
pub const TYPES: [(&str, &str); 4] = [
    ("", "As it is"),
    ("expense", "Expense"),
    ("income", "Income"),
    ("transfer", "Transfer"),
];

pub fn fields_of(rule: &Rule, catalog: &Catalog, locale: &Locale) -> Fields {
    let amount = |end: fn(AmountRange) -> Option<Money>| {
        let amount = rule.amounts.and_then(end);
        amount.map_or(String::new(), |amount| number_field(amount, locale))
    };
    let currency = rule.amounts.map(|range| range.currency.to_string());
    Fields::of([
        ("text", &rule.pattern),
        ("matching", rule.matching.as_ref()),
        (
            "account",
            rule.account_id.map_or("", |id| catalog.account_name(id)),
        ),
        (
            "direction",
            rule.direction.as_ref().map_or("", AsRef::as_ref),
        ),
        ("least", &amount(AmountRange::least)),
        ("most", &amount(AmountRange::most)),
        ("currency", &currency.unwrap_or_default()),
        ("category", category_field(catalog, rule.category_id)),
        ("payee", rule.payee.as_deref().unwrap_or_default()),
        ("type", rule.kind.map_or("", TransactionType::as_str)),
        ("tags", &rule.tags.to_string()),
    ])
}

/// The currencies that the form offers for its amounts. None if there is nothing to choose.
pub fn currencies(catalog: &Catalog) -> BTreeSet<Currency> {
    let of_rules = catalog.rules.iter().filter_map(|rule| rule.amounts);
    let mut all: BTreeSet<_> = catalog.accounts.iter().map(|it| it.currency).collect();
    all.extend(of_rules.map(|range| range.currency));
    if all.iter().all(|currency| *currency == catalog.home()) {
        all.clear();
    }
    all
}

/// `field` gives a field's text by its name.
pub fn read<'a>(field: impl Fn(&str) -> &'a str, draft: &Draft) -> ledger::Result<NewRule> {
    let currency = match given(field("currency")) {
        Some(code) => code.parse()?,
        None => draft.catalog().currency_for(field("account")),
    };
    let amount = |name: &str| {
        let parse = |text| Money::parse_in(text, currency, draft.locale());
        given(field(name)).map(parse).transpose()
    };
    Ok(NewRule {
        pattern: field("text").into(),
        matching: given(field("matching")).map(str::parse).transpose()?,
        account: field("account").into(),
        direction: given(field("direction")).map(str::parse).transpose()?,
        amounts: AmountRange::between(amount("least")?, amount("most")?)?,
        category: field("category").into(),
        payee: field("payee").into(),
        tags: Tags::parse(field("tags")),
        kind: given(field("type")).map(str::parse).transpose()?,
    })
}

#[derive(Template)]
#[template(path = "settings/rule_matches.html")]
struct Matches {
    page: Page,
    /// With any category that the rule would create.
    catalog: Catalog,
    verdict: String,
    /// Those that would change come first.
    shown: Vec<RuleMatch>,
}

impl Matches {
    fn filing(&self, row: &ledger::Transaction) -> &str {
        if row.is_split() {
            "Split"
        } else if row.kind == TransactionType::Transfer {
            "Transfer"
        } else {
            self.catalog.category_name(row.category_id)
        }
    }
}

/// What is half typed is no error, so a problem is only described.
pub async fn show_matches(
    State(app): State<App>,
    page: Page,
    Form(form): Form<Fields>,
) -> Result<Html<String>> {
    if CONDITIONS
        .iter()
        .all(|name| given(form.get(name)).is_none())
    {
        return Ok(Html(String::new()));
    }
    let mut draft = app.ledger.draft(&page.user).await?;
    // It reads every row's text, which would hold up other requests on this thread.
    let (draft, found) = spawn_blocking(move || {
        let found = Handle::current().block_on(try_form(&mut draft, &form));
        (draft, found)
    })
    .await?;
    let (verdict, mut shown) = match found {
        Ok(matches) => (verdict_on(&matches), matches),
        Err(ledger::Error::Invalid(problem)) => (problem, Vec::new()),
        Err(error) => return Err(error.into()),
    };
    shown.sort_by_key(|found| !found.changes());
    shown.truncate(MAX_MATCHES_SHOWN);
    html(Matches {
        page,
        catalog: draft.catalog().clone(),
        verdict,
        shown,
    })
}

async fn try_form(draft: &mut Draft, form: &Fields) -> ledger::Result<Vec<RuleMatch>> {
    let edited = form.get("rule").parse().ok().map(RuleId);
    if let Some(id) = edited.filter(|id| draft.catalog().rule(*id).is_some()) {
        draft.delete_rule(id)?;
    }
    let new = read(|name| form.get(name), draft)?;
    draft.try_rule(&new).await
}

fn verdict_on(matches: &[RuleMatch]) -> String {
    if matches.is_empty() {
        return "It matches no transaction so far.".into();
    }
    let all = counted(matches.len(), "transaction", "transactions");
    let mut verdict = format!("It matches {all} so far.");
    let mut say = |is_so: fn(&RuleMatch) -> bool, one: &str, many: &str| {
        let count = matches.iter().filter(|found| is_so(found)).count();
        if count > 0 {
            verdict += &format!(" {}.", counted(count, one, many));
        }
    };
    say(RuleMatch::changes, "would change", "would change");
    say(
        |it| it.is_held_by_user,
        "keeps what you chose",
        "keep what you chose",
    );
    say(
        |it| it.is_overruled,
        "follows another rule",
        "follow another rule",
    );
    verdict
}
