//! What format 4 stored with postcard. The order of fields and variants here reads it, and their
//! names are written in its place. Never change either.

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct ChangeSet {
    summary: String,
    home_currencies: Vec<Edit<HomeCurrency>>,
    accounts: Vec<Edit<Account>>,
    categories: Vec<Edit<Category>>,
    transactions: Vec<Edit<Transaction>>,
    rules: Vec<Edit<Rule>>,
    rates: Vec<Edit<Rate>>,
    budgets: Vec<Edit<Budget>>,
    memories: Vec<Edit<Memory>>,
    imports: Vec<Edit<Import>>,
    dismissals: Vec<Edit<Dismissal>>,
}

impl ChangeSet {
    pub fn budget_edits(&self) -> &[Edit<Budget>] {
        &self.budgets
    }

    /// Each budget, both before and after.
    pub fn budgets_mut(&mut self) -> impl Iterator<Item = &mut Budget> {
        let edits = self.budgets.iter_mut();
        let sides = edits.flat_map(|edit| [&mut edit.before, &mut edit.after]);
        sides.filter_map(|side| side.as_deref_mut())
    }
}

#[derive(Deserialize, Serialize)]
pub struct Edit<R> {
    pub before: Option<Box<R>>,
    pub after: Option<Box<R>>,
}

#[derive(Deserialize, Serialize)]
struct HomeCurrency {
    id: i64,
    currency: String,
}

#[derive(Deserialize, Serialize)]
struct Account {
    id: i64,
    name: String,
    kind: AccountKind,
    currency: String,
    opening_balance: i64,
    number: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum AccountKind {
    Checking,
    Savings,
    Card,
    Cash,
    Loan,
}

#[derive(Deserialize, Serialize)]
struct Category {
    id: i64,
    name: String,
}

#[derive(Deserialize, Serialize)]
struct Transaction {
    id: i64,
    account_id: i64,
    date: String,
    flow: i64,
    currency: String,
    kind: TransactionType,
    payee: String,
    bank_text: String,
    note: String,
    category_id: Option<i64>,
    parts: Vec<Part>,
    counterpart_id: Option<i64>,
    bank_id: Option<String>,
    import_key: Option<i64>,
    file_id: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum TransactionType {
    Expense,
    Income,
    Transfer,
}

#[derive(Deserialize, Serialize)]
struct Part {
    id: i64,
    flow: i64,
    kind: TransactionType,
    category_id: Option<i64>,
    note: String,
}

#[derive(Deserialize, Serialize)]
struct Rule {
    id: i64,
    pattern: String,
    category_id: Option<i64>,
    payee: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Rate {
    id: i64,
    date: String,
    base: String,
    quote: String,
    value: RateValue,
    source: RateSource,
}

#[derive(Deserialize, Serialize)]
struct RateValue {
    digits: i64,
    decimals: u32,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum RateSource {
    Typed,
    Transfer,
    Ecb,
}

#[derive(Deserialize, Serialize)]
pub struct Budget {
    pub id: i64,
    pub category_id: i64,
    pub from_month: String,
    pub amount: i64,
    pub currency: String,
    pub rollover: bool,
    /// Only written: format 4 had none.
    #[serde(skip_deserializing)]
    pub scope: String,
}

#[derive(Deserialize, Serialize)]
struct Memory {
    id: i64,
    fact: String,
}

#[derive(Deserialize, Serialize)]
struct Dismissal {
    id: i64,
    suggestion: String,
}

#[derive(Deserialize, Serialize)]
struct Import {
    id: i64,
    file_name: String,
    sha256: String,
    contents: ImportContents,
    inherited: Vec<i64>,
}

#[derive(Deserialize, Serialize)]
pub struct ImportContents {
    layout: String,
    answers: Answers,
    sources: Vec<ImportedPart>,
}

#[derive(Deserialize, Serialize)]
struct Answers {
    date_order: Option<DateOrder>,
    positive_is: Option<PositiveIs>,
    overrules_sign: bool,
    columns: Option<Vec<Role>>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum PositiveIs {
    Spending,
    Income,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Ignore,
    Date,
    Amount,
    MoneyOut,
    MoneyIn,
    Direction,
    Fee,
    Balance,
    Currency,
    Payee,
    Payer,
    Note,
    Category,
    Status,
    Account,
    BankId,
}

#[derive(Deserialize, Serialize)]
struct ImportedPart {
    account_id: i64,
    number: Option<String>,
    opening: Option<i64>,
    lines: Vec<ImportedLine>,
    doubts: Vec<(i64, i64)>,
}

#[derive(Deserialize, Serialize)]
struct ImportedLine {
    transaction_id: i64,
    day: i32,
    flow: i64,
    text: u32,
    bank_id: Option<u32>,
    kind: TransactionType,
}
