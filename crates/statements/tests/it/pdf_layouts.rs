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
