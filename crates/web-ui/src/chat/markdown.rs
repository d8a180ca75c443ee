//! A model's Markdown as HTML that fetches nothing and runs nothing.

use askama::Template;
use finance_tools::figures::{Figure, Source};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

/// Private-use characters that carry a figure's bounds through the Markdown parser.
const FIGURE_START: char = '\u{E000}';
const FIGURE_END: char = '\u{E001}';
/// The only addresses that become links. With no query, they cannot carry data or do anything.
const PAGES: &[&str] = &[
    "/settings",
    "/settings/access",
    "/settings/categories",
    "/settings/data",
    "/settings/profile",
    "/settings/rules",
    "/accounts",
    "/import",
    "/overview",
    "/reports",
    "/transactions",
    "/budgets",
    "/recurring",
    "/activity",
    "/skills",
    "/tasks",
];

#[derive(Template)]
#[template(path = "chat/figure.html")]
struct FigureMark<'a> {
    place: Place<'a>,
    figure: &'a Figure,
    /// Among the reply's figures.
    index: usize,
}

/// Where a reply is, for its figures' links.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    pub thread: &'a str,
    pub reply: usize,
}

pub fn render(markdown: &str, figures: &[Figure], place: Place) -> String {
    let html = to_html(&with_placeholders(markdown, figures));
    with_figures(&html, figures, place)
}

/// Replaces each figure with its index, which finds it again even if the parser drops or reorders
/// others.
fn with_placeholders(markdown: &str, figures: &[Figure]) -> String {
    let without_marks = |text: &str| text.replace([FIGURE_START, FIGURE_END], "");
    let mut marked = String::with_capacity(markdown.len());
    let mut copied_to = 0;
    for (index, figure) in figures.iter().enumerate() {
        let Some(before) = markdown.get(copied_to..figure.start) else {
            continue;
        };
        if !markdown.is_char_boundary(figure.end) {
            continue;
        }
        // A backslash that escaped the figure's `$` would now show.
        let before = before.strip_suffix('\\').unwrap_or(before);
        marked += &without_marks(before);
        marked += &format!("{FIGURE_START}{index}{FIGURE_END}");
        copied_to = figure.end;
    }
    marked + &without_marks(&markdown[copied_to..])
}

/// Replaces each placeholder with its figure, marked by where it comes from.
fn with_figures(html: &str, figures: &[Figure], place: Place) -> String {
    let mut pieces = html.split(FIGURE_START);
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (index, after) = piece.split_once(FIGURE_END).unwrap_or(("", piece));
        if let Ok(index) = index.parse::<usize>()
            && let Some(figure) = figures.get(index)
        {
            filled += FigureMark {
                place,
                figure,
                index,
            }
            .to_string()
            .trim();
        }
        filled += after;
    }
    filled
}

fn to_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut link_endings = Vec::new();
    let events = Parser::new_ext(markdown, options).map(|event| harmless(event, &mut link_endings));
    let mut html = String::with_capacity(markdown.len() * 3 / 2);
    pulldown_cmark::html::push_html(&mut html, events);
    with_styled_tables(&html)
}

/// `link_endings` holds what to write at the end of each link or image that is still open.
fn harmless<'a>(event: Event<'a>, link_endings: &mut Vec<Event<'a>>) -> Event<'a> {
    let nothing = || Event::Text("".into());
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Link { dest_url, .. }) if PAGES.contains(&&*dest_url) => {
            link_endings.push(Event::InlineHtml("</a>".into()));
            Event::InlineHtml(format!("<a href=\"{dest_url}\">").into())
        }
        // Any other link is only text, followed by its address.
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            },
        ) => {
            let text_is_address = matches!(link_type, LinkType::Autolink | LinkType::Email);
            if text_is_address {
                link_endings.push(nothing());
            } else {
                link_endings.push(Event::Text(format!(" ({dest_url})").into()));
            }
            nothing()
        }
        Event::End(TagEnd::Link | TagEnd::Image) => link_endings.pop().unwrap_or_else(nothing),
        Event::Start(Tag::CodeBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
        Event::Start(Tag::Heading { level, .. }) => {
            Event::Html(format!("<{}>", heading_tag(level)).into())
        }
        Event::End(TagEnd::Heading(level)) => {
            Event::Html(format!("</{}>", heading_tag(level)).into())
        }
        Event::SoftBreak => Event::HardBreak,
        other => other,
    }
}

/// The page has its own heading above these.
fn heading_tag(level: HeadingLevel) -> &'static str {
    match level {
        HeadingLevel::H1 | HeadingLevel::H2 => "h2",
        _ => "h3",
    }
}

/// Lets tables scroll, and aligns cells by class, since the content security policy allows no
/// inline style. Text has its `<` escaped, so only tags match.
fn with_styled_tables(html: &str) -> String {
    let mut html = html
        .replace("<table>", "<div class=\"scroll\" tabindex=\"0\"><table>")
        .replace("</table>", "</table></div>");
    for (side, class) in [("right", "number"), ("left", "left"), ("center", "center")] {
        for cell in ["th", "td"] {
            html = html.replace(
                &format!("<{cell} style=\"text-align: {side}\""),
                &format!("<{cell} class=\"{class}\""),
            );
        }
    }
    html
}
