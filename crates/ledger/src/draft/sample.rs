//! A fictional two-year ledger. Prices are written in US cents and scaled to the home currency.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use store::User;

use super::Draft;
use crate::error::invalid;
use crate::rows::TransactionType::{Expense, Income, Transfer};
use crate::rows::*;
use crate::text::counted;
use crate::{ChangeSet, Currency, Ledger, Money, RateValue, Result};

const CHECKING: &str = "Sample Checking";
pub(super) const WALLET: &str = "Sample Wallet";
const TRIP_DAYS: std::ops::RangeInclusive<i64> = 130..=140;

/// Category, payees, chance on a day, and the lowest and highest price.
const HABITS: &[(&str, &[&str], f64, i64, i64)] = &[
    (
        "Groceries",
        &["Greenbasket Market", "Fernway Grocers", "Pantry & Plough"],
        0.3,
        1400,
        9800,
    ),
    (
        "Coffee",
        &["Kettle & Crumb", "Slow Pour Coffee"],
        0.4,
        350,
        720,
    ),
    (
        "Dining",
        &[
            "Noodle Lantern",
            "Brickoven Yard",
            "Saffron Porch",
            "Taco Comet",
        ],
        0.26,
        1150,
        6400,
    ),
    (
        "Transport",
        &["Loopline Transit", "Loopline Transit", "Zipwheel Rides"],
        0.24,
        275,
        1900,
    ),
    ("Fuel", &["Milepost Fuel"], 0.06, 3200, 5800),
    (
        "Shopping",
        &["Parcelbird", "Thread & Thimble", "Dogear Books"],
        0.11,
        1200,
        13500,
    ),
    ("Health", &["Willowbark Pharmacy"], 0.035, 800, 4600),
    (
        "Entertainment",
        &["Starlit Cinema", "Ninepin Lanes"],
        0.05,
        1400,
        5200,
    ),
];

/// Day of the month, payee, category, and the lowest and highest price.
const BILLS: &[(i8, &str, &str, i64, i64)] = &[
    (1, "Alder Court Lettings", "Rent", 165_000, 165_000),
    (6, "Brightcurrent Energy", "Utilities", 6800, 14200),
    (11, "Fiberfinch Internet", "Utilities", 5999, 5999),
    (16, "Pocketwave Mobile", "Utilities", 3500, 3500),
    (20, "Steadfast Harbor Insurance", "Insurance", 9640, 9640),
];

/// Days ago, payee, category and price. A negative price is a refund.
const ONE_OFFS: &[(i64, &str, &str, i64)] = &[
    (705, "Vaultleaf Backup", "Subscriptions", 9900),
    (340, "Vaultleaf Backup", "Subscriptions", 9900),
    (520, "Thread & Thimble", "Shopping", 8900),
    (511, "Thread & Thimble", "Shopping", -8900),
    (410, "Torque & Tread Garage", "Transport", 61_250),
    (260, "Clearwater Dental Studio", "Health", 24_000),
    (185, "Skylark Airways", "Travel", 118_400),
    (48, "Parcelbird", "Shopping", 12_900),
    (39, "Parcelbird", "Shopping", -12_900),
    (33, "Oddments Stall 14", "", 2400),
    (19, "Quillfeather Print Co", "", 1875),
    (12, "Oddments Stall 14", "", 900),
    (4, "Northgate Kiosk", "", 650),
    (0, "Kettle & Crumb", "Coffee", 450),
];

/// Dining is close to what a month of it costs, so it is sometimes overspent. The others have room.
const BUDGETS: &[(&str, i64, bool)] = &[
    ("Groceries", 85_000, false),
    ("Dining", 35_000, false),
    ("Shopping", 45_000, true),
    ("Coffee", 10_000, false),
];

impl Ledger {
    /// One change that adds the sample ledger, ending on `today`, in accounts of its own. The
    /// user's own budgets and rates are left as they are.
    pub async fn sample_data(&self, user: &User, today: Date) -> Result<ChangeSet> {
        let mut draft = self.draft(user).await?;
        if draft.catalog.account_named(CHECKING).is_some() {
            return Err(invalid!(
                "The sample data is already here. To load it again, undo it or delete the account {CHECKING}."
            ));
        }
        let home = draft.catalog.home();
        let mut open = |name, kind, cents| {
            let id = draft.catalog.account_named(name).map(|account| account.id);
            id.map_or_else(|| draft.create_account(name, kind, price(cents, home)), Ok)
        };
        let mut sample = Sample {
            checking: open(CHECKING, AccountKind::Checking, 420_000)?,
            savings: open("Sample Savings", AccountKind::Savings, 850_000)?,
            card: open("Sample Card", AccountKind::Card, 0)?,
            wallet: open(WALLET, AccountKind::Cash, 6000)?,
            abroad: if home == Currency::JPY {
                Currency::EUR
            } else {
                Currency::JPY
            },
            random: fastrand::Rng::with_seed(7),
            owed: 0,
            draft,
            home,
        };
        let first = today - 2.years() + 1.day();
        for date in first.series(1.day()).take_while(|date| *date <= today) {
            let days_ago = today.duration_since(date).as_hours() / 24;
            sample.pay_and_transfers(date, days_ago).await?;
            sample.bills(date, days_ago)?;
            match TRIP_DAYS.contains(&days_ago) {
                true => sample.day_abroad(date, days_ago)?,
                false => sample.day_at_home(date)?,
            }
        }
        sample.split(today - 9.days())?;
        sample.trip_rates(today).await?;
        sample.budgets(today - 5.months())?;
        let count = counted(
            sample.draft.changes.transactions.len(),
            "transaction",
            "transactions",
        );
        Ok(sample
            .draft
            .finish_as(format!("Load sample data: {count} over two years")))
    }
}

