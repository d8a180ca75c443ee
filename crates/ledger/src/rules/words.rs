//! Finding many patterns in a text at once, anywhere or as whole words.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::fold_char;

/// The words of a text without case or accents, with one space before and after each. So one such
/// text contains another just when it has its whole words. Digits and letters make separate words.
pub(crate) fn spaced_words(text: &str) -> String {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in text.nfkd().filter(|&c| !is_combining_mark(c)) {
        if c.is_alphanumeric() {
            if !are_in_one_word(previous, c) {
                spaced.push(' ');
            }
            spaced.push(fold_char(c));
        }
        previous = c;
    }
    spaced + " "
}

/// [`spaced_words`] as written and without apostrophes, which banks keep, drop or turn into spaces.
pub(super) fn spellings(text: &str) -> Vec<String> {
    const APOSTROPHES: [char; 3] = ['\'', '’', '`'];
    let mut spellings = vec![spaced_words(text)];
    if text.contains(APOSTROPHES) {
        spellings.push(spaced_words(&text.replace(APOSTROPHES, "")));
    }
    spellings
}

fn are_in_one_word(first: char, second: char) -> bool {
    first.is_alphanumeric()
        && first.is_numeric() == second.is_numeric()
        && !is_written_without_spaces(first)
        && !is_written_without_spaces(second)
}

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese. A word may end after any of their characters.
fn is_written_without_spaces(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{9FFF}')
}

/// A trie of patterns. A search costs the same however many there are.
pub(super) struct Patterns {
    /// The root is the first.
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    children: Vec<(u8, usize)>,
    /// Of the patterns that end here.
    values: Vec<usize>,
}

impl Patterns {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::default()],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 1
    }

    pub fn insert(&mut self, pattern: &str, value: usize) {
        let mut node = 0;
        for byte in pattern.bytes() {
            node = self.child(node, byte).unwrap_or_else(|| {
                let child = self.nodes.len();
                self.nodes.push(Node::default());
                self.nodes[node].children.push((byte, child));
                child
            });
        }
        self.nodes[node].values.push(value);
    }

    /// The value of each pattern, as often as it occurs in `text`.
    pub fn find_in(&self, text: &str) -> Vec<usize> {
        let mut found = Vec::new();
        for (start, _) in text.char_indices() {
            let mut node = 0;
            for byte in text[start..].bytes() {
                let Some(child) = self.child(node, byte) else {
                    break;
                };
                node = child;
                found.extend(&self.nodes[node].values);
            }
        }
        found
    }

    fn child(&self, node: usize, byte: u8) -> Option<usize> {
        let mut children = self.nodes[node].children.iter();
        children.find(|edge| edge.0 == byte).map(|edge| edge.1)
    }
}
