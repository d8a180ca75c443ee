//! Settles which rows are money in and which are money out.

use super::balance::{self, Step};
use super::entries::Entry;
use super::layout::Layout;
use super::profile::is_nothing;
use crate::number::{Mark, Number};
use crate::text::quote;
use crate::words::*;
use crate::{AccountKind, DateOrder, Decimal, Need, Options, PositiveIs, Question, Role};

const ROWS_TO_READ_WORDING: usize = 120;

pub struct Signs<'a> {
    pub layout: &'a Layout<'a>,
    pub entries: &'a [Entry<'a>],
    pub mark: Mark,
    pub order: DateOrder,
    pub options: &'a Options,
    pub opening: Option<Decimal>,
    pub titled_as_card: bool,
    /// The file has no other table that the user's answer could be about.
    pub is_alone: bool,
}

/// How often the rows' words agree and disagree with their signs.
#[derive(Default)]
struct Votes {
    agree: usize,
    disagree: usize,
    /// Negative rows that read like the payment of a card.
    negative_repayments: usize,
}

impl Signs<'_> {
    fn numbers(&self, role: Role) -> impl Iterator<Item = Option<Number>> {
        self.entries
            .iter()
            .map(move |entry| Number::parse(self.layout.cell(entry.record, role)))
    }

    /// Each entry's amount, with money in positive.
    pub fn amounts(&self, balances: &[Option<Decimal>]) -> Result<Vec<Decimal>, Question> {
        if !self.layout.has(Role::Amount) {
            let [ins, outs] = [Role::MoneyIn, Role::MoneyOut].map(|role| {
                let sizes = sizes(self.numbers(role), self.mark).into_iter();
                sizes.map(move |size| self.layout.in_units(role, size))
            });
            let values = ins.zip(outs).map(|(into, out)| into - out).collect();
            let is_named = [Role::MoneyOut, Role::MoneyIn]
                .iter()
                .filter_map(|&role| self.layout.profile(role))
                .any(|column| column.sense.flow().is_some());
            return if is_named || self.options.columns.is_some() {
                Ok(values)
            } else {
                self.oriented(values, balances)
            };
        }
        let (mut values, mut flows, mut pluses) = (Vec::new(), Vec::new(), Vec::new());
        // Beside W for withdrawal, D is for deposit.
        let codes = || {
            self.entries
                .iter()
                .map(|entry| self.layout.cell(entry.record, Role::Direction))
        };
        let d_is_deposit = codes().any(|code| code.eq_ignore_ascii_case("w"));
        let column = self.layout.profile(Role::Direction);
        let rows = self
            .entries
            .iter()
            .zip(codes())
            .zip(self.numbers(Role::Amount));
        for ((entry, code), number) in rows {
            let coded = if d_is_deposit && code.eq_ignore_ascii_case("d") {
                Some(Flow::In)
            } else {
                column
                    .and_then(|column| column.flow_of_initial(code))
                    .or(entry.code.flow())
            };
            let value = number.map_or(Decimal::ZERO, |number| number.value(self.mark));
            values.push(self.layout.in_units(Role::Amount, value));
            flows.push(number.and_then(|number| number.tag).or(coded));
            pluses.push(number.is_some_and(|number| number.has_plus));
        }
        let (positives, negatives) = count_signs(&values);
        if negatives == 0 && flows.iter().all(Option::is_none) {
            flows = pluses.iter().map(|plus| plus.then_some(Flow::In)).collect();
        } else if pluses.contains(&true)
            && negatives > 0
            && flows.iter().all(Option::is_none)
            && !self.looks_like_card()
            && self.options.positive_is.is_none()
        {
            return Ok(values);
        }
        let count = |flow, negative| {
            values
                .iter()
                .zip(&flows)
                .filter(|&(value, found)| *found == Some(flow) && value.is_negative() == negative)
                .count()
        };
        let (ins, outs) = (count(Flow::In, false), count(Flow::Out, false));
        let (negative_ins, negative_outs) = (count(Flow::In, true), count(Flow::Out, true));
        if negatives == 0
            && (ins + outs > 0
                || self.layout.has(Role::Direction)
                || self.balance_goes_both_ways(&values, balances))
        {
            self.unsigned(&values, flows, balances)
        } else if negative_outs > outs || outs + negative_ins == 0 && ins > 0 {
            Ok(values)
        } else if negative_ins > ins || ins == 0 && outs > negative_outs && outs * 2 > positives {
            Ok(flipped(values, true))
        } else if ins > 0 && outs > 0 && negatives * 2 < positives {
            // Amounts are sizes, and the few negative ones are reversals.
            Ok(values
                .iter()
                .zip(flows)
                .map(|(value, flow)| value.negated_if(flow == Some(Flow::Out)))
                .collect())
        } else {
            self.oriented(values, balances)
        }
    }

    fn steps(&self, amounts: &[Decimal], balances: &[Option<Decimal>]) -> Vec<Step> {
        let days = self
            .entries
            .iter()
            .map(|entry| entry.date.written.read(self.order));
        days.zip(amounts)
            .zip(balances)
            .map(|((day, &amount), &balance)| Step {
                day,
                amount,
                balance,
            })
            .collect()
    }

    fn balance_goes_both_ways(&self, values: &[Decimal], balances: &[Option<Decimal>]) -> bool {
        let flows = balance::directions(&self.steps(values, balances), self.opening);
        flows.contains(&Some(Flow::In))
            && flows.contains(&Some(Flow::Out))
            && flows.iter().flatten().count() * 2 >= flows.len()
    }

    /// Amounts without signs: each row needs a direction of its own.
    fn unsigned(
        &self,
        sizes: &[Decimal],
        flows: Vec<Option<Flow>>,
        balances: &[Option<Decimal>],
    ) -> Result<Vec<Decimal>, Question> {
        let by_balance = balance::directions(&self.steps(sizes, balances), self.opening);
        let is_owed = self.looks_like_card();
        // Where only one direction is ever marked, as with "CR", a blank means the other.
        let unmarked = match (
            flows.contains(&Some(Flow::In)),
            flows.contains(&Some(Flow::Out)),
        ) {
            (true, false) => Some(Flow::Out),
            (false, true) => Some(Flow::In),
            _ => None,
        };
        let mut amounts = Vec::with_capacity(sizes.len());
        for (at, entry) in self.entries.iter().enumerate() {
            let code = self.layout.cell(entry.record, Role::Direction);
            let moved = by_balance[at].map(|flow| {
                if is_owed == (flow == Flow::In) {
                    Flow::Out
                } else {
                    Flow::In
                }
            });
            let flow = flows[at]
                .or(unmarked.filter(|_| is_nothing(code)))
                .or(moved);
            let is_out = match flow
                .or_else(|| self.wording(entry).flow().filter(|_| code.is_empty()))
            {
                Some(flow) => flow == Flow::Out,
                None if sizes[at].is_zero() => false,
                None if self.layout.has(Role::Direction) => {
                    let message = format!(
                        "Which column says whether money came in or went out? The amounts have no signs, and {} on line {} does not say.",
                        quote(code),
                        entry.record.line
                    );
                    return Err(Question {
                        need: Need::Columns,
                        message,
                    });
                }
                None => {
                    self.options
                        .positive_is
                        .ok_or_else(|| self.question([at].into_iter(), sizes))?
                        == PositiveIs::Spending
                }
            };
            amounts.push(sizes[at].negated_if(is_out));
        }
        Ok(amounts)
    }

    fn wording(&self, entry: &Entry<'_>) -> Sense {
        let texts = self
            .layout
            .profiles
            .iter()
            .filter(|column| column.is_text() && !column.sense.any(ACCOUNT | STATUS))
            .take(6);
        texts.fold(Sense::default(), |sense, column| {
            sense | WORDING.sense(entry.record.cell(column.at))
        })
    }

    fn votes(&self, values: &[Decimal]) -> Votes {
        let mut votes = Votes::default();
        let rows = |negative| {
            self.entries
                .iter()
                .zip(values)
                .filter(move |(_, value)| value.is_negative() == negative)
                .take(ROWS_TO_READ_WORDING / 2)
        };
        for (entry, value) in rows(true).chain(rows(false)) {
            let sense = self.wording(entry);
            votes.negative_repayments += usize::from(sense.any(REPAYMENT) && value.is_negative());
            match if sense.any(REPAYMENT) && value.is_positive() {
                Some(Flow::In)
            } else {
                sense.flow().filter(|_| !sense.any(BILL))
            } {
                Some(flow) if (flow == Flow::Out) == value.is_negative() => votes.agree += 1,
                Some(_) => votes.disagree += 1,
                None => {}
            }
        }
        votes
    }

    fn has_header(&self, sense: Sense) -> bool {
        self.layout
            .profiles
            .iter()
            .any(|column| column.sense.any(sense))
    }

    pub fn looks_like_card(&self) -> bool {
        self.options.account_kind == Some(AccountKind::Card)
            || (self.titled_as_card || self.has_header(CARD)) && !self.has_header(BANK | PAYER)
    }

    /// Whether some money in reads as the payment of a card's bill.
    pub fn is_repaid(&self, amounts: &[Decimal], is_flipped: bool) -> bool {
        let proof = if is_flipped { REPAYMENT } else { BILL };
        let ins = self
            .entries
            .iter()
            .zip(amounts)
            .filter(|(_, amount)| amount.is_positive());
        self.layout
            .profile(Role::Account)
            .is_none_or(|column| column.distinct == 1)
            && !self.has_header(BANK | PAYER)
            && ins
                .take(ROWS_TO_READ_WORDING)
                .any(|(entry, _)| self.wording(entry).any(proof))
    }

    /// Signed amounts: is positive money in, as on a bank account, or spending, as on many cards?
    fn oriented(
        &self,
        values: Vec<Decimal>,
        balances: &[Option<Decimal>],
    ) -> Result<Vec<Decimal>, Question> {
        let told = self
            .options
            .positive_is
            .map(|told| told == PositiveIs::Spending);
        if let Some(flip) = told.filter(|_| self.is_alone) {
            return Ok(flipped(values, flip));
        }
        let (positives, negatives) = count_signs(&values);
        let Votes {
            agree,
            disagree,
            negative_repayments,
        } = self.votes(&values);
        let fit = balance::fit(&self.steps(&values, balances));
        let is_proven = fit.matches > 0 && fit.matches * 2 >= balances.iter().flatten().count() - 1;
        let (rises, falls) = (is_proven && !fit.is_inverted, is_proven && fit.is_inverted);
        let is_card = self.looks_like_card();
        let told_kind = self.options.account_kind;
        let is_surely_bank = self.has_header(BANK | PAYER | BALANCE | OTHER)
            || told_kind.is_some_and(|kind| kind != AccountKind::Loan);
        let is_bank = !is_card && (is_surely_bank || self.layout.has(Role::Account));

        let is_even = negatives == positives && !is_bank;
        let positive_is_spending = if is_even && agree == 0 && disagree + negative_repayments > 1 {
            Some(true)
        } else if negatives >= positives {
            // Most rows of any account are spending, unless something speaks against it.
            let against = disagree
                + if is_card || is_even {
                    negative_repayments
                } else {
                    0
                };
            let words_object =
                against > 2 * agree && (against > 1 || is_card || is_even) && (is_card || !rises);
            let lacks_support = agree == 0
                && if is_card {
                    is_even && positives > 0
                } else {
                    falls
                };
            (!words_object && !lacks_support).then_some(false)
        } else if disagree + 2 * negative_repayments > (3 * agree).max(1)
            && negatives > 0
            && (!is_bank || falls || disagree > 2)
        {
            Some(true)
        } else if agree > 2 * (disagree + negative_repayments)
            && (negatives > 0 || agree * 2 > positives)
        {
            Some(false)
        } else if told_kind == Some(AccountKind::Card) && agree == 0
            || falls && is_bank && negatives == 0 && disagree > 0
        {
            Some(true)
        } else {
            let is_plain = !is_card && !falls && disagree + negative_repayments <= agree;
            // Banks number their accounts. Apps name them, and some show spending as positive.
            let account = self.layout.profile(Role::Account);
            let is_numbered = account.is_some_and(|column| !column.mostly(column.texts));
            let is_likely = is_surely_bank || is_numbered || agree > 0;
            (is_plain && (rises || is_bank && is_likely && negatives > 0)).then_some(false)
        };
        let examples = (0..values.len()).filter(|&at| values[at].is_positive() || positives == 0);
        match positive_is_spending.or(told) {
            Some(flip) => Ok(flipped(values, flip)),
            None => Err(self.question(examples, &values)),
        }
    }

    fn question(&self, examples: impl Iterator<Item = usize>, values: &[Decimal]) -> Question {
        let example = |at: usize| {
            let record = self.entries[at].record;
            format!(
                "line {} has {} for {}",
                record.line,
                values[at],
                quote(self.layout.cell(record, Role::Payee))
            )
        };
        let examples: Vec<String> = examples.take(2).map(example).collect();
        Question {
            need: Need::Sign,
            message: format!(
                "Are positive amounts spending or income? For example, {}.",
                examples.join(" and ")
            ),
        }
    }
}

/// A column's sizes. The sign that most cells have means nothing; the other marks a reversal.
pub fn sizes(numbers: impl Iterator<Item = Option<Number>>, mark: Mark) -> Vec<Decimal> {
    let values: Vec<Decimal> = numbers
        .map(|number| number.map_or(Decimal::ZERO, |number| number.value(mark)))
        .collect();
    let (positives, negatives) = count_signs(&values);
    flipped(values, negatives > positives)
}

/// How many are positive, and how many negative.
fn count_signs(values: &[Decimal]) -> (usize, usize) {
    (
        values.iter().filter(|value| value.is_positive()).count(),
        values.iter().filter(|value| value.is_negative()).count(),
    )
}

fn flipped(mut values: Vec<Decimal>, flip: bool) -> Vec<Decimal> {
    values
        .iter_mut()
        .for_each(|value| *value = value.negated_if(flip));
    values
}
