//! The keywords that say how a registry is reached. Each is the command's flag of that name.

use std::path::PathBuf;
use std::time::Duration;

use avrovet_core::IdKind;
use avrovet_registry::Access;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Credentials {
    basic_auth: Option<String>,
    bearer_token: Option<String>,
    oauth_token_url: Option<String>,
    oauth_client_id: Option<String>,
    oauth_client_secret: Option<String>,
    oauth_scope: Option<String>,
    logical_cluster: Option<String>,
    identity_pool: Option<String>,
    ca_cert: Option<PathBuf>,
    client_cert: Option<PathBuf>,
    client_key: Option<PathBuf>,
    timeout: Option<std::num::NonZeroU64>,
    retries: Option<u8>,
    id_kind: Option<IdKind>,
}

impl Credentials {
    /// What is not given comes from the environment.
    pub(crate) fn access(self, url: &str) -> Access {
        let mut access = Access::default();
        access.urls = Some(url.into());
        access.basic_auth = self.basic_auth;
        access.bearer_token = self.bearer_token;
        access.oauth_token_url = self.oauth_token_url;
        access.oauth_client_id = self.oauth_client_id;
        access.oauth_client_secret = self.oauth_client_secret;
        access.oauth_scope = self.oauth_scope;
        access.logical_cluster = self.logical_cluster;
        access.identity_pool = self.identity_pool;
        access.ca_cert = self.ca_cert;
        access.client_cert = self.client_cert;
        access.client_key = self.client_key;
        access.timeout =
            self.timeout.map_or(access.timeout, |seconds| Duration::from_secs(seconds.get()));
        access.retries = self.retries.unwrap_or(access.retries);
        access.id_kind = self.id_kind;
        access.or_from_environment()
    }
}

impl From<Access> for Credentials {
    fn from(access: Access) -> Self {
        Self {
            basic_auth: access.basic_auth,
            bearer_token: access.bearer_token,
            oauth_token_url: access.oauth_token_url,
            oauth_client_id: access.oauth_client_id,
            oauth_client_secret: access.oauth_client_secret,
            oauth_scope: access.oauth_scope,
            logical_cluster: access.logical_cluster,
            identity_pool: access.identity_pool,
            ca_cert: access.ca_cert,
            client_cert: access.client_cert,
            client_key: access.client_key,
            timeout: access.timeout.as_secs().try_into().ok(),
            retries: Some(access.retries),
            id_kind: access.id_kind,
        }
    }
}
