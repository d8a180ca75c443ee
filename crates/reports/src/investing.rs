//! What a row of an investment account does to the account's value.
//!
//! It is read from the bank's words whenever it is needed, so it follows a change of the account's
//! kind, and holds for rows that were imported at any time.

use ledger::text::fold;
use ledger::{Transaction, TransactionType};

const BUYING: &str = "buy bought purchase purchased reinvest reinvested reinvestment exchange kauf \
    wertpapierkauf sparplan achat compra acquisto koop aankoop köp kjøp køb";
const SELLING: &str = "sell sold sale redemption exchange sellstock sellmf selldebt sellopt \
    sellother verkauf wertpapierverkauf vente venta venda vendita verkoop sälj salg";
const EARNING: &str = "dividend dividends div interest gain gains cglong cgshort coupon \
    distribution reinvestment revaluation market dividende dividendo dividendi ausschüttung zinsen \
    ertrag intérêts intereses utdelning utbytte";
const COSTING: &str = "fee fees commission charge tax withholding interest margininterest \
    invexpense loss revaluation gebühr gebühren depotgebühr steuer frais comisión kosten avgift";
const MOVING: &str = "transfer transferred xfer deposit withdrawal withdraw withdrawn contribution \
    contributions rollover distribution disbursement payment payout payroll employer wire ach eft \
    moneylink bank atm check einzahlung auszahlung überweisung entnahme beitrag virement versement \
    retrait transferencia traspaso aportación bonifico storting opname insättning uttag";
/// These outweigh a word in a fund's name.
const PLAINLY_MOVING: &str = "contribution contributions transfer";
/// In the bank's own text these rule out a trade, whatever the user writes in the note.
const CASH_ONLY: &str = "withdrawal withdraw withdrawn deposit wire ach eft moneylink einzahlung \
    auszahlung überweisung entnahme virement versement retrait";
const SECURITIES: &str = "fund fd fds etf index idx trust shares stock inc corp plc ucits";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Money came in or went out, as in any account.
    Moved,
    /// A dividend, interest or a fee: a change in value.
    Return,
    /// Cash became securities, or the reverse. The account is worth what it was.
    Trade,
}

pub(crate) struct InvestmentRow<'a> {
    pub kind: TransactionType,
    pub is_linked_or_split: bool,
    pub flow: i64,
    pub bank_text: &'a str,
    pub note: &'a str,
}

impl<'a> From<&'a Transaction> for InvestmentRow<'a> {
    fn from(row: &'a Transaction) -> Self {
        Self {
            kind: row.kind,
            is_linked_or_split: row.is_linked() || row.is_split(),
            flow: row.flow,
            bank_text: &row.bank_text,
            note: &row.note,
        }
    }
}

impl InvestmentRow<'_> {
    pub fn effect(&self) -> Effect {
        let was_typed = self.bank_text.is_empty();
        if self.kind != TransactionType::Transfer || self.is_linked_or_split || was_typed {
            return Effect::Moved;
        }
        let text = fold(&format!("{} {}", self.bank_text, self.note));
        let says = |list: &str| has_any(&text, list);
        let is_out = self.flow < 0;
        let (trading, returning) = if is_out {
            (BUYING, COSTING)
        } else {
            (SELLING, EARNING)
        };
        let bank_text = fold(self.bank_text);
        let is_cash = has_any(&bank_text, CASH_ONLY) || bank_text.contains("funds transfer");
        let may_be_trade =
            !is_cash || has_any(&bank_text, trading) || has_any(&bank_text, SECURITIES);
        if says(trading) && may_be_trade {
            Effect::Trade
        } else if says(returning) && !says(PLAINLY_MOVING) {
            Effect::Return
        } else if says(MOVING) {
            Effect::Moved
        } else if is_out || says(BUYING) || says(SECURITIES) {
            // Many brokers give a trade only the security's name.
            Effect::Trade
        } else {
            Effect::Moved
        }
    }
}

fn has_any(text: &str, list: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| list.split(' ').any(|listed| listed == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brokers_words_say_what_a_row_does() {
        use Effect::{Moved, Return, Trade};
        for (bank_text, flow, expected) in [
            ("YOU BOUGHT LARKSPUR DIVIDEND ETF", -1, Trade),
            ("YOU SOLD LARKSPUR DIVIDEND ETF", 1, Trade),
            ("REINVESTMENT LARKSPUR", -1, Trade),
            ("Wertpapierkauf Lerche Welt", -1, Trade),
            ("SELLSTOCK", 1, Trade),
            ("LARKSPUR GROWTH", -1, Trade),
            ("LARKSPUR INC", 1, Trade),
            ("DIVIDEND RECEIVED LARKSPUR ETF", 1, Return),
            ("Advisory fee", -1, Return),
            ("Electronic Funds Transfer Received", 1, Moved),
            ("Contribution Larkspur Money Market Fund", 1, Moved),
            ("Withdrawal", -1, Moved),
            ("Lumenworks", 1, Moved),
            ("", -1, Moved),
        ] {
            let row = InvestmentRow {
                kind: TransactionType::Transfer,
                is_linked_or_split: false,
                flow,
                bank_text,
                note: "",
            };
            assert_eq!(row.effect(), expected, "{bank_text}");
        }
    }

    #[test]
    fn a_note_names_a_trade_only_where_the_bank_does_not_say_that_cash_moved() {
        use Effect::{Moved, Trade};
        for (bank_text, note, flow, expected) in [
            ("Withdrawal", "For the house purchase", -1, Moved),
            ("Electronic Funds Transfer Received", "Car sale", 1, Moved),
            ("Larkspur Bank AG", "Kauf", -1, Trade),
            ("Larkspur Wire Corp", "Sell", 1, Trade),
        ] {
            let row = InvestmentRow {
                kind: TransactionType::Transfer,
                is_linked_or_split: false,
                flow,
                bank_text,
                note,
            };
            assert_eq!(row.effect(), expected, "{bank_text}");
        }
    }
}
