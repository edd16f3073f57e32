//! The texts of a view as files, whose imports are the other texts.

use avrovet_core::{Declarations, Error, SharedTypes, Source};

/// Texts that others can import.
pub(crate) struct Importable(Vec<(Option<String>, Source)>);

impl Importable {
    /// Each with its path, if it has one.
    pub(crate) fn new(files: impl IntoIterator<Item = (Option<String>, Source)>) -> Self {
        Self(files.into_iter().collect())
    }

    /// The documents of the pane of referenced schemas. A dropped file has its name in its first line.
    pub(crate) fn of_references(text: &str) -> Self {
        let documents = if text.trim().is_empty() {
            Vec::new()
        } else {
            Source::new("references", text).documents()
        };
        let path = |document: &Source| {
            Some(
                document
                    .text()
                    .trim_start()
                    .strip_prefix("// file: ")?
                    .lines()
                    .next()?
                    .trim()
                    .to_owned(),
            )
        };
        Self::new(documents.into_iter().map(|document| (path(&document), document)))
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().map(|(_, source)| source)
    }

    pub(crate) fn shared(&self) -> Result<SharedTypes, Error> {
        let files =
            self.sources().map(|source| self.read(source)).collect::<Result<Vec<_>, _>>()?;
        Ok(SharedTypes::new(files.iter().flat_map(Declarations::exports)))
    }

    /// An import is the file at its path, or else the only one of its name. Pasted texts have no
    /// names, and are taken in the order of the imports.
    pub(crate) fn read(&self, source: &Source) -> Result<Declarations, Error> {
        let mut unnamed: Vec<String> = Vec::new();
        Declarations::read(source, &mut |importer, import| {
            let is_importer =
                |other: &Source| other.name() == importer.name() && other.text() == importer.text();
            let importer = self
                .0
                .iter()
                .find(|(_, other)| is_importer(other))
                .and_then(|(path, _)| path.as_deref());
            let path = beside(importer.unwrap_or_default(), import);
            let at_path = self.0.iter().find(|(other, _)| other.as_deref() == Some(&path));
            let mut namesakes = self
                .0
                .iter()
                .filter(|(other, _)| other.as_deref().map(file_name) == Some(file_name(import)));
            let only_namesake = namesakes.next().filter(|_| namesakes.next().is_none());
            let pasted = || {
                let position = unnamed
                    .iter()
                    .position(|known| known == file_name(import))
                    .unwrap_or_else(|| {
                        unnamed.push(file_name(import).into());
                        unnamed.len() - 1
                    });
                self.0.iter().filter(|(path, _)| path.is_none()).nth(position)
            };
            Ok(at_path.or(only_namesake).or_else(pasted).map(|(_, found)| found.clone()))
        })
    }
}

/// For a view with one text: a file that declares nothing becomes one with that as its fault.
pub(crate) fn nonempty(file: Declarations) -> Declarations {
    if !file.subjects(&SharedTypes::default()).is_empty() || file.messages().is_some() {
        return file;
    }
    let (name, text) = (file.file().name(), file.file().text());
    Declarations::of_json(Source::unreadable(
        name,
        text,
        0..0,
        "this declares no type",
        "Declare a record.",
    ))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The path that `import` means in the file at `importer`.
fn beside(importer: &str, import: &str) -> String {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in import.split('/').filter(|part| *part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
