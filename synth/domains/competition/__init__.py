"""What the domains of competition mathematics share. docs/competition.md is the guide."""

from synth.domains.competition.domain import Competition, misconception
from synth.domains.competition.expressions import Expr, Quantity
from synth.domains.competition.families import family
from synth.domains.competition.sheet import Sheet

__all__ = ["Competition", "Expr", "Quantity", "Sheet", "family", "misconception"]
