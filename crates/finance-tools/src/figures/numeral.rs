//! Digits with their grouping and decimal marks, in any locale's spelling.

pub(super) const SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\u{2009}'];

#[derive(Debug, Clone, Copy)]
pub(super) struct Numeral {
    pub value: f64,
    pub decimals: usize,
    pub is_grouped: bool,
    /// `1.234` and `1,234` are read as thousands, but could have three decimals.
    pub is_ambiguous: bool,
}

/// Every number in a text, whatever it stands for.
pub(crate) fn numbers_in(text: &str) -> Vec<f64> {
    let mut numbers = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end = start + length(&rest[start..], false);
        numbers.extend(read(&rest[start..end]).map(|numeral| numeral.value));
        rest = &rest[end..];
    }
    numbers
}

/// The length of the numeral that starts `text`.
pub(super) fn length(text: &str, may_group_by_space: bool) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    let mut spaces_group = may_group_by_space && end <= 3;
    while let Some(mark) = text[end..].chars().next() {
        let next = end + mark.len_utf8();
        match digits(next) {
            1.. if ".,'’".contains(mark) => spaces_group = false,
            3 if spaces_group && SPACES.contains(&mark) => {}
            _ => break,
        }
        end = next + digits(next);
    }
    end
}

/// `None` for what only looks like a number, such as `1.2.3` or `31.12.2026`.
pub(super) fn read(text: &str) -> Option<Numeral> {
    let mut whole = text;
    let mut fraction = "";
    let mut is_ambiguous = false;
    if let Some(index) = text.rfind(['.', ',']) {
        let left = &text[..index];
        let mark = &text[index..=index];
        let right = &text[index + 1..];
        is_ambiguous = right.len() == 3 && left.len() <= 3 && !left.starts_with('0');
        let is_decimal_mark = !is_ambiguous && !left.contains(mark);
        if is_decimal_mark {
            whole = left;
            fraction = right;
        }
    }
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    if !are_regular(&groups) {
        return None;
    }
    Some(Numeral {
        value: format!("{}.{fraction}", groups.concat()).parse().ok()?,
        decimals: fraction.len(),
        is_grouped: groups.len() > 1,
        is_ambiguous,
    })
}

fn are_regular(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else {
        return true;
    };
    // Groups of two are Indian.
    let middle_is_regular = middle.iter().all(|group| (2..=3).contains(&group.len()));
    first.len() <= 3 && middle_is_regular && last.len() == 3
}
