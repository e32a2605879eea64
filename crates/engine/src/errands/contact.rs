//! Who takes errands, and from whom.

use crate::{Caller, tools};
use synapse_core::{Error, Result, Workspace};

/// An agent, as those who may ask it know it.
#[derive(Clone)]
pub struct Contact {
    pub name: String,
    /// A profile's, which may be empty. Its prompt is for the people alone.
    pub description: String,
    pub is_mind: bool,
}

impl Caller {
    pub fn contact(&self, typed: &str) -> Result<Contact> {
        self.contact_in(&self.space.workspace(), typed)
    }

    pub(super) fn contact_in(&self, workspace: &Workspace, typed: &str) -> Result<Contact> {
        if let Some(mind) = workspace.roster.named(typed.trim()).filter(|member| member.is_mind()) {
            return Ok(Contact { name: mind.name.clone(), description: String::new(), is_mind: true });
        }
        let profile = workspace.model_profile(typed).filter(|profile| self.space.models.get(&profile.model).is_some());
        let profile = profile
            .ok_or_else(|| Error::not_found(format!("{typed:?} is neither a mind nor a profile that has a model")))?;
        // Whoever can ask a model can read whatever its tools can.
        if self.member.is_mind() && !profile.tools.iter().all(|listed| tools::is_built_in(listed)) {
            return Err(Error::forbidden(format!("{typed:?} uses a tool server, so only a person may give it tasks")));
        }
        Ok(Contact { name: profile.name.clone(), description: profile.description.clone(), is_mind: false })
    }
}
