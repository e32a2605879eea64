//! A tool is the type of its arguments. Its doc comments are what a model reads, in every request, so they are terse.

use futures_util::future::BoxFuture;
use rmcp::model::{self, ContentBlock, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;
use synapse_core::{Result, json};
use synapse_engine::AsMind;

pub type Output = Result<Vec<ContentBlock>>;

pub trait Tool: DeserializeOwned + JsonSchema + Send {
    fn call(self, mind: &AsMind) -> impl Future<Output = Output> + Send;
}

/// A harness goes by this when it decides whether to ask its user first.
#[derive(Clone, Copy)]
pub enum Effect {
    Reads,
    Adds,
    Overwrites,
}

pub struct Entry {
    pub definition: model::Tool,
    /// Takes the arguments as JSON.
    pub call: for<'a> fn(&'a AsMind, &'a str) -> BoxFuture<'a, Output>,
}

impl Entry {
    pub fn new<T: Tool>(name: &'static str, effect: Effect) -> Self {
        let mut settings = SchemaSettings::default().with_transform(RecursiveTransform(simplify));
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
        let mut schema = std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object());
        schema.entry("properties").or_insert(json::Object::new().into());
        let description = schema.remove("description").and_then(|text| Some(text.as_str()?.replace('\n', " ")));
        let hints = ToolAnnotations::new().open_world(false);
        let hints = match effect {
            Effect::Reads => hints.read_only(true),
            Effect::Adds => hints.destructive(false),
            Effect::Overwrites => hints,
        };
        Self {
            definition: model::Tool::new(name, description.unwrap_or_default(), schema).annotate(hints),
            call: |mind, arguments| Box::pin(async move { json::object::<T>(arguments)?.call(mind).await }),
        }
    }
}

/// Leaves the plain core of JSON Schema, which every model's API takes. An optional field is just not required.
fn simplify(schema: &mut Schema) {
    for keyword in ["title", "format", "default", "minimum", "additionalProperties"] {
        schema.remove(keyword);
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
}

pub fn say(result: Value) -> Output {
    Ok(vec![ContentBlock::text(result.to_string())])
}
