"""Can the labels be guessed without reasoning? docs/audit.md describes the method."""

from synth.auditing.report import AuditReport
from synth.auditing.run import audit

__all__ = ["AuditReport", "audit"]
