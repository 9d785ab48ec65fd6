"""Sets a step in Markdown and LaTeX, in one of the styles that models write in."""

import re
from dataclasses import dataclass, field
from random import Random

from synth.domains.wording.phrasebook import Slot, Speaker

SLOTS = {"conclusion": Slot("answer", "quantity")}

_HEADINGS = (
    *["", "", ""],
    "{number}. **{title}:**\n",
    "{number}. **{title}**: ",
    "**Step {number}: {title}**\n",
    "### Step {number}: {title}\n",
)
_DISPLAYED = re.compile(r" \$\$(.*?)\$\$( ?)")
_INLINE = re.compile(r"\$(?<!\$\$)([^$\n]+)\$(?!\$)")
_ROUNDED_FRACTION = re.compile(r"\\l(floor|ceil) (\\frac\{.*?\})\\r\1")


@dataclass(frozen=True)
class Style:
    """One for a whole solution. With no `heading`, its paragraphs flow."""

    heading: str
    dollars: bool
    displays: bool
    bare_numbers: bool
    dots: bool


@dataclass(frozen=True, kw_only=True)
class Paragraph:
    """A step's `data`. Mathematics stands between dollar signs, and two if it may be displayed."""

    opening: str = ""
    number: int = 0
    title: str = ""
    sentences: list[str] = field(default_factory=list)
    # In the last step: what was asked for, and its value.
    closing: tuple[str, str] | None = None
    # For critiques.
    claim: str = ""
    # For each condition that it reads: the part, the condition, and the option that it takes.
    readings: list[tuple[int, int, int]] = field(default_factory=list)


def draw_style(rng: Random) -> Style:
    dollars, displays, bare_numbers, dots = (rng.random() < own for own in (0.3, 0.65, 0.7, 0.35))
    return Style(rng.choice(_HEADINGS), dollars, displays, bare_numbers, dots)


def worded(paragraph: Paragraph, style: Style, speaker: Speaker) -> str:
    is_chat = speaker.voice == "chat"
    body = " ".join(paragraph.sentences)
    heading = style.heading if is_chat and body else ""
    lines = [
        paragraph.opening,
        heading.format(number=paragraph.number, title=paragraph.title) + body,
    ]
    if paragraph.closing:
        quantity, value = paragraph.closing
        lines.append(speaker.say("conclusion", quantity=quantity, answer=rf"$\boxed{{{value}}}$"))
    text = ("\n" if heading else " ").join(filter(None, lines))
    return typeset(text, style, displays=is_chat and style.displays)


def typeset(text: str, style: Style, *, displays: bool = False) -> str:
    opening, closing = ("$$", "$$") if style.dollars else (r"\[", r"\]")

    def set_apart(found: re.Match[str]) -> str:
        maths, space = found.groups()
        if not displays:
            return f" ${maths}$.{space}"
        colon = "" if text.endswith((":", ","), 0, found.start()) else ":"
        return f"{colon}\n{opening}\n{maths}\n{closing}" + "\n" * len(space)

    text = _DISPLAYED.sub(set_apart, text)
    text = _INLINE.sub(lambda maths: _inline(maths[1], style), text)
    if "floor" in text or "ceil" in text:
        text = _ROUNDED_FRACTION.sub(r"\\left\\l\1 \2 \\right\\r\1", text)
    # A cross product is written without the spaces, and keeps its sign.
    return text.replace(r" \times ", r" \cdot ") if style.dots else text


def _inline(maths: str, style: Style) -> str:
    if style.bare_numbers and maths.isdigit():
        return maths
    return f"${maths}$" if style.dollars else rf"\({maths}\)"


def posed(prompt: str, style: Style) -> str:
    """Problems are set with dollar signs, whatever the solution uses."""
    return typeset(prompt, Style("", True, False, style.bare_numbers, style.dots))
