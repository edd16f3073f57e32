//! What a path says of its file.

use std::path::Path;

/// What messages call a file: with `/` on every system, and `<stdin>` for `-`.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".into()
    } else {
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// In any case of letters.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether a file in a folder is taken for a schema under any settings.
pub fn is_schema_path(path: &Path) -> bool {
    has_extension(path, "avsc") || is_idl_or_protocol(path)
}

/// Whether a file is IDL or a protocol, and so may hold several schemas.
pub fn is_idl_or_protocol(path: &Path) -> bool {
    has_extension(path, "avdl") || has_extension(path, "avpr")
}
