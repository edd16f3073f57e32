"""Check Avro schema changes: what the registry will say, and what consumers will do.

>>> import avrovet
>>> report = avrovet.check('"int"', against=['"long"'])
>>> report.verdict, report.findings[0].rule
('blocked', 'type-mismatch')

A schema is a dict, a list for a union, JSON or IDL text, or a `pathlib.Path`.
"""

from . import spark
from ._checks import assert_compatible, check, diff, fingerprint, plan, validate
from ._errors import AvrovetError
from ._native import VERSION
from ._request import Schema
from ._results import Change, Diff, Finding, Fingerprint, Plan, Report, Step

__version__ = VERSION
__all__ = [
    "AvrovetError",
    "Change",
    "Diff",
    "Finding",
    "Fingerprint",
    "Plan",
    "Report",
    "Schema",
    "Step",
    "assert_compatible",
    "check",
    "diff",
    "fingerprint",
    "plan",
    "spark",
    "validate",
]
