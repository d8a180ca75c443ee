//! Looking a name up in our own list and in the directory.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::LazyLock;

use crate::people::expects_surname;
use crate::words::{category_and_countries, keys, list_lines};
use crate::{Category, Region};

const MAX_NAME_WORDS: usize = 6;
/// A key this long does not start another word by chance.
const MIN_RUN_ON_LETTERS: usize = 8;
/// A name this long is recognised abroad, and inside a text.
const MIN_TELLING_LETTERS: usize = 5;
/// A name that was cut short may lack one letter for this many that it has.
const LETTERS_FOR_EACH_MISSING: usize = 5;
/// Brands that are everyday words, though the directory does not say so.
const ALSO_WORDS: [&str; 6] = [
    "amazon",
    "chevron",
    "outback",
    "progressive",
    "prudential",
    "speedway",
];

#[derive(Clone, Copy)]
pub struct Brand {
    pub name: &'static str,
    pub category: Option<Category>,
    countries: &'static str,
    /// It is also a word, a person's name or initials.
    pub is_common_word: bool,
    /// From `data/names`, which has only names that statements often show.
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
        for named in [DIRECTORY.get(key.as_str()), WELL_KNOWN.get(&key)] {
            if let Some(brand) = named.and_then(|all| choose(all, region)) {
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

/// Whether a brand's name is a word that other firms use too. The directory marks initials alike.
pub fn is_everyday_word(word: &str) -> bool {
    let mut listed = DIRECTORY.get(word).into_iter().flatten();
    ALSO_WORDS.contains(&word)
        || (word.len() >= MIN_TELLING_LETTERS && listed.any(|brand| brand.is_common_word))
}

/// A well-known name that runs on into the town or a reference, as in `STARBUCKSSEATTLE`.
pub fn run_on(words: &[String], region: Region) -> Option<Brand> {
    let start = words[..words.len().min(MAX_NAME_WORDS)].concat();
    let lengths = (MIN_RUN_ON_LETTERS..start.len()).rev();
    lengths
        .filter_map(|length| start.get(..length))
        .find_map(|key| unmistakable(key, region))
}

/// The well-known name of which these words lack only the end, unless there are several.
pub fn completing(words: &[String], region: Region) -> Option<Brand> {
    let start = Some(words.concat()).filter(|start| start.len() >= MIN_RUN_ON_LETTERS)?;
    let max_length = start.len() + start.len() / LETTERS_FOR_EACH_MISSING;
    let later = WELL_KNOWN.range::<str, _>((Bound::Excluded(start.as_str()), Bound::Unbounded));
    let mut brands = later
        .map(|(key, _)| key)
        .take_while(|key| key.starts_with(&start))
        .filter(|key| key.len() <= max_length)
        .filter_map(|key| unmistakable(key, region));
    let first = brands.next()?;
    brands
        .all(|other| other.name == first.name)
        .then_some(first)
}

/// A well-known name after words that are not understood.
pub fn inside(words: &[String], region: Region) -> Option<Brand> {
    let mut starts = (1..words.len()).filter(|&start| !expects_surname(&words[..start]));
    starts.find_map(|start| {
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
        let is_unmistakable = self.is_in_region || self.letter_count >= MIN_RUN_ON_LETTERS;
        self.brand.is_well_known && !self.brand.is_common_word && is_unmistakable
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
    let candidates = || brands.iter().filter(|brand| !has_local || is_local(brand));
    // A name may be a common word in most countries, and unmistakable in one.
    let best = candidates().min_by_key(|brand| brand.is_common_word)?;
    candidates()
        .all(|other| other.category == best.category)
        .then_some(*best)
}

static DIRECTORY: LazyLock<HashMap<&str, Vec<Brand>>> = LazyLock::new(|| {
    let mut brands = HashMap::<_, Vec<_>>::new();
    let lines = include_str!("../data/directory.tsv").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        let mut fields = line.split('\t');
        let mut next = || fields.next().unwrap_or_default();
        brands.entry(next()).or_default().push(Brand {
            name: next(),
            category: Some(Category::listed(next())),
            countries: next(),
            is_common_word: next() == "?",
            is_well_known: false,
        });
    }
    brands
});

static WELL_KNOWN: LazyLock<BTreeMap<String, Vec<Brand>>> = LazyLock::new(|| {
    let lists = [
        include_str!("../data/names/world.txt"),
        include_str!("../data/names/americas.txt"),
        include_str!("../data/names/asia-pacific.txt"),
        include_str!("../data/names/europe.txt"),
    ];
    let mut brands = BTreeMap::<_, Vec<_>>::new();
    for (heading, merchants) in lists.into_iter().flat_map(list_lines) {
        let (category, countries) = category_and_countries(heading);
        let category = (category != "None").then(|| Category::listed(category));
        for merchant in merchants.split(", ") {
            let name = merchant.split('=').next().unwrap_or(merchant);
            for form in merchant.split('=') {
                let brand = Brand {
                    name: name.trim_end_matches('?'),
                    category,
                    countries,
                    is_common_word: form.ends_with('?'),
                    is_well_known: true,
                };
                for key in keys(form) {
                    brands.entry(key).or_default().push(brand);
                }
            }
        }
    }
    brands
});
