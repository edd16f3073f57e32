//! The libraries' advice, in terms of the panes and controls of each view.

use avrovet_core::Hint;

/// For the views with a pane of referenced schemas. Each text takes the place of the core's own in its sentence.
pub(crate) fn with_references(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::ShareType => "Define it here, or put its definition under “Referenced schemas”.",
        Hint::UnwrapResponse(_) | Hint::Unescape => "Unwrap it, so that the schema stands alone.",
        Hint::ShareImport => "Drop that file on “Referenced schemas”.",
        Hint::GiveReleasedTypes => "Put the released text under “Released copies”.",
        Hint::VouchForTypes => "press “They have not changed” there.",
        Hint::ChooseType => "choose the one that is registered under “Type”.",
        Hint::ChooseArrayReading => "Say which under “Read the array as”.",
        Hint::ReadAsUnion => "it could also be one union (see “Read the array as”)",
        Hint::UseReaderAliases => "set “Aliases” to “Reader's”",
        _ => return None,
    };
    Some(text.into())
}

pub(crate) fn for_folder(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::ShareType => "Define it here, or open a folder that also has the file which does.",
        Hint::ShareImport => "Correct the path, or open a folder that also has that file.",
        Hint::GiveReleasedTypes => "Open an old folder that has its released copy.",
        Hint::VouchForTypes => "that is the file itself.",
        Hint::NameReleased => "open the released files as the old folder.",
        Hint::UseReaderAliases => "set `aliases = \"reader\"` in avrovet.toml",
        _ => return with_references(hint),
    };
    Some(text.into())
}

pub(crate) fn for_data(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::PlainJson => "the JSON style “Plain”",
        Hint::Sequence => "“Several messages”",
        Hint::Framing(framing) => return Some(format!("“Framing” set to {framing}")),
        Hint::GiveWriterSchema => "put the writer's under “Writer schema”",
        Hint::GiveOlderWriter => {
            "put that under “Writer schema”, and this one under “Reader schema”"
        }
        _ => return with_references(hint),
    };
    Some(text.into())
}

/// What follows the message of an error about files or subjects.
pub(crate) fn advice(hint: Option<avrovet_subjects::Hint>) -> &'static str {
    use avrovet_subjects::Hint;
    match hint {
        Some(Hint::ChooseType(_) | Hint::GiveOneSchema) => "; choose one under “Type”",
        _ => "",
    }
}
