use crate::support::*;

#[tokio::test]
async fn a_card_payment_is_a_transfer_alone_and_linked_in_either_order() {
    let checking = csv(&[
        "2026-01-20,BANKCO EPAY 8812,-80.00",
        "2026-01-21,Dogear Books,-9.00",
    ]);
    let card = csv(&[
        "2026-01-05,Ninepin Lanes,-80.00",
        "2026-01-22,PAYMENT THANK YOU,80.00",
    ]);
    let a = Books::new().await;
    let b = Books::new().await;
    a.import("Visa", &card).await;
    assert_eq!(a.totals().await, json!([80.0, 0.0]));
    assert_eq!(a.import("Main", &checking).await.transfers, 1);
    assert_eq!(a.totals().await, json!([89.0, 0.0]));
    b.import("Main", &checking).await;
    b.import("Visa", &card).await;
    assert_eq!(a.contents().await, b.contents().await);
}

#[tokio::test]
async fn weaker_pairs_are_only_suggested_and_a_coincidence_not_at_all() {
    let books = Books::new().await;
    let out = [
        "2026-01-05,Online transfer,-100.00",
        "2026-01-06,Online transfer,-100.00",
        "2026-01-15,Ref 5531,-70.00",
        "2026-01-25,Alder Court rent,-900.00",
    ];
    books.import("Main", &csv(&out)).await;
    let inflows = [
        "2026-01-06,Transfer,100.00",
        "2026-01-16,Ref 9920,70.00",
        "2026-01-25,Payroll,900.00",
    ];
    let report = books.import("Joint", &csv(&inflows)).await;
    let offers: Vec<_> = report
        .offers
        .iter()
        .map(|o| (o.row.flow.minor, o.taken))
        .collect();
    assert_eq!(offers, [(10000, false), (7000, false)]);

    let pairs = books.suggestions().await.transfers;
    assert_eq!(
        Vec::from_iter(pairs.iter().map(|pair| pair.first.flow)),
        [-7000, -10000]
    );
    books
        .change(async |d| d.link(pairs[0].first.id, pairs[0].second.id).await)
        .await;
    assert_eq!(books.suggestions().await.transfers.len(), 1);
}

#[tokio::test]
async fn the_users_own_name_on_both_sides_is_a_transfer_and_no_refund() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-01-05,Account Holder,-100.00"]))
        .await;
    let report = books
        .import("Savings", &csv(&["2026-01-06,Account Holder,100.00"]))
        .await;
    assert_eq!((report.transfers, report.refunds), (1, 0));
}

#[tokio::test]
async fn a_transfer_between_currencies_implies_a_rate_only_when_the_rows_are_tied() {
    let books = Books::new().await;
    let out = [
        "2026-01-05,Converted to EUR,-110.00",
        "2026-02-05,Transfer to landlord,-50.00",
    ];
    books.import("Main", &csv(&out)).await;
    let inflows = [
        "2026-01-06,Transfer in,100.00",
        "2026-01-09,Saffron Porch,-10.00",
        "2026-02-05,Transfer from a tenant,900.00",
    ];
    let euros = Options {
        currency: Some(Currency::EUR),
        ..into("Abroad")
    };
    assert_eq!(books.import_with(&csv(&inflows), &euros).await.transfers, 1);
    assert_eq!(books.totals().await, json!([61.0, 990.0]));
}

#[tokio::test]
async fn undoing_the_earlier_side_of_a_link_leaves_the_other_as_it_would_be_alone() {
    let books = Books::new().await;
    let alone = Books::new().await;
    let saved = csv(&["2026-01-06,Deposit,100.00"]);
    let first = books
        .import("Main", &csv(&["2026-01-05,Standing order,-100.00"]))
        .await;
    assert_eq!(books.import("Savings", &saved).await.transfers, 1);
    books.undo(first.change.unwrap()).await.unwrap();
    alone.import("Savings", &saved).await;
    assert_eq!(books.contents().await, alone.contents().await);
}

#[tokio::test]
async fn the_ecbs_rates_come_through_the_same_door() {
    let books = Books::new().await;
    books
        .import("Main", &csv(&["2026-01-09,Kiosk,-1.00"]))
        .await;
    let yen = Options {
        currency: Some(Currency::JPY),
        ..into("Tokyo")
    };
    books
        .import_with(&csv(&["2026-01-09,Noodle Lantern,-1600"]), &yen)
        .await;
    let rates = "Date,USD,JPY,CYP,\n2026-01-08,1.10,160.00,N/A,\n";
    assert_eq!(books.import_with(rates, &Options::default()).await.rates, 2);
    assert_eq!(books.totals().await, json!([12.0, 0.0]));
    assert_eq!(
        books.import_with(rates, &Options::default()).await.change,
        None
    );
}

