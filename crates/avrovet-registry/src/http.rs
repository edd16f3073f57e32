//! Requests, with retries. There is no way here to send one that writes.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Request, Response, Uri};

use crate::access::{Access, Endpoint};
use crate::address::Address;
use crate::error::{Error, Hint, Result};
use crate::oauth::OAuth;

const MEDIA_TYPE: &str = "application/vnd.schemaregistry.v1+json";
/// The statuses on which Confluent's own client tries again.
const PASSING: [u16; 6] = [408, 429, 500, 502, 503, 504];
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
const RESPONSE_BYTES: u64 = 64 << 20;
const REDIRECTS: usize = 5;

pub(crate) struct Http {
    endpoint: Endpoint,
    retries: u8,
    /// Counts failures, so that the next request goes to the next of several servers.
    turn: AtomicUsize,
    /// When the server limits requests, every thread waits until then.
    resume_at: Mutex<Instant>,
}

/// The routes that take a schema and store nothing.
pub(crate) enum Question<'a> {
    Lookup(&'a str),
    CheckByMode(&'a str),
    /// A version is a number, or `latest`.
    CheckVersion(&'a str, &'a str),
}

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) json: Option<Value>,
    /// The method and the URL.
    request: String,
    /// The start of the body, or its `message`.
    pub(crate) message: String,
}

pub(crate) fn segment(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':');
    // A server would take a segment of dots for a step in the path.
    if matches!(text, "." | "..") {
        text.replace('.', "%2E")
    } else {
        utf8_percent_encode(text, RESERVED).to_string()
    }
}

impl Http {
    pub(crate) fn new(access: &Access) -> Result<Self> {
        Ok(Self {
            endpoint: access.endpoint()?,
            retries: access.retries,
            turn: AtomicUsize::new(0),
            resume_at: Mutex::new(Instant::now()),
        })
    }

    pub(crate) fn base(&self) -> &str {
        &self.endpoint.bases[0].url
    }

    pub(crate) fn has_credentials(&self) -> bool {
        self.endpoint.oauth.is_some() || !self.endpoint.secrets.is_empty()
    }

    pub(crate) fn get(&self, path: &str) -> Result<Reply> {
        self.send(|base| format!("{base}{path}"), None)
    }

    /// From the top of the server, not from the path of a context or of one of its APIs.
    pub(crate) fn get_from_top(&self, path: &str) -> Result<Reply> {
        self.send(|base| format!("{}{path}", top_of(base)), None)
    }

    pub(crate) fn ask(&self, question: Question<'_>, body: &Value) -> Result<Reply> {
        let path = match question {
            Question::Lookup(subject) => format!("/subjects/{}", segment(subject)),
            Question::CheckByMode(subject) => {
                format!("/compatibility/subjects/{}/versions?verbose=true", segment(subject))
            }
            Question::CheckVersion(subject, version) => {
                format!(
                    "/compatibility/subjects/{}/versions/{version}?verbose=true",
                    segment(subject)
                )
            }
        };
        self.send(|base| format!("{base}{path}"), Some(&body.to_string()))
    }

    /// A server may echo the credentials that it was sent.
    pub(crate) fn redact(&self, text: &str) -> String {
        let text = self.endpoint.oauth.as_ref().map_or(text.into(), |oauth| oauth.redact(text));
        self.endpoint.secrets.iter().fold(text, |text, secret| text.replace(secret, "***"))
    }

