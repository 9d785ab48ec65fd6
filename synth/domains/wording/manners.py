"""The few ways in which chat models set out a solution. A chain keeps to one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from synth.domains.wording.english import capitalised, sentence_case
from synth.domains.wording.phrasebook import Speaker

Move = TypeVar("Move")

_LINE_START = re.compile(r"\n(?<!\[\n)[a-z]")


class Manner(NamedTuple):
    """`heading` has a place for a number and a title, and `display` one for a formula."""

    heading: str = ""
    display: str = ""
    bullet: str = ""
    dollars: bool = False

    def shown(self, formula: str) -> str:
        """What follows a colon, up to the start of the next sentence."""
        if not self.display:
            return f" {formula}. "
        bare = formula.replace(r"\(", "").replace(r"\)", "")
        return f"\n{self.display.replace('…', bare)}\n"

    def paragraph(self, number: int, title: str, passages: Sequence[str]) -> str:
        lines = [self.bullet + tidied(passage) for passage in passages]
        if not self.heading:
            return ("\n" if self.display else " ").join(lines)
        return "\n".join([self.heading.format(number, capitalised(title)), *lines])

    def finished(self, *parts: str) -> str:
        """A step from its parts, of which any may be empty. A blank line would end the step."""
        text = ("\n" if self.heading or self.display else " ").join(filter(None, parts))
        return with_dollars(text) if self.dollars else text


MANNERS = {
    "displayed": Manner(display="\\[\n…\n\\]"),
    "compact": Manner(display=r"\[ … \]"),
    "listed": Manner("{}. **{}:**", r"\[ … \]"),
    "bulleted": Manner("**Step {}: {}**", bullet="- "),
    "sectioned": Manner("### Step {}: {}", "$$…$$", dollars=True),
    "headed": Manner("## Step {}: {}", dollars=True),
    "flowing": Manner(dollars=True),
}


def with_dollars(text: str) -> str:
    return text.replace(r"\(", "$").replace(r"\)", "$")


def tidied(passage: str) -> str:
    return _LINE_START.sub(lambda start: start[0].upper(), sentence_case(passage.strip()))


def each_worded(
    moves: Sequence[Move], speaker: Speaker, word: Callable[[int, Move], str]
) -> Iterator[str]:
    """Each move has chances of its own, so that one faulty move rewords none of the others."""
    seed = speaker.getrandbits(48)
    for place, move in enumerate(moves):
        yield word(place, move)
        speaker.seed(seed + place)
