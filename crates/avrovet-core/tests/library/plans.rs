//! Plans, for each kind of change. `rollouts.rs` tries them on generated pairs.

use avrovet_core::Mode::{Backward, BackwardTransitive, Forward, Full, FullTransitive};
use avrovet_core::{Consumer, Deployment, Mode, Plan, PlanOutcome, Policy, Subject, Wait};

use crate::support::*;

fn plan(released: &[&str], goal: &str, mode: Mode) -> Plan {
    let policy = policy(mode, |policy| policy.renames.extend("zip=postcode".parse()));
    review(released, goal, &policy).plan().unwrap()
}

fn field(ty: &str) -> String {
    format!("{{'name': 'x', 'type': {ty}}}")
}

fn symbols(symbols: &str) -> String {
    field(&format!("{{'type': 'enum', 'name': 'E', 'symbols': [{symbols}]}}"))
}

/// Each with its number of releases under `BACKWARD`, `FORWARD` and `FULL`.
fn changes() -> Vec<(String, String, [usize; 3])> {
    let time = |unit| field(&format!("{{'type': 'long', 'logicalType': 'timestamp-{unit}'}}"));
    let fixed = |size| field(&format!("{{'type': 'fixed', 'name': 'F', 'size': {size}}}"));
    let inner = |name| {
        field(&format!("{{'type': 'record', 'name': '{name}', 'fields': [{}]}}", field("'int'")))
    };
    vec![
        (field("'int'"), field("'string'"), [3, 3, 4]),
        (time("millis"), time("micros"), [3, 3, 4]),
        (field(&decimal(9, 2)), field(&decimal(9, 4)), [3, 3, 4]),
        (fixed(4), fixed(8), [4, 4, 4]),
        (
            "{'name': 'zip', 'type': 'int'}".into(),
            "{'name': 'postcode', 'type': 'int'}".into(),
            [2, 2, 2],
        ),
        (inner("A"), inner("B"), [2, 2, 3]),
        (String::new(), field("'int'"), [2, 1, 2]),
        (field("'int'"), String::new(), [1, 2, 2]),
        (symbols("'A'"), symbols("'A', 'B'"), [1, 2, 2]),
        (symbols("'A', 'B'"), symbols("'A'"), [2, 1, 2]),
        (symbols("'A', 'B'"), symbols("'A', 'C'"), [3, 3, 4]),
        (field("'int'"), field("['int', 'string']"), [1, 3, 4]),
        (field("['int', 'string']"), field("'int'"), [3, 1, 4]),
        (field("['null', 'int']"), field("'int'"), [3, 1, 4]),
        (field("'int'"), field("['null', 'int']"), [1, 3, 4]),
    ]
}

#[test]
fn each_kind_of_change_gets_there_at_the_top_and_in_a_shared_recursive_type() {
    let nested = |fields: &str| {
        let fields = Vec::from_iter(
            [fields, "{'name': 'next', 'type': ['null', 'Node'], 'default': null}"]
                .into_iter()
                .filter(|own| !own.is_empty()),
        );
        let node =
            format!("{{'type': 'record', 'name': 'Node', 'fields': [{}]}}", fields.join(", "));
        format!(
            "{{'name': 'all', 'type': {{'type': 'map', 'values': {node}}}}}, {{'name': 'first', 'type': 'Node'}}"
        )
    };
    for (old, goal, lengths) in changes() {
        for (mode, length) in [Backward, Forward, Full].into_iter().zip(lengths) {
            for (old, goal) in [(old.clone(), goal.clone()), (nested(&old), nested(&goal))] {
                let plan = plan(&[&old], &goal, mode);
                assert_eq!(plan.steps().len(), length, "{mode}: {old} to {goal}");
                assert!(
                    plan.steps()[length - 1].schema().is_identical(&schema(&goal)),
                    "{mode}: {goal}"
                );
            }
        }
    }
}

