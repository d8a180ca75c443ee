//! A model's Markdown as HTML that fetches nothing and runs nothing.

use askama::Template;
use finance_tools::figures::{Figure, Source};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

/// Private-use characters that carry a figure's bounds through the Markdown parser.
const FIGURE_START: char = '\u{E000}';
const FIGURE_END: char = '\u{E001}';
/// The only addresses that become links. With no query, they cannot carry data or do anything.
const PAGES: [&str; 8] = [
    "/settings",
    "/import",
    "/overview",
    "/transactions",
    "/budgets",
    "/recurring",
    "/activity",
    "/skills",
];

#[derive(Template)]
#[template(path = "chat/figure.html")]
struct FigureMark<'a> {
    thread: &'a str,
    figure: &'a Figure,
}

pub fn render(markdown: &str, figures: &[Figure], thread: &str) -> String {
    let is_mark = |c| c == FIGURE_START || c == FIGURE_END;
    let (mut marked, mut done, mut kept) = (String::with_capacity(markdown.len()), 0, Vec::new());
    for figure in figures {
        let Some(before) = markdown
            .get(done..figure.start)
            .filter(|_| markdown.is_char_boundary(figure.end))
        else {
            continue;
        };
        // It escaped the figure's `$`, and would now show.
        let before = before.strip_suffix('\\').unwrap_or(before);
        // The number finds the figure again even if the parser drops or reorders others.
        marked += &format!(
            "{}{FIGURE_START}{}{FIGURE_END}",
            before.replace(is_mark, ""),
            kept.len()
        );
        kept.push(figure);
        done = figure.end;
    }
    marked += &markdown[done..].replace(is_mark, "");

    let html = to_html(&marked);
    let mut pieces = html.split(FIGURE_START);
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (number, rest) = piece.split_once(FIGURE_END).unwrap_or(("", piece));
        if let Some(figure) = number
            .parse()
            .ok()
            .and_then(|number: usize| kept.get(number))
        {
            out += FigureMark { thread, figure }.to_string().trim();
        }
        out += rest;
    }
    out
}

fn to_html(markdown: &str) -> String {
    // For each open link or image: the address to show after its text, or `None` if it stays a link.
    let mut open: Vec<Option<String>> = Vec::new();
    let events = Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
    .map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Link { dest_url, .. }) if PAGES.contains(&&*dest_url) => {
            open.push(None);
            Event::InlineHtml(format!("<a href=\"{dest_url}\">").into())
        }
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
            let is_shown = matches!(link_type, LinkType::Autolink | LinkType::Email);
            open.push(Some(if is_shown {
                String::new()
            } else {
                format!(" ({dest_url})")
            }));
            Event::Text("".into())
        }
        Event::End(TagEnd::Link | TagEnd::Image) => match open.pop().flatten() {
            Some(address) => Event::Text(address.into()),
            None => Event::InlineHtml("</a>".into()),
        },
        Event::Start(Tag::CodeBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
        // The page has its own headings above these.
        Event::Start(Tag::Heading { level, .. }) => Event::Html(
            if level <= HeadingLevel::H2 {
                "<h2>"
            } else {
                "<h3>"
            }
            .into(),
        ),
        Event::End(TagEnd::Heading(level)) => Event::Html(
            if level <= HeadingLevel::H2 {
                "</h2>"
            } else {
                "</h3>"
            }
            .into(),
        ),
        Event::SoftBreak => Event::HardBreak,
        other => other,
    });
    let mut html = String::with_capacity(markdown.len() * 3 / 2);
    pulldown_cmark::html::push_html(&mut html, events);
    // The content security policy allows no inline style. Text has its `<` escaped, so only tags match.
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
