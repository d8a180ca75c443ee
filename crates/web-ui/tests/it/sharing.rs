//! One ledger with several members: what they share, what stays their own, and coming and going.

use serde_json::{Value, json};
use store::credentials::{self, Kind};
use testkit::{calls, says};

use crate::support::{Member, PASSWORD, Site};

const CONFIRMED: [(&str, &str); 1] = [("password", PASSWORD)];
const PAYEES: &str = "SELECT payee FROM transactions ORDER BY 1";

/// The owner, who has one row, and Ana, who has joined them.
async fn couple(site: &Site) -> (Member, Member) {
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "10", "Bakery").await;
    let ana = site.member("ana").await;
    ana.join(&owner).await;
    (owner, ana)
}

async fn changes(member: &Member) -> Vec<Value> {
    let listed = member.get("/api/changes").await.accepted().json();
    listed.as_array().unwrap().clone()
}

async fn delete_all_data(member: &Member, new_owner: &str) {
    let form = [("password", PASSWORD), ("new_owner", new_owner)];
    member.submit("/settings/delete-everything", &form).await;
}

/// Returns the address of the receipt.
async fn log_receipt(site: &Site, member: &Member, payee: &str, amount: &str) -> String {
    let upload = member.post("/api/files?name=receipt.pdf");
    let file = upload.body(format!("%PDF-1.4 {payee}")).await.id();
    let receipts = json!([{ "amount": amount, "payee": payee }]);
    site.model.then([
        calls("load_skill", json!({ "name": "receipts" })),
        calls(
            "log_document",
            json!({ "file": file, "receipts": receipts }),
        ),
        says("Logged."),
    ]);
    member.approve(&member.say("Log it").await).await;
    format!("/api/files/{file}")
}

#[tokio::test]
async fn a_newcomer_gets_a_private_ledger_unless_invited_to_one_which_they_leave_as_it_is() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "10", "Bakery").await;
    assert_eq!(site.member("ben").await.rows(PAYEES).await, json!([]));

    let link = format!("/invite/{}", owner.invite_to_ledger().await);
    let accepted = site.stranger().submit(&link, &[("name", "ana")]).await;
    let ana = site.stranger().with_cookie_from(&accepted);
    assert!(!ana.page("/welcome").await.contains("Home currency"));
    let choices = [("password", PASSWORD), ("currency", "EUR")];
    let ana = ana.with_cookie_from(&ana.submit("/welcome", &choices).await);

    assert!(ana.page("/transactions").await.contains("$10.00"));
    assert_eq!(site.stranger().get(&link).await.status, 401);
}

#[tokio::test]
async fn anyone_can_invite_a_user_once_but_only_the_owner_can_bring_a_new_one() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let ana = site.member("ana").await;
    let ben = site.member("ben").await;
    let secret = ana.invite_to_ledger().await;
    let as_newcomer = site.stranger().post(&format!("/invite/{secret}"));
    assert_eq!(as_newcomer.form(&[("name", "cy")]).await.status, 403);

    let link = format!("/join/{secret}");
    assert_eq!(ana.post(&link).await.status, 422);
    ben.submit(&link, &[]).await;
    assert_eq!(owner.post(&link).await.status, 404);

    let second = format!("/join/{}", owner.invite_to_ledger().await);
    assert!(ben.post(&second).await.text.contains("Leave it first"));
}

#[tokio::test]
async fn activity_says_who_did_what_and_undoing_the_latest_takes_back_ones_own() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    ana.spend("2026-03-02", "4", "Cafe").await;
    let log = changes(&owner).await;
    assert_eq!([&log[0]["author"], &log[1]["author"]], ["ana", "owner"]);
    assert!(owner.page("/activity").await.contains(">ana</span>"));

    owner.post("/api/undo").await.accepted();
    assert_eq!(ana.rows(PAYEES).await, json!([["Cafe"]]));
}

