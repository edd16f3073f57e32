//! Git as people really run it: in hooks, behind filters, in submodules, sparse and shallow.

use std::os::unix::fs::PermissionsExt;

use crate::project::*;

const SHIP_TO: &str = r#"{"name": "ship_to", "type": "Address"}"#;
const TRANSITIVE: &str = "check --git main --mode BACKWARD_TRANSITIVE";

/// Three versions, of which the last cannot read the first.
fn drop_a_default(project: &Project, file: &str, commit: impl Fn()) {
    for fields in [&[ID][..], &[ID, NOTE]] {
        project.write(file, order(fields));
        commit();
    }
    project.write(file, order(&[ID, REQUIRED_NOTE]));
}

#[test]
fn a_hook_blocks_a_break_in_any_worktree_and_from_any_folder() {
    for script in ["avrovet check schemas --git HEAD", "cd schemas && avrovet check --git HEAD"] {
        let project = Project::new();
        project.write("schemas/order.avsc", order(&[ID])).write(".gitignore", "linked").commit();
        project.git("worktree add -b topic linked");
        project.write(".git/hooks/pre-commit", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(
            project.path(".git/hooks/pre-commit"),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        for tree in [".", "linked"] {
            project.write(&format!("{tree}/schemas/order.avsc"), record("Purchase", &[NARROW_ID]));
            project
                .try_git(&format!("-C {tree} commit --all --message break"))
                .tells(1, "type-mismatch");
            project.write(&format!("{tree}/schemas/order.avsc"), order(&[ID, NOTE]));
            project
                .try_git(&format!("-C {tree} commit --all --message sound"))
                .tells(0, "compatible");
        }
    }
}

#[test]
fn a_repository_that_only_variables_name_is_found() {
    let project = Project::new();
    project.write("schemas/order.avsc", order(&[ID])).commit();
    std::fs::rename(project.path(".git"), project.path("store")).unwrap();
    project.write("schemas/order.avsc", order(&[NARROW_ID]));
    finish(
        project
            .avrovet("check schemas --git main")
            .env("GIT_DIR", "store")
            .env("GIT_WORK_TREE", "."),
        b"",
    )
    .prints(1, "type-mismatch");
}

#[test]
fn no_pathspec_variable_or_odd_extension_hides_the_history() {
    let project = Project::new();
    drop_a_default(&project, "s/order.avsc", || _ = project.commit());
    for kind in ["LITERAL", "GLOB", "NOGLOB", "ICASE"] {
        finish(project.avrovet(TRANSITIVE).env(format!("GIT_{kind}_PATHSPECS"), "1"), b"")
            .prints(1, "missing-default");
    }
    drop_a_default(&project, "order.json", || _ = project.commit());
    project.run(&format!("{TRANSITIVE} order.json")).prints(1, "missing-default");
}

#[test]
fn each_version_is_read_through_the_filter_that_it_was_stored_with() {
    let project = Project::new();
    project.write("order.avsc", order(&[ID])).commit();
    // The stored form is JSON too, so only the attributes tell which versions need the filter.
    project.git("config filter.swap.clean 'sed s/fields/hidden/'");
    project.git("config filter.swap.smudge 'sed -e s/fields/garbled/ -e s/hidden/fields/'");
    project
        .write(".gitattributes", "*.avsc filter=swap")
        .write("order.avsc", order(&[ID, NOTE]))
        .commit();
    project.write("order.avsc", order(&[ID, REQUIRED_NOTE]));
    for attributes in ["*.avsc filter=swap", ""] {
        let report = project.write(".gitattributes", attributes).json(TRANSITIVE);
        assert_eq!(rows(&report["subjects"][0]["history"], "backward"), ["blocked", "pass"]);
    }
}

#[test]
fn a_filter_that_cannot_be_undone_is_no_pass() {
    let project = Project::new();
    project.commit();
    project.git("config filter.b64.clean base64");
    project.write(".gitattributes", "*.avsc filter=b64").write("order.avsc", order(&[ID])).commit();
    project
        .write("order.avsc", order(&[NARROW_ID]))
        .run("check --git main")
        .tells(2, "the filter `b64` was not undone");
    project.git("config filter.b64.smudge false");
    project.run("check --git main").tells(2, "through the filter `b64`");
    project.git("config filter.b64.smudge 'base64 -d'");
    project.run("check --git main").prints(1, "type-mismatch");
    project
        .write(".gitattributes", "")
        .write("order.avsc", "version https://git-lfs.github.com/spec/v1\n")
        .commit();
    project.write("order.avsc", order(&[ID])).run("check --git main").tells(2, "git lfs install");
}

fn with_submodule() -> (Project, Project) {
    let project = Project::new();
    let types = Project::new();
    types.commit();
    project.commit();
    project.git(&format!("submodule add {:?} types", types.path("")));
    (project, types)
}

fn commit_in_submodule(project: &Project) {
    project.git("-C types add --all");
    project.git("-C types commit --message change");
}

#[test]
fn a_submodule_has_the_versions_that_its_superproject_pinned() {
    let (project, _types) = with_submodule();
    drop_a_default(&project, "types/order.avsc", || {
        commit_in_submodule(&project);
        project.commit();
    });
    project.run("check --git main").prints(0, "compatible");
    project.run(TRANSITIVE).prints(1, "missing-default");
    project.write("types/order.avsc", order(&[NARROW_ID]));
    commit_in_submodule(&project);
    for paths in ["", "types", "types/order.avsc"] {
        project.run(&format!("check {paths} --git HEAD")).prints(1, "type-mismatch");
    }
    project.run_in("types", "check --git HEAD").prints(0, "compatible");
}

#[test]
fn a_submodule_that_moved_and_is_not_at_hand_is_no_pass() {
    let (project, _types) = with_submodule();
    project
        .write("order.avsc", order(&[SHIP_TO]))
        .write("types/address.avsc", record("Address", &[ID]));
    commit_in_submodule(&project);
    project.commit();
    project.write("types/address.avsc", record("Address", &[NARROW_ID]));
    commit_in_submodule(&project);
    project.commit();
    project.run("check order.avsc --git main~1").prints(1, "type-mismatch");
    project.git("clone . clone");
    project.run_in("clone", "check --git main").prints(0, "compatible");
    for paths in ["", "order.avsc"] {
        project
            .run_in("clone", &format!("check {paths} --git main~1"))
            .tells(2, "git submodule update --init");
    }
}

#[test]
fn files_outside_a_sparse_checkout_are_read_from_the_index() {
    let project = Project::new();
    project
        .write("orders/order.avsc", order(&[SHIP_TO]))
        .write("common/address.avsc", record("Address", &[ID]))
        .commit();
    project.write("common/address.avsc", record("Address", &[NARROW_ID])).commit();
    project.git("sparse-checkout set orders");
    assert!(!project.path("common").exists());
    assert_eq!(rows(&project.json("check --git main")["subjects"], "status"), ["unchanged"; 2]);
    assert_eq!(
        rows(&project.json("check --git main~1")["findings"], "rule subjects"),
        ["type-mismatch [address,order]"]
    );
    project.run("check orders --git main~1").prints(1, "type-mismatch");
}

#[test]
fn a_subject_that_was_deleted_has_a_past_wherever_it_returns() {
    let project = Project::new();
    project.write("a/order.avsc", order(&[ID])).commit();
    project.git("rm a/order.avsc");
    project.commit();
    for file in ["a/order.avsc", "b/order.avsc"] {
        project
            .write(file, record("Purchase", &[NARROW_ID]))
            .run("check --git main")
            .prints(1, "`order` is not new");
        std::fs::remove_file(project.path(file)).unwrap();
    }
    project.git("clone --depth 1 --no-local . shallow");
    project.write("shallow/a/order.avsc", order(&[NARROW_ID]));
    project.run_in("shallow", "check --git main").tells(2, "git fetch --unshallow");
    project.run_in("shallow", "check --git main --since main").prints(0, "first version");
}

#[test]
fn a_link_that_is_pointed_elsewhere_is_a_change() {
    let project = Project::new();
    project.write("v/1.avsc", order(&[ID])).write("v/2.avsc", order(&[NARROW_ID]));
    std::os::unix::fs::symlink("v/1.avsc", project.path("orders.avsc")).unwrap();
    project.commit();
    std::fs::remove_file(project.path("orders.avsc")).unwrap();
    std::os::unix::fs::symlink("v/2.avsc", project.path("orders.avsc")).unwrap();
    assert_eq!(
        rows(&project.json("check --git main")["findings"], "rule subjects"),
        ["type-mismatch [orders]"]
    );
}

#[test]
fn the_advice_for_a_shallow_clone_is_a_command_that_works() {
    let project = Project::new();
    let short_id = project.write("order.avsc", order(&[ID])).commit();
    let id = project.git("rev-parse HEAD");
    project.git("tag --annotate v1 --message release");
    project.git("checkout -b topic");
    project.write("order.avsc", order(&[NARROW_ID])).commit();
    for (number, revision) in
        ["main", "upstream/main", "v1", &id, &short_id, "HEAD~1", "upstream/main~0"]
            .iter()
            .enumerate()
    {
        let clone = format!("clone{number}");
        let check = format!("check --git {revision} --mode FULL_TRANSITIVE");
        project
            .git(&format!("clone --depth 1 --no-local --origin upstream --branch topic . {clone}"));
        let error = project.run_in(&clone, &check).err;
        let advice = error.split('`').find_map(|part| part.strip_prefix("git fetch")).unwrap();
        project.git(&format!("-C {clone} fetch {advice}"));
        project.run_in(&clone, &check).prints(1, "type-mismatch");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_is_followed() {
    let project = Project::new();
    project.write("real/order.avsc", order(&[ID])).write("old/linked/order.avsc", order(&[ID]));
    project
        .write("avrovet.toml", "exclude = [\"./o*\"]")
        .write("schemas/item.avsc", record("Item", &[ID]));
    std::os::unix::fs::symlink("../real", project.path("schemas/linked")).unwrap();
    std::os::unix::fs::symlink("..", project.path("schemas/up")).unwrap();
    project.write("real/order.avsc", order(&[NARROW_ID]));
    project.run("check schemas --against old").prints(1, "type-mismatch");
    std::fs::remove_file(project.path("schemas/up")).unwrap();
    project.write("real/order.avsc", order(&[ID])).commit();
    project.write("real/order.avsc", order(&[NARROW_ID]));
    project.run("check schemas --git main").prints(1, "type-mismatch");
    project.run("check schemas/linked --git main").prints(1, "type-mismatch");
}

#[test]
fn a_filter_is_undone_after_its_attributes_are_deleted() {
    let project = Project::new();
    project.commit();
    project.git("config filter.swap.clean 'tr a-zA-Z n-za-mN-ZA-M'");
    project.git("config filter.swap.smudge 'tr a-zA-Z n-za-mN-ZA-M'");
    project
        .write(".gitattributes", "*.avsc filter=swap\n")
        .write("order.avsc", order(&[ID]))
        .commit();
    std::fs::remove_file(project.path(".gitattributes")).unwrap();
    project
        .write("order.avsc", order(&[NARROW_ID]))
        .run("check --git main")
        .prints(1, "type-mismatch");
}

#[test]
fn a_new_file_cannot_take_the_subject_of_one_outside_the_paths() {
    let project = Project::new();
    project.write("a/order.avsc", order(&[ID])).commit();
    project.write("b/order.avsc", record("Other", &[ID]));
    project
        .run("check b --git main")
        .tells(2, "a/order.avsc and b/order.avsc are both the subject `order`");
}

#[cfg(unix)]
#[test]
fn a_link_that_is_checked_out_as_a_plain_file_is_followed() {
    let project = Project::new();
    project.write("real/order.avsc", order(&[ID]));
    std::os::unix::fs::symlink("real/order.avsc", project.path("orders-value.avsc")).unwrap();
    std::os::unix::fs::symlink("real", project.path("schemas")).unwrap();
    project.commit();
    project.git("clone -c core.symlinks=false . plain");
    for path in [".", "orders-value.avsc", "schemas"] {
        let check = || project.run_in("plain", &format!("check --git main {path}"));
        project.write("plain/real/order.avsc", order(&[ID]));
        check().exits(0);
        project.write("plain/real/order.avsc", order(&[NARROW_ID]));
        check().prints(1, "type-mismatch");
    }
}
