//! Layouts of PDF statements in which one thing looks like another.

use statements::ReadError;

use crate::pdf::{read, rows};
use crate::summary;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let statement = read(text).unwrap();
    assert_eq!(rows(&statement), expected);
    assert!(statement.proof.is_some());
}

const OVERPAID_CARD: &str = "
Harbor Rewards | Visa Signature ending in 6612
Statement date 03/31/2026
New balance        -$40.00
Minimum payment      $0.00
Previous balance   $100.00
New balance        -$40.00

Date    Description                  Amount
03/14   Payment, thank you         -$200.00
03/16   Alder Books                  $45.00
03/20   Birch Kiosk                  $15.00";

#[test]
fn a_card_that_ends_in_credit_is_not_turned_round() {
    let statement = read(OVERPAID_CARD).unwrap();
    assert_eq!(
        summary(&statement),
        "3 rows, 2026-03-14 to 2026-03-20, 140 from -100 to 40"
    );
    assert_eq!(statement.accounts[0].number.as_deref(), Some("6612"));
}

#[test]
fn a_card_may_print_its_debt_with_a_minus() {
    let statement = read(
        "
Statement date 03/31/2026
Minimum payment      25.00
Previous balance   -100.00
New balance         -60.00

Date    Description                  Amount
03/14   Payment, thank you           100.00
03/16   Alder Books                  -45.00
03/20   Birch Kiosk                  -15.00",
    );
    assert_eq!(
        summary(&statement.unwrap()),
        "3 rows, 2026-03-14 to 2026-03-20, 40 from -100 to -60"
    );
}

#[test]
fn a_card_that_may_be_in_credit_throughout_is_asked_about() {
    let text = OVERPAID_CARD
        .replace(" $100.00", "-$100.00")
        .replace("03/14   Payment, thank you         -$200.00\n", "");
    assert!(matches!(read(&text), Err(ReadError::Needs { .. })));
}

#[test]
fn two_columns_of_dotted_days_do_not_make_the_point_decimal() {
    check(
        "
alter Kontostand vom 31.03.2026               100,00 H
01.04.   01.04.   Eschenhof        5,50 S
05.04.   05.04.   Nordtor          4,50 S
14.04.   14.04.   Laternenwerk                200,00 H
20.04.   20.04.   Eschenhof       10,00 S
neuer Kontostand vom 30.04.2026               280,00 H",
        &[
            "2026-04-01 -5.5 Eschenhof",
            "2026-04-05 -4.5 Nordtor",
            "2026-04-14 200 Laternenwerk",
            "2026-04-20 -10 Eschenhof",
        ],
    );
}

#[test]
fn a_value_date_before_the_balance_is_not_a_second_list() {
    check(
        "
Datum      Text           Belastung   Gutschrift   Valuta        Saldo
31.05.26   Saldovortrag                                         100.00
14.06.26   Dorfladen          20.00                14.06.26      80.00
15.06.26   Alpenwerk                       50.00   15.06.26     130.00",
        &["2026-06-14 -20 Dorfladen", "2026-06-15 50 Alpenwerk"],
    );
}

#[test]
fn a_days_balance_may_have_a_line_of_its_own_in_either_order() {
    let header = "data         lançamentos       valor     saldo";
    let mut lines = [
        "27/02/2026   SALDO ANTERIOR             100,00",
        "13/03/2026   Padaria           -5,00",
        "13/03/2026   Mercado          -15,00",
        "13/03/2026   SALDO DO DIA                80,00",
        "16/03/2026   Acme              50,00",
        "16/03/2026   Padaria           -4,00",
        "16/03/2026   SALDO DO DIA               126,00",
    ];
    for _ in 0..2 {
        let text = format!("{header}\n{}", lines.join("\n"));
        assert_eq!(
            summary(&read(&text).unwrap()),
            "4 rows, 2026-03-13 to 2026-03-16, 26 from 100 to 126"
        );
        let misprinted = read(&text.replace("-4,00", "-5,00"));
        assert!(matches!(misprinted, Err(ReadError::Disagrees(_))));
        lines.reverse();
    }
}

