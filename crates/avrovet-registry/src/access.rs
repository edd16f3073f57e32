//! Where a registry is, and what it wants to see.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use avrovet_core::IdKind;
use base64::Engine;
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderName, HeaderValue, Uri};
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig};

use crate::address::Address;
use crate::error::{Error, Hint, Result};
use crate::oauth::OAuth;
use crate::{proxy, variables};

/// Where a registry is, and what it wants to see. Start from [`Access::default`].
///
/// A value that is empty counts as not given, since CI systems give a variable that is not set as an empty one.
#[derive(Clone)]
#[non_exhaustive]
pub struct Access {
    /// One URL, or several that are tried in turn, separated by commas. A URL may hold `KEY:SECRET@`.
    pub urls: Option<String>,
    /// `KEY:SECRET`, for basic authentication.
    pub basic_auth: Option<String>,
    /// For bearer authentication, which wins over the basic kind.
    pub bearer_token: Option<String>,
    /// Where to get bearer tokens with OAuth client credentials, unless a token is given.
    pub oauth_token_url: Option<String>,
    /// The client's id, for OAuth.
    pub oauth_client_id: Option<String>,
    /// The client's secret, for OAuth.
    pub oauth_client_secret: Option<String>,
    /// The scope to ask for, if the issuer wants one.
    pub oauth_scope: Option<String>,
    /// Confluent Cloud's logical cluster, to go with a bearer token.
    pub logical_cluster: Option<String>,
    /// Confluent Cloud's identity pool, to go with a bearer token.
    pub identity_pool: Option<String>,
    /// A PEM file of certificate authorities to trust in place of the system's.
    pub ca_cert: Option<PathBuf>,
    /// A PEM file with a client certificate and its chain.
    pub client_cert: Option<PathBuf>,
    /// A PEM file with its unencrypted private key, if that is not in the certificate's file.
    pub client_key: Option<PathBuf>,
    /// The most that one request may take. 30 seconds by default.
    pub timeout: Duration,
    /// How often to repeat a request that a busy or failing server did not answer. 3 by default.
    pub retries: u8,
    /// For Apicurio, what the id in front of a message is. Without it, both kinds must give one schema.
    pub id_kind: Option<IdKind>,
}

impl Default for Access {
    fn default() -> Self {
        Self {
            urls: None,
            basic_auth: None,
            bearer_token: None,
            oauth_token_url: None,
            oauth_client_id: None,
            oauth_client_secret: None,
            oauth_scope: None,
            logical_cluster: None,
            identity_pool: None,
            ca_cert: None,
            client_cert: None,
            client_key: None,
            timeout: Duration::from_secs(30),
            retries: 3,
            id_kind: None,
        }
    }
}

/// Shows no field, since even a URL may hold a password.
impl std::fmt::Debug for Access {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Access").finish_non_exhaustive()
    }
}

fn given(value: &Option<String>) -> Option<String> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty()).map(String::from)
}

fn path(value: &Option<PathBuf>) -> Option<&Path> {
    value.as_deref().filter(|path| !path.as_os_str().is_empty())
}

/// All that a request needs. It has no `Debug`, so that it cannot end up in a message.
pub(crate) struct Endpoint {
    pub(crate) bases: Vec<Address>,
    pub(crate) headers: Vec<(HeaderName, HeaderValue)>,
    pub(crate) secrets: Vec<String>,
    pub(crate) oauth: Option<OAuth>,
    /// Whether authorities are trusted in place of the system's.
    pub(crate) has_own_authorities: bool,
}

impl Access {
    /// Takes whatever is not given from the environment's [variables].
    #[must_use]
    pub fn or_from_environment(mut self) -> Self {
        let variable = |name| given(&std::env::var(name).ok());
        self.urls = self.urls.or_else(|| variables::URLS.into_iter().find_map(variable));
        for (field, name) in [
            (&mut self.basic_auth, variables::BASIC_AUTH),
            (&mut self.bearer_token, variables::BEARER_TOKEN),
            (&mut self.oauth_token_url, variables::OAUTH_TOKEN_URL),
            (&mut self.oauth_client_id, variables::OAUTH_CLIENT_ID),
            (&mut self.oauth_client_secret, variables::OAUTH_CLIENT_SECRET),
            (&mut self.oauth_scope, variables::OAUTH_SCOPE),
            (&mut self.logical_cluster, variables::LOGICAL_CLUSTER),
            (&mut self.identity_pool, variables::IDENTITY_POOL),
        ] {
            *field = field.take().or_else(|| variable(name));
        }
        for (field, name) in [
            (&mut self.ca_cert, variables::CA_CERT),
            (&mut self.client_cert, variables::CLIENT_CERT),
            (&mut self.client_key, variables::CLIENT_KEY),
        ] {
            *field = field.take().or_else(|| std::env::var_os(name).map(PathBuf::from));
        }
        let key_pair = variable(variables::API_KEY).zip(variable(variables::API_SECRET));
        self.basic_auth =
            given(&self.basic_auth).or(key_pair.map(|(key, secret)| format!("{key}:{secret}")));
        self
    }

