//! Reading IDL and protocols. Agreement with Java in bulk is `cargo xtask conformance`.

use avrovet_core::{
    Declarations, Diff, ErrorKind, Listing, Mode, Policy, Report, Severity, SharedTypes, Source,
    Target,
};

use crate::support::*;

fn faults(files: &[(&str, &str)], target: Target) -> Vec<String> {
    places(file_reviews(
        None,
        &declarations(files),
        &policy(Mode::Backward, |policy| policy.target = target),
    ))
}

fn faults_of(text: &str) -> Vec<String> {
    faults(&[("shop.avdl", text)], Target::Portable)
}

#[test]
fn every_fault_is_reported_at_its_place() {
    let text = "protocol Shop {
  record Order {
    long id
    strng note;
    int count = ;
    int @order(\"up\") rank;
  }
  enum Size { S, M, };
  recrod Refund { int cents; }
  record Line { Size size; int size; }
}";
    assert_eq!(
        faults_of(text),
        [
            "critical unreadable-schema shop.avdl:4:5",
            "critical unresolved-name shop.avdl:4:5",
            "critical unreadable-schema shop.avdl:5:17",
            "critical unreadable-schema shop.avdl:6:9",
            "critical unreadable-schema shop.avdl:8:19",
            "critical unreadable-schema shop.avdl:8:22",
            "critical unreadable-schema shop.avdl:9:3",
            "critical duplicate-field shop.avdl:10:32",
        ]
    );
}

#[test]
fn a_file_that_declares_nothing_still_has_its_faults() {
    assert_eq!(faults_of("protocol P { # }").len(), 1);
    assert!(idl("protocol P {}").subjects(&SharedTypes::default()).is_empty());
}

#[test]
fn each_compiler_has_its_own_say_on_repeats_and_forward_references() {
    let verdicts = |body: &str| {
        let text = format!("protocol P {{ {body} }}");
        [Target::Avro1_11, Target::Avro1_12].map(|target| {
            !faults(&[("shop.avdl", &text)], target)
                .iter()
                .any(|fault| fault.starts_with("critical"))
        })
    };
    assert_eq!(verdicts("record A { union { B, C } a; } record B {} record C {}"), [false, true]);
    assert_eq!(verdicts("record A { int a; } record A { int a; }"), [true, true]);
    assert_eq!(verdicts("record A { A? a; } record A { A? a; }"), [true, false]);
    assert_eq!(verdicts("record A {} void get() throws Gone; void get();"), [false, true]);
    assert_eq!(verdicts("record A {} void get(int a, int a); void get();"), [false, false]);
}

#[test]
fn a_fault_that_no_subject_reaches_still_stops_the_file() {
    assert_eq!(
        faults_of("schema A;\nrecord A {}\nrecord B { int b = \"x\"; }"),
        ["critical invalid-default shop.avdl:3:20"]
    );
    let [old, new] = ["void get();", "Gone get();"]
        .map(|message| idl(&format!("protocol P {{ record A {{}}\n{message} }}")));
    assert_eq!(
        places(file_reviews(Some(&old), &new, &Policy::default())),
        ["critical unresolved-name shop.avdl:2:1"]
    );
}

#[test]
fn a_missing_import_hides_the_names_that_it_would_define() {
    assert_eq!(
        faults_of("import idl \"gone.avdl\";\nrecord A { Address to; }"),
        ["critical unreadable-schema shop.avdl:1:12"]
    );
}

