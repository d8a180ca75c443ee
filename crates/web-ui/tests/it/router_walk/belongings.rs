//! Gives a resident one of each thing.

use super::*;

pub(super) async fn fill_settings(member: &Member, mark: &str) {
    let key = format!("sk-{mark}");
    let model = [("provider", "compatible"), ("key", &key)];
    let rule = [("text", mark), ("category", mark)];
    // A rate's id follows from its day and currencies, so the guest's must not be the owner's.
    let base = if member.user.is_owner() { "EUR" } else { "GBP" };
    let rate = [
        ("date", "2026-03-01"),
        ("base", base),
        ("quote", "USD"),
        ("value", "1.1"),
    ];
    member.submit("/settings", &model).await;
    member.submit("/settings/rules", &rule).await;
    member.submit("/settings/rates", &rate).await;
    member.submit("/settings/memory", &[("fact", mark)]).await;
    member.submit("/settings/tokens", &[("name", mark)]).await;
}

pub(super) async fn add_balance(member: &Member) {
    let account = &member.rows("SELECT id FROM accounts").await[0][0];
    let path = format!("/accounts/{account}/balance");
    let fields = [("date", "2020-01-01"), ("amount", "100")];
    member.submit(&path, &fields).await.accepted();
}

pub(super) async fn add_recurring(member: &Member, mark: &str) {
    let accounts = member.rows("SELECT name FROM accounts").await;
    let fields = [
        ("payee", mark),
        ("account", accounts[0][0].as_str().unwrap()),
        ("amount", "5"),
        ("frequency", "monthly"),
        ("first_due", "2026-01-01"),
    ];
    member.submit("/recurring/new", &fields).await.accepted();
}

/// Only the server's owner could reach a stand-in, so it is written directly.
pub(super) async fn add_connection(site: &Site, member: &Member, mark: &str) {
    sqlx::query(
        "INSERT INTO connections (id, user_id, ledger_id, provider, sealed, state, version, due_at) \
         SELECT $1, user_id, ledger_id, 'simplefin', $2, $3, 0, 0 FROM ledger_members WHERE user_id = $4",
    )
    .bind(store::ordered_id())
    .bind(vec![0_u8])
    .bind(json!({ "messages": [mark] }).to_string())
    .bind(member.user.id.0)
    .execute(site.store.writer())
    .await
    .unwrap();
}

/// Returns its name.
pub(super) async fn add_active_skill(member: &Member, thread: &str, mark: &str) -> String {
    let name = format!("{mark}-style");
    let text = format!("---\nname: {name}\ndescription: Use for {mark}.\n---\nMention {mark}.\n");
    member.post("/api/skills").body(text).await.accepted();
    let activate = format!("/api/threads/{thread}/skills/{name}");
    member.request(Method::PUT, &activate).await.accepted();
    name
}

pub(super) fn logs(text: &str) -> Reply {
    let row = json!({
        "amount": "48.17", "type": "expense",
        "payee": text, "note": text, "category": text, "account": text,
    });
    calls("log_transactions", json!({ "transactions": [row] }))
}

pub(super) fn draws(title: &str) -> Reply {
    let chart = json!({
        "query": BY_PAYEE, "chartType": "bar", "x": "payee", "y": "total", "title": title,
    });
    calls("render_chart", chart)
}
