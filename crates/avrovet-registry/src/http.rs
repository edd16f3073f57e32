//! Requests, with retries. There is no way here to send one that writes.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Request, Response, Uri};

use crate::access::{Access, Endpoint};
use crate::error::{Error, Hint, Result};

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
}

/// The routes that take a schema and store nothing.
pub(crate) enum Question<'a> {
    Lookup(&'a str),
    CheckByMode(&'a str),
    CheckLatest(&'a str),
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
        })
    }

    pub(crate) fn base(&self) -> &str {
        &self.endpoint.bases[0]
    }

    pub(crate) fn get(&self, path: &str) -> Result<Reply> {
        self.send(path, None)
    }

    pub(crate) fn ask(&self, question: Question<'_>, body: &Value) -> Result<Reply> {
        let path = match question {
            Question::Lookup(subject) => format!("/subjects/{}", segment(subject)),
            Question::CheckByMode(subject) => {
                format!("/compatibility/subjects/{}/versions?verbose=true", segment(subject))
            }
            Question::CheckLatest(subject) => {
                format!("/compatibility/subjects/{}/versions/latest?verbose=true", segment(subject))
            }
        };
        self.send(&path, Some(&body.to_string()))
    }

    /// A server may echo the credentials that it was sent.
    pub(crate) fn redact(&self, text: &str) -> String {
        self.endpoint
            .secrets
            .iter()
            .fold(text.into(), |text: String, secret| text.replace(secret, "***"))
    }

    fn send(&self, path: &str, body: Option<&str>) -> Result<Reply> {
        let bases = &self.endpoint.bases;
        let mut failures = 0;
        loop {
            let turn = self.turn.load(Ordering::Relaxed);
            let url = format!("{}{path}", bases[turn % bases.len()]);
            let (outcome, retry_after) = match self.exchange(&url, body) {
                Ok(response) if !PASSING.contains(&response.status().as_u16()) => {
                    return self.reply(&url, body, response);
                }
                Ok(response) => {
                    let retry_after = retry_after(&response);
                    (self.reply(&url, body, response), retry_after)
                }
                Err(error) if is_passing(&error) => (Err(unreachable(&url, &error)), None),
                Err(error) => return Err(unreachable(&url, &error)),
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
                std::thread::sleep(
                    retry_after.unwrap_or_default() + ceiling.mul_f64(fastrand::f64()),
                );
            }
        }
    }

    /// Follows redirects of a GET, but only within the server, so that no credential goes elsewhere.
    fn exchange(
        &self,
        url: &str,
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
            let (head, content) = match body {
                Some(body) => self
                    .endpoint
                    .agent
                    .run(request.method("POST").header("content-type", MEDIA_TYPE).body(body)?),
                None => self.endpoint.agent.run(request.body(())?),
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
            let place = self.redact(location.split(['?', '#']).next().unwrap_or_default());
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
                "; check that the URL, with its path, is that of a schema registry"
            }
            _ => "",
        };
        Error::new(problem + advice)
    }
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

fn unreachable(url: &str, error: &ureq::Error) -> Error {
    let cause = error.to_string();
    let problem = format!("cannot reach the registry at {url}: {cause}");
    match error {
        ureq::Error::BodyExceedsLimit(limit) => Error::new(format!(
            "the answer to {url} is past avrovet's limit of {} MiB in one response",
            limit >> 20
        )),
        ureq::Error::Timeout(_) => Error::advised(problem, Hint::RaiseTimeout),
        _ if cause.contains("UnknownIssuer") => Error::advised(problem, Hint::GiveAuthority),
        _ if cause.contains("CertificateRequired") => {
            Error::advised(problem, Hint::GiveClientCertificate)
        }
        _ => Error::new(problem + "; check the URL, and HTTPS_PROXY and NO_PROXY"),
    }
}