    /// The same access with no credential in a URL, where other programs would log it.
    ///
    /// # Errors
    /// If a URL is not of the right form.
    pub fn with_plain_urls(self) -> Result<Self> {
        let (bases, basic_auth) = self.split_urls()?;
        Ok(Self { urls: Some(bases.join(",")), basic_auth, ..self })
    }

    /// The URLs without credentials, and those for basic authentication.
    fn split_urls(&self) -> Result<(Vec<String>, Option<String>)> {
        let urls = self
            .urls
            .as_ref()
            .ok_or_else(|| Error::advised("no registry is named", Hint::NameRegistry))?;
        let (bases, user_infos): (Vec<String>, Vec<Option<String>>) =
            urls.split(',').map(|url| split_url(url.trim())).collect::<Result<_>>()?;
        if user_infos.iter().any(|user_info| *user_info != user_infos[0]) {
            return Err(Error::advised(
                "the registry's URLs hold different credentials",
                Hint::GiveOneCredential,
            ));
        }
        Ok((bases, user_infos.into_iter().flatten().next().or_else(|| given(&self.basic_auth))))
    }

    pub(crate) fn endpoint(&self) -> Result<Endpoint> {
        let (bases, user_info) = self.split_urls()?;
        let tls = self.tls()?;
        let oauth = self.oauth(&tls)?;
        let user_info = user_info.filter(|_| oauth.is_none());
        let (authorization, mut secrets) = match (given(&self.bearer_token), user_info) {
            (Some(token), _) => (Some(format!("Bearer {token}")), vec![token]),
            (None, Some(user_info)) => {
                let (_, secret) = user_info
                    .split_once(':')
                    .ok_or_else(|| Error::new("basic authentication is written as KEY:SECRET"))?;
                let encoded = base64::prelude::BASE64_STANDARD.encode(&user_info);
                (Some(format!("Basic {encoded}")), vec![encoded, user_info.clone(), secret.into()])
            }
            (None, None) => (None, Vec::new()),
        };
        secrets.retain(|secret| !secret.is_empty());
        secrets.extend(
            secrets
                .iter()
                .map(|secret| secret.replace('\\', "\\\\").replace('"', "\\\""))
                .collect::<Vec<_>>(),
        );
        let named = [
            ("authorization", authorization),
            ("target-sr-cluster", given(&self.logical_cluster)),
            ("confluent-identity-pool-id", given(&self.identity_pool)),
        ];
        let header = |(name, value): (&'static str, String)| {
            let mut value = HeaderValue::from_str(&value).map_err(|_| {
                Error::new(format!(
                    "the value for the `{name}` header has a character that HTTP forbids"
                ))
            })?;
            value.set_sensitive(true);
            Ok((HeaderName::from_static(name), value))
        };
        let headers = named
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .map(header)
            .collect::<Result<_>>()?;
        let bases =
            bases.into_iter().map(|base| self.address(base, &tls)).collect::<Result<_>>()?;
        Ok(Endpoint {
            bases,
            headers,
            secrets,
            oauth,
            has_own_authorities: path(&self.ca_cert).is_some(),
        })
    }

