//! Signed amounts: is positive money in, as on a bank account, or spending, as on many cards?
//!
//! A wrong answer turns every figure round, so where the evidence is weak or mixed, the user is asked.

use super::clues::{Clues, ROWS_TO_READ_WORDING};
use super::quiet_card::NegativeRows;
use crate::direction::Direction;
use crate::table::accounts::lists_securities;
use crate::table::balance;
use crate::table::transactions::{SignCount, negated};
use crate::words::sense::{BALANCE, BILL, OTHER, REPAYMENT};
use crate::{AccountKind, Decimal, PositiveIs, Question, Role};

/// The amounts with money in positive.
pub fn orient(clues: &Clues<'_>, values: Vec<Decimal>) -> Result<Vec<Decimal>, Question> {
    let told = clues.options.positive_is;
    let positive_is = if told.is_some() && clues.is_only_table {
        told
    } else {
        // Nothing in a broker's file is spending, so it has no reason to show that as positive.
        let of_broker = lists_securities(clues.transactions.layout).then_some(PositiveIs::Income);
        Evidence::gather(clues, &values)
            .positive_is()
            .or(told)
            .or(of_broker)
    };
    match positive_is {
        Some(PositiveIs::Income) => Ok(values),
        Some(PositiveIs::Spending) => Ok(negated(values)),
        None => {
            let has_positives = values.iter().any(|value| value.is_positive());
            let is_example = |&index: &usize| values[index].is_positive() || !has_positives;
            Err(clues.sign_question((0..values.len()).filter(is_example), &values))
        }
    }
}

struct Evidence {
    signs: SignCount,
    votes: Votes,
    negative_rows: NegativeRows,
    balance: BalanceTrend,
    /// The user said so.
    is_told_card: bool,
    looks_like_card: bool,
    /// It is no card, and has at least a column of accounts.
    looks_like_bank: bool,
    /// It has columns such as an IBAN or a balance, or the user said what kind of account it is.
    has_bank_details: bool,
    /// Banks number their accounts. Apps name them, and some apps show spending as positive.
    has_numbered_accounts: bool,
}

/// What the running balance does when an amount is positive.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BalanceTrend {
    Rises,
    Falls,
    Unknown,
}

/// What the rows' words say that a positive amount is.
#[derive(Default)]
struct Votes {
    /// Rows such as a positive salary or a negative purchase.
    income: usize,
    /// Rows such as a negative salary or a positive purchase.
    spending: usize,
    /// Negative rows that read like the payment of a card. On the card's own statement they show
    /// that positive is spending, but on a bank's they are just money out.
    negative_repayments: usize,
}

impl Evidence {
    fn gather(clues: &Clues<'_>, values: &[Decimal]) -> Self {
        let layout = clues.transactions.layout;
        let told_kind = clues.options.account_kind;
        let has_bank_details = clues.has_bank_columns()
            || layout.has_header(BALANCE | OTHER)
            || told_kind.is_some_and(|kind| kind != AccountKind::Loan);
        let looks_like_card = clues.looks_like_card();
        let accounts = layout.profile(Role::Account);
        Self {
            signs: SignCount::of(values),
            votes: Votes::count(clues, values),
            negative_rows: NegativeRows::of(clues, values),
            balance: BalanceTrend::of(clues, values),
            is_told_card: clues.is_told_card(),
            looks_like_card,
            looks_like_bank: !looks_like_card && (has_bank_details || accounts.is_some()),
            has_bank_details,
            has_numbered_accounts: accounts.is_some_and(|column| !column.is_mostly_words()),
        }
    }

    fn positive_is(&self) -> Option<PositiveIs> {
        if self.signs.negatives >= self.signs.positives {
            self.when_half_or_more_are_negative()
        } else {
            self.when_most_are_positive()
        }
    }

