//! PDF statements, typed as a typewriter would print them. A line of `~` starts a new page.

use pdf_text::{Line, Phrase, Span, Word};
use statements::{AccountKind, Need, Options, PositiveIs, ReadError, Statement};

use crate::summary;

const LETTER_WIDTH: f32 = 6.0;

fn typed(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    for (page_text, page) in text.split("\n~\n").zip(1..) {
        for (row, line) in page_text.lines().enumerate() {
            let phrases = phrases(line);
            if !phrases.is_empty() {
                lines.push(Line {
                    page,
                    baseline: 12.0 * row as f32,
                    font_size: 10.0,
                    phrases,
                });
            }
        }
    }
    lines
}

fn phrases(line: &str) -> Vec<Phrase> {
    let mut phrases = vec![Phrase(Vec::new())];
    let mut left = 0.0;
    for text in line.split(' ') {
        let right = left + LETTER_WIDTH * text.chars().count() as f32;
        match phrases.last_mut() {
            Some(phrase) if !text.is_empty() => phrase.0.push(Word {
                span: Span { left, right },
                text: text.into(),
            }),
            _ => phrases.push(Phrase(Vec::new())),
        }
        left = right + LETTER_WIDTH;
    }
    phrases.retain(|phrase| !phrase.0.is_empty());
    phrases
}

pub fn read(text: &str) -> Result<Statement, ReadError> {
    statements::read_pdf(&typed(text), &Options::default())
}

pub fn rows(statement: &Statement) -> Vec<String> {
    let rows = statement.accounts.iter().flat_map(|account| &account.rows);
    rows.map(|row| format!("{} {} {}", row.date, row.amount, row.payee))
        .collect()
}

const DAILY_BALANCE: &str = "
Statement 15 December 2025 to 14 January 2026
Opening balance   500.00
Closing balance   1,371.50

Date     Details                     Paid out    Paid in    Balance
         Balance brought forward                             500.00
20 Dec   Card payment
         Northgate Kiosk                 4.50
         Direct debit
         Alder Energy                   60.00                435.50
31 Dec   Credit
         Lantern Works                          1,000.00   1,435.50
         Balance carried forward                           1,435.50
~
Date     Details                     Paid out    Paid in    Balance
         Balance brought forward                           1,435.50
         Dogear Books                   14.00              1,421.50
2 Jan    Orchard Gym                    50.00              1,371.50";

const SECTIONS: &str = "
Statement date 03/31/2026
Beginning balance   $100.00
Ending balance      $615.00

Deposits and additions
03/02   Lantern Works payroll            900.00
Total deposits                           900.00

Electronic payments
03/05   Alder Energy                      60.00
03/17   Northgate Kiosk                    5.00
Total electronic payments                 65.00

Checks paid
Number   Date     Amount     Number   Date     Amount
101      03/09    200.00     103      03/21     20.00
102      03/14    100.00

Daily ending balance
03/02   1,000.00     03/05   940.00";

const CARD: &str = "
Statement date 14/02/2026
Previous balance    120.00
Minimum payment      25.00
New balance          59.30

Date    Description                     Amount
16/01   Payment, thank you              120.00 CR
18/01   Hotel Mirador                    46.00
        USD 50.00 at 0.92
03/02   New Balance                      12.00

Interest charged
Interest on purchases                     1.30";

#[test]
fn a_date_holds_for_its_days_rows_across_pages_and_new_year() {
    let statement = read(DAILY_BALANCE).unwrap();
    assert_eq!(
        rows(&statement),
        [
            "2025-12-20 -4.5 Card payment Northgate Kiosk",
            "2025-12-20 -60 Direct debit Alder Energy",
            "2025-12-31 1000 Credit Lantern Works",
            "2025-12-31 -14 Dogear Books",
            "2026-01-02 -50 Orchard Gym",
        ]
    );
    assert!(statement.proof.unwrap().contains("from 500 to 1371.50"));
}

#[test]
fn a_misprint_or_a_missing_page_is_refused_with_its_place() {
    let problem = |text: &str| read(text).unwrap_err().to_string();
    let misprinted = problem(&DAILY_BALANCE.replace("14.00", "15.00"));
    assert!(
        misprinted.contains("On page 2, the balance after \"31 Dec Dogear Books\" is 1421.50"),
        "{misprinted}"
    );
    let (first_page, _) = DAILY_BALANCE.split_once("\n~").unwrap();
    assert!(problem(first_page).contains("closing balance as 1371.50"));
    assert!(problem(&SECTIONS.replace("  5.00", "  6.00")).contains("rows add up to 514"));
    assert!(problem(&CARD.replace("46.00", "45.00")).contains("do not agree"));
}

#[test]
fn headings_give_signs_and_cheques_count_once_whether_or_not_they_are_repeated() {
    let expected = "6 rows, 2026-03-02 to 2026-03-21, 515 from 100 to 615";
    assert_eq!(summary(&read(SECTIONS).unwrap()), expected);
    let cheques = "03/09   Check 101                        200.00
03/14   Check 102                        100.00
03/21   Check 103                         20.00
03/17";
    assert_eq!(
        summary(&read(&SECTIONS.replace("03/17", cheques)).unwrap()),
        expected
    );
}

