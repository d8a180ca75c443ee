//! Adding, editing and deleting one transaction.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Extension, Form};
use ledger::TransactionType::{self, Expense, Income, Transfer};
use ledger::{
    Account, Catalog, Currency, Draft, Locale, Money, NewTransaction, Transaction, TransactionEdit,
};
use store::User;

use super::bulk::always_file;
use super::{Address, named, stored};
use crate::fields::{Fields, changed_meanwhile, date, given};
use crate::page::{Page, html};
use crate::save::{save, save_as};
use crate::{App, Error, Result, Routes};

/// A type and a direction together, so that an amount needs no sign.
struct Way {
    value: &'static str,
    label: &'static str,
    kind: TransactionType,
    /// The sign of the flow.
    sign: i64,
}

const WAYS: [Way; 6] = [
    Way {
        value: "expense",
        label: "Expense",
        kind: Expense,
        sign: -1,
    },
    Way {
        value: "refund",
        label: "Refund",
        kind: Expense,
        sign: 1,
    },
    Way {
        value: "income",
        label: "Income",
        kind: Income,
        sign: 1,
    },
    Way {
        value: "income-returned",
        label: "Income paid back",
        kind: Income,
        sign: -1,
    },
    Way {
        value: "transfer-out",
        label: "Transfer out",
        kind: Transfer,
        sign: -1,
    },
    Way {
        value: "transfer-in",
        label: "Transfer in",
        kind: Transfer,
        sign: 1,
    },
];

impl Way {
    fn named(value: &str) -> Result<&'static Self> {
        WAYS.iter()
            .find(|way| way.value == value)
            .ok_or_else(|| Error::refused("Choose a type."))
    }

    fn of(row: &Transaction) -> &'static Self {
        let fits = |way: &&Self| way.kind == row.kind && way.sign * row.flow >= 0;
        WAYS.iter().find(fits).expect("each type goes both ways")
    }

    /// A typed amount as a draft takes it.
    fn amount(&self, size: Money) -> String {
        Money::new(size.minor * self.sign * self.kind.sign(), size.currency).decimal()
    }
}

fn size(typed: &str, currency: Currency, locale: &Locale) -> Result<Money> {
    match Money::parse_in(typed, currency, locale)? {
        size if size.minor < 0 => Err(Error::refused(
            "Write the amount without a sign. The type says which way the money went.",
        )),
        size => Ok(size),
    }
}

pub fn routes() -> Routes {
    Routes::new()
        .route("/transactions/new", get(new).post(add))
        .route("/transactions/{id}", get(editor).post(edit).delete(delete))
}

#[derive(Template)]
#[template(path = "transactions/new.html")]
struct NewForm {
    catalog: Catalog,
    fields: Fields,
}

/// It starts from the account and category that the list shows.
async fn new(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Query(shown): Query<Address>,
) -> Result<Html<String>> {
    let catalog = app.ledger.catalog(user.id).await?;
    let account = catalog
        .account_named(&shown.account)
        .or(catalog.accounts.first());
    let fields = Fields::of([
        ("date", &user.today(app.store.clock()).to_string()),
        ("account", account.map_or("", |account| &account.name)),
        (
            "category",
            catalog
                .category_named(&shown.category)
                .map_or("", |found| &found.name),
        ),
    ]);
    html(NewForm { catalog, fields })
}

fn account_named(draft: &Draft, name: &str) -> Result<Option<Account>> {
    let id = given(name)
        .map(|name| draft.existing_account(name))
        .transpose()?;
    Ok(id.and_then(|id| draft.catalog().account(id)).cloned())
}

