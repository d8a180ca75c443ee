//! Whose each imported row is.

use crate::support::*;

const MEMBERS: &str = "SELECT member FROM transactions ORDER BY date";

fn bill(header: &str, month: u8) -> String {
    format!(
        "Date,Description,{header},Amount\n\
         2026-0{month}-13,GREEN GROCER,ANA M SILVA,-20.00\n\
         2026-0{month}-14,FUEL STOP,ROBERT O'HARA,-35.10\n\
         2026-0{month}-15,BOOK NOOK,ROBERT O'HARA,-9.99\n"
    )
}

async fn set_holder(books: &Books, account: &str, holder: &str) {
    let edit = AccountEdit {
        holder: Some(holder.into()),
        ..AccountEdit::default()
    };
    books
        .change(async |d| d.edit_account(d.existing_account(account)?, &edit).await)
        .await;
}

#[tokio::test]
async fn a_column_of_cardholders_names_each_row_and_other_columns_of_names_do_not() {
    let named = json!([["Ana M Silva"], ["Robert O'Hara"], ["Robert O'Hara"]]);
    let named = named.to_string().to_lowercase();
    for header in [
        "Card Member",
        "Cardholder Name",
        "Purchased By",
        "Karteninhaber",
        "Member",
    ] {
        let books = Books::new().await;
        books.import("Joint", &bill(header, 1)).await;
        assert_eq!(
            books.rows(MEMBERS).await.to_string().to_lowercase(),
            named,
            "{header}"
        );
    }
    for header in ["City", "Kontoinhaber"] {
        let books = Books::new().await;
        books.import("Joint", &bill(header, 1)).await;
        assert_eq!(
            books.rows(MEMBERS).await,
            json!([[""], [""], [""]]),
            "{header}"
        );
    }
}

#[tokio::test]
async fn a_cardholder_goes_by_a_holders_name_or_by_the_one_that_the_user_gave_their_rows() {
    let books = Books::new().await;
    books.import("Joint", &bill("Card Member", 1)).await;
    set_holder(&books, "Joint", "Ana").await;
    let rows = books.state().await.rows;
    let roberts: Vec<_> = rows[1..].iter().map(|row| row.id).collect();
    let rename = TransactionEdit {
        member: Some("Bob".into()),
        ..TransactionEdit::default()
    };
    books
        .change(async |d| d.edit(&roberts, &rename).await)
        .await;

    books.import("Joint", &bill("Card Member", 2)).await;
    let counts = "SELECT member, COUNT(*) FROM transactions GROUP BY 1";
    assert_eq!(books.rows(counts).await, json!([["Ana", 2], ["Bob", 4]]));
}

#[tokio::test]
async fn merging_two_peoples_accounts_keeps_whose_each_row_is() {
    let books = Books::new().await;
    for (account, holder, amount) in [("Hers", "Ana", "3"), ("His", "Bob", "5")] {
        let new = NewTransaction {
            account: account.into(),
            ..NewTransaction::new(dollars(amount), TransactionType::Expense)
        };
        books.log(new).await;
        set_holder(&books, account, holder).await;
    }
    let merge = async |d: &mut Draft| {
        let from = d.existing_account("His")?;
        let into = d.existing_account("Hers")?;
        d.merge_accounts(from, into).await
    };
    books.change(merge).await;
    let members = books.rows("SELECT member FROM transactions ORDER BY amount");
    assert_eq!(members.await, json!([["Ana"], ["Bob"]]));
}
