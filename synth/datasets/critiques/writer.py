"""The text of a critique.

A critique judges a step by working it out again. Which of the pair's two steps that arrives at is
the writer's belief, and decides the verdict. So a false critique is made just as a true one is.
"""

from collections.abc import Iterable
from functools import cache
from random import Random

from synth.datasets.critiques.facts import Facts
from synth.datasets.critiques.worked import parting
from synth.domains.wording.english import capitalised, listed
from synth.domains.wording.phrasebook import Phrasebook, Phrasing, Slot
from synth.scoring.scorers.prompts import defused, verdict_question
from synth.templates import BUILT_IN

_RECALLED = 2
_PLAIN = """recap.none sources.problem sources.all sources.suit sources.other instead no_fault
    checked no_arithmetic case.holds case.fails later.none later.unseen later.unused goal.apart
    goal.unseen goal.sound goal.wrong solution.sound solution.wrong sources.above unread.sound"""
SLOTS = {
    **dict.fromkeys(_PLAIN.split(), Slot("")),
    **dict.fromkeys(
        ("recap", "current", "source.earlier", "source.ahead", "later.uses"), Slot("claim")
    ),
    **dict.fromkeys(("follows", "agrees", "differs", "unsupported", "unread"), Slot("claim")),
    **dict.fromkeys(("source.given", "source.known", "case"), Slot("clause")),
    **dict.fromkeys(("fault", "structural"), Slot("fault")),
    "source.numbered": Slot("ref clause | Ref clause"),
    "works_out": Slot("working claim"),
    "moves": Slot("move claim | Move claim"),
    "recap.unread": Slot("claim"),
    "should": Slot("shown meant"),
    "goal.rests": Slot("answer"),
}


