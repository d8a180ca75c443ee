use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn blank_arguments_of_an_import_count_as_left_out() {
    let app = App::new().await;
    let statement = b"Date,Payee,Debit,Credit\n03/04/2026,Deli,12.34,\n";
    let mut call = json!({
        "file": app.upload("bank.csv", statement).await,
        "account": "", "kind": "", "currency": "", "dateOrder": "", "positiveIs": "",
        "merge": "", "restoreDeleted": "",
    });
    let asked = app.call("import_statement", call.clone()).await;
    assert_eq!(asked["needs"], json!(["date_order"]), "{asked}");

    call["dateOrder"] = json!("sideways");
    let refused = app.call("import_statement", call.clone()).await;
    assert_refused(&refused, "invalid_arguments", "`dmy` or `mdy`");

    call["dateOrder"] = json!("DMY");
    app.change("import_statement", call).await;
    assert_eq!(
        app.rows("SELECT date, flow FROM transactions").await,
        json!([["2026-04-03", -12.34]])
    );
}