async fn add(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let (way, locale) = (Way::named(form.get("type"))?, draft.locale().clone());
    let account = account_named(&draft, form.get("account"))?;
    let currency = match given(form.get("currency")) {
        Some(code) => code.parse()?,
        None => account
            .as_ref()
            .map_or(draft.catalog().home(), |account| account.currency),
    };
    let moved = size(form.get("amount"), currency, &locale)?;
    let other = account_named(&draft, form.get("other_account"))?.filter(|_| way.kind == Transfer);
    let payee = given(form.get("payee")).map(str::to_owned);
    let new = NewTransaction {
        amount: way.amount(moved),
        kind: Some(way.kind),
        payee: payee
            .clone()
            .or(other.as_ref().map(|other| other.name.clone())),
        note: Some(form.get("note").into()),
        category: (way.kind != Transfer).then(|| form.get("category").into()),
        account: account.map(|account| account.name),
        date: Some(date(form.get("date"))?),
        currency: Some(currency),
        file_id: None,
    };
    let id = draft.log(&new)?;
    let Some(other) = other else {
        return save(&app, &user, draft).await;
    };

    let arrived = match given(form.get("other_amount")) {
        Some(typed) => size(typed, other.currency, &locale)?,
        None if other.currency == currency => moved,
        None => {
            let Account { name, currency, .. } = other;
            return Err(Error::refused(format!(
                "{name} is in {currency}. Give the amount there too."
            )));
        }
    };
    let account_id = draft.transaction(id).await?.account_id;
    let own = draft.catalog().account_name(account_id).to_owned();
    let (from, to) = if way.sign < 0 {
        (&own, &other.name)
    } else {
        (&other.name, &own)
    };
    let summary = format!("Transfer {} from {from} to {to}", locale.money(moved));
    let other_id = draft.log(&NewTransaction {
        amount: way.amount(-arrived),
        payee: payee.or(Some(own)),
        account: Some(other.name),
        currency: Some(arrived.currency),
        ..new
    })?;
    draft.link(id, other_id).await?;
    save_as(&app, &user, draft, summary).await
}

fn fields_of(row: &Transaction, catalog: &Catalog, locale: &Locale) -> Fields {
    Fields::of([
        ("date", &row.date.to_string()),
        ("payee", &row.payee),
        (
            "category",
            row.category_id
                .map_or("", |id| catalog.category_name(Some(id))),
        ),
        ("account", catalog.account_name(row.account_id)),
        ("type", Way::of(row).value),
        (
            "amount",
            &locale.number(&Money::new(row.flow.abs(), row.currency).decimal()),
        ),
        ("currency", row.currency.code()),
        ("note", &row.note),
    ])
}

#[derive(Template)]
#[template(path = "transactions/editor.html")]
struct Editor {
    row: Transaction,
    catalog: Catalog,
    fields: Fields,
}

async fn editor(State(app): State<App>, page: Page, Path(id): Path<i64>) -> Result<Html<String>> {
    let row: Transaction = stored(&app, page.user.id, id).await?;
    let catalog = app.ledger.catalog(page.user.id).await?;
    html(Editor {
        fields: fields_of(&row, &catalog, &page.locale),
        row,
        catalog,
    })
}

async fn edit(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Form(form): Form<Fields>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let (row, locale) = (stored(&app, user.id, id).await?, draft.locale().clone());
    let now = fields_of(&row, draft.catalog(), &locale);
    let mut edits = form.edits(&now)?;
    let names = edits.keys().cloned().collect::<Vec<_>>().join(", ");
    let mut summary = match names.is_empty() {
        true => format!("Keep {} as it is", named(&row, &locale)),
        false => format!("Change the {names} of {}", named(&row, &locale)),
    };

    let latest = |name| edits.get(name).map_or(now.get(name), String::as_str);
    let (way, currency) = (Way::named(latest("type"))?, latest("currency").parse()?);
    let amount = way.amount(size(latest("amount"), currency, &locale)?);
    let account = edits
        .get("account")
        .map(|name| account_named(&draft, name))
        .transpose()?;
    let category = match way.kind {
        Transfer if row.kind != Transfer && row.parts.is_empty() => Some(String::new()),
        _ => edits.remove("category"),
    };
    if category.is_some() && !row.parts.is_empty() {
        return Err(changed_meanwhile("category"));
    }
    let edit = TransactionEdit {
        amount: Some(amount),
        kind: Some(way.kind).filter(|kind| *kind != row.kind),
        currency: Some(currency),
        payee: edits.remove("payee"),
        note: edits.remove("note"),
        category,
        account: account.flatten().map(|account| account.name),
        date: edits.get("date").map(|text| date(text)).transpose()?,
        file_id: None,
    };
    draft.edit(&[id], &edit).await?;
    if form.is("always", "on") && way.kind != Transfer {
        let row = draft.transaction(id).await?;
        let category = draft.catalog().category_name(row.category_id).to_owned();
        summary += &always_file(&mut draft, &[row], &category)?;
    }
    save_as(&app, &user, draft, summary).await
}

async fn delete(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Response> {
    let mut draft = app.ledger.draft(&user).await?;
    let summary = format!(
        "Delete {}",
        named(&stored(&app, user.id, id).await?, draft.locale())
    );
    draft.delete(&[id]).await?;
    save_as(&app, &user, draft, summary).await
}
