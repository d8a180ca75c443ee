//! Detection, on ledgers generated from seeds.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use ledger::TransactionType::{Expense, Income, Transfer};
use ledger::{
    AccountId, AccountKind, Currency, Draft, Money, Transaction, TransactionId, TransactionType,
};
use reports::insights::Series;

use crate::support::{Books, day};

/// Name, and the step in days or in months.
type Step = (&'static str, i64, i64);
const MONTHLY: Step = ("monthly", 0, 1);
const STEPS: [Step; 8] = [
    ("weekly", 7, 0),
    ("every 2 weeks", 14, 0),
    ("every 4 weeks", 28, 0),
    MONTHLY,
    ("every 2 months", 0, 2),
    ("quarterly", 0, 3),
    ("twice a year", 0, 6),
    ("yearly", 0, 12),
];

/// What must be found: by its latest transaction, its cadence and whether it goes on.
struct Truth {
    kind: &'static str,
    ids: Vec<TransactionId>,
    cadence: &'static str,
    is_active: bool,
}

struct Generator {
    random: Rng,
    draft: Draft,
    account: AccountId,
    first: Date,
    today: Date,
    truths: Vec<Truth>,
    /// The payees at which nothing recurs.
    shops: usize,
}

impl Generator {
    fn word(&mut self) -> String {
        (0..8).map(|_| self.random.lowercase()).collect()
    }

    fn add(
        &mut self,
        date: Date,
        payee: String,
        kind: TransactionType,
        cents: i64,
    ) -> TransactionId {
        let flow = Money::new(cents * kind.sign(), Currency::USD);
        let row = Transaction {
            payee,
            ..Transaction::new(self.account, date, flow, kind)
        };
        let id = row.id;
        self.draft.insert(row).unwrap();
        id
    }

    /// On time, a few days late, or moved off weekends; now and then one is skipped.
    fn dates(&mut self, (_, days, months): Step, until: Date) -> Vec<Date> {
        let start = self.first + self.random.i64(0..days + months * 30).days();
        let style = self.random.u8(..3);
        let most_late = if days == 7 { 1 } else { 3 };
        let mut dates = Vec::new();
        for n in 0.. {
            let due = start + (n * months).months() + (n * days).days();
            let late = match (style, due.weekday()) {
                (1, _) => self.random.i64(0..=most_late),
                (2, Weekday::Saturday) => 2,
                (2, Weekday::Sunday) => 1,
                _ => 0,
            };
            if due + late.days() > until {
                break;
            }
            dates.push(due + late.days());
        }
        if dates.len() > 10 && self.random.u8(..5) == 0 {
            dates.remove(self.random.usize(1..dates.len() - 2));
        }
        dates
    }

    fn plan(&mut self, kind: &'static str, name: &str, step: Step, type_: TransactionType) {
        let is_active = kind != "stopped";
        let days_stopped = if is_active {
            0
        } else {
            self.random.i64(60..150)
        };
        let until = self.today - days_stopped.days();
        let dates = self.dates(step, until);
        let mut price = self.random.i64(300..20_000);
        let style = self.random.u8(..4);
        let rises = [
            self.random.usize(1..dates.len().max(2) * 2),
            self.random.usize(1..100),
        ];
        let mut ids = Vec::new();
        for (n, date) in dates.into_iter().enumerate() {
            if rises.contains(&n) {
                price += price * self.random.i64(3..30) / 100;
            }
            let cents = if kind == "varying" {
                price * self.random.i64(55..145) / 100
            } else {
                price
            };
            let code: String = (0..7).map(|_| self.random.alphanumeric()).collect();
            let payee = match style {
                0 => format!("{name} REF {}", self.random.u32(..)),
                1 => format!("{}*{}", name.to_uppercase(), code.to_uppercase()),
                2 => format!("{name} {}", date.strftime("%d %b")),
                _ => name.into(),
            };
            // Plans that share a payee share its spelling too.
            let is_shared = ["two plans", "among shopping"].contains(&kind);
            ids.push(self.add(
                date,
                if is_shared { name.into() } else { payee },
                type_,
                cents,
            ));
        }
        self.truths.push(Truth {
            kind,
            ids,
            cadence: step.0,
            is_active,
        });
    }

    fn shop(&mut self, name: &str, visits: impl Fn(&mut Rng, Date) -> bool, prices: &[i64]) {
        let today = self.today;
        for date in self.first.series(1.day()).take_while(|date| *date <= today) {
            if visits(&mut self.random, date) {
                let listed = self.random.choice(prices).copied();
                let cents = listed.unwrap_or_else(|| self.random.i64(500..15_000));
                self.add(date, name.into(), Expense, cents);
            }
        }
    }

    fn fill(&mut self) {
        for step in STEPS {
            let name = self.word();
            self.plan("steady", &name, step, Expense);
        }
        for (kind, step, type_) in [
            ("varying", MONTHLY, Expense),
            ("varying", STEPS[5], Expense),
            ("stopped", MONTHLY, Expense),
            ("stopped", STEPS[0], Expense),
            ("pay", STEPS[1], Income),
            ("pay", MONTHLY, Income),
            ("transfer", MONTHLY, Transfer),
        ] {
            let name = self.word();
            self.plan(kind, &name, step, type_);
        }
        for second in [MONTHLY, STEPS[7]] {
            let name = self.word();
            self.plan("two plans", &name, MONTHLY, Expense);
            self.plan("two plans", &name, second, Expense);
        }
        let name = self.word();
        self.plan("among shopping", &name, MONTHLY, Expense);
        self.shop(&name, |random, _| random.f64() < 0.15, &[]);

        for chance in [0.002, 0.003, 0.005, 0.01, 0.02, 0.035, 0.07, 0.15, 0.4] {
            for prices in [&[][..], &[450], &[350, 425, 480, 520, 610]] {
                let name = self.word();
                self.shop(&name, |random, _| random.f64() < chance, prices);
                self.shops += 1;
            }
        }
        let [market, fares] = [self.word(), self.word()];
        self.shop(&market, |_, date| date.weekday() == Weekday::Saturday, &[]);
        self.shop(
            &fares,
            |_, date| date.weekday().to_monday_one_offset() < 6,
            &[275],
        );
        self.shops += 2;
    }
}

#[derive(Debug, Default)]
struct Score {
    /// For each kind, how many were found and how many there were.
    found: BTreeMap<&'static str, (usize, usize)>,
    false_alarms: usize,
    /// Those that would be shown as still being paid.
    active_false_alarms: usize,
    shops: usize,
}

async fn score(seeds: std::ops::Range<u64>) -> Score {
    let mut score = Score::default();
    for seed in seeds {
        let books = Books::new().await;
        let mut random = Rng::with_seed(seed);
        let today = day("2026-01-01") + random.i64(0..365).days();
        let mut draft = books.ledger().draft(&books.user).await.unwrap();
        let account = draft
            .create_account("Cash", AccountKind::Cash, Money::new(0, Currency::USD))
            .unwrap();
        let first = today - random.i64(760..1100).days();
        let mut generator = Generator {
            random,
            draft,
            account,
            first,
            today,
            truths: Vec::new(),
            shops: 0,
        };
        generator.fill();
        books.apply(&generator.draft.finish()).await;
        let snapshot = books.on(&today.to_string()).await;
        let series = snapshot.recurring(0).unwrap().series;
        let by_last: HashMap<TransactionId, &Series> = series
            .iter()
            .map(|it| (it.ids().next_back().unwrap(), it))
            .collect();
        for truth in &generator.truths {
            let is_found = by_last.get(truth.ids.last().unwrap()).is_some_and(|found| {
                (found.cadence.frequency.as_ref(), found.next.is_some())
                    == (truth.cadence, truth.is_active)
            });
            let counts = score.found.entry(truth.kind).or_default();
            *counts = (counts.0 + usize::from(is_found), counts.1 + 1);
            if !is_found {
                println!("seed {seed}: missed {} {}", truth.kind, truth.cadence);
            }
        }
        let real: HashSet<TransactionId> = generator
            .truths
            .iter()
            .flat_map(|truth| truth.ids.clone())
            .collect();
        for alarm in series
            .iter()
            .filter(|it| !it.ids().any(|id| real.contains(&id)))
        {
            let (cadence, count) = (alarm.cadence.frequency, alarm.charges.len());
            println!(
                "seed {seed}: false {cadence}, {count} of {}, {:?}",
                alarm.latest, alarm.next
            );
            score.false_alarms += 1;
            score.active_false_alarms += usize::from(alarm.next.is_some());
        }
        score.shops += generator.shops;
    }
    println!("{score:?}");
    score
}

/// `BURSAR_TEST_SEEDS=1000..1100` with `--nocapture` measures other ledgers.
#[tokio::test]
async fn schedules_are_found_and_shopping_is_not_taken_for_one() {
    let seeds = std::env::var("BURSAR_TEST_SEEDS").unwrap_or("0..8".into());
    let (from, to) = seeds.split_once("..").unwrap();
    let score = score(from.parse().unwrap()..to.parse().unwrap()).await;
    for (kind, (found, all)) in &score.found {
        assert!(found * 100 >= all * 85, "{kind}: {found} of {all}");
    }
    assert!(score.false_alarms * 100 <= score.shops, "{score:?}");
}
