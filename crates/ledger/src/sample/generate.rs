//! Living through the sample's two years, day by day.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use store::User;

use super::holdings;
use super::payback;
use super::prices::price;
use super::story::{BILLS, BUDGETS, CANCELLED, HABITS, ONE_OFFS, TRIP_DAYS, TRIP_TAG, tag_of};
use crate::calendar::{Month, days_between};
use crate::change::ChangeSet;
use crate::draft::{
    BudgetEdit, Draft, NewPart, NewTransaction, NewTransfer, SAMPLE_WALLET, TransferSide,
};
use crate::error::Result;
use crate::ids::new_id;
use crate::invalid;
use crate::ledger::Ledger;
use crate::money::{Currency, Money, RateValue};
use crate::rate_table::RateTable;
use crate::rows::{AccountKind, KnownBalance, Tags, TransactionType};
use crate::text::counted;

pub(super) const CHECKING: &str = "Sample Checking";
pub(super) const SAVINGS: &str = "Sample Savings";
pub(super) const CARD: &str = "Sample Card";
/// The couple whose books these are. Their accounts are joint.
const PEOPLE: [&str; 2] = ["Alex", "Sam"];

impl Ledger {
    /// One change that adds the sample ledger, ending on `today`, in accounts of its own. The
    /// user's own budgets and rates are left as they are.
    pub async fn sample_data(&self, user: &User, today: Date) -> Result<ChangeSet> {
        let draft = self.draft(user).await?;
        if draft.catalog().account_named(CHECKING).is_some() {
            return Err(invalid!(
                "The sample data is already here. To load it again, undo it or delete the account {CHECKING}."
            ));
        }
        let home = draft.catalog().home();
        let mut sample = Sample {
            draft,
            random: fastrand::Rng::with_seed(7),
            home,
            abroad: if home == Currency::JPY {
                Currency::EUR
            } else {
                Currency::JPY
            },
            today,
            date: today,
            owed: 0,
        };
        let first = today - 2.years() + 1.day();
        sample.open_accounts(first)?;
        for date in first.series(1.day()).take_while(|date| *date <= today) {
            sample.live_through(date).await?;
        }
        sample.split_purchase().await?;
        payback::add(&mut sample.draft, CHECKING, today).await?;
        sample.trip_rates().await?;
        sample.budgets()?;
        holdings::add(&mut sample.draft, first, today).await?;

        let mut changes = sample.draft.finish();
        let count = counted(changes.transactions.len(), "transaction", "transactions");
        changes.summary = format!("Load sample data: {count} over two years");
        Ok(changes)
    }
}

struct Sample {
    draft: Draft,
    random: fastrand::Rng,
    home: Currency,
    abroad: Currency,
    today: Date,
    /// The day that rows are being logged on.
    date: Date,
    /// Minor units charged to the card since it was last paid.
    owed: i64,
}

impl Sample {
    fn open_accounts(&mut self, first: Date) -> Result<()> {
        for (name, kind, cents) in [
            (CHECKING, AccountKind::Checking, 420_000),
            (SAVINGS, AccountKind::Savings, 850_000),
            (CARD, AccountKind::Card, 0),
            (SAMPLE_WALLET, AccountKind::Cash, 6000),
        ] {
            if self.draft.catalog().account_named(name).is_none() {
                let account_id = self
                    .draft
                    .create_account(name, kind, price(cents, self.home))?;
                // An opening balance of zero would count as unknown.
                if cents == 0 {
                    self.draft.put_balance(KnownBalance {
                        id: new_id(),
                        account_id,
                        date: first - 1.day(),
                        amount: 0,
                        import_id: None,
                    })?;
                }
            }
        }
        Ok(())
    }

    async fn live_through(&mut self, date: Date) -> Result<()> {
        self.date = date;
        self.pay_and_transfers().await?;
        self.bills()?;
        if TRIP_DAYS.contains(&self.days_ago()) {
            self.day_abroad()
        } else {
            self.day_at_home()
        }
    }

