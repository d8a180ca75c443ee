//! Walks every route. The router lists them itself, so a new one cannot be forgotten.

mod belongings;

use std::collections::HashMap;
use std::fmt;

use axum::http::Method;
use serde_json::json;
use sqlx::AssertSqlSafe;
use store::credentials::{self, Kind};
use testkit::{Reply, calls, says};

use self::belongings::*;
use crate::support::{Client, Member, Request, Site};

/// Every text that the owner stores holds it.
const MARK: &str = "quillfeather";
const BY_PAYEE: &str = "SELECT payee, SUM(amount) AS total FROM transactions GROUP BY payee";

/// The only routes that need no credentials.
const OPEN: [&str; 6] = [
    "/assets/{version}/{name}",
    "/healthz",
    "/invite/{secret}",
    "/sign-in",
    "/sign-in/{secret}",
    "/sign-out",
];

/// The segments of a path that come before the id of something personal.
const PERSONAL: [&str; 11] = [
    "connections",
    "threads",
    "chat",
    "approvals",
    "artifacts",
    "charts",
    "files",
    "skills",
    "credentials",
    "memory",
    "tasks",
];

#[tokio::test]
async fn no_route_serves_a_stranger() {
    let site = Site::new().await;
    let owner = Resident::new(&site, "owner", MARK).await;
    let strangers = [
        site.stranger(),
        site.stranger()
            .with_header("authorization", "Bearer unknown"),
        site.stranger()
            .with_header("cookie", "bursar_session=unknown"),
    ];
    let before = site.dump().await;
    for route in owner.routes().await {
        if OPEN.contains(&route.pattern.as_str()) {
            continue;
        }
        for stranger in &strangers {
            let response = route.request(stranger, "Words").await;
            let location = response.header("location").unwrap_or_default();
            let is_turned_away = response.status == 401 || location.starts_with("/sign-in");
            assert!(is_turned_away, "{route} served a stranger");
        }
    }
    assert_eq!(site.dump().await, before, "a stranger changed something");
}

#[tokio::test]
async fn no_route_serves_another_host_or_lets_another_site_write() {
    let site = Site::new().await;
    let owner = Resident::new(&site, "owner", MARK).await;
    let before = site.dump().await;
    for route in owner.routes().await {
        let mut foreign = vec![("host", "bank.example"), ("host", "localhost.bank.example")];
        if route.method != Method::GET {
            foreign.extend([
                ("origin", "https://bank.example"),
                ("origin", "http://127.0.0.1:1"),
                ("origin", "http://localhost:1"),
                ("origin", "null"),
                ("sec-fetch-site", "cross-site"),
                ("sec-fetch-site", "same-site"),
            ]);
        }
        for (header, value) in foreign {
            let request = route.request(&owner.member, "Words");
            let status = request.header(header, value).await.status;
            assert_eq!(status, 403, "{route} with {header}: {value}");
        }
    }
    assert_eq!(site.dump().await, before, "another site changed something");
}

#[tokio::test]
async fn no_route_shows_or_changes_what_another_user_has() {
    let site = Site::new().await;
    let owner = Resident::new(&site, "owner", MARK).await;
    let guest = Resident::new(&site, "guest", "thistledown").await;
    assert_kept_apart(&site, &owner, &guest).await;
}

#[tokio::test]
async fn no_route_shows_or_changes_a_ledger_for_a_former_member() {
    let site = Site::new().await;
    let owner = Resident::new(&site, "owner", MARK).await;
    let guest = Resident::new(&site, "guest", "thistledown").await;
    guest.member.join(&owner.member).await;
    assert!(guest.member.page("/transactions").await.contains(MARK));
    owner.member.remove(&guest.member).await;
    assert_kept_apart(&site, &owner, &guest).await;
}

#[tokio::test]
async fn a_member_finds_all_that_is_the_ledgers_and_nothing_personal() {
    let site = Site::new().await;
    let owner = Resident::new(&site, "owner", MARK).await;
    let partner = site.member("partner").await;
    partner.join(&owner.member).await;
    let before = site.dump().await;
    for route in owner.routes().await {
        if route.is_personal {
            let status = route.request(&partner, "Words").await.status;
            assert_eq!(status, 404, "{route} with another member's id");
        } else if route.is_owned && route.method == Method::GET {
            let status = route.request(&partner, "").await.status;
            assert!(
                status != 404 && !status.is_server_error(),
                "{route} gave a member {status}"
            );
        }
    }
    for list in [
        "/",
        "/approvals",
        "/skills",
        "/tasks",
        "/api/tasks",
        "/settings/memory",
        "/settings/access",
        "/settings/connections",
    ] {
        assert!(!partner.page(list).await.contains(MARK), "{list}");
    }
    assert_eq!(site.dump().await, before, "the partner changed something");
}

