//! Invented transactions, the same for the same seed.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};

const CATEGORIES: [&str; 12] = [
    "Groceries",
    "Dining",
    "Transport",
    "Shopping",
    "Health",
    "Travel",
    "Home",
    "Pets",
    "Gifts",
    "Sport",
    "Books",
    "Fuel",
];
const SYLLABLES: [&str; 16] = [
    "BRAM", "COR", "DEL", "FEN", "GAR", "HOL", "KIN", "LAR", "MOR", "NOR", "OAK", "PEL", "QUIN",
    "ROS", "TAV", "WIL",
];
const TRADES: [&str; 6] = ["MARKET", "CAFE", "SUPPLY", "GARAGE", "PHARMACY", "OUTLET"];
const BILLS: usize = 8;

pub struct Transaction {
    pub date: Date,
    pub payee: String,
    pub category: &'static str,
    /// Negative for spending.
    pub cents: i64,
}

impl Transaction {
    pub fn amount(&self) -> String {
        let sign = if self.cents < 0 { "-" } else { "" };
        format!("{sign}{}", self.unsigned_amount())
    }

    pub fn unsigned_amount(&self) -> String {
        let cents = self.cents.abs();
        format!("{}.{:02}", cents / 100, cents % 100)
    }
}

/// Up to ten years that end today: a salary, bills, and purchases at a few thousand payees, some
/// far more common than others, with the references that banks add.
pub fn transactions(seed: u64, count: usize) -> Vec<Transaction> {
    let today = Timestamp::now().in_tz("UTC").unwrap().date();
    let months = (count / 100).clamp(1, 120) as i64;
    let mut transactions = Vec::new();
    for month in 0..months {
        let payday = today - month.months();
        transactions.push(Transaction {
            date: payday,
            payee: "LARKFIELD PAYROLL".into(),
            category: "Salary",
            cents: 4_000 * count as i64 / months,
        });
        for (bill, name) in (0_i64..).zip(&SYLLABLES[..BILLS]) {
            transactions.push(Transaction {
                date: payday - bill.days(),
                payee: format!("{name}STREAM SERVICES"),
                category: "Bills",
                cents: -999 - 500 * bill,
            });
        }
    }

    let mut random = fastrand::Rng::with_seed(seed);
    while transactions.len() < count {
        // The powers make the first shops, and small amounts, the most common.
        let shop = (random.f64().powi(3) * (count as f64).sqrt() * 8.0) as usize;
        let days_ago = random.i64(0..months * 30);
        let reference = random.u32(..100_000);
        let price = 100 + (random.f64().powi(2) * 11_000.0) as i64;
        transactions.push(Transaction {
            date: today - days_ago.days(),
            payee: format!("{} #{reference:05}", shop_name(shop)),
            category: CATEGORIES[shop % CATEGORIES.len()],
            cents: -price,
        });
    }
    transactions.sort_by_key(|transaction| transaction.date);
    transactions
}

/// A syllable for each of three hexadecimal digits of the shop's number, and a trade.
fn shop_name(shop: usize) -> String {
    let syllables = [1, 16, 256].map(|digit_value| SYLLABLES[shop / digit_value % 16]);
    format!("{} {}", syllables.concat(), TRADES[shop % TRADES.len()])
}