#[test]
fn summaries_beside_and_under_the_table_are_not_part_of_its_rows() {
    check(
        "
Date          Description         Money out    Money in     Balance
14 Feb 2026   Alder Books             20.00                   80.00     At a glance
15 Feb 2026   Birch Kiosk              5.00                             Start balance   100.00
              Lantern Works                       50.00      125.00     End balance     125.00

              Opening balance        Debits     Credits     Closing
                       100.00         25.00       50.00      125.00",
        &[
            "2026-02-14 -20 Alder Books",
            "2026-02-15 -5 Birch Kiosk",
            "2026-02-15 50 Lantern Works",
        ],
    );
}

#[test]
fn the_first_row_keeps_the_top_of_a_description_that_is_centred() {
    check(
        "
Opening balance  100.00

Date         Description     Amount    Balance

             Alder
2026-03-02   Books            -4.00      96.00
             Leeds

             Birch
2026-03-09   Kiosk            -1.00      95.00
             York

             Cedar
2026-03-10   Gym              -7.00      88.00
             Hull",
        &[
            "2026-03-02 -4 Alder Books",
            "2026-03-09 -1 Birch Kiosk",
            "2026-03-10 -7 Cedar Gym",
        ],
    );
}

#[test]
fn a_cheque_is_named_by_its_heading() {
    let statement = read(
        "
Ada Wren | Account # 4880 1123 | March 31, 2026
Beginning balance   $400.00
Ending balance      $180.00

Checks
Number   Date     Amount     Number   Date     Amount
101      03/09    200.00     102      03/21     20.00",
    )
    .unwrap();
    assert_eq!(
        rows(&statement),
        ["2026-03-09 -200 Checks 101", "2026-03-21 -20 Checks 102"]
    );
    assert_eq!(statement.accounts[0].number.as_deref(), Some("4880 1123"));
}

#[test]
fn sums_of_money_in_and_out_must_agree_though_they_are_not_called_totals() {
    let text = "
Money in    50.00
Money out   25.00

Date         Description     Amount
2026-03-02   Alder           -20.00
2026-03-09   Birch            -5.00
2026-03-10   Cedar            50.00";
    assert!(read(text).unwrap().proof.is_some());
    let problem = read(&text.replace("-5.00", "-6.00")).unwrap_err();
    assert!(problem.to_string().contains("a total of 25"), "{problem}");
}

const FOUR_ROWS: &str = "\
02.03.2026   Alder                -20,00
09.03.2026   Birch                 -5,00
10.03.2026   Cedar                 50,00
21.03.2026   Dogwood               -1,50";

fn four_rows_between(above: &str, below: &str) -> String {
    format!("Date         Description          Amount\n{above}\n{FOUR_ROWS}\n{below}")
}

#[test]
fn balances_in_unknown_words_are_not_transactions() {
    let dated_opening = "01.03.2026   Salio la awali       100,00";
    let undated_opening = "             Salio la awali       100,00";
    let dated_closing = "31.03.2026   Salio la mwisho      123,50";
    let undated_closing = "             Salio la mwisho      123,50";
    let known_opening = "01.03.2026   Opening balance      100,00";
    let half_known_opening = "01.03.2026   Saldo la awali       100,00";
    let known_closing = "31.03.2026   Closing balance      123,50";
    for (opening, closing) in [
        (dated_opening, dated_closing),
        (undated_opening, undated_closing),
        (known_opening, dated_closing),
        (half_known_opening, known_closing),
    ] {
        assert_eq!(
            summary(&read(&four_rows_between(opening, closing)).unwrap()),
            "4 rows, 2026-03-02 to 2026-03-21, 23.5 from 100 to 123.5",
            "{opening} {closing}"
        );
    }
}

#[test]
fn a_total_in_unknown_words_is_not_a_transaction() {
    let total = "             Jumla                 23,50";
    let statement = read(&four_rows_between("", total)).unwrap();
    assert_eq!(rows(&statement).len(), 4);
    assert!(statement.proof.unwrap().contains("totals"));
}

#[test]
fn a_new_accounts_first_deposit_is_not_its_opening_balance() {
    let deposit = "01.03.2026   Lantern Works        100,00";
    let closing = "31.03.2026   Closing balance      123,50";
    let statement = read(&four_rows_between(deposit, closing)).unwrap();
    assert_eq!(rows(&statement)[0], "2026-03-01 100 Lantern Works");
}

