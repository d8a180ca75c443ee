//! The Transactions and Activity pages and the ledger's settings, over HTTP.

use serde_json::{Value, json};

use crate::support::{Client, Install, Server};

pub struct Site {
    pub install: Install,
    pub client: Client,
    server: Server,
}

impl Site {
    pub async fn new() -> Self {
        let install = Install::new().await;
        let server = install.serve().await;
        Self {
            client: install.session(&server, "owner").await,
            install,
            server,
        }
    }

    pub async fn save(&self, path: &str, fields: &[(&str, &str)]) {
        let response = self.client.form(path, fields).await;
        assert_eq!(
            response.status(),
            200,
            "{path}: {}",
            response.text().await.unwrap()
        );
    }

    async fn refusal(&self, path: &str, fields: &[(&str, &str)]) -> String {
        let response = self.client.form(path, fields).await;
        assert!(
            response.status().is_client_error(),
            "{path} took {fields:?}"
        );
        response.json::<Value>().await.unwrap()["message"]
            .as_str()
            .unwrap()
            .into()
    }

    async fn delete(&self, path: &str) {
        let response = self
            .client
            .request(reqwest::Method::DELETE, path)
            .send()
            .await
            .unwrap();
        assert_eq!(
            response.status(),
            200,
            "{path}: {}",
            response.text().await.unwrap()
        );
    }

    pub async fn account(&self, name: &str, kind: &str, currency: &str, opening: &str) {
        let fields = [
            ("name", name),
            ("kind", kind),
            ("currency", currency),
            ("opening_balance", opening),
        ];
        self.save("/settings/accounts", &fields).await;
    }

    /// An expense on 10 March 2026 unless `more` says otherwise. Gives the newest id.
    pub async fn add(&self, payee: &str, amount: &str, more: &[(&str, &str)]) -> String {
        let usual = [
            ("payee", payee),
            ("amount", amount),
            ("type", "expense"),
            ("date", "2026-03-10"),
        ];
        self.save("/transactions/new", &[&usual, more].concat())
            .await;
        self.one("SELECT MAX(transaction_id) FROM transactions")
            .await
    }

    async fn one(&self, query: &str) -> String {
        self.install.rows(query).await[0][0].to_string()
    }

