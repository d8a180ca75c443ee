use merchants::{Category, Label, Region, category_of_code, code_in, identify, is_way_of_paying};

#[test]
fn bank_texts_give_a_name_and_a_category() {
    let cases = include_str!("cases.txt").lines();
    let mut wrong = Vec::new();
    for case in cases.filter(|line| !line.starts_with('#')) {
        let fields: Vec<&str> = case.split('|').map(str::trim).collect();
        let merchant = identify(fields[1], Region::of_currency(fields[0]));
        let category = merchant.category.map_or("", Category::name);
        if [merchant.name.as_str(), category] != fields[2..] {
            wrong.push(format!("{case} gave {merchant:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_text_can_be_read() {
    for text in [
        "",
        "*",
        "SQ *",
        "//",
        "#",
        "İ issued by ß",
        "星巴克 咖啡 店 CA",
        "é é é CA",
    ] {
        assert_eq!(identify(text, Region::default()).category, None);
    }
}

#[test]
fn a_banks_label_or_code_means_a_starter_category() {
    assert_eq!(Label::of("Food & Drink"), Label::Means(Category::Dining));
    assert_eq!(
        Label::of("Transportation-Fuel"),
        Label::Means(Category::Fuel)
    );
    assert_eq!(Label::of("Other"), Label::Vague);
    assert_eq!(Label::of("Canoe fund"), Label::Unknown);
    assert_eq!(category_of_code(5411), Some(Category::Groceries));
}

#[test]
fn a_code_in_a_text_needs_its_label() {
    assert_eq!(code_in("Parcelbird, MCC: 5411"), Some(5411));
    assert_eq!(code_in("Parcelbird 5411"), None);
    assert_eq!(code_in("MCC 54110"), None);
}

#[test]
fn an_iban_says_more_of_an_accounts_country_than_the_locale() {
    let euro = Region::of_currency("EUR");
    let german = euro.country_of_account(None, "de-DE");
    assert!(german.is_some());
    let iban = Some("DE02120300000000202051");
    assert_eq!(euro.country_of_account(iban, "fr-FR"), german);
    assert_eq!(euro.country_of_account(Some("FR-1"), "de"), german);
    assert_eq!(euro.country_of_account(None, "en-US"), None);
}

#[test]
fn a_way_of_paying_names_nobody() {
    for text in [
        "CHECK # 1044",
        "CHECK PAID 1044",
        "CHEQUE NO 000123",
        "CHÈQUE N° 4410021",
        "CASH DEPOSIT",
        "MOBILE DEPOSIT",
        "ATM WITHDRAWAL 03/04",
        "STANDING ORDER",
        "Überweisung",
        "VENMO PAYMENT 1023456789",
    ] {
        let name = identify(text, Region::default()).name;
        assert!(is_way_of_paying(&name), "{name}");
    }
    for name in ["", "Mobile", "Check Mate Games", "Zelle to Ada Quill"] {
        assert!(!is_way_of_paying(name), "{name}");
    }
}
