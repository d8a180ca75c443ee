//! Finds the reading of a statement that agrees with its own figures to the cent.

mod ends;
mod running;
mod totals;
mod unlabelled;

use super::amount::Sign;
use super::entries::Standing;
use super::figures::{Figure, Kind};
use super::signs::Signed;
use crate::Decimal;

/// More places than this where another account may start are not tried.
const MAX_CUTS: usize = 50;

/// The transactions of one account, and what they agree with.
pub struct Reading<'a> {
    pub rows: Vec<Signed<'a>>,
    pub proof: Proof,
}

#[derive(Clone, Copy, Debug)]
pub enum Proof {
    Balances(Balances),
    Totals,
    /// The statement prints no balances or totals.
    Nothing,
}

impl Reading<'_> {
    /// Whether the rows lead from one stated balance to another, so that none can be missing.
    pub fn is_whole(&self) -> bool {
        matches!(self.proof, Proof::Balances(balances) if balances.are_stated)
    }
}

/// Money owed is negative.
#[derive(Clone, Copy, Debug)]
pub struct Balances {
    pub opening: Decimal,
    pub closing: Decimal,
    /// The statement prints what is owed as a positive balance.
    pub is_debt: bool,
    /// It states both, and they are not only worked out from a running balance.
    pub are_stated: bool,
}

/// Where the rows and the figures part, in words for the user.
pub struct Disagreement(pub String);

/// `None` if the statement has no figures of the kind that was tried.
type Attempt<'a> = Option<Result<Reading<'a>, Disagreement>>;

/// One reading for each account or period in the statement.
pub fn prove<'a>(
    entries: &[Signed<'a>],
    figures: &[Figure],
    is_card: bool,
) -> Result<Vec<Reading<'a>>, Disagreement> {
    let evidence = Evidence::new(
        figures,
        is_card && !prints_debt_with_minus(entries, figures),
    );
    let disagreement = match evidence.prove(entries) {
        Ok(whole) => return Ok(vec![whole]),
        Err(disagreement) => disagreement,
    };
    if let Some(parts) = evidence.prove_in_parts(entries) {
        return Ok(parts);
    }
    let trimmed = ends::prove_without_stray_rows(entries, &evidence);
    trimmed.map(|reading| vec![reading]).ok_or(disagreement)
}

struct Evidence<'a> {
    figures: &'a [Figure],
    /// Whether the balances are debts, the likelier answer first.
    debt_choices: [bool; 2],
}

impl<'f> Evidence<'f> {
    fn new(figures: &'f [Figure], is_debt: bool) -> Self {
        Self {
            figures,
            debt_choices: [is_debt, !is_debt],
        }
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'f Figure> + Clone + use<'f> {
        self.figures
            .iter()
            .filter(move |figure| figure.kind == kind)
    }

    fn prove<'a>(&self, entries: &[Signed<'a>]) -> Result<Reading<'a>, Disagreement> {
        running::prove(entries, self)
            .or_else(|| ends::prove(entries, self))
            .or_else(|| unlabelled::prove(entries, self).map(Ok))
            .or_else(|| totals::prove(entries, self))
            .unwrap_or_else(|| {
                Ok(Reading {
                    rows: likely_rows(entries),
                    proof: Proof::Nothing,
                })
            })
    }

    /// For several accounts or periods in one file. Each must state both of its balances.
    fn prove_in_parts<'a>(&self, entries: &[Signed<'a>]) -> Option<Vec<Reading<'a>>> {
        let may_start_part = |&index: &usize| {
            let (above, below) = (entries[index - 1].entry, entries[index].entry);
            let is_between = |figure: &Figure| (above.line..below.line).contains(&figure.line);
            above.list != below.list || self.of_kind(Kind::Opening).any(is_between)
        };
        let cuts = (1..entries.len()).filter(may_start_part).take(MAX_CUTS);

        let mut parts = Vec::new();
        let mut start = 0;
        for end in cuts.chain([entries.len()]) {
            if let Ok(reading) = self.prove(&entries[start..end])
                && reading.is_whole()
                && !reading.rows.is_empty()
            {
                parts.push(reading);
                start = end;
            }
        }
        let is_all_read = likely_rows(&entries[start..]).is_empty();
        (is_all_read && !parts.is_empty()).then_some(parts)
    }
}

/// A minus on a card's balance is a debt on some statements, and a credit on most. It is a debt if
/// the balance, as printed, moves the way that the rows do.
fn prints_debt_with_minus(entries: &[Signed<'_>], figures: &[Figure]) -> bool {
    let [opening, closing] = [Kind::Opening, Kind::Closing].map(|kind| {
        let figure = figures.iter().find(|figure| figure.kind == kind);
        figure.map(|figure| figure.amount)
    });
    let mut ends = opening.iter().chain(&closing);
    let has_minus = ends.any(|amount| amount.sign == Sign::Minus);
    let Some((opening, closing)) = opening.zip(closing) else {
        return has_minus;
    };
    let change = closing.as_balance(false) - opening.as_balance(false);
    let rows = entries
        .iter()
        .filter(|row| row.entry.standing != Standing::Aside);
    let net: Decimal = rows.map(|row| row.amount).sum();
    has_minus && change.is_negative() == net.is_negative()
}

fn is_likely(entry: &Signed<'_>) -> bool {
    match entry.entry.standing {
        Standing::Dated | Standing::Doubtful => true,
        Standing::Undated => !entry.entry.description.payee.is_empty(),
        Standing::Charge | Standing::Aside => false,
    }
}

fn likely_rows<'a>(entries: &[Signed<'a>]) -> Vec<Signed<'a>> {
    entries.iter().copied().filter(is_likely).collect()
}

fn net(rows: &[Signed<'_>]) -> Decimal {
    rows.iter().map(|row| row.amount).sum()
}
