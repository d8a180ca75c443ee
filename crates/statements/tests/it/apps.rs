//! Moving in from a finance app.

use crate::{listing, read};

#[test]
fn a_starting_balance_opens_the_account_that_it_names_wherever_it_is_listed() {
    let register = "Account,Date,Payee,Category,Outflow,Inflow
Everyday,2026-05-20,Dogear Books,Books,12.00,0.00
Plastic,2026-05-19,Copper Pot,Dining,8.00,0.00
Plastic,2026-05-01,Starting Balance,,90.00,0.00
Nest egg,2026-05-01,Starting Balance,,0.00,900.00
Everyday,2026-05-01,Starting Balance,,0.00,250.00";
    assert_eq!(
        listing(register),
        [
            "[Everyday 250]",
            "-12 Books",
            "[Plastic -90]",
            "-8 Dining",
            "[Nest egg]",
            "900 <>"
        ]
    );
    let newest_first = "Date,Payee,Amount
2026-05-20,Dogear Books,-12.00
2026-05-01,Starting Balance,250.00";
    assert_eq!(listing(newest_first), ["[250]", "-12"]);
}

#[test]
fn a_marked_total_and_its_parts_are_one_row() {
    for text in [
        "Date,Payee,Category,Amount
2026-05-20,Quayside,--Split--,-30.00
2026-05-20,Quayside,Food,-21.00
2026-05-20,Quayside,Soap,-9.00
2026-05-20,Copper Pot,Dining,-4.00",
        "Split,Date,Payee,Category,Amount
*,2026-05-20,Quayside,,-30.00
-,2026-05-20,Quayside,Food,-21.00
-,2026-05-20,Quayside,Soap,-9.00
,2026-05-20,Copper Pot,Dining,-4.00",
        "Date,Payee,Notes,Category,Amount,Split_Amount
2026-05-20,Quayside,(SPLIT INTO 2),,0,-30
2026-05-20,Quayside,(SPLIT 1 OF 2),Food,-21,0
2026-05-20,Quayside,(SPLIT 2 OF 2),Soap,-9,0
2026-05-20,Copper Pot,,Dining,-4,0",
        "Date,Payee,Category,Amount
2026-05-20,Quayside,SPLIT,-30.00
,,Food,-21.00
,,Soap,-9.00
2026-05-21,Copper Pot,Dining,-4.00",
    ] {
        assert_eq!(
            listing(text),
            ["[]", "-30 = -21 Food, -9 Soap", "-4 Dining"],
            "{text}"
        );
    }
}

#[test]
fn parts_with_no_total_all_count_even_if_they_add_up_by_chance() {
    let text = "Split,Date,Payee,Category,Memo,Amount
S,2026-05-20,Quayside,,Split (1/3),-20.00
S,2026-05-20,Quayside,Food,Split (2/3),-10.00
S,2026-05-20,Quayside,Soap,Split (3/3),-10.00";
    assert_eq!(listing(text), ["[]", "-20", "-10 Food", "-10 Soap"]);
}

#[test]
fn a_transfer_on_one_row_reaches_the_other_account_in_its_own_currency() {
    let text = "Date,Type,Account,Payee,Amount,Currency,To Account,To Amount,To Currency
2026-05-02,Expense,Everyday,Dogear Books,12.00,EUR,,,
2026-05-03,Income,Everyday,Orchard Ltd,500.00,EUR,,,
2026-05-04,Transfer,Everyday,,100.00,EUR,Travel,86.00,GBP";
    assert_eq!(
        listing(text),
        [
            "[Everyday EUR]",
            "-12",
            "500",
            "-100 <Travel>",
            "[Travel GBP]",
            "86 <Everyday>"
        ]
    );
}

#[test]
fn a_transfer_that_is_listed_on_both_sides_is_not_doubled() {
    for text in [
        "Date,Account,Payee,Amount,Transfer Account
2026-05-04,Everyday,Put by,-100.00,Nest egg
2026-05-04,Nest egg,Put by,100.00,Everyday
2026-05-05,Nest egg,Copper Pot,-4.00,",
        "Date,Account,Payee,Amount,Transfer Account
2026-05-02,Everyday,Put by,-100.00,Nest egg
2026-05-04,Nest egg,Put by,100.00,Everyday
2026-05-05,Nest egg,Copper Pot,-4.00,",
        "Date,Account,Payee,Category,Amount
2026-05-04,Everyday,Put by,[Nest egg],-100.00
2026-05-04,Nest egg,Everyday,,100.00
2026-05-05,Nest egg,Copper Pot,,-4.00",
        "Date,Account,Payee,Category,Amount
2026-05-04,Everyday,Put by,To 'Nest egg',-100.00
2026-05-04,Nest egg,Put by,From 'Everyday',100.00
2026-05-05,Nest egg,Copper Pot,,-4.00",
    ] {
        assert_eq!(
            listing(text),
            [
                "[Everyday]",
                "-100 <Nest egg>",
                "[Nest egg]",
                "100 <Everyday>",
                "-4"
            ],
            "{text}"
        );
    }
}

#[test]
fn a_flag_makes_a_transfer_and_a_method_of_payment_does_not() {
    let text = "Account,Date,Payee,Category,Amount,Payment type,Transfer
Everyday,2026-05-02,Elm Lettings,Rent,-600.00,Transfer,false
Everyday,2026-05-04,Put by,Other,-50.00,Cash,true";
    assert_eq!(listing(text), ["[Everyday]", "-600 Rent", "-50 <>"]);
}