    fn days_ago(&self) -> i64 {
        days_between(self.date, self.today)
    }

    async fn pay_and_transfers(&mut self) -> Result<()> {
        match self.date.day() {
            1 | 15 => {
                let cents = if self.days_ago() > 300 {
                    212_000
                } else {
                    224_500
                };
                self.earn(CHECKING, "Lumenworks Payroll", "Salary", cents)
            }
            2 => {
                self.transfer(SAVINGS, "Monthly saving", price(50_000, self.home))
                    .await
            }
            8 => {
                self.transfer(SAMPLE_WALLET, "Cash withdrawal", price(4000, self.home))
                    .await
            }
            22 if self.owed > 0 => {
                let owed = Money::new(std::mem::take(&mut self.owed), self.home);
                self.transfer(CARD, "Card payment", owed).await
            }
            28 => self.earn(
                SAVINGS,
                "Savings interest",
                "Interest",
                5200 - self.days_ago() * 4,
            ),
            _ => Ok(()),
        }
    }

    fn bills(&mut self) -> Result<()> {
        let day = self.date.day();
        let days_ago = self.days_ago();
        for bill in BILLS.iter().filter(|bill| bill.day_of_month == day) {
            let cents = self.random.i64(bill.cents.clone());
            self.spend(CHECKING, bill.payee, bill.category, cents)?;
        }
        let subscription = match day {
            3 => Some(("Ironbark Gym", 3900)),
            7 => Some(("Streamloft", if days_ago < 62 { 1799 } else { 1499 })),
            13 => Some(("Tunewell Music", 1099)),
            18 if days_ago > 200 => Some(("Morning Quill News", 800)),
            24 => Some(CANCELLED),
            _ => None,
        };
        if let Some((payee, cents)) = subscription {
            self.spend(CARD, payee, "Subscriptions", cents)?;
        }
        for one_off in ONE_OFFS
            .iter()
            .filter(|one_off| one_off.days_ago == days_ago)
        {
            self.spend(CARD, one_off.payee, one_off.category, one_off.cents)?;
        }
        Ok(())
    }

    fn day_at_home(&mut self) -> Result<()> {
        for habit in HABITS {
            if self.random.f64() < habit.chance_a_day {
                let payee = habit.payees[self.random.usize(..habit.payees.len())];
                let cents = self.random.i64(habit.cents.clone());
                self.spend(CARD, payee, habit.category, cents)?;
            }
        }
        // At most three a month, so that the wallet never runs dry.
        let is_market_day =
            self.date.weekday() == Weekday::Saturday && (9..30).contains(&self.date.day());
        if is_market_day && self.random.f64() < 0.9 {
            let cents = self.random.i64(900..=1330);
            self.spend(SAMPLE_WALLET, "Riverside Farm Stand", "Groceries", cents)?;
        }
        Ok(())
    }

    fn day_abroad(&mut self) -> Result<()> {
        let restaurants = [
            "Moonbowl Kitchen",
            "Little Ember Grill",
            "Harbor Steam House",
        ];
        let restaurant = restaurants[self.random.usize(..restaurants.len())];
        let meal = self.random.i64(900..4200);
        self.spend_abroad(restaurant, "Dining", meal)?;
        let ticket = self.random.i64(300..2600);
        self.spend_abroad("Swiftrail Tickets", "Travel", ticket)?;
        if self.days_ago() == *TRIP_DAYS.start() {
            self.spend_abroad("Paper Crane Inn", "Travel", 82_000)?;
        }
        Ok(())
    }

    async fn split_purchase(&mut self) -> Result<()> {
        let groceries = price(6420, self.home);
        let lamp = price(3499, self.home);
        let part = |amount, category: &str, note: &str| NewPart {
            amount: Some(amount),
            kind: None,
            category: category.into(),
            note: note.into(),
            tags: None,
        };
        self.date = self.today - 9.days();
        let total = Money::new(groceries.minor + lamp.minor, self.home);
        let id = self
            .draft
            .log(&self.expense(CARD, "Everything Barn", "", total))?;
        self.draft
            .split(
                id,
                &[
                    part(groceries, "Groceries", "Weekly shop"),
                    part(lamp, "Shopping", "Desk lamp"),
                ],
            )
            .await
    }

