//! What could not be seen or decided. Each becomes a finding that blocks.

use super::{Advice, Finding, Key, Rule, advice, rules};
use crate::error::Error;
use crate::hint::{Hint, hinted};
use crate::source::{Source, Span};

/// Something that a verdict depends on, and that is not known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Gap {
    /// A released version that cannot be parsed, with no version before it to compare with.
    UnparsedVersion(FaultyVersion),
    /// A released version that lacks a type or an import.
    IncompleteVersion(FaultyVersion),
    /// A released version takes types from this file as it is now, since its released text is not known.
    StandIn(Source),
    /// Only versioned files have a history here, and the subject's file is none.
    Unversioned,
    /// Git ignores the subject's file, and so has no past for it.
    Ignored,
    /// The registry has no subject of this name, and none named after the schema.
    UnknownSubject(String),
    /// A protocol's messages, against a source that keeps only schemas.
    Messages,
    /// A history was saved under this mode, which is none that avrovet knows.
    UnknownMode(String),
    /// The array in this file is a list of versions as well as one union.
    AmbiguousArray(Source),
    /// The registry has this setting for the subject, which is not modelled.
    UnmodelledSetting(String),
    /// The credentials may not read whether the subject is read-only.
    UnknownAccessMode,
    /// The server was to confirm the prediction, and could not, for this reason.
    Unconfirmed(&'static str),
    /// The server refuses a schema against which no finding blocks. This is what it says, after a colon.
    Refused(String),
    /// A submodule whose files cannot be listed.
    UnlistedSubmodule(String),
    /// A link to a folder of schemas outside the repository.
    OutsideRepository(String),
    /// A schema file that a run has met, and then neither judged nor left out.
    Unaccounted(String),
}

/// A version that is no schema as it stands.
#[derive(Clone, Debug)]
pub struct FaultyVersion {
    /// What findings would call the version.
    pub label: String,
    /// Its text.
    pub file: Source,
    /// What is wrong with it, and where.
    pub fault: String,
}

impl FaultyVersion {
    /// `error` is what parsing it gave.
    pub fn new(label: impl Into<String>, file: &Source, error: &Error) -> Self {
        let first = error.findings().first();
        let fault = first.map_or_else(
            || error.to_string(),
            |fault| format!("{}: {}", fault.location, fault.message),
        );
        Self { label: label.into(), file: file.clone(), fault }
    }
}

/// The schema that a gap leaves in doubt.
pub(crate) struct Doubted {
    pub(crate) span: Span,
    pub(crate) path: String,
    /// All of it, so that accepting the gap excuses no later change.
    pub(crate) text: String,
}

impl Gap {
    /// Whether the subject may have a version that was not compared.
    pub(crate) fn hides_versions(&self) -> bool {
        !self.is_about_registering() && !matches!(self, Self::UnknownMode(_))
    }

    /// Such a gap does not matter to a schema that is already registered.
    pub(crate) fn is_about_registering(&self) -> bool {
        matches!(
            self,
            Self::UnmodelledSetting(_)
                | Self::UnknownAccessMode
                | Self::Unconfirmed(_)
                | Self::Refused(_)
        )
    }

    pub(crate) fn finding(&self, subject: &str, doubted: impl FnOnce() -> Doubted) -> Finding {
        let (rule, advice) = self.describe(subject);
        let in_file = |file: &Source, fact: &str| (file.span(0..0), String::new(), fact.to_owned());
        let (span, path, fact) = match self {
            Self::StandIn(file) | Self::AmbiguousArray(file) => in_file(file, file.text()),
            Self::UnlistedSubmodule(name)
            | Self::OutsideRepository(name)
            | Self::Unaccounted(name) => in_file(&Source::generated(name, ""), name),
            _ => {
                let Doubted { span, path, text } = doubted();
                let fact = match self {
                    Self::UnparsedVersion(version) | Self::IncompleteVersion(version) => {
                        version.file.text().into()
                    }
                    Self::UnknownMode(setting) | Self::UnmodelledSetting(setting) => {
                        setting.clone()
                    }
                    Self::UnknownAccessMode => "mode".into(),
                    _ => text,
                };
                (span, path, fact)
            }
        };
        // A checkout on Windows has the same files.
        Finding::new(rule, Key::new(rule, None, &[&fact.replace("\r\n", "\n")]), span, path, advice)
    }

    /// For a job that gives no verdict.
    pub(crate) fn remark(&self, subject: &str) -> String {
        match self {
            Self::UnparsedVersion(version) | Self::IncompleteVersion(version) => {
                format!("Version {} is not listed: {}.", version.label, version.fault)
            }
            Self::StandIn(file) => {
                format!("Every version takes types from {} as it is now.", file.name())
            }
            _ => format!("The list may be incomplete: {}.", self.describe(subject).1.message),
        }
    }