#[test]
fn the_types_of_source_and_destination_say_which_accounts_are_the_users() {
    let text = "date,amount,currency_code,foreign_amount,foreign_currency_code,description,source_name,source_type,destination_name,destination_type,category
2026-05-01,-80.00,EUR,,,Start,Initial balance,Initial balance account,Everyday,Asset account,
2026-05-02,900.00,EUR,,,May,Orchard Ltd,Revenue account,Everyday,Asset account,Pay
2026-05-03,-12.00,EUR,-13.00,USD,Atlas,Everyday,Asset account,Dogear Books,Expense account,Books
2026-05-04,-100.00,EUR,-86.00,GBP,Trip,Everyday,Asset account,Travel,Asset account,";
    assert_eq!(
        listing(text),
        [
            "[Everyday EUR 80]",
            "900 Pay",
            "-12 Books",
            "-100 <Travel>",
            "[Travel GBP]",
            "86 <Everyday>"
        ]
    );
    let row = &read(text).unwrap().accounts[0].rows[1];
    assert_eq!([&row.payee, &row.note], ["Dogear Books", "Atlas"]);
}

#[test]
fn double_entry_gives_categories_splits_and_transfers() {
    let text = "Date,Transaction ID,Description,Commodity/Currency,Full Account Name,Amount Num.
2026-05-01,a1,Start,CURRENCY::EUR,Assets:Everyday,80.00
2026-05-01,a1,Start,CURRENCY::EUR,Equity:Opening Balances,-80.00
2026-05-02,b2,Orchard Ltd,CURRENCY::EUR,Income:Pay,-1000.00
,,,,Assets:Everyday,700.00
,,,,Expenses:Tax,200.00
,,,,Assets:Pension,100.00
2026-05-03,c3,Dogear Books,CURRENCY::EUR,Assets:Everyday,-12.00
,,,,Expenses:Fun:Books,12.00";
    assert_eq!(
        listing(text),
        [
            "[Assets:Everyday EUR 80]",
            "700 = 1000 Pay, -200 Tax, -100 <Assets:Pension>",
            "-12 Fun:Books",
            "[Assets:Pension EUR]",
            "100 <Assets:Everyday>"
        ]
    );
}

#[test]
fn an_export_with_typed_sides_keeps_its_tags() {
    let text = "date,amount,description,source_name,source_type,destination_name,destination_type,category,tags
2026-05-03,-12.00,Atlas,Everyday,Asset account,Dogear Books,Expense account,Books,\"trip,gift\"";
    assert_eq!(
        read(text).unwrap().accounts[0].rows[0].tags,
        ["trip", "gift"]
    );
}

const JOURNAL: &str = "Date,Transaction ID,Description,Commodity/Currency,Full Account Name,Amount With Sym,Amount Num.,Value Num.
2026-05-02,a1,Orchard Ltd,CURRENCY::USD,Assets:Everyday,$900.00,900.00,900.00
,,,,Income:Pay,-$900.00,-900.00,-900.00
2026-05-03,b2,Dogear Books,CURRENCY::USD,Assets:Everyday,-$12.00,-12.00,-12.00
,,,,Expenses:Books,$12.00,12.00,12.00
2026-05-04,c3,Odd one,CURRENCY::USD,";

#[test]
fn one_odd_transaction_does_not_make_accounts_of_a_journals_categories() {
    let check = |postings: &[&str], expected: &[&str]| {
        let listed = listing(&format!("{JOURNAL}{}", postings.join("\n,,,,")));
        assert_eq!(
            listed[..3],
            ["[Assets:Everyday USD]", "900 Pay", "-12 Books"]
        );
        assert_eq!(listed[3..], *expected);
    };
    check(
        &[
            "Plastic,-$5.00,-5.00,-5.00",
            "Expenses:Gifts,$5.00,5.00,5.00",
        ],
        &["[Plastic USD]", "-5 Gifts"],
    );
    check(
        &[
            "Expenses:Books,-$5.00,-5.00,-5.00",
            "Expenses:Gifts,$5.00,5.00,5.00",
        ],
        &["[Between categories USD]", "5 Books", "-5 Gifts"],
    );
    let paid = "Assets:Everyday,-$100.00,-100.00,-100.00";
    check(
        &["Assets:Fund,2 FUND,2.00,100.00", paid],
        &[
            "-100 <Assets:Fund>",
            "[Assets:Fund USD]",
            "100 <Assets:Everyday>",
        ],
    );
    check(
        &[
            "Assets:Travel,€90.00,90.00,100.00",
            paid,
            "Trading:CURRENCY:EUR,-€90.00,-90.00,-100.00",
            "Trading:CURRENCY:USD,$100.00,100.00,100.00",
        ],
        &[
            "-100 <Assets:Travel>",
            "[Assets:Travel EUR]",
            "90 <Assets:Everyday>",
        ],
    );
    check(
        &[
            "Assets:Travel,-€9.00,-9.00,-10.00",
            "Expenses:Gifts,$10.00,10.00,10.00",
        ],
        &["[Assets:Travel EUR]", "-9 Gifts"],
    );
}

#[test]
fn a_journal_with_a_transaction_that_does_not_balance_is_refused() {
    let postings = "Assets:Everyday,-$100.00,-100.00,-100.00\n,,,,Assets:Fund,2 FUND,2.00,2.00";
    let refusal = read(format!("{JOURNAL}{postings}")).unwrap_err();
    assert!(
        matches!(refusal, statements::ReadError::BadLine { line: 6, .. }),
        "{refusal}"
    );
}
