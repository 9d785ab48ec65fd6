"""Whether a sentence is meant as true, given what stands around it."""

from collections.abc import Sequence

from synth.generation.own_problems import english
from synth.generation.own_problems.plain import plain_sentences


class Stance:
    """Follows one solution sentence by sentence. Nothing tells where a supposition ends."""

    def __init__(self, prompt: str, steps: Sequence[str]) -> None:
        self._has_rules = bool(english.CONDITION.search(prompt))
        self._rejects = [any(map(english.REJECTS.search, plain_sentences(own))) for own in steps]
        self._step, self._doubted_until, self._last = 0, -1, ""
        # Whether the sentence asserts anything, and whether it may be an item in a list.
        self.asserts, self.is_listed = True, False

    @property
    def is_sure(self) -> bool:
        """Whether it rests on no supposition, and is no trial that the author takes back."""
        is_taken_back = any(self._rejects[self._step : self._step + 2])
        return self._step > self._doubted_until and not is_taken_back

    def begin_step(self, step: int) -> None:
        self._step, self.is_listed = step, self._last.endswith((":", "?"))
        self._last = self._last if self._last.endswith(":") else "."

    def take(self, sentence: str) -> None:
        """The next sentence, without the clauses that were read in it."""
        if english.SUPPOSES.search(sentence):
            self.suppose()
        if english.CONDITION.search(sentence) and not self._quotes_a_rule(sentence):
            # Where the problem has rules, most conditions only repeat one.
            may_be_a_rule = self._has_rules and not any(self._rejects[self._step :])
            self._doubt(self._step + 1 if may_be_a_rule else len(self._rejects))
        goes_on = not self.asserts and not self._last.endswith((".", "!", "?"))
        self.asserts = not (goes_on or english.UNASSERTED.search(sentence))
        if not self.asserts and sentence.endswith(":"):
            self._doubt(self._step)
        self.is_listed |= english.opens_a_list(sentence)
        self._last = sentence

    def suppose(self) -> None:
        self._doubt(len(self._rejects))

    def _doubt(self, until: int) -> None:
        self._doubted_until = max(self._doubted_until, until)

    def _quotes_a_rule(self, sentence: str) -> bool:
        return self._has_rules and bool(english.QUOTES_A_RULE.search(sentence))
