//! The two sides of a job in a repository: the working tree or the index, and the released commits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{Declarations, Gap, SharedTypes};
use avrovet_git::{Listing, Repository};
use avrovet_subjects::{
    Area, Baselines, ConfigFile, File, Files, Job, Kind, Outcome, Request, Role, Run, Snapshot,
    Texts,
};

use crate::error::{Error, Result};
use crate::git::{Checkout, Commits, Mixed, Tree, repository_around};
use crate::project::View;
use crate::request::{Proposed, Revisions};

/// All of a repository is read, since a subject or a type may have come from anywhere in it.
pub(crate) struct Sides {
    pub(crate) proposal: Snapshot,
    pub(crate) released: Commits,
    /// What is asked about, and that git has no past for.
    gaps: Vec<Gap>,
}

impl View<'_> {
    pub(crate) fn against_git(
        &self,
        paths: Vec<PathBuf>,
        revisions: &Revisions,
        job: &Job,
        terms: &Request,
    ) -> Result<Outcome> {
        let Sides { proposal, mut released, gaps } = self.sides(paths, revisions, terms)?;
        let mut outcome = Run::new(&proposal, job, terms)?.against_snapshots(&mut released)?;
        outcome.surroundings.gaps.extend(gaps);
        Ok(outcome)
    }

    pub(crate) fn sides(
        &self,
        mut paths: Vec<PathBuf>,
        revisions: &Revisions,
        terms: &Request,
    ) -> Result<Sides> {
        let repository = repository_around(&paths[0])?;
        let (released, checkout) = rayon::join(
            || Commits::new(&repository, revisions),
            || Checkout::new(&repository, self.disk.clone()),
        );
        let (mut released, checkout) = (released?, Arc::new(checkout?));
        let is_staged = match revisions.proposed {
            Proposed::WorkingTree => false,
            Proposed::Index => true,
            Proposed::IndexInHook => repository.index_of_hook().is_some(),
        };
        let mut files = if is_staged {
            let index = self.index(&repository, &checkout, terms)?;
            released.note_submodules(&index.tree.listing);
            self.over(Arc::new(index))
        } else {
            released.note_submodules(checkout.off_disk());
            self.over(checkout.clone())
        };
        if paths.iter().any(|path| self.is_mere_text(path)) {
            let [path] = &paths[..] else { return Err(Error::TextAmongFiles) };
            let text = self.files().require(path)?;
            paths = vec![self.released_file_of(
                &text,
                Commits::new(&repository, revisions)?.tree,
                terms,
            )?];
            files = Arc::new(Texts::over(files, [(paths[0].clone(), text)].into()));
        }
        for path in &paths {
            if !path.starts_with(repository.root()) {
                return Err(Error::OutsideRepository(files.name(path)));
            }
            if [&*files, &released.tree, &*self.disk]
                .iter()
                .all(|side| side.kind(path) == Kind::Absent)
            {
                return Err(Error::NeverThere {
                    path: files.name(path),
                    commit: released.tree.label,
                });
            }
        }
        let (paths, leaving) = checkout.follow_links(paths);
        let scope =
            self.scope(files, self.search(paths, Area::Folders(vec![repository.root().into()])))?;
        let hides_schemas = |link: &&PathBuf| {
            self.disk.list(link).is_ok_and(|behind| {
                behind.iter().any(|path| scope.role(path).is_ok_and(|role| role == Role::Asked))
            })
        };
        let unseen =
            leaving.iter().filter(|link| !scope.is_folder_of_search(link)).filter(hides_schemas);
        let gaps = unseen.map(|link| Gap::OutsideRepository(self.disk.name(link))).collect();
        Ok(Sides { proposal: Snapshot::find(scope)?, released, gaps })
    }

    /// What git ignores comes from the disk, and so does a file that the request itself names.
    fn index(
        &self,
        repository: &Arc<Repository>,
        checkout: &Arc<Checkout>,
        terms: &Request,
    ) -> Result<Mixed> {
        let options = &self.project.options;
        let mut given =
            [self.disk.all_absolute(&options.refs), terms.released_refs.clone()].concat();
        if let ConfigFile::At(path) = &options.config {
            given.push(self.disk.absolute(path));
        }
        if let Baselines::At(path) = &terms.baselines {
            given.push(path.clone());
        }
        let checkout = Arc::clone(checkout);
        Ok(Mixed {
            tree: Tree {
                repository: Arc::clone(repository),
                listing: Listing::of_index(repository)?,
                label: "index".into(),
            },
            disk: self.disk.clone(),
            is_on_disk: Box::new(move |path| {
                !checkout.covers(path) || given.iter().any(|own| path.starts_with(own))
            }),
            is_proposal: true,
        })
    }

    /// The files at a commit, under today's settings. Refs that git does not hold are today's too.
    pub(crate) fn snapshot_at(&self, tree: Tree, path: &Path) -> Result<Snapshot> {
        let search =
            self.search(vec![path.into()], Area::Folders(vec![tree.repository.root().into()]));
        let today = self.files();
        let refs = self.scope(Arc::clone(&today), search.clone())?.refs().to_vec();
        let settings = self.settings(&today)?;
        let unheld: Vec<PathBuf> =
            refs.into_iter().filter(|own| tree.kind(own) == Kind::Absent).collect();
        let is_on_disk =
            Box::new(move |path: &Path| unheld.iter().any(|own| path.starts_with(own)));
        let files = Arc::new(Mixed { tree, disk: today, is_on_disk, is_proposal: false });
        Ok(Snapshot::find(avrovet_subjects::Scope::new(files, settings, search)?)?)
    }

    /// The file that a text is the new content of: by its subject, or else by the full name of its type.
    fn released_file_of(&self, text: &File, tree: Tree, terms: &Request) -> Result<PathBuf> {
        let declarations =
            Declarations::read(&text.raw.clone().into_source(&text.name), &mut |_, _| Ok(None))?;
        if declarations.is_idl_or_protocol() {
            return Err(Error::IdlWithoutFile(text.name.clone()));
        }
        let declared = declarations.subjects(&SharedTypes::default()).remove(0);
        let name = declared.own_names().into_iter().next();
        if terms.subject.is_none() && name.is_none() {
            declared.schema()?;
        }
        let root = tree.repository.root().to_path_buf();
        let released = self.snapshot_at(tree, &root)?;
        let mut found: Vec<_> = released
            .subjects()
            .filter(|member| !member.file().declarations().is_idl_or_protocol())
            .collect();
        found.retain(|member| match &terms.subject {
            Some(subject) => member.subject().name() == subject,
            None => name.is_some() && member.declared().own_names().first() == name.as_ref(),
        });
        let sought = match &terms.subject {
            Some(subject) => format!("the subject `{subject}`"),
            None => format!("the type `{}`", name.as_deref().unwrap_or("without a name")),
        };
        match found[..] {
            [only] => Ok(only.file().path().into()),
            _ => Err(Error::NoFileForText { count: found.len(), sought, text: text.name.clone() }),
        }
    }
}
