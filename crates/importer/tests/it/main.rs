mod accounts;
mod duplicates;
mod filing;
mod properties;
mod transfers;

use importer::*;
use ledger::*;
use serde_json::{Value, json};

use crate::{Books, currency, day};

/// Each line is `date,payee,amount`.
fn csv(lines: &[&str]) -> String {
    format!("Date,Description,Amount\n{}\n", lines.join("\n"))
}

/// Each line is `date,payee,amount,bank's id`.
fn ofx(number: &str, lines: &[&str]) -> String {
    let transaction = |line: &&str| {
        let [date, payee, amount, id] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!()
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

fn into(account: &str) -> Options {
    let positive_is = Some(PositiveIs::Income);
    Options {
        account: Some(account.into()),
        positive_is,
        ..Options::default()
    }
}

fn ready(outcome: Result<Outcome>) -> Preview {
    match outcome.unwrap() {
        Outcome::Ready(preview) => *preview,
        Outcome::Needs(question) => panic!("{question:?}"),
    }
}

impl Books {
    async fn try_import(&self, name: &str, text: &str, options: &Options) -> Result<Outcome> {
        let upload = Upload::new(name, text.into());
        self.ledger
            .import(&self.user, &upload, options, Origin::Cli)
            .await
    }

    async fn import_with(&self, text: &str, options: &Options) -> Report {
        ready(self.try_import("statement.csv", text, options).await).report
    }

    async fn import(&self, account: &str, text: &str) -> Report {
        self.import_with(text, &into(account)).await
    }

    async fn preview(&self, text: &str, options: &Options) -> Preview {
        let upload = Upload::new("statement.csv", text.into());
        ready(
            self.ledger
                .preview_import(&self.user, &upload, options)
                .await,
        )
    }

    async fn id_of(&self, payee: &str) -> i64 {
        self.state()
            .await
            .1
            .iter()
            .find(|row| row.payee == payee)
            .unwrap()
            .id
    }

    /// Spending and income.
    async fn totals(&self) -> Value {
        let sql = "SELECT TOTAL(IIF(type = 'expense', amount, 0)), \
                   TOTAL(IIF(type = 'income', amount, 0)) FROM transactions";
        json!(
            self.rows(sql).await[0]
                .as_array()
                .unwrap()
                .iter()
                .map(|n| n.as_f64())
                .collect::<Vec<_>>()
        )
    }

    /// The ledger without its ids, to compare with another.
    async fn contents(&self) -> Vec<String> {
        let (catalog, rows, rates, _) = self.state().await;
        let line = |row: &Transaction| {
            let other = rows
                .iter()
                .find(|other| Some(other.id) == row.counterpart_id);
            assert_eq!(
                other.and_then(|other| other.counterpart_id),
                row.counterpart_id.map(|_| row.id)
            );
            let (account, category) = (
                catalog.account_name(row.account_id),
                catalog.category_name(row.category_id),
            );
            let (date, money, kind, payee) = (row.date, row.money(), row.kind, &row.payee);
            format!(
                "{date} {account} {payee} {money} {kind} {category} {:?}",
                other.map(|o| o.date)
            )
        };
        let mut lines: Vec<String> = rows.iter().map(line).collect();
        lines.extend(
            catalog
                .accounts
                .iter()
                .map(|a| format!("{} {} {}", a.name, a.kind, a.opening_balance)),
        );
        lines.extend(rates.iter().map(|rate| format!("{rate:?}")));
        lines.sort();
        lines
    }
}
