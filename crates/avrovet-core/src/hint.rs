//! Advice that depends on the front end: a flag on the command line, a pane on the page.

use std::fmt;
use std::ops::{Add, AddAssign, Deref, Range};

use crate::data::Framing;
use crate::finding::Safety;

/// A piece of advice that tells the user to do something with the program in front of them.
///
/// Its `Display` is the library's own wording, which names no flag. A [`Wording`] replaces that with
/// a text that takes the same place in the sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// A type is not defined, and may be in another file.
    ShareType,
    /// A file that IDL imports was not found.
    ShareImport,
    /// The text is a registry's response, with the schema under this key.
    UnwrapResponse(&'static str),
    /// The text is a schema inside a JSON string.
    Unescape,
    /// The text is a protocol.
    ReadAsProtocol,
    /// A released version references a version of another subject, which was not given.
    GiveReference,
    /// Both sides of a change take a type from one file.
    GiveReleasedTypes,
    /// A file of shared types may be the same as its released copy.
    VouchForTypes,
    /// A subject's released versions may be elsewhere.
    NameReleased,
    /// A registry may have the subject under another name.
    NameSubject,
    /// Only one type of a protocol may be wanted.
    ChooseType,
    /// An array can be read as versions, or as a union.
    ChooseArrayReading,
    /// The server's own answer would settle it.
    Confirm,
    /// A history holds version numbers in place of schemas.
    SaveVersions,
    /// An array that was read as versions could be one union.
    ReadAsUnion,
    /// Only the alias policy objects to a rename.
    UseReaderAliases,
    /// A live registry disagrees with the prediction.
    MatchRegistry,
    /// A live registry has a setting that is not modelled.
    AskRegistry,
    /// A live registry may be Confluent 7.
    TargetConfluent7,
    /// The name of the plain JSON style.
    PlainJson,
    /// The name of the setting for several messages, back to back.
    Sequence,
    /// The name of the setting for this framing.
    Framing(Framing),
    /// A message does not carry its schema.
    GiveWriterSchema,
    /// A message may have been written with an older version of the schema that was given.
    GiveOlderWriter,
    /// Messages name several schemas, and one was given.
    LookUpWriters,
    /// What applies a fix of this safety.
    ApplyFix(Safety),
    /// Some findings or changes are not listed.
    RaiseLimit,
    /// Some fixes were not checked, and so are not shown.
    FixAll,
    /// Markdown was cut to fit a comment.
    SetLimit,
    /// An id is that of no rule.
    ListRules,
    /// A blocked proposal has a plan.
    ShowPlan,
    /// A step waits until old records are gone.
    ConfirmRetention,
}

/// How a front end words hints. Where it gives `None`, the library's own wording stays.
///
/// ```
/// use avrovet_core::{Hint, Listing, Policy, Report, Source, Subject};
///
/// let review = Subject::new("order", Source::new("order.avsc", r#""Address""#)).validate(&Policy::default())?;
/// let report = Report::new(vec![review], &Listing::default()).worded(|hint| match hint {
///     Hint::ShareType => Some("Add its file to `types/`.".into()),
///     _ => None,
/// });
/// assert_eq!(report.findings()[0].action(), "Add its file to `types/`.");
/// # Ok::<(), avrovet_core::Error>(())
/// ```
pub type Wording = fn(Hint) -> Option<String>;

pub(crate) const OWN_WORDING: Wording = |_| None;

