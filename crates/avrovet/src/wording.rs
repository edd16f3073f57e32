//! The libraries' advice, in terms of this command's flags.

use avrovet_core::Safety;

/// Each text takes the place of the library's own in its sentence.
pub fn of_core(hint: avrovet_core::Hint) -> Option<String> {
    use avrovet_core::Hint;
    let text = match hint {
        Hint::ShareType => "Define it here, or give the file that does with `--ref`.",
        Hint::ShareImport => "Correct the path, or name the folder that has the file with `--ref`.",
        Hint::Unescape => {
            "Unescape it, as with `jq -r .`, so that it stands without the outer quotes."
        }
        Hint::FixAll => "`avrovet fix` makes those too.",
        Hint::UnwrapResponse(key) => {
            return Some(format!(
                "Save the content of `{key}` on its own, as with `jq -r .{key}`. `--history` takes such a file as it is."
            ));
        }
        Hint::GiveReference => {
            "Add the registry's answer for that version to the history, give it with `--old-ref`, or save the history with `avrovet pull`"
        }
        Hint::GiveReleasedTypes => "Give its released copy with `--old-ref`.",
        Hint::VouchForTypes => "that is the file itself.",
        Hint::NameReleased => "say where its released versions are, as with `--git REV`.",
        Hint::NameSubject => {
            "Name its subject with `--subject`, or pass `--allow-new-subjects` if it is new."
        }
        Hint::ChooseType => "choose the type that is registered with `--type`.",
        Hint::ChooseArrayReading => "Say which with `--arrays versions` or `--arrays union`.",
        Hint::Confirm => "With `--confirm`, the server itself answers.",
        Hint::SaveVersions => "`avrovet pull` saves the versions themselves",
        Hint::ReadAsUnion => "it could also be one union (`--arrays union`)",
        Hint::UseReaderAliases => "check with `--aliases reader`",
        Hint::MatchRegistry => "Check that `--target` and `--mode` match it.",
        Hint::AskRegistry => "`--confirm` asks the server.",
        Hint::TargetConfluent7 => "For Confluent 7, use `--target confluent-7`.",
        Hint::PlainJson => "`--json plain`",
        Hint::Sequence => "`--sequence`",
        Hint::Framing(framing) => return Some(format!("`--framing {framing}`")),
        Hint::GiveWriterSchema => "give the writer's with `--schema`",
        Hint::GiveOlderWriter => "use `--schema OLD --reader NEW`",
        Hint::LookUpWriters => "give `--registry URL`, so that each is read with its own schema",
        Hint::ApplyFix(Safety::Safe) => "`avrovet fix` applies it",
        Hint::ApplyFix(Safety::Guess) => "`avrovet fix --guesses` applies it",
        Hint::RaiseLimit => "raise `--limit` to see more",
        Hint::SetLimit => "With `--limit`, nothing is cut for size.",
        Hint::ShowPlan => "`avrovet plan` gives the steps",
        Hint::ConfirmRetention => {
            "To confirm that, run `avrovet check --topic` on this step: it must find no affected record."
        }
        Hint::ListRules => "`avrovet explain` lists them all",
        _ => return None,
    };
    Some(text.into())
}

