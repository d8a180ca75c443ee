//! Lists of words, written with a space between them.

pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Also finds the plural of a listed word.
pub(super) fn is_in_any_number(list: &str, word: &str) -> bool {
    is_in(list, word)
        || word
            .strip_suffix('s')
            .is_some_and(|singular| is_in(list, singular))
}
