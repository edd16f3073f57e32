//! Texts, places in them, JSON that keeps its positions, and edits.

mod content;
mod declaration;
mod documents;
pub(crate) mod edit;
mod json;
mod limit;
mod lines;
mod response;
pub(crate) mod syntax;
pub(crate) mod words;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use compact_str::CompactString;

pub(crate) use declaration::{DeclarationKind, DeclarationWriter};
pub(crate) use json::{Json, JsonError, JsonKind, Node, SyntaxError, quote};
pub(crate) use limit::LimitPassed;
pub(crate) use lines::Position;
pub(crate) use syntax::Syntax;
pub use words::{printable, without_workflow_commands};

use content::Content;
use declaration::Declaration;
use lines::LineIndex;

/// A text and the name by which findings refer to it. Cloning is cheap.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: String,
    content: Content,
    /// The byte order marks that stood before it.
    marks: usize,
    origin: Origin,
    /// That of the file. A declaration of IDL is JSON, but its advice is not.
    syntax: Syntax,
    json: OnceLock<Result<Json, JsonError>>,
    lines: OnceLock<LineIndex>,
    /// The full names that it defines, once it is known to be a schema that needs no other file.
    defined: OnceLock<Arc<[CompactString]>>,
}

impl Text {
    fn new(name: String, text: Arc<String>, origin: Origin) -> Self {
        Self::holding(name, Content::Whole(text), origin)
    }

    fn holding(name: String, content: Content, origin: Origin) -> Self {
        Self {
            name,
            content,
            defined: OnceLock::new(),
            marks: 0,
            origin,
            syntax: Syntax::Json,
            json: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }
}

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone)]
enum Origin {
    File,
    Generated,
    /// A file that could not be made into JSON.
    Unreadable(Box<SyntaxError>),
    /// A stretch of another text, from this offset.
    Slice(Source, usize),
    /// The content of the JSON string at this offset of another text.
    Quoted(Source, usize),
    Declared(Arc<Declaration>),
}

