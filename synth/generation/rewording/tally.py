"""What was accepted and rejected, and when to give up on a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from synth.core.errors import SynthError
from synth.io.llm.client import Usage

ROLES = ("problem", "sound_step", "wrong_step")
ACCEPTED = "accepted"
MIN_JUDGED, MIN_ACCEPTED_SHARE = 40, 0.05
# A model that goes bad late in a long run barely moves the share.
MAX_FAILURES_IN_A_ROW = 200
# A model is given up on at once if not one line passes in so many of its first replies.
MAX_USELESS_REPLIES = 20

_ADVICE = {
    "too_long": "Give the model a context of 2,048 tokens or more.",
    "truncated": "If the model thinks before it answers, turn that off on the server.",
    "unreadable_original": "The steps have no sentence that the guard could let change.",
}
_USUAL_ADVICE = (
    "Try a larger model or more --attempts. Replies are cached, so use another --cache if the "
    "server itself was at fault."
)


class Tally:
    """One flat counter, so that the tallies of a run's parts can be stored and added up."""

    def __init__(self, counts: Counter[str] | None = None) -> None:
        self.counts: Counter[str] = counts or Counter()
        self._failures_in_a_row = 0
        self._replies, self._verdicts = 0, Counter[str]()

    def add(self, group: str, name: str, amount: int = 1) -> None:
        self.counts[f"{group}.{name}"] += amount

    def watch(self, verdicts: Sequence[str]) -> None:
        """Takes the verdicts on one reply as it arrives, long before its pair is counted."""
        self._replies += 1
        self._verdicts.update(verdicts)
        if self._replies >= MAX_USELESS_REPLIES and not self._verdicts[ACCEPTED]:
            raise _given_up(f"no line of the first {self._replies} replies", self._verdicts)

    def add_pair(self, outcome: str) -> None:
        self.add("pairs", outcome)
        self._failures_in_a_row = 0 if outcome == ACCEPTED else self._failures_in_a_row + 1
        if self._group("pairs").total() >= MIN_JUDGED:
            self.require_some_success()

    def require_some_success(self) -> None:
        pairs, in_a_row = self._group("pairs"), self._failures_in_a_row
        accepted, judged = pairs[ACCEPTED], pairs.total()
        if accepted >= MIN_ACCEPTED_SHARE * judged and in_a_row < MAX_FAILURES_IN_A_ROW:
            return
        causes = sum(map(self._group, ROLES), pairs)
        del causes[ACCEPTED]
        lately = f", and none of the last {in_a_row:,}" if in_a_row else ""
        raise _given_up(f"{accepted:,} of {judged:,} pairs{lately}", causes)

    def report(self) -> dict[str, Any]:
        """The manifest's `rewording`; docs/llm.md describes each field."""
        words, usage = self._group("words"), self._group("usage")
        return {
            "pairs": _split(self._group("pairs")),
            "replies": {role: _split(self._group(role)) for role in ROLES},
            "words_changed": round(words["changed"] / max(words["all"], 1), 4),
            "usage": asdict(Usage(**usage)),
        }

    def _group(self, group: str) -> Counter[str]:
        named = ((key.partition("."), amount) for key, amount in self.counts.items())
        return Counter({name: amount for (own, _, name), amount in named if own == group})


def _given_up(accepted: str, causes: Counter[str]) -> SynthError:
    mostly = [reason for reason, _ in causes.most_common(3)]
    return SynthError(
        f"stopped, because almost nothing is accepted: {accepted}. The commonest causes are "
        f"{', '.join(mostly)} (see docs/llm.md). {_ADVICE.get(mostly[0], _USUAL_ADVICE)}"
    )


def _split(outcomes: Counter[str]) -> dict[str, Any]:
    rejected = {reason: n for reason, n in sorted(outcomes.items()) if reason != ACCEPTED}
    return {ACCEPTED: outcomes[ACCEPTED], "rejected": rejected}
