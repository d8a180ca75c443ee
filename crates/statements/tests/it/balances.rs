//! Balances outside the transactions, and rows that lack one.

use statements::AccountStatement;

use crate::{read, summary};

const ROWS: &str = "Date,Description,Paid out,Paid in\n\
    2026-03-13,Lumenworks,,900.00\n2026-03-15,Dogear Books,20.00,\n";

fn under(titles: &str) -> AccountStatement {
    read(format!("{titles}\n{ROWS}"))
        .unwrap()
        .accounts
        .remove(0)
}

#[test]
fn a_balance_in_a_title_counts_for_the_day_that_it_is_of() {
    for (titles, expected) in [
        ("Kontostand vom 20.04.2026:,950.00", "2026-04-20 950"),
        ("Ledger Balance : 950.00 as of 20260331", "2026-03-31 950"),
        ("Created:,2026-04-02\nBalance:,-12.50", "2026-04-02 -12.5"),
        (
            "Available Balance:,£1200.00\nAccount Balance:,£950.00",
            "2026-03-15 950",
        ),
        ("Available Balance:,£1200.00", ""),
        ("Balance as of 2026-03-01:,70.00", ""),
    ] {
        let balances = under(titles).dated_balances;
        let found = balances
            .iter()
            .map(|it| format!("{} {}", it.date, it.amount));
        assert_eq!(Vec::from_iter(found).join(", "), expected, "{titles}");
    }
}

#[test]
fn opening_and_closing_balances_in_titles_check_the_rows() {
    let titled = |closing| format!("Opening balance: 70.00\nClosing balance: {closing}\n{ROWS}");
    let whole = read(titled("950.00")).unwrap();
    assert!(summary(&whole).ends_with("from 70 to 950"));
    assert!(whole.warnings.is_empty());
    assert!(read(titled("940.00")).unwrap().warnings[0].contains("does not reconcile"));
}

#[test]
fn a_cards_balances_in_titles_are_owed_if_the_rows_show_it() {
    let text = "Previous balance,100.00\nNew balance,45.00\nDate,Description,Amount\n\
                2026-03-13,Dogear Books,20.00\n2026-03-14,Taco Comet,25.00\n\
                2026-03-15,PAYMENT THANK YOU,-100.00\n";
    assert!(summary(&read(text).unwrap()).ends_with("from -100 to -45"));
}

#[test]
fn a_wallets_beginning_and_ending_balance_columns_allow_for_its_funding() {
    let text = "Date,Note,To,Amount,Funding Source,Beginning Balance,Ending Balance\n\
                ,,,,,$25.00,\n\
                2026-03-03,Lesson,Keystone Music,- $45.00,Visa *2051,,\n\
                2026-03-14,Plants,Fern Stall,- $14.00,Wallet balance,,\n\
                ,,,,,,$11.00\n";
    let statement = read(text).unwrap();
    assert!(summary(&statement).ends_with("from 25 to 11"));
    assert!(statement.warnings.is_empty());
}

#[test]
fn a_title_names_the_account_unless_it_names_the_holder() {
    for (titles, expected) in [
        ("Account Name:,FlexDirect ****12345", Some("FlexDirect")),
        ("Account:,Everyday Saver", Some("Everyday Saver")),
        ("Girokonto,DE11120300001012345678", Some("Girokonto")),
        ("Account Name:,ADA QUILL", None),
        ("Account number:,12345678", None),
    ] {
        assert_eq!(under(titles).title.as_deref(), expected, "{titles}");
    }
}

#[test]
fn the_latest_rows_are_pending_if_only_they_have_no_balance() {
    let booked = "2026-03-12,Baker,-5.00,95.00\n2026-03-13,Tailor,-20.00,75.00\n";
    let once_a_day = "2026-03-11,Cobbler,-1.00,100.00\n2026-03-12,Kiosk,-1.00,\n\
                      2026-03-12,Baker,-4.00,95.00\n";
    for (earlier, blank_day, skipped) in [
        (booked, "2026-03-16", 1),
        (booked, "2026-03-13", 0),
        (booked, "2026-04-16", 0),
        (once_a_day, "2026-03-16", 0),
    ] {
        let oldest_first = format!("{earlier}{blank_day},Fuel stop,-1.00,\n");
        let newest_first = Vec::from_iter(oldest_first.lines().rev()).join("\n");
        for rows in [oldest_first, newest_first] {
            let statement = read(format!("Date,Description,Amount,Balance\n{rows}")).unwrap();
            assert_eq!(statement.skipped.len(), skipped, "{rows}");
        }
    }
}
