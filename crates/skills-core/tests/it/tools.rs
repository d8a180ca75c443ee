use serde_json::{Value, json};
use skills_core::{Mode, ToolDef, ToolKind};

use crate::{NOTES, assert_says, load};

const TOOLS: &str = "\
- name: find_notes
  description: Finds notes.
  parameters:
    word: { type: string, description: Part of a title, minLength: 2 }
    limit: { type: integer, minimum: 1, maximum: 50, default: 10 }
    done: { type: string, enum: [yes, no, 1.10], default: no }
    pinned: { type: boolean, default: null }
  sql: SELECT title FROM notes WHERE title LIKE '%' || :word || '%' LIMIT :limit
- name: weigh
  description: Weighs parcels.
  parameters:
    parcels:
      type: array
      minItems: 1
      items:
        type: object
        required: [kg]
        properties:
          kg: { type: number, exclusiveMinimum: 0 }
          label: { type: string }
  script: ./scripts/Weigh.js
";

fn read(yaml: &str, mode: Mode) -> Result<skills_core::Skill, skills_core::Invalid> {
    let script = ("scripts/weigh.js", "export default () => 1");
    load(
        &[
            ("SKILL.md", NOTES),
            ("tools.yaml", yaml),
            script,
            ("weigh.py", ""),
        ],
        mode,
    )
}

fn tools() -> Vec<ToolDef> {
    read(TOOLS, Mode::Strict).unwrap().tools
}

fn bind(tool: usize, arguments: Value) -> Result<Value, String> {
    tools()[tool].bind(&arguments).map(Value::Object)
}

#[test]
fn tools_are_read_with_a_full_schema() {
    let tools = tools();
    let sql = "SELECT title FROM notes WHERE title LIKE '%' || :word || '%' LIMIT :limit";
    assert_eq!(tools[0].name, "find_notes");
    assert_eq!(tools[0].kind, ToolKind::Sql(sql.into()));
    assert_eq!(tools[1].line, 9);
    assert_eq!(tools[1].kind, ToolKind::Script("scripts/weigh.js".into()));
    assert_eq!(
        tools[0].schema(),
        json!({
            "type": "object",
            "properties": {
                "word": { "type": "string", "description": "Part of a title", "minLength": 2 },
                "limit": { "type": "integer", "minimum": 1, "maximum": 50, "default": 10 },
                "done": { "type": "string", "enum": ["yes", "no", "1.10"], "default": "no" },
                "pinned": { "type": "boolean" },
            },
            "required": ["word"],
            "additionalProperties": false,
        })
    );
}

