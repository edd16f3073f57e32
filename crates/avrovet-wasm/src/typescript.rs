//! The page's types for requests and answers, made from the types that cross.

use ts_rs::{Config, TS};

use crate::data::{decode, encode, harm, schema};
use crate::{
    ProblemAnswer, RuleText, RulesAnswer, answers, check, diff, folder, history, scan, sources,
    texts, validate,
};

const HEADER: &str = "// Generated from the types of avrovet-wasm. To renew: SNAPSHOTS=overwrite cargo test --workspace

import type { Finding, Format, Framing, LeftOut, Location, Severity } from \"./reports\";
";

macro_rules! declarations {
    ($($ty:ty),+ $(,)?) => {
        [$(format!("\nexport {}\n", <$ty>::decl(&Config::new()))),+].concat()
    };
}

#[test]
fn the_pages_types_are_those_of_the_jobs() {
    let declarations = declarations![
        answers::Listed,
        answers::FixAnswer,
        validate::ValidateRequest,
        validate::ValidateAnswer,
        diff::DiffRequest,
        diff::DiffAnswer,
        check::CheckRequest,
        check::NamedConsumer,
        check::CheckAnswer,
        check::Witnessed,
        check::PlanAnswer,
        history::LogRequest,
        history::LogAnswer,
        texts::TypesRequest,
        texts::TypesAnswer,
        texts::ReferencesRequest,
        texts::ReferencesAnswer,
        texts::Texts,
        schema::SchemaText,
        decode::DecodeRequest,
        decode::DecodeAnswer,
        decode::BytesOfField,
        harm::Harm,
        encode::EncodeRequest,
        encode::EncodeAnswer,
        encode::SampleRequest,
        encode::SampleAnswer,
        scan::ScanRequest,
        scan::StoredFile,
        scan::ScanAnswer,
        sources::Content,
        sources::FolderFile,
        folder::FolderRequest,
        folder::FolderAnswer,
        folder::JudgedFolder,
        RuleText,
        RulesAnswer,
        ProblemAnswer,
    ];
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../web/src/engine/generated/jobs.ts");
    snapbox::assert_data_eq!(
        HEADER.to_owned() + &declarations,
        snapbox::Data::read_from(&file, None).raw()
    );
}