    fn send(&self, url_at: impl Fn(&str) -> String, body: Option<&str>) -> Result<Reply> {
        let Endpoint { bases, oauth, .. } = &self.endpoint;
        let mut failures = 0;
        let mut may_renew_token = oauth.is_some();
        loop {
            let resume_at = *self.resume_at();
            std::thread::sleep(resume_at.saturating_duration_since(Instant::now()));
            let turn = self.turn.load(Ordering::Relaxed);
            let Address { url: base, agent } = &bases[turn % bases.len()];
            let url = url_at(base);
            let token = oauth.as_ref().map(OAuth::token).transpose()?;
            let (outcome, retry_after) = match self.exchange(agent, &url, token.as_deref(), body) {
                Ok(response)
                    if response.status() == 401 && std::mem::take(&mut may_renew_token) =>
                {
                    if let Some((oauth, token)) = oauth.as_ref().zip(token) {
                        oauth.expire(&token);
                    }
                    continue;
                }
                Ok(response) if !PASSING.contains(&response.status().as_u16()) => {
                    return self.reply(&url, body, response);
                }
                Ok(response) => {
                    let retry_after = retry_after(&response);
                    (self.reply(&url, body, response), retry_after)
                }
                Err(error) if is_passing(&error) => (Err(self.unreachable(&url, &error)), None),
                Err(error) => return Err(self.unreachable(&url, &error)),
            };
            failures += 1;
            if failures >= usize::from(self.retries) + bases.len()
                || retry_after.is_some_and(|wait| wait > LONGEST_RETRY_AFTER)
            {
                return outcome;
            }
            self.turn.fetch_max(turn + 1, Ordering::Relaxed);
            if let Some(round) = failures.checked_sub(bases.len()) {
                let ceiling = FIRST_WAIT.saturating_mul(1 << round.min(16)).min(LONGEST_WAIT);
                let wait = retry_after.unwrap_or_default()
                    + ceiling.mul_f64(fastrand::f64().midpoint(1.0));
                if outcome.is_ok_and(|reply| reply.status == 429) {
                    let mut resume_at = self.resume_at();
                    *resume_at = (Instant::now() + wait).max(*resume_at);
                } else {
                    std::thread::sleep(wait);
                }
            }
        }
    }

    fn resume_at(&self) -> MutexGuard<'_, Instant> {
        self.resume_at.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unreachable(&self, url: &str, error: &ureq::Error) -> Error {
        unreachable(url, error, self.endpoint.has_own_authorities)
    }

