//! The core's advice, in terms of the page's panes and controls.

use avrovet_core::Hint;

/// Each text takes the place of the core's own in its sentence.
pub(crate) fn wording(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::ShareType => "Define it here, or put its definition under “Referenced schemas”.",
        Hint::ReadAsProtocol => "The page reads schemas only. Use one of its `types` on its own.",
        Hint::ReadAsUnion => "it could also be one union (see “Read the array as”)",
        Hint::UseReaderAliases => "set “Aliases” to “Reader's”",
        Hint::PlainJson => "the JSON style “Plain”",
        Hint::Sequence => "switch on “Several messages”",
        Hint::Framing(framing) => return Some(format!("“Framing” set to {framing}")),
        Hint::GiveWriterSchema => "put the writer's under “Writer schema”",
        _ => return None,
    };
    Some(text.into())
}
