"""The text of a critique.

A critique judges a step by working it out again. Which of the pair's two steps that arrives at is
the writer's belief, and decides the verdict. So a false critique is made just as a true one is.
"""

from synth.datasets.critiques.facts import Facts
from synth.datasets.critiques.sentences import Sayer, critique_text
from synth.datasets.critiques.worked import last_words, parting
from synth.domains.wording.english import listed
from synth.scoring.scorers.prompts import verdict_question

_RECALLED = 2


class Writer:
    """`fault` is what the pair's wrong step does, to follow "it"."""

    def __init__(self, judged: Facts, believed: Facts, fault: str, structural: bool, seed: int):
        self._judged, self._believed = judged, believed
        self._fault, self._structural = fault, structural
        self._say = Sayer(seed).say

    def r_prm(self, step: int) -> str:
        claim = self._judged.steps[step].claim
        parts = {
            "Previous steps": self._recap(step),
            "Current step": [self._say("current", claim=claim)],
            "Data source": self._sources(self._judged, step),
        }
        if self._can_be_shown(step):
            parts["Consistency"] = self._passed_over(step) or [self._say("sources.suit")]
            parts["Calculation"] = self._compared(step) + self._case(step)
        else:
            parts["Consistency"] = self._reworked(step)
            parts["Calculation"] = [self._say("no_arithmetic"), *self._case(step)]
        verdict = "Yes" if self._agrees else "No"
        return critique_text(parts.items(), f"{verdict_question()} {verdict}")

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
        return critique_text(parts.items(), "[CORRECT]" if self._agrees else "[INCORRECT]")

    def critic(self) -> str:
        """Of the whole solution, up to its first error."""
        facts, error = self._judged, self._judged.chain.first_error
        parts = []
        for step in range(len(facts.steps) if error < 0 else error + 1):
            sentences = self._sources(facts, step)
            if facts.chain.formal.checks[step] == "unread":
                claim = facts.steps[step].claim
                sentences = [self._say("unread", claim=claim), self._say("unread.sound")]
            elif facts.chain.formal.claims[step] == "true" and step != error:
                sentences = [self._say("no_claim")]
            elif step == error:
                sentences += self._reworked(step)
            else:
                worked = self._argued(facts, step, as_sound=True) or [self._derived(step)]
                sentences += [*worked, self._say("checked")]
            parts.append((f"Paragraph {step}", sentences))
        closing = self._say("solution.sound" if error < 0 else "solution.wrong")
        return critique_text(parts, rf"{closing} \boxed{{{error}}}")

    @property
    def _agrees(self) -> bool:
        return self._judged is self._believed

    def _recap(self, step: int) -> list[str]:
        if not step:
            return [self._say("recap.none")]
        earlier = zip(self._judged.steps[:step], self._judged.chain.formal.claims, strict=False)
        if not (claims := [own.claim for own, term in earlier if term != "true"]):
            return [self._say("recap.unread", claim=last_words(self._judged.chain, step - 1))]
        if any(own.startswith('"') for own in claims[-_RECALLED:]):
            claims = claims[-1:]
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
                sentences.append(say("source.numbered", clause=given.clause, ref=given.ref))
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

    def _can_be_shown(self, step: int) -> bool:
        _, *ways = self._believed.steps[step]
        return any(ways) or bool(self._believed.reasons(step))

    def _derived(self, step: int) -> str:
        claim, working, move, reasoning = self._believed.steps[step]
        if reasoning:
            return self._say("rederived", reasoning=reasoning)
        if reasons := self._believed.reasons(step):
            return self._say("reasoned", reasons=listed(reasons), claim=claim)
        if working:
            return self._say("works_out", working=working, claim=claim)
        if move:
            return self._say("moves", move=move, claim=claim)
        return self._say("follows", claim=claim)

    def _argued(self, facts: Facts, step: int, *, as_sound: bool) -> list[str]:
        return [self._say(slot, **values) for slot, values in facts.argument(step, as_sound)]

    def _reworked(self, step: int) -> list[str]:
        # A structural fault lies in no inference, so it is the believed step that is worked out.
        facts = self._believed if self._structural else self._judged
        if argued := self._argued(facts, step, as_sound=self._agrees or self._structural):
            passed_over = self._passed_over(step) if self._structural else []
            return passed_over + argued + self._verdict(step)
        is_shown = self._can_be_shown(step)
        if is_shown or self._structural or not (others := self._other_sources(step)):
            return self._passed_over(step) + self._compared(step)
        # The sound step may be about something else, and would then be no reason against this one.
        refusal = self._say("unsupported", claim=self._judged.steps[step].claim)
        return [refusal, *self._diagnosis(), self._say("instead"), *others, self._derived(step)]

    def _compared(self, step: int) -> list[str]:
        return [self._derived(step), *self._verdict(step)]

    def _verdict(self, step: int) -> list[str]:
        say, claim = self._say, self._judged.steps[step].claim
        if self._agrees:
            return [say("agrees", claim=claim), say("no_fault")]
        if self._structural:
            return [say("structural", fault=self._fault)]
        sentences = [say("differs", claim=claim)]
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
