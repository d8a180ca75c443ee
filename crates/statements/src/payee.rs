//! A merchant's name, from a bank's description of a payment.

use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use crate::text::{fold, tidy};
use crate::words::month;

/// How banks say by what means a payment was made, before they say to whom.
const LEADS: &str = "pos,pos debit,pos purchase,pos withdrawal,point of sale,purchase,purchase authorized on,\
    purchase return authorized on,debit,\
    debit purchase,debit card,debit card purchase,card purchase,card payment,card payment to,checkcard,check card,chkcard,\
    recurring,recurring payment,recurring payment authorized on,visa,visa debit,visa purchase,mastercard,maestro,eftpos,\
    contactless,ach,ach debit,ach credit,direct debit,direct debit to,direct debit payment to,dd,standing order,\
    standing order to,sepa,sepa dd,lastschrift,kartenzahlung,dauerauftrag,cb,carte,achat,achat cb,paiement cb,\
    paiement par carte,facture carte du,prlv,prelevement,vir,compra,compra en,compra tarjeta,compra com cartao,\
    pagamento pos,bea,betaalpas,kortkop,varekjop,pirkinys,apple pay,google pay,aplpay,\
    direct deposit,electronic deposit,buchungstext,merchant payment to,funds received from,pay bill to,giro,wdl,pago en,карта,оплата,покупка";
const LONGEST_LEAD: usize = 4;
/// Payment processors, which put their own mark before a `*` and the merchant after it.
const PROCESSORS: [&str; 16] = [
    "sq", "tst", "paypal", "pp", "sp", "sumup", "zettle", "ztl", "iz", "crv", "py", "wpy", "mp",
    "pag", "vipps", "ccv",
];
/// Words that start a reference, when one follows.
const REFERENCES: [&str; 18] = [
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
const PACKED: [&str; 4] = ["UPI", "NEFT", "IMPS", "RTGS"];
const ACRONYMS: [&str; 12] = [
    "ATM", "UK", "US", "USA", "AG", "SA", "AB", "AS", "EU", "IRS", "UPS", "IBM",
];

/// The bank's text without card, processor, date and reference noise, and not in all capitals.
pub fn clean_payee(text: &str) -> String {
    let line = tidy(&text.nfkc().collect::<String>());
    let all: Vec<&str> = packed_name(&line)
        .unwrap_or(&line)
        .split([' ', '\\'])
        .filter(|word| !word.is_empty())
        .collect();
    let mut words = labelled_name(&all).unwrap_or(&all);
    while let Some(rest) = lead_length(words)
        .and_then(|length| words.get(length..))
        .filter(|rest| rest.iter().any(|word| is_name(word)))
    {
        words = rest;
    }
    let joined = words.join(" ");
    let merchant = match joined.split_once('*') {
        Some((mark, rest))
            if PROCESSORS
                .iter()
                .any(|known| known.eq_ignore_ascii_case(mark.trim_end_matches([' ', '_']))) =>
        {
            rest
        }
        _ => &joined,
    };
    let words: Vec<&str> = merchant
        .split([' ', '*'])
        .filter(|word| !word.is_empty())
        .collect();
    // What follows a store number or a reference is the town, the card and the date.
    let mut name = &words[..(1..words.len())
        .find(|&at| is_noise(words[at]))
        .unwrap_or(words.len())];
    while let [rest @ .., last] = name
        && !rest.is_empty()
        && name.len() < words.len()
        && (!is_name(last)
            || REFERENCES.contains(&fold(last).as_str())
            || last.len() == 3 && month(&fold(last)).is_some())
    {
        name = rest;
    }
    let name = name.join(" ");
    let name = name.trim_end_matches([',', ';', ':', '-', '/', ' ']);
    readable(if name.is_empty() { &line } else { name })
}

/// The first field that is a name, in `UPI/DR/4123/NAME/name@bank`.
fn packed_name(line: &str) -> Option<&str> {
    let mut fields = line.split(['-', '/']).map(str::trim);
    fields
        .next()
        .filter(|first| first.split(' ').any(|word| PACKED.contains(&word)))?;
    fields.find(|field| field.len() > 2 && !field.contains(|c: char| c == '@' || c.is_numeric()))
}

/// The words from a label such as `Name:` to the next label.
fn labelled_name<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let is_name_label = |word: &&str| {
        let label = word
            .strip_suffix(':')
            .and_then(|word| word.rsplit('/').next());
        label.is_some_and(|label| NAME_LABELS.contains(&fold(label).as_str()))
    };
    let rest = &words[words.iter().position(is_name_label)? + 1..];
    rest.split(|word| word.ends_with(':'))
        .next()
        .filter(|name| !name.is_empty())
}

/// How many words at the start say how or when, not who.
fn lead_length(words: &[&str]) -> Option<usize> {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| LEADS.split(',').collect());
    let first = words.first()?;
    let digits = first.bytes().filter(u8::is_ascii_digit).count();
    if !is_name(first) && (digits != first.len() || digits > 3)
        || digits >= 4
        || digits > 1 && has_month(first)
    {
        return Some(1);
    }
    (1..=LONGEST_LEAD.min(words.len()))
        .rev()
        .find(|&length| KNOWN.contains(fold(&words[..length].join(" ")).as_str()))
}

fn has_month(word: &str) -> bool {
    fold(word).split(' ').any(|part| month(part).is_some())
}

fn is_name(word: &str) -> bool {
    word.contains(char::is_alphabetic)
}

fn is_noise(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_code = digits > 0 && word.len() > 5 && word.bytes().all(|b| b.is_ascii_alphanumeric());
    digits > 2
        || digits > 1 && (!word.bytes().all(|b| b.is_ascii_digit()) || word.starts_with('0'))
        || is_code
        || word.starts_with('#')
        || word.starts_with("DES:")
}

fn readable(name: &str) -> String {
    // Beside a script without capitals, Latin capitals are initials.
    if name.chars().any(|c| c.is_alphabetic() && !c.is_uppercase()) {
        return name.to_owned();
    }
    let word = |word: &str| {
        let has_no_vowel =
            word.is_ascii() && word.len() <= 4 && !word.contains(['A', 'E', 'I', 'O', 'U', 'Y']);
        if ACRONYMS.contains(&word)
            || word.contains('&')
            || has_no_vowel && !["ST", "LTD", "RD", "MR", "MRS", "DR"].contains(&word)
        {
            return word.to_owned();
        }
        let (mut cased, mut previous) = (String::new(), ' ');
        for c in word.chars() {
            if previous.is_alphabetic() || matches!(previous, '\'' | '’' | '.') {
                cased.extend(c.to_lowercase())
            } else {
                cased.push(c)
            }
            previous = c;
        }
        cased
    };
    name.split(' ').map(word).collect::<Vec<_>>().join(" ")
}
