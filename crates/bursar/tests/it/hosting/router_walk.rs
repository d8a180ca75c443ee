//! Walks every route. They are found in the sources, so a new one cannot be forgotten.

use std::collections::{BTreeSet, HashMap};

use ledger::{Currency, Door, Ledger};
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::household::{Household, Member, anonymous, dump, strings};
use super::packaging::{repository, sources};
use crate::support::Client;

const MARK: &str = "quillfeather";

/// The only routes that need no credentials.
const OPEN: [&str; 6] = [
    "/assets/{version}/{name}",
    "/healthz",
    "/invite/{secret}",
    "/sign-in",
    "/sign-in/{secret}",
    "/sign-out",
];

/// A value for a path parameter, by the segment before it.
enum Parameter {
    /// It names something of the owner's.
    Owned(String),
    /// It means the same for every user.
    Common(&'static str),
}

async fn parameter(house: &Household, owner: &Member, route: &str, after: &str) -> Parameter {
    let newest_id = async |table: &str, condition: &str| {
        let store = house.install.database.open(schema::MIGRATIONS).await;
        let user = store.owner().await.unwrap().id.0;
        let query =
            format!("SELECT CAST(MAX(id) AS TEXT) FROM {table} WHERE user_id = {user} {condition}");
        strings(&store, &query).await.remove(0)
    };
    Parameter::Owned(match after {
        "threads" | "chat" => owner.thread.clone(),
        "approvals" => owner.approval.clone(),
        "artifacts" | "charts" => owner.chart.clone(),
        "files" => owner.file.clone(),
        "skills" => owner.skill.clone(),
        "changes" | "activity" => newest_id("changes", "").await,
        "credentials" => newest_id("credentials", "AND kind = 'api-token'").await,
        "accounts" | "categories" | "rates" | "rules" => newest_id(after, "").await,
        "transactions" | "link" | "merge" => newest_id("transactions", "").await,
        "memory" => newest_id("memories", "").await,
        "export" => return Parameter::Common("csv"),
        "sources" => return Parameter::Common("1"),
        "{reply}" => return Parameter::Common("0"),
        "keys" => return Parameter::Common("openai"),
        "assets" | "{version}" | "sign-in" | "invite" => return Parameter::Common("unknown"),
        _ => panic!(
            "{route} has a new kind of path parameter. In `parameter` in {}, add an arm for \
             {after:?} that gives the id of one of the owner's, or a value common to all users.",
            file!()
        ),
    })
}

/// Fields that get a request past its handler's parsing. A new form may need one more.
fn fields(text: &str) -> Vec<(&str, &str)> {
    let texts = [
        "text", "title", "name", "reason", "files", "ids", "query", "payee", "note",
    ];
    let choices = [("decision", "deny"), ("switch", "off")];
    texts
        .map(|name| (name, text))
        .into_iter()
        .chain(choices)
        .collect()
}

struct Route {
    method: Method,
    pattern: String,
    path: String,
    is_owned: bool,
}

impl Route {
    fn request(&self, client: &Client, text: &str) -> RequestBuilder {
        let request = client.request(self.method.clone(), &self.path);
        let fields = fields(text)
            .into_iter()
            .filter(|field| self.is_about(field.0));
        if self.method == Method::GET {
            request
        } else if self.path.starts_with("/api/") {
            request.json(&json!(fields.collect::<HashMap<_, _>>()))
        } else {
            let body = url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs(fields)
                .finish();
            request
                .header("content-type", "application/x-www-form-urlencoded")
                .body(body)
        }
    }

    /// An unknown id in the body would hide the answer to the id in the path.
    fn is_about(&self, field: &str) -> bool {
        !(self.is_owned && ["files", "ids"].contains(&field))
    }

    async fn status(&self, client: &Client) -> u16 {
        self.request(client, "Words")
            .send()
            .await
            .unwrap()
            .status()
            .as_u16()
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.method, self.pattern)
    }
}

fn patterns() -> BTreeSet<String> {
    let files = sources(&repository().join("crates/web-ui/src"));
    let mut patterns = BTreeSet::new();
    for code in &files {
        for call in [
            ".nest(",
            ".nest_service(",
            ".route_service(",
            ".fallback_service(",
        ] {
            assert!(
                !code.contains(call),
                "this test cannot see routes added with {call}; use .route("
            );
        }
        for call in code.split(".route(").skip(1) {
            let argument = call.split(',').next().unwrap().trim();
            let constant = format!("const {}: &str =", argument.rsplit("::").next().unwrap());
            let anywhere: Vec<_> = files
                .iter()
                .filter_map(|file| file.split_once(&constant))
                .collect();
            let text = match (code.split_once(&constant), &anywhere[..]) {
                _ if argument.starts_with('"') => argument,
                (Some((_, value)), _) | (None, &[(_, value)]) => value,
                _ => panic!("give .route( a literal or a constant of its own file, not {argument}"),
            };
            patterns.insert(text.split('"').nth(1).unwrap().to_owned());
        }
    }
    patterns
}

/// Adds the kinds of row that a [`Member`] lacks.
async fn add_lists(house: &Household) {
    let ledger = Ledger::new(house.install.database.open(schema::MIGRATIONS).await);
    let owner = ledger.store().owner().await.unwrap();
    let mut draft = ledger.draft(&owner).await.unwrap();
    draft.remember(MARK).unwrap();
    draft.set_rule(MARK, Some(MARK), None).unwrap();
    draft
        .set_rate(
            owner.today(&store::Clock::default()),
            Currency::EUR,
            Currency::USD,
            "1.1",
        )
        .await
        .unwrap();
    ledger
        .apply(owner.id, &draft.finish(), Door::Cli)
        .await
        .unwrap();
}