#[test]
fn page_numbers_show_a_missing_page_where_balances_cannot() {
    let opening = "             Opening balance      100,00";
    let closing = "             Closing balance      123,50";
    for footer in ["Page 1 of 2", "Seite 1 von 2", "P. 1/2", "Página 2 de 2"] {
        let cut_short = four_rows_between(opening, &format!("\n\n{footer}"));
        let problem = read(&cut_short).unwrap_err().to_string();
        assert!(problem.contains("2 pages, but only 1"), "{problem}");

        let without_small_print = four_rows_between(opening, &format!("{closing}\n\n{footer}"));
        assert!(read(&without_small_print).is_ok());
    }
    let numbered_at_top = format!("Harbor Bank     1 OF 2\n\n{}", four_rows_between("", ""));
    assert!(matches!(
        read(&numbered_at_top),
        Err(ReadError::Disagrees(_))
    ));
    for footer in ["Page 1 of 1", "1 of 12", "See page 2"] {
        assert!(
            read(&four_rows_between(opening, footer)).is_ok(),
            "{footer}"
        );
    }
}

#[test]
fn the_accounts_number_is_found_and_the_statements_own_is_not() {
    for (top, expected) in [
        ("Kontoauszug 2/2026", None),
        ("Account statement no 0012", None),
        (
            "Kontoauszug 2/2026\nGirokonto 10024471, Lindau",
            Some("10024471"),
        ),
        ("Statement for account number 71204458", Some("71204458")),
        ("Account No     : 71204458", Some("71204458")),
        (
            "Sortcode    Account Number    Sheet Number\n40-11-62    71204458          211",
            Some("71204458"),
        ),
    ] {
        let statement = read(&format!("{top}\n\n{}", four_rows_between("", ""))).unwrap();
        assert_eq!(statement.accounts[0].number.as_deref(), expected, "{top}");
    }
}

#[test]
fn a_minus_under_credits_is_money_in_though_nothing_names_a_card() {
    check(
        "
Payments
2026-03-14   Autopay                 -200.00
Total payments                       -200.00

Credits
2026-03-15   Alder Books               -9.00
Total credits                          -9.00

New charges
2026-03-16   Alder Books               45.00
2026-03-20   Birch Kiosk               15.00
Total new charges                      60.00",
        &[
            "2026-03-14 200 Autopay",
            "2026-03-15 9 Alder Books",
            "2026-03-16 -45 Alder Books",
            "2026-03-20 -15 Birch Kiosk",
        ],
    );
}

#[test]
fn a_short_page_keeps_each_description_with_the_amount_on_its_last_line() {
    check(
        "
Date         Details                     Paid out    Paid in    Balance
             Balance brought forward                             100.00
2026-03-02   Alder Books
             Leeds                           4.00                 96.00
2026-03-03   Birch Kiosk
             York
             Card 4410                       1.00
~
Date         Details                     Paid out    Paid in    Balance
             Cedar Gym
             Hull                            7.00
             Dogwood Cafe
             Ripon                           8.00                 80.00",
        &[
            "2026-03-02 -4 Alder Books Leeds",
            "2026-03-03 -1 Birch Kiosk York",
            "2026-03-03 -7 Cedar Gym Hull",
            "2026-03-03 -8 Dogwood Cafe Ripon",
        ],
    );
}

#[test]
fn a_table_that_is_double_spaced_keeps_its_second_lines() {
    let text = "
Date         Details          Amount    Balance
2026-03-02   Alder             -4.00      96.00
             Books
2026-03-03   Birch Kiosk       -1.00      95.00
2026-03-04   Cedar             -7.00      88.00
             Gym";
    let next_page = "
~
Overdraft limit                 0.00
Branch Ripon


2026-03-05   Dogwood           -8.00      80.00";
    check(
        &(text.replace('\n', "\n\n") + next_page),
        &[
            "2026-03-02 -4 Alder Books",
            "2026-03-03 -1 Birch Kiosk",
            "2026-03-04 -7 Cedar Gym",
            "2026-03-05 -8 Dogwood",
        ],
    );
}

#[test]
fn a_header_with_no_date_is_not_part_of_a_description() {
    check(
        "
Total of the period                             -60.00

Detail continued
                           Foreign Spend        Amount
2026-03-16   Alder Books                        -45.00
2026-03-17   Cedar Gym                           -5.00
2026-03-20   Birch Kiosk                        -10.00",
        &[
            "2026-03-16 -45 Alder Books",
            "2026-03-17 -5 Cedar Gym",
            "2026-03-20 -10 Birch Kiosk",
        ],
    );
}
