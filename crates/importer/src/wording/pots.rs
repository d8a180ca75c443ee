//! Money moved to or from a pot that the user has named, as in "To Travel Vault".

const TRANSFER_WORDS: [&str; 5] = ["transfer", "vir", "virement", "overboeking", "übertrag"];
const DIRECTIONS: [&str; 9] = [
    "to", "into", "from", "naar", "van", "vers", "depuis", "auf", "von",
];
/// "Pot" and "space" are left out, since too many shops' names end in them.
const POTS: [&str; 8] = [
    "vault",
    "pocket",
    "saver",
    "savings",
    "spaarrekening",
    "livret",
    "sparkonto",
    "tagesgeld",
];
/// With the word for a pot.
const MAX_NAME_WORDS: usize = 4;

/// Whether folded `words` are a direction and a pot's name, and say nothing else.
pub(super) fn moves_to_or_from_pot(words: &[&str]) -> bool {
    // A single letter is what is left of an account's number, or the A of Livret A.
    let words = words.iter().copied().filter(|word| word.len() > 1);
    let mut words = words.skip_while(|word| TRANSFER_WORDS.contains(word));
    if !words.next().is_some_and(|word| DIRECTIONS.contains(&word)) {
        return false;
    }
    let name: Vec<&str> = words.collect();
    name.len() <= MAX_NAME_WORDS && name.last().is_some_and(|word| POTS.contains(word))
}

/// Whether folded `words` name a pot after the account's own `currency`, as "To pocket EUR Holiday"
/// and "From EUR Holiday" do.
pub(super) fn names_pot_by_currency(words: &[&str], currency: &str) -> bool {
    let [direction, rest @ ..] = words else {
        return false;
    };
    let first_of_name = rest.iter().find(|word| !POTS.contains(word));
    DIRECTIONS.contains(direction)
        && first_of_name.is_some_and(|word| word.eq_ignore_ascii_case(currency))
}
