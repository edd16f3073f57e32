//! From arguments to the libraries' requests. No type of clap's goes further than this.

use std::path::PathBuf;
use std::time::Duration;

use avrovet_core::{Format, IdKind};
use avrovet_project::{
    AuditRequest, CheckRequest, ConfigFile, Data, DiffRequest, FixRequest, LogRequest, Options,
    PolicyOverrides, Proposed, Released, Revisions, Topic,
};
use avrovet_registry::{Access, CheckOptions};

use crate::arguments::{
    Audit, Check, Consumers, Diff, Fix, Log, PolicyFlags, ProjectFlags, RegistryFlags, TopicFlags,
    Validate,
};
use crate::output;

impl ProjectFlags {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.config = match &self.config {
            Some(path) => ConfigFile::At(path.clone()),
            None if self.no_config => ConfigFile::None,
            None => ConfigFile::Nearest,
        };
        options.refs.clone_from(&self.refs);
        options.type_name.clone_from(&self.type_name);
        options.listener = Some(output::listener());
        options
    }
}

/// CI systems look for a file from the top of the repository, wherever the command ran.
fn is_for_ci(format: Format) -> bool {
    matches!(format, Format::Sarif | Format::Github | Format::Gitlab)
}

impl Validate {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.project.options();
        options.names_files_from_top = is_for_ci(self.presentation.format);
        options
    }

    pub(crate) fn request(&self) -> CheckRequest {
        let mut request = CheckRequest::validation(&self.paths);
        request.subject.clone_from(&self.subject);
        request.policy.target = self.target;
        request.policy.readers.clone_from(&self.readers);
        request.listing.quiet = self.quiet;
        request.listing.advisory = self.advisory;
        request.listing.limit = self.presentation.limit();
        request
    }
}

impl Check {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.project.options();
        options.names_files_from_top = is_for_ci(self.presentation.format);
        options.exclude.clone_from(&self.exclude);
        options
    }

    pub(crate) fn request(&self) -> CheckRequest {
        let mut request =
            CheckRequest::new(&self.paths, self.released().unwrap_or(Released::VersionedFiles));
        if self.paths.is_empty()
            && matches!(request.released, Released::Git(_) | Released::VersionedFiles)
        {
            request.paths.push(".".into());
        }
        request.released_refs.clone_from(&self.old_refs);
        request.subject.clone_from(&self.subject);
        request.policy = self.policy.overrides();
        request.policy.renames.clone_from(&self.renames);
        request.consumers.clone_from(&self.consumers);
        request.baseline.clone_from(&self.baseline);
        request.listing.quiet = self.quiet;
        request.listing.witnesses = self.witnesses;
        request.listing.advisory = self.advisory;
        request.listing.areas = self.areas;
        request.listing.request = self.request;
        request.data = self.data();
        request.shows_values = self.stored.show_values;
        request.listing.limit = self.presentation.limit();
        request
    }

    fn data(&self) -> Option<Data> {
        let stored = &self.stored;
        let Some(mut topic) = stored.kafka.topic(&self.access) else {
            return (!stored.data.is_empty()).then(|| Data::Files(stored.data.clone()));
        };
        topic.writer.clone_from(&stored.schema);
        topic.framing = stored.framing.unwrap_or_default();
        topic.registry = self.access.for_ids(stored.id_kind);
        Some(Data::Topic(Box::new(topic)))
    }

    fn released(&self) -> Option<Released> {
        Some(if let Some(revision) = &self.git {
            let mut revisions = Revisions::new(revision);
            revisions.takes_merge_base = !self.no_merge_base;
            revisions.since.clone_from(&self.since);
            revisions.proposed = if self.staged { Proposed::Index } else { Proposed::IndexInHook };
            Released::Git(revisions)
        } else if let Some(file) = &self.history {
            Released::History(file.clone(), self.arrays)
        } else if self.access.registry.is_some() && self.against.is_empty() {
            let mut options = CheckOptions::default();
            options.allow_new_subjects = self.allow_new_subjects;
            options.confirm = self.confirm;
            Released::Registry(Box::new(self.access.access()), options)
        } else if self.against.is_empty() {
            return None;
        } else {
            Released::Files(self.against.clone())
        })
    }
}

impl TopicFlags {
    pub(crate) fn topic(&self, access: &RegistryFlags) -> Option<Topic> {
        let mut topic = Topic::new(self.topic.as_ref()?);
        topic.brokers.clone_from(&self.brokers);
        topic.config.clone_from(&self.kafka_config);
        topic.last = self.last;
        topic.from = self.from;
        topic.timeout = Duration::from_secs(access.timeout.into());
        Some(topic)
    }
}

