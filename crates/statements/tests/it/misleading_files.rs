//! Files whose signs, currencies, parties or accounts are not what they first seem.

use statements::{AccountKind, ReadError};

use crate::{listing, read, summary};

/// A statement in dollars. Each row is a type, an amount and then the name with any other tags.
fn ofx(rows: &[(&str, &str, &str)], balance: &str) -> String {
    let mut text = String::from("<OFX><STMTRS><CURDEF>USD<BANKTRANLIST>\n");
    for (kind, amount, name) in rows {
        text += &format!(
            "<STMTTRN><TRNTYPE>{kind}<DTPOSTED>20260504<TRNAMT>{amount}<NAME>{name}</STMTTRN>\n"
        );
    }
    text + &format!("</BANKTRANLIST><LEDGERBAL><BALAMT>{balance}<DTASOF>20260531</STMTRS></OFX>")
}

fn amounts(text: &str) -> Vec<String> {
    let accounts = read(text).unwrap().accounts;
    assert_eq!(accounts.len(), 1);
    let rows = accounts[0].rows.iter();
    rows.map(|row| row.amount.to_string()).collect()
}

#[test]
fn a_foreign_ofx_row_is_converted_unless_it_already_is() {
    let tagged = "Inn<CURRENCY><CURRATE>1.255<CURSYM>GBP</CURRENCY>";
    let original = tagged.replace("CURRENCY", "ORIGCURRENCY");
    let with_memo = tagged.replace("Inn", "Inn<MEMO>GBP 20.00");
    for (name, balance, expected) in [
        (tagged, "-36.50", "-31.5"),
        (tagged, "400.00", "-31.5"),
        (tagged, "-30.10", "-25.1"),
        (&original, "400.00", "-25.1"),
        (&with_memo, "400.00", "-25.1"),
    ] {
        let text = ofx(
            &[("DEBIT", "-25.10", name), ("DEBIT", "-5.00", "Kiosk")],
            balance,
        );
        assert_eq!(amounts(&text), [expected, "-5"], "{name} {balance}");
    }
}

#[test]
fn ofx_types_decide_only_where_the_signs_cannot_be_right() {
    let check = |rows: &[(&str, &str, &str)], expected: &[&str]| {
        assert_eq!(amounts(&ofx(rows, "0")), expected, "{rows:?}");
    };
    check(
        &[("POS", "12", "Kiosk"), ("DEP", "40", "Orchard")],
        &["-12", "40"],
    );
    check(
        &[("POS", "12", "Kiosk refund"), ("DEP", "40", "Orchard")],
        &["12", "40"],
    );
    check(
        &[("DEBIT", "-12", "Kiosk"), ("CREDIT", "-40", "Payroll")],
        &["-12", "40"],
    );
    check(
        &[("DEBIT", "-12", "Kiosk"), ("CREDIT", "-40", "Inn")],
        &["-12", "-40"],
    );
    check(
        &[("DEBIT", "12", "Kiosk refund"), ("CREDIT", "-40", "Inn")],
        &["12", "-40"],
    );
    check(
        &[
            ("DEBIT", "12", "Kiosk"),
            ("CREDIT", "40", "Orchard"),
            ("CREDIT", "-40", "Orchard"),
        ],
        &["-12", "40", "-40"],
    );
}

#[test]
fn ofx_dates_may_have_six_digits() {
    let text = ofx(&[("DEBIT", "-12", "Kiosk")], "8").replace(">2026", ">26");
    assert_eq!(
        summary(&read(text).unwrap()),
        "1 rows, 2026-05-04 to 2026-05-04, -12 USD from 20 to 8"
    );
}