/// A message of the project's, and then its hint.
pub(crate) fn of_project(message: &str, hint: Option<&avrovet_project::Hint>) -> String {
    use avrovet_project::Hint;
    let advice = match hint {
        Some(Hint::UseRefs) => {
            "; name other files and folders that it takes types from with `--ref`"
        }
        Some(Hint::ChooseType(names)) if names.is_empty() => "; choose one with `--type`",
        Some(Hint::ChooseType(names)) => {
            &format!("; choose one with `--type`: {}", names.join(", "))
        }
        Some(Hint::TypeNotChosen(name)) => &format!(
            "; `--type {name}` chooses only among the types of IDL, a protocol or a folder"
        ),
        Some(Hint::GiveOneSchema) => {
            "; give one file, and choose a type with `--type` if it has several"
        }
        Some(Hint::GiveOneSubject) => {
            "; give `--subject` one file, choose a type with `--type`, or name subjects in avrovet.toml"
        }
        Some(Hint::NameSubject) => "; name its subject with `--subject`",
        Some(Hint::CheckAgainstFiles) => {
            "; check it with `--against`, or `exclude` it in avrovet.toml"
        }
        Some(Hint::NameReleased) => {
            "; name the released versions with `--git REV`, `--registry URL` or another flag that `--help` lists, or set `versions` in avrovet.toml"
        }
        Some(Hint::BuildWithKafka) => {
            "; take a released binary or wheel, or build it with `cargo install --locked --path crates/avrovet --features kafka`"
        }
        Some(Hint::NameBrokers) => {
            "; give `--brokers HOST:PORT`, or `bootstrap.servers` in `--kafka-config`"
        }
        Some(Hint::CheckBrokers) => {
            "; check `--brokers`, and the settings for TLS and SASL in `--kafka-config`"
        }
        Some(Hint::GiveWriters) => {
            "; give `--registry URL`, or the one writer's schema with `--schema`"
        }
        Some(Hint::WriteSettings) => {
            ". `avrovet init` writes such settings for the whole repository"
        }
        Some(Hint::PrintSettings) => "; to see what would be written, use `--print`",
        Some(Hint::CutHistory) => ", or cut the history with `--since REV`",
        _ => "",
    };
    format!("{message}{advice}")
}

/// A message of the registry's client, and then its hint.
pub(crate) fn of_registry(message: &str, hint: Option<&avrovet_registry::Hint>) -> String {
    use avrovet_registry::Hint;
    let advice = match hint {
        Some(Hint::NameRegistry) => "; give `--registry URL`, or set SCHEMA_REGISTRY_URL",
        Some(Hint::FollowRedirect) => {
            "; if that is the registry, name it with `--registry`, and if it is a login page, give credentials"
        }
        Some(Hint::CheckCredentials) => {
            "; check the credentials: `--basic-auth`, `--bearer-token`, the `--oauth` flags or their variables"
        }
        Some(Hint::GiveOneCredential) => "; give the same in each, or one set with `--basic-auth`",
        Some(Hint::CompleteOAuth) => {
            "; give `--oauth-token-url`, `--oauth-client-id` and `--oauth-client-secret`, or their variables"
        }
        Some(Hint::CheckUrl) => "; check that the URL, with its path, is that of a schema registry",
        Some(Hint::ConfirmNewSubject) => {
            "; with `--confirm`, avrovet asks in a way that tells the two apart"
        }
        Some(Hint::NameOtherSubject) => " Name another with `--subject`.",
        Some(Hint::GiveAuthority) => "; name its certificate authority with `--ca-cert`",
        Some(Hint::GiveClientCertificate) => "; give a client certificate with `--client-cert`",
        Some(Hint::GiveClientKey) => "; name one with `--client-key`",
        Some(Hint::RaiseTimeout) => "; raise `--timeout` if it is only slow",
        Some(Hint::ChooseMode) => "; choose one with `--mode`",
        Some(Hint::NameSubject(file)) => &format!(
            " Name the subject of {file} with `--subject` or in avrovet.toml, or pass `--allow-new-subjects` if it is new."
        ),
        Some(Hint::NameVersion) => " Write a side as registry:SUBJECT or registry:SUBJECT@VERSION.",
        Some(Hint::ChooseIdKind) => {
            "; say which the producers write with `--id-kind content` or `--id-kind global`"
        }
        Some(Hint::NameWritersSubject) => "; name the messages' subject with `--subject`",
        Some(Hint::ExportAll) => " Without a subject, `pull` saves them all.",
        _ => "",
    };
    format!("{message}{advice}")
}
