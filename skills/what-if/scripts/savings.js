// @ts-check

const MAX_MONTHS = 1200;

/** @param {number} amount */
const round = (amount) => Math.round(amount * 100) / 100;

/** @param {string} text YYYY-MM, perhaps with a day */
function monthNumber(text) {
  const [, year, month] = /^(\d{4})-(0[1-9]|1[0-2])(-\d\d)?$/.exec(text) ?? [];
  if (!year) throw new Error("Write `by` as YYYY-MM.");
  return Number(year) * 12 + Number(month) - 1;
}

/** @param {number} number */
const monthText = (number) =>
  `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`;

/**
 * @param {{ goal: number, by: string, saved: number, monthly: number, yearly_return: number }} plan
 * @param {{ query: (sql: string) => Record<string, string>[] }} ledger
 */
export default function ({ goal, by, saved, monthly, yearly_return }, { query }) {
  if (!goal && !by) throw new Error("Give a `goal`, a month `by`, or both.");
  const thisMonth = monthNumber(query("SELECT date('now') AS today")[0].today);
  const growth = (1 + yearly_return / 100) ** (1 / 12);
  /** What putting 1 aside each month comes to. @param {number} months */
  const ofOneMonthly = (months) => (growth === 1 ? months : (growth ** months - 1) / (growth - 1));
  /** @param {number} months */
  const ofSaved = (months) => saved * growth ** months;
  /** @param {number} months */
  const balanceAfter = (months) => round(ofSaved(months) + monthly * ofOneMonthly(months));

  function whenReached() {
    for (let months = 0; months <= MAX_MONTHS; months++) {
      if (balanceAfter(months) >= goal) {
        return { monthsNeeded: months, reachedIn: monthText(thisMonth + months) };
      }
    }
    return { reachedIn: "never, at this pace" };
  }
  if (!by) return whenReached();

  const months = monthNumber(by) - thisMonth;
  if (months < 0 || months > MAX_MONTHS) throw new Error("`by` must be in the next 100 years.");
  const balance = balanceAfter(months);
  if (!goal) return { months, balance };

  const needed = Math.max(0, goal - ofSaved(months)) / ofOneMonthly(months);
  return {
    months,
    balance,
    isReached: balance >= goal,
    [balance >= goal ? "spare" : "shortfall"]: round(Math.abs(goal - balance)),
    // Rounded up, or it would fall a few cents short.
    monthlyNeeded: months > 0 ? Math.ceil(round(needed * 100)) / 100 : undefined,
    ...whenReached(),
  };
}
