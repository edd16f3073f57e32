//! From a file in any syntax to the schemas in it. IDL and protocols become the JSON that
//! `schema/` parses, with every place still pointing into the file.

mod compiled;
mod completion;
mod declared;
mod definitions;
mod fault;
mod idl;
mod imports;
mod mentions;
mod order;
mod outline;
mod protocol;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

pub use completion::Completion;
pub use declared::Declared;
pub use mentions::{TypeDefinition, TypeMention};

use crate::error::Result;
use crate::schema::shared::{seems_to_define, visit_mentions};
use crate::schema::{SharedTypes, name};
use crate::source::Source;
use crate::source::edit::Edit;
use compiled::{Compiled, Subjects};
use declared::Role;
use outline::ImportKind;

/// Gives the file that an IDL file imports under a path, or `None` if there is none.
pub type Imports<'a> = dyn FnMut(&Source, &str) -> std::io::Result<Option<Source>> + 'a;

/// What one file declares: a schema in JSON, or the types and messages of IDL or a protocol.
/// Cloning is cheap.
///
/// ```
/// use avrovet_core::{Declarations, Policy, SharedTypes, Source, Subject};
///
/// let idl = "protocol Shop { record Line { int count; } record Order { array<Line> lines; } }";
/// let file = Declarations::read(&Source::new("shop.avdl", idl), &mut |_, _| Ok(None))?;
/// let [order] = &file.subjects(&SharedTypes::default())[..] else { unreachable!() };
/// assert_eq!(order.type_name(), Some("Order"));
/// assert!(!Subject::of("orders", order.clone()).validate(&Policy::default())?.is_blocked());
/// # Ok::<(), avrovet_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Declarations {
    file: Source,
    /// `None` for a schema in JSON.
    compiled: Option<Arc<Compiled>>,
}

impl Declarations {
    /// A name that ends in `.avsc`, `.avdl` or `.avpr` says what the text is. Otherwise the text does.
    ///
    /// # Errors
    /// At a limit, or if `imports` fails. A file that does not compile is one subject with findings.
    pub fn read(file: &Source, imports: &mut Imports<'_>) -> Result<Self> {
        let is_protocol = |is_named_so: bool| {
            let root = file.json().map(|json| json.root());
            root.is_ok_and(|root| {
                protocol::is_protocol(root) && (is_named_so || root.get("type").is_none())
            })
        };
        let extension =
            file.name().rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let kind = match extension.as_deref() {
            _ if file.is_unreadable() => None,
            Some("avsc") => None,
            Some("avdl") => Some(ImportKind::Idl),
            Some("avpr") => is_protocol(true).then_some(ImportKind::Protocol),
            _ if idl::is_idl(file.text()) => Some(ImportKind::Idl),
            _ => is_protocol(false).then_some(ImportKind::Protocol),
        };
        Ok(match kind {
            Some(kind) => Compiled::new(file, kind, imports)?.into(),
            None => Self::of_json(file.clone()),
        })
    }

    /// A schema in JSON, whatever its name and text.
    pub fn of_json(file: Source) -> Self {
        Self { file, compiled: None }
    }

    /// The file's text.
    pub fn file(&self) -> &Source {
        &self.file
    }

    /// Whether it is IDL or a protocol.
    pub fn is_idl_or_protocol(&self) -> bool {
        self.compiled.is_some()
    }

    /// The texts in which it offers types to other files, for [`SharedTypes::new`].
    pub fn exports(&self) -> Vec<Source> {
        let Some(compiled) = &self.compiled else { return vec![self.file.clone()] };
        match &compiled.subjects {
            Subjects::Unnamed(source) if source.is_unreadable() => vec![source.clone()],
            _ => {
                let own = compiled.definitions.declarations.iter().filter(|(file, _)| *file == 0);
                own.map(|(_, source)| source.clone()).collect()
            }
        }
    }

    /// The full names of the types that it offers to other files.
    pub fn defined_names(&self) -> Vec<String> {
        if let Some(known) = self.known_names() {
            return known.map(String::from).collect();
        }
        let mut names = Vec::new();
        for source in self.exports() {
            visit_mentions(&source.for_a_look(), &mut |mention| {
                names.extend(mention.is_definition.then(|| mention.full_name.to_owned()));
            });
        }
        names
    }

    /// The same, if they are at hand because it has been parsed before.
    pub fn known_names(&self) -> Option<impl Iterator<Item = &str>> {
        Some(self.file.known_definitions()?.iter().map(|name| name.as_str()))
    }

    /// Reads its JSON now and keeps that, for a file of which several things will be asked.
    pub fn parse_ahead(&self) {
        if !self.is_idl_or_protocol() {
            _ = self.file.json();
        }
    }

    /// The full names that it uses and leaves to other files to define, in order. Where no file has
    /// one, the type of the same short name without a namespace may be meant.
    pub fn missing_names(&self) -> Vec<String> {
        if self.known_names().is_some() {
            return Vec::new();
        }
        let (mut used, mut defined) = (BTreeSet::new(), HashSet::default());
        for source in self.exports() {
            visit_mentions(&source.for_a_look(), &mut |mention| {
                if mention.is_definition {
                    defined.insert(mention.full_name.to_owned());
                } else if !defined.contains(mention.full_name) {
                    used.insert(mention.full_name.to_owned());
                }
            });
        }
        used.into_iter().filter(|name| !defined.contains(name)).collect()
    }

