//! Where a query's columns get their values: from the ledger, or from whoever wrote the query.
//!
//! This follows names, not scopes. It is a check on an honest model's slips, not a proof.

use std::collections::HashSet;
use std::sync::LazyLock;

use ledger::Currency;
use regex::Regex;

use super::currencies::code;
use super::names::{Holds, holds, is_in};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"--.*|/\*(?s:.*?)\*/|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|[0-9]*\.?[0-9]+(?:[eE][0-9]+)?|[A-Za-z_][A-Za-z0-9_]*|[^ \t\r\n]"#;
    Regex::new(pattern).expect("the pattern is valid")
});
static TABLES: LazyLock<Vec<reports::TableInfo>> = LazyLock::new(reports::query_tables);

const CLAUSES: &str = "from where group having order limit window";
/// What is in the brackets after these never becomes the value.
const OPAQUE: &str = "count over filter length exists in strftime julianday";
const MAX_DEPTH: usize = 100;

enum Node {
    /// In lower case, unless it is a string.
    Token(String),
    Brackets(Vec<Node>),
}

impl Node {
    fn text(&self) -> &str {
        match self {
            Self::Token(text) => text,
            Self::Brackets(_) => "",
        }
    }
}

pub(super) struct Lineage {
    /// Each named expression, as the tokens that can reach its value.
    definitions: Vec<(String, Vec<String>)>,
    reads_ledger: bool,
    /// Numbers and strings outside the query's conditions.
    pub literals: Vec<String>,
    /// The currency that the query names, if it names just one.
    pub currency: Option<Currency>,
}

impl Lineage {
    pub fn new(sql: &str, columns: &[&str]) -> Self {
        let tokens: Vec<&str> = TOKEN.find_iter(sql).map(|token| token.as_str()).collect();
        let named: HashSet<Currency> = tokens
            .iter()
            .filter_map(|t| code(t.strip_prefix('\'')?.strip_suffix('\'')?))
            .collect();
        let mut lineage = Self {
            definitions: Vec::new(),
            reads_ledger: false,
            literals: Vec::new(),
            currency: named.iter().next().copied().filter(|_| named.len() == 1),
        };
        let columns: Vec<String> = columns.iter().map(|name| name.to_lowercase()).collect();
        lineage.visit(&tree(&mut tokens.into_iter(), 0), &columns, &mut Vec::new());
        lineage
    }

    /// The ledger columns behind a result column, and what it holds. `None` if it was typed.
    pub fn of(&self, column: &str) -> Option<(Vec<&str>, Holds)> {
        let column = column.to_lowercase();
        let expressions = self.expressions_behind(&column);
        let is_typed_sum = |tokens: &&[String]| {
            tokens.iter().skip(1).any(|token| is_in("+ - * / |", token))
                && !tokens
                    .iter()
                    .any(|t| ledger_column(t).is_some() || self.defines(t))
                && !tokens.iter().any(|token| is_in(OPAQUE, token))
        };
        let mut sources: Vec<&str> = expressions
            .iter()
            .copied()
            .flatten()
            .filter_map(|t| ledger_column(t))
            .collect();
        if expressions.is_empty() {
            sources.extend(ledger_column(&column));
        }
        if !self.reads_ledger || sources.is_empty() || expressions.iter().any(is_typed_sum) {
            return None;
        }
        let applies = |operator: &str, factors: &[f64]| {
            expressions
                .iter()
                .flat_map(|tokens| tokens.windows(2))
                .any(|pair| {
                    let is_factor =
                        |token: &String| token.parse().is_ok_and(|n| factors.contains(&n));
                    (pair[0] == operator && is_factor(&pair[1]))
                        || (operator == "*" && pair[1] == operator && is_factor(&pair[0]))
                })
        };
        let has = |kind| sources.iter().any(|source| holds(source) == kind);
        let is_divided = applies("/", &[100.0, 1000.0]) || applies("*", &[0.01]);
        let is_comparison = expressions
            .iter()
            .copied()
            .flatten()
            .any(|t| is_in("< > =", t));
        let kind = if is_comparison {
            Holds::NotMoney
        } else if has(Holds::MinorUnits) && !is_divided {
            Holds::MinorUnits
        } else if applies("*", &[100.0]) && !is_divided {
            // A percentage, unless it is called cents.
            Some(holds(&column))
                .filter(|&k| k == Holds::MinorUnits)
                .unwrap_or(Holds::NotMoney)
        } else if has(Holds::Money) || has(Holds::MinorUnits) {
            Holds::Money
        } else {
            Holds::NotMoney
        };
        Some((sources, kind))
    }

    fn defines(&self, name: &str) -> bool {
        self.definitions.iter().any(|(defined, _)| defined == name)
    }

    fn expressions_behind(&self, column: &str) -> Vec<&[String]> {
        let (mut seen, mut pending) = (HashSet::from([column]), vec![column]);
        let mut expressions = Vec::new();
        while let Some(name) = pending.pop() {
            for (_, tokens) in self
                .definitions
                .iter()
                .filter(|(defined, _)| defined == name)
            {
                pending.extend(
                    tokens
                        .iter()
                        .map(String::as_str)
                        .filter(|t| seen.insert(*t)),
                );
                expressions.push(&tokens[..]);
            }
        }
        expressions
    }

