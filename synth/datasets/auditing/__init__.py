"""Can the labels be guessed without reasoning? docs/audit.md describes the method."""

from synth.datasets.auditing.auditor import audit
from synth.datasets.auditing.report import AuditReport

__all__ = ["AuditReport", "audit"]
