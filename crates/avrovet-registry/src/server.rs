//! Which program answers, and what follows from that. Each of them departs from Confluent's API in
//! its own way.

use serde::Deserialize;
use serde_json::Value;

use crate::client::{PAGES, Registry, Server};
use crate::error::{Error, Hint, Result};
use crate::http::top_of;

/// Apicurio lists no more subjects than this, unless it is set otherwise.
const APICURIO_CAP: usize = 1_000;

#[derive(Deserialize)]
struct Artifacts {
    artifacts: Vec<Artifact>,
}

/// The aliases are the names in version 2 of Apicurio's own API.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Artifact {
    #[serde(alias = "id")]
    artifact_id: String,
    #[serde(alias = "type")]
    artifact_type: String,
    group_id: Option<String>,
}

impl Registry {
    /// It costs one request, so it is asked only where it matters.
    pub(crate) fn server(&self) -> Server {
        if self.is_apicurio() {
            return Server::Apicurio;
        }
        let ask = || {
            let health = self.http.get_from_top("/_health").ok().and_then(|reply| reply.json);
            let release = health.as_ref().and_then(|health| health["karapace_version"].as_str());
            Ok(release.map_or(Server::Other, |release| Server::Karapace(self.http.redact(release))))
        };
        self.server.get((), ask).unwrap_or(Server::Other)
    }

    pub(crate) fn is_apicurio(&self) -> bool {
        self.url().contains("/apis/ccompat/")
    }

    pub(crate) fn is_karapace(&self) -> bool {
        matches!(self.server(), Server::Karapace(_))
    }

    /// Where the server lacks a route, says why if that can be found out.
    pub(crate) fn explained(&self, error: Error) -> Error {
        if error.hint() != Some(&Hint::CheckUrl) {
            return error;
        }
        if self.url().contains("/contexts/") && self.is_karapace() {
            return Error::new(format!(
                "{error}; this server is Karapace, which has no contexts, so leave the context out of the URL"
            ));
        }
        let answers = |path: &&str| {
            let config = self
                .http
                .get_from_top(&format!("{path}/config"))
                .and_then(|reply| reply.parse::<Value>());
            config.is_ok_and(|config| config["compatibilityLevel"].is_string())
        };
        match ["/apis/ccompat/v8", "/apis/ccompat/v7", "/apis/ccompat/v6"].into_iter().find(answers)
        {
            Some(path) if !self.url().ends_with(path) => Error::new(format!(
                "{error}; this server is Apicurio, which has Confluent's API at {}{path}",
                top_of(self.url())
            )),
            _ => error,
        }
    }

    /// The subjects that paging has missed, some of them again. Apicurio cuts a page before it drops
    /// the artifacts that are no schemas, so a page can be empty before the end, and its older
    /// releases do not page at all.
    pub(crate) fn subjects_beyond_paging(&self, listed: usize) -> Result<Vec<String>> {
        if self.is_apicurio() {
            for api in ["v3", "v2"] {
                if let Some(subjects) = self.apicurio_artifacts(api)? {
                    return Ok(subjects);
                }
            }
        }
        // `None` if the registry refuses the parameter.
        let names = |query: String| {
            let reply = self.http.get(&format!("/subjects?{query}"))?;
            let is_refused = matches!(reply.status, 400 | 422);
            (!is_refused).then(|| reply.parse::<Vec<String>>()).transpose()
        };
        let all = names(format!("limit={}", i32::MAX))?;
        let pages = || {
            Ok::<_, Error>(
                names(format!("offset={listed}"))?.is_some_and(|rest| rest.len() < listed),
            )
        };
        let remedy = match &all {
            Some(all) if listed == APICURIO_CAP && all.len() <= listed && !self.is_karapace() => {
                Some("raise its cap, which in Apicurio is `ccompat.max-subjects`")
            }
            // It may refuse only a limit above its cap.
            None if listed > 0
                && names(format!("limit={}", listed + 1))?
                    .is_none_or(|more| more.len() > listed) =>
            {
                Some("raise its cap, or name the subjects")
            }
            _ => None,
        };
        match remedy {
            Some(remedy) if !pages()? => Err(Error::new(format!(
                "the registry lists exactly {listed} subjects and does not page, so it may have more; {remedy}"
            ))),
            _ => Ok(all.unwrap_or_default()),
        }
    }

    /// `None` if it does not answer on that version of its own API.
    fn apicurio_artifacts(&self, api: &str) -> Result<Option<Vec<String>>> {
        let mut subjects = Vec::new();
        let mut offset = 0;
        for _ in 0..PAGES {
            let path = format!(
                "/apis/registry/{api}/search/artifacts?orderby=createdOn&limit={APICURIO_CAP}&offset={offset}"
            );
            let page = match self.http.get_from_top(&path)?.parse::<Artifacts>() {
                Ok(page) if page.artifacts.is_empty() => return Ok(Some(subjects)),
                Ok(page) => page.artifacts,
                Err(_) if offset == 0 => return Ok(None),
                Err(error) => return Err(error),
            };
            offset += page.len();
            let is_subject = |artifact: &Artifact| {
                artifact.group_id.as_deref().is_none_or(|group| group == "default")
                    && ["AVRO", "JSON", "PROTOBUF"].contains(&&*artifact.artifact_type)
            };
            subjects
                .extend(page.into_iter().filter(is_subject).map(|artifact| artifact.artifact_id));
        }
        Err(Error::new(format!(
            "Apicurio's artifacts are past avrovet's limit of {PAGES} pages in one list"
        )))
    }
}