impl Hint {
    /// As this front end says it.
    pub fn worded(self, wording: Wording) -> String {
        wording(self).unwrap_or_else(|| self.to_string())
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ShareType => "Define it here, or add the file that does to the shared types.",
            Self::ShareImport => {
                "Correct the path, or add the folder that has the file to the shared types."
            }
            Self::Unescape => "Unescape it, so that it stands without the outer quotes.",
            Self::UnwrapResponse(key) => {
                return write!(
                    formatter,
                    "Use the content of `{key}` on its own. A history takes such a text as it is."
                );
            }
            Self::ReadAsProtocol => "Name the file `.avpr`, so that its types are read.",
            Self::GiveReference => "Add the registry's answer for that version to the history",
            Self::GiveReleasedTypes => "Give the released side its own copy.",
            Self::VouchForTypes => "that is the file itself.",
            Self::NameReleased => "say where its released versions are.",
            Self::NameSubject => "Name its subject, or say that it is new.",
            Self::ChooseType => "choose the one type that is registered.",
            Self::ChooseArrayReading => "Say whether the array holds versions or a union.",
            Self::Confirm => "Have the server confirm the prediction.",
            Self::SaveVersions => "give the versions themselves",
            Self::ReadAsUnion => "it could also be one union",
            Self::UseReaderAliases => "check with the alias policy `reader`",
            Self::MatchRegistry => "Check that the target and the mode match it.",
            Self::AskRegistry => "only the server itself can tell.",
            Self::TargetConfluent7 => "For Confluent 7, use the target `confluent-7`.",
            Self::PlainJson => "plain JSON",
            Self::Sequence => "a sequence",
            Self::Framing(framing) => return write!(formatter, "the framing `{framing}`"),
            Self::GiveWriterSchema => "give the writer's schema",
            Self::GiveOlderWriter => "give that as the writer's, and this one as the reader's",
            Self::LookUpWriters => {
                "take the messages of one id at a time, each with its own schema"
            }
            Self::ApplyFix(Safety::Safe) => "it is safe to apply",
            Self::ApplyFix(Safety::Guess) => "Read it before you apply it",
            Self::RaiseLimit => "raise the limit to see more",
            Self::FixAll => "Fixing the schema as a whole makes those too.",
            Self::SetLimit => "With a limit on rows, nothing is cut for size.",
            Self::ListRules => "the manual lists them all",
            Self::ShowPlan => "a plan gives the steps",
            Self::ConfirmRetention => {
                "A scan of the topic for this step then finds no older writer."
            }
        })
    }
}

/// A text that remembers which of its parts are hints. It is built with `+`.
#[derive(Clone, Debug, Default)]
pub(crate) struct HintedText {
    text: String,
    hints: Vec<(Range<usize>, Hint)>,
}

impl HintedText {
    pub(crate) fn reword(&mut self, wording: Wording) {
        if self.hints.is_empty() {
            return;
        }
        let mut text = String::new();
        let mut copied = 0;
        for (range, hint) in &mut self.hints {
            text += &self.text[copied..range.start];
            copied = range.end;
            let start = text.len();
            text += &hint.worded(wording);
            *range = start..text.len();
        }
        self.text = text + &self.text[copied..];
    }

    pub(crate) fn hints(&self) -> impl Iterator<Item = Hint> {
        self.hints.iter().map(|(_, hint)| *hint)
    }
}

impl From<String> for HintedText {
    fn from(text: String) -> Self {
        Self { text, hints: Vec::new() }
    }
}

impl From<&str> for HintedText {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<Hint> for HintedText {
    fn from(hint: Hint) -> Self {
        let text = hint.to_string();
        Self { hints: vec![(0..text.len(), hint)], text }
    }
}

impl<T: Into<Self>> AddAssign<T> for HintedText {
    fn add_assign(&mut self, more: T) {
        let more = more.into();
        let offset = self.text.len();
        for (range, hint) in more.hints {
            self.hints.push((offset + range.start..offset + range.end, hint));
        }
        self.text += &more.text;
    }
}

impl<T: Into<Self>> Add<T> for HintedText {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self += more;
        self
    }
}

impl Deref for HintedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for HintedText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl serde::Serialize for HintedText {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

/// `before`, and then the hint.
pub(crate) fn hinted(before: impl Into<HintedText>, hint: Hint) -> HintedText {
    before.into() + hint
}
