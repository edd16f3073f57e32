//! Validating and checking: each kind of released versions gets its source.

use std::path::PathBuf;
use std::sync::Arc;

use avrovet_core::{Consumer, Gap, RecordPart, Report, Review, Subject};
use avrovet_registry::{Access, CheckOptions, Proposal, Registry};
use avrovet_subjects::{
    Area, Baselines, FilesAtRevision, Folders, GivenConsumer, Job, Judge, Kind, Member, Outcome,
    Request, Run, Snapshot,
};

use crate::data::Topic;
use crate::error::{Error, Result};
use crate::git::{Tree, repository_around};
use crate::options::Event;
use crate::project::{Project, View};
use crate::request::{CheckRequest, Data, Released, Unversioned};

impl Project {
    /// Checks schemas against their released versions. With [`Released::Nothing`], it validates them.
    ///
    /// # Errors
    /// If the job cannot be done, as when a file, a commit or a registry cannot be read. An invalid or
    /// incompatible schema is a finding.
    pub fn check(&self, request: &CheckRequest) -> std::result::Result<Report, Error> {
        Ok(self.view_of(request).check(request, Unversioned::of(request))?.report(&request.listing))
    }

    pub(crate) fn view_of<'a>(&'a self, request: &'a CheckRequest) -> View<'a> {
        let mut view = self.view(request.given());
        view.of_consumers =
            request.consumers.iter().map(|(_, path)| view.disk.absolute(path)).collect();
        view
    }
}

