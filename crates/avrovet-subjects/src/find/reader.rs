//! Listing the files of a snapshot, and reading one with the files that it imports.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use avrovet_core::{Declarations, Source};
use foldhash::{HashMap, HashSet};
use path_clean::PathClean;

use super::schema_file::{SchemaFile, Standing};
use super::scope::{Area, Scope};
use crate::error::{Error, Result};
use crate::files::{File, Files, Kind};
use crate::settings::Config;

/// Reads the files of one snapshot.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) scope: &'a Scope,
    pub(crate) files: &'a dyn Files,
    /// Set for a released snapshot.
    pub(crate) substitutes: Option<&'a Substitutes>,
}

/// Where a released snapshot gets the shared types that it does not hold.
#[derive(Default)]
pub(crate) struct Substitutes {
    /// The files and folders that the user gives as their released copies.
    pub(crate) vouched: Vec<PathBuf>,
    /// The refs and files that the snapshot knows nothing of. Today's stand in for them, unless some are vouched for.
    pub(crate) unheld: HashSet<PathBuf>,
}

impl Scope {
    /// Reads one of the proposal's files, whatever its role. `None` if there is no such file.
    ///
    /// # Errors
    /// If it cannot be read, or is past a limit.
    pub fn read(&self, path: &Path) -> Result<Option<Arc<SchemaFile>>> {
        self.reader().read(path, Standing::Asked, None)
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { scope: self, files: &*self.files, substitutes: None }
    }
}

impl Reader<'_> {
    /// Every path that may have a role, apart from the refs.
    pub(crate) fn search(&self) -> Result<Vec<PathBuf>> {
        let folders = &self.scope.folders;
        let mut paths: Vec<PathBuf> = self.scope.named.iter().cloned().collect();
        for folder in folders {
            match self.files.list(folder) {
                Ok(listed) => paths.extend(listed),
                // A type that it had is then missed, which blocks.
                Err(_)
                    if self.substitutes.is_none()
                        && matches!(self.scope.search.area, Area::Folders(_))
                        && !self.scope.is_asked(folder) => {}
                Err(error) => return Err(error),
            }
        }
        // A path that is no folder now may have been a file.
        paths.extend(
            self.scope.asked_folders().filter(|path| self.files.kind(path) == Kind::File).cloned(),
        );
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    /// The file at this path, or those in the folder.
    pub(crate) fn at(&self, path: &Path) -> Result<Vec<PathBuf>> {
        match self.files.kind(path) {
            Kind::Folder => self.files.list(path),
            Kind::File | Kind::Stream => Ok(vec![path.into()]),
            Kind::Absent => Ok(Vec::new()),
        }
    }

    /// If its text is that of `twin`, it takes no memory of its own.
    pub(crate) fn read(
        &self,
        path: &Path,
        standing: Standing,
        twin: Option<&SchemaFile>,
    ) -> Result<Option<Arc<SchemaFile>>> {
        let Some(file) = self.files.read(path)? else { return Ok(None) };
        self.compile(path, file, self.scope.config_of(path)?, standing, twin).map(Some)
    }

    /// For a file that is given as another's released self, and so has that one's settings.
    pub(crate) fn read_version_of(
        &self,
        proposal: &SchemaFile,
        path: &Path,
    ) -> Result<Arc<SchemaFile>> {
        self.compile(
            path,
            self.scope.files.require(path)?,
            Arc::clone(&proposal.config),
            Standing::Asked,
            None,
        )
    }

    fn compile(
        &self,
        path: &Path,
        File { name, raw, via }: File,
        config: Arc<Config>,
        standing: Standing,
        twin: Option<&SchemaFile>,
    ) -> Result<Arc<SchemaFile>> {
        let mut source = raw.into_source(&name);
        if let Some(twin) = twin {
            source = source.sharing_text_with(twin.declarations.file());
        }
        let mut imports = Imports {
            reader: self,
            own: (path, &source),
            folders: self.scope.search.refs.iter().chain(&config.refs).collect(),
            paths: HashMap::default(),
            parts: via,
            stand_ins: Vec::new(),
        };
        let declarations = Declarations::read(&source, &mut |importer, import| {
            imports.find(importer, import).map_err(io::Error::other)
        })?;
        let Imports { parts, stand_ins, .. } = imports;
        let version = config.version_of(path);
        let search = &self.scope.search;
        let wanted = search
            .type_name
            .clone()
            .filter(|_| search.paths.len() == 1 && !self.scope.named.is_empty());
        Ok(Arc::new(SchemaFile {
            path: path.into(),
            declarations,
            config,
            version,
            standing,
            parts,
            wanted,
            stand_ins,
        }))
    }
}