    fn address(&self, url: String, tls: &TlsConfig) -> Result<Address> {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(self.timeout))
            .user_agent(concat!("avrovet/", env!("CARGO_PKG_VERSION")))
            .proxy(proxy::for_url(&url.parse().unwrap_or_default())?)
            .tls_config(tls.clone());
        Ok(Address { url, agent: config.build().new_agent() })
    }

    fn oauth(&self, tls: &TlsConfig) -> Result<Option<OAuth>> {
        let parts =
            [&self.oauth_token_url, &self.oauth_client_id, &self.oauth_client_secret].map(given);
        match parts {
            _ if given(&self.bearer_token).is_some() => Ok(None),
            [None, None, None] => Ok(None),
            [Some(url), Some(client_id), Some(secret)] => {
                let is_sound = url.parse::<Uri>().is_ok_and(|uri| {
                    matches!(uri.scheme_str(), Some("http" | "https")) && !url.contains('@')
                });
                if !is_sound {
                    return Err(Error::new(
                        "the OAuth token URL must look like https://host/path, without credentials",
                    ));
                }
                Ok(Some(OAuth::new(
                    self.address(url, tls)?,
                    &client_id,
                    secret,
                    given(&self.oauth_scope).as_deref(),
                )))
            }
            _ => Err(Error::advised(
                "OAuth needs a token URL, a client id and a client secret",
                Hint::CompleteOAuth,
            )),
        }
    }

    fn tls(&self) -> Result<TlsConfig> {
        let roots = path(&self.ca_cert).map(certificates).transpose()?;
        let identity = match (path(&self.client_cert), path(&self.client_key)) {
            (Some(chain), key) => Some(ClientCert::new_with_certs(
                &certificates(chain)?,
                private_key(key.unwrap_or(chain))?,
            )),
            (None, Some(_)) => {
                return Err(Error::advised(
                    "a client key needs its certificate",
                    Hint::GiveClientCertificate,
                ));
            }
            (None, None) => None,
        };
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds in a fraction of the time"
        )]
        let provider = rustls::crypto::ring::default_provider();
        Ok(TlsConfig::builder()
            .root_certs(
                roots
                    .map_or(RootCerts::PlatformVerifier, |roots| RootCerts::new_with_certs(&roots)),
            )
            .client_cert(identity)
            .unversioned_rustls_crypto_provider(Arc::new(provider))
            .build())
    }
}

/// The base and the user info. An error never repeats the URL, which may hold a password.
fn split_url(url: &str) -> Result<(String, Option<String>)> {
    let malformed = || {
        Error::new(
            "the registry's URL must look like https://host:port/path, with any special characters in a password percent-encoded",
        )
    };
    let (scheme, rest) = url
        .split_once("://")
        .filter(|(scheme, _)| matches!(*scheme, "http" | "https"))
        .ok_or_else(malformed)?;
    let (user_info, place) =
        rest.rsplit_once('@').map_or((None, rest), |(user_info, place)| (Some(user_info), place));
    let base = format!("{scheme}://{}", place.trim_end_matches('/'));
    let is_sound = base.parse::<Uri>().is_ok_and(|uri| {
        !base.contains(['?', '#', ';'])
            && (uri.port().is_some()
                || uri.authority().map(|authority| authority.as_str()) == uri.host())
    });
    if !is_sound || user_info.is_some_and(|user_info| user_info.contains('/')) {
        return Err(malformed());
    }
    Ok((base, user_info.map(|user_info| percent_decode_str(user_info).decode_utf8_lossy().into())))
}

fn pem_items(path: &Path) -> Result<Vec<PemItem<'static>>> {
    let bytes = std::fs::read(path)
        .map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
    let (text, _, is_binary) = encoding_rs::UTF_8.decode(&bytes);
    if is_binary {
        return Err(Error::new(format!(
            "certificates and keys must be PEM: {} is not text",
            path.display()
        )));
    }
    ureq::tls::parse_pem(text.as_bytes())
        .collect::<std::result::Result<_, _>>()
        .map_err(|_| Error::new(format!("{} is not valid PEM", path.display())))
}

fn certificates(path: &Path) -> Result<Vec<Certificate<'static>>> {
    let found: Vec<_> = pem_items(path)?
        .into_iter()
        .filter_map(|item| {
            if let PemItem::Certificate(certificate) = item { Some(certificate) } else { None }
        })
        .collect();
    Some(found)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| Error::new(format!("{} holds no PEM certificate", path.display())))
}

fn private_key(path: &Path) -> Result<PrivateKey<'static>> {
    let key = pem_items(path)?
        .into_iter()
        .find_map(|item| if let PemItem::PrivateKey(key) = item { Some(key) } else { None });
    key.ok_or_else(|| {
        Error::advised(
            format!("{} holds no unencrypted PEM private key", path.display()),
            Hint::GiveClientKey,
        )
    })
}
