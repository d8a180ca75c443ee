//! The words of a message that matter.

use super::cursor::Cursor;
use super::word::{Word, split};

pub struct Sentence<'a> {
    words: Vec<Word<'a>>,
    /// It has a question mark, and is not a request such as "Can you log this?".
    pub is_question: bool,
}

impl<'a> Sentence<'a> {
    /// Leaves out courtesies, and the `/skill` commands that the agent has already acted on.
    pub fn new(text: &'a str) -> Self {
        let mut words: Vec<Word> = split(text)
            .skip_while(|word| word.key.starts_with('/'))
            .collect();
        let mut rest = Cursor::new(&words);
        rest.take("hi|hello|hey|ok|okay|now|also|and");
        rest.take("please");
        let is_request = rest.take("can you|could you|would you|will you");
        rest.take("please");
        let courtesies = words.len() - rest.len();
        words.drain(..courtesies);
        if words.len() > 1 {
            words.pop_if(|word| word.key == "please" || word.key == "thanks");
        }
        Self {
            words,
            is_question: text.contains('?') && !is_request,
        }
    }

    pub fn words(&self) -> Cursor<'_> {
        Cursor::new(&self.words)
    }
}