    /// The hidden field of the form at `path`.
    async fn was(&self, path: &str) -> String {
        between(&self.client.page(path).await, r#"name="was" value=""#, "\"").replace("&#34;", "\"")
    }

    /// Each part is an amount, a category and a note.
    pub async fn split(&self, id: &str, parts: &[[&str; 3]]) -> reqwest::Response {
        let path = format!("/transactions/{id}/split");
        let was = self.was(&path).await;
        let mut fields = vec![("was", was.as_str())];
        for [amount, category, note] in parts {
            fields.extend([("amount", *amount), ("category", category), ("note", note)]);
            fields.push(("type", "expense"));
        }
        self.client.form(&path, &fields).await
    }

    async fn totals(&self, filters: &str) -> String {
        let page = self.client.page(&format!("/transactions?{filters}")).await;
        words(between(&page, r#"<p id="totals">"#, "</p>"))
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text
        .split_once(start)
        .unwrap_or_else(|| panic!("no {start} in {text}"));
    rest.split(end).next().unwrap()
}

fn words(html: &str) -> String {
    let texts = html
        .split('<')
        .map(|piece| piece.rsplit('>').next().unwrap());
    texts
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

#[tokio::test]
async fn totals_agree_with_bursar_sql_under_every_filter() {
    let site = Site::new().await;
    site.install.run(&["sample-data"]).await;
    let pick = "SELECT month, account, category, payee, date, transaction_id FROM transactions \
                WHERE type = 'expense' AND category_id > 0 ORDER BY date LIMIT 1 OFFSET 300";
    let row = site.install.rows(pick).await[0].take();
    let text = |index: usize| {
        row[index]
            .as_str()
            .map_or(row[index].to_string(), String::from)
    };
    let filters = [
        ("q", String::new(), "'' ="),
        ("month", text(0), "month ="),
        ("account", text(1), "account ="),
        ("category", text(2), "category ="),
        ("payee", text(3), "payee ="),
        ("from", text(4), "date >="),
        ("to", text(4), "date <="),
        ("ids", text(5), "transaction_id ="),
        ("type", "income".into(), "type ="),
    ];
    for (name, value, test) in filters {
        let query = format!(
            "SELECT COUNT(DISTINCT transaction_id), SUM(amount) FILTER (WHERE type = 'expense'), \
             SUM(amount) FILTER (WHERE type = 'income') FROM transactions WHERE {test} '{}'",
            value.replace('\'', "''")
        );
        let expected = site.install.rows(&query).await[0].take();
        let value: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        let shown = site
            .totals(&format!("{name}={value}"))
            .await
            .replace([',', '$'], "");
        assert!(
            shown.starts_with(&format!("{} transaction", expected[0])),
            "{name}: {shown}"
        );
        for (label, sum) in [("Spent ", &expected[1]), ("Income ", &expected[2])] {
            let figure = shown
                .contains(label)
                .then(|| between(&shown, label, " ").parse().unwrap());
            assert_eq!(figure, sum.as_f64(), "{name}: {shown}");
        }
    }
}

#[tokio::test]
async fn the_pages_of_the_list_hold_every_transaction_once() {
    let site = Site::new().await;
    site.install.run(&["sample-data"]).await;
    let query = "SELECT DISTINCT transaction_id FROM transactions WHERE type = 'transfer' \
                 ORDER BY date DESC, transaction_id DESC";
    let expected = site.install.rows(query).await;
    let pages = expected.as_array().unwrap().len().div_ceil(50);
    assert!(pages > 1);
    let mut listed = Vec::new();
    for number in (1..pages).chain([9999]) {
        let page = site
            .client
            .page(&format!("/transactions?type=transfer&page={number}"))
            .await;
        let ids = page
            .split(r#"<tr id="row-"#)
            .skip(1)
            .map(|row| between(row, "", "\""));
        listed.extend(ids.map(|id| [id.parse::<i64>().unwrap()]));
    }
    assert_eq!(json!(listed), expected);
}

#[tokio::test]
async fn search_ignores_case_and_accents_and_finds_amounts() {
    let site = Site::new().await;
    site.add("Café Ærø", "4.20", &[("note", "100% oat")]).await;
    site.add("ПЕКАРНЯ", "1,234.56", &[]).await;
    let id = site.add("Market", "84.20", &[]).await;
    site.split(&id, &[["60", "Food", ""], ["", "Home", ""]])
        .await;
    for (search, found) in [
        ("CAFE+ærø", "1 transaction Spent $4.20"),
        ("oat+4.2", "1 transaction Spent $4.20"),
        ("%25", "1 transaction Spent $4.20"),
        ("пекарня", "1 transaction Spent $1,234.56"),
        ("$1,234.56", "1 transaction Spent $1,234.56"),
        ("1234", "1 transaction Spent $1,234.56"),
        ("84.20", "1 transaction Spent $84.20"),
        ("24.20", "1 transaction Spent $24.20"),
        ("1234.57", "0 transactions"),
        ("_", "0 transactions"),
    ] {
        assert_eq!(site.totals(&format!("q={search}")).await, found, "{search}");
    }
    for bad in ["from=soon", "month=2026-13", "type=gift", "ids=1,x"] {
        assert_eq!(
            site.client
                .get(&format!("/transactions?{bad}"))
                .await
                .status(),
            422,
            "{bad}"
        );
    }
}

#[tokio::test]
async fn rows_with_no_rate_stand_beside_the_total_until_one_is_added() {
    let site = Site::new().await;
    site.add("Bakery", "5", &[]).await;
    site.add("Ramen", "1800", &[("currency", "JPY")]).await;
    assert_eq!(
        site.totals("").await,
        "2 transactions Spent $5.00 plus ¥1,800 not converted"
    );
    let accounts = words(&site.client.page("/settings/accounts").await);
    assert!(
        accounts.contains("-$5.00 plus -¥1,800 not converted"),
        "{accounts}"
    );
    assert!(
        site.client
            .page("/settings/rates")
            .await
            .contains("Amounts in JPY have no rate")
    );

    let rate = |value| {
        [
            ("base", "USD"),
            ("quote", "JPY"),
            ("value", value),
            ("date", "2026-03-01"),
        ]
    };
    assert!(
        site.refusal("/settings/rates", &rate("1,500"))
            .await
            .contains("two ways")
    );
    site.save("/settings/rates", &rate("150")).await;
    assert_eq!(site.totals("").await, "2 transactions Spent $17.00");
}

#[tokio::test]
async fn a_stale_form_keeps_newer_changes_and_refuses_to_overwrite_one() {
    let site = Site::new().await;
    let path = format!("/transactions/{}", site.add("Bakery", "5", &[]).await);
    let was = site.was(&path).await;
    let form = |payee, amount| [("was", was.as_str()), ("payee", payee), ("amount", amount)];
    site.save(&path, &form("Bakery", "6.50")).await;
    site.save(&path, &form("Baker", "5.00")).await;
    assert!(
        site.refusal(&path, &form("Bakery", "7"))
            .await
            .contains("amount was changed elsewhere")
    );
    let rows = site
        .install
        .rows("SELECT payee, amount FROM transactions")
        .await;
    assert_eq!(rows, json!([["Baker", 6.5]]));
}

#[tokio::test]
async fn the_type_gives_the_direction_and_amounts_follow_the_locale() {
    let site = Site::new().await;
    site.save(
        "/settings/profile",
        &[
            ("currency", "USD"),
            ("locale", "de-DE"),
            ("time_zone", "UTC"),
        ],
    )
    .await;
    let path = format!("/transactions/{}", site.add("Laden", "1.500", &[]).await);
    for (way, expected) in [
        ("refund", json!([["expense", -1500, 1500]])),
        ("income", json!([["income", 1500, 1500]])),
        ("transfer-out", json!([["transfer", -1500, -1500]])),
    ] {
        site.save(&path, &[("was", &site.was(&path).await), ("type", way)])
            .await;
        assert_eq!(
            site.install
                .rows("SELECT type, amount, flow FROM transactions")
                .await,
            expected
        );
    }
    let signed = [("was", &*site.was(&path).await), ("amount", "-3")];
    assert!(
        site.refusal(&path, &signed)
            .await
            .contains("without a sign")
    );
}

#[tokio::test]
async fn a_transfer_is_added_as_two_linked_rows_and_can_be_unlinked_and_linked_again() {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "500").await;
    site.account("Euro", "savings", "EUR", "").await;
    let transfer = [
        ("type", "transfer-out"),
        ("account", "Main"),
        ("other_account", "Euro"),
    ];
    let lacking = [&transfer[..], &[("amount", "110"), ("date", "2026-03-10")]].concat();
    assert!(
        site.refusal("/transactions/new", &lacking)
            .await
            .contains("Euro is in EUR")
    );
    let id = site
        .add(
            "",
            "110",
            &[&transfer[..], &[("other_amount", "100")]].concat(),
        )
        .await;
    assert_eq!(site.totals("").await, "2 transactions");
    let balances = site
        .install
        .rows("SELECT name, balance FROM accounts ORDER BY 1")
        .await;
    assert_eq!(balances, json!([["Euro", 100], ["Main", 390]]));

    let path = format!("/transactions/{id}/link");
    site.delete(&path).await;
    assert!(site.totals("").await.contains("Spent $110.00"));
    site.save(
        between(&site.client.page(&path).await, "hx-post=\"", "\""),
        &[],
    )
    .await;
    assert_eq!(site.totals("").await, "2 transactions");
}

#[tokio::test]
async fn a_split_must_add_up_and_a_filter_counts_only_its_matching_parts() {
    let site = Site::new().await;
    let id = site.add("Market", "50", &[]).await;
    let over = site
        .split(&id, &[["30", "Food", ""], ["25", "Home", ""]])
        .await;
    assert!(
        over.text()
            .await
            .unwrap()
            .contains("$5.00 more than the transaction")
    );
    site.split(&id, &[["30", "Food", ""], ["", "Home", ""]])
        .await;
    assert_eq!(
        site.totals("category=home").await,
        "1 transaction Spent $20.00"
    );

    let everything = |count| {
        [
            ("all", count),
            ("action", "categorize"),
            ("category", "Garden"),
        ]
    };
    let path = "/transactions/bulk?category=Home";
    assert!(
        site.refusal(path, &everything("2"))
            .await
            .contains("The list changed")
    );
    site.save(path, &everything("1")).await;
    let rows = site
        .install
        .rows("SELECT category, amount FROM transactions ORDER BY 1")
        .await;
    assert_eq!(rows, json!([["Food", 30], ["Garden", 20]]));
}

#[tokio::test]
async fn always_files_the_next_import_even_after_the_payee_was_renamed() {
    let site = Site::new().await;
    let import = async |line: &str| {
        site.install
            .write("bank.csv", format!("Date,Description,Amount\n{line}\n"));
        site.install
            .run(&[
                "import",
                "bank.csv",
                "--account",
                "Main",
                "--positive-is",
                "income",
            ])
            .await
    };
    import("2026-03-14,QUILLON 4471,-9.00").await;
    let path = format!(
        "/transactions/{}",
        site.one("SELECT id FROM transactions").await
    );
    let was = site.was(&path).await;
    site.save(
        &path,
        &[
            ("was", &was),
            ("payee", "Fencing"),
            ("category", "Sport"),
            ("always", "on"),
        ],
    )
    .await;
    site.delete(&path).await;
    import("2026-04-14,QUILLON 9920,-11.00").await;
    assert_eq!(
        site.install.rows("SELECT category FROM transactions").await,
        json!([["Sport"]])
    );
}

#[tokio::test]
async fn suggested_duplicates_are_merged_or_dismissed() {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "").await;
    let file = "Date,Description,Amount\n2026-03-11,QUILLON,-9.00\n2026-03-11,TARN BOOKS,-31.00\n";
    site.install.write("bank.csv", file);
    site.install
        .run(&[
            "import",
            "bank.csv",
            "--account",
            "Main",
            "--positive-is",
            "income",
        ])
        .await;
    site.add("Quillon", "9", &[("account", "Main"), ("note", "lesson")])
        .await;
    site.add("Tarn Books", "31", &[("account", "Main")]).await;
    assert_eq!(site.client.page("/transactions/review/count").await, "2");

    let page = site.client.page("/transactions/review").await;
    let pair = |payee| {
        page.split("<section")
            .find(|pair| pair.contains(payee))
            .unwrap()
    };
    site.save(
        between(pair("Quillon"), "class=\"primary\" hx-post=\"", "\""),
        &[],
    )
    .await;
    let key = between(pair("Tarn Books"), r#"name="key" value=""#, "\"");
    site.save("/transactions/review/dismiss", &[("key", key)])
        .await;
    assert_eq!(site.client.page("/transactions/review/count").await, "");
    let rows = site
        .install
        .rows("SELECT amount, note FROM transactions ORDER BY 1")
        .await;
    assert_eq!(rows, json!([[9, "lesson"], [31, ""], [31, ""]]));
}

#[tokio::test]
async fn settings_change_accounts_categories_rules_and_memory() {
    let site = Site::new().await;
    site.account("Main", "checking", "USD", "10").await;
    site.add("Bakery", "5", &[("account", "Main"), ("category", "Bread")])
        .await;
    let account = format!(
        "/settings/accounts/{}",
        site.one("SELECT id FROM accounts").await
    );
    site.save(
        &account,
        &[("was", &site.was(&account).await), ("balance", "1,000")],
    )
    .await;
    let rows = site
        .install
        .rows("SELECT opening_balance, balance FROM accounts")
        .await;
    assert_eq!(rows, json!([[1005, 1000]]));

    site.save(
        "/settings/rules",
        &[("text", "bakery"), ("category", "Bread")],
    )
    .await;
    let twice = [("text", "BAKERY"), ("category", "Cake")];
    assert!(
        site.refusal("/settings/rules", &twice)
            .await
            .contains("already a rule")
    );
    let rule = format!("/settings/rules/{}", site.one("SELECT id FROM rules").await);
    site.save(&rule, &[("was", &site.was(&rule).await), ("text", "baker")])
        .await;
    site.save("/settings/categories", &[("name", "Food")]).await;
    let bread = site
        .one("SELECT id FROM categories WHERE name = 'Bread'")
        .await;
    site.save(
        &format!("/settings/categories/{bread}/merge"),
        &[("into", "Food")],
    )
    .await;
    let rows = site
        .install
        .rows("SELECT t.category, pattern, r.category FROM transactions t, rules r");
    assert_eq!(rows.await, json!([["Food", "baker", "Food"]]));

    site.save("/settings/memory", &[("fact", "Paid on the 25th")])
        .await;
    let page = site.client.page("/settings/memory").await;
    let memory = between(&page, "hx-delete=\"", "\"");
    site.save(
        memory,
        &[
            ("was", &site.was("/settings/memory").await),
            ("fact", "Paid weekly"),
        ],
    )
    .await;
    assert!(
        site.client
            .page("/settings/memory")
            .await
            .contains("value=\"Paid weekly\"")
    );
    site.delete(memory).await;
    assert!(
        !site
            .client
            .page("/settings/memory")
            .await
            .contains("Paid weekly")
    );
}

#[tokio::test]
async fn activity_pages_through_the_rows_of_a_change_that_only_its_owner_sees() {
    let site = Site::new().await;
    site.install.run(&["sample-data"]).await;
    let page = site.client.page("/activity").await;
    assert!(page.contains("Command line"));
    let id = between(&page, "id=\"change-", "\"");
    assert_eq!(
        site.totals(&format!("change={id}")).await,
        site.totals("").await
    );
    assert!(
        site.client
            .page(&format!("/activity/{id}?page=3"))
            .await
            .contains("51–75 of")
    );

    site.install.run(&["user", "add", "guest"]).await;
    let guest = site.install.session(&site.server, "guest").await;
    let row = site.one("SELECT transaction_id FROM transactions").await;
    for path in [format!("/activity/{id}"), format!("/transactions/{row}")] {
        assert_eq!(guest.get(&path).await.status(), 404, "{path}");
    }
}
