//! Small models write their thinking into their answers, between tags. This takes it out.

const TAGS: [&str; 2] = ["<think>", "<thinking>"];

/// The text after a leading block of thinking.
/// A prefix of the input gives a prefix of the output, so this works on a stream too.
pub fn without_thinking(text: &str) -> &str {
    let text = text.trim_start();
    for open in TAGS {
        let may_become_the_tag = open.starts_with(text);
        if may_become_the_tag || text.starts_with(open) {
            let close = open.replace('<', "</");
            return match text.split_once(&close) {
                Some((_thinking, answer)) => answer.trim_start(),
                None => "",
            };
        }
    }
    text
}

/// Also drops thinking whose opening tag was in the chat template. Only a whole text shows that.
pub fn answer_in(text: &str) -> &str {
    let text = without_thinking(text);
    match text.split_once("\n</think>") {
        Some((_thinking, answer)) => answer.trim_start(),
        None => text,
    }
}