struct Sample {
    draft: Draft,
    random: fastrand::Rng,
    home: Currency,
    abroad: Currency,
    checking: i64,
    savings: i64,
    card: i64,
    wallet: i64,
    /// Minor units charged to the card since it was last paid.
    owed: i64,
}

impl Sample {
    fn row(
        &mut self,
        account: i64,
        date: Date,
        kind: TransactionType,
        amount: Money,
        payee: &str,
    ) -> Transaction {
        if account == self.card && kind == Expense && amount.currency == self.home {
            self.owed += amount.minor;
        }
        let flow = Money::new(amount.minor * kind.sign(), amount.currency);
        Transaction {
            payee: payee.into(),
            ..Transaction::new(account, date, flow, kind)
        }
    }

    fn file(&mut self, row: Transaction, category: &str) -> Result<()> {
        let category_id = self.draft.category(category)?;
        self.draft
            .insert(Transaction { category_id, ..row })
            .map(drop)
    }

    fn spend(
        &mut self,
        account: i64,
        date: Date,
        payee: &str,
        category: &str,
        cents: i64,
    ) -> Result<()> {
        let row = self.row(account, date, Expense, price(cents, self.home), payee);
        self.file(row, category)
    }

    fn earn(
        &mut self,
        account: i64,
        date: Date,
        payee: &str,
        category: &str,
        cents: i64,
    ) -> Result<()> {
        let row = self.row(account, date, Income, price(cents, self.home), payee);
        self.file(row, category)
    }

    async fn transfer(&mut self, to: i64, date: Date, payee: &str, amount: Money) -> Result<()> {
        let out = self.row(self.checking, date, Transfer, -amount, payee);
        let into = self.row(to, date, Transfer, amount, payee);
        self.draft.insert(out.clone())?;
        self.draft.insert(into.clone())?;
        self.draft.link_rows(out, into).await
    }

    async fn pay_and_transfers(&mut self, date: Date, days_ago: i64) -> Result<()> {
        match date.day() {
            1 | 15 => {
                let cents = if days_ago > 300 { 212_000 } else { 224_500 };
                self.earn(self.checking, date, "Lumenworks Payroll", "Salary", cents)
            }
            2 => {
                self.transfer(
                    self.savings,
                    date,
                    "Monthly saving",
                    price(50_000, self.home),
                )
                .await
            }
            8 => {
                self.transfer(self.wallet, date, "Cash withdrawal", price(4000, self.home))
                    .await
            }
            22 if self.owed > 0 => {
                let owed = Money::new(std::mem::take(&mut self.owed), self.home);
                self.transfer(self.card, date, "Card payment", owed).await
            }
            28 => self.earn(
                self.savings,
                date,
                "Savings interest",
                "Interest",
                5200 - days_ago * 4,
            ),
            _ => Ok(()),
        }
    }

    fn bills(&mut self, date: Date, days_ago: i64) -> Result<()> {
        for &(_, payee, category, low, high) in BILLS.iter().filter(|bill| bill.0 == date.day()) {
            let cents = self.random.i64(low..=high);
            self.spend(self.checking, date, payee, category, cents)?;
        }
        let subscription = match date.day() {
            3 => Some(("Ironbark Gym", 3900)),
            7 => Some(("Streamloft", if days_ago < 62 { 1799 } else { 1499 })),
            13 => Some(("Tunewell Music", 1099)),
            18 if days_ago > 200 => Some(("Morning Quill News", 800)),
            24 => Some(("Cloudcrate Storage", 299)),
            _ => None,
        };
        if let Some((payee, cents)) = subscription {
            self.spend(self.card, date, payee, "Subscriptions", cents)?;
        }
        for &(_, payee, category, cents) in ONE_OFFS.iter().filter(|one| one.0 == days_ago) {
            self.spend(self.card, date, payee, category, cents)?;
        }
        Ok(())
    }