async fn assert_kept_apart(site: &Site, owner: &Resident<'_>, guest: &Resident<'_>) {
    let before = site.dump().await;
    for route in owner.routes().await {
        if route.is_owned {
            let status = route.request(&guest.member, "Words").await.status;
            let advice = "if its form was not understood, add to `Route::fields`";
            assert_eq!(status, 404, "{route} with another user's id; {advice}");
        } else if route.method == Method::GET {
            let page = route.request(&guest.member, "").await;
            assert!(!page.status.is_server_error(), "{route}");
            assert!(!page.text.contains(MARK), "{route} shows the owner's data");
        }
    }
    assert_eq!(site.dump().await, before, "the guest changed something");
}

/// Otherwise the 404s that another user gets would prove nothing.
#[tokio::test]
async fn every_id_in_the_walk_finds_something_for_its_owner() {
    let site = Site::new().await;
    let mut resident = Resident::new(&site, "owner", MARK).await;
    for (index, route) in resident.routes().await.iter().enumerate() {
        if !route.is_owned {
            continue;
        }
        let route = resident.route(route.method.clone(), &route.pattern).await;
        let status = route.request(&resident.member, "Words").await.status;
        let is_found = status != 404 && !status.is_server_error();
        assert!(is_found, "{route} gave its owner {status}");
        if route.method != Method::GET {
            // The write may have deleted what the next route needs.
            resident.stop_any_run().await;
            resident = Resident::new(&site, &format!("user-{index}"), MARK).await;
        }
    }
}

/// PostgreSQL cannot store one, and its complaint must not pass for an outage.
#[tokio::test]
async fn a_nul_character_in_an_address_or_a_field_is_no_server_error() {
    let site = Site::new().await;
    let owner = Resident::new(&site, "owner", MARK).await;
    for route in owner.routes().await {
        if route.pattern == "/sign-out" {
            continue;
        }
        let address = format!("{}?q=%00", route.path);
        let response = owner.member.request(route.method.clone(), &address).await;
        assert_eq!(response.status, 400, "{route}");
        if route.method != Method::DELETE {
            let status = route.request(&owner.member, "a\0b").await.status;
            assert!(!status.is_server_error(), "{route} gave {status}");
        }
    }
}

struct Route {
    method: Method,
    pattern: String,
    /// The pattern, with a value for each parameter.
    path: String,
    /// Whether the path names something of one user's.
    is_owned: bool,
    /// Whether that is theirs alone, also in a shared ledger.
    is_personal: bool,
}

impl Route {
    fn request(&self, client: &Client, text: &str) -> Request {
        let request = client.request(self.method.clone(), &self.path);
        let fields = self.fields(text);
        if self.method == Method::GET {
            request
        } else if self.path.starts_with("/api/") {
            request.json(json!(fields.into_iter().collect::<HashMap<_, _>>()))
        } else {
            request.form(&fields)
        }
    }

    /// Fields that get a request past its handler's parsing. A new form may need one more.
    fn fields<'a>(&self, text: &'a str) -> Vec<(&'static str, &'a str)> {
        let mut fields = vec![("decision", "deny"), ("switch", "off")];
        for name in ["text", "title", "name", "reason", "query", "payee", "note"] {
            fields.push((name, text));
        }
        // An unknown id in the body would hide the answer to the id in the path.
        if !self.is_owned {
            fields.extend([("files", text), ("ids", text)]);
        }
        fields
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.method, self.pattern)
    }
}

/// A value for a path parameter.
enum Parameter {
    /// It names something of one user's.
    Owned(String),
    /// It means the same for every user.
    Common(&'static str),
}

/// A member who has one of everything that an address can name.
struct Resident<'a> {
    site: &'a Site,
    member: Member,
    thread: String,
    /// The index in that thread of a reply with a calculated figure.
    answer: String,
    /// Still pending.
    approval: String,
    chart: String,
    file: String,
    skill: String,
    task: String,
    token_id: String,
}

impl<'a> Resident<'a> {
    /// Every text that they store holds `mark`.
    async fn new(site: &'a Site, name: &str, mark: &str) -> Self {
        let member = site.member(name).await;
        fill_settings(&member, mark).await;
        let tokens = credentials::list(&site.store, member.user.id, Kind::ApiToken).await;
        let upload = member.post(&format!("/api/files?name={mark}.bin"));
        let file = upload.body(format!("{mark}\0")).await.id();

        let thread = member.new_thread().await;
        site.model.then([
            calls("run_sql", json!({ "query": BY_PAYEE })),
            logs(mark),
            calls("load_skill", json!({ "name": "expense-reporter" })),
            draws(mark),
            says(&format!(
                "It is $96.34 for twice the $48.17 that you paid {mark}."
            )),
            logs(&format!("{mark} again")),
        ]);
        let asked = member
            .say_in(&thread, &format!("I paid {mark} 48.17"))
            .await;
        let chart = member.approve(&asked).await.chart();
        let page = member.page(&format!("/chat/{thread}")).await;
        let (_, working) = page.split_once("/workings/").unwrap();
        let answer = working.split('/').next().unwrap().to_owned();
        add_balance(&member).await;
        add_connection(site, &member, mark).await;
        add_recurring(&member, mark).await;
        let skill = add_active_skill(&member, &thread, mark).await;
        let approval = member.say_in(&thread, "Once more").await.approval();
        let task = json!({ "prompt": format!("Check {mark}"), "schedule": "0 8 * * 1" });
        let task = member.post("/api/tasks").json(task).await.id();
        Self {
            site,
            member,
            thread,
            answer,
            approval,
            chart,
            file,
            skill,
            task,
            token_id: tokens.unwrap().remove(0).id,
        }
    }

