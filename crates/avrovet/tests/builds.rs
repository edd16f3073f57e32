//! The plugins, in real builds of `jvm/example` outside the checkout. `cargo xtask live` runs these.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "command/project.rs"]
mod project;

use std::process::Command;

use project::*;

const ORDER: &str = "orders/src/main/schemas/order.avsc";
const ADDRESS: &str = "common/src/main/avro/address.avsc";
const MONEY: &str = "common/src/main/resources/shop/money.avdl";

fn variable(name: &str) -> String {
    std::env::var(format!("AVROVET_TEST_{name}")).expect("run these tests with `cargo xtask live`")
}

struct Build {
    project: Project,
    program: String,
    /// What runs the whole build, and goes on after a module has failed.
    whole: &'static str,
    /// What starts a property.
    property: &'static str,
    /// Within a module.
    junit: &'static str,
    class: &'static str,
}

impl Build {
    fn maven() -> Self {
        Self {
            project: example(),
            program: "mvn".into(),
            whole: "--batch-mode --fail-at-end verify",
            property: "-D",
            junit: "target/avrovet-reports/TEST-avrovet.xml",
            class: "target/classes/shop/Order.class",
        }
    }

    fn gradle() -> Self {
        Self {
            project: example(),
            program: variable("GRADLE"),
            whole: "--configuration-cache --build-cache --continue check",
            property: "-P",
            junit: "build/test-results/avrovetCheck/TEST-avrovet.xml",
            class: "build/classes/java/main/shop/Order.class",
        }
    }

    /// `out` has all that it printed.
    fn run(&self, line: &str) -> Run {
        let mut command = Command::new(&self.program);
        command.arg(format!("-Dmaven.repo.local={}", variable("REPOSITORY")));
        command.args(shlex::split(line).unwrap()).current_dir(self.project.path(""));
        let run = finish(&mut command, b"");
        Run { out: format!("{}{}", run.out, run.err), ..run }
    }

    fn check(&self) -> Run {
        self.run(self.whole)
    }

