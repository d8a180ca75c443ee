//! The `SELECT`s of a query: how long each is, what it reads, and how often it names each column.
//!
//! It reads tokens and not the syntax tree, so it follows any text, however deep or faulty.

use std::collections::{HashMap, HashSet};

use super::tokens::{Token, tokens, unquoted};

/// Stands for `*` among the names.
pub(super) const ALL_COLUMNS: &str = "*";
/// The empty word is the end of the query.
const AFTER_A_RESULT: [&str; 12] = [
    ",",
    ")",
    ";",
    "",
    "from",
    "where",
    "group",
    "order",
    "limit",
    "union",
    "intersect",
    "except",
];

#[derive(Default)]
pub(super) struct Outline {
    /// The first is the whole query, and each other is in brackets.
    pub selects: Vec<Select>,
    /// The bodies of the `WITH` tables, by name. A name may be defined in several places.
    pub with_tables: HashMap<String, Vec<usize>>,
    /// Every name that a `SELECT` or a `WITH` table may give to a column.
    pub column_names: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Select {
    /// The sides of a `UNION`, or the one of a plain query.
    pub arms: Vec<Arm>,
    pub ending: Ending,
    /// The byte offset of its closing bracket.
    pub end: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Ending {
    #[default]
    NoLimit,
    Limit,
    Offset,
    Values,
}

#[derive(Default)]
pub(super) struct Arm {
    pub results: Part,
    /// From `FROM` to the end.
    pub clauses: Part,
    /// The names and numbers by which the clauses may refer to a result column.
    pub aliases: HashSet<String>,
    pub sources: Vec<Source>,
}

#[derive(Default)]
pub(super) struct Part {
    pub words: u64,
    /// With those in its subqueries.
    pub mentions: HashMap<String, u64>,
    /// Those that give a value, not a table.
    pub subqueries: Vec<usize>,
}

pub(super) enum Source {
    Named(String),
    Nested(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Clause {
    #[default]
    With,
    Results,
    From,
    Filter,
    Sorting,
    Limit,
}

/// A `SELECT` that is being read.
#[derive(Default)]
struct Open {
    index: usize,
    clause: Clause,
    /// How many brackets are open inside it.
    depth: usize,
    arm: Arm,
    /// The `WITH` table that it is defining.
    defining: String,
    /// Whether it gives a value to the `SELECT` around it.
    is_value: bool,
}

/// A word with its neighbours.
#[derive(Clone, Copy)]
struct Place<'a> {
    previous: Token<'a>,
    word: Token<'a>,
    next: Token<'a>,
    offset: usize,
}

impl Place<'_> {
    fn name(self) -> String {
        unquoted(self.word.text).to_ascii_lowercase()
    }

    /// It is not the end of `IS DISTINCT FROM`.
    fn starts_from_clause(self) -> bool {
        self.word.is("from") && !self.previous.is("distinct")
    }
}

impl Outline {
    pub fn of(sql: &str) -> Self {
        let mut outline = Self::default();
        let mut current = outline.open();
        let mut around = Vec::new();
        for place in places(sql) {
            if place.word.is("(") && place.next.is_any(&["select", "with", "values"]) {
                let inner = outline.open_inside(&mut current, place);
                around.push(std::mem::replace(&mut current, inner));
            } else if place.word.is(")")
                && current.depth == 0
                && let Some(outer) = around.pop()
            {
                let inner = std::mem::replace(&mut current, outer);
                outline.close(inner, &mut current, place);
            } else {
                outline.read(&mut current, place);
            }
        }
        outline.end_arm(&mut current);
        outline
    }

    fn open(&mut self) -> Open {
        let index = self.selects.len();
        self.selects.push(Select::default());
        Open {
            index,
            ..Open::default()
        }
    }

    fn open_inside(&mut self, outer: &mut Open, bracket: Place) -> Open {
        let mut inner = self.open();
        if outer.clause == Clause::With {
            let bodies = self.with_tables.entry(outer.defining.clone()).or_default();
            bodies.push(inner.index);
        } else if outer.expects_table(bracket) {
            outer.arm.sources.push(Source::Nested(inner.index));
        } else {
            inner.is_value = true;
            outer.part().subqueries.push(inner.index);
        }
        inner
    }

    fn close(&mut self, mut inner: Open, outer: &mut Open, bracket: Place) {
        self.end_arm(&mut inner);
        let select = &mut self.selects[inner.index];
        select.end = Some(bracket.offset);
        if !inner.is_value {
            return;
        }
        // A subquery may name the columns of the query around it.
        for arm in &select.arms {
            for (name, count) in arm.results.mentions.iter().chain(&arm.clauses.mentions) {
                *outer.part().mentions.entry(name.clone()).or_default() += count;
            }
        }
    }

    fn end_arm(&mut self, open: &mut Open) {
        let arm = std::mem::take(&mut open.arm);
        self.selects[open.index].arms.push(arm);
    }

    fn read(&mut self, open: &mut Open, place: Place) {
        let word = place.word;
        if word.is("(") {
            open.depth += 1;
        } else if word.is(")") {
            open.depth = open.depth.saturating_sub(1);
        } else if open.depth == 0 && self.follow_keyword(open, place) {
            return;
        }
        open.part().words += 1;
        if is_name(word) {
            self.read_name(open, place);
        } else if word.is("*")
            && place
                .previous
                .is_any(&["select", "distinct", "all", ",", "."])
        {
            open.mention(ALL_COLUMNS.into());
        }
    }

    /// False for any other word.
    fn follow_keyword(&mut self, open: &mut Open, place: Place) -> bool {
        let word = place.word;
        let ending = &mut self.selects[open.index].ending;
        if word.is("select") {
            open.clause = Clause::Results;
            *ending = Ending::NoLimit;
        } else if word.is("values") {
            open.clause = Clause::Results;
            *ending = Ending::Values;
        } else if place.starts_from_clause() {
            open.clause = Clause::From;
        } else if word.is_any(&["where", "having"]) {
            open.clause = Clause::Filter;
        } else if word.is_any(&["group", "order"]) {
            open.clause = Clause::Sorting;
        } else if word.is("limit") {
            open.clause = Clause::Limit;
            *ending = Ending::Limit;
        } else if open.clause == Clause::Limit && word.is_any(&["offset", ","]) {
            *ending = Ending::Offset;
        } else if word.is_any(&["union", "intersect", "except"]) {
            self.end_arm(open);
        } else {
            return false;
        }
        true
    }

    fn read_name(&mut self, open: &mut Open, place: Place) {
        let name = place.name();
        if open.clause == Clause::With {
            if open.depth > 0 {
                self.column_names.insert(name);
            } else if place.previous.is_any(&["with", "recursive", ","]) {
                open.defining = name;
            }
            return;
        }
        if open.expects_table(place) || place.previous.is("in") {
            open.arm.sources.push(Source::Named(name.clone()));
        }
        let is_number = name.parse::<f64>().is_ok();
        let ends_result =
            open.clause == Clause::Results && open.depth == 0 && place.next.is_any(&AFTER_A_RESULT);
        let is_position = is_number && open.clause == Clause::Sorting;
        if is_position || (ends_result && !is_number) {
            open.arm.aliases.insert(name.clone());
        }
        // In quotes, the text of an expression names its column.
        let is_quoted = place.word.text.starts_with(['"', '[', '`']);
        if is_quoted || (ends_result && !is_number) {
            self.column_names.insert(name.clone());
        }
        let is_function_or_table = place.next.is_any(&["(", "."]);
        if !is_function_or_table && !place.previous.is("as") {
            open.mention(name);
        }
    }
}

impl Open {
    fn part(&mut self) -> &mut Part {
        if self.clause == Clause::Results {
            &mut self.arm.results
        } else {
            &mut self.arm.clauses
        }
    }

    fn mention(&mut self, name: String) {
        *self.part().mentions.entry(name).or_default() += 1;
    }

    fn expects_table(&self, place: Place) -> bool {
        self.clause == Clause::From && place.previous.is_any(&["from", "join", ",", "("])
    }
}

/// Or a keyword, a number or a text, any of which SQLite may take for a name.
fn is_name(word: Token) -> bool {
    word.text
        .starts_with(|c: char| !c.is_ascii_punctuation() || "_\"'[`".contains(c))
}

fn places(sql: &str) -> Vec<Place<'_>> {
    let mut places: Vec<Place> = Vec::new();
    let mut offset = 0;
    for word in tokens(sql) {
        if !word.is_blank {
            let mut previous = Token::default();
            if let Some(last) = places.last_mut() {
                last.next = word;
                previous = last.word;
            }
            places.push(Place {
                previous,
                word,
                next: Token::default(),
                offset,
            });
        }
        offset += word.text.len();
    }
    places
}