#[tokio::test]
async fn edits_made_at_once_are_both_kept_or_the_later_is_refused() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    let id = ana.spend("2026-03-02", "4", "Cafe").await;
    let path = format!("/transactions/{id}");
    let was = json!({ "payee": "Cafe", "note": "" }).to_string();
    let form = |payee, note| [("was", was.as_str()), ("payee", payee), ("note", note)];

    owner.submit(&path, &form("Corner Cafe", "")).await;
    ana.submit(&path, &form("Cafe", "With Jo")).await;
    let rival = ana.post(&path).form(&form("Kiosk", "")).await;
    assert_eq!(rival.status, 409);
    let row = format!("SELECT payee, note FROM transactions WHERE id = {id}");
    assert_eq!(owner.rows(&row).await, json!([["Corner Cafe", "With Jo"]]));

    for _ in 0..5 {
        tokio::join!(
            owner.spend("2026-03-03", "1", "His"),
            ana.spend("2026-03-03", "1", "Hers")
        );
    }
    let count = "SELECT COUNT(*) FROM transactions WHERE date = '2026-03-03'";
    assert_eq!(ana.rows(count).await, json!([[10]]));
}

#[tokio::test]
async fn a_budget_form_that_was_open_does_not_overwrite_another_members_amount() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    let budget = |amount| {
        vec![
            ("month", "2026-03"),
            ("category", "Food"),
            ("amount", amount),
        ]
    };
    owner.submit("/budgets", &budget("100")).await;
    let category = &ana
        .rows("SELECT id FROM categories WHERE name = 'Food'")
        .await[0][0];
    let form = ana
        .page(&format!("/budgets/edit?month=2026-03&category={category}"))
        .await;
    let (_, rest) = form.split_once(r#"name="was" value=""#).unwrap();
    let was = ("was", rest.split_once('"').unwrap().0);

    owner
        .submit("/budgets", &[budget("200"), vec![was]].concat())
        .await;
    let late = ana
        .post("/budgets")
        .form(&[budget("150"), vec![was]].concat());
    assert_eq!(late.await.status, 409);
    assert!(ana.page("/budgets").await.contains("$200.00"));
}

#[tokio::test]
async fn memory_and_its_changes_are_personal_and_follow_their_user() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let ana = site.member("ana").await;
    let remember =
        async |who: &Member, fact| who.submit("/settings/memory", &[("fact", fact)]).await;
    remember(&owner, "Saving for a ring").await;
    remember(&ana, "I like tables").await;
    ana.join(&owner).await;
    ana.rows(PAYEES).await;
    remember(&owner, "The ring is gold").await;

    let secret_change = changes(&owner).await[0]["id"].clone();
    for path in ["/settings/memory", "/activity", "/settings/export/json"] {
        let page = ana.page(path).await;
        assert!(!page.contains("a ring") && !page.contains("gold"), "{path}");
    }
    assert_eq!(
        ana.get(&format!("/activity/{secret_change}")).await.status,
        404
    );
    let undo = format!("/api/changes/{secret_change}/undo");
    assert_eq!(ana.post(&undo).await.status, 404);

    site.model.then([says("Hello.")]);
    ana.say("Hello").await;
    let request = site.model.last_request().to_string();
    assert!(request.contains("I like tables") && !request.contains("gold"));
    assert!(request.contains("shares this ledger with owner"));

    delete_all_data(&owner, "ana").await;
    assert!(!format!("{:?}", site.dump().await).contains("gold"));
}

#[tokio::test]
async fn receipts_are_shared_and_outlast_their_uploader_but_other_uploads_are_private() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    let stranger = site.member("ben").await;
    let owners = log_receipt(&site, &owner, "Grocer", "31").await;
    let anas = log_receipt(&site, &ana, "Florist", "17").await;
    let undone = log_receipt(&site, &ana, "Chemist", "8").await;
    let undo = ana.post("/api/undo").await.accepted().json()["id"].take();
    let upload = ana.post("/api/files?name=letter.pdf").body("%PDF-1.4 Dear");
    let letter = format!("/api/files/{}", upload.await.id());

    assert!(ana.page(&owners).await.contains("Grocer"));
    assert!(owner.page(&anas).await.contains("Florist"));
    assert_eq!(owner.get(&letter).await.status, 404);
    assert_eq!(owner.get(&undone).await.status, 404);
    assert_eq!(stranger.get(&anas).await.status, 404);

    owner.remove(&ana).await;
    assert_eq!(ana.get(&owners).await.status, 404);
    delete_all_data(&ana, "").await;
    assert!(owner.page(&anas).await.contains("Florist"));
    owner.submit(&format!("/changes/{undo}/undo"), &[]).await;
    assert!(owner.page(&undone).await.contains("Chemist"));
    assert_eq!(site.dump().await["kept_files"].len(), 2);
}