    fn check_with(&self, setting: &str) -> Run {
        self.run(&format!("{} {}avrovet.{setting}", self.whole, self.property))
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.project.read(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        self.project.write(file, text.replace(old, new));
    }

    fn junit(&self, module: &str) -> String {
        String::from_utf8(self.project.read(&format!("{module}/{}", self.junit))).unwrap()
    }

    /// Releases these files of `orders` and breaks them. The build's own settings let that pass.
    fn blocks_in_each(&self, files: &[&str], line: &str) {
        let write = |field: &str| {
            for (number, file) in files.iter().enumerate() {
                let record = format!(
                    r#"{{"type": "record", "name": "shop.Extra{number}", "fields": [{field}]}}"#
                );
                self.project.write(&format!("orders/{file}"), record);
            }
        };
        write(ID);
        self.project.commit();
        self.project.git("branch --force main");
        write(NARROW_ID);
        self.run(line).prints(0, "NONE checks the structure only");
        self.run(&format!("{line} {}avrovet.mode=FULL", self.property)).exits(1);
        for file in files {
            let junit = self.junit("orders");
            assert!(junit.contains(&format!(r#"classname="{file}"><failure"#)), "{file}: {junit}");
        }
    }

    fn passes_one_change_and_fails_another(&self) {
        self.edit(ORDER, ID, &format!("{ID}, {NOTE}"));
        self.check().prints(0, "compatible: ").prints(0, "under FULL");
        assert!(self.project.path("orders").join(self.class).exists());
        for module in ["common", "orders", "billing"] {
            assert!(self.junit(module).contains(r#"failures="0""#), "{module}");
        }

        // Only the mode of avrovet.toml forbids this, and the type is in another module.
        self.edit(MONEY, "long cents;", "");
        self.check().prints(1, "avrovet blocks").prints(1, "[missing-default]");
        assert!(self.junit("common").contains(r#"<failure type="missing-default""#));
        // Maven builds no module after one that it needs has failed.
        self.edit("avrovet.toml", "mode =", "exclude = ['common/src/main/resources']\nmode =");
        self.check().exits(1);
        assert!(self.junit("billing").contains(r#"<failure type="missing-default""#));
        self.check_with("skip").prints(0, "`avrovet.skip` is set");
        assert!(!self.project.path("billing").join(self.junit).exists());

        self.project.git("checkout .");
        self.edit(ADDRESS, r#""int""#, r#""string""#);
        self.check().prints(1, "[type-mismatch]");
        assert!(self.junit("orders").contains(
            r#"<testcase name="order" classname="src/main/schemas/order.avsc"><failure"#
        ));
    }
}

/// On a branch of its own.
fn example() -> Project {
    let project = Project::new();
    let folder = repository_root().join("jvm/example");
    let mut files = project.command("git", "ls-files --cached --others --exclude-standard");
    for file in finish(files.current_dir(&folder), b"").exits(0).out.lines() {
        project.write(file, std::fs::read(folder.join(file)).unwrap());
    }
    project.commit();
    project.git("checkout -b topic");
    project
}

#[test]
fn maven_passes_one_change_and_fails_another() {
    Build::maven().passes_one_change_and_fails_another();
}

#[test]
fn gradle_passes_one_change_and_fails_another() {
    Build::gradle().passes_one_change_and_fails_another();
}

#[test]
fn gradle_checks_again_when_only_the_released_branch_has_moved() {
    let build = Build::gradle();
    let first = build.project.git("rev-parse HEAD");
    build.edit(ORDER, ID, NARROW_ID);
    build.project.commit();
    build.project.git("branch --force main");
    build.check().exits(0);
    build.check().prints(0, "Reusing configuration cache");
    build.project.git(&format!("branch --force main {first}"));
    build.check().prints(1, "Reusing configuration cache").prints(1, "[type-mismatch]");
}

#[test]
fn maven_takes_other_sources_of_history_and_another_binary() {
    let build = Build::maven();
    let run =
        |settings: &str| build.run(&format!("--batch-mode -pl orders avrovet:check {settings}"));
    build.project.write("orders/released/order.avsc", build.project.read(ORDER));
    build.edit(ORDER, ID, NARROW_ID);
    build.project.commit();
    run("-Davrovet.git=topic").prints(0, "compatible: ");
    let against = "-Davrovet.against=released -Davrovet.oldRefs=../common/src/main/avro";
    run(against).prints(1, "name in `sources`");
    run(&format!("{against} -Davrovet.sources=src/main/schemas")).prints(1, "[type-mismatch]");
    run(&format!("'-Davrovet.executable={}'", env!("CARGO_BIN_EXE_avrovet")))
        .prints(1, "[type-mismatch]");
    run("-Davrovet.executable=true").prints(1, "could not check");
    run("--offline -Davrovet.artifact=avrovet:avrovet:0").prints(1, "name it in `executable`");
    run("-Davrovet.sources=mistyped").prints(1, "could not check");
}

#[test]
fn gradle_takes_other_sources_of_history_and_another_binary() {
    let build = Build::gradle();
    build.project.write("common/released/address.avsc", build.project.read(ADDRESS));
    build.edit(ADDRESS, r#""int""#, r#""string""#);
    build.project.commit();
    let run = |settings: &str| {
        build.run(&format!("--configuration-cache :common:avrovetCheck {settings}"))
    };
    run("-Pavrovet.git=topic").prints(0, "compatible: ");
    run("-Pavrovet.executable=true").prints(1, "could not check");
    run("--offline -Pavrovet.artifact=avrovet:avrovet:0").prints(1, "name it in `executable`");
    build.project.git("branch --force main");
    build.edit(
        "common/build.gradle",
        "dependencies {",
        "avrovet { sources.from 'src/main/avro'; against.from 'released' }\ndependencies {",
    );
    run("").prints(1, "[type-mismatch]");
}

#[test]
fn maven_checks_every_schema_of_a_module_as_the_command_line_asks() {
    let build = Build::maven();
    build.edit("orders/pom.xml", "<imports>", "<imports><import>lib/unused.avsc</import>");
    let settings = "<configuration><mode>NONE</mode></configuration><executions>";
    build.edit("pom.xml", "<executions>", settings);
    build.blocks_in_each(
        &["lib/unused.avsc", "src/main/resources/loaded.avsc"],
        "--batch-mode -pl orders avrovet:check",
    );
}

#[test]
fn gradle_checks_every_schema_of_a_module_as_the_command_line_asks() {
    let build = Build::gradle();
    let staging = "avrovet { mode = 'NONE' }
        def stage = tasks.register('stage', Copy) {
            from('lib/renamed') { rename { 'other.avsc' } }
            from('lib/filtered') { filter { it + ' ' } }
            into layout.buildDirectory.dir('avro')
        }
        tasks.named('generateAvroJava') { source stage }
        dependencies {";
    build.edit("orders/build.gradle", "dependencies {", staging);
    build.blocks_in_each(
        &["lib/renamed/one.avsc", "lib/filtered/two.avsc", "src/main/resources/loaded.avsc"],
        "--configuration-cache :orders:avrovetCheck",
    );
}
