//! A read-only client of Confluent's Schema Registry API.

mod access;
mod confirm;
mod http;
mod released;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, bail};
use avrovet_core::{Schema, SchemaId, SharedTypes, Source};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use access::Access;
pub(crate) use released::Released;

use crate::output;
use http::{Http, segment};

const REQUESTS_AT_ONCE: usize = 4;
const REFERENCES: usize = 2_000;
const PAGES: usize = 10_000;
const NO_SUBJECT: u64 = 40401;

pub(crate) struct Registry {
    http: Http,
    pool: rayon::ThreadPool,
    versions: Once<(String, i64), Arc<Stored>>,
    subjects: Once<(), Arc<Vec<String>>>,
}

/// One version as a registry gives it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stored {
    #[serde(default)]
    pub(crate) subject: String,
    #[serde(default)]
    pub(crate) version: i64,
    pub(crate) id: Option<i64>,
    guid: Option<String>,
    pub(crate) schema: String,
    schema_type: Option<String>,
    pub(crate) references: Option<Vec<Reference>>,
    metadata: Option<Metadata>,
    rule_set: Option<serde_json::Value>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Reference {
    name: String,
    subject: String,
    version: i64,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
struct Metadata {
    #[serde(default)]
    properties: Option<BTreeMap<String, String>>,
    #[serde(flatten)]
    rest: BTreeMap<String, serde_json::Value>,
}

impl Stored {
    /// Its schema type, unless that is Avro.
    pub(crate) fn foreign_type(&self) -> Option<&str> {
        self.schema_type.as_deref().filter(|schema_type| *schema_type != "AVRO")
    }
}

/// Fetches each thing once, however many threads want it.
struct Once<K, V>(Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>);

impl<K: Eq + Hash, V: Clone> Once<K, V> {
    fn get(&self, key: K, fetch: impl FnOnce() -> Result<V>) -> Result<V> {
        let slot = Arc::clone(
            self.0.lock().map_err(|_| anyhow!("a request failed"))?.entry(key).or_default(),
        );
        let mut slot = slot.lock().map_err(|_| anyhow!("a request failed"))?;
        match &*slot {
            Some(known) => Ok(known.clone()),
            None => Ok(slot.insert(fetch()?).clone()),
        }
    }
}

/// `:.dev:` of `:.dev:orders`, and nothing for the default context.
fn context_of(subject: &str) -> &str {
    subject.strip_prefix(":.").and_then(|rest| rest.find(':')).map_or("", |end| &subject[..end + 3])
}

/// A subject that another names is in that one's context, unless it says otherwise.
fn qualified(subject: &str, referrer: &str) -> String {
    if subject.starts_with(":.") {
        subject.into()
    } else {
        format!("{}{subject}", context_of(referrer))
    }
}

impl Registry {
    pub(crate) fn new(access: &Access) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(REQUESTS_AT_ONCE)
            .stack_size(crate::STACK_BYTES)
            .build()?;
        Ok(Self {
            http: Http::new(access)?,
            pool,
            versions: Once(Mutex::default()),
            subjects: Once(Mutex::default()),
        })
    }

    pub(crate) fn url(&self) -> &str {
        self.http.base()
    }

    /// Does the work for each item, a few at a time and with progress, and stops at an error.
    pub(crate) fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let progress = output::progress(
            items.len() as u64,
            "reading the registry {wide_bar} {pos}/{len} subjects",
        );
        progress.tick();
        self.pool.install(|| {
            items.par_iter().map(|item| work(item).inspect(|_| progress.inc(1))).collect()
        })
    }

    /// A list, which some servers cap in silence and others give whole whatever is asked.
    /// `None` if it is that of a subject that is not there.
    fn list<T: DeserializeOwned + Clone + Eq + Hash>(&self, path: &str) -> Result<Option<Vec<T>>> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for page in 0..PAGES {
            let reply = self.http.get(&if page == 0 {
                path.into()
            } else {
                format!("{path}?offset={}", items.len())
            })?;
            if reply.is_not_found(&[NO_SUBJECT]) {
                return Ok((page > 0).then_some(items));
            }
            let known = items.len();
            items.extend(
                reply.parse::<Vec<T>>()?.into_iter().filter(|item| seen.insert(item.clone())),
            );
            if items.len() == known {
                return Ok(Some(items));
            }
        }
        bail!("{path} is past avrovet's limit of {PAGES} pages in one list")
    }

    pub(crate) fn subjects(&self) -> Result<Arc<Vec<String>>> {
        self.subjects.get((), || Ok(Arc::new(self.list("/subjects")?.unwrap_or_default())))
    }

    /// The live versions, oldest first. `None` for a subject that has none.
    pub(crate) fn numbers(&self, subject: &str) -> Result<Option<Vec<i64>>> {
        let path = format!("/subjects/{}/versions", segment(subject));
        let mut numbers = self.list::<i64>(&path)?.unwrap_or_default();
        numbers.sort_unstable();
        let Some(&listed) = numbers.last() else { return Ok(None) };
        // A server that caps the list and also ignores `offset` hides its newest versions.
        let Some(newest) = self.live_version(subject, "latest")?.filter(|newest| *newest > listed)
        else {
            return Ok(Some(numbers));
        };
        if newest.abs_diff(listed) > PAGES as u64 {
            bail!("{path} is past avrovet's limit of {PAGES} pages in one list");
        }
        for number in listed + 1..newest {
            numbers.extend(self.live_version(subject, &number.to_string())?);
        }
        numbers.push(newest);
        Ok(Some(numbers))
    }

    /// Its number, unless it is deleted. The version is kept for when it is wanted.
    fn live_version(&self, subject: &str, which: &str) -> Result<Option<i64>> {
        let reply = self.http.get(&format!("/subjects/{}/versions/{which}", segment(subject)))?;
        if reply.status == 404 {
            return Ok(None);
        }
        let stored: Stored = reply.parse()?;
        let number = stored.version;
        self.versions.get((subject.into(), number), || Ok(Arc::new(stored)))?;
        Ok(Some(number))
    }

    pub(crate) fn unknown_subject(&self, subject: &str, remedy: &str) -> anyhow::Error {
        let hint = self
            .near_subjects(subject)
            .map_or(String::new(), |near| format!(" Did you mean {near}?"));
        anyhow!("the registry has no subject `{subject}`.{hint} {remedy}")
    }

    fn near_subjects(&self, subject: &str) -> Option<String> {
        let known = self.subjects().unwrap_or_default();
        let plain = |name: &str| name[context_of(name).len()..].to_lowercase();
        let wanted = plain(subject);
        let is_near = |name: &&String| {
            let name = plain(name);
            let bare = name.trim_end_matches("-value").trim_end_matches("-key");
            name.contains(&wanted) || output::nearest(&wanted, [&*name, bare]).is_some()
        };
        let mut near: Vec<&String> = known.iter().filter(is_near).collect();
        near.sort_by_key(|name| (!name.ends_with("-value"), name.len()));
        let near: Vec<String> = near.iter().take(5).map(|name| format!("`{name}`")).collect();
        (!near.is_empty()).then(|| near.join(" or "))
    }

    /// -1 is the newest live version. Any other may be soft-deleted, as a reference may be.
    pub(crate) fn version(&self, subject: &str, number: i64) -> Result<Arc<Stored>> {
        self.versions.get((subject.into(), number), || {
            let which = if number < 0 { "latest".into() } else { format!("{number}?deleted=true") };
            Ok(Arc::new(
                self.http
                    .get(&format!("/subjects/{}/versions/{which}", segment(subject)))?
                    .parse()?,
            ))
        })
    }

    pub(crate) fn versions(&self, subject: &str, numbers: &[i64]) -> Result<Vec<Arc<Stored>>> {
        self.pool
            .install(|| numbers.par_iter().map(|&number| self.version(subject, number)).collect())
    }

    /// Parses a stored schema with its references. Of two with one name, the first counts.
    pub(crate) fn schema(&self, stored: &Stored, subject: &str) -> Result<Schema> {
        let name =
            |stored: &Stored, subject: &str| format!("registry:{subject}@{}", stored.version);
        if let Some(other) = stored.foreign_type() {
            bail!("{} has the schema type {other}; avrovet reads only Avro", name(stored, subject));
        }
        let references = |stored: &Stored, referrer: &str| {
            let own = stored.references.iter().flatten().rev();
            own.map(|reference| Reference {
                subject: qualified(&reference.subject, referrer),
                ..reference.clone()
            })
            .collect::<Vec<_>>()
        };
        let (mut pending, mut names, mut sources) =
            (references(stored, subject), HashSet::new(), Vec::new());
        while let Some(reference) = pending.pop() {
            if !names.insert(reference.name) {
                continue;
            }
            if names.len() > REFERENCES {
                bail!(
                    "{} is past avrovet's limit of {REFERENCES} references",
                    name(stored, subject)
                );
            }
            let referenced = self
                .version(&reference.subject, reference.version)
                .with_context(|| format!("a reference of {}", name(stored, subject)))?;
            pending.extend(references(&referenced, &reference.subject));
            sources
                .push(Source::generated(name(&referenced, &reference.subject), &referenced.schema));
        }
        Ok(Schema::parse_with(
            &Source::generated(name(stored, subject), &stored.schema),
            &SharedTypes::new(sources),
        )?)
    }

    /// Ids are numbered anew in each context, which `subject` selects.
    pub(crate) fn schema_by_id(&self, id: SchemaId, subject: Option<&str>) -> Result<Schema> {
        let path = match (id, subject) {
            (SchemaId::Number(_), Some(subject)) => {
                format!("/schemas/ids/{id}?subject={}", segment(subject))
            }
            (SchemaId::Number(_), None) => format!("/schemas/ids/{id}"),
            _ => format!("/schemas/guids/{id}"),
        };
        let stored: Stored = self.http.get(&path)?.parse()?;
        self.schema(&stored, subject.unwrap_or(&stored.subject))
    }
}
