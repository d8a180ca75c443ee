//! What text costs a model.

/// Estimates how many tokens a model needs for `text`, erring a little high.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars()
        .map(eighths_of_token)
        .sum::<usize>()
        .div_ceil(8)
}

fn eighths_of_token(character: char) -> usize {
    match character {
        ' ' => 1,
        'a'..='z' => 2,
        'A'..='Z' => 4,
        // Many models spend a token on every digit.
        '0'..='9' => 9,
        _ => match character.len_utf8() {
            1 => 6,
            2 => 5,
            3 => 9,
            _ => 20,
        },
    }
}
