import doctest
import json
import os
import pickle
import subprocess
import threading
from pathlib import Path

import avrovet
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
NEW, OLD = EXAMPLES / "order-rescaled.avsc", EXAMPLES / "released/order.avsc"


def test_the_readmes_example_runs_from_the_shell_and_from_python(command, command_json):
    printed = command("check", NEW, "--against", OLD)
    report = avrovet.check(NEW, against=[OLD], mode="BACKWARD")
    assert printed.returncode == 1
    assert (report.verdict, report.findings[0].rule) == ("blocked", "decimal-changed")
    assert str(report) == printed.stdout.decode()
    assert report.to_dict() == command_json("check", NEW, "--against", OLD)
    assert not report


def test_the_other_results_are_the_commands_too(command_json):
    assert avrovet.validate(OLD).to_dict() == command_json("validate", OLD)
    assert avrovet.diff(OLD, NEW).to_dict() == command_json("diff", OLD, NEW)
    assert avrovet.fingerprint(OLD).to_dict() == command_json("fingerprint", OLD)
    assert "logical-type-changed" in [change.kind for change in avrovet.diff(OLD, NEW).changes]


def test_the_command_keeps_its_exit_statuses_and_its_last_bytes(command):
    assert command("validate", "nothing.avsc").returncode == 2
    assert command("--version").stdout.decode().split() == ["avrovet", avrovet.__version__]
    Path("int.avsc").write_text('"int"')
    assert command("encode", "--schema", "int.avsc", stdin=b"1").stdout == b"\x02"


def test_a_schema_is_a_dict_a_text_or_a_path(order):
    schema = order("OPEN")
    Path("order.avsc").write_text(json.dumps(schema), encoding="utf-16")
    idl = "schema Order; enum Status { OPEN } record Order { long id; Status status; }"
    forms = [schema, json.dumps(schema), idl, Path("order.avsc")]
    assert len({avrovet.fingerprint(form) for form in forms}) == 1
    for form in forms:
        assert avrovet.validate(form).verdict == "valid"
        assert avrovet.check(form, against=order("OPEN", "PAUSED")).findings[0].rule == "unknown-symbol"
        assert avrovet.diff(form, order("OPEN", "PAUSED")).deployment == "consumers-first"


def test_keywords_win_over_the_projects_settings(order):
    new, versions = order("OPEN"), [order("OPEN", "PAUSED"), order("OPEN")]
    assert avrovet.check(new, versions)
    Path("avrovet.toml").write_text('mode = "BACKWARD_TRANSITIVE"')
    new["doc"] = "An order."
    assert not avrovet.check(new, versions)
    assert avrovet.check(new, versions, mode="BACKWARD")
    assert avrovet.check(new, versions, config=False)


@pytest.mark.parametrize("subject", [None, "orders"])
def test_a_value_is_checked_against_git_in_place_of_its_file(order, subject):
    Path("orders.avsc").write_text(json.dumps(order("OPEN", "PAUSED")))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Release"]):
        subprocess.run(git + arguments, check=True, capture_output=True)
    report = avrovet.check(order("OPEN"), git="main", subject=subject)
    assert (report.verdict, report.findings[0].rule) == ("blocked", "unknown-symbol")
    with pytest.raises(avrovet.AvrovetError, match="give the path of its file"):
        avrovet.check("protocol P { record Order {} }", git="main")


def test_readers_are_chosen(order):
    old, new = order("OPEN"), order("OPEN")
    new["fields"].append({"name": "note", "type": "string", "default": ""})
    assert avrovet.check(new, [old])
    assert avrovet.check(new, [old], readers=["as-written"]).findings[0].readers == ["as-written"]


def test_stored_data_is_counted(order, command):
    Path("old.avsc").write_text(json.dumps(order("OPEN", "PAUSED")))
    records = b'{"id": 1, "status": "OPEN"}\n{"id": 2, "status": "PAUSED"}'
    command("encode", "--schema", "old.avsc", "--codec", "deflate", "--output", "orders.avro", stdin=records)
    observed = avrovet.check(order("OPEN"), data="orders.avro").findings[0].observed
    assert (observed["records"], observed["first"]) == (1, {"file": "orders.avro", "record": 2})


