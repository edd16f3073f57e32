//! The plans of generated pairs, rolled out: no consumer throws, and each gets every value.

use avrovet_core::{
    Decoder, Deployment, Encoder, FieldView, Framing, Mode, Plan, PlanOutcome, Policy, Sample,
    Schema, Wait,
};

use crate::support::*;

/// `AVROVET_SEEDS=5000` tries more.
const SEEDS: u64 = 600;

#[test]
fn nine_in_ten_blocked_pairs_get_there_and_every_rollout_is_safe() {
    let seeds = std::env::var("AVROVET_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    for mode in [Mode::Backward, Mode::Forward, Mode::Full] {
        let policy = policy(mode, |_| {});
        let (mut blocked, mut reached) = (0, 0);
        for (old, goal) in (0..seeds).map(avrovet_testgen::pair) {
            let (Ok(released), Ok(wanted)) =
                (Schema::parse(&source(&old)), Schema::parse(&source(&goal)))
            else {
                continue;
            };
            let check = review(&[&old], &goal, &policy);
            if !check.is_blocked() || review(&[], &goal, &policy).is_blocked() {
                continue;
            }
            let plan = check.plan().unwrap();
            if plan.outcome() != PlanOutcome::NewSubject {
                let case = format!("{mode}: {old} to {goal}");
                each_step_passes(&old, &plan, &policy, &case);
                roll_out(&released, &wanted, &plan, &case);
            }
            if [&released, &wanted].into_iter().all(|end| records_of(end).is_some())
                && released.view().fields().len() > 0
                && released.name() == wanted.name()
                && released.view().kind() == wanted.view().kind()
            {
                blocked += 1;
                reached += usize::from(plan.differences().is_empty());
            }
        }
        println!("{mode}: {reached} of {blocked}");
        assert!(blocked > 50 && reached * 10 >= blocked * 9, "{mode}: {reached} of {blocked}");
    }
}

fn each_step_passes(old: &str, plan: &Plan, policy: &Policy, case: &str) {
    let mut released = vec![old.to_owned()];
    for step in plan.steps() {
        let text = step.in_own_file().unwrap_or_else(|| step.schema().bundle());
        let earlier = Vec::from_iter(released.iter().map(String::as_str));
        assert!(!review(&earlier, &text, policy).is_blocked(), "{case}: {text}");
        released.push(text);
    }
}

fn roll_out(old: &Schema, goal: &Schema, plan: &Plan, case: &str) {
    let kept: Vec<&str> = goal
        .view()
        .fields()
        .map(FieldView::name)
        .filter(|name| old.view().field(name).is_some())
        .collect();
    let mut previous = old;
    let mut in_the_topic = vec![old];
    for step in plan.steps() {
        let schema = step.schema();
        if step.wait_for() == Some(Wait::Retention) {
            in_the_topic = vec![previous];
        }
        let deployment = step.deployment();
        assert_ne!(deployment, Deployment::Neither, "{case}");
        if deployment != Deployment::ConsumersFirst {
            reads(previous, schema, &kept, case);
        }
        if deployment == Deployment::ProducersFirst {
            // Consumers upgrade once they have read the older records.
            in_the_topic.clear();
        }
        for writer in &in_the_topic {
            reads(schema, writer, &kept, case);
        }
        in_the_topic.push(schema);
        previous = schema;
    }
}

fn reads(reader: &Schema, writer: &Schema, kept: &[&str], case: &str) {
    let case = format!("{case}: {} reads {}", reader.bundle(), writer.bundle());
    let Some(json) = records_of(writer) else { return };
    for name in kept {
        let holders = [name.to_string(), format!("{name}_old"), format!("{name}_v2")];
        let is_fed = |field: FieldView<'_>| {
            field.aliases().chain([field.name()]).any(|own| writer.view().field(own).is_some())
        };
        assert!(
            holders.iter().filter_map(|holder| reader.view().field(holder)).any(is_fed),
            "{name} in {case}"
        );
    }
    let decoder = || Decoder::new().writer(writer).reader(reader).framing(Framing::Bare);
    let decode = |datum: &[u8]| {
        if let Err(error) = decoder().decode(datum, &mut Vec::new()) {
            panic!("{case}: {error}");
        }
        Ok(())
    };
    Encoder::new(writer).encode(&json[..], decode).unwrap();
}

/// As JSON lines. A schema that holds itself for ever has none.
fn records_of(schema: &Schema) -> Option<Vec<u8>> {
    let mut json = Vec::new();
    Sample::new(schema).cover(true).write_json(avrovet_core::JsonStyle::Avro, &mut json).ok()?;
    Some(json)
}
