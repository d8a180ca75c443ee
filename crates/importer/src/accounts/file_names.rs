//! What a file's name says about its account.

use ledger::text::fold;

use crate::wording::words;

/// Words for a download. Banks run them together, as in `accountactivity`.
const DOWNLOAD_WORDS: &str = "account accounts acct activity csv data detail details download \
    downloaded export exported extract file history list ofx payment payments qfx qif report \
    statement statements stmt summary trans transaction transactions txn txns \
    auszug buchungen konto kontoauszug umsaetze umsatz umsatze umsätze umsatzanzeige umsatzliste \
    compte historique operations opérations releve relevé cuenta extracto movimientos conta extrato \
    conto estratto lista movimenti afschrift mutaties transacties kontoutdrag kontoutskrift \
    transaksjoner transaktioner historia wyciag выписка 明細 明细";
const FILLER_WORDS: &str = "all and as at bank copy custom date de du ending final first for from \
    full last latest month monthly my new next of old on overlap part period range recent second \
    since the through to until untitled von bis year ytd";
/// Plans that go by a section of the tax code.
const PLANS: [&str; 4] = ["401k", "401a", "403b", "457b"];
const MONTHS: &str = "january february march april may june july august september october november \
    december jan feb mar apr jun jul aug sep sept oct nov dec";

/// The words of a name that may tell its account, folded: `chase` and `1234` in
/// `Chase1234_Activity_20260131.csv`.
pub(super) fn telling_words(name: &str) -> Vec<String> {
    let written = telling_words_as_written(name);
    written.into_iter().map(fold).collect()
}

/// The names come first, then the numbers.
pub(super) fn telling_words_as_written(name: &str) -> Vec<&str> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let pieces = || {
        let pieces = stem.split(|c: char| !c.is_alphanumeric());
        pieces.filter(|piece| !is_random_id(piece) && !is_uuid(stem))
    };
    let names = pieces()
        .flat_map(words)
        .map(without_plain_ending)
        .filter(|word| word.len() > 1 && !is_plain(&fold(word)));
    let plans = PLANS
        .into_iter()
        .filter(|plan| pieces().any(|piece| fold(piece).ends_with(plan)));
    let is_year = |digits: &str| digits.starts_with("20");
    let number_endings = pieces()
        .flat_map(|piece| piece.split(|c: char| !c.is_ascii_digit()))
        .filter(|digits| digits.len() == 4 && !is_year(digits));
    names.chain(plans).chain(number_endings).collect()
}

/// `Monzo` of `MonzoDataExport`.
fn without_plain_ending(mut word: &str) -> &str {
    while let Some(start) = word.rfind(char::is_uppercase)
        && start > 0
        && DOWNLOAD_WORDS
            .split(' ')
            .any(|plain| word[start..].eq_ignore_ascii_case(plain))
    {
        word = &word[..start];
    }
    word
}

fn is_plain(word: &str) -> bool {
    let is_in = |list: &str| list.split(' ').any(|plain| plain == word);
    let is_two_download_words = || {
        let mut endings = DOWNLOAD_WORDS
            .split(' ')
            .filter_map(|first| word.strip_prefix(first));
        endings.any(|ending| DOWNLOAD_WORDS.split(' ').any(|second| second == ending))
    };
    is_in(DOWNLOAD_WORDS) || is_in(FILLER_WORDS) || is_in(MONTHS) || is_two_download_words()
}

/// Such as `9f3ab27c`.
fn is_random_id(piece: &str) -> bool {
    const MIN_CHARS: usize = 8;
    let is_hexadecimal = piece.chars().all(|c| c.is_ascii_hexdigit());
    piece.len() >= MIN_CHARS && is_hexadecimal && words(piece).count() > 1
}

fn is_uuid(stem: &str) -> bool {
    stem.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && stem.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}