#[test]
fn the_payee_is_the_shop_and_not_its_payment_processor() {
    let camt = r#"<Document><BkToCstmrStmt><Stmt><Ntry><Amt Ccy="EUR">9</Amt>
<CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2026-05-04</Dt></BookgDt><NtryDtls><TxDtls><RltdPties>
<Cdtr><Nm>Paygate</Nm></Cdtr><UltmtCdtr><Nm>Dogear Books</Nm></UltmtCdtr>
</RltdPties></TxDtls></NtryDtls></Ntry></Stmt></BkToCstmrStmt></Document>"#;
    assert_eq!(
        read(camt).unwrap().accounts[0].rows[0].payee,
        "Dogear Books"
    );

    for (code, payee) in [("105", "Dogear Books"), ("116", "Holder")] {
        let mt940 = format!(
            ":20:A\n:25:1/2\n:60F:C260501EUR10,\n:61:260504D9,NMSCNONREF\n\
             :86:{code}?20SVWZ+Order 7?21ABWA+Dogear Books?22ABWE+Holder?32Paygate\n\
             :62F:C260504EUR1,\n"
        );
        let row = &read(mt940).unwrap().accounts[0].rows[0];
        assert_eq!([&row.payee, &row.note], [payee, "Order 7"]);
    }
}

#[test]
fn a_refund_marked_neither_in_nor_out_is_money_in_unless_its_purchase_was_left_out() {
    let text = "交易时间,交易分类,交易对方,收/支,金额,交易状态
2026-05-06 10:00:00,退款,青松书店,不计收支,8.00,退款成功
2026-05-05 10:00:00,退款,白云茶馆,不计收支,15.00,退款成功
2026-05-04 10:00:00,投资理财,零钱罐,不计收支,99.00,交易成功
2026-05-03 10:00:00,餐饮美食,白云茶馆,支出,15.00,交易关闭
2026-05-02 10:00:00,文化休闲,青松书店,支出,30.00,交易成功";
    assert_eq!(amounts(text), ["8", "-30"]);
}

#[test]
fn a_card_month_with_more_credits_than_purchases_keeps_its_signs() {
    let text = "Date,Description,Amount
2026-05-02,DOGEAR BOOKS,30.00
2026-05-09,DOGEAR BOOKS,-12.00
2026-05-18,ONLINE PAYMENT - THANK YOU,-200.00";
    assert_eq!(amounts(text), ["-30", "12", "200"]);
    assert_eq!(
        read(text).unwrap().accounts[0].kind,
        Some(AccountKind::Card)
    );

    let only_payments = text.replace("DOGEAR BOOKS,-12", "AUTOPAY PAYMENT,-12");
    assert!(matches!(read(only_payments), Err(ReadError::Needs { .. })));
}

#[test]
fn two_cardholders_on_one_bill_are_one_account() {
    for holder in ["Card Member", "Cardholder", "Purchased By"] {
        let text = format!(
            "Date,{holder},Account #,Description,Amount
2026-05-02,ANA OAK,-70011,DOGEAR BOOKS,30.00
2026-05-03,BEN OAK,-70029,COPPER POT,8.00
2026-05-04,BEN OAK,-70029,PIER KIOSK,2.00
2026-05-18,ANA OAK,-70011,PAYMENT - THANK YOU,-25.00"
        );
        assert_eq!(listing(&text), ["[]", "-30", "-8", "-2", "25"], "{holder}");
    }
}

#[test]
fn a_cards_interest_is_spent_where_spending_is_positive() {
    let card = |rows: &[(&str, &str, &str)]| amounts(&ofx(rows, "0").replace("STMTRS", "CCSTMTRS"));
    let purchase = ("DEBIT", "20.00", "Deli");
    let interest = ("INT", "7.00", "Interest");
    let turned = [
        purchase,
        interest,
        ("OTHER", "9.00", "Kiosk"),
        ("CREDIT", "-50.00", "Payment"),
    ];
    assert_eq!(card(&turned), ["-20", "-7", "-9", "50"]);
    assert_eq!(card(&[purchase, interest]), ["-20", "-7"]);
    assert_eq!(amounts(&ofx(&[purchase, interest], "0")), ["-20", "7"]);
}
