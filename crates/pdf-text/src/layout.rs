//! Joins glyphs into words, words into phrases and phrases into lines. Distances are in font sizes.

use crate::glyphs::Glyph;
use crate::{Line, Phrase, Span, Word};

const WORD_GAP: f32 = 0.16;
/// More than one space of a typewriter font, and less than two.
const PHRASE_GAP: f32 = 0.75;
/// How far kerning may pull a glyph back over the one before.
const MAX_KERNING: f32 = 0.3;
const BASELINE_TOLERANCE: f32 = 0.35;
/// This many dots lead the eye from one cell to the next. Three hide digits, as in "...8821".
const LEADER_LENGTH: usize = 4;
/// What a line has beyond these is not read. No page is that wide.
const MAX_PHRASES_IN_LINE: usize = 60;
const MAX_WORDS_IN_PHRASE: usize = 100;

/// A phrase before it has a line.
struct Run {
    baseline: f32,
    size: f32,
    span: Span,
    words: Vec<Word>,
}

pub fn lines(glyphs: Vec<Glyph>, page: u32) -> Vec<Line> {
    let mut runs = runs(&glyphs);
    runs.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));

    let mut rows: Vec<Vec<Run>> = Vec::new();
    for run in runs {
        match rows.last_mut() {
            Some(row) if row[0].shares_baseline(run.baseline, run.size) => row.push(run),
            _ => rows.push(vec![run]),
        }
    }
    rows.into_iter().map(|row| line(row, page)).collect()
}

/// Follows the order of drawing, so that text which is printed over other text stays apart from it.
fn runs(glyphs: &[Glyph]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut follows_space = false;
    for repeats in glyphs.chunk_by(|a, b| a.text == b.text) {
        let text = repeats[0].text.as_str();
        let is_leader = repeats.len() >= LEADER_LENGTH && matches!(text, "." | "_" | "·");
        if is_leader || text.trim().is_empty() {
            follows_space = true;
            continue;
        }
        for glyph in repeats {
            match runs.last_mut() {
                Some(run) if run.is_continued_by(glyph) => run.push(glyph, follows_space),
                _ => runs.push(Run::new(glyph)),
            }
            follows_space = false;
        }
    }
    runs
}

fn line(mut runs: Vec<Run>, page: u32) -> Line {
    runs.sort_by(|a, b| a.span.left.total_cmp(&b.span.left));
    runs.dedup_by(|run, earlier| run.is_overprint_of(earlier));
    runs.truncate(MAX_PHRASES_IN_LINE);
    for run in &mut runs {
        run.words.truncate(MAX_WORDS_IN_PHRASE);
    }
    Line {
        page,
        baseline: runs[0].baseline,
        font_size: runs[0].size,
        phrases: runs.into_iter().map(|run| Phrase(run.words)).collect(),
    }
}

impl Run {
    fn new(glyph: &Glyph) -> Self {
        Self {
            baseline: glyph.baseline,
            size: glyph.size,
            span: glyph.span,
            words: vec![word(glyph)],
        }
    }

    fn shares_baseline(&self, baseline: f32, size: f32) -> bool {
        (self.baseline - baseline).abs() <= BASELINE_TOLERANCE * self.size.max(size)
    }

    fn gap_to(&self, glyph: &Glyph) -> f32 {
        (glyph.span.left - self.span.right) / self.size
    }

    fn is_continued_by(&self, glyph: &Glyph) -> bool {
        self.shares_baseline(glyph.baseline, glyph.size)
            && (-MAX_KERNING..PHRASE_GAP).contains(&self.gap_to(glyph))
    }

    fn push(&mut self, glyph: &Glyph, follows_space: bool) {
        let starts_word = follows_space || self.gap_to(glyph) > WORD_GAP;
        match self.words.last_mut() {
            Some(word) if !starts_word => {
                word.text.push_str(&glyph.text);
                word.span.right = glyph.span.right;
            }
            _ => self.words.push(word(glyph)),
        }
        self.span.right = glyph.span.right;
    }

    /// Some programs make text bold by printing it twice.
    fn is_overprint_of(&self, other: &Self) -> bool {
        let texts = self.words.iter().map(|word| &word.text);
        (self.span.left - other.span.left).abs() < WORD_GAP * self.size
            && texts.eq(other.words.iter().map(|word| &word.text))
    }
}

fn word(glyph: &Glyph) -> Word {
    Word {
        span: glyph.span,
        text: glyph.text.clone(),
    }
}
