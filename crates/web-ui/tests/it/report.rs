//! The Reports page. Today is 15 March 2026.

use std::collections::BTreeSet;

use ledger::TransactionType::{Expense, Income, Transfer};
use ledger::{Currency, Money, NewPart, NewTransaction, Tags, TransactionType};

use crate::support::{Member, Site};

const BY: [&str; 7] = [
    "category", "group", "payee", "tag", "account", "member", "time",
];

fn row(date: &str, kind: TransactionType, cents: i64, payee: &str) -> NewTransaction {
    NewTransaction {
        date: Some(date.parse().unwrap()),
        payee: payee.into(),
        account: "Joint".into(),
        ..NewTransaction::new(Money::new(cents, Currency::USD), kind)
    }
}

async fn log(site: &Site, owner: &Member, rows: &[NewTransaction]) {
    site.change(owner, async |draft| {
        rows.iter().try_for_each(|row| draft.log(row).map(drop))
    })
    .await;
}

/// With a refund, a transfer, a split, a row dated ahead, and names that are missing or awkward.
#[rustfmt::skip]
async fn household(site: &Site) -> Member {
    let owner = site.member("owner").await;
    let rows = [
        ("2025-03-01", Expense, 700, "Café & Co", "Dining", "Ana", ""),
        ("2025-03-16", Expense, 900, "Café & Co", "Dining", "Ana", ""),
        ("2026-02-01", Income, 80000, "Mill", "Salary", "Ana", ""),
        ("2026-02-15", Expense, 3000, "Market", "Groceries", "Ben", "work"),
        ("2026-02-16", Expense, 1100, "Market", "Groceries", "Ben", ""),
        ("2026-03-01", Income, 100000, "Mill", "Salary", "Ana", "work"),
        ("2026-03-02", Expense, 4000, "Café & Co", "Dining", "Ana", "İzmir, work"),
        ("2026-03-03", Expense, 2000, "CAFÉ & CO", "Dining", "ana", "izmir"),
        ("2026-03-04", Expense, -500, "Market", "Groceries", "Ben", ""),
        ("2026-03-05", Expense, 800, "", "", "", ""),
        ("2026-03-06", Expense, 200, "No payee", "Boat", "Unassigned", "Untagged"),
        ("2026-03-07", Transfer, -30000, "Savings", "", "Ana", "work"),
        ("2026-03-16", Expense, 99900, "Market", "Groceries", "Ben", ""),
    ];
    let rows = rows.map(|(date, kind, cents, payee, category, member, tags)| NewTransaction {
        category: category.into(),
        member: member.into(),
        tags: Tags::parse(tags),
        ..row(date, kind, cents, payee)
    });
    log(site, &owner, &rows).await;
    add_split(site, &owner).await;
    owner
}

async fn add_split(site: &Site, owner: &Member) {
    let part = |cents, category: &str| NewPart {
        amount: Some(Money::new(cents, Currency::USD)),
        category: category.into(),
        ..NewPart::default()
    };
    site.change(owner, async |draft| {
        let id = draft.log(&NewTransaction {
            account: "Card".into(),
            ..row("2026-03-15", Expense, 10000, "Market")
        })?;
        let parts = [part(7500, "Groceries"), part(2500, "Boat")];
        draft.split(id, &parts).await
    })
    .await;
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).expect(start);
    rest.split_once(end).expect(end).0
}

/// With single spaces in place of the tags.
fn words(html: &str) -> String {
    let texts = html
        .split('<')
        .map(|piece| piece.rsplit('>').next().unwrap());
    let words: Vec<&str> = texts.flat_map(str::split_whitespace).collect();
    words.join(" ").replace("&#38;", "&")
}

