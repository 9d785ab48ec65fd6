"""A solution's text, cut into steps that each say something."""

import re
from collections.abc import Iterable, Iterator

from synth.solutions.answers.finding import own_solution
from synth.solutions.answers.markup import with_thoughts, without_thoughts

_CALCULATOR_MARK = re.compile(r"<<[^<>\n]*>>")
_ANSWER_TAG = re.compile(r"<answer>\s*([^<]*)</answer>")
_ANSWER_LINE = re.compile(r"(?:A|(?i:(?:final )?answer)):.*|####.*")

# Bounded, so that many openings that never close cost no more than their length.
_DISPLAYED = (
    r"(?<!\\)\\\[(?:(?!\\\[).){0,4000}?\\\]|\$\$.{1,4000}?\$\$|```.{0,8000}?```"
    r"|\[asy\].{0,8000}?\[/asy\]"
    r"|\\begin\{(?P<environment>[a-z]+\*?)\}(?:(?!\\begin\{(?P=environment)\}).){0,4000}?"
    r"\\end\{(?P=environment)\}"
)
_INLINE = r"\\\([^\n]{0,500}?\\\)|\$(?![\d\s])[^$\n]{1,500}(?<!\s)\$"
# A line may be wrapped inside a formula or a sentence. The first pair keeps the dollars in step.
_WRAPPED = (
    r"(?<!\\)\$[^$\n]{1,500}\$|(?<!\\)\$(?=[^$]{0,300}\\[a-z])[^$\n]{1,300}\n[^$\n]{1,300}\$"
    r"|[a-z,] ?\n(?=[a-z]{2})"
)
_ABBREVIATION = (
    r"\b(?:Mrs?|Ms|Mx|Dr|Prof|St|Mt|Jr|Sr|Capt|Sgt|Lt|Gen|Rev|Fig|Eqn?|Thm|vs|cf|approx|viz)\. "
    r"(?:[A-Z]\. )*"
    r"|\b(?:[A-Za-z]\.){2,}(?<![ap]\.m\.) |\b[ap]\.m\. (?=[A-Z][a-z]+day)"
    r"|(?:^|(?<=[a-z.] ))(?<!is )(?:[A-Z]\. ){2,}|(?<=[a-z]{2} )(?<!is )[J-W]\. (?=[A-Z][a-z]{3})"
)
# People put the full stop inside a formula's delimiters, and may go on without a space.
_SENTENCE_END = (
    r"(?<=[.?!])\s+(?=[A-Z]|\d+[.)] [A-Z])|(?<=\.\$)\s+(?=[A-Z])"
    r"|(?:(?<=\.\\\])|(?<=\.\$\$)|(?<=\\end\{align\*\}))\s*(?=[A-Z][a-z])"
    r"|(?<=\\\])\s*\n\s*(?=[A-Z][a-z]|\d+[.)] |- [A-Z])"
)
_PARAGRAPHS, _LINES, _SENTENCES = (
    re.compile(rf"{whole}|(?P<gap>{gap})", re.DOTALL)
    for whole, gap in (
        (_DISPLAYED, r"\n\s*\n"),
        (f"{_DISPLAYED}|{_WRAPPED}", r"\n"),
        (f"{_DISPLAYED}|{_INLINE}|{_ABBREVIATION}", _SENTENCE_END),
    )
)
_FORMULA = re.compile(rf"(?:(?>{_DISPLAYED})[\s.,]*)+", re.DOTALL)
_RULE = re.compile(r"[-*_=—─\s]+")
_TITLE = re.compile(
    r"#{1,6} (?![-$]?[\d.,/]+$).*|(?:\d+[.)] |[-*] )?(?:\*\*[^*=\\]+\*\*|__[^_=]+__):?"
    r"|(?:[-*•]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])|(?i:step|case|part) \w+[.:)]?"
    r"|(?:\w+ ){0,2}\w+:|[-*_=—─ ]*"
)
_UNDERLINED = re.compile(r"[^\n.=]+\n(?:={3,}|-{3,})")
_OPENING = re.compile(r"(?<!\\)\\\[|\$\$|```|\\begin\{")


def split_steps(text: str) -> tuple[str, ...]:
    """Paragraphs, or else lines, or else sentences. A closing answer line joins the last step.

    Thoughts are left out, unless they hold all the working.
    """
    said, whole = without_thoughts(text), with_thoughts(text)
    steps = _split(own_solution(said))
    return steps if len(steps) > 1 or said == whole else _split(own_solution(whole))


def split_sentences(text: str) -> tuple[str, ...]:
    return _joined(_pieces(text, _SENTENCES))


def first_step(text: str) -> str:
    """The first paragraph, with the heading before it and the formulas after it."""
    return next(iter(_joined(_pieces(without_thoughts(text), _PARAGRAPHS))), "")


def extended(steps: Iterable[str], step: str) -> tuple[str, ...]:
    """The steps with one more, which joins the last if either cannot stand alone."""
    return _joined(f"{own}\n\n" for own in (*steps, step))


def is_unfinished(paragraph: str) -> bool:
    """Whether it only leads up to something, or ends inside a formula."""
    is_open = _OPENING.search(_FORMULA.sub("", paragraph))
    return is_title(paragraph) or paragraph.endswith(":") or bool(is_open)


def is_title(text: str) -> bool:
    """Whether it holds only headings, rules and list markers."""
    lines = text.strip().split("\n")
    return bool(_UNDERLINED.fullmatch(text.strip())) or all(
        _TITLE.fullmatch(line.strip()) for line in lines
    )


def _split(text: str) -> tuple[str, ...]:
    text = _ANSWER_TAG.sub(_answer_line, _CALCULATOR_MARK.sub("", text)).strip()
    body, _, last = text.rpartition("\n")
    closing = f" {last.strip()}" if body.strip() and _ANSWER_LINE.fullmatch(last) else ""
    for gaps in (_PARAGRAPHS, _LINES, _SENTENCES):
        if len(steps := _joined(_pieces(body if closing else text, gaps))) > 1:
            break
    return (*steps[:-1], steps[-1] + closing) if steps else ()


def _answer_line(tagged: re.Match[str]) -> str:
    content = tagged[1].strip()
    return content if "\n" in content else f"Answer: {content}"


def _pieces(text: str, gaps: re.Pattern[str]) -> Iterator[str]:
    """Each with the gap that follows it. The other matches are stretches that stay whole."""
    start = 0
    for found in gaps.finditer(text):
        if found["gap"] is not None:
            yield text[start : found.end()]
            start = found.end()
    yield text[start:]


def _joined(pieces: Iterable[str]) -> tuple[str, ...]:
    """A title joins what follows it, and a rule or a displayed formula what came before."""
    steps: list[str] = []
    waiting = ""
    for piece in pieces:
        is_aside = _RULE.fullmatch(piece) or _FORMULA.fullmatch(piece.strip())
        if is_aside and steps and not waiting:
            steps[-1] += piece
        elif is_title(piece) or (is_aside and not waiting):
            waiting += piece
        else:
            steps.append(waiting + piece)
            waiting = ""
    steps[-1:] = ["".join(steps[-1:]) + waiting]
    return tuple(step.strip() for step in steps if step.strip())
