//! Which removed field is taken for an added one.

use avrovet_core::{Policy, Safety};

use crate::support::*;

fn optional(names: &[&str]) -> String {
    let field = |name| format!("{{'name': '{name}', 'type': ['null', 'string'], 'default': null}}");
    Vec::from_iter(names.iter().map(field)).join(", ")
}

fn found(old: &[&str], new: &[&str]) -> Vec<String> {
    outline(backward(&optional(old), &optional(new)))
}

#[test]
fn like_names_block_since_every_old_value_is_lost() {
    assert_eq!(found(&["id", "user_id"], &["userId", "id"]), ["high likely-rename R.userId"]);
    assert_eq!(found(&["user_id", "a"], &["a", "user_ids"]), ["high likely-rename R.user_ids"]);
    assert_eq!(found(&["qty", "id"], &["id", "quantity"]), ["high likely-rename R.quantity"]);
}

#[test]
fn a_type_and_a_place_are_no_evidence() {
    assert_eq!(found(&["fax", "pager"], &["colour", "size"]), [""; 0]);
    assert_eq!(found(&["id", "fax"], &["id", "colour", "size"]), [""; 0]);
}

#[test]
fn a_mere_swap_is_a_question() {
    assert_eq!(found(&["id", "zip"], &["id", "postcode"]), ["medium likely-rename R.postcode"]);
}

#[test]
fn fields_that_were_released_together_are_two() {
    let released = [optional(&["name", "full_name"]), optional(&["name"])];
    let check = |released: &[&str]| {
        outline(review(released, &optional(&["full_name"]), &Policy::default()))
    };
    assert_eq!(check(&[&released[0], &released[1]]), [""; 0]);
    assert_eq!(check(&[&released[1]]), ["high likely-rename R.full_name"]);
}

#[test]
fn the_users_word_makes_a_rename_certain_and_its_alias_safe() {
    let mut policy = Policy::default();
    policy.renames.push("R.zip=postcode".parse().unwrap());
    let check = || review(&[&optional(&["zip", "id"])], &optional(&["id", "postcode"]), &policy);
    assert_eq!(outline(check()), ["high likely-rename R.postcode"]);
    assert_eq!(report(check()).findings()[0].fix().unwrap().safety(), Safety::Safe);
    assert!(!check().fix().unwrap().into_review().is_blocked());
}
