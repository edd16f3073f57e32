//! One full name, defined in more than one place.

use crate::project::*;

const CHECK: &str = "check --git main";

fn with_channel(name: &str, symbols: &str) -> String {
    let field = format!(
        r#"{{"name": "via", "type": {{"type": "enum", "name": "Via", "symbols": [{symbols}]}}}}"#
    );
    record(name, &[&field])
}

#[test]
fn copies_of_a_type_block_only_when_a_change_makes_them_differ() {
    let project = Project::new();
    let write = |mail: &str, sms: &str| {
        project
            .write("mail.avsc", with_channel("Mail", mail))
            .write("sms.avsc", with_channel("Sms", sms))
    };
    write(r#""A""#, r#""A""#).commit();
    write(r#""A", "B""#, r#""A""#)
        .run(CHECK)
        .prints(1, "high[copies-differ]")
        .prints(1, "sms.avsc");
    write(r#""A", "B""#, r#""A", "B""#).run(CHECK).exits(0);

    write(r#""A", "B""#, r#""A""#).commit();
    write(r#""A", "B", "C""#, r#""A""#).run(CHECK).exits(0);
}

#[test]
fn a_new_subject_blocks_only_if_it_breaks_the_released_type_of_its_name() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    project
        .write("order-next.avsc", order(&[NARROW_ID]))
        .run(CHECK)
        .prints(1, "high[released-name-reused]");
    project.write("order-next.avsc", order(&[ID, NOTE])).run(CHECK).exits(0);
}
