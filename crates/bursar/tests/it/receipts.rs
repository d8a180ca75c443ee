use serde_json::{Value, json};
use testkit::{ScriptedModel, calls, says};

use crate::support::text::between;
use crate::support::{Browser, Install};

/// Draws an invented receipt and picks it as the message's file.
const ATTACH: &str = r"
    const canvas = Object.assign(document.createElement('canvas'), { width: 360, height: 460 });
    const pen = canvas.getContext('2d');
    pen.fillStyle = 'ivory';
    pen.fillRect(0, 0, 360, 460);
    Object.assign(pen, { fillStyle: 'black', font: '24px monospace' });
    ['   LANTERN MARKET', '  2026-01-11 17:42', '', 'Apples          6.20', 'Coffee beans   14.90',
     'Rye bread       4.80', 'Dish soap       4.50', '', 'TOTAL         $30.40', 'CARD          $30.40']
        .forEach((line, at) => pen.fillText(line, 34, 56 + at * 40));
    const bytes = Uint8Array.from(atob(canvas.toDataURL().split(',')[1]), c => c.charCodeAt(0));
    const picked = new DataTransfer();
    picked.items.add(new File([bytes], 'lantern.png'));
    const picker = document.querySelector('#picker');
    picker.files = picked.files;
    picker.dispatchEvent(new Event('change', { bubbles: true }));";

/// Logs the receipt whenever the user's message has a file, whatever its note says.
fn reader(request: &Value) -> testkit::Reply {
    let last = request["messages"].as_array().unwrap().last().unwrap();
    let text = last.to_string();
    let has_file = last["role"] == "user" && text.contains("file id ");
    if !has_file {
        let is_refused = text.contains("already_logged");
        return says(if is_refused {
            "You have that one."
        } else {
            "Done."
        });
    }
    let file = between(&text, "file id ", ".");
    let parts = json!([{ "category": "Groceries" }, { "category": "Household", "amount": "4.50" }]);
    let receipt = json!({
        "amount": "30.40",
        "payee": "Lantern Market",
        "date": "2026-01-11",
        "parts": parts,
    });
    calls(
        "log_document",
        json!({ "file": file, "receipts": [receipt] }),
    )
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn browser_merges_a_photographed_receipt_with_its_bank_row_once() {
    let model = ScriptedModel::responding(reader).await;
    let install = Install::new().await.with_model(&model);
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    install.write(
        "bank.csv",
        "Date,Description,Debit,Credit\n2026-01-13,LANTERN MARKET 12,30.40,",
    );
    install
        .run(&["import", "bank.csv", "--account", "Checking"])
        .await;
    let send_receipt = async || {
        browser.script(ATTACH).await;
        browser.sees_count(".chip[data-id]", 1).await;
        browser.say("Log this").await;
    };
    let has_image = || model.last_request().to_string().contains("data:image/png");
    let rows = "SELECT account, category, amount, file_id IS NOT NULL FROM transactions ORDER BY 3";
    let merged = json!([
        ["Checking", "Household", 4.5, 1],
        ["Checking", "Groceries", 25.9, 1]
    ]);

    send_receipt().await;
    assert!(has_image());
    browser
        .sees(
            ".card.pending",
            "This matches $30.40 on Jan 13, 2026 in Checking",
        )
        .await;
    let width = "const image = document.querySelector('.card .document img'); \
        return image.decode().then(() => image.naturalWidth)";
    assert_eq!(browser.script(width).await, 360);
    browser.screenshot("receipt").await;
    browser.press("Approve").await;
    browser.sees(".turn", "Done.").await;
    browser.sees_count(".working", 0).await;
    assert_eq!(install.rows(rows).await, merged);

    browser.say("Thanks").await;
    assert!(!has_image());

    send_receipt().await;
    browser.sees(".turn", "You have that one.").await;
    assert_eq!(install.rows(rows).await, merged);
    browser.assert_no_errors().await;
}
