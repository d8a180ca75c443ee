//! The days that people usually choose for a task, so that nobody needs to know cron.

const WEEKDAYS: [(u8, &str); 7] = [
    (1, "Monday"),
    (2, "Tuesday"),
    (3, "Wednesday"),
    (4, "Thursday"),
    (5, "Friday"),
    (6, "Saturday"),
    (0, "Sunday"),
];
/// Every month has this day.
const LAST_COMMON_DAY: u8 = 28;

#[derive(Debug, Clone, PartialEq)]
pub struct Days {
    /// The last three fields of a cron line.
    pub fields: String,
    pub words: String,
}

impl Days {
    fn new(fields: impl Into<String>, words: impl Into<String>) -> Self {
        Self {
            fields: fields.into(),
            words: words.into(),
        }
    }

    pub fn usual() -> Vec<Self> {
        let mut all = vec![
            Self::new("* * *", "Every day"),
            Self::new("* * 1-5", "Every weekday"),
        ];
        for (number, name) in WEEKDAYS {
            all.push(Self::new(format!("* * {number}"), format!("Every {name}")));
        }
        for day in 1..=LAST_COMMON_DAY {
            let words = format!("On the {} of each month", ordinal(day));
            all.push(Self::new(format!("{day} * *"), words));
        }
        all.push(Self::new("L * *", "On the last day of each month"));
        all
    }

    /// The usual choice that these fields mean. Cron also writes Monday as `MON`, and Sunday as 7.
    pub(super) fn matching(fields: &str) -> Option<Self> {
        let mut fields = fields.to_ascii_uppercase().replace("* * 7", "* * 0");
        for (number, name) in WEEKDAYS {
            fields = fields.replace(&name[..3].to_ascii_uppercase(), &number.to_string());
        }
        Self::usual().into_iter().find(|it| it.fields == fields)
    }
}

fn ordinal(day: u8) -> String {
    let suffix = match day {
        1 | 21 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    format!("{day}{suffix}")
}
