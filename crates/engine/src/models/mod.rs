//! The operator's language models, behind one way to call them.

mod call;
mod failure;
mod settings;

pub(crate) use call::{Model, Prompt, Reply};
pub(crate) use failure::{Failure, Remedy};
pub use settings::ModelSettings;

use std::collections::BTreeMap;
use synapse_core::name;
use synapse_core::reaction::DEFAULT_MODEL;

pub(crate) struct Models(BTreeMap<String, Model>);

impl Models {
    pub fn new(settings: BTreeMap<String, ModelSettings>) -> anyhow::Result<Self> {
        let models =
            settings.into_iter().map(|(name, settings)| Ok((name::fold(&name).into(), Model::new(name, settings)?)));
        models.collect::<anyhow::Result<_>>().map(Self)
    }

    pub fn get(&self, name: &str) -> Option<&Model> {
        self.0.get(&*name::fold(name.trim()))
    }

    pub fn for_dispatcher(&self) -> Option<&Model> {
        self.get("dispatcher").or_else(|| self.get(DEFAULT_MODEL))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.values().map(|model| model.name.clone()).collect()
    }
}
