//! The environment variables that say how a registry is reached. Most are those of Confluent's tools.
#![expect(missing_docs, reason = "each is named after the field of `Access` that it fills")]

pub const URLS: [&str; 2] = ["SCHEMA_REGISTRY_URL", "SCHEMA_REGISTRY_REST_ENDPOINT"];
pub const BASIC_AUTH: &str = "SCHEMA_REGISTRY_BASIC_AUTH_USER_INFO";
/// With [`API_SECRET`], another way to give [`BASIC_AUTH`].
pub const API_KEY: &str = "SCHEMA_REGISTRY_API_KEY";
pub const API_SECRET: &str = "SCHEMA_REGISTRY_API_SECRET";
pub const BEARER_TOKEN: &str = "SCHEMA_REGISTRY_BEARER_AUTH_TOKEN";
pub const OAUTH_TOKEN_URL: &str = "SCHEMA_REGISTRY_BEARER_AUTH_ISSUER_ENDPOINT_URL";
pub const OAUTH_CLIENT_ID: &str = "SCHEMA_REGISTRY_BEARER_AUTH_CLIENT_ID";
pub const OAUTH_CLIENT_SECRET: &str = "SCHEMA_REGISTRY_BEARER_AUTH_CLIENT_SECRET";
pub const OAUTH_SCOPE: &str = "SCHEMA_REGISTRY_BEARER_AUTH_SCOPE";
pub const LOGICAL_CLUSTER: &str = "SCHEMA_REGISTRY_LOGICAL_CLUSTER";
pub const IDENTITY_POOL: &str = "SCHEMA_REGISTRY_IDENTITY_POOL_ID";
pub const CA_CERT: &str = "SCHEMA_REGISTRY_CA_CERT";
pub const CLIENT_CERT: &str = "SCHEMA_REGISTRY_CLIENT_CERT";
pub const CLIENT_KEY: &str = "SCHEMA_REGISTRY_CLIENT_KEY";
