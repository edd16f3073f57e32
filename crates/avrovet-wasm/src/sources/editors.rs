//! The texts of a view's editors as files, and its referenced schemas as their refs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use avrovet_core::Source;
use avrovet_subjects::{
    ConfigFile, File, Files, Kind, Raw, Request, Result, Scope, Search, Settings, Snapshot,
};

/// The folder of the refs. It is the top, so that no import can lead out of it.
const REFS: &str = "/";
const RELEASED: &str = "/released";

pub(crate) struct Editors {
    texts: BTreeMap<PathBuf, Source>,
    references: Documents,
    released: Documents,
}

impl Editors {
    /// `released` are the released copies of the `references`.
    pub(crate) fn new(references: &str, released: &str) -> Self {
        Self {
            texts: BTreeMap::new(),
            references: Documents::new("references", references),
            released: Documents::new("released", released),
        }
    }

    /// Returns its path. Findings call it as the source is called.
    pub(crate) fn add(&mut self, source: Source) -> PathBuf {
        let path = PathBuf::from(format!("/editors/{}/{}", self.texts.len(), source.name()));
        self.texts.insert(path.clone(), source);
        path
    }

    /// With the released copies as those that the user vouches for.
    pub(crate) fn request(&self) -> Request {
        let mut request = Request::default();
        request.released_refs.extend((!self.released.by_path.is_empty()).then(|| RELEASED.into()));
        request
    }

    pub(crate) fn snapshot(
        self: &Arc<Self>,
        path: &Path,
        type_name: Option<&str>,
    ) -> Result<Snapshot> {
        let mut search = Search::default();
        search.paths = vec![path.into()];
        search.refs = vec![REFS.into()];
        search.type_name = type_name.map(String::from);
        let settings = Settings::new(self.clone(), &ConfigFile::None, Path::new(REFS))?;
        Snapshot::find(Scope::new(self.clone(), settings.into(), search)?)
    }

    /// A type counts only while the page offers it, so that no earlier choice is carried along unseen.
    pub(crate) fn snapshot_of_choice(
        self: &Arc<Self>,
        path: &Path,
        choice: &str,
    ) -> Result<Snapshot> {
        let whole = self.snapshot(path, None)?;
        if offered_types(&whole).any(|name| name == choice) {
            self.snapshot(path, Some(choice))
        } else {
            Ok(whole)
        }
    }

    fn source(&self, path: &Path) -> Option<&Source> {
        let documents = if path.starts_with(RELEASED) { &self.released } else { &self.references };
        self.texts.get(path).or_else(|| documents.by_path.get(path))
    }
}

/// The types that a user can choose from. There are none unless the text has several subjects.
pub(crate) fn offered_types(snapshot: &Snapshot) -> impl Iterator<Item = &str> {
    let has_several = snapshot.subjects().nth(1).is_some();
    let subjects = snapshot.subjects().filter(move |_| has_several);
    subjects.filter_map(|member| member.declared().type_name())
}

impl Files for Editors {
    fn read(&self, path: &Path) -> Result<Option<File>> {
        let documents = if path.starts_with(RELEASED) { &self.released } else { &self.references };
        let source = self.source(path).or_else(|| documents.imported_as(path));
        Ok(source.map(|source| File::new(source.name(), Raw::Text(source.clone()))))
    }

    fn kind(&self, path: &Path) -> Kind {
        match self.source(path) {
            Some(_) => Kind::File,
            None if [REFS, RELEASED].map(Path::new).contains(&path) => Kind::Folder,
            None => Kind::Absent,
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let documents =
            if folder == Path::new(RELEASED) { &self.released } else { &self.references };
        Ok(documents.by_path.keys().cloned().collect())
    }

    fn name(&self, path: &Path) -> String {
        self.source(path).map_or("references", Source::name).into()
    }
}

/// The schemas in one editor. A dropped file has its path in its first line, and a pasted one has none.
struct Documents {
    by_path: BTreeMap<PathBuf, Source>,
    dropped: Vec<(PathBuf, Source)>,
    pasted: Vec<Source>,
    /// The names of the imports that no dropped file answers, in the order in which they came.
    imports: Mutex<Vec<OsString>>,
}

impl Documents {
    fn new(editor: &str, text: &str) -> Self {
        let mut documents = Self {
            by_path: BTreeMap::new(),
            dropped: Vec::new(),
            pasted: Vec::new(),
            imports: Mutex::default(),
        };
        let all = Source::new(editor, text).documents();
        for (position, source) in all.into_iter().filter(|_| !text.trim().is_empty()).enumerate() {
            let heading = source.text().trim_start().strip_prefix("// file: ");
            let given = heading.and_then(|rest| rest.lines().next()).map(str::trim);
            let path = format!("/{editor}/{position:06}/{}.avsc", given.unwrap_or("pasted"));
            documents.by_path.insert(path.into(), source.clone());
            match given {
                Some(given) => documents.dropped.push((given.into(), source)),
                None => documents.pasted.push(source),
            }
        }
        documents
    }

    /// The dropped file whose path ends most like this one. Pasted texts are taken in the order of the imports.
    fn imported_as(&self, path: &Path) -> Option<&Source> {
        let likeness = |own: &Path| {
            own.iter().rev().zip(path.iter().rev()).take_while(|(own, asked)| own == asked).count()
        };
        let best = self.dropped.iter().map(|(own, _)| likeness(own)).max().unwrap_or(0);
        if best > 0 {
            let mut likeliest = self.dropped.iter().filter(|(own, _)| likeness(own) == best);
            return likeliest
                .next()
                .filter(|_| likeliest.next().is_none())
                .map(|(_, source)| source);
        }
        let name = path.file_name()?;
        let mut imports = self.imports.lock().unwrap_or_else(PoisonError::into_inner);
        if !imports.iter().any(|known| known == name) {
            imports.push(name.into());
        }
        self.pasted.get(imports.iter().position(|known| known == name)?)
    }
}
