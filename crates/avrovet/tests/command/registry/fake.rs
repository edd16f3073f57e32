//! A small registry, held to the recorded exchanges by `transcript.rs`. It stores whatever it is
//! given, and takes the verdicts of its check routes from the library.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use avrovet_core::{History, Mode, Policy, Schema, SharedTypes, Source, Subject, Target};
use serde_json::{Value, json};

use super::server::{Request, Response, Server};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Make {
    Confluent8,
    Confluent7,
    Karapace,
}

#[derive(Clone)]
struct Version {
    subject: String,
    number: i64,
    id: Value,
    guid: Value,
    /// As it was posted.
    body: Value,
    is_deleted: bool,
}

pub(super) struct Fake {
    make: Make,
    versions: Vec<Version>,
    /// By subject, by context, and under the empty name for the whole registry.
    configs: HashMap<String, Value>,
    modes: HashMap<String, Value>,
    /// The id and the GUID for the next registration.
    pub(super) next_ids: Option<(Value, Value)>,
    /// How many items of a list it gives at a time.
    pub(super) page: usize,
}

type Answer = Result<Value, Response>;

fn error(code: u32) -> Response {
    Response::new(
        if code > 999 { code / 100 } else { code } as u16,
        json!({"error_code": code, "message": "See the code"}),
    )
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Fake {
    pub(super) fn new(make: Make) -> Self {
        let configs = HashMap::from([(String::new(), json!({"compatibilityLevel": "BACKWARD"}))]);
        Self {
            make,
            versions: Vec::new(),
            configs,
            modes: HashMap::new(),
            next_ids: None,
            page: usize::MAX,
        }
    }

    pub(super) fn serve(self) -> (Arc<Mutex<Self>>, Server) {
        let fake = Arc::new(Mutex::new(self));
        (Arc::clone(&fake), Server::start(move |request| fake.lock().unwrap().handle(request)))
    }

    pub(super) fn handle(&mut self, request: &Request) -> Response {
        self.route(request).map_or_else(|failure| failure, |json| Response::new(200, json))
    }

    fn route(&mut self, request: &Request) -> Answer {
        let decode = |part: &str| {
            percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()
        };
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        let query: HashMap<&str, String> = query
            .split('&')
            .filter_map(|pair| pair.split_once('='))
            .map(|(key, value)| (key, decode(value)))
            .collect();
        let parts: Vec<String> = path.split('/').skip(1).map(decode).collect();
        let body = serde_json::from_str(&request.body).unwrap_or(Value::Null);
        let has = |flag| query.contains_key(flag);
        let is_karapace = self.make == Make::Karapace;
        match (request.method.as_str(), &parts.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
            ("GET", ["subjects"]) => Ok(self.subjects(&query)),
            ("GET", ["subjects", subject, "versions"]) => Ok(self.page_of(
                self.existing(subject, has("deleted"))?.iter().map(|version| version.number.into()),
                &query,
            )),
            ("GET", ["subjects", subject, "versions", which]) => {
                let elsewhere = self.versions.iter().find(|version| {
                    !is_karapace && version.subject.ends_with(&format!(":{subject}"))
                });
                let subject = elsewhere
                    .filter(|_| self.of(subject, true).is_empty())
                    .map_or(*subject, |version| &version.subject);
                Ok(self.describe(
                    self.version(subject, which, has("deleted"))?,
                    "subject version id guid schemaType references metadata ruleSet schema",
                ))
            }
            ("GET", ["schemas", "ids", id]) => {
                let context = query
                    .get("subject")
                    .filter(|subject| !is_karapace && subject.starts_with(":."));
                let is_wanted = |version: &&Version| {
                    version.id.as_u64() == id.parse().ok()
                        && (is_karapace || version.subject.starts_with(":.") == context.is_some())
                };
                let keys = if self.make == Make::Confluent8 {
                    "subject version guid schemaType references schema"
                } else {
                    "references schema"
                };
                Ok(self.describe(self.versions.iter().find(is_wanted).ok_or(error(40403))?, keys))
            }
            ("GET", ["schemas", "guids", guid]) if self.make == Make::Confluent8 => Ok(self
                .describe(
                    self.versions
                        .iter()
                        .find(|version| version.guid == *guid)
                        .ok_or(error(40403))?,
                    "guid schemaType references schema",
                )),
            ("GET", ["_health"]) if is_karapace => Ok(json!({"karapace_version": "6.2.0"})),
            ("GET", ["config"]) => Ok(self.configs[""].clone()),
            ("GET", ["config", subject])
                if is_karapace
                    && self.of(subject, true).is_empty()
                    && !self.configs.contains_key(*subject) =>
            {
                Err(error(40401))
            }
            ("GET", ["config", subject])
                if has("defaultToGlobal") || self.configs.contains_key(*subject) =>
            {
                Ok(self.config(subject))
            }
            ("GET", ["config", _]) => Err(error(40408)),
            ("GET", ["mode", subject]) if !is_karapace && !has("defaultToGlobal") => {
                self.modes.get(*subject).cloned().ok_or(error(40409))
            }
            ("GET", ["mode", subject]) => {
                Ok(self.modes.get(*subject).cloned().unwrap_or(json!({"mode": "READWRITE"})))
            }
            ("POST", ["subjects", subject]) => {
                let is_same = |version: &&Version| {
                    self.parse(&version.body)
                        .zip(self.parse(&body))
                        .is_some_and(|(old, new)| old.is_identical(&new))
                };
                Ok(self.describe(
                    self.existing(subject, false)?.into_iter().find(is_same).ok_or(error(40403))?,
                    "subject version id guid schemaType schema",
                ))
            }
            ("POST", ["compatibility", "subjects", subject, "versions"]) if !is_karapace => {
                self.check(subject, &body, has("verbose"), has("normalize"), true)
            }
            ("POST", ["compatibility", "subjects", subject, "versions", "latest"]) => {
                self.check(subject, &body, has("verbose"), has("normalize"), is_karapace)
            }
            (method, parts) if method != "GET" => self.write(method, parts, body),
            _ => Err(self.no_route()),
        }
    }

    fn subjects(&self, query: &HashMap<&str, String>) -> Value {
        let mut names: Vec<&str> = Vec::new();
        for version in self.versions.iter().filter(|version| !version.is_deleted) {
            if !names.contains(&&*version.subject) {
                names.push(&*version.subject);
            }
        }
        if self.make != Make::Karapace {
            names.sort_unstable();
            names.retain(|name| {
                name.starts_with(query.get("subjectPrefix").map_or("", String::as_str))
            });
        }
        self.page_of(names.into_iter().map(Value::from), query)
    }

    fn no_route(&self) -> Response {
        if self.make == Make::Karapace {
            Response::new(404, json!("Not Found"))
        } else {
            error(404)
        }
    }

    fn write(&mut self, method: &str, parts: &[&str], mut body: Value) -> Answer {
        match (method, parts) {
            ("POST", ["subjects", subject, "versions"]) => {
                let count = self.versions.len() + 1;
                let (id, guid) = self.next_ids.take().unwrap_or((
                    count.into(),
                    format!("00000000-0000-4000-8000-{count:012}").into(),
                ));
                if self.of(subject, false).iter().all(|version| version.id != id) {
                    let number = self.of(subject, true).len() as i64 + 1;
                    self.versions.push(Version {
                        subject: (*subject).into(),
                        number,
                        id: id.clone(),
                        guid,
                        body,
                        is_deleted: false,
                    });
                }
                return Ok(json!({"id": id}));
            }
            ("PUT", ["config", subject @ ..]) => {
                let config = self.configs.entry(subject.concat()).or_insert(json!({}));
                for (key, value) in body.as_object_mut().unwrap() {
                    let is_level = key == "compatibility";
                    if is_level
                        || self.make == Make::Confluent8
                        || (self.make == Make::Confluent7 && key != "validateNewSchemas")
                    {
                        config[if is_level { "compatibilityLevel" } else { key }] = value.take();
                    }
                }
            }
            ("PUT", ["mode", subject]) => _ = self.modes.insert((*subject).into(), body),
            ("DELETE", ["subjects", subject, rest @ ..]) => {
                let doomed = self.versions.iter_mut().filter(|version| {
                    version.subject == *subject
                        && rest.last().is_none_or(|number| version.number.to_string() == *number)
                });
                for version in doomed {
                    version.is_deleted = true;
                }
            }
            _ => return Err(self.no_route()),
        }
        Ok(json!({}))
    }

    fn page_of(&self, items: impl Iterator<Item = Value>, query: &HashMap<&str, String>) -> Value {
        let number = |key| {
            query
                .get(key)
                .filter(|_| self.make != Make::Karapace)
                .map(|number| number.parse().unwrap())
        };
        items
            .skip(number("offset").unwrap_or(0))
            .take(number("limit").unwrap_or(self.page))
            .collect()
    }

    fn config(&self, subject: &str) -> Value {
        let context = subject
            .rfind(':')
            .filter(|_| self.make != Make::Karapace)
            .map_or("", |end| &subject[..=end]);
        let mut config =
            self.configs.get(subject).or(self.configs.get(context)).cloned().unwrap_or(json!({}));
        config.as_object_mut().unwrap().entry("compatibilityLevel").or_insert("BACKWARD".into());
        config
    }

    fn target_of(&self, subject: &str) -> String {
        self.configs
            .get(subject)
            .and_then(|config| config["alias"].as_str())
            .unwrap_or(subject)
            .into()
    }

    fn of(&self, subject: &str, with_deleted: bool) -> Vec<&Version> {
        self.versions
            .iter()
            .filter(|version| {
                version.subject == self.target_of(subject) && (with_deleted || !version.is_deleted)
            })
            .collect()
    }

    fn existing(&self, subject: &str, with_deleted: bool) -> Result<Vec<&Version>, Response> {
        Some(self.of(subject, with_deleted))
            .filter(|versions| !versions.is_empty())
            .ok_or(error(40401))
    }

    fn version(
        &self,
        subject: &str,
        which: &str,
        with_deleted: bool,
    ) -> Result<&Version, Response> {
        let number: i64 = which
            .replace("latest", "-1")
            .parse()
            .ok()
            .filter(|number| *number != 0)
            .ok_or(error(42202))?;
        self.existing(subject, with_deleted)?
            .into_iter()
            .rfind(|version| number < 0 || version.number == number)
            .ok_or(error(40402))
    }

    fn describe(&self, version: &Version, keys: &str) -> Value {
        let value = |key| match (key, self.make) {
            ("subject", _) => version.subject.as_str().into(),
            ("version", _) => version.number.into(),
            ("id", _) => version.id.clone(),
            ("guid", Make::Confluent8) => version.guid.clone(),
            ("schemaType", Make::Confluent8) if version.body[key].is_null() => "AVRO".into(),
            ("metadata", Make::Karapace) => Value::Null,
            _ => version.body[key].clone(),
        };
        keys.split(' ').map(|key| (key, value(key))).filter(|(_, value)| !value.is_null()).collect()
    }

    /// The texts that a request refers to. `None` if one is not there.
    pub(super) fn referenced(&self, body: &Value, with_deleted: bool) -> Option<Vec<String>> {
        let references = body["references"].as_array().into_iter().flatten();
        references
            .map(|reference| {
                Some(
                    text(
                        &self
                            .version(
                                text(&reference["subject"]),
                                &reference["version"].to_string(),
                                with_deleted,
                            )
                            .ok()?
                            .body["schema"],
                    )
                    .into(),
                )
            })
            .collect()
    }

    fn subject(&self, body: &Value, with_deleted: bool) -> Option<Subject> {
        let shared = SharedTypes::new(
            self.referenced(body, with_deleted)?
                .into_iter()
                .map(|text| Source::new("reference", text)),
        );
        Some(Subject::new("", Source::new("posted", text(&body["schema"]))).with_shared(&shared))
    }

    fn parse(&self, body: &Value) -> Option<Schema> {
        self.subject(body, true)?.schema().ok()
    }

    fn check(
        &self,
        subject: &str,
        body: &Value,
        is_verbose: bool,
        normalizes: bool,
        heeds_transitive: bool,
    ) -> Answer {
        let config = self.config(&self.target_of(subject));
        let is_karapace = self.make == Make::Karapace;
        let mut policy = Policy::default();
        let mut history = History::new();
        policy.target =
            if self.make == Make::Confluent8 { Target::Confluent8 } else { Target::Confluent7 };
        history.registry_mut().checks_new_schemas =
            (normalizes && !is_karapace).then_some(true).or(config["validateNewSchemas"].as_bool());
        // These routes have no shortcut for an identical schema.
        history.registry_mut().recognised = Some(Vec::new());
        let proposal = self.subject(body, false).filter(|proposal| {
            proposal.check(&history, &policy).unwrap().registry_accepts() == Some(true)
        });
        let Some(proposal) = proposal else {
            return if is_verbose && !is_karapace {
                Ok(json!({"is_compatible": false, "messages": ["Invalid schema"]}))
            } else {
                Err(error(42201))
            };
        };
        let group = |body: &Value| {
            body["metadata"]["properties"][text(&config["compatibilityGroup"])].clone()
        };
        for version in self
            .of(subject, false)
            .into_iter()
            .filter(|version| group(&version.body) == group(body))
        {
            history.push("", self.parse(&version.body).unwrap());
        }
        if is_karapace && history.is_empty() {
            return Err(error(40402));
        }
        let level = text(&config["compatibilityLevel"]);
        policy.mode = if heeds_transitive { level } else { level.trim_end_matches("_TRANSITIVE") }
            .parse::<Mode>()
            .unwrap();
        let reserved = body["metadata"]["properties"]["confluent:reserved"]
            .as_str()
            .filter(|_| config["validateFields"] == true);
        let is_reserved = reserved.is_some_and(|name| {
            proposal.schema().unwrap().canonical_form().contains(&format!("\"name\":\"{name}\""))
        });
        Ok(
            json!({"is_compatible": !is_reserved && proposal.check(&history, &policy).unwrap().registry_accepts() == Some(true)}),
        )
    }
}
