// @ts-check

/** @typedef {{ name: string, balance: number, apr: number, minimum: number }} Debt */

const MAX_MONTHS = 1200;
/** Less than this is rounding, not debt. */
const CLEARED = 0.005;

/** @param {number} amount */
const round = (amount) => Math.round(amount * 100) / 100;
/** @param {number[]} amounts */
const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
/** @param {Debt} debt */
const monthlyInterest = (debt) => (debt.balance * debt.apr) / (12 * 100);
/** @type {(a: Debt, b: Debt) => number} */
const highestRateFirst = (a, b) => b.apr - a.apr || a.balance - b.balance;
/** @type {(a: Debt, b: Debt) => number} */
const smallestBalanceFirst = (a, b) => a.balance - b.balance || b.apr - a.apr;

/**
 * Pays `budget` each month: every minimum, then the rest to the first debt still open.
 * @param {Debt[]} inOrder
 * @param {number} budget
 */
function simulate(inOrder, budget) {
  let open = inOrder.map((debt) => ({ ...debt }));
  let interest = 0;
  const order = [];
  for (let month = 1; month <= MAX_MONTHS; month++) {
    let left = budget;
    /** @param {Debt} debt @param {number} most */
    const pay = (debt, most) => {
      const paid = Math.min(debt.balance, most);
      debt.balance -= paid;
      left -= paid;
    };
    for (const debt of open) {
      interest += monthlyInterest(debt);
      debt.balance += monthlyInterest(debt);
      pay(debt, debt.minimum);
    }
    for (const debt of open) {
      pay(debt, left);
      if (debt.balance < CLEARED) order.push({ name: debt.name, month });
    }
    open = open.filter((debt) => debt.balance >= CLEARED);
    if (open.length === 0) {
      return { paidOff: true, months: month, interest: round(interest), order };
    }
  }
  return { paidOff: false };
}

/** @param {{ debts: Debt[], extra: number }} args */
export default function ({ debts, extra }) {
  const budget = extra + sum(debts.map((debt) => debt.minimum));
  const avalanche = simulate([...debts].sort(highestRateFirst), budget);
  const snowball = simulate([...debts].sort(smallestBalanceFirst), budget);
  const isComparable = avalanche.interest !== undefined && snowball.interest !== undefined;
  return {
    owed: round(sum(debts.map((debt) => debt.balance))),
    monthlyPayment: round(budget),
    firstMonthInterest: round(sum(debts.map(monthlyInterest))),
    avalanche,
    snowball,
    avalancheSaves: isComparable ? round(snowball.interest - avalanche.interest) : undefined,
  };
}
