//! The page's types for reports, made from the types that are serialised.

use ts_rs::{Config, TS};

use super::json::{
    CheckJson, Counts, DataJson, DiffJson, LogJson, RegistryJson, ReportJson, SubjectJson,
    WriterJson,
};
use crate::*;

const HEADER: &str = "// Generated from the types of avrovet-core. To renew: SNAPSHOTS=overwrite cargo test --workspace\n";

macro_rules! declarations {
    ($($ty:ty),+ $(,)?) => {
        [$(format!("\nexport {}\n", <$ty>::decl(&Config::new()))),+].concat()
    };
}

#[test]
fn the_pages_types_are_those_of_the_reports() {
    let declarations = declarations![
        AliasPolicy,
        ArrayReading,
        ChangeKind,
        Deployment,
        Direction,
        Format,
        Framing,
        Impact,
        JsonStyle,
        LogicalPolicy,
        Mode,
        Outcome,
        Reader,
        Safety,
        Severity,
        Status,
        SubjectStatus,
        Target,
        Verdict,
        Location,
        Replacement,
        Patch,
        Witness,
        Acceptance,
        Origin,
        Place,
        Observed,
        Finding,
        LeftOut,
        Coverage,
        Damage,
        WriterJson<'_>,
        DataJson<'_>,
        Audit,
        SkippedSubject,
        Fingerprints,
        Area,
        VersionStatus,
        ConsumerStatus,
        PlanOutcome,
        Wait,
        super::plan::StepJson<'_>,
        super::plan::PlanJson<'_>,
        super::plan::PlansJson<'_>,
        ServerAnswer,
        RegistryRequest,
        RegistryJson<'_>,
        CheckJson<'_>,
        SubjectJson<'_>,
        Counts,
        ReportJson<'_>,
        Side,
        Change,
        DiffJson<'_>,
        LogEntry,
        LogJson<'_>,
    ];
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../web/src/engine/generated/reports.ts");
    snapbox::assert_data_eq!(
        HEADER.to_owned() + &declarations,
        snapbox::Data::read_from(&file, None).raw()
    );
}