    #[expect(clippy::too_many_lines, reason = "it is a table, with one row for each gap")]
    fn describe(&self, subject: &str) -> (&'static Rule, Advice) {
        const COMPARE_BY_HAND: &str = "If data was written with it, check the proposal against a mended copy of that version. Then accept this finding.";
        match self {
            Self::UnparsedVersion(FaultyVersion { label, fault, .. }) => (
                &rules::UNREAD_VERSION,
                advice(
                    format!(
                        "`{subject}` is not checked against version {label}, which cannot be parsed and has no version before it: {fault}"
                    ),
                    COMPARE_BY_HAND,
                ),
            ),
            Self::IncompleteVersion(FaultyVersion { label, fault, .. }) => (
                &rules::UNREAD_VERSION,
                advice(
                    format!(
                        "`{subject}` is not checked against version {label}, which lacks a type: {fault}"
                    ),
                    hinted(
                        "Producers may have had that type from elsewhere. ",
                        Hint::GiveReleasedTypes,
                    ) + " If no data was written with that version, accept this finding.",
                ),
            ),
            Self::StandIn(file) => (
                &rules::UNSEEN_SHARED_TYPE,
                advice(
                    format!(
                        "both sides take types from {} as it is now, so a change to that file is not checked",
                        file.name()
                    ),
                    hinted(
                        hinted("", Hint::GiveReleasedTypes) + " If the file has not changed, ",
                        Hint::VouchForTypes,
                    ),
                ),
            ),
            Self::Unversioned => (
                &rules::UNKNOWN_HISTORY,
                advice(
                    format!(
                        "`{subject}` is not checked against any version, since its file matches no pattern in `versions`"
                    ),
                    hinted(
                        "Name the file as a pattern says, `exclude` it, or ",
                        Hint::NameReleased,
                    ),
                ),
            ),
            Self::Ignored => (
                &rules::UNKNOWN_HISTORY,
                advice(
                    format!(
                        "`{subject}` is not checked against any version, since git ignores its file"
                    ),
                    hinted("Check the file that it is made from, or ", Hint::NameReleased),
                ),
            ),
            Self::UnknownSubject(name) => (
                &rules::UNKNOWN_HISTORY,
                advice(
                    format!(
                        "`{subject}` is not checked against its registered versions, since the registry has no subject `{subject}` or `{name}`"
                    ),
                    Hint::NameSubject,
                ),
            ),
            Self::Messages => (
                &rules::UNKNOWN_HISTORY,
                advice(
                    format!(
                        "the messages of `{subject}` are not checked, since a registry holds no protocol"
                    ),
                    hinted("Check them against the released file, or ", Hint::ChooseType),
                ),
            ),
            Self::UnknownMode(mode) => (
                &rules::UNKNOWN_HISTORY,
                advice(
                    format!(
                        "the history of `{subject}` was saved under {mode}, which is no mode that avrovet knows"
                    ),
                    "Correct `compatibilityLevel` in the history, or remove it.",
                ),
            ),
            Self::AmbiguousArray(file) => (
                &rules::UNKNOWN_HISTORY,
                advice(
                    format!(
                        "the array in {} was read as versions, but it could as well be one version that is a union",
                        file.name()
                    ),
                    Hint::ChooseArrayReading,
                ),
            ),
            Self::UnmodelledSetting(setting) => (
                &rules::UNKNOWN_REGISTRY_SETTING,
                advice(
                    format!(
                        "`{subject}` has {setting}, which avrovet does not model, so the registry may refuse it"
                    ),
                    Hint::Confirm,
                ),
            ),
            Self::UnknownAccessMode => (
                &rules::UNKNOWN_REGISTRY_SETTING,
                advice(
                    format!(
                        "these credentials may not read whether `{subject}` is READONLY, so the registry may refuse it"
                    ),
                    hinted("Let them read the subject's mode. ", Hint::Confirm),
                ),
            ),
            Self::Unconfirmed(reason) => (
                &rules::UNKNOWN_REGISTRY_SETTING,
                advice(
                    format!("the server has not confirmed `{subject}`: {reason}"),
                    "Check without asking the server, to rely on the prediction.",
                ),
            ),
            Self::Refused(said) => (
                &rules::UNKNOWN_REGISTRY_SETTING,
                advice(
                    format!(
                        "the server refuses `{subject}`, though no other finding blocks it{said}"
                    ),
                    "Check under the registry's own mode, or have that mode changed before you register.",
                ),
            ),
            Self::UnlistedSubmodule(name) => (
                &rules::UNSEEN_FILES,
                advice(
                    format!(
                        "the schemas in the submodule {name} are not checked, since git cannot list its files"
                    ),
                    "Run `git submodule update --init --recursive`, or `exclude` it in avrovet.toml.",
                ),
            ),
            Self::OutsideRepository(name) => (
                &rules::UNSEEN_FILES,
                advice(
                    format!(
                        "the schemas in {name} are not checked, since that link leaves the repository and git has no released text for them"
                    ),
                    "Check them in their own repository, and `exclude` the link in avrovet.toml.",
                ),
            ),
            Self::Unaccounted(name) => (
                &rules::UNSEEN_FILES,
                advice(
                    format!("{name} was found, and is not checked"),
                    "Check that file on its own, and report this as a fault of avrovet.",
                ),
            ),
        }
    }
}
