//! Laws that hold for any schema, on seeded random ones.

use avrovet_core::{
    ArrayReading, ChangeKind, Diff, Direction, Format, History, Mode, Policy, Schema, SharedTypes,
    Source, Subject,
};

use crate::support::*;

fn pairs() -> impl Iterator<Item = (u64, Schema, Schema)> {
    let parse = |text: String| Schema::parse(&Source::new("test.avsc", text)).ok();
    let all: Vec<_> = (0..1_500)
        .map(|seed| (seed, avrovet_testgen::pair(seed)))
        .filter_map(|(seed, (old, new))| Some((seed, parse(old)?, parse(new)?)))
        .collect();
    assert!(all.len() > 1_000);
    all.into_iter()
}

#[test]
fn a_schema_reads_itself_and_has_no_diff_unless_the_checker_throws() {
    for (seed, _, schema) in pairs() {
        let text = schema.source().text();
        assert!(
            !review(&[text], text, &policy(Mode::FullTransitive, |_| {})).is_blocked(),
            "{seed}"
        );
        for other in
            [schema.clone(), Schema::parse(&Source::new("bundle", schema.bundle())).unwrap()]
        {
            let diff = Diff::new(&schema, &other).unwrap();
            assert!(
                diff.changes().iter().all(|change| change.kind() == ChangeKind::CheckerQuirk
                    && change.message().contains("throws")),
                "{seed}"
            );
        }
    }
}

#[test]
fn swapping_old_and_new_swaps_the_directions() {
    for (seed, old, new) in pairs() {
        let there = Diff::new(&old, &new).unwrap();
        let back = Diff::new(&new, &old).unwrap();
        let directions =
            |diff: &Diff, first, second| (diff.is_compatible(first), diff.is_compatible(second));
        assert_eq!(
            directions(&there, Direction::Backward, Direction::Forward),
            directions(&back, Direction::Forward, Direction::Backward),
            "{seed}"
        );
        assert!(
            !there.changes().is_empty() || old.canonical_form() == new.canonical_form(),
            "{seed}"
        );
    }
}

#[test]
fn a_fix_never_makes_things_worse_and_often_makes_them_better() {
    let mut improved = 0;
    for (seed, old, new) in pairs() {
        let check = |text: &str| review(&[old.source().text()], text, &policy(Mode::Full, |_| {}));
        let blockers = |text: &str| {
            outline(check(text)).iter().filter(|line| !line.starts_with("medium")).count()
        };
        let fix = check(new.source().text()).fix_with_guesses().unwrap();
        let before = blockers(new.source().text());
        let after = blockers(fix.source().text());
        assert!(after <= before, "{seed}");
        improved += usize::from(after < before);
    }
    assert!(improved > 50, "{improved}");
}

#[test]
fn any_text_gets_a_report_in_every_format() {
    const SCRAPS: [&str; 12] =
        ["\"", "{", "}", "[", "]", ",", "\\", "é😀", "/*", "\r", "null", "\n---\n"];
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..3_000 {
        let mut text = avrovet_testgen::pair(seed).1;
        for _ in 0..rng.u8(1..4) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            text.replace_range(
                start..text.floor_char_boundary(start + rng.usize(..12)),
                rng.choice(SCRAPS).unwrap(),
            );
        }
        let source = Source::new("test.avsc", text);
        let review = Subject::new("test", source.clone()).validate(&Policy::default()).unwrap();
        let mut listing = avrovet_core::Listing::default();
        listing.advisory = true;
        let report = avrovet_core::Report::new(vec![review], &listing);
        assert!(Schema::parse(&source).is_ok() || report.is_blocked(), "{seed}");
        for &format in Format::ALL {
            let text = report.render(format);
            let names_each =
                report.findings().iter().all(|finding| text.contains(finding.rule().id()));
            assert!(names_each, "{seed} as {format}");
        }
        let mut history = History::new();
        assert_eq!(
            history.read(&source, &SharedTypes::default(), ArrayReading::Auto).is_err(),
            history.is_empty(),
            "{seed}"
        );
    }
}
