//! Rules about a subject as a whole: its history, its registry and its accepted breaks.

use super::Example::*;
use super::Mark::*;
use super::rules;

rules! { HISTORY_RULES:
    SCHEMA_REMOVED = "schema-removed", Medium, "A released schema is no longer there.",
        "Its data stays in the topic, and its subject in the registry. Check that no producer or consumer is still built from it.", None;

    KEY_CHANGED = "key-changed", High, "The schema of a message key changes.",
        "Any change, even of a doc, gets a new id from the registry, and Confluent's serializers put that id into the key's bytes. The same key then goes to another partition, so order is lost, and compaction and joins no longer match it with its older records. A subject is a key if its name or its file's stem ends in `-key`.", None;

    RELEASED_NAME_REUSED = "released-name-reused", High, "A file defines anew a type that another subject has released.",
        "`order-v2.avsc` beside `order-v1.avsc` is a new subject, which the registry compares with nothing. If both are written to one topic, consumers meet both. The finding says what a check against the released type gives, and is low if that passes.", None;

    COPIES_DIFFER = "copies-differ", High, "A change makes two copies of one type differ.",
        "Two files define the same full name. Maven and Gradle keep one generated class for both, so the code of one file gets the other's fields or symbols. Change each copy, or define the type in one file.", None;

    RELEASED_VERSION_EDITED = "released-version-edited", High,
    "The file of a released version is edited or deleted.",
    "With `versions` in `avrovet.toml`, each file is one version. Data was written with the released text, and a later check would no longer see that. Undo the edit, and put the change into a new version's file. The finding is medium if the file is deleted, or only its docs change.",
    None;

    MENDED = "mended", Low,
    "A break in the baseline file is gone.",
    "Write the baseline again, so that the break cannot come back unnoticed.",
    None;

    UNDECODABLE_DATA = "undecodable-data", Critical,
    "Stored data does not decode with its own writer's schema.",
    "A file is damaged or past a limit, or a message is no Avro, or names a schema that the registry lacks. The scan has gone on, but nothing is known of those records, so the check cannot pass. An acceptance holds only while their number and the first of them stay the same.",
    None;

    MISREAD_VALUE = "misread-value", High [Harm],
    "A library reads some stored values wrongly, with any schema.",
    "avsc reads a `long` below -2^52 as a positive number. No change of schema brings this, so only a scan of stored data reports it.",
    None;

    UNMATCHED_PATTERN = "unmatched-pattern", Medium, "A pattern in `avrovet.toml` matches no schema.",
        "The files that an `include` was meant for are not checked, and those that an `[[override]]` was meant for are checked under other settings. For an `exclude` the finding is low. For `versions` it is a gap and blocks a check, since the versions that it was meant for are not compared.", None;

    STALE_ACCEPTANCE = "stale-acceptance", Low, "An accepted break matches no finding.",
        "The break has been released or undone. Remove the entry from `avrovet.toml`, so that it cannot excuse a later change.", None;

    REGISTRY_REFUSES = "registry-refuses", Critical [Registry], "The registry would refuse the schema for a reason outside Avro's rules.",
        "The subject may be read-only or set to `IMPORT`, its history may hold another schema type, or the schema may use a reserved field name. The message says which.", None;

    REGISTRY_DISAGREES = "registry-disagrees", High [Harm, Registry], "A live registry was asked, and its answer differs from the prediction.",
        "The server decides what can be registered, so an unforeseen refusal is critical. Karapace and Redpanda have rules of their own, and a server can have settings that its API does not show.", None;
}
