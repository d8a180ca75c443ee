//! What the sample household owns and owes besides its everyday accounts, and what it has said
//! about its recurring payments. Prices are in US cents.

use jiff::ToSpan;
use jiff::civil::Date;

use super::generate::{CARD, CHECKING, SAVINGS, transfer_between};
use super::prices::price;
use super::story::CANCELLED;
use crate::draft::{Correction, Draft, NewRecurring, NewTransaction};
use crate::error::Result;
use crate::ids::{AccountId, TransactionId, new_id};
use crate::money::Money;
use crate::rows::{
    Account, AccountKind, Frequency, KnownBalance, RecurringItem, TransactionType, Verdict,
};

const PENSION: &str = "Sample Pension";
const CAR: &str = "Sample Hatchback";
const LOAN: &str = "Sample Auto Loan";
const CLOSED: &str = "Sample Term Deposit";
const LENDER: &str = "Roadwell Finance";

const BORROWED: i64 = 540_000;
const LOAN_PAYMENT: i64 = 18_500;
/// 6% a year.
const OWED_PER_UNIT_OF_INTEREST: i64 = 200;
const PAYMENT_DAY: i8 = 17;
const PENSION_PAYMENT: i64 = 10_000;
/// One for each quarter.
const PENSION_VALUES: [i64; 8] = [
    1_912_000, 1_874_000, 2_003_000, 2_118_000, 2_079_000, 2_231_000, 2_344_000, 2_417_000,
];

pub(super) async fn add(draft: &mut Draft, first: Date, today: Date) -> Result<()> {
    let is_taken = |name: &&str| draft.catalog().account_named(name).is_some();
    if [PENSION, CAR, LOAN, CLOSED].iter().any(is_taken) {
        return Ok(());
    }
    let mut holdings = Holdings {
        draft,
        first,
        today,
    };
    holdings.pension().await?;
    holdings.car()?;
    holdings.loan().await?;
    holdings.closed_deposit().await?;
    holdings.cancelled_subscription()?;
    holdings.coming_bill()
}

struct Holdings<'a> {
    draft: &'a mut Draft,
    first: Date,
    today: Date,
}

impl Holdings<'_> {
    async fn pension(&mut self) -> Result<()> {
        let id = self.open(PENSION, AccountKind::Investment, 1_840_000)?;
        for date in self.payment_days() {
            let amount = self.price(PENSION_PAYMENT);
            self.transfer([SAVINGS, PENSION], "Pension contribution", amount, date)
                .await?;
        }
        for (quarter, cents) in (1_i64..).zip(PENSION_VALUES) {
            self.value(id, self.first + (3 * quarter).months() - 12.days(), cents)?;
        }
        Ok(())
    }

    /// Its last value is old enough to be marked.
    fn car(&mut self) -> Result<()> {
        let id = self.open(CAR, AccountKind::Asset, 1_150_000)?;
        self.value(id, self.first + 8.months(), 1_040_000)?;
        self.value(id, self.first + 16.months(), 960_000)
    }

    /// Its instalments are given their end.
    async fn loan(&mut self) -> Result<()> {
        self.open(LOAN, AccountKind::Loan, -BORROWED)?;
        let payment = self.price(LOAN_PAYMENT);
        let mut owed = self.price(BORROWED).minor;
        let mut last_sent = None;
        for date in self.payment_days() {
            let interest = Money::new(owed / OWED_PER_UNIT_OF_INTEREST, payment.currency);
            self.draft.log(&NewTransaction {
                account: LOAN.into(),
                payee: "Loan interest".into(),
                category: "Loans".into(),
                date: Some(date),
                ..NewTransaction::new(interest, TransactionType::Expense)
            })?;
            last_sent = Some(
                self.transfer([CHECKING, LOAN], LENDER, payment, date)
                    .await?,
            );
            owed -= payment.minor - interest.minor;
        }
        let instalments = RecurringItem {
            id: new_id(),
            account_id: self.draft.existing_account(CHECKING)?,
            payee: LENDER.into(),
            flow: -payment.minor,
            currency: payment.currency,
            frequency: Frequency::Monthly,
            charge_id: last_sent,
            first_due: None,
            verdict: Verdict::Expected,
            ends_on: None,
        };
        let end = Correction::EndOn(self.today + 7.months());
        self.draft.correct_recurring(instalments, end)?;
        Ok(())
    }

    async fn closed_deposit(&mut self) -> Result<()> {
        let cents = 150_000;
        let id = self.open(CLOSED, AccountKind::Investment, cents)?;
        let date = self.first + 5.months();
        self.transfer(
            [CLOSED, SAVINGS],
            "Deposit matured",
            self.price(cents),
            date,
        )
        .await?;
        let account = self.draft.account_with_id(id)?;
        self.draft.put_account(Account {
            closed_on: Some(date),
            ..account
        })
    }

    fn cancelled_subscription(&mut self) -> Result<()> {
        let (payee, cents) = CANCELLED;
        let price = self.price(cents);
        let subscription = RecurringItem {
            id: new_id(),
            account_id: self.draft.existing_account(CARD)?,
            payee: payee.into(),
            flow: -price.minor,
            currency: price.currency,
            frequency: Frequency::Monthly,
            charge_id: None,
            first_due: None,
            verdict: Verdict::Cancelled,
            ends_on: Some(self.today),
        };
        self.draft.put_recurring(subscription)
    }

    fn coming_bill(&mut self) -> Result<()> {
        self.draft.add_recurring(&NewRecurring {
            payee: "Vehicle registration".into(),
            account_id: self.draft.existing_account(CHECKING)?,
            amount: self.price(14_000),
            is_income: false,
            frequency: Frequency::Yearly,
            first_due: self.today + 45.days(),
            ends_on: None,
        })?;
        Ok(())
    }

    fn price(&self, cents: i64) -> Money {
        price(cents, self.draft.catalog().home())
    }

    fn payment_days(&self) -> Vec<Date> {
        let days = self
            .first
            .series(1.day())
            .take_while(|date| *date <= self.today);
        days.filter(|date| date.day() == PAYMENT_DAY).collect()
    }

    fn open(&mut self, name: &str, kind: AccountKind, cents: i64) -> Result<AccountId> {
        self.draft.create_account(name, kind, self.price(cents))
    }

    fn value(&mut self, account_id: AccountId, date: Date, cents: i64) -> Result<()> {
        self.draft.put_balance(KnownBalance {
            id: new_id(),
            account_id,
            date,
            amount: self.price(cents).minor,
            import_id: None,
        })
    }

    /// Returns the side that the money left.
    async fn transfer(
        &mut self,
        accounts: [&str; 2],
        payee: &str,
        amount: Money,
        date: Date,
    ) -> Result<TransactionId> {
        let transfer = transfer_between(accounts, payee, amount, date);
        let [sent, _] = self.draft.log_transfer(&transfer).await?;
        Ok(sent.id)
    }
}
