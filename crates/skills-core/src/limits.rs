//! Every bound on a skill.

pub(crate) const KIB: usize = 1024;
pub(crate) const MIB: usize = 1024 * KIB;

/// An upload as sent. A repository's zip may hold more than the skill.
pub const MAX_UPLOAD_BYTES: usize = 64 * MIB;
/// All of a skill's files, unpacked.
pub(crate) const MAX_SKILL_BYTES: usize = 32 * MIB;
/// Files in a skill.
pub(crate) const MAX_FILES: usize = 1_000;
/// Parts of a path inside a skill, counting the file's own name.
pub(crate) const MAX_DEPTH: usize = 12;
/// A path inside a skill.
pub(crate) const MAX_PATH_BYTES: usize = 512;
/// Each of `SKILL.md` and `tools.yaml`.
pub const MAX_DEFINITION_BYTES: usize = 256 * KIB;
/// Keys and values in a frontmatter or `tools.yaml`, with aliases expanded.
pub(crate) const MAX_YAML_NODES: usize = 20_000;
/// Nesting in a frontmatter or `tools.yaml`.
pub(crate) const MAX_YAML_DEPTH: usize = 16;
/// The name of a skill, a tool or a parameter.
pub(crate) const MAX_NAME_CHARS: usize = 64;
/// The description of a skill or a tool.
pub(crate) const MAX_DESCRIPTION_CHARS: usize = 1_024;
/// The `compatibility` field.
pub(crate) const MAX_COMPATIBILITY_CHARS: usize = 500;
/// Tools in a skill.
pub(crate) const MAX_TOOLS: usize = 20;
/// Errors, and also warnings, reported for one skill.
pub(crate) const MAX_DIAGNOSTICS: usize = 50;