struct Imports<'a> {
    reader: &'a Reader<'a>,
    own: (&'a Path, &'a Source),
    folders: Vec<&'a PathBuf>,
    /// By the name and the length of each file that was imported. The parts of one editor share a name.
    paths: HashMap<(String, usize), PathBuf>,
    parts: Vec<PathBuf>,
    stand_ins: Vec<Source>,
}

impl Imports<'_> {
    /// An import is looked for beside its file, and then in the refs, as on Java's class path.
    fn find(&mut self, importer: &Source, import: &str) -> Result<Option<Source>> {
        let import = import.strip_prefix("classpath:/").unwrap_or(import);
        let known = self.paths.get(&(importer.name().into(), importer.text().len()));
        let importer = known.map_or(self.own.0, PathBuf::as_path);
        let folders =
            importer.parent().into_iter().chain(self.folders.iter().map(|folder| folder.as_path()));
        let places: Vec<PathBuf> = folders.map(|folder| folder.join(import).clean()).collect();
        let Reader { scope, files, substitutes } = *self.reader;
        if let Some(found) = self.first_of(files, &places, import)? {
            return Ok(Some(found));
        }
        let Some(Substitutes { vouched, unheld }) = substitutes else { return Ok(None) };
        let mut copies: Vec<PathBuf> = places
            .iter()
            .filter(|place| vouched.iter().any(|own| place.starts_with(own)))
            .cloned()
            .collect();
        for own in vouched {
            let name = Path::new(import).file_name().unwrap_or_default();
            copies.extend(if own.ends_with(name) {
                vec![own.clone()]
            } else {
                vec![own.join(import).clean(), own.join(name)]
            });
        }
        // An import with `..` can lead out of the copies, and back to today's file.
        copies.retain(|copy| vouched.iter().any(|own| copy.starts_with(own)));
        if let Some(found) = self.first_of(&*scope.files, &copies, import)? {
            return Ok(Some(found));
        }
        let is_unseen = |place: &PathBuf| {
            !files.covers(place)
                || !scope.files.covers(place)
                || place.ancestors().any(|own| unheld.contains(own))
        };
        let unseen: Vec<PathBuf> = places.into_iter().filter(is_unseen).collect();
        let stand_in = self.first_of(&*scope.files, &unseen, import)?;
        self.stand_ins.extend(stand_in.clone());
        Ok(stand_in)
    }

    fn first_of(
        &mut self,
        files: &dyn Files,
        places: &[PathBuf],
        import: &str,
    ) -> Result<Option<Source>> {
        for path in places {
            if path == self.own.0 {
                return Ok(Some(self.own.1.clone()));
            }
            self.parts.push(path.clone());
            let file = match files.kind(path) {
                Kind::Stream => return Err(Error::SpecialImport(import.into())),
                Kind::Folder => None,
                Kind::File | Kind::Absent => files.read(path)?,
            };
            if let Some(File { name, raw, via }) = file {
                self.parts.extend(via);
                let source = raw.into_source(&name);
                self.paths.entry((name, source.text().len())).or_insert_with(|| path.clone());
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}
