//! Merchant category codes (ISO 18245).

use crate::Category;

pub fn category_of_code(code: u16) -> Option<Category> {
    Some(match code {
        742 | 5995 => Category::Pets,
        3000..=3999 | 4411 | 4511 | 4722 | 7011 | 7033 | 7512 => Category::Travel,
        4111 | 4112 | 4121 | 4131 | 4784 | 4789 | 7523 => Category::Transport,
        4814 | 4899 | 4900 => Category::Utilities,
        1711 | 1731 | 5200..=5261 | 5712..=5722 => Category::Home,
        5300..=5399 | 5732 | 5941..=5945 | 5999 => Category::Shopping,
        5411..=5451 | 5499 | 5921 => Category::Groceries,
        5462 | 5811..=5814 => Category::Dining,
        5511..=5533 | 7531..=7549 => Category::Car,
        5541 | 5542 | 5552 => Category::Fuel,
        5611..=5699 => Category::Clothing,
        5815..=5818 | 5968 => Category::Subscriptions,
        5912 | 8011..=8099 => Category::Health,
        5947 | 5992 => Category::Gifts,
        5977 | 7210..=7216 | 7230 | 7297 | 7298 => Category::PersonalCare,
        6010 | 6011 => Category::Cash,
        5960 | 6300 => Category::Insurance,
        7832 | 7922 | 7929 | 7991 | 7996 | 7998 => Category::Entertainment,
        7997 => Category::Fitness,
        8211..=8299 => Category::Education,
        8351 => Category::Kids,
        8398 | 8661 => Category::Charity,
        9311 => Category::Taxes,
        _ => return None,
    })
}