    /// `names` are those given to this level's columns from outside. `own_tables` are from WITH.
    fn visit(&mut self, nodes: &[Node], names: &[String], own_tables: &mut Vec<String>) {
        for (at, node) in nodes.iter().enumerate() {
            let back = |steps: usize| at.checked_sub(steps).map(|at| &nodes[at]);
            let text_back = |steps| back(steps).map_or("", Node::text);
            match node {
                Node::Brackets(inner) if text_back(1) == "as" => {
                    let listed = match back(2) {
                        Some(Node::Brackets(list)) => value_tokens(list),
                        _ => Vec::new(),
                    };
                    let table = text_back(if listed.is_empty() { 2 } else { 3 });
                    let listed: Vec<_> = listed.into_iter().filter(|name| name != ",").collect();
                    self.visit(inner, &listed, own_tables);
                    own_tables.push(table.to_owned());
                }
                Node::Brackets(inner) => {
                    if is_in("json_each json_tree", text_back(1)) {
                        self.literals.extend(literals(&value_tokens(inner)));
                    }
                    self.visit(inner, &[], own_tables);
                }
                Node::Token(word) => {
                    self.reads_ledger |= is_in("from join , .", text_back(1))
                        && !own_tables.contains(word)
                        && TABLES.iter().any(|t| t.name == word || t.singular == word);
                }
            }
        }

        let mut names = names.to_vec();
        for arm in nodes.split(|node| is_in("union except intersect", node.text())) {
            let Some(at) = arm
                .iter()
                .position(|node| is_in("select values", node.text()))
            else {
                continue;
            };
            let list = arm[at + 1..]
                .split(|node| is_in(CLAUSES, node.text()))
                .next();
            let rows: Vec<&[Node]> = match arm[at].text() {
                "values" => arm[at + 1..].iter().filter_map(brackets).collect(),
                _ => list.into_iter().collect(),
            };
            for row in rows {
                let items: Vec<_> = row.split(|node| node.text() == ",").map(aliased).collect();
                let has_star = items
                    .iter()
                    .any(|(_, e)| e.last().is_some_and(|n| n.text() == "*"));
                if has_star || names.len() != items.len() {
                    names = items.iter().map(|(alias, _)| (*alias).to_owned()).collect();
                }
                for (name, (_, expression)) in names.iter().zip(items) {
                    let tokens = value_tokens(expression);
                    self.literals.extend(literals(&tokens));
                    self.definitions.push((name.clone(), tokens));
                }
            }
        }
    }
}

fn ledger_column(name: &str) -> Option<&'static str> {
    TABLES
        .iter()
        .flat_map(|table| &table.columns)
        .map(|column| column.0)
        .find(|c| *c == name)
}

fn brackets(node: &Node) -> Option<&[Node]> {
    match node {
        Node::Brackets(inner) => Some(inner),
        Node::Token(_) => None,
    }
}

fn tree<'a>(tokens: &mut impl Iterator<Item = &'a str>, depth: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            ")" => break,
            "(" if depth < MAX_DEPTH => nodes.push(Node::Brackets(tree(tokens, depth + 1))),
            _ if token.starts_with("--") || token.starts_with("/*") => {}
            _ if token.starts_with('\'') => nodes.push(Node::Token(token.to_owned())),
            _ => nodes.push(Node::Token(
                token.trim_matches(['"', '`', '[', ']']).to_lowercase(),
            )),
        }
    }
    nodes
}

/// A select item's name, and its expression.
fn aliased(item: &[Node]) -> (&str, &[Node]) {
    let is_name = |node: &Node| {
        node.text()
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
    };
    match item {
        [expression @ .., word, alias] if word.text() == "as" => (alias.text(), expression),
        [.., previous, alias]
            if is_name(alias)
                && alias.text() != "end"
                && !is_in(". + - * / | distinct", previous.text()) =>
        {
            (alias.text(), &item[..item.len() - 1])
        }
        _ => (
            item.last()
                .filter(|last| is_name(last))
                .map_or("", Node::text),
            item,
        ),
    }
}

/// An expression's tokens, less its conditions, its subqueries' clauses and ROUND's digits.
fn value_tokens(nodes: &[Node]) -> Vec<String> {
    let (mut tokens, mut previous, mut in_condition) = (Vec::new(), "", false);
    for node in nodes {
        match node {
            Node::Token(word) if is_in(CLAUSES, word) => break,
            Node::Token(word) if is_in("when then", word) => in_condition = word == "when",
            _ if in_condition => {}
            Node::Token(word) => tokens.push(word.clone()),
            Node::Brackets(_) if is_in(OPAQUE, previous) => {}
            Node::Brackets(inner) => {
                let mut arguments = inner.splitn(2, |node| node.text() == ",");
                let (first, rest) = (arguments.next(), arguments.next());
                tokens.extend(value_tokens(match previous {
                    "round" => first.unwrap_or(inner),
                    "iif" => rest.unwrap_or(inner),
                    _ => inner,
                }));
            }
        }
        previous = node.text();
    }
    tokens
}

/// A divisor is left out: `SUM(amount) / 12` may well be 12.
fn literals(tokens: &[String]) -> impl Iterator<Item = String> {
    let is_literal = |token: &str| token.starts_with(|c: char| c.is_ascii_digit() || c == '\'');
    let kept = (0..tokens.len()).filter(|&at| at == 0 || tokens[at - 1] != "/");
    kept.map(|at| &tokens[at])
        .filter(move |token| is_literal(token))
        .cloned()
}
