//! A ledger on a real database, and small bank files to import into it.

pub use importer::{Error, Result, *};
pub use ledger::*;
use reports::{Query, Reports};
pub use serde_json::{Value, json};
use store::User;
use testkit::TestDatabase;

/// Each line is `date,payee,amount`.
pub fn csv(lines: &[&str]) -> String {
    format!("Date,Description,Amount\n{}\n", lines.join("\n"))
}

/// Each line is `date,payee,amount,bank's id`.
pub fn ofx(number: &str, lines: &[&str]) -> String {
    let transaction = |line: &&str| {
        let [date, payee, amount, id] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line} does not have four fields")
        };
        let date = date.replace('-', "");
        format!("<STMTTRN><DTPOSTED>{date}<TRNAMT>{amount}<FITID>{id}<NAME>{payee}</STMTTRN>\n")
    };
    format!(
        "<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>{number}\
         <ACCTTYPE>CHECKING</BANKACCTFROM><BANKTRANLIST>\n{}</BANKTRANLIST></STMTRS></STMTTRNRS>\
         </BANKMSGSRSV1></OFX>",
        lines.iter().map(transaction).collect::<String>()
    )
}

pub fn into(account: &str) -> Options {
    Options {
        account: Some(account.into()),
        positive_is: Some(PositiveIs::Income),
        ..Options::default()
    }
}

pub fn ready(outcome: Result<Outcome>) -> Preview {
    match outcome.unwrap() {
        Outcome::Ready(preview) => *preview,
        Outcome::Needs(question) => panic!("{question:?}"),
    }
}

pub fn currency(code: &str) -> Currency {
    code.parse().unwrap()
}

pub fn day(text: &str) -> jiff::civil::Date {
    text.parse().unwrap()
}

pub fn dollars(amount: &str) -> Money {
    Money::parse(amount, Currency::USD).unwrap()
}

pub struct Books {
    _database: TestDatabase,
    pub ledger: Ledger,
    reports: Reports,
    pub user: User,
}

/// Everything that an import can change.
#[derive(Debug, PartialEq)]
pub struct State {
    pub catalog: Catalog,
    pub rows: Vec<Transaction>,
    pub rates: Vec<Rate>,
    pub imports: Vec<Import>,
}

impl Books {
    pub async fn new() -> Self {
        let database = TestDatabase::new().await;
        let store = database.open(&[ledger::MIGRATIONS]).await;
        let user = store.owner().await.unwrap();
        let ledger = Ledger::new(store);
        Self {
            _database: database,
            reports: Reports::new(ledger.clone()),
            ledger,
            user,
        }
    }

    pub async fn draft(&self) -> Draft {
        self.ledger.draft(&self.user).await.unwrap()
    }

    pub async fn apply(&self, changes: &ChangeSet) -> ledger::Result<Applied> {
        self.ledger.apply(self.user.id, changes, Origin::Page).await
    }

    pub async fn change(&self, build: impl AsyncFnOnce(&mut Draft) -> ledger::Result<()>) {
        let mut draft = self.draft().await;
        build(&mut draft).await.unwrap();
        self.apply(&draft.finish()).await.unwrap();
    }

    pub async fn log(&self, new: NewTransaction) -> TransactionId {
        let mut draft = self.draft().await;
        let id = draft.log(&new).unwrap();
        self.apply(&draft.finish()).await.unwrap();
        id
    }

    pub async fn undo(&self, change: ChangeId) -> ledger::Result<Applied> {
        self.ledger.undo(self.user.id, change, Origin::Page).await
    }

    pub async fn undo_latest(&self) -> ledger::Result<Applied> {
        self.ledger.undo_latest(self.user.id, Origin::Cli).await
    }

    pub async fn try_import(&self, name: &str, text: &str, options: &Options) -> Result<Outcome> {
        let upload = Upload::new(name, text.into());
        importer::import(&self.ledger, &self.user, &upload, options, Origin::Cli).await
    }

    pub async fn import_with(&self, text: &str, options: &Options) -> Report {
        ready(self.try_import("statement.csv", text, options).await).report
    }

    pub async fn import(&self, account: &str, text: &str) -> Report {
        self.import_with(text, &into(account)).await
    }

    pub async fn preview(&self, text: &str, options: &Options) -> Preview {
        let upload = Upload::new("statement.csv", text.into());
        ready(importer::preview(&self.ledger, &self.user, &upload, options).await)
    }

    pub async fn apply_preview(&self, preview: &Preview) -> Result<Applied> {
        preview
            .apply(&self.ledger, self.user.id, Origin::Import)
            .await
    }

    pub async fn suggestions(&self) -> Suggestions {
        suggestions(&self.ledger, self.user.id).await.unwrap()
    }

    pub async fn rows(&self, sql: &str) -> Value {
        let result = self.reports.query(&self.user, Query::new(sql)).await;
        json!(result.unwrap().rows)
    }

    pub async fn state(&self) -> State {
        let mut reader = self.ledger.read(self.user.id).await.unwrap();
        State {
            catalog: reader.catalog().await.unwrap(),
            rows: reader.all().await.unwrap(),
            rates: reader.all().await.unwrap(),
            imports: reader.all().await.unwrap(),
        }
    }

    pub async fn id_of(&self, payee: &str) -> TransactionId {
        let rows = self.state().await.rows;
        rows.iter().find(|row| row.payee == payee).unwrap().id
    }

    /// Spending and income.
    pub async fn totals(&self) -> Value {
        let sql = "SELECT TOTAL(IIF(type = 'expense', amount, 0)), \
                   TOTAL(IIF(type = 'income', amount, 0)) FROM transactions";
        let rows = self.rows(sql).await;
        json!([rows[0][0].as_f64(), rows[0][1].as_f64()])
    }

    /// The ledger without its ids, to compare with another. Checks that each link points back.
    pub async fn contents(&self) -> Vec<String> {
        let state = self.state().await;
        let mut lines = Vec::new();
        for row in &state.rows {
            let is_other_side = |other: &&Transaction| Some(other.id) == row.counterpart_id;
            let other = state.rows.iter().find(is_other_side);
            assert_eq!(
                other.and_then(|other| other.counterpart_id),
                row.counterpart_id.map(|_| row.id)
            );
            lines.push(format!(
                "{} {} {} {} {} {} {:?}",
                row.date,
                state.catalog.account_name(row.account_id),
                row.payee,
                row.money(),
                row.kind,
                state.catalog.category_name(row.category_id),
                other.map(|other| other.date)
            ));
        }
        for account in &state.catalog.accounts {
            let Account { name, kind, .. } = account;
            lines.push(format!("{name} {kind} {}", account.opening_balance));
        }
        lines.extend(state.rates.iter().map(|rate| format!("{rate:?}")));
        lines.sort();
        lines
    }
}
