//! A merchant's name, from a bank's description of a payment.

use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use crate::text::{count_digits, fold, is_digits, is_one_of, tidy};
use crate::words::month;

/// How banks say by what means a payment was made, before they say to whom.
const PREFIXES: &str = "pos,pos debit,pos purchase,pos withdrawal,point of sale,purchase,purchase authorized on,\
    purchase return authorized on,debit,\
    debit purchase,debit card,debit card purchase,card purchase,card payment,card payment to,checkcard,check card,chkcard,\
    recurring,recurring payment,recurring payment authorized on,visa,visa debit,visa purchase,mastercard,maestro,eftpos,\
    contactless,ach,ach debit,ach credit,direct debit,direct debit to,direct debit payment to,dd,standing order,\
    standing order to,sepa,sepa dd,lastschrift,kartenzahlung,dauerauftrag,cb,carte,achat,achat cb,paiement cb,\
    paiement par carte,facture carte du,prlv,prelevement,vir,compra,compra en,compra tarjeta,compra com cartao,\
    pagamento pos,bea,betaalpas,kortkop,varekjop,pirkinys,apple pay,google pay,aplpay,\
    direct deposit,electronic deposit,buchungstext,merchant payment to,funds received from,pay bill to,giro,wdl,pago en,карта,оплата,покупка";
const MAX_PREFIX_WORDS: usize = 4;
/// Payment processors, which put their own mark before a `*` and the merchant after it.
const PROCESSORS: [&str; 16] = [
    "sq", "tst", "paypal", "pp", "sp", "sumup", "zettle", "ztl", "iz", "crv", "py", "wpy", "mp",
    "pag", "vipps", "ccv",
];
/// Words that start a reference, when one follows.
const REFERENCE_WORDS: [&str; 18] = [
    "for",
    "by",
    "of",
    "to",
    "ref",
    "reference",
    "card",
    "cd",
    "id",
    "ppd",
    "web",
    "conf",
    "auth",
    "no",
    "nr",
    "on",
    "store",
    "des",
];
/// Labels that put the other party's name inside a longer narrative.
const NAME_LABELS: [&str; 6] = [
    "name",
    "naam",
    "empfanger",
    "auftraggeber",
    "beneficiary",
    "payee",
];
/// Payment systems whose narratives are fields with `-` or `/` between them.
const PAYMENT_SYSTEMS: [&str; 4] = ["UPI", "NEFT", "IMPS", "RTGS"];
const ACRONYMS: [&str; 12] = [
    "ATM", "UK", "US", "USA", "AG", "SA", "AB", "AS", "EU", "IRS", "UPS", "IBM",
];
/// Short words without a vowel that are not acronyms.
const ABBREVIATIONS: [&str; 6] = ["ST", "LTD", "RD", "MR", "MRS", "DR"];

/// The bank's text without card, processor, date and reference noise, and not in all capitals.
pub fn clean_payee(text: &str) -> String {
    let line = tidy(&text.nfkc().collect::<String>());
    let narrative = name_among_fields(&line).unwrap_or(&line);
    let all_words = split_words(narrative, '\\');
    let words = labelled_name(&all_words).unwrap_or(&all_words);
    let unprefixed = without_prefixes(words).join(" ");
    let merchant_words = split_words(without_processor(&unprefixed), '*');
    let name = before_reference(&merchant_words).join(" ");
    let name = name.trim_end_matches([',', ';', ':', '-', '/', ' ']);
    readable_case(if name.is_empty() { &line } else { name })
}

/// Splits at spaces and at `separator`.
fn split_words(text: &str, separator: char) -> Vec<&str> {
    text.split([' ', separator])
        .filter(|word| !word.is_empty())
        .collect()
}

/// The first field that is a name, in `UPI/DR/4123/NAME/name@bank`.
fn name_among_fields(line: &str) -> Option<&str> {
    let mut fields = line.split(['-', '/']).map(str::trim);
    let first = fields.next()?;
    if !first.split(' ').any(|word| PAYMENT_SYSTEMS.contains(&word)) {
        return None;
    }
    fields.find(|field| field.len() > 2 && !field.contains(|c: char| c == '@' || c.is_numeric()))
}

/// The words from a label such as `Name:` to the next label.
fn labelled_name<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let label = words.iter().position(|word| is_name_label(word))?;
    let name = words[label + 1..]
        .split(|word| word.ends_with(':'))
        .next()?;
    if name.is_empty() { None } else { Some(name) }
}

