use super::Admin;
use object_store::{ObjectStoreExt, path::Path};
use synapse_core::{Error, Result};
use synapse_store::chat::files;
use synapse_store::{audit, workspaces};

/// What a check looked at, and what it found wrong.
#[derive(Debug, Default)]
pub struct Findings {
    pub workspaces: usize,
    pub log_entries: i64,
    pub files: usize,
    pub faults: Vec<String>,
}

impl Admin {
    /// Checks the database, replays each log against the stored state, and looks for every file.
    pub async fn check(&self) -> Result<Findings> {
        let checked = self.store.read(|db| {
            let mut findings = Findings { faults: audit::database(db)?, ..Findings::default() };
            for (id, _) in workspaces::versions(db)? {
                let (entries, faults) = audit::work(db, id)?;
                let faults = faults.into_iter().chain(audit::counts(db, &*workspaces::load(db, id)?)?);
                findings.faults.extend(faults.map(|fault| format!("workspace {id}: {fault}")));
                findings.workspaces += 1;
                findings.log_entries += entries;
            }
            Ok((findings, files::all(db)?))
        });
        let (mut findings, files) = checked.await?;
        findings.files = files.len();
        for (file, key) in files {
            let fault = match self.objects.head(&Path::from(key)).await {
                Ok(object) if object.size == file.size => continue,
                Ok(object) => format!("has {} bytes, not {}", object.size, file.size),
                Err(object_store::Error::NotFound { .. }) => "is missing".into(),
                Err(error) => return Err(Error::storage(error)),
            };
            // A hub that is serving may have deleted it meanwhile.
            if self.store.read(move |db| files::find(db, file.id)).await?.is_some() {
                findings.faults.push(format!("the file {} ({:?}) {fault}", file.id, file.name));
            }
        }
        Ok(findings)
    }
}
