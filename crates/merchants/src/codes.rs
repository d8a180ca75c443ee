//! Merchant category codes (ISO 18245).

use crate::Category;

pub fn category_of_code(code: u16) -> Option<Category> {
    Some(match code {
        742 | 5995 => Category::Pets,
        3000..=3999 | 4411 | 4511 | 4582 | 4722 | 5309 | 7011 | 7012 | 7033 | 7512 | 7519 => {
            Category::Travel
        }
        4011 | 4111 | 4112 | 4121 | 4131 | 4784 | 4789 | 7523 => Category::Transport,
        4812 | 4814 | 4899 | 4900 | 5983 => Category::Utilities,
        780
        | 1520
        | 1711..=1799
        | 4214
        | 4225
        | 5200..=5261
        | 5712..=5722
        | 7217
        | 7342
        | 7349
        | 7623
        | 7641 => Category::Home,
        5300..=5399
        | 5732..=5735
        | 5931
        | 5932
        | 5940..=5946
        | 5948
        | 5949
        | 5964
        | 5970
        | 5994
        | 5999 => Category::Shopping,
        5411..=5451 | 5499 | 5921 => Category::Groceries,
        5462 | 5811..=5814 => Category::Dining,
        5511..=5533 | 5571 | 7531..=7549 => Category::Car,
        5541 | 5542 | 5552 => Category::Fuel,
        5611..=5699 => Category::Clothing,
        5815 | 5817 | 5818 | 5968 => Category::Subscriptions,
        4119 | 5912 | 5975 | 5976 | 8011..=8099 => Category::Health,
        5947 | 5992 => Category::Gifts,
        5977 | 7210..=7216 | 7230 | 7297 | 7298 => Category::PersonalCare,
        6010 | 6011 => Category::Cash,
        5960 | 6300 | 6381 | 6399 => Category::Insurance,
        6513 => Category::Rent,
        5816
        | 7832
        | 7841
        | 7922
        | 7929
        | 7932
        | 7933
        | 7941
        | 7991..=7994
        | 7996
        | 7998
        | 7999 => Category::Entertainment,
        7997 => Category::Fitness,
        8211..=8299 => Category::Education,
        8351 => Category::Kids,
        8398 | 8661 => Category::Charity,
        7276 | 9311 => Category::Taxes,
        _ => return None,
    })
}

/// The code that some banks write in a payment's text, as in `MCC: 5411`.
pub fn code_in(text: &str) -> Option<u16> {
    const CODE_DIGITS: usize = 4;
    let (before, after) = text.split_once("MCC")?;
    let after = after.trim_start_matches([' ', ':', '-']);
    let digits = after.split(|c: char| !c.is_ascii_digit()).next()?;
    let is_labelled = !before.ends_with(char::is_alphabetic) && digits.len() == CODE_DIGITS;
    digits.parse().ok().filter(|_| is_labelled)
}