class Writer:
    """`fault` is what the pair's wrong step does, to follow "it"."""

    def __init__(self, judged: Facts, believed: Facts, fault: str, structural: bool, seed: int):
        self._judged, self._believed = judged, believed
        self._fault, self._structural = fault, structural
        self._rng, self._last = Random(seed), dict[str, Phrasing]()

    def r_prm(self, step: int) -> str:
        claim, believed = self._judged.steps[step].claim, self._believed.steps[step]
        parts = {
            "Previous steps": self._recap(step),
            "Current step": [self._say("current", claim=claim)],
            "Data source": self._sources(self._judged, step),
        }
        if believed.working or believed.move:
            parts["Consistency"] = self._passed_over(step) or [self._say("sources.suit")]
            parts["Calculation"] = self._compared(step) + self._case(step)
        else:
            parts["Consistency"] = self._reworked(step)
            parts["Calculation"] = [self._say("no_arithmetic"), *self._case(step)]
        return _text(parts.items(), f"{verdict_question()} {'Yes' if self._agrees else 'No'}")

    def gprm(self, step: int, visible: int) -> str:
        """It speaks only of the first `visible` steps."""
        say, facts = self._say, self._judged
        resting = sorted(own for own in facts.chain.formal.dependents(step) if step < own < visible)
        if resting:
            ahead = say("later.uses", claim=facts.steps[resting[0]].claim)
        elif step < visible - 1:
            ahead = say("later.unused")
        else:
            is_last = visible == len(facts.steps) and facts.chain.complete
            ahead = say("later.none" if is_last else "later.unseen")
        if visible < len(facts.steps) or facts.chain.answer is None:
            goal = say("goal.unseen")
        # In a real solution the error always changes the answer, which a remark may follow.
        elif facts.is_worked or visible - 1 in (step, *resting):
            goal = say("goal.rests", answer=facts.chain.answer)
        else:
            goal = say("goal.apart")
        parts = {
            "Look-back": [
                say("current", claim=facts.steps[step].claim),
                *self._sources(facts, step),
            ],
            "Look-ahead": [ahead],
            "Self-check": self._reworked(step) + self._case(step),
            "Goal alignment": [goal, say("goal.sound" if self._agrees else "goal.wrong")],
        }
        return _text(parts.items(), "[CORRECT]" if self._agrees else "[INCORRECT]")

    def critic(self) -> str:
        """Of the whole solution, up to its first error."""
        facts, error = self._judged, self._judged.chain.first_error
        parts = []
        for step in range(len(facts.steps) if error < 0 else error + 1):
            sentences = self._sources(facts, step)
            if facts.chain.formal.checks[step] == "unread":
                claim = facts.steps[step].claim
                sentences = [self._say("unread", claim=claim), self._say("unread.sound")]
            elif step == error:
                sentences += self._reworked(step)
            else:
                sentences += [self._derived(step), self._say("checked")]
            parts.append((f"Paragraph {step}", sentences))
        closing = self._say("solution.sound" if error < 0 else "solution.wrong")
        return _text(parts, rf"{closing} \boxed{{{error}}}")

    @property
    def _agrees(self) -> bool:
        return self._judged is self._believed

    def _say(self, slot: str, **values: str) -> str:
        """Never in the words that it last used for the slot."""
        lines = _phrasebook().phrasings[slot, "plain"]
        self._last[slot] = self._rng.choice([own for own in lines if own != self._last.get(slot)])
        return self._last[slot](values)

    def _recap(self, step: int) -> list[str]:
        if not step:
            return [self._say("recap.none")]
        earlier = zip(self._judged.steps[:step], self._judged.chain.formal.checks, strict=False)
        if not (claims := [own.claim for own, check in earlier if check != "unread"]):
            return [self._say("recap.unread", claim=self._judged.steps[step - 1].claim)]
        return [self._say("recap", claim=", and that ".join(claims[-_RECALLED:]))]

    def _sources(self, facts: Facts, step: int, known: Facts | None = None) -> list[str]:
        """What the step cites, apart from what it cites in `known`."""
        say, sentences = self._say, []
        premises, steps = facts.sources(step)
        old_premises, old_steps = known.sources(step) if known else ([], [])
        if facts.chain.formal.checks[step] == "undetermined":
            sentences, premises = [say("sources.all")], []
        givens = [facts.premise(own) for own in premises if own not in old_premises]
        for given in dict.fromkeys(givens):
            if given.ref:
                refs = {"ref": given.ref, "Ref": capitalised(given.ref)}
                sentences.append(say("source.numbered", clause=given.clause, **refs))
            elif given.clause:
                slot = "source.given" if given.in_problem else "source.known"
                sentences.append(say(slot, clause=given.clause))
        for own in (own for own in steps if own not in old_steps):
            slot = "source.earlier" if own < step else "source.ahead"
            sentences.append(say(slot, claim=facts.steps[own].claim))
        if sentences or known:
            return sentences
        return [say("sources.above" if facts.is_worked and step else "sources.problem")]

    def _other_sources(self, step: int) -> list[str]:
        return [] if self._agrees else self._sources(self._believed, step, self._judged)

    def _passed_over(self, step: int) -> list[str]:
        others = self._other_sources(step)
        return [self._say("sources.other"), *others] if others else []

    def _derived(self, step: int) -> str:
        claim, working, move = self._believed.steps[step]
        if working:
            return self._say("works_out", working=working, claim=claim)
        if move:
            return self._say("moves", move=move, Move=capitalised(move), claim=claim)
        return self._say("follows", claim=claim)

    def _reworked(self, step: int) -> list[str]:
        _, working, move = self._believed.steps[step]
        if working or move or self._structural or not (others := self._other_sources(step)):
            return self._passed_over(step) + self._compared(step)
        # The sound step may be about something else, and would then be no reason against this one.
        refusal = self._say("unsupported", claim=self._judged.steps[step].claim)
        return [refusal, *self._diagnosis(), self._say("instead"), *others, self._derived(step)]

    def _compared(self, step: int) -> list[str]:
        say, claim = self._say, self._judged.steps[step].claim
        if self._agrees:
            return [self._derived(step), say("agrees", claim=claim), say("no_fault")]
        if self._structural:
            return [self._derived(step), say("structural", fault=self._fault)]
        sentences = [self._derived(step), say("differs", claim=claim)]
        chains = self._judged.chain, self._believed.chain
        if self._judged.is_worked and (values := parting(*chains, step)):
            sentences.append(say("should", shown=values[0], meant=values[1]))
        return sentences + self._diagnosis()

    def _diagnosis(self) -> list[str]:
        return [self._say("fault", fault=self._fault)] if self._fault else []

    def _case(self, step: int) -> list[str]:
        if not (clauses := self._judged.case(step)):
            return []
        outcome = "case.holds" if self._agrees else "case.fails"
        return [self._say("case", clause=listed(clauses)), self._say(outcome)]


def _text(parts: Iterable[tuple[str, list[str]]], verdict: str) -> str:
    paragraphs = [f"{title}: {defused(' '.join(sentences))}" for title, sentences in parts]
    return "\n\n".join([*paragraphs, verdict])


@cache
def _phrasebook() -> Phrasebook:
    return Phrasebook([BUILT_IN / "critiques/sentences.j2"], SLOTS, reserved=False)
