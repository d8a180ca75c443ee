//! Quoting users' text in a reply.

use ledger::text::tidy;

const MARKUP: &str = "\\`*_[]<>|~";

/// Markdown that shows just this text, anywhere but at the start of a line.
pub fn escape(text: &str) -> String {
    // "&" is markup only in an entity, such as "&amp;".
    let may_hold_entity = text.contains(';');
    let mut escaped = String::new();
    for c in tidy(text).chars() {
        if MARKUP.contains(c) || (c == '&' && may_hold_entity) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