async fn summary(owner: &Member, query: &str) -> String {
    let page = owner.page(&format!("/reports?{query}")).await;
    words(between(&page, r#"<dl class="stats">"#, "</dl>"))
}

/// The lines of the download, without the header.
async fn table(owner: &Member, query: &str) -> Vec<String> {
    let csv = owner.page(&format!("/reports/table.csv?{query}")).await;
    csv.lines().skip(1).map(str::to_owned).collect()
}

/// Of the dollars that start the text.
fn cents(text: &str) -> i64 {
    let amount = text.split(' ').next().unwrap();
    amount.replace(['$', ',', '.'], "").parse().unwrap()
}

/// Follows each figure to its list, and compares it with the sum of the rows that are listed.
async fn check_figures(owner: &Member, query: &str) -> usize {
    let page = owner.page(&format!("/reports?{query}")).await;
    let links = page.split(r#"<a href="/transactions?"#).skip(1);
    let figures: BTreeSet<(&str, &str)> = links
        .map(|rest| rest.split_once("</a>").unwrap().0)
        .map(|link| link.split_once(r#"">"#).unwrap())
        .collect();
    for (filters, figure) in &figures {
        let path = format!("/transactions?{}", filters.replace("&#38;", "&"));
        let list = owner.page(&path).await;
        assert!(!list.contains(r#"class="pager""#), "{path} has more pages");
        let cells = list.split(r#"data-field="amount""#).skip(1);
        let flows = cells.map(|cell| cents(&words(between(cell, ">", "</td>"))));
        let flow: i64 = flows.sum();

        let figure = words(figure);
        if figure.ends_with('%') {
            let totals = words(between(&list, r#"<p id="totals">"#, "</p>"));
            let income = cents(totals.split_once("Income ").unwrap().1);
            let rate = 100.0 * flow as f64 / income as f64;
            assert_eq!(figure.replace(',', ""), format!("{rate:.1}%"), "{path}");
        } else if filters.starts_with("type=expense") {
            assert_eq!(cents(&figure), -flow, "{path}");
        } else {
            assert_eq!(cents(&figure), flow, "{path}");
        }
    }
    figures.len()
}

#[tokio::test]
async fn a_running_month_is_compared_with_the_same_days_of_an_earlier_one() {
    let site = Site::offline().await;
    let owner = household(&site).await;
    assert_eq!(
        summary(&owner, "period=this-month").await,
        "Income $1,000.00 was $800.00 Spending $165.00 was $30.00 \
         Saved $835.00 was $770.00 Savings rate 83.5% was 96.3%"
    );
    assert_eq!(
        summary(&owner, "period=this-month&compare=year").await,
        "Income $1,000.00 was $0.00 Spending $165.00 was $7.00 \
         Saved $835.00 was -$7.00 Savings rate 83.5% was –"
    );
    assert_eq!(
        summary(&owner, "period=this-month&group=food").await,
        "Spending $130.00 was $30.00"
    );
    // The two periods overlap, and March 2025 is in both.
    let spending = table(&owner, "period=all&compare=year&category=dining").await;
    assert_eq!(spending[0], r#""Dining",76.0,7.0,69.0,"USD""#);
}

#[tokio::test]
async fn every_way_to_split_comes_to_the_same_total() {
    let site = Site::offline().await;
    let owner = household(&site).await;
    for (by, expected) in [
        (
            "category",
            "Groceries 70, Dining 60, Boat 27, Uncategorized 8",
        ),
        ("group", "Food 130, Ungrouped 35"),
        ("payee", "Market 95, CAFÉ & CO 60, No payee 10"),
        ("tag", "Untagged 105, izmir 60, work 40"),
        ("account", "Card 100, Joint 65"),
        ("member", "Unassigned 110, Ana 60, Ben -5"),
    ] {
        let lines = table(&owner, &format!("period=this-month&compare=none&by={by}")).await;
        let lines = lines.join(", ").replace(r#".0,"USD""#, "");
        let lines = lines.replace("\",", " ").replace('"', "");
        assert_eq!(lines, format!("{expected}, Total 165"));
    }
    assert_eq!(
        table(&owner, "period=this-year&by=time").await,
        [
            r#""2026-01","2026-01-01","2026-01-31",0.0,0.0,0.0,"","USD""#,
            r#""2026-02","2026-02-01","2026-02-28",800.0,41.0,759.0,94.9,"USD""#,
            r#""2026-03","2026-03-01","2026-03-15",1000.0,165.0,835.0,83.5,"USD""#,
            r#""Total","2026-01-01","2026-03-15",1800.0,206.0,1594.0,88.6,"USD""#,
            r#""Compared with","2025-01-01","2025-03-15",0.0,7.0,-7.0,"","USD""#,
        ]
    );
}

#[tokio::test]
async fn every_figure_opens_the_rows_that_add_up_to_it() {
    let site = Site::offline().await;
    let owner = household(&site).await;
    for report in [
        "period=this-month&compare=year",
        "period=all&compare=year&type=income",
        "from=2026-02-16&to=2026-03-06&group=food",
        "period=this-year&tag=work",
        "period=this-year&member=Unassigned&account=joint",
    ] {
        for by in BY {
            let checked = check_figures(&owner, &format!("{report}&by={by}")).await;
            assert!(checked >= 2, "{report} by {by} has {checked} figures");
        }
    }
}

#[tokio::test]
async fn a_long_list_ends_with_the_rest_in_which_each_row_counts_once() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    let shops = (1..=34).map(|dollars| {
        let name = format!("Shop: {}", "x".repeat(dollars));
        NewTransaction {
            category: name.replace(':', ""),
            tags: Tags::parse(&name),
            ..row("2026-03-02", Expense, 100 * dollars as i64, &name)
        }
    });
    let with_two_small_tags = NewTransaction {
        tags: Tags::parse("one, two"),
        ..row("2026-03-03", Expense, 50, "")
    };
    let rows: Vec<_> = shops.chain([with_two_small_tags]).collect();
    log(&site, &owner, &rows).await;

    for (by, rest) in [
        ("payee", "5 other payees $10.50 Total $595.50"),
        ("category", "5 other categories $10.50 Total $595.50"),
        ("tag", "6 other tags $10.50 Total $595.50"),
    ] {
        let query = format!("period=this-month&by={by}");
        let page = owner.page(&format!("/reports?{query}")).await;
        assert_eq!(page.matches(r#"<th scope="row">"#).count(), 32);
        assert!(words(&page).contains(rest), "{}", words(&page));
        assert_eq!(check_figures(&owner, &query).await, 34);
        assert!(table(&owner, &query).await.len() >= 36);
    }
}

#[tokio::test]
async fn what_has_no_rate_or_lies_before_the_ledger_is_said() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    assert!(owner.page("/reports").await.contains("Nothing to report"));
    let in_yen = NewTransaction {
        amount: Money::new(1800, "JPY".parse().unwrap()),
        ..row("2026-03-03", Expense, 0, "Ramen")
    };
    let pay = |date| row(date, Income, 10000, "Mill");
    log(
        &site,
        &owner,
        &[pay("2026-02-03"), pay("2026-03-03"), in_yen],
    )
    .await;

    assert_eq!(
        summary(&owner, "period=this-month&compare=none").await,
        "Income $100.00 Spending $0.00 plus ¥1,800 not converted \
         Saved $100.00 less ¥1,800 not converted Savings rate –"
    );
    assert_eq!(
        table(&owner, "period=this-month&by=payee").await[0],
        r#""Ramen",0.0,"JPY 1800",0.0,"","","USD""#
    );
    for (period, lacks_rate, starts_early) in [
        ("this-month", true, false),
        ("last-month", false, false),
        ("this-year", true, true),
    ] {
        let page = words(&owner.page(&format!("/reports?period={period}")).await);
        assert_eq!(page.contains("no exchange rate"), lacks_rate, "{period}");
        assert_eq!(page.contains("start on Feb 3"), starts_early, "{period}");
    }
}

#[tokio::test]
async fn names_stay_text_on_the_page_and_in_a_spreadsheet() {
    let site = Site::offline().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-02", "3", "=1+1").await;
    owner.spend("2026-03-02", "2", "Deli;=1+1").await;
    owner.spend("2026-03-02", "1", "<b>\"Inn\"").await;
    let csv = owner.page("/reports/table.csv?by=payee").await;
    let expected = [
        "\u{feff}\"Payee\",\"Spending 2025-04-01 to 2026-03-15\",\"Currency\"",
        r#""'=1+1",3.0,"USD""#,
        r#""Deli;=1+1",2.0,"USD""#,
        r#""<b>""Inn""",1.0,"USD""#,
        r#""Total",6.0,"USD""#,
    ];
    assert_eq!(csv.lines().collect::<Vec<_>>(), expected);
    for query in ["by=payee", "payee=%3Cb%3E"] {
        let page = owner.page(&format!("/reports?{query}")).await;
        assert!(page.contains("&#60;b&#62;") && !page.contains("<b>"));
    }
}

#[tokio::test]
async fn a_bad_address_says_what_is_wrong() {
    let site = Site::offline().await;
    let owner = household(&site).await;
    for (query, problem) in [
        ("period=soon", "The period is one of: this-month,"),
        ("by=colour", "one of: category, group,"),
        ("compare=x", "one of: previous, year, none"),
        ("type=transfer", "expense or income"),
        ("from=2026-02-30", "is not a date"),
        ("from=2026-03-02&to=2026-03-01", "ends before it starts"),
        ("from=2026-03-16&to=2026-03-20", "has not begun"),
        ("from=0026-03-02", "Check the years"),
    ] {
        for path in ["/reports", "/reports/table.csv"] {
            let answer = owner.get(&format!("{path}?{query}")).await;
            assert!(answer.status.is_client_error(), "{path}?{query}");
            assert!(answer.text.contains(problem), "{query}: {}", answer.text);
        }
    }
    let longest = table(&owner, "from=1900-01-01&to=2199-12-31&by=time").await;
    assert_eq!(longest.len(), 128);
}