    /// Its main schema, or else each type of its own that no other uses. Only a schema in JSON takes
    /// types from `shared`; the others have their imports.
    pub fn subjects(&self, shared: &SharedTypes) -> Vec<Declared> {
        match self.compiled.as_ref().map(|compiled| &compiled.subjects) {
            None => vec![self.declared(self.file.clone(), Role::Whole).with_shared(shared)],
            Some(Subjects::Unnamed(source)) => vec![self.declared(source.clone(), Role::Whole)],
            Some(Subjects::Named(positions)) => {
                positions.iter().filter_map(|&position| self.named(position)).collect()
            }
        }
    }

    /// The types of IDL or a protocol that have this full name, or else this short name. Any other
    /// file gives its one subject.
    pub fn called(&self, wanted: &str, shared: &SharedTypes) -> Vec<Declared> {
        let Some(compiled) = self.readable() else { return self.subjects(shared) };
        let names = &compiled.definitions.by_name;
        if let Some(position) = names.get_index_of(wanted) {
            return self.named(position).into_iter().collect();
        }
        let namesakes =
            names.keys().enumerate().filter(|(_, full_name)| name::split(full_name).1 == wanted);
        namesakes.filter_map(|(position, _)| self.named(position)).collect()
    }

    /// Each named type that IDL or a protocol declares in its own text, subject or not.
    pub fn own_types(&self) -> Vec<Declared> {
        let Some(compiled) = self.readable() else { return Vec::new() };
        let own: HashSet<String> = self.defined_names().into_iter().collect();
        let names = compiled.definitions.by_name.keys().enumerate();
        names
            .filter(|(_, name)| own.contains(name.as_str()))
            .filter_map(|(position, _)| self.named(position))
            .collect()
    }

    /// Like [`Self::messages`], for IDL or a protocol without any too.
    pub fn message_list(&self) -> Option<Declared> {
        self.readable().map(|compiled| self.messages_of(compiled))
    }

    /// The name of its protocol, as it is written.
    pub fn protocol_name(&self) -> Option<&str> {
        Some(self.file.text().get(self.readable()?.protocol.clone()?)?.trim_matches(['"', '`']))
    }

    /// Whether it is IDL, and a file that it imports was not found.
    pub(crate) fn lacks_import(&self) -> bool {
        self.compiled.as_ref().is_some_and(|compiled| compiled.is_incomplete)
    }

    /// For a file that cannot be read: whether its name or its text suggests that it defines this type.
    pub fn seems_to_define(&self, full_name: &str) -> bool {
        seems_to_define(&self.file, name::split(full_name).1)
    }

    /// The messages of its protocol, if there are any, as one subject that no registry holds.
    pub fn messages(&self) -> Option<Declared> {
        self.readable()
            .filter(|compiled| !compiled.messages.1.is_empty())
            .map(|compiled| self.messages_of(compiled))
    }

    /// The same subject as `other`, in this version of its file.
    pub fn counterpart(&self, other: &Declared, shared: &SharedTypes) -> Option<Declared> {
        if other.is_messages() && self.is_idl_or_protocol() {
            return self
                .readable()
                .map(|compiled| self.messages_of(compiled))
                .or_else(|| self.subjects(shared).pop());
        }
        let only = |mut found: Vec<Declared>| found.pop().filter(|_| found.is_empty());
        let called = |name: &str| only(self.called(name, shared));
        let name = other.type_name();
        let is_alone = !other.has_siblings() && !other.is_messages();
        // A short name says least: another type may have it too.
        name.and_then(|name| called(name).filter(|found| found.type_name() == Some(name)))
            .or_else(|| is_alone.then(|| only(self.subjects(shared)))?)
            .or_else(|| called(name::split(name?).1))
    }

    /// Whether its text is no schema, whatever types other files may give it.
    pub fn is_unreadable(&self) -> bool {
        if self.is_idl_or_protocol() { self.readable().is_none() } else { !self.file.is_json() }
    }

    /// After these edits of its own text.
    pub(crate) fn edited<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Result<Self> {
        let edited = self.file.edited(edits);
        Ok(match &self.compiled {
            Some(compiled) => compiled.with_text(&edited)?.into(),
            None => Self::of_json(edited),
        })
    }

    fn readable(&self) -> Option<&Compiled> {
        let is_unreadable = |compiled: &Compiled| matches!(&compiled.subjects, Subjects::Unnamed(source) if source.is_unreadable());
        self.compiled.as_deref().filter(|compiled| !is_unreadable(compiled))
    }

    fn named(&self, position: usize) -> Option<Declared> {
        let compiled = self.compiled.as_ref()?;
        let (name, definition) = compiled.definitions.by_name.get_index(position)?;
        let is_alone =
            matches!(&compiled.subjects, Subjects::Named(subjects) if subjects[..] == [position]);
        Some(self.declared(
            definition.source(),
            Role::Type { name: name.as_str().into(), has_siblings: !is_alone },
        ))
    }

    fn messages_of(&self, compiled: &Compiled) -> Declared {
        self.declared(compiled.messages.0.clone(), Role::Messages)
    }
}

impl From<Compiled> for Declarations {
    fn from(compiled: Compiled) -> Self {
        Self { file: compiled.file().clone(), compiled: Some(Arc::new(compiled)) }
    }
}

impl std::fmt::Debug for Declarations {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Declarations").field(&self.file.name()).finish()
    }
}
