//! Dates as a locale writes them. The ledger, the API and the model keep to `YYYY-MM-DD`.

use jiff::civil::Date;

pub fn written(date: Date, locale: &str) -> String {
    let language = locale.split('-').next().unwrap_or_default();
    let pattern = match language {
        "en" if matches!(locale, "en" | "en-US" | "en-CA" | "en-PH") => "%b %-d, %Y",
        "en" => "%-d %b %Y",
        "de" | "da" | "nb" | "no" | "fi" | "pl" | "cs" | "sk" | "ro" | "ru" | "uk" | "tr" => {
            "%d.%m.%Y"
        }
        "fr" | "es" | "it" | "pt" | "el" | "id" | "vi" | "hi" => "%d/%m/%Y",
        "nl" => "%d-%m-%Y",
        "ja" | "zh" => "%Y/%m/%d",
        _ => "%Y-%m-%d",
    };
    date.strftime(pattern).to_string()
}

/// Rewrites each word of the ledger's own text that is a `YYYY-MM-DD`.
pub fn in_text(text: &str, locale: &str) -> String {
    let words: Vec<String> = text.split(' ').map(|word| in_word(word, locale)).collect();
    words.join(" ")
}

fn in_word(word: &str, locale: &str) -> String {
    let bare = word.trim_end_matches([',', '.', ':', ';']);
    let punctuation = &word[bare.len()..];
    match bare.parse::<Date>() {
        // The parser takes other forms too, such as `20260331`, which may be any number.
        Ok(date) if date.to_string() == bare => written(date, locale) + punctuation,
        _ => word.to_owned(),
    }
}