#[test]
fn run_again_midway_it_gives_the_rest_even_from_the_newest_version_alone() {
    for (old, goal, _) in changes() {
        for mode in [Backward, Forward, Full] {
            let whole = plan(&[&old], &goal, mode);
            let texts = |plan: &Plan| {
                Vec::from_iter(plan.steps().iter().map(|step| step.schema().bundle()))
            };
            for (position, released) in texts(&whole).iter().enumerate() {
                let rest = plan(&[released], &goal, mode);
                let left = whole.steps().len() - position - 1;
                // The check itself may pass before the plan has ended.
                let is_direct = left > 0 && rest.outcome() == PlanOutcome::Direct;
                assert!(rest.steps().len() == left || is_direct, "{mode}: {released} to {goal}");
                assert!(rest.differences().is_empty());
            }
        }
    }
}

#[test]
fn breaks_that_do_not_depend_on_each_other_share_their_steps() {
    let fields = |ty| {
        Vec::from_iter((0..10).map(|at| format!("{{'name': 'f{at}', 'type': '{ty}'}}"))).join(", ")
    };
    assert_eq!(plan(&[&fields("int")], &fields("string"), Backward).steps().len(), 3);
}

#[test]
fn a_field_goes_only_when_no_record_holds_the_value_there_alone() {
    let plan = plan(&[&field("'int'")], &field("'string'"), Full);
    let waits = Vec::from_iter(plan.steps().iter().map(|step| step.wait_for()));
    assert_eq!(waits, [None, Some(Wait::Retention), Some(Wait::Retention), Some(Wait::Retention)]);
    assert!(plan.steps()[0].tasks()[0].contains("both `R.x` and `R.x_v2`"));
    assert_eq!(plan.steps()[1].deployment(), Deployment::ConsumersFirst);
}

#[test]
fn a_step_waits_for_records_of_any_earlier_release_that_it_cannot_read() {
    // Java applies a field's alias only within a record of the same full name.
    let old = "{'type': 'record', 'name': 'a.R', 'fields': [{'name': 'x', 'type': 'int'}]}";
    let goal = "{'type': 'record', 'name': 'b.R', 'fields': [{'name': 'y', 'aliases': ['x'], 'type': 'int'}]}";
    for mode in [Backward, Forward, Full] {
        let plan = plan(&[&field(old)], &field(goal), mode);
        let waits = Vec::from_iter(plan.steps().iter().map(|step| step.wait_for()));
        assert_eq!(waits, [None, Some(Wait::Retention)], "{mode}");
    }
}

#[test]
fn a_transitive_mode_keeps_the_name_taken() {
    for mode in [BackwardTransitive, FullTransitive] {
        let plan = plan(&[&field("'int'")], &field("'string'"), mode);
        assert_eq!(plan.outcome(), PlanOutcome::Nearest);
        assert!(plan.steps().last().unwrap().schema().view().field("x_v2").is_some());
        assert!(
            !plan.differences().is_empty() && plan.reasons().concat().contains("`int` to `string`")
        );
    }
}

#[test]
fn a_named_consumer_keeps_its_field_while_the_rest_goes_on() {
    let old = "{'name': 'a', 'type': 'int', 'default': 0}";
    let policy = policy(Backward, |policy| {
        policy.consumers.push(Consumer::new("billing").on_schema(schema(old)))
    });
    let plan = review(&[old], &field("'string'"), &policy).plan().unwrap();
    assert_eq!((plan.outcome(), plan.steps().len()), (PlanOutcome::Nearest, 2));
    assert_eq!(Vec::from_iter(plan.differences().iter().map(|change| change.path())), ["R.a"]);
}

