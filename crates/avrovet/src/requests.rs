//! From arguments to the libraries' requests. No type of clap's goes further than this.

use std::path::PathBuf;
use std::time::Duration;

use avrovet_core::{Format, Policy};
use avrovet_project::{
    CheckRequest, ConfigFile, DiffRequest, FixRequest, Options, Released, Revisions,
};
use avrovet_registry::{Access, CheckOptions};

use crate::arguments::{Check, Diff, Fix, ProjectFlags, RegistryFlags, Validate};
use crate::output;

impl ProjectFlags {
    pub(crate) fn options(&self, start: Option<&PathBuf>) -> Options {
        let mut options = Options::default();
        options.start = start.cloned();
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
        let mut options = self.project.options(self.paths.first());
        options.names_files_from_top = is_for_ci(self.presentation.format);
        options
    }

    pub(crate) fn request(&self) -> CheckRequest {
        let mut request = CheckRequest::new(&self.paths, Released::Nothing);
        request.subject.clone_from(&self.subject);
        request.policy.target = self.target;
        // What is valid does not depend on how strict a team's checks are.
        request.policy.fail_on = Some(Policy::default().fail_on);
        request.listing.limit = self.presentation.limit();
        request
    }
}

impl Check {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.project.options(self.paths.first());
        options.names_files_from_top = is_for_ci(self.presentation.format);
        options.exclude.clone_from(&self.exclude);
        options
    }

    pub(crate) fn request(&self) -> CheckRequest {
        let mut request = CheckRequest::new(&self.paths, self.released());
        if self.paths.is_empty() {
            request.paths.push(".".into());
        }
        request.released_refs.clone_from(&self.old_refs);
        request.subject.clone_from(&self.subject);
        request.policy.mode = self.policy.mode;
        request.policy.target = self.policy.target;
        request.policy.aliases = self.policy.aliases;
        request.policy.logical_types = self.policy.logical_types;
        request.policy.fail_on = self.policy.fail_on;
        request.listing.witnesses = self.witnesses;
        request.listing.advisory = self.advisory;
        request.listing.request = self.request;
        request.listing.limit = self.presentation.limit();
        request
    }

    fn released(&self) -> Released {
        if let Some(revision) = &self.git {
            let mut revisions = Revisions::new(revision);
            revisions.takes_merge_base = !self.no_merge_base;
            revisions.since.clone_from(&self.since);
            Released::Git(revisions)
        } else if let Some(file) = &self.history {
            Released::History(file.clone(), self.arrays)
        } else if self.access.registry.is_some() {
            let mut options = CheckOptions::default();
            options.allow_new_subjects = self.allow_new_subjects;
            options.confirm = self.confirm;
            Released::Registry(Box::new(self.access.access()), options)
        } else if self.against.is_empty() {
            Released::Nothing
        } else {
            Released::Files(self.against.clone())
        }
    }
}

impl Fix {
    pub(crate) fn request(&self) -> FixRequest {
        let mut request = FixRequest::new(self.check.request());
        request.guesses = self.guesses;
        request.write = self.write;
        request
    }
}

impl Diff {
    pub(crate) fn options(&self) -> Options {
        self.project.options(Some(&self.new).filter(|path| path.exists()))
    }

    pub(crate) fn request(&self) -> DiffRequest {
        let mut request = DiffRequest::new(&self.old, &self.new);
        request.access = self.access.access();
        request
    }
}

impl RegistryFlags {
    pub(crate) fn access(&self) -> Access {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let key_pair = || {
            let key = variable("SCHEMA_REGISTRY_API_KEY")?;
            let secret = variable("SCHEMA_REGISTRY_API_SECRET")?;
            Some(format!("{}:{}", key.trim(), secret.trim()))
        };
        let mut access = Access::default();
        access.urls = self
            .registry
            .clone()
            .or_else(|| variable("SCHEMA_REGISTRY_URL"))
            .or_else(|| variable("SCHEMA_REGISTRY_REST_ENDPOINT"));
        access.basic_auth =
            self.basic_auth.clone().filter(|given| !given.trim().is_empty()).or_else(key_pair);
        access.bearer_token.clone_from(&self.bearer_token);
        access.logical_cluster.clone_from(&self.logical_cluster);
        access.identity_pool.clone_from(&self.identity_pool);
        access.ca_cert = self.ca_cert.clone().map(PathBuf::from);
        access.client_cert = self.client_cert.clone().map(PathBuf::from);
        access.client_key = self.client_key.clone().map(PathBuf::from);
        access.timeout = Duration::from_secs(self.timeout.into());
        access.retries = self.retries;
        access
    }
}