#[tokio::test]
async fn removal_ends_tokens_access_waiting_cards_and_invitations_at_once() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    let token = credentials::issue(&site.store, ana.user.id, Kind::ApiToken, "Script").await;
    let bearer = format!("Bearer {}", token.unwrap());
    let script = site.stranger().with_header("authorization", &bearer);
    let queried = async || {
        let request = script.post("/api/query").json(json!({ "query": PAYEES }));
        request.await.accepted().json()["rows"].take()
    };
    assert_eq!(queried().await, json!([["Bakery"]]));
    let row = json!({ "amount": "5", "type": "expense", "payee": "Late", "account": "New" });
    let log = calls("log_transactions", json!({ "transactions": [row] }));
    site.model.then([log, says("Hello.")]);
    let thread = ana.new_thread().await;
    let card = ana.say_in(&thread, "Log it").await.approval();
    let link = format!("/join/{}", ana.invite_to_ledger().await);

    owner.remove(&ana).await;
    assert_eq!(queried().await, json!([]));
    let approve = ana.post(&format!("/api/approvals/{card}"));
    assert_eq!(
        approve.json(json!({ "decision": "approve" })).await.status,
        409
    );
    assert_eq!(owner.get(&link).await.status, 404);
    assert_eq!(owner.rows(PAYEES).await, json!([["Bakery"]]));
    assert_eq!(ana.say_in(&thread, "Hello").await.text(), "Hello.");
}

#[tokio::test]
async fn removal_ends_a_running_chat() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    site.model.then([says("Let me see").hanging()]);
    let remove_once_asked = async {
        while site.model.requests().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
        owner.remove(&ana).await;
    };
    let (events, ()) = tokio::join!(ana.say("What did we spend?"), remove_once_asked);
    assert_eq!(events.0.last().unwrap().data["status"], "failed");
}

#[tokio::test]
async fn a_member_cannot_remove_one_who_was_there_first_or_without_their_password() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    let stranger = site.member("ben").await;
    let address = |member: &Member| format!("/settings/members/{}", member.user.id.0);
    let before = site.dump().await["ledger_members"].clone();

    assert_eq!(
        ana.post(&address(&owner)).form(&CONFIRMED).await.status,
        422
    );
    assert_eq!(
        stranger.post(&address(&ana)).form(&CONFIRMED).await.status,
        404
    );
    let guess = [("password", "not the password")];
    assert_eq!(owner.post(&address(&ana)).form(&guess).await.status, 401);
    let alone = stranger.post("/settings/sharing/leave").form(&CONFIRMED);
    assert_eq!(alone.await.status, 422);
    assert_eq!(site.dump().await["ledger_members"], before);
}

#[tokio::test]
async fn someone_with_data_is_told_that_it_is_set_aside_and_gets_it_back_on_leaving() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    let ana = site.member("ana").await;
    ana.spend("2026-02-01", "7", "Earlier").await;
    let link = format!("/join/{}", owner.invite_to_ledger().await);
    assert!(ana.page(&link).await.contains("set aside"));
    ana.submit(&link, &[]).await;
    ana.spend("2026-03-01", "3", "Together").await;

    let download = "/settings/set-aside/export/csv";
    assert!(ana.page(download).await.contains("Earlier"));
    assert_eq!(owner.get(download).await.status, 404);

    ana.submit("/settings/sharing/leave", &CONFIRMED).await;
    assert_eq!(ana.rows(PAYEES).await, json!([["Earlier"]]));
    assert_eq!(owner.rows(PAYEES).await, json!([["Together"]]));
    ana.post("/api/undo").await.accepted();
    assert_eq!(ana.rows(PAYEES).await, json!([]));
}

