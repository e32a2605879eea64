use crate::accounts::check_name_is_free;
use crate::{AsPerson, tools};
use synapse_core::reaction::{NewProfile, Profile, Profiles};
use synapse_core::{Error, Result, chat, name};
use synapse_store::reactions::profiles;

const DESCRIPTION_CHARS: usize = 500;

impl AsPerson {
    pub fn profiles(&self) -> Profiles {
        let space = &self.space;
        Profiles {
            profiles: space.workspace().profiles.clone(),
            models: space.models.names(),
            tools: tools::listable(&space.tool_servers),
        }
    }

    pub async fn save_profile(&self, typed: &str, new: NewProfile) -> Result<Profile> {
        let models = &self.space.models;
        let unknown =
            || format!("the hub's settings have no [models.{}]; they have {:?}", new.model.trim(), models.names());
        let profile = Profile {
            name: name::validate(typed)?,
            model: models.get(&new.model).ok_or_else(|| Error::bad_request(unknown()))?.name.clone(),
            prompt: new.prompt,
            description: new.description.unwrap_or_default().trim().into(),
            tools: new.tools.iter().flatten().map(|tool| tool.trim().into()).collect(),
        };
        chat::check_content_size(&profile.prompt, &self.space.limits)?;
        if profile.description.chars().count() > DESCRIPTION_CHARS {
            return Err(Error::too_large(format!("a description has up to {DESCRIPTION_CHARS} characters")));
        }
        self.change(move |tx, caller| {
            let workspace = tx.workspace();
            if workspace.profiles.iter().all(|saved| saved.name != profile.name) {
                check_name_is_free(&workspace, &profile.name)?;
            }
            profile
                .tools
                .iter()
                .try_for_each(|tool| tools::check_listed(tool, &caller.space.tool_servers, &workspace))?;
            profiles::put(tx, &profile).map(|()| profile.clone())
        })
        .await
    }

    /// Its sessions stay. Deleting `assistant` brings the built-in one back.
    pub async fn remove_profile(&self, typed: String) -> Result<()> {
        self.change(move |tx, _| {
            let workspace = tx.workspace();
            let profile = workspace
                .model_profile(&typed)
                .ok_or_else(|| Error::not_found(format!("there is no profile named {typed:?}")))?;
            profiles::remove(tx, &profile.name)
        })
        .await
    }
}
