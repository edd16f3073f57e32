//! What a file's path says of it, where each version of a subject has its own file.

#[derive(Clone, Debug)]
pub(crate) struct FileVersion {
    /// It stands for the file's stem when the subject is named.
    pub(crate) subject: String,
    /// As it is written.
    pub(crate) label: String,
    pub(crate) number: VersionNumber,
}

/// 2 comes before 10, and 1.9 before 1.10. Each part is its length and its digits, so none is too large.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct VersionNumber(Vec<(usize, String)>);

impl FileVersion {
    pub(crate) fn new(subject: &str, label: &str) -> Self {
        let parts = label.split(['.', '/', '_', '-']).map(|part| part.trim_start_matches('0'));
        let number = VersionNumber(parts.map(|digits| (digits.len(), digits.into())).collect());
        Self { subject: subject.into(), label: label.into(), number }
    }
}
