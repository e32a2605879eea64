//! HTTPS from a certificate and a key in files, which may be renewed while the hub runs.

use anyhow::Context;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::{ServerConfig, crypto::aws_lc_rs};
use std::time::{Duration, Instant};
use std::{fs, path::PathBuf, sync::Arc};
use tokio_rustls::TlsAcceptor;

const REREAD_AFTER: Duration = Duration::from_secs(1);

/// The `[tls]` table: two PEM files.
#[derive(Clone, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TlsFiles {
    certificate: PathBuf,
    key: PathBuf,
}

type Pems = [Vec<u8>; 2];

pub struct Tls {
    files: TlsFiles,
    pems: Pems,
    read_at: Instant,
    acceptor: TlsAcceptor,
}

impl TlsFiles {
    pub fn load(&self) -> anyhow::Result<Tls> {
        let pems = self.read()?;
        Ok(Tls { files: self.clone(), acceptor: self.acceptor(&pems)?, pems, read_at: Instant::now() })
    }

    fn read(&self) -> anyhow::Result<Pems> {
        let read = |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
        Ok([read(&self.certificate)?, read(&self.key)?])
    }

    fn acceptor(&self, pems: &Pems) -> anyhow::Result<TlsAcceptor> {
        let [chain, key] = pems.each_ref().map(|pem| pem.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(pem));
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>().ok();
        let chain = chain.filter(|chain| !chain.is_empty());
        let chain = chain.with_context(|| format!("{} holds no certificate in PEM", self.certificate.display()))?;
        // The parser's own error may quote the key.
        let key = PrivateKeyDer::from_pem_slice(key).ok();
        let key = key.with_context(|| format!("{} holds no unencrypted private key in PEM", self.key.display()))?;
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .context("tls.key is not the key of the first certificate in tls.certificate")?;
        Ok(Arc::new(config).into())
    }
}

impl Tls {
    /// With the newest pair of files that made sense.
    pub fn acceptor(&mut self) -> TlsAcceptor {
        if self.read_at.elapsed() >= REREAD_AFTER
            && let Err(error) = self.reread()
        {
            tracing::warn!("the old certificate stays in use: {error:#}");
        }
        self.acceptor.clone()
    }

    fn reread(&mut self) -> anyhow::Result<()> {
        self.read_at = Instant::now();
        let pems = self.files.read()?;
        if pems != self.pems {
            self.pems = pems;
            self.acceptor = self.files.acceptor(&self.pems)?;
            tracing::info!("the renewed certificate is in use");
        }
        Ok(())
    }
}
