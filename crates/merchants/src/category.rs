//! The starter categories.

use strum::{EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
pub enum Category {
    Groceries,
    Dining,
    Coffee,
    Shopping,
    Clothing,
    Home,
    Rent,
    Mortgage,
    Utilities,
    Subscriptions,
    Transport,
    Fuel,
    Car,
    Travel,
    Health,
    Fitness,
    #[strum(serialize = "Personal care")]
    PersonalCare,
    Kids,
    Pets,
    Education,
    Entertainment,
    Gifts,
    Charity,
    Insurance,
    Loans,
    Fees,
    Taxes,
    Cash,
    Salary,
    Interest,
    #[strum(serialize = "Other income")]
    OtherIncome,
}

impl Category {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its name, then others that users give it.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let others: &[&str] = match self {
            Self::Groceries => &["Grocery", "Food"],
            Self::Dining => &["Restaurants", "Eating out", "Dining out", "Food & Drink"],
            Self::Coffee => &["Coffee shops", "Cafes"],
            Self::Clothing => &["Clothes"],
            Self::Rent | Self::Mortgage => &["Housing"],
            Self::Utilities => &["Bills", "Bills & Utilities"],
            Self::Transport => &["Transportation"],
            Self::Fuel => &["Gas", "Petrol"],
            Self::Car => &["Auto", "Automotive"],
            Self::Health => &["Healthcare", "Medical", "Health & Wellness"],
            Self::Fitness => &["Gym"],
            Self::Kids => &["Children", "Childcare"],
            Self::Charity => &["Donations", "Giving"],
            Self::Fees => &["Bank fees"],
            Self::Salary => &["Wages", "Paycheck"],
            _ => &[],
        };
        std::iter::once(self.name()).chain(others.iter().copied())
    }

    pub fn is_income(self) -> bool {
        matches!(self, Self::Salary | Self::OtherIncome)
    }

    /// Whether it pays for goods or services. Money to a lender or from a machine may be a transfer.
    pub fn is_purchase(self) -> bool {
        let may_be_moved = matches!(
            self,
            Self::Mortgage | Self::Loans | Self::Cash | Self::Taxes
        );
        !may_be_moved && !self.is_income()
    }

    pub(crate) fn listed(name: &str) -> Self {
        name.parse()
            .expect("the lists name only starter categories")
    }
}
