//! How a registry is reached.

use std::ffi::OsString;

use avrovet_registry::variables;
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
        env = variables::BASIC_AUTH,
        hide_env_values = true
    )]
    pub(crate) basic_auth: Option<String>,
    /// Bearer authentication
    #[arg(
        long,
        value_name = "TOKEN",
        env = variables::BEARER_TOKEN,
        hide_env_values = true
    )]
    pub(crate) bearer_token: Option<String>,
    /// Get bearer tokens from here, with OAuth client credentials
    #[arg(
        long,
        value_name = "URL",
        env = variables::OAUTH_TOKEN_URL,
        hide_env_values = true
    )]
    pub(crate) oauth_token_url: Option<String>,
    /// The client's id, for OAuth
    #[arg(
        long,
        value_name = "ID",
        env = variables::OAUTH_CLIENT_ID,
        hide_env_values = true
    )]
    pub(crate) oauth_client_id: Option<String>,
    /// The client's secret, for OAuth
    #[arg(
        long,
        value_name = "SECRET",
        env = variables::OAUTH_CLIENT_SECRET,
        hide_env_values = true
    )]
    pub(crate) oauth_client_secret: Option<String>,
    /// The scope to ask for, for OAuth
    #[arg(long, value_name = "SCOPE", env = variables::OAUTH_SCOPE)]
    pub(crate) oauth_scope: Option<String>,
    /// Confluent Cloud's logical cluster, to go with a bearer token
    #[arg(long, value_name = "ID", env = variables::LOGICAL_CLUSTER)]
    pub(crate) logical_cluster: Option<String>,
    /// Confluent Cloud's identity pool, to go with a bearer token
    #[arg(long, value_name = "ID", env = variables::IDENTITY_POOL)]
    pub(crate) identity_pool: Option<String>,
    /// Certificate authorities to trust in place of the system's, as PEM
    #[arg(long, value_name = "FILE", env = variables::CA_CERT)]
    pub(crate) ca_cert: Option<OsString>,
    /// A client certificate and its chain, as PEM
    #[arg(long, value_name = "FILE", env = variables::CLIENT_CERT)]
    pub(crate) client_cert: Option<OsString>,
    /// Its private key, as unencrypted PEM [default: in the certificate's file]
    #[arg(long, value_name = "FILE", env = variables::CLIENT_KEY)]
    pub(crate) client_key: Option<OsString>,
    /// The most that one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) timeout: u32,
    /// How often to repeat a request that a busy or failing server did not answer
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub(crate) retries: u8,
}
