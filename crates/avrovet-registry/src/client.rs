//! Subjects, versions and schemas, each fetched once.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use avrovet_core::{IdKind, Schema, SharedTypes, Source, nearest};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::access::Access;
use crate::error::{Error, Hint, Result};
use crate::http::{Http, segment};
use crate::stored::{Reference, Stored, context_of, qualified};

/// Room for schemas at the limits of nesting.
const STACK_BYTES: usize = 32 << 20;

const REQUESTS_AT_ONCE: usize = 4;
const REFERENCES: usize = 2_000;
pub(crate) const PAGES: usize = 10_000;

#[derive(Clone, PartialEq)]
pub(crate) enum Server {
    /// With its release.
    Karapace(String),
    Apicurio,
    /// Confluent's, or one that does not say.
    Other,
}
pub(crate) const NO_SUBJECT: u64 = 40401;

/// A connection to one registry. It keeps what it has read, so make a new one to see later changes.
pub struct Registry {
    pub(crate) http: Http,
    pool: rayon::ThreadPool,
    versions: Once<(String, i64), Arc<Stored>>,
    subjects: Once<(), Vec<String>>,
    pub(crate) server: Once<(), Server>,
    pub(crate) contexts: Once<(), Vec<String>>,
    pub(crate) id_kind: Option<IdKind>,
}

/// Fetches each thing once, however many threads want it.
pub(crate) struct Once<K, V>(Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>);

impl<K: Eq + Hash, V: Clone> Once<K, V> {
    pub(crate) fn get(&self, key: K, fetch: impl FnOnce() -> Result<V>) -> Result<V> {
        let slot = Arc::clone(
            self.0.lock().map_err(|_| Error::new("a request failed"))?.entry(key).or_default(),
        );
        let mut slot = slot.lock().map_err(|_| Error::new("a request failed"))?;
        match &*slot {
            Some(known) => Ok(known.clone()),
            None => Ok(slot.insert(fetch()?).clone()),
        }
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Registry").field(&self.url()).finish()
    }
}