def test_assert_compatible_raises_with_the_report():
    avrovet.assert_compatible(OLD, against=[OLD])
    with pytest.raises(AssertionError, match="100 times too small"):
        avrovet.assert_compatible(NEW, against=[OLD])


def test_an_invalid_proposal_is_a_report():
    assert avrovet.validate("{").verdict == "invalid"
    assert avrovet.check({"type": "strng"}, [OLD]).verdict == "blocked"


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: avrovet.check(NEW, [Path("gone.avsc")]), "project", "gone.avsc"),
        (lambda: avrovet.check(NEW, ["old.avsc"]), "usage", "pathlib.Path"),
        (lambda: avrovet.check(NEW, []), "project", "no released"),
        (lambda: avrovet.check(NEW), "project", "`against`"),
        (lambda: avrovet.check(NEW, [OLD], mode="SIDEWAYS"), "usage", "BACKWARD_TRANSITIVE"),
        (lambda: avrovet.check(NEW, [OLD], mood="FULL"), "usage", "mood"),
        (lambda: avrovet.check(NEW, [OLD], git="main"), "usage", "only one"),
        (lambda: avrovet.check(NEW, ["{"]), "schema", "<old>"),
        (lambda: avrovet.check('"int"', [OLD.parent]), "project", "is a folder"),
        (lambda: avrovet.check(NEW, [OLD], data=[]), "project", "no file or folder of data"),
        (lambda: avrovet.validate(NEW, mode="FULL"), "usage", "`mode` is no keyword"),
        (lambda: avrovet.validate(None), "usage", "NoneType"),
        (lambda: avrovet.validate("\ud83d"), "usage", "surrogates"),
        (lambda: avrovet.validate({"type": {1}}), "schema", "set"),
        (lambda: avrovet.validate("[" * 5000), "limit", "1,000"),
        (lambda: avrovet.fingerprint({"type": "strng"}), "schema", "strng"),
    ],
)
def test_bad_input_raises_an_error_that_names_the_cause(call, kind, cause):
    with pytest.raises(avrovet.AvrovetError, match=cause) as raised:
        call()
    assert raised.value.kind == pickle.loads(pickle.dumps(raised.value)).kind == kind


def test_the_gil_is_released():
    # The call waits on a pipe that only this thread can fill.
    os.mkfifo("pipe")
    verdicts = []
    caller = threading.Thread(target=lambda: verdicts.append(avrovet.validate(Path("pipe")).verdict))
    caller.start()
    Path("pipe").write_text('"int"')
    caller.join()
    assert verdicts == ["valid"]


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(avrovet) == (0, 3)


def test_credentials_come_from_keywords_or_the_commands_variables(order, registry, monkeypatch):
    def status(**credentials):
        with pytest.raises(avrovet.AvrovetError) as refusal:
            avrovet.check(order("OPEN"), registry=registry.url, subject="orders-value", **credentials)
        return str(refusal.value).partition("gave HTTP ")[2][:3]

    assert status() == "401"
    assert status(basic_auth="key:s3cret") == "404"
    monkeypatch.setenv("SCHEMA_REGISTRY_API_KEY", "key")
    monkeypatch.setenv("SCHEMA_REGISTRY_API_SECRET", "s3cret")
    assert status() == "404"
    assert status(basic_auth="key:other") == "401"


def test_named_consumers_and_stated_renames_count():
    def record(*names):
        fields = [{"name": name, "type": ["null", "string"], "default": None} for name in names]
        return {"type": "record", "name": "Order", "fields": fields}

    old, new = record("zip", "id"), record("id", "postcode")
    assert avrovet.check(new, against=[old])
    [lost, *_] = avrovet.check(new, against=[old], consumers={"billing": old}).findings
    assert (lost.rule, lost.consumers) == ("lost-field", ["billing"])
    assert (
        avrovet.check(new, against=[old], renames=["Order.zip=postcode"]).findings[0].rule == "likely-rename"
    )


def test_a_plan_is_the_commands_and_each_of_its_steps_passes(command_json):
    plan = avrovet.plan(NEW, against=[OLD])
    assert (plan.outcome, plan.differences) == ("steps", [])
    assert plan.to_dict() == command_json("plan", NEW, "--against", OLD)
    released = [OLD]
    for step in plan.steps:
        avrovet.assert_compatible(step.schema, against=released)
        released.append(step.schema)
    assert avrovet.diff(released[-1], NEW).changes == []
