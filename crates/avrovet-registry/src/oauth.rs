//! Bearer tokens from OAuth's grant for client credentials (RFC 6749, section 4.4).

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base64::Engine;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::address::Address;
use crate::error::{Error, Result};

/// Confluent's own client renews a token after this share of its life.
const USED_SHARE: f64 = 0.8;

pub(crate) struct OAuth {
    issuer: Address,
    credentials: String,
    secret: String,
    form: String,
    /// Oldest first. Earlier ones are kept so that no message repeats them.
    tokens: Mutex<Vec<Token>>,
}

struct Token {
    value: String,
    renew_at: Option<Instant>,
}

impl OAuth {
    pub(crate) fn new(
        issuer: Address,
        client_id: &str,
        secret: String,
        scope: Option<&str>,
    ) -> Self {
        let scope = scope.map_or(String::new(), |scope| {
            format!("&scope={}", utf8_percent_encode(scope, NON_ALPHANUMERIC))
        });
        Self {
            issuer,
            credentials: base64::prelude::BASE64_STANDARD.encode(format!("{client_id}:{secret}")),
            secret,
            form: format!("grant_type=client_credentials{scope}"),
            tokens: Mutex::default(),
        }
    }

    /// One thread asks for a new token, and the others wait for it.
    pub(crate) fn token(&self) -> Result<String> {
        let mut tokens = self.tokens();
        if let Some(token) =
            tokens.last().filter(|token| token.renew_at.is_none_or(|time| Instant::now() < time))
        {
            return Ok(token.value.clone());
        }
        let token = self.fetch()?;
        let value = token.value.clone();
        tokens.push(token);
        Ok(value)
    }

    /// For a token that the registry has refused.
    pub(crate) fn expire(&self, refused: &str) {
        if let Some(token) = self.tokens().last_mut().filter(|token| token.value == refused) {
            token.renew_at = Some(Instant::now());
        }
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        self.tokens()
            .iter()
            .fold(self.without_credentials(text), |text, token| text.replace(&token.value, "***"))
    }

    fn without_credentials(&self, text: &str) -> String {
        text.replace(&self.credentials, "***").replace(&self.secret, "***")
    }

    fn tokens(&self) -> MutexGuard<'_, Vec<Token>> {
        self.tokens.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fetch(&self) -> Result<Token> {
        let Address { url, agent } = &self.issuer;
        // Some issuers take a key in the query.
        let place = url.split(['?', '#']).next().unwrap_or_default();
        let failure = |problem: &str| {
            Error::new(format!(
                "cannot get an OAuth token from {place}: {}",
                self.without_credentials(problem)
            ))
        };
        let mut response = agent
            .post(url)
            .header("authorization", format!("Basic {}", self.credentials))
            .header("accept", "application/json")
            .content_type("application/x-www-form-urlencoded")
            .send(&self.form)
            .map_err(|error| failure(&error.to_string()))?;
        let status = response.status().as_u16();
        let body =
            response.body_mut().read_to_vec().map_err(|error| failure(&error.to_string()))?;
        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        let is_sendable = |token: &&str| {
            status == 200 && !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic())
        };
        let Some(value) = answer["access_token"].as_str().filter(is_sendable) else {
            let said: Vec<&str> = ["error", "error_description"]
                .iter()
                .filter_map(|key| answer[key].as_str())
                .collect();
            let said = if said.is_empty() { "no token".into() } else { said.join(": ") };
            return Err(failure(&format!(
                "it gave HTTP {status} ({said}); check the token URL, the client's id and secret, and the scope"
            )));
        };
        let life = answer["expires_in"]
            .as_f64()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds * USED_SHARE).ok());
        Ok(Token {
            value: value.into(),
            renew_at: life.and_then(|life| Instant::now().checked_add(life)),
        })
    }
}
