"""The sentences of `templates/critiques/sentences.j2`, and the text that they make."""

from collections.abc import Iterable, Mapping
from functools import cache
from random import Random

from synth.domains.wording.english import capitalised
from synth.domains.wording.phrasebook import Phrasebook, Phrasing, Slot
from synth.scoring.scorers.prompts import defused
from synth.templates import BUILT_IN

# A sentence that is yet to be worded: its slot, and the values for it.
Line = tuple[str, Mapping[str, str]]

_VARIABLES = {
    "": """recap.none sources.problem sources.all sources.suit sources.other instead no_fault
        checked no_arithmetic case.holds case.fails later.none later.unseen later.unused goal.apart
        goal.unseen goal.sound goal.wrong solution.sound solution.wrong sources.above unread.sound
        agrees.quoted differs.quoted unsupported.quoted open.everywhere open.decided no_claim
        trial.unopposed trial.refuted agent.first agent.consent agent.above agent.no_fault
        agent.serves agent.fails""",
    "claim": """recap current source.earlier source.ahead later.uses follows agrees differs
        unsupported unread recap.unread recap.quoted current.quoted source.earlier.quoted
        source.ahead.quoted later.uses.quoted follows.quoted trial.opposite trial.open
        later.ends ends_with""",
    "clause": """source.given source.known source.given.quoted case trial.suppose trial.allowed
        places.recalled agent.policy agent.user""",
    "fault": "fault structural",
    "ref clause | Ref clause": """source.numbered source.numbered.quoted rule.particular
        trial.forces trial.breaks""",
    "ref who clause | Ref who clause": "rule.general",
    "ref a_member clause | Ref a_member clause": "rule.member",
    "ref member | Ref member": "rule.example",
    "ref who | Ref who": "rule.elsewhere",
    "ref a_member who clause | Ref a_member who clause": "trial.example",
    "who a_member clause": "trial.suppose.example",
    "working claim": "works_out works_out.quoted",
    "move claim | Move claim": "moves moves.quoted",
    "reasons claim": "reasoned",
    "reasoning": "rederived",
    "shown meant": "should redone.unequal",
    "answer": "goal.rests",
    "who where": """places.earlier places.fit places.crowded places.left_out places.impossible
        places.kept""",
    "who where clause": "places.fit_with",
    "who where other": "places.taken",
    "who where ref": "places.break",
    "who where ref clause": "places.break_with",
    "who where count": "places.all",
    "working": "redone",
    "shown": "redone.agrees agent.today agent.retries agent.open_record",
    "move": """agent.before agent.current agent.next agent.expected agent.agrees agent.differs
        agent.sound""",
    "ref": "agent.succeeded agent.no_tool",
    "ref shown": "agent.result agent.failed agent.schema",
}
SLOTS = {name: Slot(variables) for variables, own in _VARIABLES.items() for name in own.split()}


class Sayer:
    def __init__(self, seed: int) -> None:
        self._rng, self._last = Random(seed), dict[str, Phrasing]()

    def say(self, slot: str, **values: str) -> str:
        """Never in the words that it last used for the slot."""
        # A quotation is no clause, so it cannot follow "that".
        is_quoted = values.get("claim", values.get("clause", "")).startswith('"')
        if is_quoted and f"{slot}.quoted" in SLOTS:
            slot = f"{slot}.quoted"
        opening = {name.title(): capitalised(text) for name, text in values.items()}
        lines = _phrasebook().phrasings[slot, "plain"]
        self._last[slot] = self._rng.choice([own for own in lines if own != self._last.get(slot)])
        return self._last[slot]({**values, **opening})


def critique_text(parts: Iterable[tuple[str, list[str]]], verdict: str) -> str:
    paragraphs = [f"{title}: {defused(' '.join(sentences))}" for title, sentences in parts]
    return "\n\n".join([*paragraphs, verdict])


@cache
def _phrasebook() -> Phrasebook:
    return Phrasebook([BUILT_IN / "critiques/sentences.j2"], SLOTS, reserved=False)
