//! Showing text that others wrote.

/// The text with spaces for its control characters. A payee, a bank's file or a model must not be
/// able to send escape codes to the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