    fn day_at_home(&mut self, date: Date) -> Result<()> {
        for &(category, payees, chance, low, high) in HABITS {
            if self.random.f64() < chance {
                let payee = payees[self.random.usize(..payees.len())];
                let cents = self.random.i64(low..=high);
                self.spend(self.card, date, payee, category, cents)?;
            }
        }
        // At most three a month, so that the wallet never runs dry.
        if date.weekday() == Weekday::Saturday
            && date.day() > 8
            && date.day() < 30
            && self.random.f64() < 0.9
        {
            let cents = self.random.i64(900..=1330);
            self.spend(
                self.wallet,
                date,
                "Riverside Farm Stand",
                "Groceries",
                cents,
            )?;
        }
        Ok(())
    }

    fn day_abroad(&mut self, date: Date, days_ago: i64) -> Result<()> {
        let stay =
            (days_ago == *TRIP_DAYS.start()).then_some(("Paper Crane Inn", "Travel", 82_000));
        let meal = [
            "Moonbowl Kitchen",
            "Little Ember Grill",
            "Harbor Steam House",
        ][self.random.usize(..3)];
        let day = [
            (meal, "Dining", self.random.i64(900..4200)),
            ("Swiftrail Tickets", "Travel", self.random.i64(300..2600)),
        ];
        for (payee, category, cents) in day.into_iter().chain(stay) {
            let row = self.row(self.card, date, Expense, price(cents, self.abroad), payee);
            self.owed += price(cents, self.home).minor;
            self.file(
                Transaction {
                    note: "Trip abroad".into(),
                    ..row
                },
                category,
            )?;
        }
        Ok(())
    }

    fn split(&mut self, date: Date) -> Result<()> {
        let mut parts = Vec::new();
        for (category, note, cents) in [
            ("Groceries", "Weekly shop", 6420),
            ("Shopping", "Desk lamp", 3499),
        ] {
            let (flow, category_id) = (
                -price(cents, self.home).minor,
                self.draft.category(category)?,
            );
            parts.push(Part {
                id: store::ordered_id(),
                flow,
                kind: Expense,
                category_id,
                note: note.into(),
            });
        }
        let total = Money::new(-parts.iter().map(|part| part.flow).sum::<i64>(), self.home);
        let row = self.row(self.card, date, Expense, total, "Everything Barn");
        self.draft.insert(Transaction { parts, ..row }).map(drop)
    }

    async fn trip_rates(&mut self, today: Date) -> Result<()> {
        let (home, abroad) = (self.home, self.abroad);
        let known = crate::RateTable::new(self.draft.find("1 = 1", |_: &Rate| true).await?);
        if known.convert(Money::new(1, abroad), home, today).is_some() {
            return Ok(());
        }
        let rate = |(days_ago, cents): (i64, i64)| {
            let value = RateValue::implied(price(10_000, home), price(cents, abroad))?;
            Some(Rate::new(
                today - days_ago.days(),
                home,
                abroad,
                value,
                RateSource::Typed,
            ))
        };
        let rates = [(*TRIP_DAYS.end(), 9940), (*TRIP_DAYS.end() - 5, 10_040)];
        self.draft
            .set_rates(rates.into_iter().filter_map(rate).collect())
            .await
    }

    fn budgets(&mut self, from: Date) -> Result<()> {
        for &(category, cents, rollover) in BUDGETS {
            let id = self.draft.category(category)?;
            if self
                .draft
                .catalog
                .budgets
                .iter()
                .all(|budget| Some(budget.category_id) != id)
            {
                self.draft.set_budget(
                    category,
                    from,
                    &price(cents, self.home).decimal(),
                    rollover,
                )?;
            }
        }
        Ok(())
    }
}

/// Where a dollar is many units, prices have no decimals.
fn price(cents: i64, currency: Currency) -> Money {
    let hundredths = cents * hundredths_per_dollar(currency) / 100;
    match hundredths_per_dollar(currency) >= 5000 {
        true => Money::new(hundredths / 100 * currency.scale(), currency),
        false => Money::new(hundredths * currency.scale() / 100, currency),
    }
}

/// Round figures that make prices look plausible. They are not exchange rates.
fn hundredths_per_dollar(currency: Currency) -> i64 {
    match currency.code() {
        "KWD" | "BHD" | "OMR" => 30,
        "AUD" | "CAD" | "NZD" | "SGD" => 150,
        "AED" | "BRL" | "ILS" | "MYR" | "PEN" | "PLN" | "QAR" | "RON" | "SAR" | "TND" => 400,
        "CNY" | "DKK" | "HKD" => 700,
        "MAD" | "NOK" | "SEK" => 1000,
        "CZK" | "MXN" | "ZAR" => 2000,
        "EGP" | "THB" | "TRY" | "TWD" | "UAH" => 4000,
        "INR" | "PHP" | "RUB" => 6000,
        "BDT" | "ISK" | "JPY" | "KES" | "RSD" => 15_000,
        "HUF" | "KZT" | "LKR" | "PKR" => 35_000,
        "ARS" | "CLP" | "KRW" | "NGN" => 120_000,
        "COP" => 400_000,
        "IDR" | "VND" => 2_000_000,
        _ if currency.exponent() == 0 => 50_000,
        _ => 100,
    }
}
