use super::process::{command, folder, output};
use std::{fs, path::Path};
use tempfile::TempDir;

/// A certificate authority that no one trusts unless told to, and a certificate of its for 127.0.0.1.
pub struct Authority(TempDir);

impl Authority {
    pub async fn new() -> Self {
        let (folder, request) =
            (folder(), "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256");
        for rest in [
            "-subj /CN=authority -keyout root.key -out root.crt",
            "-subj /CN=server -keyout server.key -out server.crt -CA root.crt -CAkey root.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        ] {
            output(command(folder.path(), &format!("{request} {rest}"))).await;
        }
        Self(folder)
    }

    /// The path of its own certificate.
    pub fn root(&self) -> String {
        self.0.path().join("root.crt").display().to_string()
    }

    /// Puts `server.crt` and `server.key` in a server's folder.
    pub(super) fn equip(&self, folder: &Path) {
        for file in ["server.crt", "server.key"] {
            fs::copy(self.0.path().join(file), folder.join(file)).unwrap();
        }
    }
}
