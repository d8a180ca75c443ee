//! Runs a page's drawing instructions, and keeps where each character lands.

use hayro_interpret::font::{Glyph as FontGlyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};

use crate::Span;

const UNITS_PER_EM: f64 = 1000.0;
/// Text whose baseline is steeper than this is a watermark or a note in the margin.
const MAX_SLOPE: f64 = 0.05;
/// Text that is this many times the page's usual size is a watermark.
const MAX_RELATIVE_SIZE: f32 = 3.5;

pub struct Glyph {
    pub span: Span,
    pub baseline: f32,
    pub size: f32,
    pub text: String,
}

/// A glyph before the page is turned the right way up.
struct Drawn {
    transform: Affine,
    advance: f64,
    text: String,
}

/// The page's glyphs in the order drawn, with the page turned so that most of them are upright.
pub fn upright<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Vec<Glyph> {
    let (width, height) = page.render_dimensions();
    let settings = InterpreterSettings {
        render_content: RenderContent::PAGE,
        ..InterpreterSettings::default()
    };
    let mut context = Context::new(
        page.initial_transform(true).to_kurbo(),
        Rect::new(0.0, 0.0, width.into(), height.into()),
        cache,
        page.xref(),
        settings,
    );
    let mut collector = Collector::default();
    interpret_page(page, &mut context, &mut collector);

    let turned = |quarters: u8| -> Vec<Glyph> {
        let turn = Affine::rotate(f64::from(quarters) * std::f64::consts::FRAC_PI_2);
        let drawn = collector.drawn.iter();
        drawn.filter_map(|glyph| glyph.if_upright(turn)).collect()
    };
    let most = (0..4).rev().map(turned).max_by_key(Vec::len);
    without_outsize(most.unwrap_or_default())
}

fn without_outsize(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut sizes: Vec<f32> = glyphs.iter().map(|glyph| glyph.size).collect();
    sizes.sort_by(f32::total_cmp);
    if let Some(&usual) = sizes.get(sizes.len() / 2) {
        glyphs.retain(|glyph| glyph.size <= usual * MAX_RELATIVE_SIZE);
    }
    glyphs
}

impl Drawn {
    fn if_upright(&self, turn: Affine) -> Option<Glyph> {
        let transform = turn * self.transform;
        let [across, slope, _, up, ..] = transform.as_coeffs();
        if !transform.is_finite() || across <= 0.0 || slope.abs() > across * MAX_SLOPE {
            return None;
        }
        let origin = transform * Point::ZERO;
        Some(Glyph {
            span: Span {
                left: origin.x as f32,
                right: (origin.x + across * self.advance) as f32,
            },
            baseline: origin.y as f32,
            size: (up.abs() * UNITS_PER_EM) as f32,
            text: self.text.clone(),
        })
    }
}

#[derive(Default)]
struct Collector {
    drawn: Vec<Drawn>,
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => continue,
            };
            let advance = match &**glyph {
                FontGlyph::Outline(outline) => outline.advance_width(),
                FontGlyph::Type3(drawn) => drawn.advance_width(),
            };
            self.drawn.push(Drawn {
                transform: props.transform * glyph.transform(),
                advance: advance.map_or(UNITS_PER_EM / 2.0, f64::from),
                text,
            });
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
}
