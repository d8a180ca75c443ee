//! Net worth as the Overview and the Accounts page draw it.

use charts::Kind;
use ledger::{Money, Month};
use reports::insights::{AccountStanding, MonthWorth, NetWorth, WorthChange};

use super::plot::{Plot, PlotData};
use crate::page::Page;

pub struct Worth {
    pub now: MonthWorth,
    pub trend: Vec<MonthWorth>,
    pub open: Vec<AccountStanding>,
    pub closed: Vec<AccountStanding>,
}

impl From<NetWorth> for Worth {
    fn from(worth: NetWorth) -> Self {
        let now = worth.latest().clone();
        let (closed, open) = worth.accounts.into_iter().partition(|it| it.is_closed);
        Self {
            now,
            trend: worth.trend,
            open,
            closed,
        }
    }
}

impl Worth {
    pub fn has_accounts(&self) -> bool {
        !self.open.is_empty() || !self.closed.is_empty()
    }

    pub fn lacks_rates(&self) -> bool {
        self.trend
            .iter()
            .any(|month| month.total().exact().is_none())
    }

    /// Such as "2 accounts", if any lack a known balance.
    pub fn unknown_accounts(&self) -> Option<String> {
        let count = self.open.iter().filter(|it| !it.is_known).count();
        (count > 0).then(|| ledger::text::counted(count, "account", "accounts"))
    }

    /// The open accounts under their headings.
    pub fn groups(&self) -> [(&'static str, Vec<&AccountStanding>); 2] {
        let (debts, assets) = self.open.iter().partition(|it| it.is_debt());
        [("Assets", assets), ("Debts", debts)]
    }

    /// The first month on the chart, and the change since its end.
    pub fn change(&self) -> Option<(Month, Money, WorthChange)> {
        let (first, later) = self.trend.split_first()?;
        let change = WorthChange::over(later)?;
        Some((first.month, change.total().exact()?, change))
    }

    pub fn total_plot(&self, page: &Page) -> Plot {
        let mut data = PlotData::new(Kind::Area, "Net worth by month", &["Net worth"]);
        for worth in &self.trend {
            data.add(worth.month, &[Some(worth.total().money)]);
        }
        data.draw(self.now.assets.money.currency, page)
    }

    pub fn parts_plot(&self, page: &Page) -> Plot {
        let title = "Assets, debts and net worth by month";
        let mut data = PlotData::new(Kind::Line, title, &["Net worth", "Assets", "Debts"]);
        for worth in &self.trend {
            let amounts = [worth.total().money, worth.assets.money, worth.debts.money];
            data.add(worth.month, &amounts.map(Some));
        }
        data.draw(self.now.assets.money.currency, page)
    }
}
