"""Results, as read from the command's JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One cause. Each attribute is the JSON key of that name."""

    rule: str
    severity: str
    key: str
    direction: str | None
    path: str
    message: str
    action: str
    location: Mapping[str, Any]
    readers: list[str] | None
    consumers: list[str]
    witness: Mapping[str, Any] | None
    fix: Mapping[str, Any] | None
    observed: Mapping[str, Any] | None


@dataclass(frozen=True)
class Change:
    """One difference between two schemas. Each attribute is the JSON key of that name."""

    kind: str
    path: str
    message: str
    impact: str
    breaks: list[str]


@dataclass(frozen=True)
class Fingerprint:
    """The Parsing Canonical Form, and its digests in hex. None of them is a registry's schema id."""

    canonical: str
    crc64: str
    md5: str
    sha256: str

    def to_dict(self) -> dict[str, str]:
        """What the command prints with `--format json`."""
        return dict(vars(self))


def _members(kind: type[Any], members: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: members.get(field.name) for field in fields(kind)}


class _Result:
    def __init__(self, as_json: str, as_text: str) -> None:
        self._json = as_json
        self._text = as_text

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--format json`."""
        members: dict[str, Any] = json.loads(self._json)
        return members

    def __str__(self) -> str:
        return self._text


class Report(_Result):
    """The result of a check or a validation. `str(report)` is the command's text."""

    verdict: str
    """`compatible` or `blocked`; from `validate`, `valid` or `invalid`."""
    findings: list[Finding]
    """The worst first."""

    def __init__(self, as_json: str, as_text: str) -> None:
        super().__init__(as_json, as_text)
        members = self.to_dict()
        self.verdict = members["verdict"]
        self.findings = [Finding(**_members(Finding, finding)) for finding in members["findings"]]

    def __bool__(self) -> bool:
        """Whether it passes, so that `assert report` can fail."""
        return self.verdict in ("compatible", "valid")

    def __repr__(self) -> str:
        return f"<avrovet.Report {self.verdict}: {[finding.rule for finding in self.findings]}>"


class Diff(_Result):
    """What changed between two schemas. `str(diff)` is the command's text."""

    backward: bool
    """Whether, by Avro's rules, the new schema reads old data."""
    forward: bool
    """Whether the old schema reads new data."""
    deployment: str
    """Who upgrades first: `consumers-first`, `producers-first`, `either` or `neither`."""
    changes: list[Change]

    def __init__(self, as_json: str, as_text: str) -> None:
        super().__init__(as_json, as_text)
        members = self.to_dict()
        self.backward = members["backward"]
        self.forward = members["forward"]
        self.deployment = members["deployment"]
        self.changes = _changes(members["changes"])

    def __repr__(self) -> str:
        return f"<avrovet.Diff {self.deployment}: {[change.kind for change in self.changes]}>"


@dataclass(frozen=True)
class Step:
    """One release of a plan. Each attribute is the JSON key of that name."""

    schema: Any
    changes: list[Change]
    deployment: str
    wait_for: str | None
    tasks: list[str]


class Plan(_Result):
    """The releases that reach a proposal. `str(plan)` is the command's text."""

    outcome: str
    """`direct`, `steps`, `nearest` or `new-subject`. Of several subjects, that of the one which gets least far."""
    steps: list[Step]
    """Of several subjects, one after another. `to_dict()` keeps them apart."""
    differences: list[Change]
    """From the last step to the proposal."""

    def __init__(self, as_json: str, as_text: str) -> None:
        super().__init__(as_json, as_text)
        subjects = self.to_dict()["subjects"]
        outcomes = ["direct", "steps", "nearest", "new-subject"]
        self.outcome = max((own["outcome"] for own in subjects), key=outcomes.index, default="direct")
        self.steps = [
            Step(**{**_members(Step, step), "changes": _changes(step["changes"])})
            for own in subjects
            for step in own["steps"]
        ]
        self.differences = [change for own in subjects for change in _changes(own["differences"])]

    def __repr__(self) -> str:
        return f"<avrovet.Plan {self.outcome}: {len(self.steps)} steps>"


def _changes(changes: list[dict[str, Any]]) -> list[Change]:
    return [Change(**_members(Change, change)) for change in changes]
