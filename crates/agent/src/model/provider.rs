//! The providers, and what each needs by default.

use std::str::FromStr;

use strum::{EnumCount, IntoStaticStr, VariantArray};

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, EnumCount, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    #[default]
    Offline,
    Anthropic,
    OpenAi,
    Gemini,
    OpenRouter,
    Ollama,
    /// Any server that speaks OpenAI chat completions.
    Compatible,
}

/// What is fixed about a provider.
pub struct Facts {
    /// The value of the setting.
    pub id: &'static str,
    pub label: &'static str,
    pub default_model: Option<&'static str>,
    pub default_url: Option<&'static str>,
    /// The environment variable that may hold its key.
    pub key_variable: Option<&'static str>,
    /// Its name in rig's list of models, for a hosted provider.
    pub(super) vendor: Option<&'static str>,
}

impl Provider {
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub(crate) fn id(self) -> &'static str {
        self.into()
    }

    pub fn facts(self) -> Facts {
        let id = self.id();
        match self {
            Self::Offline => Facts {
                id,
                label: "No AI model",
                default_model: None,
                default_url: None,
                key_variable: None,
                vendor: None,
            },
            Self::Anthropic => Facts {
                id,
                label: "Anthropic",
                default_model: Some("claude-sonnet-5-5"),
                default_url: Some("https://api.anthropic.com"),
                key_variable: Some("ANTHROPIC_API_KEY"),
                vendor: Some("anthropic"),
            },
            Self::OpenAi => Facts {
                id,
                label: "OpenAI",
                default_model: Some("gpt-5.4-mini"),
                default_url: Some("https://api.openai.com/v1"),
                key_variable: Some("OPENAI_API_KEY"),
                vendor: Some("openai"),
            },
            Self::Gemini => Facts {
                id,
                label: "Google Gemini",
                default_model: Some("gemini-flash-latest"),
                default_url: Some("https://generativelanguage.googleapis.com"),
                key_variable: Some("GEMINI_API_KEY"),
                vendor: Some("gcp.gemini"),
            },
            Self::OpenRouter => Facts {
                id,
                label: "OpenRouter",
                default_model: Some("anthropic/claude-sonnet-5.5"),
                default_url: Some("https://openrouter.ai/api/v1"),
                key_variable: Some("OPENROUTER_API_KEY"),
                vendor: Some("openrouter"),
            },
            Self::Ollama => Facts {
                id,
                label: "Ollama",
                default_model: Some("qwen3:8b"),
                default_url: Some("http://127.0.0.1:11434"),
                key_variable: None,
                vendor: None,
            },
            Self::Compatible => Facts {
                id,
                label: "OpenAI-compatible server",
                default_model: None,
                default_url: None,
                key_variable: Some("BURSAR_API_KEY"),
                vendor: None,
            },
        }
    }

    pub fn needs_key(self) -> bool {
        self.facts().vendor.is_some()
    }
}

/// Written out because people type this setting: spaces are forgiven, and the error lists the ids.
impl FromStr for Provider {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        for provider in Self::ALL {
            if provider.id().eq_ignore_ascii_case(text.trim()) {
                return Ok(provider);
            }
        }
        let ids = Self::ALL.map(Self::id).join(", ");
        Err(format!("{text:?} is not a provider. Use one of: {ids}."))
    }
}
