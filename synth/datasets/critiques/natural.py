"""A natural solution as one case for a critic. A step is judged only where we can show why."""

from typing import NamedTuple

from synth.core.chains import Chain
from synth.core.seeding import seeded
from synth.datasets.critiques.lessons import Lesson, question
from synth.datasets.critiques.sentences import Sayer, critique_text
from synth.datasets.critiques.worked import last_words
from synth.domains.wording.english import listed
from synth.formulas.links import Link, find_links
from synth.formulas.numerals import Exact
from synth.formulas.printing import written
from synth.formulas.tree import letters, literal, number
from synth.formulas.values import evaluate
from synth.scoring.scorers.prompts import verdict_question

_MOST_REDONE = 4


class Sum(NamedTuple):
    """A calculation of a step, with the result that it shows and the right one."""

    worked: str
    shown: str
    right: str
    holds: bool
    # The value of what is shown, if that is still to be worked out.
    shown_value: str = ""


def lesson_of(chain: Chain, protocol: str, *, with_critique: bool) -> Lesson | None:
    """On the first wrong step that can be used, or in a solution without one on a sound step."""
    labels, problem = chain.labels, chain.prompt
    is_sound, rng = False not in labels, seeded("critique", chain.id, problem)
    usable = [step for step, label in enumerate(labels) if label is is_sound]
    if protocol == "critic":
        usable = [] if chain.first_error is None else usable if is_sound else usable[:1]
    elif protocol == "gprm":  # Its prompt gives the verdict of each earlier step.
        usable = [step for step in usable if None not in labels[:step]]
    if with_critique:
        # The sums in an episode may be a tool's, and are not what its label rests on.
        usable = [step for step in usable if not chain.messages and _sums(chain, step)]
    if not usable:
        return None
    step, critic = (
        rng.choice(usable) if is_sound else usable[0],
        _Critic(chain, rng.getrandbits(48)),
    )
    lesson = question(chain, protocol, step)
    if not with_critique:
        return lesson
    write = {"critic": critic.whole, "r-prm": critic.r_prm, "gprm": critic.gprm}[protocol]
    return lesson._replace(critique=write(step, lesson.verdict))


def _sums(chain: Chain, step: int) -> list[Sum]:
    """The calculations that bear out the step's label: all true, or up to the one refuted."""
    links = [own for own in find_links(chain.completions[step]) if own.truth in ("true", "false")]
    false = next((place for place, own in enumerate(links) if own.truth == "false"), None)
    if chain.labels[step]:
        return [*filter(None, map(_sum, links))][-_MOST_REDONE:] if false is None else []
    if false is None or not (_is_refuted(chain, step, links[false]) and _sum(links[false])):
        return []
    return [*filter(None, map(_sum, links[: false + 1]))][-_MOST_REDONE:]


def _is_refuted(chain: Chain, step: int, link: Link) -> bool:
    """What only looks false may be rounded or a rejected trial, so the proof must name it."""
    spans = chain.formal.spans[step] if chain.formal.spans else ()
    start, end = link.right.span or (0, 0)
    is_named = any(own[0] < end and start < own[1] for own in spans)
    return chain.step_evidence[step] == "proof" and is_named


def _sum(link: Link) -> Sum | None:
    if link.sign != "=" or letters(link.left, link.right) or literal(link.left) is not None:
        return None
    value, shown = evaluate(link.left), evaluate(link.right)
    if value is None or shown is None or (value == shown) != (link.truth == "true"):
        return None
    left, right = written(link.left), written(link.right)
    if value == shown:
        # A true link that ends in more to be worked out would only be copied.
        return None if literal(link.right) is None else Sum(left, right, right, True)

    def printed(own: Exact) -> str:
        return written(number(own, as_decimal=10**6 % own.denominator == 0 and "/" not in right))

    return Sum(left, right, printed(value), False, printed(shown) * (literal(link.right) is None))


class _Critic:
    def __init__(self, chain: Chain, seed: int) -> None:
        self._chain, self._say = chain, Sayer(seed).say

    def r_prm(self, step: int, verdict: str) -> str:
        say = self._say
        recap = say("recap.unread", claim=self._ending(step - 1)) if step else say("recap.none")
        parts = {
            "Previous steps": [recap],
            "Current step": [say("ends_with", claim=self._ending(step))],
            "Data source": [self._sources(step)],
            "Consistency": [say("sources.suit")],
            "Calculation": self._redone(step),
        }
        return critique_text(parts.items(), f"{verdict_question()} {verdict}")

    def gprm(self, step: int, verdict: str) -> str:
        say, last = self._say, len(self._chain.completions) - 1
        ahead = say("later.ends", claim=self._ending(last)) if step < last else say("later.none")
        parts = {
            "Look-back": [say("ends_with", claim=self._ending(step)), self._sources(step)],
            "Look-ahead": [ahead],
            "Self-check": self._redone(step),
            "Goal alignment": [say("goal.sound" if self._chain.labels[step] else "goal.wrong")],
        }
        return critique_text(parts.items(), f"[{verdict}]")

    def whole(self, _: int, verdict: str) -> str:
        say, error = self._say, self._chain.first_error
        parts = [
            (f"Paragraph {step}", [say("ends_with", claim=self._ending(step)), *self._redone(step)])
            for step in range(len(self._chain.completions) if error < 0 else error + 1)
        ]
        closing = say("solution.sound" if error < 0 else "solution.wrong")
        return critique_text(parts, rf"{closing} \boxed{{{verdict}}}")

    def _sources(self, step: int) -> str:
        return self._say("sources.above" if step else "sources.problem")

    def _ending(self, step: int) -> str:
        return last_words(self._chain, step)

    def _redone(self, step: int) -> list[str]:
        sums = _sums(self._chain, step)
        if not sums:
            return [self._say("unread.sound")]
        working = listed([f"{own.worked} = {own.right}" for own in sums])
        last, redone = sums[-1], self._say("redone", working=working)
        if last.holds:
            return [redone, self._say("redone.agrees", shown=last.shown)]
        if last.shown_value:
            return [redone, self._say("redone.unequal", shown=last.shown, meant=last.shown_value)]
        return [redone, self._say("should", shown=last.shown, meant=last.right)]