impl Registry {
    /// Sends no request yet.
    ///
    /// # Errors
    /// If a URL, a credential or a certificate is not of the right form.
    pub fn new(access: &Access) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(REQUESTS_AT_ONCE)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Error::new(error.to_string()))?;
        Ok(Self {
            http: Http::new(access)?,
            pool,
            versions: Once(Mutex::default()),
            subjects: Once(Mutex::default()),
            server: Once(Mutex::default()),
            contexts: Once(Mutex::default()),
            id_kind: access.id_kind,
        })
    }

    /// Its first URL, without credentials.
    pub fn url(&self) -> &str {
        self.http.base()
    }

    /// The schema of one version of a subject, or of the newest.
    ///
    /// # Errors
    /// If there is no such version, or it is no Avro schema.
    pub fn schema_of(&self, subject: &str, version: Option<i64>) -> Result<Schema> {
        let numbers = self
            .numbers(subject)
            .map_err(|error| self.explained(error))?
            .ok_or_else(|| self.unknown_subjects(&[subject], Hint::NameVersion))?;
        let stored = self.version(subject, version.or(numbers.last().copied()).unwrap_or(-1))?;
        self.schema(&stored, subject)
    }

    /// Does the work for each item, a few at a time, and stops at an error.
    pub(crate) fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        progress: &(dyn Fn(usize) + Sync),
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let done = AtomicUsize::new(0);
        progress(0);
        let counted =
            |item| work(item).inspect(|_| progress(done.fetch_add(1, Ordering::Relaxed) + 1));
        let results: Result<Vec<R>> = self.pool.install(|| items.par_iter().map(counted).collect());
        results.map_err(|error| self.explained(error))
    }

    /// A list, which some servers cap in silence and others give whole whatever is asked.
    /// `None` if it is that of a subject that is not there.
    fn list<T: DeserializeOwned + Clone + Eq + Hash>(&self, path: &str) -> Result<Option<Vec<T>>> {
        let mut items = Vec::new();
        let mut seen = HashSet::new();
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
        Err(Error::new(format!("{path} is past avrovet's limit of {PAGES} pages in one list")))
    }

    /// The names of all its subjects, in all contexts.
    ///
    /// # Errors
    /// If the registry cannot be read.
    pub fn subjects(&self) -> Result<Vec<String>> {
        let fetch = || {
            let mut names: Vec<String> = self.list("/subjects")?.unwrap_or_default();
            let mut seen: HashSet<String> = names.iter().cloned().collect();
            let more = self.subjects_beyond_paging(names.len())?;
            names.extend(more.into_iter().filter(|name| seen.insert(name.clone())));
            Ok(names)
        };
        self.subjects.get((), fetch).map_err(|error| self.explained(error))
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
            return Err(Error::new(format!(
                "{path} is past avrovet's limit of {PAGES} pages in one list"
            )));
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

    pub(crate) fn unknown_subjects(&self, subjects: &[&str], hint: Hint) -> Error {
        let sentence = |subject: &&str| {
            let guess = self
                .near_subjects(subject)
                .map_or(String::new(), |near| format!(" Did you mean {near}?"));
            format!("has no subject `{subject}`.{guess}")
        };
        let mut message = format!(
            "the registry {}",
            subjects.iter().map(sentence).collect::<Vec<_>>().join(" It ")
        );
        if self.may_hide_subjects() {
            message += " Karapace says the same of a subject that these credentials may not read.";
        }
        if subjects.iter().any(|subject| !context_of(subject).is_empty()) && self.is_karapace() {
            message += " This server is Karapace, which has no contexts.";
        }
        Error::advised(message, hint)
    }

    pub(crate) fn may_hide_subjects(&self) -> bool {
        self.http.has_credentials() && self.is_karapace()
    }

    pub(crate) fn near_subjects(&self, subject: &str) -> Option<String> {
        let known = self.subjects().unwrap_or_default();
        let plain = |name: &str| name[context_of(name).len()..].to_lowercase();
        let wanted = plain(subject);
        let is_near = |name: &&String| {
            let name = plain(name);
            let bare = name.trim_end_matches("-value").trim_end_matches("-key");
            name.contains(&wanted) || nearest(&wanted, [&*name, bare]).is_some()
        };
        let mut near: Vec<&String> =
            known.iter().filter(|name| *name != subject).filter(is_near).collect();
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

    pub(crate) fn schema(&self, stored: &Stored, subject: &str) -> Result<Schema> {
        if let Some(other) = stored.foreign_type() {
            return Err(Error::new(format!(
                "{} has the schema type {other}; avrovet reads only Avro",
                name(stored, subject)
            )));
        }
        let source = Source::generated(name(stored, subject), &stored.schema);
        Ok(Schema::parse_with(&source, &self.referenced_types(stored, subject)?)?)
    }

    /// Of two references with one name, the first counts.
    pub(crate) fn referenced_types(&self, stored: &Stored, subject: &str) -> Result<SharedTypes> {
        let references = |stored: &Stored, referrer: &str| {
            let own = stored.references.iter().flatten().rev();
            own.map(|reference| Reference {
                subject: qualified(&reference.subject, referrer),
                ..reference.clone()
            })
            .collect::<Vec<_>>()
        };
        let mut pending = references(stored, subject);
        let mut names = HashSet::new();
        let mut sources = Vec::new();
        while let Some(reference) = pending.pop() {
            if !names.insert(reference.name) {
                continue;
            }
            if names.len() > REFERENCES {
                return Err(Error::new(format!(
                    "{} is past avrovet's limit of {REFERENCES} references",
                    name(stored, subject)
                )));
            }
            let referenced =
                self.version(&reference.subject, reference.version).map_err(|error| {
                    error.at(format_args!("a reference of {}", name(stored, subject)))
                })?;
            pending.extend(references(&referenced, &reference.subject));
            sources
                .push(Source::generated(name(&referenced, &reference.subject), &referenced.schema));
        }
        Ok(SharedTypes::new(sources))
    }
}

/// What findings call a version.
fn name(stored: &Stored, subject: &str) -> String {
    format!("registry:{subject}@{}", stored.version)
}
