use statements::{AccountKind, Decimal, Options, PositiveIs, Row, Transfer};

use crate::{expectations, fixture, read, summary, zipped};

fn rows(name: &str) -> Vec<Row> {
    read(fixture(name))
        .unwrap()
        .accounts
        .into_iter()
        .flat_map(|account| account.rows)
        .collect()
}

fn payees(name: &str) -> Vec<String> {
    rows(name).into_iter().map(|row| row.payee).collect()
}

#[test]
fn every_fixture_gives_its_rows_dates_and_totals_unaided() {
    let mut wrong = Vec::new();
    for (name, expected) in expectations() {
        let got = match read(fixture(name)) {
            Ok(statement) => summary(&statement),
            Err(error) => error.to_string(),
        };
        if got != expected {
            wrong.push(format!("{name}: {got}, not {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn lines_left_out_are_listed_with_reasons() {
    let skipped = |name| {
        read(fixture(name))
            .unwrap()
            .skipped
            .into_iter()
            .map(|skipped| format!("{} {}", skipped.line, skipped.reason))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        skipped("fees-and-status.csv"),
        ["4 declined or cancelled", "6 pending"]
    );
    assert_eq!(
        skipped("title-rows.csv")[3..],
        [
            "4 a title or note",
            "9 a balance or total, not a transaction"
        ]
    );
    assert_eq!(skipped("camt053.xml"), ["8 pending"]);
}

#[test]
fn payees_keep_the_banks_text() {
    assert_eq!(payees("thousands-point.csv")[1], "Café Morgenrot");
    assert_eq!(payees("unquoted-commas.csv")[1], "Birch, Oak and Co");
    assert_eq!(payees("html.xls"), ["Café Sol", "Nómina"]);
    assert_eq!(
        payees("card.qfx"),
        ["Salt & Pine <3", "Foreign fee", "Salt & Pine"]
    );
    assert_eq!(payees("camt053.xml"), ["Batch", "Gym & Pool"]);
    assert_eq!(
        payees("new-year.sta"),
        ["Wohnbau Eichgrund", "Duin Energie", "Returned"]
    );
}

#[test]
fn the_payee_is_the_other_party_and_not_a_kind_of_payment_or_the_holder() {
    for (header, first, second) in [
        (
            "Details,Description",
            "DEBIT,Dogear Books",
            "DSLIP,Quayside",
        ),
        ("Details,Reference", "DEBIT,Dogear Books", "DEBIT,Quayside"),
        ("Name,Description", "DR,Dogear Books", "CR,Quayside"),
        (
            "Institution Name,Name",
            "Bankco,Dogear Books",
            "Harbor,Quayside",
        ),
        (
            "Name,Merchant",
            "Account Holder,Dogear Books",
            "Account Holder,Quayside",
        ),
        (
            "source_name,destination_name",
            "Everyday,Dogear Books",
            "Quayside,Everyday",
        ),
        ("Description,Memo", "Dogear Books,a gift", "Quayside,March"),
        ("入出金内容", "Dogear Books", "Quayside"),
    ] {
        let text =
            format!("Date,{header},Amount\n2026-03-02,{first},-12.00\n2026-03-03,{second},9.00\n");
        let options = Options {
            positive_is: Some(PositiveIs::Income),
            ..Options::default()
        };
        let rows = statements::read(text.as_bytes(), &options)
            .unwrap()
            .accounts
            .remove(0)
            .rows;
        let payees: Vec<_> = rows.into_iter().map(|row| row.payee).collect();
        assert_eq!(payees, ["Dogear Books", "Quayside"], "{header}");
    }
    assert_eq!(
        payees("details-column.csv"),
        ["DOGEAR BOOKS", "CHECK 204", "QUAYSIDE PAYROLL"]
    );
}

#[test]
fn a_few_unknown_words_yield_to_a_varied_description() {
    let mut text = String::from("Date,Details,Description,Amount\n");
    let kinds = ["Korttiosto", "Tilisiirto"].iter().cycle();
    for (shop, kind) in ('A'..='H').zip(kinds) {
        text += &format!("2026-03-02,{kind},Shop {shop},-1.00\n");
    }
    assert_eq!(read(text).unwrap().accounts[0].rows[1].payee, "Shop B");
}

#[test]
fn accounts_are_kept_apart_and_named() {
    let accounts = |name| read(fixture(name)).unwrap().accounts;
    let labels = |name| {
        accounts(name)
            .into_iter()
            .map(|account| account.name.or(account.number).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(labels("sections.csv"), ["DE00 1111 2222", "DE00 3333 4444"]);
    assert_eq!(labels("sheets.xlsx"), ["Everyday", "Holiday"]);
    assert_eq!(labels("accounts.qif"), ["Everyday", "Wallet"]);
    assert_eq!(
        accounts("accounts.qif")[0].opening_balance,
        "2000".parse().ok()
    );
    assert_eq!(accounts("card.qfx")[0].kind, Some(AccountKind::Card));
}

#[test]
fn splits_and_transfers_are_read() {
    let parts = |row: &Row| {
        row.splits
            .iter()
            .map(|split| split.amount.to_string())
            .collect::<Vec<_>>()
    };
    let quicken = rows("accounts.qif");
    assert_eq!(parts(&quicken[0]), ["-100", "-30"]);
    assert_eq!(
        quicken[1].transfer,
        Some(Transfer {
            account: Some("Nest egg".into())
        })
    );
    assert_eq!(quicken[2].category.as_deref(), Some("Gifts"));
    assert_eq!(parts(&rows("camt053.xml")[0]), ["-10", "-20"]);
}

#[test]
fn a_balance_that_does_not_reconcile_is_reported() {
    for (name, right, wrong) in [
        ("trailing-minus.csv", "1,449.50", "1,400.00"),
        ("new-year.sta", "EUR300", "EUR301"),
    ] {
        let text = String::from_utf8(fixture(name)).unwrap();
        assert_eq!(read(&text).unwrap().warnings, Vec::<String>::new());
        let altered = read(text.replace(right, wrong)).unwrap();
        assert!(altered.warnings[0].contains("does not reconcile"));
    }
}

#[test]
fn minor_units_never_round() {
    let amount: Decimal = "-12.345".parse().unwrap();
    assert_eq!(
        [0, 2, 3].map(|exponent| amount.to_minor(exponent)),
        [None, None, Some(-12345)]
    );
}

#[test]
fn the_payee_is_the_other_party_and_never_the_holder() {
    assert_eq!(payees("own-name.csv"), ["Lantern Books"]);
    assert_eq!(
        payees("requests.csv"),
        ["Lantern Books", "Copper Pot", "Orchard Market", "Cash out"]
    );
    assert_eq!(
        payees("source-and-target.csv")[..3],
        ["Lantern Books", "Holder", "Orchard Ltd"]
    );
}

#[test]
fn an_exchange_is_a_transfer_but_a_bank_transfer_to_anyone_is_not() {
    let moved = |name| {
        rows(name)
            .iter()
            .map(|row| row.transfer.is_some())
            .collect::<Vec<_>>()
    };
    assert_eq!(moved("bank-transfers.csv"), [false, true]);
    assert_eq!(moved("source-and-target.csv"), [false, true, false, true]);
}

#[test]
fn thanks_for_a_payment_show_that_the_account_is_a_card() {
    let kind = |name| read(fixture(name)).unwrap().accounts[0].kind;
    assert_eq!(kind("card-repaid.csv"), Some(AccountKind::Card));
    assert_eq!(kind("one-side-named.csv"), None);
}

#[test]
fn a_zipped_file_is_read_as_the_file() {
    let csv = fixture("card-repaid.csv");
    let archive = zipped(&[
        ("march/card.csv", &csv),
        ("__MACOSX/march/._card.csv", b"x"),
    ]);
    assert_eq!(read(archive).unwrap(), read(&csv).unwrap());
}