    async fn trip_rates(&mut self) -> Result<()> {
        let known = RateTable::new(self.draft.saved().await?);
        if known
            .convert(Money::new(1, self.abroad), self.home, self.today)
            .is_some()
        {
            return Ok(());
        }
        for (days_ago, cents) in [(*TRIP_DAYS.end(), 9940), (*TRIP_DAYS.end() - 5, 10_040)] {
            if let Some(value) =
                RateValue::implied(price(10_000, self.home), price(cents, self.abroad))
            {
                self.draft
                    .set_rate(self.today - days_ago.days(), self.home, self.abroad, value)
                    .await?;
            }
        }
        Ok(())
    }

    fn budgets(&mut self) -> Result<()> {
        for budget in BUDGETS {
            let category = self.draft.category(budget.category)?;
            let has_own = self
                .draft
                .catalog()
                .budgets
                .iter()
                .any(|own| own.category_id == category);
            if !has_own {
                self.draft.edit_budget(&BudgetEdit {
                    category: budget.category,
                    month: Month::of(self.today).plus(-5),
                    amount: price(budget.cents, self.home),
                    rollover: Some(budget.rollover),
                    only_this_month: false,
                })?;
            }
        }
        Ok(())
    }

    fn expense(&self, account: &str, payee: &str, category: &str, amount: Money) -> NewTransaction {
        NewTransaction {
            account: account.into(),
            payee: payee.into(),
            category: category.into(),
            date: Some(self.date),
            member: self.member(account, category).into(),
            tags: Tags::parse(tag_of(payee)),
            ..NewTransaction::new(amount, TransactionType::Expense)
        }
    }

    /// They take turns to shop. The bills, paid from the bank, are nobody's in particular.
    fn member(&self, account: &str, category: &str) -> &'static str {
        match account {
            CARD | SAMPLE_WALLET if category == "Subscriptions" => PEOPLE[0],
            CARD | SAMPLE_WALLET => PEOPLE[self.date.day() as usize % 2],
            _ if category == "Salary" => PEOPLE[usize::from(self.date.day() > 1)],
            _ => "",
        }
    }

    fn spend(&mut self, account: &str, payee: &str, category: &str, cents: i64) -> Result<()> {
        let amount = price(cents, self.home);
        if account == CARD {
            self.owed += amount.minor;
        }
        self.draft
            .log(&self.expense(account, payee, category, amount))?;
        Ok(())
    }

    fn spend_abroad(&mut self, payee: &str, category: &str, cents: i64) -> Result<()> {
        self.owed += price(cents, self.home).minor;
        let mut new = self.expense(CARD, payee, category, price(cents, self.abroad));
        new.tags = Tags::parse(TRIP_TAG);
        self.draft.log(&new)?;
        Ok(())
    }

    fn earn(&mut self, account: &str, payee: &str, category: &str, cents: i64) -> Result<()> {
        let mut new = self.expense(account, payee, category, price(cents, self.home));
        new.kind = TransactionType::Income;
        self.draft.log(&new)?;
        Ok(())
    }

    async fn transfer(&mut self, to: &str, payee: &str, amount: Money) -> Result<()> {
        let transfer = transfer_between([CHECKING, to], payee, amount, self.date);
        self.draft.log_transfer(&transfer).await?;
        Ok(())
    }
}

/// From the first account to the second.
pub(super) fn transfer_between(
    accounts: [&str; 2],
    payee: &str,
    amount: Money,
    date: Date,
) -> NewTransfer {
    let [from, to] = accounts.map(|account| TransferSide {
        account: account.into(),
        amount: Some(amount),
    });
    NewTransfer {
        from,
        to,
        payee: payee.into(),
        note: String::new(),
        date: Some(date),
    }
}
