//! The signs by which a subject is known again, the surest first.

use std::ffi::OsStr;
use std::path::Path;

use crate::find::Member;

/// A member, and what stands for its file when two snapshots are compared.
pub(super) struct Placed<'a> {
    pub(super) member: &'a Member,
    pub(super) place: &'a OsStr,
}

impl<'a> Placed<'a> {
    pub(super) fn new(member: &'a Member, root: &Path, is_one_file: bool) -> Self {
        let place = match root {
            _ if is_one_file => Path::new(""),
            _ if root.as_os_str().is_empty() => member.path(),
            _ => member.path().strip_prefix(root).unwrap_or(member.path()),
        };
        Self { member, place: place.as_os_str() }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Clue {
    /// The name that the settings give a subject.
    SettingsName,
    /// A file in JSON is one subject, whatever its type.
    JsonFile,
    /// A subject of IDL or a protocol, or the messages, in the same file.
    PartOfFile,
    /// A file that has only moved.
    Text,
    FileNameAndType,
    /// A subject's type, in any syntax. Elsewhere it may be a part of another subject.
    Type,
    /// A file's one subject.
    OnlySubject,
    /// A type that another in its file uses, or did.
    TypeInFile,
    AliasInFile,
    Alias,
    /// A type in another namespace.
    ShortNameInFile,
    AnyType,
    FileNameAndShortName,
    /// The name that a subject has after its file.
    GuessedName,
    /// For messages.
    Protocol,
}

/// Whether it is about messages, and two texts.
pub(super) type Key<'a> = (bool, &'a OsStr, &'a str);

impl Clue {
    pub(super) const ALL: [Self; 15] = [
        Self::SettingsName,
        Self::JsonFile,
        Self::PartOfFile,
        Self::Text,
        Self::FileNameAndType,
        Self::Type,
        Self::OnlySubject,
        Self::TypeInFile,
        Self::AliasInFile,
        Self::Alias,
        Self::ShortNameInFile,
        Self::AnyType,
        Self::FileNameAndShortName,
        Self::GuessedName,
        Self::Protocol,
    ];

    /// Two members may be one by this clue if they share a key.
    pub(super) fn keys<'a>(
        self,
        &Placed { member, place }: &Placed<'a>,
    ) -> impl Iterator<Item = Key<'a>> {
        let anywhere = OsStr::new("");
        let file_name = member.path().file_name().unwrap_or_default();
        let is_subject = member.is_subject;
        let part_name = || Some(member.declared.type_name().unwrap_or_default());
        let (scope, name) = match self {
            Self::SettingsName => {
                (anywhere, (is_subject && member.is_named).then_some(&*member.name))
            }
            Self::JsonFile => (place, member.is_json().then_some("")),
            Self::PartOfFile => (
                place,
                part_name().filter(|_| !member.is_json() && (is_subject || member.is_messages())),
            ),
            Self::Text => {
                (OsStr::new(member.file.text()), part_name().filter(|_| member.is_alone()))
            }
            Self::FileNameAndType => (file_name, member.type_name().filter(|_| is_subject)),
            Self::Type | Self::AnyType => (anywhere, member.type_name()),
            Self::OnlySubject => (place, member.is_alone().then_some("")),
            Self::TypeInFile => (place, member.type_name()),
            Self::AliasInFile => (place, None),
            Self::Alias => (anywhere, None),
            Self::ShortNameInFile => (place, member.short_name()),
            Self::FileNameAndShortName => (file_name, member.short_name().filter(|_| is_subject)),
            Self::GuessedName => {
                (anywhere, (is_subject || member.is_messages()).then_some(&*member.name))
            }
            Self::Protocol => (
                anywhere,
                member.file.declarations.protocol_name().filter(|_| member.is_messages()),
            ),
        };
        let aliases =
            if matches!(self, Self::AliasInFile | Self::Alias) { member.own_names() } else { &[] };
        name.into_iter()
            .chain(aliases.iter().map(String::as_str))
            .map(move |name| (member.is_messages(), scope, name))
    }

    /// For two members that share a key.
    pub(super) fn admits(self, old: &Placed<'_>, new: &Placed<'_>) -> bool {
        let is_moved = old.place != new.place;
        let (old, new) = (old.member, new.member);
        match self {
            // The files of a subject's versions are told apart by their numbers.
            Self::SettingsName => {
                !is_moved || old.number().zip(new.number()).is_none_or(|(old, new)| old == new)
            }
            Self::Type => old.is_subject && (new.is_subject || is_moved),
            Self::GuessedName => old.file.has_settings_of(&new.file),
            // Two types may claim one old name, and still be two.
            Self::AliasInFile | Self::Alias => {
                let claims = |one: &Member, other: &Member| {
                    other
                        .type_name()
                        .is_some_and(|name| one.own_names()[1..].iter().any(|alias| alias == name))
                };
                claims(new, old) || claims(old, new)
            }
            Self::JsonFile
            | Self::PartOfFile
            | Self::Text
            | Self::FileNameAndType
            | Self::OnlySubject
            | Self::TypeInFile
            | Self::ShortNameInFile
            | Self::AnyType
            | Self::FileNameAndShortName
            | Self::Protocol => true,
        }
    }
}
