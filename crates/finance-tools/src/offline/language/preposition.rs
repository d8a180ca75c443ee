//! The small words that say what the next part of a message is.

use strum::EnumString;

use super::cursor::Cursor;

#[derive(Clone, Copy, PartialEq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Preposition {
    /// The part has no preposition.
    #[strum(disabled)]
    Bare,
    As,
    At,
    By,
    During,
    For,
    From,
    In,
    Into,
    On,
    Over,
    To,
    Under,
    Using,
    Via,
    With,
}

/// [`Preposition::Bare`] unless the next word is one of `known`.
pub fn take_preposition(words: &mut Cursor, known: &[Preposition]) -> Preposition {
    match words.peek().parse() {
        Ok(preposition) if known.contains(&preposition) => {
            words.take_word();
            preposition
        }
        _ => Preposition::Bare,
    }
}
