//! The core's advice, in terms of the panes and controls of each view.

use avrovet_core::Hint;

/// For the views with a pane of referenced schemas. Each text takes the place of the core's own in its sentence.
pub(crate) fn with_references(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::ShareType => "Define it here, or put its definition under “Referenced schemas”.",
        Hint::UnwrapResponse(_) | Hint::Unescape => "Unwrap it, so that the schema stands alone.",
        Hint::ShareImport => "Drop that file on “Referenced schemas”.",
        Hint::ReadAsUnion => "it could also be one union (see “Read the array as”)",
        Hint::UseReaderAliases => "set “Aliases” to “Reader's”",
        _ => return None,
    };
    Some(text.into())
}

pub(crate) fn for_folder(hint: Hint) -> Option<String> {
    match hint {
        Hint::ShareType => {
            Some("Define it here, or open a folder that also has the file which does.".into())
        }
        Hint::ShareImport => {
            Some("Correct the path, or open a folder that also has that file.".into())
        }
        _ => with_references(hint),
    }
}

pub(crate) fn for_data(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::PlainJson => "the JSON style “Plain”",
        Hint::Sequence => "switch on “Several messages”",
        Hint::Framing(framing) => return Some(format!("“Framing” set to {framing}")),
        Hint::GiveWriterSchema => "put the writer's under “Writer schema”",
        _ => return with_references(hint),
    };
    Some(text.into())
}