impl Source {
    /// The text of the file `name`. A leading byte order mark is no part of [`Self::text`], and
    /// counts for no column.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::unmarked(name.into(), text.into(), Origin::File)
    }

    /// A schema that was derived from the file `name`, as from a container. Findings give no line for it,
    /// and no fix edits it.
    pub fn generated(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::unmarked(name.into(), text.into(), Origin::Generated)
    }

    /// A file that yields no schema, such as one that is not UTF-8. Reviewing it gives one
    /// finding, at these bytes of `text`.
    pub fn unreadable(
        name: impl Into<String>,
        text: impl Into<String>,
        bytes: Range<usize>,
        message: impl Into<String>,
        action: impl Into<String>,
    ) -> Self {
        let text = text.into();
        let range = text.floor_char_boundary(bytes.start)
            ..text.floor_char_boundary(bytes.end.max(bytes.start));
        Self::with_origin(
            name.into(),
            text,
            Origin::Unreadable(Box::new(SyntaxError {
                range,
                message: message.into(),
                action: action.into().into(),
            })),
        )
    }

    /// The same file, as one that yields no schema for this reason.
    pub(crate) fn as_unreadable(&self, error: SyntaxError) -> Self {
        let origin = Origin::Unreadable(Box::new(error));
        Self(Arc::new(Text::holding(self.name().into(), self.0.content.shared(), origin)))
    }

    /// The same file, taken for IDL.
    pub(crate) fn as_idl(&self) -> Self {
        Self(Arc::new(Text { syntax: Syntax::Idl, ..self.unparsed_on(self) }))
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.0.syntax
    }

    fn unmarked(name: String, mut text: String, origin: Origin) -> Self {
        let marks = text.chars().take_while(|character| *character == BYTE_ORDER_MARK).count();
        text.drain(..marks * BYTE_ORDER_MARK.len_utf8());
        Self(Arc::new(Text { marks, ..Text::new(name, Arc::new(text), origin) }))
    }

    fn with_origin(name: String, text: String, origin: Origin) -> Self {
        Self(Arc::new(Text::new(name, Arc::new(text), origin)))
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        self.0.content.text()
    }

    /// Whether the text is JSON, as Avro's parser reads it.
    pub fn is_json(&self) -> bool {
        self.0.json.get().map_or_else(|| self.unparsed().json().is_ok(), Result::is_ok)
    }

    /// The text as it was given, with its byte order mark if it had one.
    pub fn whole_text(&self) -> String {
        String::from(BYTE_ORDER_MARK).repeat(self.0.marks) + self.text()
    }

    /// The same file after these edits, which must not overlap.
    pub(crate) fn edited<'a>(&self, edits: impl IntoIterator<Item = &'a edit::Edit>) -> Self {
        let text = Arc::new(edit::apply(self.text(), edits));
        Self(Arc::new(Text {
            marks: self.0.marks,
            ..Text::new(self.name().into(), text, Origin::File)
        }))
    }

    /// A part of this text as a text of its own, whose findings still point into this one.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let origin = Origin::Slice(self.clone(), range.start);
        Self::with_origin(self.name().into(), self.text()[range].into(), origin)
    }

    /// Like [`Self::slice`], for the content of a JSON string.
    pub(crate) fn unquote(&self, string: Node<'_>) -> Self {
        let origin = Origin::Quoted(self.clone(), string.range().start + 1);
        Self::with_origin(self.name().into(), string.as_str().unwrap_or_default().into(), origin)
    }

    /// Saves memory: if `other` has the same text, as most released files do, both keep one copy.
    #[must_use]
    pub fn sharing_text_with(self, other: &Self) -> Self {
        if self.text() == other.text() { self.on_text_of(other) } else { self }
    }

    /// The same text, without what has been parsed of it.
    pub(crate) fn unparsed(&self) -> Self {
        self.on_text_of(self)
    }

    /// The same file, held as little more than what differs from this newer version of it.
    pub(crate) fn packed_beside(&self, newer: &Self) -> Self {
        let content = self.0.content.packed_beside(&newer.0.content);
        Self(Arc::new(Text { content, ..self.unparsed_on(self) }))
    }

    /// A packed text gives a copy, so that it is unpacked only for as long as its schema lives.
    pub(crate) fn for_parsing(&self) -> Self {
        match self.0.content {
            Content::Whole(_) => self.clone(),
            Content::Packed(..) => self.unparsed(),
        }
    }

    /// For one look at its JSON, which is then kept only if it already was.
    pub(crate) fn for_a_look(&self) -> Self {
        if self.0.json.get().is_none() && self.is_editable() {
            self.unparsed()
        } else {
            self.clone()
        }
    }

    pub(crate) fn known_definitions(&self) -> Option<&[CompactString]> {
        self.0.defined.get().map(AsRef::as_ref)
    }

    pub(crate) fn note_definitions(&self, full_names: &Arc<[CompactString]>) {
        self.0.defined.get_or_init(|| Arc::clone(full_names));
    }

    fn on_text_of(&self, twin: &Self) -> Self {
        Self(Arc::new(self.unparsed_on(twin)))
    }

    fn unparsed_on(&self, twin: &Self) -> Text {
        let text =
            Text::holding(self.0.name.clone(), twin.0.content.shared(), self.0.origin.clone());
        Text { marks: self.0.marks, syntax: self.0.syntax, ..text }
    }

    pub(crate) fn is_editable(&self) -> bool {
        matches!(self.0.origin, Origin::File)
    }

    /// Whether its text is that of a file, so that a place in it means the same for each subject.
    pub(crate) fn is_file(&self) -> bool {
        self.is_editable() || self.is_unreadable()
    }

    pub(crate) fn is_unreadable(&self) -> bool {
        matches!(self.0.origin, Origin::Unreadable(_))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The same for two sources exactly if one [is](Self::is) the other.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn json(&self) -> Result<&Json, &JsonError> {
        let parse = || match &self.0.origin {
            Origin::Unreadable(error) => Err(JsonError::Syntax(error.clone())),
            _ => Json::parse(Arc::clone(self.0.content.text())),
        };
        self.0.json.get_or_init(parse).as_ref()
    }

    /// A value of this text, which a schema has already been parsed from.
    pub(crate) fn node(&self, index: u32) -> Node<'_> {
        static NOTHING: LazyLock<Json> = LazyLock::new(Json::null);
        self.json().map_or_else(|_| NOTHING.root(), |json| json.node(index))
    }

    /// For a declaration, the place in its file.
    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        match &self.0.origin {
            Origin::Declared(declaration) => declaration.span(range),
            _ => Span { source: self.clone(), range },
        }
    }

    /// For a range that a caller gives, which may lie outside the text.
    pub(crate) fn checked_span(&self, range: Range<usize>) -> Span {
        self.span(if self.text().get(range.clone()).is_some() { range } else { 0..0 })
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        self.0.lines.get_or_init(|| LineIndex::new(self.text())).position(self.text(), offset)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// A range of bytes in a text.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) source: Source,
    pub(crate) range: Range<usize>,
}

impl Span {
    /// The same place in the file that the user has, or `None` if the text was generated.
    pub(crate) fn in_file(&self) -> Option<Self> {
        let Range { start, end } = self.range;
        match &self.source.0.origin {
            Origin::File | Origin::Unreadable(_) => Some(self.clone()),
            Origin::Generated | Origin::Declared(_) => None,
            Origin::Slice(host, offset) => host.span(offset + start..offset + end).in_file(),
            Origin::Quoted(host, offset) => {
                let escaped = |plain| offset + json::escaped_offset(&host.text()[*offset..], plain);
                host.span(escaped(start)..escaped(end)).in_file()
            }
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.source.name())?;
        let Some(span) = self.in_file() else { return Ok(()) };
        let Position { line, column } = span.source.position(span.range.start);
        write!(formatter, ":{line}:{column}")
    }
}
