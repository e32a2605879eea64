use anyhow::{Context, bail};
use serde::Deserialize;
use std::str::FromStr;
use url::Url;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Api {
    #[default]
    OpenAi,
    Anthropic,
}

/// One `[models.*]` table.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    #[serde(default)]
    pub(super) api: Api,
    base_url: Option<Url>,
    pub(super) model: String,
    pub(super) api_key_env: Option<String>,
    context_tokens: Option<usize>,
    pub(super) max_output_tokens: Option<u32>,
    vision: Option<bool>,
}

impl ModelSettings {
    /// Ends in `/`, since routes are joined to it.
    pub(super) fn base_url(&self) -> String {
        let Some(mut url) = self.base_url.clone() else {
            return if self.api == Api::Anthropic {
                "https://api.anthropic.com/v1/"
            } else {
                "https://api.openai.com/v1/"
            }
            .into();
        };
        // Anthropic's own SDKs take the address without its version.
        let path = if url.path() == "/" && self.api == Api::Anthropic { "/v1" } else { url.path() };
        url.set_path(&format!("{}/", path.trim_end_matches('/')));
        url.into()
    }

    pub(super) fn context_tokens(&self) -> usize {
        self.context_tokens.unwrap_or(32_000)
    }

    pub(super) fn sees_images(&self) -> bool {
        self.vision.unwrap_or(self.api == Api::Anthropic)
    }
}

/// `PROVIDER/NAME`, with that provider's usual address and key variable.
impl FromStr for ModelSettings {
    type Err = anyhow::Error;

    fn from_str(short: &str) -> anyhow::Result<Self> {
        let (provider, model) = short.trim().split_once('/').context("write PROVIDER/NAME, such as ollama/qwen3")?;
        let named = Self { model: model.into(), ..Self::default() };
        let hosted = |api, key: &str| Self {
            api,
            api_key_env: Some(key.into()),
            context_tokens: Some(100_000),
            vision: Some(true),
            ..named.clone()
        };
        Ok(match &*provider.to_ascii_lowercase() {
            // Ollama drops what is over its default window without saying so.
            "ollama" => {
                Self { base_url: Some("http://127.0.0.1:11434/v1".parse()?), context_tokens: Some(4096), ..named }
            }
            "openai" => hosted(Api::OpenAi, "OPENAI_API_KEY"),
            "anthropic" => hosted(Api::Anthropic, "ANTHROPIC_API_KEY"),
            _ => bail!("the provider is ollama, openai or anthropic; any other needs a [models.default] table"),
        })
    }
}
