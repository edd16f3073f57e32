//! Rules for what could not be checked. Their findings block under any policy, until they are accepted.

use super::Example::*;
use super::Mark::*;
use super::rules;

rules! { GAP_RULES:
    UNREAD_VERSION = "unread-version", High,
    "A released version cannot be read, so the proposal is not checked against it.",
    "The version lacks a type or an import, or it is no valid schema and has no version before it. Data may have been written with it all the same. Give the missing type, or check against a mended copy and accept the finding.",
    None;

    UNSEEN_SHARED_TYPE = "unseen-shared-type", High,
    "A released version takes a type from a file as it is now.",
    "Both sides of the change then have the same copy of that type, so a break in it cannot show. Give the released copy. If the file has not changed, give the file itself. An acceptance holds until the file's text changes.",
    None;

    UNKNOWN_HISTORY = "unknown-history", High,
    "It is not known which versions of a subject are released.",
    "Its file matches no pattern in `versions` or is ignored by git, the registry has no subject of its name, it is a protocol's messages, or a history file can be read in two ways. The message says which, and what to give.",
    None;

    UNKNOWN_REGISTRY_SETTING = "unknown-registry-setting", High [Registry],
    "The registry's answer depends on a setting that avrovet cannot read or does not model.",
    "The compatibility policy `LOGICAL` is one. Have the server confirm the prediction, or accept the finding.",
    None;

    UNSEEN_FILES = "unseen-files", High,
    "Schema files that were asked for are not checked.",
    "They are in a submodule that is not checked out, or behind a link that leaves the repository. Make them available, or `exclude` them.",
    None;

    UNREAD_DATA = "unread-data", High,
    "Some of the stored data was not read.",
    "It may be sound, but nothing is known of it. It is a file that cannot be opened or is compressed as a whole, a record past one of avrovet's limits, or offsets of a topic that the scan could not reach. The message says which.",
    None;

    UNCHECKED_CONSUMER = "unchecked-consumer", High,
    "A declared consumer is not checked.",
    "Its schema cannot be read, its version or its subject does not exist, or `uses` names a field that its schema lacks. Correct its `[[consumer]]` entry, or remove the entry if the consumer is gone.",
    None;

    UNJUDGED_DEFAULT = "unjudged-default", High,
    "A default that consumers need is too large to judge.",
    "With the defaults of its own fields filled in, it is past a limit. So it is not known whether consumers can read the data that lacks the field. Give the field a smaller default, such as `null`.",
    None;

    UNREAD_SUBJECT = "unread-subject", Critical,
    "An audit could not read a subject.",
    "Nothing is known of its history. The other subjects are still reported, and the exit status is 2.",
    None;
}