#[tokio::test]
async fn a_ledger_lasts_while_it_has_a_member_and_the_last_can_go_between_their_two() {
    let site = Site::new().await;
    let owner = site.member("owner").await;
    owner.spend("2026-03-01", "10", "Bakery").await;
    let ana = site.member("ana").await;
    ana.spend("2026-02-01", "7", "Earlier").await;
    ana.join(&owner).await;

    delete_all_data(&owner, "ana").await;
    assert!(ana.page("/activity").await.contains("A former member"));
    for payee in ["Earlier", "Bakery"] {
        ana.submit("/settings/sharing/leave", &CONFIRMED).await;
        assert_eq!(ana.rows(PAYEES).await, json!([[payee]]));
    }

    delete_all_data(&ana, "").await;
    let dump = site.dump().await;
    for table in ["ledgers", "ledger_members", "transactions", "changes"] {
        assert!(dump[table].is_empty(), "{table}");
    }
}

#[tokio::test]
async fn the_first_member_can_leave_and_the_ledger_stays() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    owner.submit("/settings/sharing/leave", &CONFIRMED).await;
    owner.spend("2026-03-05", "2", "Afterwards").await;
    assert_eq!(owner.rows(PAYEES).await, json!([["Afterwards"]]));
    assert_eq!(ana.rows(PAYEES).await, json!([["Bakery"]]));
}

#[tokio::test]
async fn a_rows_member_is_edited_filtered_and_exported() {
    let site = Site::new().await;
    let (owner, ana) = couple(&site).await;
    let id = ana.spend("2026-03-02", "4", "Cafe").await;
    ana.edit(&format!("/transactions/{id}"), &[("member", "Kit")])
        .await;
    let unassigned = owner.page("/transactions?member=Unassigned").await;
    assert!(unassigned.contains("Bakery") && !unassigned.contains("Cafe"));

    let account = &owner.rows("SELECT id FROM accounts").await[0][0];
    let path = format!("/settings/accounts/{account}");
    owner.edit(&path, &[("holder", "Ana")]).await;
    let each = "SELECT member, SUM(amount) FROM transactions GROUP BY 1";
    assert_eq!(ana.rows(each).await, json!([["Ana", 10], ["Kit", 4]]));
    let kits = owner.page("/transactions?member=kit").await;
    assert!(kits.contains("Cafe") && !kits.contains("Bakery"));
    assert!(owner.page("/settings/export/csv").await.contains("\"Ana\""));
    assert!(
        owner
            .page("/settings/export/journal")
            .await
            .contains("; member: Kit")
    );

    let both = [("all", "2"), ("member", "Kit")];
    ana.submit("/transactions/bulk", &both).await;
    assert_eq!(ana.rows(each).await, json!([["Kit", 14]]));

    let edit = json!({ "query": "SELECT id FROM transactions", "clearMember": true });
    site.model.then([
        calls("load_skill", json!({ "name": "edit-ledger" })),
        calls("edit_transactions", edit),
        says("Done."),
    ]);
    ana.approve(&ana.say("They are all mine").await).await;
    assert_eq!(owner.rows(each).await, json!([["Ana", 14]]));
}

#[tokio::test]
async fn a_member_whom_rows_name_in_full_is_offered_once() {
    let site = Site::new().await;
    let (_, ana) = couple(&site).await;
    let by_sign_in = "<option value=\"ana\">";
    assert!(ana.page("/transactions/new").await.contains(by_sign_in));
    let in_full = [("all", "1"), ("member", "Ana Silva")];
    ana.submit("/transactions/bulk", &in_full).await;
    let form = ana.page("/transactions/new").await;
    assert!(form.contains("Ana Silva") && !form.contains(by_sign_in));
}
