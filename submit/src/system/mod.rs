//! Which TLS each system uses. All trust what the system trusts, so a campus's own authority works.

use ureq::tls::{RootCerts, TlsConfig};

#[cfg(target_os = "linux")]
#[expect(deprecated, reason = "ring lacks only post-quantum algorithms, and is much the smaller")]
pub fn tls() -> TlsConfig {
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .root_certs(RootCerts::PlatformVerifier)
        .build()
}

#[cfg(not(target_os = "linux"))]
pub fn tls() -> TlsConfig {
    TlsConfig::builder()
        .provider(ureq::tls::TlsProvider::NativeTls)
        .root_certs(RootCerts::PlatformVerifier)
        .build()
}
