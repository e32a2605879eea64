use crate::AsPerson;
use synapse_core::{Result, Settings, SettingsPatch};
use synapse_store::workspaces;

impl AsPerson {
    pub fn settings(&self) -> Settings {
        self.space.workspace().settings.clone()
    }

    pub async fn change_settings(&self, patch: SettingsPatch) -> Result<Settings> {
        self.change(move |tx, _| {
            let workspace = tx.workspace();
            let settings = workspace.settings.clone().patched(patch.clone().checked(&workspace)?);
            workspaces::save_settings(tx, &settings).map(|()| settings)
        })
        .await
    }
}