    /// Follows redirects of a GET, but only within the server, so that no credential goes elsewhere.
    fn exchange(
        &self,
        agent: &ureq::Agent,
        url: &str,
        token: Option<&str>,
        body: Option<&str>,
    ) -> std::result::Result<Response<Vec<u8>>, ureq::Error> {
        let mut url = url.to_owned();
        for _ in 0..=REDIRECTS {
            let request = Request::builder()
                .uri(&url)
                .header("accept", format!("{MEDIA_TYPE}, application/json"));
            let request = self
                .endpoint
                .headers
                .iter()
                .fold(request, |request, (name, value)| request.header(name, value));
            let request = match token {
                Some(token) => request.header("authorization", format!("Bearer {token}")),
                None => request,
            };
            let (head, content) = match body {
                Some(body) => {
                    agent.run(request.method("POST").header("content-type", MEDIA_TYPE).body(body)?)
                }
                None => agent.run(request.body(())?),
            }?
            .into_parts();
            let mut bytes = Vec::new();
            // The limit is on what the body unpacks to.
            if content.into_reader().take(RESPONSE_BYTES + 1).read_to_end(&mut bytes)? as u64
                > RESPONSE_BYTES
            {
                return Err(ureq::Error::BodyExceedsLimit(RESPONSE_BYTES));
            }
            let response = Response::from_parts(head, bytes);
            match location(&response)
                .filter(|_| body.is_none())
                .and_then(|location| within_origin(&url, location))
            {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        Err(ureq::Error::TooManyRedirects)
    }

    fn reply(&self, url: &str, body: Option<&str>, response: Response<Vec<u8>>) -> Result<Reply> {
        let request = format!("{} {url}", if body.is_some() { "POST" } else { "GET" });
        if let Some(location) = location(&response) {
            let place = location.split(['?', '#']).next().unwrap_or_default();
            let place = self.redact(place.rsplit('@').next().unwrap_or_default());
            let message =
                format!("{request} is redirected to {place}, which avrovet does not follow");
            return Err(Error::advised(message, Hint::FollowRedirect));
        }
        let json: Option<Value> = serde_json::from_slice(response.body()).ok();
        let text = String::from_utf8_lossy(response.body());
        let message = match json.as_ref().map(|json| json.get("message").unwrap_or(json)) {
            Some(Value::String(message)) => message.into(),
            // Written anew, so that no escape of the server's hides a secret from being redacted.
            Some(other) => other.to_string(),
            None if text.trim_start().starts_with('<') => {
                "an HTML page, as from a proxy or a login".into()
            }
            None => text.into_owned(),
        };
        let message = self.redact(&message).chars().take(300).collect();
        Ok(Reply { status: response.status().as_u16(), json, request, message })
    }
}

impl Reply {
    pub(crate) fn error_code(&self) -> Option<u64> {
        self.json.as_ref()?["error_code"].as_u64()
    }

    /// Whether the registry itself, not something in front of it, says that the thing is not there.
    pub(crate) fn is_not_found(&self, codes: &[u64]) -> bool {
        self.status == 404 && self.error_code().is_some_and(|code| codes.contains(&code))
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.json
            .as_ref()
            .filter(|_| self.status == 200)
            .and_then(|json| T::deserialize(json).ok())
            .ok_or_else(|| self.failure())
    }

    pub(crate) fn failure(&self) -> Error {
        let said = if self.message.is_empty() { "no body" } else { &self.message };
        let problem = format!("{} gave HTTP {} ({said})", self.request, self.status);
        let advice = match self.status {
            401 => return Error::advised(problem, Hint::CheckCredentials),
            403 => "; these credentials may not read this",
            429 => "; the registry is limiting requests, so try again later",
            _ if PASSING.contains(&self.status) => "; try again later",
            _ if self.error_code().is_none_or(|code| code < 1000) => {
                return Error::advised(problem, Hint::CheckUrl);
            }
            _ => "",
        };
        Error::new(problem + advice)
    }
}

pub(crate) fn top_of(base: &str) -> &str {
    let path_start = base.find("://").map_or(0, |scheme_end| scheme_end + 3);
    let own_path = ["/contexts/", "/apis/", "/ui/"]
        .iter()
        .filter_map(|mark| format!("{}/", &base[path_start..]).find(mark))
        .min();
    own_path.map_or(base, |start| &base[..path_start + start])
}

fn location(response: &Response<Vec<u8>>) -> Option<&str> {
    response.headers().get("location").filter(|_| response.status().is_redirection())?.to_str().ok()
}

fn within_origin(url: &str, location: &str) -> Option<String> {
    let uri: Uri = url.parse().ok()?;
    let origin = format!("{}://{}", uri.scheme()?, uri.authority()?);
    let path = location.strip_prefix(&origin).unwrap_or(location);
    (path.starts_with('/') && !path.starts_with("//")).then(|| format!("{origin}{path}"))
}

fn retry_after(response: &Response<Vec<u8>>) -> Option<Duration> {
    let value = response.headers().get("retry-after")?.to_str().ok()?;
    value
        .parse()
        .ok()
        .map(Duration::from_secs)
        .or_else(|| httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok())
}

fn is_passing(error: &ureq::Error) -> bool {
    match error {
        // A failed TLS handshake arrives as invalid data, and will fail again.
        ureq::Error::Io(error) => error.kind() != std::io::ErrorKind::InvalidData,
        error => matches!(
            error,
            ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::HostNotFound
        ),
    }
}

/// The TLS library's errors reach us only as text.
fn unreachable(url: &str, error: &ureq::Error, has_own_authorities: bool) -> Error {
    const REISSUE: &str = "No setting makes avrovet accept it: have it issued again with `basicConstraints=CA:FALSE` and the host in `subjectAltName`";
    let cause = error.to_string();
    let problem = format!("cannot reach the registry at {url}: {cause}");
    match error {
        ureq::Error::BodyExceedsLimit(limit) => Error::new(format!(
            "the answer to {url} is past avrovet's limit of {} MiB in one response",
            limit >> 20
        )),
        ureq::Error::Timeout(_) => Error::advised(problem, Hint::RaiseTimeout),
        _ if cause.contains("CaUsedAsEndEntity") => Error::new(format!(
            "{problem}; the server's certificate is marked as an authority's, as a self-signed one often is. {REISSUE}"
        )),
        _ if cause.contains("NotValidForName") || cause.contains("not valid for name") => {
            Error::new(format!(
                "{problem}; use a host that the certificate lists in `subjectAltName`. Its common name (CN) does not count, so one that lists no host must be issued again"
            ))
        }
        _ if cause.contains("UnsupportedCertVersion") => Error::new(format!(
            "{problem}; the server's certificate is of X.509 version 1, which has only a common name (CN). {REISSUE}"
        )),
        _ if cause.contains("UnknownIssuer") && has_own_authorities => Error::new(
            problem
                + "; none of the authorities that were given has issued its certificate. Add the one that has, with any between them",
        ),
        _ if cause.contains("UnknownIssuer") => Error::advised(problem, Hint::GiveAuthority),
        _ if cause.contains("CertificateRequired") => {
            Error::advised(problem, Hint::GiveClientCertificate)
        }
        _ => Error::new(problem + "; check the URL, and https_proxy, http_proxy and NO_PROXY"),
    }
}