#[test]
fn what_no_step_can_change_needs_a_new_subject() {
    assert_eq!(plan(&["'int'"], "'string'", Backward).outcome(), PlanOutcome::NewSubject);
    let key = Subject::new("orders-key", source(&field("'long'")));
    let plan = key.check(&history(&[&field("'int'")]), &Policy::default()).unwrap().plan().unwrap();
    assert_eq!(plan.outcome(), PlanOutcome::NewSubject);
    assert!(plan.steps()[0].tasks()[0].contains("new topic"));
}

#[test]
fn an_invalid_goal_has_no_plan() {
    let error = backward("", "{'name': 'x', 'type': 'int', 'default': 'a'}").plan().unwrap_err();
    assert!(error.to_string().contains("mend it first"), "{error}");
}

#[test]
fn a_field_whose_value_has_moved_still_waits_when_the_plan_is_run_again() {
    let with =
        |name, ty, default| format!("{{'name': '{name}', 'type': '{ty}', 'default': {default}}}");
    for (old, new) in [("zip", "postcode"), ("amount", "amount_text")] {
        let goal = with(new, "string", "''");
        let first = plan(&[&with(old, "int", "0")], &goal, Backward).steps()[0].schema().bundle();
        let rest = plan(&[&first], &goal, Backward);
        assert_eq!(rest.steps()[0].wait_for(), Some(Wait::Retention));
        assert!(rest.steps()[0].tasks()[0].contains(&format!("read `R.{new}` in place of")));
        assert!(rest.summary().contains("must wait"));
    }
}

#[test]
fn a_plan_asks_about_a_swap_and_refuses_to_hand_a_name_on() {
    let swapped =
        plan(&["{'name': 'fax', 'type': 'int'}"], "{'name': 'age', 'type': 'int'}", Backward);
    assert!(swapped.steps()[0].tasks()[0].contains("`fax=age`"));
    let chain = policy(Backward, |policy| {
        policy.renames = ["a=b", "R.b=c"].map(|own| own.parse().unwrap()).into()
    });
    let error = Subject::new("test", source("")).check(&history(&[""]), &chain).unwrap_err();
    assert!(error.to_string().contains("cannot be one change"), "{error}");
}

#[test]
fn a_consumer_that_alone_is_in_the_way_is_named() {
    let old = symbols("'A'");
    let policy = policy(Backward, |policy| {
        policy.consumers.push(Consumer::new("billing").on_schema(schema(&old)))
    });
    let plan = review(&[&old], &symbols("'A', 'B'"), &policy).plan().unwrap();
    assert!(
        plan.summary().contains("Upgrade them") && plan.reasons()[0].contains("harms `billing`")
    );
}

#[test]
fn a_fault_that_is_already_released_does_not_stop_a_plan() {
    let odd = "{'name': 'none', 'type': {'type': 'fixed', 'name': 'F', 'size': 0}}";
    let plan = plan(&[odd], &format!("{odd}, {}", field("'int'")), Backward);
    assert_eq!(plan.outcome(), PlanOutcome::Steps);
}

#[test]
fn steps_are_edits_of_the_users_idl() {
    let old = "protocol P {\n  enum S { A, B }\n  record Fax { string number; }\n  record R {\n    // Kept\n    long id;\n    /** Count */\n    int qty;\n    Fax fax;\n    S s;\n  }\n}\n";
    let goal = "protocol P {\n  enum S { A, C }\n  record R {\n    // Kept\n    long id;\n    /** Count */\n    string qty;\n    S s;\n  }\n}\n";
    let reviews = file_reviews(Some(&idl(old)), &idl(goal), &policy(Full, |_| {}));
    let plan = reviews[0].plan().unwrap();
    let texts = Vec::from_iter(plan.steps().iter().map(|step| step.in_own_file().unwrap()));
    assert!(
        texts[0].contains("    // Kept\n    long id;\n    /** Count */\n    int qty = 0;\n"),
        "{}",
        texts[0]
    );
    assert!(texts[0].contains("enum S { A, B } = A;") && texts[0].contains("record Fax {"));
    assert_eq!(texts.last().unwrap(), goal);
}
