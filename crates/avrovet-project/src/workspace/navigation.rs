//! From a name to its definition and its uses, across files.

use std::path::{Path, PathBuf};

use avrovet_core::TypeMention;

use super::Workspace;
use super::index::short_name;

impl Workspace {
    /// Where the file defines and uses named types, in the order of its text.
    pub fn mentions(&self, path: &Path) -> &[TypeMention] {
        self.index.entries.get(path).map_or(&[], |entry| &entry.mentions)
    }

    /// The definition of the type that is mentioned in the file at `path`. The file's own comes
    /// first, then that of an import, and then one that has a file to itself.
    pub fn definition<'a>(
        &'a self,
        path: &'a Path,
        mention: &TypeMention,
    ) -> Option<(&'a Path, &'a TypeMention)> {
        let imports = self.index.entries.get(path).map_or(&[][..], |entry| &entry.imports);
        [&mention.full_name, short_name(&mention.full_name)].into_iter().find_map(|name| {
            let defined_in = |path: &'a Path| {
                let mut mentions = self.mentions(path).iter().enumerate();
                let (position, found) = mentions
                    .find(|(_, found)| found.definition.is_some() && found.full_name == name)?;
                Some((position, path, found))
            };
            let mut near = [path].into_iter().chain(imports.iter().map(PathBuf::as_path));
            let others = || {
                self.index
                    .definers(name)
                    .filter_map(|path| defined_in(path))
                    .min_by_key(|(position, ..)| *position > 0)
            };
            near.find_map(defined_in).or_else(others).map(|(_, path, found)| (path, found))
        })
    }

    /// Every mention that stands for the same definition, that one included.
    pub fn references<'a>(
        &'a self,
        path: &'a Path,
        mention: &TypeMention,
    ) -> Vec<(&'a Path, &'a TypeMention)> {
        let place = |path, mention: &TypeMention| {
            self.definition(path, mention).map(|(path, found)| (path, found.name.start))
        };
        let wanted = place(path, mention);
        let short = short_name(&mention.full_name);
        let all = self
            .index
            .entries
            .iter()
            .flat_map(|(path, entry)| entry.mentions.iter().map(move |other| (&**path, other)));
        let is_same = |(path, other): &(&'a Path, &'a TypeMention)| {
            short_name(&other.full_name) == short
                && place(path, other) == wanted
                && (wanted.is_some() || other.full_name == mention.full_name)
        };
        let mut found: Vec<_> = all.filter(is_same).collect();
        found.sort_by_key(|(path, mention)| (*path, mention.name.start));
        found
    }

    /// The full names of the types that this file can use. IDL sees only its own and those that it imports.
    pub fn type_names(&self, path: &Path) -> Vec<&str> {
        let mut names: Vec<&str> = match self
            .index
            .entries
            .get(path)
            .filter(|_| avrovet_subjects::is_idl_or_protocol(path))
        {
            Some(entry) => {
                let imported =
                    entry.imports.iter().filter_map(|import| self.index.entries.get(import));
                imported
                    .chain([entry])
                    .flat_map(|entry| &entry.defined)
                    .map(String::as_str)
                    .collect()
            }
            None => self.index.names().map(String::as_str).collect(),
        };
        names.sort_unstable();
        names.dedup();
        names
    }
}
