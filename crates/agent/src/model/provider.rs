//! The providers, and what each needs by default.

use std::str::FromStr;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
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
    pub const ALL: [Self; 7] = [
        Self::Offline,
        Self::Anthropic,
        Self::OpenAi,
        Self::Gemini,
        Self::OpenRouter,
        Self::Ollama,
        Self::Compatible,
    ];

    pub fn facts(self) -> Facts {
        let hosted = |id, label, model, url, key, vendor| Facts {
            id,
            label,
            default_model: Some(model),
            default_url: Some(url),
            key_variable: Some(key),
            vendor: Some(vendor),
        };
        let own = |id, label| Facts {
            id,
            label,
            default_model: None,
            default_url: None,
            key_variable: None,
            vendor: None,
        };
        match self {
            Self::Offline => own("offline", "No AI model"),
            Self::Anthropic => hosted(
                "anthropic",
                "Anthropic",
                "claude-sonnet-5-5",
                "https://api.anthropic.com",
                "ANTHROPIC_API_KEY",
                "anthropic",
            ),
            Self::OpenAi => hosted(
                "openai",
                "OpenAI",
                "gpt-5.4-mini",
                "https://api.openai.com/v1",
                "OPENAI_API_KEY",
                "openai",
            ),
            Self::Gemini => hosted(
                "gemini",
                "Google Gemini",
                "gemini-flash-latest",
                "https://generativelanguage.googleapis.com",
                "GEMINI_API_KEY",
                "gcp.gemini",
            ),
            Self::OpenRouter => hosted(
                "openrouter",
                "OpenRouter",
                "anthropic/claude-sonnet-5.5",
                "https://openrouter.ai/api/v1",
                "OPENROUTER_API_KEY",
                "openrouter",
            ),
            Self::Ollama => Facts {
                default_model: Some("qwen3:8b"),
                default_url: Some("http://127.0.0.1:11434"),
                ..own("ollama", "Ollama")
            },
            Self::Compatible => Facts {
                key_variable: Some("BURSAR_API_KEY"),
                ..own("compatible", "OpenAI-compatible server")
            },
        }
    }

    pub fn needs_key(self) -> bool {
        self.facts().vendor.is_some()
    }
}

impl FromStr for Provider {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|provider| provider.facts().id.eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| {
                format!(
                    "{text:?} is not a provider. Use one of: {}.",
                    Self::ALL.map(|provider| provider.facts().id).join(", ")
                )
            })
    }
}
