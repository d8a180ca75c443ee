//! One statement of a CAMT file: its account, balances and entries.

use super::element::Element;
use super::row::read_row;
use crate::builder::{ForeignRow, StatementBuilder};
use crate::currency::Currency;
use crate::number::Number;
use crate::skip_reason::SkipReason;
use crate::text::non_empty;
use crate::{AccountKind, AccountStatement, Decimal, ReadError, Row};

const ACCOUNT_NUMBERS: [&str; 4] = ["Id/IBAN", "Id/Othr/Id", "Id/BBAN", "Id/PrtryAcct/Id"];
const OPENING_CODES: [&str; 2] = ["OPBD", "PRCD"];
const CLOSING_CODES: [&str; 2] = ["CLBD", "CLSG"];

#[derive(Default)]
pub struct CamtStatement {
    account: AccountStatement,
    currency: Option<Currency>,
    balances: Vec<Element>,
    rows: Vec<BookedRow>,
}

struct BookedRow {
    row: Row,
    currency: Option<Currency>,
    is_reversal: bool,
}

impl CamtStatement {
    /// Reads an element that stands directly inside the statement.
    pub fn read_child(
        &mut self,
        element: Element,
        builder: &mut StatementBuilder<'_>,
    ) -> Result<(), ReadError> {
        match element.name.as_str() {
            "Acct" => self.read_account(&element),
            "Bal" => self.balances.push(element),
            "Ntry" => self.read_entry(&element, builder)?,
            _ => {}
        }
        Ok(())
    }

    fn read_account(&mut self, account: &Element) {
        self.account.number = account.text_at(&ACCOUNT_NUMBERS).and_then(non_empty);
        self.account.name = account.text_at(&["Nm"]).and_then(non_empty);
        self.currency = account.text_at(&["Ccy"]).and_then(Currency::named);
        self.account.kind = match account.text_at(&["Tp/Cd"]) {
            Some("CACC") => Some(AccountKind::Checking),
            Some("SVGS") => Some(AccountKind::Savings),
            Some("CARD") => Some(AccountKind::Card),
            Some("LOAN") => Some(AccountKind::Loan),
            _ => None,
        };
    }

    fn read_entry(
        &mut self,
        entry: &Element,
        builder: &mut StatementBuilder<'_>,
    ) -> Result<(), ReadError> {
        match entry.text_at(&["Sts/Cd", "Sts/Prtry", "Sts"]) {
            Some("PDNG" | "FUTR") => builder.skip(entry.line, SkipReason::Pending),
            Some("INFO") => builder.skip(entry.line, SkipReason::ForInformation),
            _ => {
                builder.count_row()?;
                self.rows.push(BookedRow {
                    row: read_row(entry)?,
                    currency: entry.find("Amt").and_then(|amount| amount.currency),
                    is_reversal: entry.is_reversal(),
                });
            }
        }
        Ok(())
    }

    pub fn add_to(mut self, builder: &mut StatementBuilder<'_>) {
        let home = self.currency.or_else(|| self.rows.first()?.currency);
        self.account.currency = home.map(String::from);
        self.account.opening_balance = self.balance(OPENING_CODES, home);
        self.account.closing_balance = self.balance(CLOSING_CODES, home);
        if self.reversals_are_backwards() {
            self.turn_reversals();
        }

        let mut foreign = Vec::new();
        for BookedRow { row, currency, .. } in self.rows {
            match currency {
                Some(currency) if Some(currency) != home => {
                    foreign.push(ForeignRow { currency, row });
                }
                _ => self.account.rows.push(row),
            }
        }
        builder.add_with_foreign(self.account, foreign);
    }

    /// The first balance with one of these codes that is in the account's currency.
    fn balance(&self, codes: [&str; 2], home: Option<Currency>) -> Option<Decimal> {
        self.balances.iter().find_map(|balance| {
            let code = balance.text_at(&["Tp/CdOrPrtry/Cd", "Tp/Cd"])?;
            let amount = balance.find("Amt")?;
            let is_foreign = amount.currency.is_some() && amount.currency != home;
            if is_foreign || !codes.contains(&code) {
                return None;
            }
            Some(balance.signed(Number::parse(amount.text.trim())?))
        })
    }

    /// Some banks give a reversal the direction of the entry that it undoes. Only the balances show it.
    fn reversals_are_backwards(&self) -> bool {
        let Some(opening) = self.account.opening_balance else {
            return false;
        };
        let reversals: Decimal = self
            .rows
            .iter()
            .filter(|booked| booked.is_reversal)
            .map(|booked| booked.row.amount)
            .sum();
        let others: Decimal = self
            .rows
            .iter()
            .filter(|booked| !booked.is_reversal)
            .map(|booked| booked.row.amount)
            .sum();
        let closing_if_turned = opening + others - reversals;
        !reversals.is_zero() && self.account.closing_balance == Some(closing_if_turned)
    }

    fn turn_reversals(&mut self) {
        for booked in self.rows.iter_mut().filter(|booked| booked.is_reversal) {
            booked.row.amount = -booked.row.amount;
            for split in &mut booked.row.splits {
                split.amount = -split.amount;
            }
        }
    }
}