    /// A run that outlived its request would take replies that were scripted for the next user.
    async fn stop_any_run(&self) {
        for thread in self.ids("threads").await {
            let stop = self.member.post(&format!("/api/threads/{thread}/stop"));
            stop.await.accepted();
        }
    }

    /// Every method of every path, with this member's ids in it.
    async fn routes(&self) -> Vec<Route> {
        let mut routes = Vec::new();
        for pattern in web_ui::route_paths() {
            // Refusing a method, the router says which ones the path has.
            let options = self.route(Method::OPTIONS, &pattern).await;
            let refused = self.member.request(Method::OPTIONS, &options.path).await;
            assert_eq!(refused.status, 405, "{pattern} is not in the router");
            for method in refused.header("allow").unwrap().split(',') {
                if method != "HEAD" {
                    routes.push(self.route(method.parse().unwrap(), &pattern).await);
                }
            }
        }
        assert!(routes.len() > 50, "found only {} routes", routes.len());
        routes
    }

    async fn route(&self, method: Method, pattern: &str) -> Route {
        let mut route = Route {
            method,
            pattern: pattern.to_owned(),
            path: String::new(),
            is_owned: false,
            is_personal: false,
        };
        let mut previous = "";
        for segment in pattern.split('/').skip(1) {
            route.path.push('/');
            if segment.starts_with('{') {
                match self.parameter(pattern, previous).await {
                    Parameter::Common(value) => route.path += value,
                    Parameter::Owned(id) => {
                        route.path += &id;
                        route.is_owned = true;
                        route.is_personal |= PERSONAL.contains(&previous);
                    }
                }
            } else {
                route.path += segment;
            }
            previous = segment;
        }
        route
    }

    /// What a parameter stands for is told by the segment before it.
    async fn parameter(&self, pattern: &str, previous: &str) -> Parameter {
        use Parameter::{Common, Owned};
        match previous {
            "threads" | "chat" => Owned(self.thread.clone()),
            "approvals" => Owned(self.approval.clone()),
            "artifacts" | "charts" => Owned(self.chart.clone()),
            "files" => Owned(self.file.clone()),
            "skills" => Owned(self.skill.clone()),
            "tasks" => Owned(self.task.clone()),
            "credentials" => Owned(self.token_id.clone()),
            "changes" | "activity" => self.newest("changes").await,
            "accounts" | "balances" | "categories" | "rates" | "rules" => {
                self.newest(previous).await
            }
            "transactions" | "link" | "merge" | "payback" => self.newest("transactions").await,
            "recurring" => self.newest("recurring_items").await,
            "memory" => self.newest("memories").await,
            "connections" => self.newest("connections").await,
            "export" => Common("csv"),
            "sources" | "people" | "members" => Common("1"),
            "{reply}" | "messages" => Common("0"),
            "workings" => Owned(self.answer.clone()),
            "keys" => Common("openai"),
            "assets" | "{version}" | "sign-in" | "invite" | "join" => Common("unknown"),
            _ => panic!(
                "{pattern} has a new kind of path parameter. In `parameter` in {}, add an arm for \
                 {previous:?} that gives the id of one of the member's, or a value common to all.",
                file!()
            ),
        }
    }

    async fn newest(&self, table: &str) -> Parameter {
        Parameter::Owned(self.ids(table).await.pop().unwrap())
    }

    /// Of this member's rows in a table, in order.
    async fn ids(&self, table: &str) -> Vec<String> {
        let membership = if ["connections", "threads", "memories"].contains(&table) {
            ""
        } else {
            "JOIN ledger_members USING (ledger_id)"
        };
        let query = format!(
            "SELECT CAST(id AS TEXT) AS text FROM {table} {membership} WHERE user_id = $1 ORDER BY id"
        );
        sqlx::query_scalar(AssertSqlSafe(query))
            .bind(self.member.user.id.0)
            .fetch_all(self.site.store.reader())
            .await
            .unwrap()
    }
}