impl View<'_> {
    /// The schemas' outcome, with that of the request's data.
    pub(crate) fn check(
        &self,
        request: &CheckRequest,
        unversioned: Unversioned,
    ) -> Result<Outcome> {
        let mut outcome = self.check_schemas(request, unversioned)?;
        self.project.judge_data(request, &mut outcome)?;
        Ok(outcome)
    }

    pub(crate) fn check_schemas(
        &self,
        request: &CheckRequest,
        unversioned: Unversioned,
    ) -> Result<Outcome> {
        if let Some(Data::Topic(topic)) = &request.data {
            avrovet_kafka::check_build(&topic.name)?;
        }
        let terms = self.terms(request);
        let paths = self.paths(request)?;
        match (&request.released, &request.data, unversioned) {
            (Released::Nothing, ..) => self.validate(&paths, &terms),
            // A consumer's schema is something to check against, too.
            (Released::VersionedFiles, None, _)
                if !request.consumers.is_empty() && !self.snapshot_of(&paths)?.has_versions() =>
            {
                self.without_history(&paths, &terms)
            }
            (Released::VersionedFiles, _, Unversioned::Validate)
                if !self.snapshot_of(&paths)?.has_versions() =>
            {
                self.validate(&paths, &terms)
            }
            (Released::Registry(access, options), Some(Data::Topic(topic)), _)
                if request.subject.is_none() =>
            {
                self.against_subject_of_topic(
                    &self.snapshot_of(&paths)?,
                    terms,
                    topic,
                    access,
                    options,
                )
            }
            _ => self.judge(request, &Job::Check, &terms),
        }
    }

    pub(crate) fn paths(&self, request: &CheckRequest) -> Result<Vec<PathBuf>> {
        if request.paths.is_empty() {
            return Err(avrovet_subjects::Error::NoPaths.into());
        }
        Ok(self.disk.all_absolute(&request.paths))
    }

    pub(crate) fn terms(&self, request: &CheckRequest) -> Request {
        let mut terms = Request::default();
        terms.subject.clone_from(&request.subject);
        terms.policy = request.policy.clone();
        terms.released_refs = self.disk.all_absolute(&request.released_refs);
        terms.baselines = match (&request.released, &request.data, &request.baseline) {
            (Released::Nothing, None, _) => Baselines::None,
            (.., Some(path)) => Baselines::At(self.disk.absolute(path)),
            (.., None) => Baselines::OfSettings,
        };
        let given = |(name, path): &(String, PathBuf)| GivenConsumer {
            consumer: Consumer::new(name),
            schema: self.disk.absolute(path),
        };
        terms.consumers = request.consumers.iter().map(given).collect();
        terms.revisions = Some(FilesAtRevision(Arc::new(|revision, path| {
            let repository = repository_around(path).ok()?;
            Some(Arc::new(Tree::at(&repository, Some(&repository.commit(revision).ok()?)).ok()?))
        })));
        terms
    }

    pub(crate) fn without_history(&self, paths: &[PathBuf], terms: &Request) -> Result<Outcome> {
        Ok(Run::new(&self.snapshot_with_types_around(paths)?, &Job::Check, terms)?.alone()?)
    }

    fn validate(&self, paths: &[PathBuf], terms: &Request) -> Result<Outcome> {
        Ok(Run::new(&self.snapshot_with_types_around(paths)?, &Job::Validate, terms)?.alone()?)
    }

    /// Does the job against the request's released versions.
    pub(crate) fn judge(
        &self,
        request: &CheckRequest,
        job: &Job,
        terms: &Request,
    ) -> Result<Outcome> {
        let paths = self.paths(request)?;
        match &request.released {
            Released::Nothing => Err(Error::NeedsReleased("this job")),
            Released::VersionedFiles => {
                Ok(Run::new(&self.snapshot_of(&paths)?, job, terms)?.against_lower_versions()?)
            }
            Released::Files(released) => {
                self.against_paths(paths, self.disk.all_absolute(released), job, terms)
            }
            Released::History(file, arrays) => {
                Ok(Run::new(&self.snapshot_of(&paths)?, job, terms)?
                    .against_history(&self.disk.absolute(file), *arrays)?)
            }
            Released::Git(revisions) => self.against_git(paths, revisions, job, terms),
            Released::Registry(access, options) => self.against_registry(
                &Run::new(&self.snapshot_of(&paths)?, job, terms)?,
                access,
                options,
            ),
        }
    }

    fn against_paths(
        &self,
        paths: Vec<PathBuf>,
        released: Vec<PathBuf>,
        job: &Job,
        terms: &Request,
    ) -> Result<Outcome> {
        let files = self.files();
        let of_kind = |is_folder: bool| {
            paths.iter().chain(&released).find(|path| {
                files.kind(path) != Kind::Absent && (files.kind(path) == Kind::Folder) == is_folder
            })
        };
        match (of_kind(true), of_kind(false), &paths[..]) {
            _ if released.is_empty() => Err(Error::NoReleased),
            (Some(folder), Some(file), _) => {
                Err(Error::FolderAndFile { folder: files.name(folder), file: files.name(file) })
            }
            (None, ..) => {
                Ok(Run::new(&self.snapshot_of(&paths)?, job, terms)?.against_files(&released)?)
            }
            (Some(_), None, [folder]) => {
                if let Some(absent) = released.iter().find(|path| files.kind(path) == Kind::Absent)
                {
                    return Err(avrovet_subjects::Error::NoSuchFile(files.name(absent)).into());
                }
                let mut search = self.search(paths.clone(), Area::Paths);
                search.released =
                    released.iter().filter(|path| !folder.starts_with(path)).cloned().collect();
                let snapshot = self.snapshot(files.clone(), search)?;
                snapshot.expect_schema()?;
                Ok(Run::new(&snapshot, job, terms)?.against_snapshots(&mut Folders::new(
                    files,
                    folder.clone(),
                    released,
                ))?)
            }
            (Some(_), None, _) => Err(Error::SeveralFolders),
        }
    }

    fn against_registry(
        &self,
        run: &Run<'_>,
        access: &Access,
        options: &CheckOptions,
    ) -> Result<Outcome> {
        run.against_store(|subjects: Vec<(Subject, Judge)>| -> Result<Vec<Review>> {
            let proposals: Vec<Proposal> = subjects
                .into_iter()
                .map(|(subject, judge)| Proposal::judged_by(subject, judge))
                .collect();
            let progress =
                |done| self.project.tell(Event::Progress { done, total: proposals.len() });
            Ok(Registry::new(access)?.check(&proposals, options, &progress)?)
        })
    }

    /// The subject is named after the schema, or else after the topic.
    fn against_subject_of_topic(
        &self,
        snapshot: &Snapshot,
        terms: Request,
        topic: &Topic,
        access: &Access,
        options: &CheckOptions,
    ) -> Result<Outcome> {
        let is_key = |member: &Member| member.subject().part() == RecordPart::Key;
        let part =
            if snapshot.subjects().all(is_key) { RecordPart::Key } else { RecordPart::Value };
        let usual = topic.usual_subject(part);
        let mut by_topic = terms.clone();
        by_topic.subject = Some(usual.clone());
        for terms in [&terms, &by_topic] {
            match self.against_registry(&Run::new(snapshot, &Job::Check, terms)?, access, options) {
                Err(Error::Registry(avrovet_registry::Error::Registry {
                    hint: Some(avrovet_registry::Hint::NameSubject(_)),
                    ..
                })) => {}
                known => return known,
            }
        }
        Ok(Run::new(snapshot, &Job::Check, &terms)?.against_unknown(&Gap::UnknownSubject(usual))?)
    }
}
