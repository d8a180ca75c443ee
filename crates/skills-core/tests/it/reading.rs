use skills_core::{Mode, Page, ReadError, Skill};

use crate::{NOTES, load};

const TONE: &str = "aé家🙂 end";

fn skill() -> Skill {
    let entries = [
        ("SKILL.md", NOTES),
        ("references/Tone.md", TONE),
        ("logo.png", "\0"),
        ("empty", ""),
    ];
    load(&entries, Mode::Strict).unwrap()
}

#[test]
fn pages_of_any_size_add_up_to_the_file() {
    let skill = skill();
    for max_bytes in (0..16).chain([usize::MAX]) {
        let mut whole = String::new();
        let mut next = Some(0);
        while let Some(offset) = next {
            let page = skill
                .read_text("references/Tone.md", offset, max_bytes)
                .unwrap();
            assert!(page.text.len() <= max_bytes || page.text.chars().count() == 1);
            whole += &page.text;
            next = page.next_offset;
        }
        assert_eq!(whole, TONE);
    }
    assert_eq!(
        skill.read_text("empty", 0, 9),
        Ok(Page {
            text: String::new(),
            next_offset: None
        })
    );
}

#[test]
fn a_path_or_offset_that_is_nearly_right_works() {
    let page = skill().read_text("./REFERENCES/tone.md", 2, 5).unwrap();
    assert_eq!(
        page,
        Page {
            text: "é家".to_owned(),
            next_offset: Some(6)
        }
    );
}

#[test]
fn what_cannot_be_read_says_why() {
    let skill = skill();
    assert_eq!(
        skill.read_text("../tone.md", 0, 9).unwrap_err().to_string(),
        "The skill has no file `../tone.md`. \
         Its files are: `SKILL.md`, `empty`, `logo.png`, `references/Tone.md`."
    );
    assert_eq!(
        skill.read_text("logo.png", 0, 9),
        Err(ReadError::Binary {
            path: "logo.png".into()
        })
    );
    assert_eq!(
        skill.read_text("empty", 1, 9),
        Err(ReadError::PastEnd {
            offset: 1,
            length: 0
        })
    );
}
