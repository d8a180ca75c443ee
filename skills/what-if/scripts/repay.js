// @ts-check

/**
 * @typedef {object} Choice
 * @property {number} balance
 * @property {number} apr
 * @property {number} payment
 * @property {number} extra_monthly
 * @property {number} lump_sum
 * @property {number} yearly_return
 */

const MAX_MONTHS = 1200;
/** Less than this is rounding, not debt. */
const CLEARED = 0.005;

/** @param {number} amount */
const round = (amount) => Math.round(amount * 100) / 100;

/**
 * Both plans spend the same each month. Whatever the loan does not take is invested.
 * @param {Choice} choice
 * @param {boolean} repaysEarly
 * @param {number} [until] the month to stop at, if not when the loan ends
 */
function simulate(choice, repaysEarly, until) {
  const budget = choice.payment + choice.extra_monthly;
  const growth = (1 + choice.yearly_return / 100) ** (1 / 12);
  const repaidAtOnce = repaysEarly ? Math.min(choice.lump_sum, choice.balance) : 0;
  let owed = choice.balance - repaidAtOnce;
  let invested = choice.lump_sum - repaidAtOnce;
  let interest = 0;
  let months = 0;
  for (let month = 1; month <= (until ?? MAX_MONTHS); month++) {
    if (owed >= CLEARED) months = month;
    else if (until === undefined) break;
    const charged = (owed * choice.apr) / (12 * 100);
    const paid = Math.min(owed + charged, repaysEarly ? budget : choice.payment);
    interest += charged;
    owed += charged - paid;
    invested = invested * growth + budget - paid;
  }
  if (owed >= CLEARED) throw new Error("That payment never clears the loan.");
  return { months, interest: round(interest), investedAtEnd: round(invested) };
}

/** @param {Choice} choice */
export default function (choice) {
  if (!choice.extra_monthly && !choice.lump_sum) {
    throw new Error("Give `extra_monthly`, `lump_sum` or both.");
  }
  const invest = simulate(choice, false);
  const repay = simulate(choice, true, invest.months);
  return {
    repay,
    invest,
    interestSaved: round(invest.interest - repay.interest),
    soonerByMonths: invest.months - repay.months,
    endsWithMore: repay.investedAtEnd >= invest.investedAtEnd ? "repay" : "invest",
    difference: round(Math.abs(repay.investedAtEnd - invest.investedAtEnd)),
  };
}
