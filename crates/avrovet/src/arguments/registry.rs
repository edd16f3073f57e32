//! How a registry is reached.

use std::ffi::OsString;

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Registry")]
pub(crate) struct RegistryFlags {
    /// A schema registry, which is only ever read; several are tried in turn, separated by commas
    #[arg(long, value_name = "URL")]
    pub(crate) registry: Option<String>,
    /// Basic authentication; also from SCHEMA_REGISTRY_API_KEY and SCHEMA_REGISTRY_API_SECRET
    #[arg(
        long,
        value_name = "KEY:SECRET",
        env = "SCHEMA_REGISTRY_BASIC_AUTH_USER_INFO",
        hide_env_values = true
    )]
    pub(crate) basic_auth: Option<String>,
    /// Bearer authentication
    #[arg(
        long,
        value_name = "TOKEN",
        env = "SCHEMA_REGISTRY_BEARER_AUTH_TOKEN",
        hide_env_values = true
    )]
    pub(crate) bearer_token: Option<String>,
    /// Get bearer tokens from here, with OAuth client credentials
    #[arg(
        long,
        value_name = "URL",
        env = "SCHEMA_REGISTRY_BEARER_AUTH_ISSUER_ENDPOINT_URL",
        hide_env_values = true
    )]
    pub(crate) oauth_token_url: Option<String>,
    /// The client's id, for OAuth
    #[arg(
        long,
        value_name = "ID",
        env = "SCHEMA_REGISTRY_BEARER_AUTH_CLIENT_ID",
        hide_env_values = true
    )]
    pub(crate) oauth_client_id: Option<String>,
    /// The client's secret, for OAuth
    #[arg(
        long,
        value_name = "SECRET",
        env = "SCHEMA_REGISTRY_BEARER_AUTH_CLIENT_SECRET",
        hide_env_values = true
    )]
    pub(crate) oauth_client_secret: Option<String>,
    /// The scope to ask for, for OAuth
    #[arg(long, value_name = "SCOPE", env = "SCHEMA_REGISTRY_BEARER_AUTH_SCOPE")]
    pub(crate) oauth_scope: Option<String>,
    /// Confluent Cloud's logical cluster, to go with a bearer token
    #[arg(long, value_name = "ID", env = "SCHEMA_REGISTRY_LOGICAL_CLUSTER")]
    pub(crate) logical_cluster: Option<String>,
    /// Confluent Cloud's identity pool, to go with a bearer token
    #[arg(long, value_name = "ID", env = "SCHEMA_REGISTRY_IDENTITY_POOL_ID")]
    pub(crate) identity_pool: Option<String>,
    /// Certificate authorities to trust in place of the system's, as PEM
    #[arg(long, value_name = "FILE", env = "SCHEMA_REGISTRY_CA_CERT")]
    pub(crate) ca_cert: Option<OsString>,
    /// A client certificate and its chain, as PEM
    #[arg(long, value_name = "FILE", env = "SCHEMA_REGISTRY_CLIENT_CERT")]
    pub(crate) client_cert: Option<OsString>,
    /// Its private key, as unencrypted PEM [default: in the certificate's file]
    #[arg(long, value_name = "FILE", env = "SCHEMA_REGISTRY_CLIENT_KEY")]
    pub(crate) client_key: Option<OsString>,
    /// The most that one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) timeout: u32,
    /// How often to repeat a request that a busy or failing server did not answer
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub(crate) retries: u8,
}