    /// Most rows of any account are spending, so positive is income unless something speaks against it.
    fn when_half_or_more_are_negative(&self) -> Option<PositiveIs> {
        let votes = &self.votes;
        let signs_are_no_guide =
            self.signs.negatives == self.signs.positives && !self.looks_like_bank;
        let only_spending_votes = votes.income == 0 && votes.spending_with_repayments() > 1;
        if signs_are_no_guide && only_spending_votes {
            return Some(PositiveIs::Spending);
        }

        if votes.income == 0 && !self.looks_like_bank {
            match self.negative_rows {
                NegativeRows::AreCredits => return Some(PositiveIs::Spending),
                NegativeRows::MayBeCredits => return None,
                NegativeRows::AreOrdinary => {}
            }
        }

        let may_be_card = self.looks_like_card || signs_are_no_guide;
        let against = if may_be_card {
            votes.spending_with_repayments()
        } else {
            votes.spending
        };
        let is_outvoted = against > 2 * votes.income;
        let is_one_stray_row = against <= 1 && !may_be_card;
        let balance_confirms = self.balance == BalanceTrend::Rises && !self.looks_like_card;
        let words_object = is_outvoted && !is_one_stray_row && !balance_confirms;

        let needs_a_vote = if self.looks_like_card {
            signs_are_no_guide && self.signs.positives > 0
        } else {
            self.balance == BalanceTrend::Falls
        };
        if words_object || (needs_a_vote && votes.income == 0) {
            None
        } else {
            Some(PositiveIs::Income)
        }
    }

    /// This is a card that shows spending as positive, or an account that mostly receives money.
    fn when_most_are_positive(&self) -> Option<PositiveIs> {
        if self.words_show_spending() {
            Some(PositiveIs::Spending)
        } else if self.words_show_income() {
            Some(PositiveIs::Income)
        } else if self.account_shows_spending() {
            Some(PositiveIs::Spending)
        } else if self.account_shows_income() {
            Some(PositiveIs::Income)
        } else {
            None
        }
    }

    fn words_show_spending(&self) -> bool {
        let votes = &self.votes;
        let weight = votes.spending + 2 * votes.negative_repayments;
        let wins_clearly = weight > 1 && weight > 3 * votes.income;
        // Banks seldom show spending as positive, so for one it takes more.
        let is_credible =
            !self.looks_like_bank || self.balance == BalanceTrend::Falls || votes.spending > 2;
        wins_clearly && self.signs.negatives > 0 && is_credible
    }

    fn words_show_income(&self) -> bool {
        let wins_clearly = self.votes.income > 2 * self.votes.spending_with_repayments();
        let most_rows_voted = self.votes.income * 2 > self.signs.positives;
        wins_clearly && (self.signs.negatives > 0 || most_rows_voted)
    }

    fn account_shows_spending(&self) -> bool {
        let is_unopposed_card = self.is_told_card && self.votes.income == 0;
        let lists_only_withdrawals = self.looks_like_bank
            && self.balance == BalanceTrend::Falls
            && self.signs.negatives == 0
            && self.votes.spending > 0;
        is_unopposed_card || lists_only_withdrawals
    }

    fn account_shows_income(&self) -> bool {
        let something_objects = self.looks_like_card
            || self.balance == BalanceTrend::Falls
            || self.votes.spending_with_repayments() > self.votes.income;
        let is_unlikely_an_app =
            self.has_bank_details || self.has_numbered_accounts || self.votes.income > 0;
        let is_signed_bank_account =
            self.looks_like_bank && is_unlikely_an_app && self.signs.negatives > 0;
        !something_objects && (self.balance == BalanceTrend::Rises || is_signed_bank_account)
    }
}

impl BalanceTrend {
    fn of(clues: &Clues<'_>, values: &[Decimal]) -> Self {
        let fit = balance::best_fit(&clues.steps(values));
        let balances = clues.transactions.balances.iter().flatten().count();
        let comparisons = balances.saturating_sub(1);
        if fit.matches == 0 || fit.matches * 2 < comparisons {
            Self::Unknown
        } else if fit.is_inverted {
            Self::Falls
        } else {
            Self::Rises
        }
    }
}

impl Votes {
    /// Reads as many rows of each sign.
    fn count(clues: &Clues<'_>, values: &[Decimal]) -> Self {
        let mut votes = Self::default();
        for by_sign in [Direction::Out, Direction::In] {
            let rows = clues.transactions.rows.iter().zip(values);
            let with_sign = rows.filter(|&(_, &value)| Direction::of(value) == by_sign);
            for (row, value) in with_sign.take(ROWS_TO_READ_WORDING / 2) {
                let wording = clues.wording(row);
                if wording.any(REPAYMENT) && value.is_negative() {
                    votes.negative_repayments += 1;
                }
                let by_words = if wording.any(REPAYMENT) && value.is_positive() {
                    Some(Direction::In)
                } else if wording.any(BILL) {
                    None
                } else {
                    wording.direction()
                };
                match by_words {
                    Some(by_words) if by_words == by_sign => votes.income += 1,
                    Some(_) => votes.spending += 1,
                    None => {}
                }
            }
        }
        votes
    }

    fn spending_with_repayments(&self) -> usize {
        self.spending + self.negative_repayments
    }
}