#[test]
fn findings_point_into_each_kind_of_import() {
    let files = |id: &str| {
        let texts = [
            "protocol P { import idl \"a.avdl\"; import schema \"b.avsc\"; import protocol \"c.avpr\"; record R { A a; B b; n.C c; } }".to_owned(),
            format!("protocol A {{\n record A {{ {id} id; }} }}"),
            format!("{{\"type\": \"record\", \"name\": \"B\", \"fields\": [\n\n{{\"name\": \"id\", \"type\": \"{id}\"}}]}}"),
            format!("{{\"protocol\": \"n.P\", \"types\": [\n\n\n{{\"type\": \"record\", \"name\": \"C\", \"fields\": [{{\"name\": \"id\", \"type\": \"{id}\"}}]}}]}}"),
        ];
        declarations(
            &["shop.avdl", "a.avdl", "b.avsc", "c.avpr"]
                .into_iter()
                .zip(texts.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
    };
    let (old, new) = (files("long"), files("int"));
    let expected = ["a.avdl:2:13", "b.avsc:3:24", "c.avpr:4:67"];
    assert_eq!(
        places(file_reviews(Some(&old), &new, &Policy::default())),
        expected.map(|place| format!("critical type-mismatch {place}"))
    );
    let [old, new] =
        [old, new].map(|file| file.subjects(&SharedTypes::default())[0].schema().unwrap());
    let diff = Diff::new(&old, &new).unwrap();
    assert!(
        diff.changes().iter().map(|change| change.new_location().unwrap().to_string()).eq(expected)
    );
}

#[test]
fn the_target_decides_where_the_compilers_differ() {
    let severities = |text| {
        [Target::Portable, Target::Avro1_12, Target::Avro1_11].map(|target| {
            let found = faults(&[("shop.avdl", text)], target);
            found.first().map_or("none", |first| first.split(' ').next().unwrap()).to_owned()
        })
    };
    assert_eq!(severities("record A {}"), ["none", "none", "critical"]);
    assert_eq!(severities("protocol P { record A { int error; } }"), ["none", "none", "critical"]);
    assert_eq!(severities("protocol P { record `date` {} }"), ["critical", "critical", "medium"]);
    assert_eq!(
        severities("protocol P { record A { int $a; } }"),
        ["critical", "medium", "critical"]
    );
    assert_eq!(
        severities("protocol P { record A { int a = 010; } }"),
        ["medium", "medium", "medium"]
    );
}

#[test]
fn a_union_in_a_union_is_refused_though_java_drops_branches_in_silence() {
    assert_eq!(
        faults_of("record A { union { int?, long } a; }"),
        ["critical nested-union shop.avdl:1:20"]
    );
}

#[test]
fn line_ends_do_not_change_a_doc() {
    let text = "/**\n * One\n * two\n */\nrecord A {}";
    let bundle =
        |text: &str| idl(text).subjects(&SharedTypes::default())[0].schema().unwrap().bundle();
    assert!(bundle(text).contains(r#""doc":"One\ntwo""#));
    assert_eq!(bundle(&text.replace('\n', "\r\n")), bundle(text));
}

#[test]
fn advice_is_in_the_syntax_of_the_file() {
    let old = idl("record Order { string customer; }");
    let new = idl(
        "record Order { string customer_name; string? note; long @logicalType(\"timestamp-micros\") at = 0; array<int> ids = null; }",
    );
    let report =
        Report::new(file_reviews(Some(&old), &new, &Policy::default()), &Listing::default());
    let actions: String = report.findings().iter().map(|finding| finding.action()).collect();
    for advice in [
        "`@aliases([\"customer\"])`",
        "`string? note = null;`",
        "`@logicalType(\"timestamp-micros\") … at;`",
        "`union { null, array<int> } ids = null;`",
    ] {
        assert!(actions.contains(advice), "{advice} in {actions}");
    }
    assert!(!actions.contains("\": "), "{actions}");
}

#[test]
fn limits_hold_and_circles_end() {
    let limit = |text: String, imports: &mut avrovet_core::Imports<'_>| {
        let error = Declarations::read(&Source::new("shop.avdl", text), imports).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        error.to_string()
    };
    let none = &mut |_: &Source, _: &str| Ok(None);
    assert!(limit(" ".repeat(5 << 20), none).contains("4 MiB"));
    assert!(limit(format!("record A {{ int a = {}", "[".repeat(300)), none).contains("200 levels"));
    let swelling =
        format!("record A {{ @x(\"{}\") int {} z; }}", "x".repeat(1 << 20), "a, ".repeat(100));
    assert!(limit(swelling, none).contains("64 MiB"));
    let endless = &mut |importer: &Source, _: &str| {
        Ok(Some(Source::new(format!("a/{}", importer.name()), importer.text())))
    };
    assert!(limit("import idl \"a/shop.avdl\";".into(), endless).contains("200 files"));

    let circle = [
        ("shop.avdl", "import idl \"b.avdl\"; record A { B b; }"),
        ("b.avdl", "import idl \"shop.avdl\"; record B {}"),
    ];
    assert_eq!(faults(&circle, Target::Portable), [""; 0]);
    assert_eq!(faults_of(&"# ; ".repeat(100_000)).len(), 200);
}

#[test]
fn idl_gets_the_findings_and_the_fixes_of_its_json() {
    // Some of the pairs have a default without end.
    with_stack(compare_idl_with_its_json);
}

fn compare_idl_with_its_json() {
    let mut compared = 0;
    for seed in 0..1_500 {
        let (old, new) = avrovet_testgen::pair(seed);
        let as_idl = |json: &str| Some(idl(&avrovet_testgen::idl::from_json(json)?));
        let (Some(old_idl), Some(new_idl)) = (as_idl(&old), as_idl(&new)) else { continue };
        // What Java compiles has each type defined at its first use.
        let compiled = |file: &Declarations| {
            let bundle = file.subjects(&SharedTypes::default())[0].schema().ok()?.bundle();
            Some(Declarations::of_json(Source::new("shop.avsc", bundle)))
        };
        let (Some(old), Some(new)) = (compiled(&old_idl), compiled(&new_idl)) else { continue };
        let policy = policy(Mode::Full, |_| {});
        let findings = |old, new| {
            let report = Report::new(file_reviews(Some(old), new, &policy), &Listing::default());
            let of_change = report.findings().iter().filter(|finding| {
                finding.direction().is_some() && finding.severity() > Severity::Info
            });
            let mut found: Vec<_> = of_change
                .map(|finding| (finding.key(), finding.severity(), finding.message().to_owned()))
                .collect();
            found.sort();
            found
        };
        assert_eq!(findings(&old_idl, &new_idl), findings(&old, &new), "{seed}");
        let fix =
            |old, new| file_reviews(Some(old), new, &policy).remove(0).fix_with_guesses().unwrap();
        let (of_idl, of_json) = (fix(&old_idl, &new_idl), fix(&old, &new));
        assert_eq!(
            of_idl.source().text().matches("// kept").count(),
            new_idl.file().text().matches("// kept").count()
        );
        // Only JSON can restore a branch together with its definition, and only IDL without moving one.
        let restored = |fix: &avrovet_core::Fix| {
            fix.steps().iter().filter(|step| step.starts_with("Restore the branch")).count()
        };
        if restored(&of_json) == restored(&of_idl) {
            let schema = |fix: avrovet_core::Fix| fix.into_review().subject().schema().unwrap();
            compared += usize::from(!of_json.steps().is_empty());
            assert!(schema(of_idl).is_identical(&schema(of_json)), "{seed}");
        }
    }
    assert!(compared > 100, "{compared}");
}