#[test]
fn binding_applies_defaults_and_reads_values_sent_as_strings() {
    assert_eq!(
        bind(0, json!({ "word": "tea", "limit": null })),
        Ok(json!({ "word": "tea", "limit": 10, "done": "no", "pinned": null }))
    );
    assert_eq!(
        bind(
            0,
            json!({ "word": 2024, "limit": " 50.0 ", "pinned": "True" })
        ),
        Ok(json!({ "word": "2024", "limit": 50, "done": "no", "pinned": true }))
    );
    assert_eq!(
        bind(1, json!({ "parcels": r#"[{ "kg": "1.5" }]"# })),
        Ok(json!({ "parcels": [{ "kg": 1.5, "label": null }] }))
    );
}

#[test]
fn a_wrong_argument_is_named_with_what_would_be_right() {
    for (tool, arguments, message) in [
        (0, json!(null), "`word` is required."),
        (0, json!([1]), "The arguments must be a JSON object."),
        (
            0,
            json!({ "word": ["a"] }),
            r#"`word` must be of type string, not ["a"]."#,
        ),
        (
            0,
            json!({ "word": "é" }),
            "`word` must be at least 2 characters long.",
        ),
        (
            0,
            json!({ "word": "tea", "limit": 1.5 }),
            "`limit` must be of type integer, not 1.5.",
        ),
        (
            0,
            json!({ "word": "tea", "limit": 0 }),
            "`limit` must be at least 1.",
        ),
        (
            0,
            json!({ "word": "tea", "limit": "51" }),
            "`limit` must be at most 50.",
        ),
        (
            0,
            json!({ "word": "tea", "done": "?" }),
            r#"`done` must be one of ["yes","no","1.10"]."#,
        ),
        (
            1,
            json!({ "kg": 1 }),
            "`kg` is not a parameter. The parameters are: `parcels`.",
        ),
        (
            1,
            json!({ "parcels": [] }),
            "`parcels` must be at least 1 items long.",
        ),
        (
            1,
            json!({ "parcels": [{ "kg": 1 }, { "kg": 0 }] }),
            "`parcels[1].kg` must be more than 0.",
        ),
        (
            1,
            json!({ "parcels": [{ "kg": "1,5" }] }),
            r#"`parcels[0].kg` must be of type number, not "1,5"."#,
        ),
    ] {
        assert_eq!(bind(tool, arguments), Err(message.to_owned()));
    }
}

#[test]
fn a_faulty_definition_is_refused_at_its_line() {
    let long_name = "a".repeat(65);
    for (from, to, line, words) in [
        ("find_notes", "find notes", 1, "tool name"),
        ("find_notes", "1st", 1, "tool name"),
        ("find_notes", "café", 1, "tool name"),
        ("find_notes", &long_name, 1, "tool name"),
        ("find_notes", "weigh", 9, "Line 1 already has"),
        ("Finds notes.", "", 2, "`description` is empty"),
        ("Finds notes.", "Finds: notes", 2, "put quotes around"),
        (
            "  description: Finds",
            "\tdescription: Finds",
            2,
            "with a tab",
        ),
        ("limit: {", "the-limit: {", 5, "parameter's name"),
        ("type: integer", "type: int", 5, "no known `type`"),
        (
            "{ type: boolean, default: null }",
            "boolean",
            7,
            "no known `type`",
        ),
        ("type: boolean", "type: array", 7, "Add `items"),
        (
            "default: 10",
            "default: 99",
            5,
            "`default` must be at most 50",
        ),
        (
            "minimum: 1,",
            "minimum: low,",
            5,
            "`minimum` must be of type number",
        ),
        ("[yes, no, 1.10]", "[]", 6, "no choices"),
        ("default: no", "default: maybe", 6, "must be one of"),
        (
            "  script: ./scripts/Weigh.js",
            "",
            9,
            "either `sql` or `script`",
        ),
        (
            "  script:",
            "  sql: SELECT 1\n  script:",
            9,
            "either `sql` or `script`",
        ),
        ("./scripts/Weigh.js", "../weigh.js", 21, "not in the skill"),
        ("./scripts/Weigh.js", "weigh.py", 21, "not JavaScript"),
        (TOOLS, "tools: []", 1, "not a list"),
        (TOOLS, "- weigh", 1, "not a tool"),
        (
            TOOLS,
            "- { name: a, description: b, sql: c, parameters: [d] }",
            1,
            "not a set",
        ),
        (
            TOOLS,
            "- { name: a, description: b, sql: c, parameters: { type: object } }",
            1,
            "whole schema",
        ),
    ] {
        let invalid = read(&TOOLS.replacen(from, to, 1), Mode::Lenient).unwrap_err();
        assert_says(&invalid.0, &format!("tools.yaml:{line}: "), words);
    }
}

#[test]
fn a_rule_that_is_not_enforced_is_reported_and_not_advertised() {
    let yaml = TOOLS.replace("minLength: 2", "minLength: 2, pattern: a+");
    assert_says(
        &read(&yaml, Mode::Strict).unwrap_err().0,
        "tools.yaml:4: ",
        "`pattern`",
    );
    assert_eq!(read(&yaml, Mode::Lenient).unwrap().tools, tools());
}

#[test]
fn a_skill_has_from_none_to_twenty_tools() {
    let yaml = |count| -> String {
        (0..count)
            .map(|n| format!("- {{ name: t{n}, description: Fine., sql: SELECT 1 }}\n"))
            .collect()
    };
    assert_eq!(read("# None yet.\n", Mode::Strict).unwrap().tools, []);
    assert_eq!(read(&yaml(20), Mode::Strict).unwrap().tools.len(), 20);
    assert_says(
        &read(&yaml(21), Mode::Lenient).unwrap_err().0,
        "tools.yaml:21: ",
        "more than 20",
    );
}

#[test]
fn tools_yml_loads_with_a_warning() {
    let entries = [
        ("SKILL.md", NOTES),
        ("tools.yml", "- { name: a, description: b, sql: c }"),
    ];
    let skill = load(&entries, Mode::Lenient).unwrap();
    assert_eq!(skill.tools[0].bind(&Value::Null), Ok(Default::default()));
    assert_says(&skill.warnings, "tools.yml: ", "Rename");
}

#[test]
fn tools_copied_from_a_chat_or_a_web_page_read_the_same() {
    let web_page = TOOLS.replace("  ", "\u{a0}\u{a0}").replace(": ", ":\u{a0}");
    assert_says(
        &read(&web_page, Mode::Strict).unwrap_err().0,
        "tools.yaml:1: ",
        "no-break",
    );
    let definitions = |tools: Vec<ToolDef>| -> Vec<_> {
        tools
            .into_iter()
            .map(|tool| (tool.schema(), tool.name, tool.description, tool.kind))
            .collect()
    };
    for yaml in [
        web_page,
        format!("```yaml\n{TOOLS}```\n"),
        TOOLS.replace("integer", "Integer"),
    ] {
        assert_eq!(
            definitions(read(&yaml, Mode::Lenient).unwrap().tools),
            definitions(tools())
        );
    }
}
