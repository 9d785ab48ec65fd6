"""What was accepted and rejected, and when to give up on a model."""

from collections import Counter, defaultdict
from typing import Any

from synth.errors import SynthError

ROLES = ("problem", "sound_step", "wrong_step")
ACCEPTED = "accepted"
MIN_JUDGED, MIN_ACCEPTED_SHARE = 40, 0.05
# A model that goes bad late in a long run barely moves the share.
MAX_FAILURES_IN_A_ROW = 200

_ADVICE = {
    "too_long": "Give the model a context of 2,048 tokens or more.",
    "truncated": "If the model thinks before it answers, turn that off on the server.",
    "unreadable_original": "Your templates use words that the guard does not know.",
}
_USUAL_ADVICE = (
    "Try a larger model or more --attempts. Replies are cached, so use another --cache if the "
    "server itself was at fault."
)


class Tally:
    def __init__(self) -> None:
        self.pairs: Counter[str] = Counter()
        self.replies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.words_changed = self.words = 0
        self._failures_in_a_row = 0

    def add_pair(self, outcome: str) -> None:
        self.pairs[outcome] += 1
        self._failures_in_a_row = 0 if outcome == ACCEPTED else self._failures_in_a_row + 1
        if self.pairs.total() >= MIN_JUDGED:
            self.require_some_success()

    def require_some_success(self) -> None:
        accepted, judged = self.pairs[ACCEPTED], self.pairs.total()
        if (
            accepted >= MIN_ACCEPTED_SHARE * judged
            and self._failures_in_a_row < MAX_FAILURES_IN_A_ROW
        ):
            return
        causes = sum(self.replies.values(), self.pairs.copy())
        del causes[ACCEPTED]
        mostly = [reason for reason, _ in causes.most_common(3)]
        raise SynthError(
            f"stopped, because almost nothing is accepted: {accepted:,} of {judged:,} pairs, and "
            f"none of the last {self._failures_in_a_row:,}. The commonest causes are "
            f"{', '.join(mostly)} (see docs/guard.md). {_ADVICE.get(mostly[0], _USUAL_ADVICE)}"
        )

    def report(self) -> dict[str, Any]:
        """The manifest's `rewording`; docs/llm.md describes each field."""
        return {
            "pairs": _split(self.pairs),
            "replies": {role: _split(self.replies[role]) for role in ROLES},
            "words_changed": round(self.words_changed / max(self.words, 1), 4),
        }


def _split(outcomes: Counter[str]) -> dict[str, Any]:
    rejected = {reason: n for reason, n in sorted(outcomes.items()) if reason != ACCEPTED}
    return {ACCEPTED: outcomes[ACCEPTED], "rejected": rejected}