#[test]
fn balances_give_the_signs_of_lists_whose_headings_are_not_known() {
    let unknown = SECTIONS.replace("Deposits and additions", "Mapato");
    assert_eq!(
        rows(&read(&unknown).unwrap()),
        rows(&read(SECTIONS).unwrap())
    );
}

#[test]
fn a_card_owes_its_balance_and_its_undated_interest() {
    let statement = read(CARD).unwrap();
    assert_eq!(
        summary(&statement),
        "4 rows, 2026-01-16 to 2026-02-14, 60.7 from -120 to -59.3"
    );
    assert_eq!(statement.accounts[0].kind, Some(AccountKind::Card));
    let in_brackets = CARD.replace(" 120.00 CR", "(120.00)");
    assert_eq!(rows(&read(&in_brackets).unwrap()), rows(&statement));
}

#[test]
fn a_running_balance_gives_the_signs_of_a_list_that_is_newest_first() {
    let statement = read(
        "
Kontoauszug vom 31.03.2026
Anfangssaldo   1.000,00

Datum    Text               Betrag       Saldo
20.03.   Eschenhof           30,00    1.165,50
14.03.   Laternenwerk       200,00    1.195,50
03.03.   Nordtor              4,50      995,50",
    );
    let expected = "3 rows, 2026-03-03 to 2026-03-20, 165.5 from 1000 to 1165.5";
    assert_eq!(summary(&statement.unwrap()), expected);
}

#[test]
fn two_accounts_in_one_file_stay_apart() {
    let statement = read(
        "
Account number 11112222
Opening balance   10.00

Date         Description     Amount
2026-03-02   Alder            -4.00
2026-03-09   Birch            -1.00
Closing balance                5.00

Account number 33334444
Opening balance   700.00

Date         Description     Amount
2026-03-31   Interest          2.00
Closing balance              702.00",
    )
    .unwrap();
    let numbers = statement
        .accounts
        .iter()
        .map(|account| account.number.as_deref());
    assert_eq!(
        numbers.collect::<Vec<_>>(),
        [Some("11112222"), Some("33334444")]
    );
    assert_eq!(statement.accounts[1].net().to_string(), "2");
}

const UNCHECKED: &str = "
Date         Description     Amount
2026-03-02   Alder            -4.00
2026-03-09   Birch            -1.00
2026-03-10   Cedar            -7.00

Pending transactions
2026-03-11   Dogwood          -9.00";

#[test]
fn with_no_figures_it_says_so_and_leaves_out_what_is_pending() {
    let statement = read(UNCHECKED).unwrap();
    assert_eq!(summary(&statement), "3 rows, 2026-03-02 to 2026-03-10, -12");
    assert_eq!(statement.proof, None);
    assert!(statement.warnings[0].contains("no balances or totals"));
}

#[test]
fn with_no_signs_either_it_asks() {
    let unsigned = UNCHECKED.replace(" -", "  ");
    let Err(ReadError::Needs { questions, .. }) = read(&unsigned) else {
        panic!("it did not ask");
    };
    assert_eq!(questions[0].need, Need::Sign);
    let options = Options {
        positive_is: Some(PositiveIs::Spending),
        ..Options::default()
    };
    let answered = statements::read_pdf(&typed(&unsigned), &options).unwrap();
    assert_eq!(rows(&answered), rows(&read(UNCHECKED).unwrap()));
}

#[test]
fn shuffled_lines_never_panic_or_pass_off_a_wrong_sum() {
    let mut random = fastrand::Rng::with_seed(17);
    let mut lines: Vec<&str> = [DAILY_BALANCE, SECTIONS, CARD, UNCHECKED]
        .iter()
        .flat_map(|text| text.lines())
        .collect();
    for _ in 0..200 {
        random.shuffle(&mut lines);
        let Ok(statement) = read(&lines[..random.usize(1..30)].join("\n")) else {
            continue;
        };
        for account in &statement.accounts {
            if let (Some(opening), Some(closing)) =
                (account.opening_balance, account.closing_balance)
            {
                assert_eq!(opening + account.net(), closing);
            }
        }
    }
}

#[test]
fn dollars_are_not_taken_for_a_guessed_currency_without_that_sign() {
    let in_dollars = DAILY_BALANCE
        .replace("Opening balance   ", "Opening balance   $")
        .replace("Closing balance   ", "Closing balance   $");
    let one_purchase_abroad = DAILY_BALANCE.replace("Orchard Gym      ", "Orchard Gym $9.00");
    let options = Options {
        currency: Some("EUR".into()),
        is_currency_guessed: true,
        ..Options::default()
    };
    for (text, expected) in [(in_dollars, "USD"), (one_purchase_abroad, "EUR")] {
        let statement = statements::read_pdf(&typed(&text), &options).unwrap();
        assert_eq!(statement.accounts[0].currency.as_deref(), Some(expected));
    }
}
