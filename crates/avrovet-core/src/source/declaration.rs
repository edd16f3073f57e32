//! One declaration of an IDL file or a protocol, as JSON that knows where it is in that file.

use std::ops::Range;
use std::sync::Arc;

use super::edit::Edit;
use super::{Node, Origin, Source, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclarationKind {
    Type,
    Message,
    /// The list of a protocol's messages.
    Protocol,
}

pub(super) struct Declaration {
    file: Source,
    kind: DeclarationKind,
    /// The one in force around it.
    namespace: String,
    /// In the order of the JSON. Each holds up to the start of the next.
    places: Vec<Place>,
}

struct Place {
    json_start: u32,
    in_file: Range<u32>,
    /// Whether the file has the very same text there.
    is_copy: bool,
}

impl Declaration {
    fn place_at(&self, offset: usize) -> Option<&Place> {
        self.places[..self.places.partition_point(|place| place.json_start as usize <= offset)]
            .last()
    }

    /// Where the file has the same text, if it does.
    fn copied(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let place = self.place_at(range.start).filter(|place| place.is_copy)?;
        let start = place.in_file.start as usize + range.start - place.json_start as usize;
        Some(start..start + range.len()).filter(|copy| copy.end <= place.in_file.end as usize)
    }

    pub(super) fn span(&self, range: Range<usize>) -> super::Span {
        let whole = |place: &Place| place.in_file.start as usize..place.in_file.end as usize;
        let in_file = self.copied(&range).or_else(|| self.place_at(range.start).map(whole));
        self.file.span(in_file.unwrap_or(0..0))
    }
}

/// Writes the JSON of a declaration.
#[derive(Default)]
pub(crate) struct DeclarationWriter {
    json: String,
    places: Vec<Place>,
}

impl DeclarationWriter {
    pub(crate) fn json(&self) -> &str {
        &self.json
    }

    /// Adds punctuation, or a key that nothing points at.
    pub(crate) fn push(&mut self, json: &str) {
        self.json.push_str(json);
    }

    /// Adds a value, or the start of one, that stands for these bytes of the file.
    pub(crate) fn push_from(&mut self, json: &str, in_file: Range<usize>) {
        self.place(json, in_file, false);
    }

    /// Adds a value of a file that is JSON itself.
    pub(crate) fn copy(&mut self, node: Node<'_>) {
        self.place(node.raw(), node.range(), true);
    }

    fn place(&mut self, json: &str, in_file: Range<usize>, is_copy: bool) {
        let in_file = in_file.start as u32..in_file.end as u32;
        self.places.push(Place { json_start: self.json.len() as u32, in_file, is_copy });
        self.json.push_str(json);
    }

    pub(crate) fn finish(self, file: &Source, kind: DeclarationKind, namespace: &str) -> Source {
        let declaration = Declaration {
            file: file.clone(),
            kind,
            namespace: namespace.into(),
            places: self.places,
        };
        let origin = Origin::Declared(Arc::new(declaration));
        let text = Text::new(file.name().into(), Arc::new(self.json), origin);
        Source(Arc::new(Text { syntax: file.syntax(), ..text }))
    }
}

impl Source {
    fn declaration(&self) -> Option<&Declaration> {
        match &self.0.origin {
            Origin::Declared(declaration) => Some(declaration),
            _ => None,
        }
    }

    /// The file that it is a declaration of, or else itself.
    pub(crate) fn file(&self) -> &Self {
        self.declaration().map_or(self, |declaration| &declaration.file)
    }

    /// `None` unless it is a declaration.
    pub(crate) fn declaration_kind(&self) -> Option<DeclarationKind> {
        self.declaration().map(|declaration| declaration.kind)
    }

    /// The namespace in force at its top.
    pub(crate) fn namespace(&self) -> &str {
        self.declaration().map_or("", |declaration| &declaration.namespace)
    }

    /// Whether this is the name of a record that stands for a message or its request. No real type
    /// can end as these do, and they have no namespace.
    pub(crate) fn is_message_record(&self, name: &str) -> bool {
        name.ends_with(')') && self.declaration_kind() == Some(DeclarationKind::Message)
    }

    /// A definition inside this declaration, as a declaration of its own.
    pub(crate) fn inner_declaration(&self, node: Node<'_>, namespace: &str) -> Self {
        let mut writer = DeclarationWriter::default();
        let in_file = self.span(node.range()).range;
        writer.place(node.raw(), in_file, true);
        writer.finish(self.file(), DeclarationKind::Type, namespace)
    }

    /// Edits of this JSON as edits of its [file](Self::file), if that has the same text there.
    pub(crate) fn edits_in_file(&self, edits: Vec<Edit>) -> Option<Vec<Edit>> {
        let Some(declaration) = self.declaration() else { return Some(edits) };
        let in_file = |edit: Edit| Some(Edit { range: declaration.copied(&edit.range)?, ..edit });
        edits.into_iter().map(in_file).collect()
    }
}
