//! Looking a name up in our own list and in the directory.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::words::{key, list_lines};
use crate::{Category, Region};

const MAX_NAME_WORDS: usize = 6;
/// A key this long does not start another word by chance.
const MIN_RUN_ON_LETTERS: usize = 8;
/// A name this long is recognised abroad, and inside a text.
const MIN_TELLING_LETTERS: usize = 5;

#[derive(Clone, Copy)]
pub struct Brand {
    pub name: &'static str,
    pub category: Option<Category>,
    countries: &'static str,
    /// It is also a word, a person's name or initials.
    pub is_common_word: bool,
    /// From `names.txt`, which has only names that statements often show.
    pub is_well_known: bool,
}

pub struct Found {
    pub brand: Brand,
    pub word_count: usize,
    pub letter_count: usize,
    pub is_in_region: bool,
}

/// The brands that the words start with, the longest first.
pub fn at_start(words: &[String], region: Region) -> Vec<Found> {
    let mut found = Vec::new();
    let mut key = String::new();
    for (index, word) in words.iter().take(MAX_NAME_WORDS).enumerate() {
        key.push_str(word);
        // Pushed last, so that our own list comes first.
        for list in [&DIRECTORY, &WELL_KNOWN] {
            if let Some(brand) = list.get(&key).and_then(|all| choose(all, region)) {
                found.push(Found {
                    brand,
                    word_count: index + 1,
                    letter_count: key.len(),
                    is_in_region: region.is_among(brand.countries),
                });
            }
        }
    }
    found.reverse();
    found
}

/// A well-known name that runs on into the town or a reference, as in `STARBUCKSSEATTLE`.
pub fn run_on(words: &[String], region: Region) -> Option<Brand> {
    let start = words[..words.len().min(MAX_NAME_WORDS)].concat();
    let lengths = (MIN_RUN_ON_LETTERS..start.len()).rev();
    lengths
        .filter_map(|length| start.get(..length))
        .find_map(|key| unmistakable(key, region))
}

/// The well-known name of which these words lack only the last letter.
pub fn completing(words: &[String], region: Region) -> Option<Brand> {
    let start = Some(words.concat()).filter(|start| start.len() >= MIN_RUN_ON_LETTERS)?;
    ('a'..='z').find_map(|last| unmistakable(&format!("{start}{last}"), region))
}

/// A well-known name after words that are not understood.
pub fn inside(words: &[String], region: Region) -> Option<Brand> {
    (1..words.len()).find_map(|start| {
        let ends = (start + 1..=words.len().min(start + 3)).rev();
        let keys = ends.map(|end| words[start..end].concat());
        keys.filter(|key| key.len() >= MIN_TELLING_LETTERS)
            .find_map(|key| unmistakable(&key, region))
    })
}

impl Found {
    pub fn is_plausible_here(&self) -> bool {
        let is_telling = !self.brand.is_common_word && self.letter_count >= MIN_TELLING_LETTERS;
        self.is_in_region || is_telling
    }

    pub fn needs_no_evidence(&self) -> bool {
        self.brand.is_well_known && !self.brand.is_common_word && self.is_plausible_here()
    }
}

fn unmistakable(key: &str, region: Region) -> Option<Brand> {
    let brand = choose(WELL_KNOWN.get(key)?, region)?;
    Some(brand).filter(|brand| !brand.is_common_word && region.is_among(brand.countries))
}

/// Of the brands with one name, the region's. None if their trades differ.
fn choose(brands: &[Brand], region: Region) -> Option<Brand> {
    let is_local = |brand: &Brand| region.is_among(brand.countries);
    let has_local = brands.iter().any(is_local);
    let mut candidates = brands.iter().filter(|brand| !has_local || is_local(brand));
    let first = candidates.next()?;
    candidates
        .all(|other| other.category == first.category)
        .then_some(*first)
}

type BrandsByKey = HashMap<String, Vec<Brand>>;

static DIRECTORY: LazyLock<BrandsByKey> = LazyLock::new(|| {
    let mut brands = BrandsByKey::new();
    let lines = include_str!("../data/directory.tsv").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        let mut fields = line.split('\t');
        let mut next = || fields.next().unwrap_or_default();
        brands.entry(next().to_owned()).or_default().push(Brand {
            name: next(),
            category: Some(Category::listed(next())),
            countries: next(),
            is_common_word: next() == "?",
            is_well_known: false,
        });
    }
    brands
});

static WELL_KNOWN: LazyLock<BrandsByKey> = LazyLock::new(|| {
    let mut brands = BrandsByKey::new();
    for (heading, merchants) in list_lines(include_str!("../data/names.txt")) {
        let (category, countries) = heading.split_once(" in ").unwrap_or((heading, ""));
        let category = (category != "None").then(|| Category::listed(category));
        for merchant in merchants.split(", ") {
            let name = merchant.split('=').next().unwrap_or(merchant);
            for form in merchant.split('=') {
                brands.entry(key(form)).or_default().push(Brand {
                    name: name.trim_end_matches('?'),
                    category,
                    countries,
                    is_common_word: form.ends_with('?'),
                    is_well_known: true,
                });
            }
        }
    }
    brands
});
