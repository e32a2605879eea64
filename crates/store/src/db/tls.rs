//! TLS to PostgreSQL. It is either off or fully verified.

use anyhow::{Context, bail};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use rustls::{ClientConfig, crypto::aws_lc_rs};
use rustls_platform_verifier::Verifier;
use std::sync::Arc;
use tokio_postgres_rustls::MakeRustlsConnect;
use url::Url;

/// The URL without libpq's two options, which the driver does not know in full; and the TLS that they ask for.
pub(super) fn split(database_url: &str) -> anyhow::Result<(String, Option<MakeRustlsConnect>)> {
    let mut url =
        Url::parse(database_url).context("database_url must be like postgres://user:password@host/database")?;
    let pairs: Vec<(String, String)> = url.query_pairs().into_owned().collect();
    let option = |name: &str| pairs.iter().find(|(key, _)| key == name).map(|(_, value)| &**value);
    let wants_tls = match option("sslmode") {
        Some("require" | "verify-ca" | "verify-full") => true,
        Some("disable") => false,
        None | Some("prefer" | "allow") => option("sslrootcert").is_some(),
        Some(_) => bail!("sslmode in database_url must be disable, require or verify-full"),
    };
    let others = url.query().unwrap_or_default().split('&');
    let others =
        others.filter(|pair| !pair.is_empty() && !pair.starts_with("sslmode=") && !pair.starts_with("sslrootcert="));
    let query =
        others.chain([if wants_tls { "sslmode=require" } else { "sslmode=disable" }]).collect::<Vec<_>>().join("&");
    url.set_query(Some(&query));
    let tls = wants_tls.then(|| connector(option("sslrootcert").filter(|&path| path != "system")));
    Ok((url.into(), tls.transpose()?))
}

fn connector(root_file: Option<&str>) -> anyhow::Result<MakeRustlsConnect> {
    let read = |path| CertificateDer::pem_file_iter(path)?.collect::<Result<Vec<_>, _>>();
    let roots = root_file.map(read).transpose().context("cannot read the certificates of sslrootcert")?;
    let provider = Arc::new(aws_lc_rs::default_provider());
    let verifier = Arc::new(Verifier::new_with_extra_roots(roots.unwrap_or_default(), provider.clone())?);
    let config = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(MakeRustlsConnect::new(config.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth()))
}