#[tokio::test]
async fn a_card_bill_is_no_spending_or_income_however_either_bank_words_it() {
    let books = Books::new().await;
    let checking = [
        "2026-01-03,AMEX EPAYMENT ACH PMT M1234,-101.00",
        "2026-01-04,Payment to Chase card ending in 1234,-102.00",
        "2026-01-05,CAPITAL ONE CRCARDPMT,-103.00",
        "2026-01-06,AMAZON STORE CARD PAYMENT,-104.00",
        "2026-01-07,COSTCO CITI AUTOPAY,-105.00",
        "2026-01-08,Online Transfer to SAV ...5678,-106.00",
        "2026-01-09,CARD PAYMENT TO DISCOVER CARS,-1.00",
        "2026-01-10,NETFLIX AUTOPAY,-2.00",
        "2026-01-11,STORE CARD LATE FEE,-4.00",
    ];
    books.import("Main", &csv(&checking)).await;
    let card = [
        "2026-01-07,TARGET PAYMENT THANKS,105.00",
        "2026-01-12,DIRECTPAY FULL BALANCE,202.00",
        "2026-01-13,RETURNED PAYMENT,-202.00",
        "2026-01-14,BALANCE TRANSFER,-500.00",
        "2026-01-15,RETURNED PAYMENT FEE,-8.00",
        "2026-01-16,BALANCE TRANSFER FEE,-16.00",
        "2026-01-17,THANKYOU REWARDS,25.00",
    ];
    assert_eq!(books.import("Visa", &csv(&card)).await.transfers, 1);
    assert_eq!(books.totals().await, json!([31.0, 25.0]));
}

#[tokio::test]
async fn equal_amounts_with_two_other_parties_are_not_linked() {
    let books = Books::new().await;
    let out = [
        "2026-01-05,Ninepin Lanes,-50.00",
        "2026-01-12,Main Street Barber,-30.00",
        "2026-01-19,VISA PURCHASE Dogear Books,-44.00",
        "2026-01-26,Harbor savings,-70.00",
    ];
    books.import("Main", &csv(&out)).await;
    let saved = [
        "2026-01-06,Gift from Grandma,50.00",
        "2026-01-26,Quayside Bank,70.00",
    ];
    assert_eq!(books.import("Savings", &csv(&saved)).await.transfers, 1);
    let card = [
        "2026-01-13,Parcelbird Main Depot,30.00",
        "2026-01-20,Thread & Thimble,44.00",
    ];
    assert_eq!(books.import("Visa", &csv(&card)).await.transfers, 0);
    // The card's two credits are refunds.
    assert_eq!(books.totals().await, json!([50.0, 50.0]));
}

#[tokio::test]
async fn the_rate_that_a_link_implied_goes_with_either_side() {
    const RATES: &str = "SELECT rate, source FROM rates WHERE quote = 'USD'";
    let books = Books::new().await;
    books
        .import_with(
            "Date,USD,JPY,\n2026-01-05,1.12,160.00,\n",
            &Options::default(),
        )
        .await;
    let first = books
        .import("Main", &csv(&["2026-01-05,Converted to EUR,-110.00"]))
        .await;
    let euros = Options {
        currency: Some(Currency::EUR),
        ..into("Abroad")
    };
    let second = books
        .import_with(&csv(&["2026-01-06,Transfer in,100.00"]), &euros)
        .await;
    assert_eq!(books.rows(RATES).await, json!([[1.1, "transfer"]]));
    books.undo(first.change.unwrap()).await.unwrap();
    assert_eq!(books.rows(RATES).await, json!([]));
    books.undo(second.change.unwrap()).await.unwrap();
    assert_eq!(books.rows(RATES).await, json!([[1.12, "ecb"]]));
}

#[tokio::test]
async fn a_refund_from_a_shop_with_payment_in_its_name_is_no_card_bill() {
    let books = Books::new().await;
    let bought = [
        "2026-01-05,BRIGHT PAYMENT SYSTEMS,-60.00",
        "2026-01-06,THIMBLE,-90.00",
    ];
    books.import("Visa", &csv(&bought)).await;
    let back = [
        "2026-01-20,BRIGHT PAYMENT SYSTEMS,25.00",
        "2026-01-21,THIMBLE PAYMENT,50.00",
        "2026-01-22,ONLINE PAYMENT,40.00",
    ];
    assert_eq!(books.import("Visa", &csv(&back)).await.refunds, 1);
    assert_eq!(books.totals().await, json!([125.0, 0.0]));
}

#[tokio::test]
async fn a_payment_to_a_person_is_only_suggested_for_an_equal_deposit() {
    let books = Books::new().await;
    let out = [
        "2026-01-02,ZELLE PAYMENT TO THE NEIGHBOUR,-10.00",
        "2026-01-09,Zelle transfer to the sitter,-20.00",
        "2026-01-16,Payment to the gardener,-30.00",
        "2026-01-23,ZELLE PAYMENT TO ACCOUNT HOLDER,-40.00",
    ];
    books.import("Main", &csv(&out)).await;
    let saved = [
        "2026-01-02,Deposit,10.00",
        "2026-01-09,Transfer,20.00",
        "2026-01-16,Deposit,30.00",
        "2026-01-23,ZELLE FROM ACCOUNT HOLDER,40.00",
    ];
    let report = books.import("Savings", &csv(&saved)).await;
    let mut offers: Vec<_> = report
        .offers
        .iter()
        .map(|o| (o.row.flow.minor, o.taken))
        .collect();
    offers.sort_unstable();
    assert_eq!(
        offers,
        [(1000, false), (2000, false), (3000, false), (4000, true)]
    );
}