async fn routes(house: &Household, owner: &Member) -> Vec<Route> {
    add_lists(house).await;
    let mut routes = Vec::new();
    for pattern in patterns() {
        let (mut path, mut is_owned, mut after) = (String::new(), false, "");
        for segment in pattern.split('/').skip(1) {
            path.push('/');
            if segment.starts_with('{') {
                match parameter(house, owner, &pattern, after).await {
                    Parameter::Owned(id) => (path, is_owned) = (path + &id, true),
                    Parameter::Common(value) => path += value,
                }
            } else {
                path += segment;
            }
            after = segment;
        }
        // The router itself says which methods the path has.
        let refused = owner
            .pages
            .request(Method::OPTIONS, &path)
            .send()
            .await
            .unwrap();
        assert_eq!(refused.status(), 405, "{pattern} is not in the router");
        let methods = refused.headers()["allow"].to_str().unwrap().split(',');
        routes.extend(
            methods
                .filter(|method| *method != "HEAD")
                .map(|method| Route {
                    method: method.parse().unwrap(),
                    pattern: pattern.clone(),
                    path: path.clone(),
                    is_owned,
                }),
        );
    }
    assert!(routes.len() > 50, "found only {} routes", routes.len());
    routes
}

#[tokio::test]
async fn no_route_serves_a_stranger_another_site_or_another_user() {
    let house = Household::new().await;
    let owner = house.member("owner", MARK).await;
    let guest = house.member("guest", "thistledown").await;
    let routes = routes(&house, &owner).await;
    let before = dump(&house.install).await;

    let strangers = [
        anonymous(&house.server),
        Client::new(&house.server.url, "authorization", "Bearer unknown"),
        Client::new(&house.server.url, "cookie", "bursar_session=unknown"),
    ];
    let mut found = Vec::new();
    for route in &routes {
        for stranger in strangers
            .iter()
            .filter(|_| !OPEN.contains(&route.pattern.as_str()))
        {
            let response = route.request(stranger, "Words").send().await.unwrap();
            let location = response
                .headers()
                .get("location")
                .map(|to| to.to_str().unwrap());
            let is_sent_away = location.is_some_and(|to| to.starts_with("/sign-in"));
            assert!(
                response.status() == 401 || is_sent_away,
                "{route} served a stranger"
            );
        }

        let mut foreign = vec![("host", "bank.example"), ("host", "localhost.bank.example")];
        if route.method != Method::GET {
            let origins = ["https://bank.example", "http://127.0.0.1:1", "null"];
            foreign.extend(origins.map(|origin| ("origin", origin)));
            foreign.extend(["cross-site", "same-site"].map(|site| ("sec-fetch-site", site)));
        }
        for (header, value) in foreign {
            let response = route
                .request(&owner.pages, "Words")
                .header(header, value)
                .send()
                .await;
            assert_eq!(
                response.unwrap().status(),
                403,
                "{route} with {header}: {value}"
            );
        }

        if route.is_owned {
            let status = route.status(&guest.pages).await;
            found.extend((status != 404).then(|| format!("{route}: {status}")));
        } else if route.method == Method::GET {
            let page = route.request(&guest.pages, "").send().await.unwrap();
            assert!(!page.status().is_server_error(), "{route}");
            assert!(
                !page.text().await.unwrap().contains(MARK),
                "{route} shows the owner's data"
            );
        }
    }
    assert_eq!(
        dump(&house.install).await,
        before,
        "a refused request changed something"
    );

    // The ids were real: for their owner, the same requests find something.
    house.install.run(&["backup", "walk.bursar"]).await;
    for route in routes.iter().filter(|route| route.is_owned) {
        owner
            .api
            .request(
                Method::PUT,
                &format!("/api/threads/{}/skills/{}", owner.thread, owner.skill),
            )
            .send()
            .await
            .unwrap();
        let status = route.status(&owner.pages).await;
        assert!(
            status != 404 && status < 500,
            "{route} gave its owner {status}"
        );
        if route.method != Method::GET {
            house.install.run(&["restore", "walk.bursar"]).await;
        }
    }
    let advice = "another user's id must give 404; if a form was not understood, add to `fields`";
    assert_eq!(found, [""; 0], "{advice}");
}

/// PostgreSQL cannot store one, and its complaint must not pass for an outage.
#[tokio::test]
async fn a_nul_character_in_an_address_or_a_field_is_no_server_error() {
    let house = Household::new().await;
    let owner = house.member("owner", MARK).await;
    let mut failed = Vec::new();
    for route in routes(&house, &owner)
        .await
        .iter()
        .filter(|route| route.pattern != "/sign-out")
    {
        let address = owner
            .pages
            .request(route.method.clone(), &format!("{}?q=%00", route.path));
        assert_eq!(address.send().await.unwrap().status(), 400, "{route}");
        if route.method != Method::DELETE {
            let response = route.request(&owner.pages, "a\0b").send().await.unwrap();
            failed.extend(
                response
                    .status()
                    .is_server_error()
                    .then(|| route.to_string()),
            );
        }
    }
    assert_eq!(failed, [""; 0]);
}
