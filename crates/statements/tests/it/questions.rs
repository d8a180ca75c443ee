use statements::{AccountKind, Columns, DateOrder, Need, Options, PositiveIs, ReadError, Role};

use crate::{read, summary};

const AMBIGUOUS: &str =
    "Date,Description,Amount\n01/02/2026,Lantern,12.00\n03/02/2026,Orchard,8.00\n";

fn needs(text: &str) -> Vec<Need> {
    match read(text) {
        Err(ReadError::Needs { questions, .. }) => {
            questions.iter().map(|question| question.need).collect()
        }
        other => panic!("no question: {other:?}"),
    }
}

fn answered(text: &str, options: Options) -> String {
    summary(&statements::read(text.as_bytes(), &options).unwrap())
}

#[test]
fn open_questions_are_asked_together_with_examples() {
    assert_eq!(needs(AMBIGUOUS), [Need::DateOrder, Need::Sign]);
    let message = read(AMBIGUOUS).unwrap_err().to_string();
    assert!(
        message.contains("1 February 2026 or 2 January 2026"),
        "{message}"
    );
    assert!(message.contains("Lantern"), "{message}");
}

#[test]
fn answers_settle_them() {
    let options = Options {
        date_order: Some(DateOrder::Mdy),
        positive_is: Some(PositiveIs::Spending),
        ..Options::default()
    };
    assert_eq!(
        answered(AMBIGUOUS, options),
        "2 rows, 2026-01-02 to 2026-03-02, -20"
    );
}

#[test]
fn on_a_card_mostly_positive_amounts_are_spending() {
    let options = Options {
        date_order: Some(DateOrder::Dmy),
        account_kind: Some(AccountKind::Card),
        ..Options::default()
    };
    assert_eq!(
        answered(AMBIGUOUS, options),
        "2 rows, 2026-02-01 to 2026-02-03, -20"
    );
}

#[test]
fn a_remembered_order_yields_to_dates_that_disprove_it() {
    let options = Options {
        date_order: Some(DateOrder::Mdy),
        ..Options::default()
    };
    let text = "Date,Description,Amount\n01/02/2026,A,-1.00\n13/02/2026,B,-1.00\n";
    assert_eq!(
        answered(text, options),
        "2 rows, 2026-02-01 to 2026-02-13, -2"
    );
}

#[test]
fn an_order_that_one_table_proves_outlasts_a_table_with_the_year_first() {
    let options = Options {
        date_order: Some(DateOrder::Ymd),
        ..Options::default()
    };
    let text = "Date,Description,Amount\n01/20/2026,A,-1.00\n01/21/2026,B,-1.00\n\
        Date,Payee,Amount\n2026-02-01,C,-1.00\n";
    let statement = statements::read(text.as_bytes(), &options).unwrap();
    assert_eq!(summary(&statement), "3 rows, 2026-01-20 to 2026-02-01, -3");
    assert_eq!(statement.date_order, Some(DateOrder::Mdy));
}

#[test]
fn the_layout_is_the_same_for_a_question_and_a_later_file() {
    let Err(ReadError::Needs { layout, .. }) = read(AMBIGUOUS) else {
        panic!("no question")
    };
    let same_header = read("DATE;Description;Amount\n13/03/2026;Pier;-1,00\n").unwrap();
    assert_eq!(same_header.layout, layout);
    let other_header = read("Date,Payee,Amount\n13/03/2026,Pier,-1.00\n").unwrap();
    assert_ne!(other_header.layout, layout);
}

#[test]
fn two_unexplained_money_columns_are_asked_about_and_can_be_chosen() {
    let text = "2026-01-02,Lantern,-12.00,-14.10\n2026-01-03,Orchard,-8.00,-9.40\n";
    assert_eq!(needs(text), [Need::Columns]);
    let roles = vec![Role::Date, Role::Payee, Role::Ignore, Role::Amount];
    let options = Options {
        columns: Some(Columns(roles)),
        ..Options::default()
    };
    assert_eq!(
        answered(text, options),
        "2 rows, 2026-01-02 to 2026-01-03, -23.5"
    );
}

#[test]
fn an_unsigned_row_of_unknown_direction_is_not_guessed() {
    let text = "Date,Type,Note,Amount\n2026-01-02,Expense,A,1\n2026-01-03,Income,B,2\n2026-01-04,Swap,C,3\n";
    assert_eq!(needs(text), [Need::Columns]);
}

#[test]
fn a_second_amount_column_with_rows_of_its_own_is_not_passed_over() {
    let text = "Date,Text,Amount A,Amount B\n2026-01-02,A,-1.00,0\n2026-01-03,B,-2.00,0\n2026-01-04,C,0,3.00\n";
    assert_eq!(needs(text), [Need::Columns]);
}

#[test]
fn an_account_column_does_not_prove_that_positive_is_income() {
    let text = "Date,Account,Name,Amount\n2026-01-02,Main,A,1\n2026-01-03,Main,B,2\n2026-01-04,Main,C,-3\n";
    assert_eq!(needs(text), [Need::Sign]);
}