impl PolicyFlags {
    fn overrides(&self) -> PolicyOverrides {
        let mut overrides = PolicyOverrides::default();
        overrides.mode = self.mode;
        overrides.target = self.target;
        overrides.aliases = self.aliases;
        overrides.logical_types = self.logical_types;
        overrides.fail_on = self.fail_on;
        overrides.readers.clone_from(&self.readers);
        overrides
    }
}

/// For a command that reads a whole history.
fn past(git: Option<&String>, since: Option<&String>, access: &RegistryFlags) -> Released {
    if let Some(revision) = git {
        let mut revisions = Revisions::new(revision);
        revisions.since = since.cloned();
        Released::Git(revisions)
    } else if access.registry.is_some() {
        Released::Registry(Box::new(access.access()), CheckOptions::default())
    } else {
        Released::VersionedFiles
    }
}

impl Audit {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.project.options();
        options.names_files_from_top = is_for_ci(self.presentation.format);
        options.exclude.clone_from(&self.exclude);
        options
    }

    pub(crate) fn request(&self) -> AuditRequest {
        let mut check = CheckRequest::new(
            &self.paths,
            past(self.git.as_ref(), self.since.as_ref(), &self.access),
        );
        if self.paths.is_empty() {
            check.paths.push(".".into());
        }
        check.policy = self.policy.overrides();
        check.released_refs.clone_from(&self.old_refs);
        check.baseline.clone_from(&self.baseline);
        check.listing.witnesses = self.witnesses;
        check.listing.advisory = self.advisory;
        check.listing.quiet = self.quiet;
        check.listing.limit = self.presentation.limit();
        let mut request = AuditRequest::new(check);
        request.subjects.clone_from(&self.subjects);
        request.write_baseline.clone_from(&self.write_baseline);
        request
    }
}

impl Consumers {
    pub(crate) fn request(&self) -> CheckRequest {
        CheckRequest::new(&self.paths, past(self.git.as_ref(), None, &self.access))
    }
}

impl Log {
    pub(crate) fn request(&self) -> LogRequest {
        let mut released = match &self.history {
            Some(file) => Released::History(file.clone(), self.arrays),
            None => past(self.git.as_ref(), self.since.as_ref(), &self.access),
        };
        if let Released::Git(revisions) = &mut released {
            revisions.takes_merge_base = false;
        }
        let mut request = LogRequest::new(released);
        request.file.clone_from(&self.file);
        request.subject.clone_from(&self.subject);
        request.path.clone_from(&self.path);
        request
    }
}

impl Fix {
    pub(crate) fn request(&self) -> FixRequest {
        let mut request = FixRequest::new(self.check.request());
        // It edits the files on the disk, in a hook too.
        if let (Released::Git(revisions), false) = (&mut request.check.released, self.check.staged)
        {
            revisions.proposed = Proposed::WorkingTree;
        }
        request.guesses = self.guesses;
        request.write = self.write;
        request
    }
}

impl Diff {
    pub(crate) fn request(&self) -> DiffRequest {
        let mut request = DiffRequest::new(&self.old, &self.new);
        request.access = self.access.access();
        request
    }
}

impl RegistryFlags {
    pub(crate) fn access(&self) -> Access {
        let mut access = Access::default();
        access.urls.clone_from(&self.registry);
        access.basic_auth.clone_from(&self.basic_auth);
        access.bearer_token.clone_from(&self.bearer_token);
        access.oauth_token_url.clone_from(&self.oauth_token_url);
        access.oauth_client_id.clone_from(&self.oauth_client_id);
        access.oauth_client_secret.clone_from(&self.oauth_client_secret);
        access.oauth_scope.clone_from(&self.oauth_scope);
        access.logical_cluster.clone_from(&self.logical_cluster);
        access.identity_pool.clone_from(&self.identity_pool);
        access.ca_cert = self.ca_cert.clone().map(PathBuf::from);
        access.client_cert = self.client_cert.clone().map(PathBuf::from);
        access.client_key = self.client_key.clone().map(PathBuf::from);
        access.timeout = Duration::from_secs(self.timeout.into());
        access.retries = self.retries;
        access.or_from_environment()
    }

    /// For looking up the ids in messages. There is none unless a flag names the registry.
    pub(crate) fn for_ids(&self, kind: Option<IdKind>) -> Option<Access> {
        let mut access = self.registry.as_ref().map(|_| self.access())?;
        access.id_kind = kind;
        Some(access)
    }
}
