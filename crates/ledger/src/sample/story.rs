//! Who the sample household pays, and how often. Prices are in US cents.

use std::ops::RangeInclusive;

pub(super) struct Habit {
    pub category: &'static str,
    pub payees: &'static [&'static str],
    pub chance_a_day: f64,
    pub cents: RangeInclusive<i64>,
}

pub(super) struct Bill {
    pub day_of_month: i8,
    pub payee: &'static str,
    pub category: &'static str,
    pub cents: RangeInclusive<i64>,
}

pub(super) struct OneOff {
    pub days_ago: i64,
    pub payee: &'static str,
    pub category: &'static str,
    /// Negative for a refund.
    pub cents: i64,
}

pub(super) struct MonthlyBudget {
    pub category: &'static str,
    pub cents: i64,
    pub rollover: bool,
}

/// How many days ago the trip abroad was.
pub(super) const TRIP_DAYS: RangeInclusive<i64> = 130..=140;

pub(super) const TRIP_TAG: &str = "Trip abroad";

/// Empty for most payees.
pub(super) fn tag_of(payee: &str) -> &'static str {
    match payee {
        "Skylark Airways" => TRIP_TAG,
        "Quillfeather Print Co" | "Vaultleaf Backup" => "Tax",
        _ => "",
    }
}

/// The payee and price of a subscription that they have just cancelled.
pub(super) const CANCELLED: (&str, i64) = ("Cloudcrate Storage", 299);

pub(super) const HABITS: &[Habit] = &[
    Habit {
        category: "Groceries",
        payees: &["Greenbasket Market", "Fernway Grocers", "Pantry & Plough"],
        chance_a_day: 0.3,
        cents: 1400..=9800,
    },
    Habit {
        category: "Coffee",
        payees: &["Kettle & Crumb", "Slow Pour Coffee"],
        chance_a_day: 0.4,
        cents: 350..=720,
    },
    Habit {
        category: "Dining",
        payees: &[
            "Noodle Lantern",
            "Brickoven Yard",
            "Saffron Porch",
            "Taco Comet",
        ],
        chance_a_day: 0.26,
        cents: 1150..=6400,
    },
    Habit {
        category: "Transport",
        payees: &["Loopline Transit", "Loopline Transit", "Zipwheel Rides"],
        chance_a_day: 0.24,
        cents: 275..=1900,
    },
    Habit {
        category: "Fuel",
        payees: &["Milepost Fuel"],
        chance_a_day: 0.06,
        cents: 3200..=5800,
    },
    Habit {
        category: "Shopping",
        payees: &["Parcelbird", "Thread & Thimble", "Dogear Books"],
        chance_a_day: 0.11,
        cents: 1200..=13_500,
    },
    Habit {
        category: "Health",
        payees: &["Willowbark Pharmacy"],
        chance_a_day: 0.035,
        cents: 800..=4600,
    },
    Habit {
        category: "Entertainment",
        payees: &["Starlit Cinema", "Ninepin Lanes"],
        chance_a_day: 0.05,
        cents: 1400..=5200,
    },
];

pub(super) const BILLS: &[Bill] = &[
    Bill {
        day_of_month: 1,
        payee: "Alder Court Lettings",
        category: "Rent",
        cents: 165_000..=165_000,
    },
    Bill {
        day_of_month: 6,
        payee: "Brightcurrent Energy",
        category: "Utilities",
        cents: 6800..=14_200,
    },
    Bill {
        day_of_month: 11,
        payee: "Fiberfinch Internet",
        category: "Utilities",
        cents: 5999..=5999,
    },
    Bill {
        day_of_month: 16,
        payee: "Pocketwave Mobile",
        category: "Utilities",
        cents: 3500..=3500,
    },
    Bill {
        day_of_month: 20,
        payee: "Steadfast Harbor Insurance",
        category: "Insurance",
        cents: 9640..=9640,
    },
];

pub(super) const ONE_OFFS: &[OneOff] = &[
    one_off(705, "Vaultleaf Backup", "Subscriptions", 9900),
    one_off(340, "Vaultleaf Backup", "Subscriptions", 9900),
    one_off(520, "Thread & Thimble", "Shopping", 8900),
    one_off(511, "Thread & Thimble", "Shopping", -8900),
    one_off(410, "Torque & Tread Garage", "Transport", 61_250),
    one_off(380, "Harborlight Food Bank", "Charity", 7500),
    one_off(290, "Wildmeadow Trust", "Charity", 4000),
    one_off(260, "Clearwater Dental Studio", "Health", 24_000),
    one_off(185, "Skylark Airways", "Travel", 118_400),
    one_off(48, "Parcelbird", "Shopping", 12_900),
    one_off(39, "Parcelbird", "Shopping", -12_900),
    one_off(33, "Oddments Stall 14", "", 2400),
    one_off(19, "Quillfeather Print Co", "", 1875),
    one_off(12, "Oddments Stall 14", "", 900),
    one_off(4, "Northgate Kiosk", "", 650),
    one_off(0, "Kettle & Crumb", "Coffee", 450),
];

const fn one_off(days_ago: i64, payee: &'static str, category: &'static str, cents: i64) -> OneOff {
    OneOff {
        days_ago,
        payee,
        category,
        cents,
    }
}

/// Dining is close to what a month of it costs, so it is sometimes overspent. The others have room.
pub(super) const BUDGETS: &[MonthlyBudget] = &[
    MonthlyBudget {
        category: "Groceries",
        cents: 85_000,
        rollover: false,
    },
    MonthlyBudget {
        category: "Dining",
        cents: 35_000,
        rollover: false,
    },
    MonthlyBudget {
        category: "Shopping",
        cents: 45_000,
        rollover: true,
    },
    MonthlyBudget {
        category: "Coffee",
        cents: 10_000,
        rollover: false,
    },
];