fn is_name_label(word: &str) -> bool {
    let Some(labels) = word.strip_suffix(':') else {
        return false;
    };
    let last_label = labels.rsplit('/').next().unwrap_or(labels);
    NAME_LABELS.contains(&fold(last_label).as_str())
}

/// Drops the words at the start that say how or when, as long as a name is left.
fn without_prefixes<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    while let Some(length) = prefix_length(words)
        && words[length..].iter().any(|word| has_letter(word))
    {
        words = &words[length..];
    }
    words
}

/// How many words at the start say how or when, not who.
fn prefix_length(words: &[&str]) -> Option<usize> {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| PREFIXES.split(',').collect());
    if is_date_or_code(words.first()?) {
        return Some(1);
    }
    let longest = MAX_PREFIX_WORDS.min(words.len());
    (1..=longest).rev().find(|&length| {
        let prefix = fold(&words[..length].join(" "));
        KNOWN.contains(prefix.as_str())
    })
}

fn is_date_or_code(word: &str) -> bool {
    let digits = count_digits(word);
    if digits >= 4 {
        true
    } else if has_letter(word) {
        digits > 1 && has_month(word)
    } else {
        // A short number can start a name, as in "76 Garage".
        !is_digits(word)
    }
}

/// The merchant in `SQ *COPPER POT`.
fn without_processor(text: &str) -> &str {
    match text.split_once('*') {
        Some((mark, merchant)) if is_one_of(mark.trim_end_matches([' ', '_']), &PROCESSORS) => {
            merchant
        }
        _ => text,
    }
}

/// What follows a store number or a reference is the town, the card and the date.
fn before_reference<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let Some(mut end) = (1..words.len()).find(|&at| is_reference(words[at])) else {
        return words;
    };
    while end > 1 && introduces_reference(words[end - 1]) {
        end -= 1;
    }
    &words[..end]
}

fn is_reference(word: &str) -> bool {
    let digits = count_digits(word);
    // Two plain digits can be part of a name, as in "Studio 54".
    let may_be_in_name = is_digits(word) && !word.starts_with('0');
    let is_number = digits > 2 || (digits == 2 && !may_be_in_name);
    let is_code = digits > 0 && word.len() > 5 && word.bytes().all(|b| b.is_ascii_alphanumeric());
    is_number || is_code || word.starts_with('#') || word.starts_with("DES:")
}

/// Whether a word just before a reference belongs to it, as "REF", "JAN" and "-" do.
fn introduces_reference(word: &str) -> bool {
    let folded = fold(word);
    let is_month = word.len() == 3 && month(&folded).is_some();
    !has_letter(word) || REFERENCE_WORDS.contains(&folded.as_str()) || is_month
}

fn has_month(word: &str) -> bool {
    fold(word).split(' ').any(|part| month(part).is_some())
}

fn has_letter(word: &str) -> bool {
    word.contains(char::is_alphabetic)
}

/// Capitalises each word of a name that is all in capitals.
pub fn readable_case(name: &str) -> String {
    // This also keeps the Latin initials in a name whose script has no capitals.
    if name.chars().any(|c| c.is_alphabetic() && !c.is_uppercase()) {
        return name.to_owned();
    }
    let readable = |word: &str| {
        if is_acronym(word) {
            word.to_owned()
        } else {
            capitalised(word)
        }
    };
    name.split(' ').map(readable).collect::<Vec<_>>().join(" ")
}

fn is_acronym(word: &str) -> bool {
    let is_short = word.is_ascii() && word.len() <= 4;
    let has_vowel = word.contains(['A', 'E', 'I', 'O', 'U', 'Y']);
    let is_initials = is_short && !has_vowel && !ABBREVIATIONS.contains(&word);
    is_initials || ACRONYMS.contains(&word) || word.contains('&')
}

/// `7-ELEVEN` as `7-Eleven`, and `MARLOW'S` as `Marlow's`.
pub(crate) fn capitalised(word: &str) -> String {
    let mut capitalised = String::new();
    let mut previous = ' ';
    for c in word.chars() {
        if previous.is_alphabetic() || matches!(previous, '\'' | '’' | '.') {
            capitalised.extend(c.to_lowercase());
        } else {
            capitalised.push(c);
        }
        previous = c;
    }
    capitalised
}
