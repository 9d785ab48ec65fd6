"""Whether one frame says what another says. A frame is a sentence with its content hidden.

"Since P, we apply M: X." and "We know that P, so applying M gives X." both read as P, M, X, where
each follows from the one before. The guard sees no content, so it cannot know a label.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from synth.domains.wording.english import capitalised
from synth.generation.rewording.phrases import (
    BEFORE_A_LETTER,
    KEPT_OR_DROPPED,
    LETTER,
    LETTERS,
    USUAL,
    Lexicon,
    Phrase,
)

_LEXICON = Lexicon(KEPT_OR_DROPPED, BEFORE_A_LETTER, USUAL)
_TELLING = Lexicon(KEPT_OR_DROPPED)
_DRAWS = {"so", "means", "yields", "get", "conclude"}
_CITES = {"cite", "by", "applying"}

# The grammar, over kinds of mark that each end in a space.
_FACT = "(statement|equation) "
_CLAIM = "((colon )?(statement|equation|loose) |thing is (colon )?equation )"
_SHOWN = "(colon )?(equation|value) "
_ACT, _ACTING = "(find thing|apply action) ", "(finding thing|doing action) "
_WE_SEE = f"((get|have) {_SHOWN}|(note|conclude) {_CLAIM})"
_DRAWN = f"(by comma )?((means|conclude) {_CLAIM}|(yields|get) {_SHOWN})"
_STATED = f"({_DRAWN}|(by comma )?({_WE_SEE}|(know )?{_CLAIM})|(cite|told) {_CLAIM})"
_WORK = f"((next )?(first |last )?(do )?{_ACT}|(first )?begin {_ACTING})"
_WORKED = (
    f"({_WORK}(colon (equation|value|statement) |to_get {_SHOWN})?"
    f"|((after )?{_ACTING}|if_we {_ACT})comma {_WE_SEE}|{_ACTING}gives {_SHOWN})"
)
_CLAUSE = f"({_STATED}|{_WORKED})"
_FOLLOWING = (
    f"((comma|stop) so (comma )?{_CLAUSE}|stop {_DRAWN}"
    f"|comma which_means ({_CLAIM}|do {_WORKED})|comma which_gives {_SHOWN})"
)
# "Next, P" might speak of time, so an adverb needs a phrase of ours after it.
_OPENING = (
    "(filler comma )?((next|first|last) (comma )?(?!comma|colon|statement|equation|loose)"
    "|then (comma )?(?=do|find|apply |after))?"
)
_SENTENCE = re.compile(
    f"{_OPENING}(to {_ACT}comma )?"
    f"((so (comma )?|since {_FACT}comma )?{_CLAUSE}|applying {_FACT}comma {_WE_SEE})"
    f"{_FOLLOWING}*(comma since {_FACT})?stop "
)
_LEADS_ON = re.compile(rf"\b(since {_FACT}comma|by comma|so|so comma) $")
_MISREAD = re.compile(
    r"loose (?!stop $)"
    # "Since x = 1, y = 2" reads as a list.
    r"|equation comma equation"
    # A colon needs words to lead up to it.
    r"|(^|comma (?<!so comma ))colon"
    r"|\b(so|means|conclude) (comma )?(by comma )?(know|told)"
)
_TIDYING = [
    (re.compile(r"^(?:Indeed,|And) "), ""),
    (re.compile(r"(?<=\b[MG]) (?:again|once more|one more time)\b"), ""),
    (
        re.compile(r"(?<=\b[P-T]) (?:is true|holds(?: true)?|is the case)(?: as well)?(?=[,.]|$)"),
        "",
    ),
    (re.compile(r"(?<=\b[MG]),(?= [V-Z]\.)"), ":"),
]


class Unfaithful(Exception):
    """Text that cannot be shown to say what it should. `reason` names the rule that it breaks."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Unfaithful(reason)


class _Reading(NamedTuple):
    """`said` has the letters and the rules in order, with what marks their roles."""

    said: list[str]
    # Whether it draws on the sentence before.
    follows: bool
    # What it may drop, and a rewrite may not add.
    extras: set[str]


@lru_cache(maxsize=4096)
def is_readable(frame: str) -> bool:
    try:
        _read(frame)
    except Unfaithful:
        return False
    return True


@lru_cache(maxsize=4096)
def check_frame(original: str, rewrite: str) -> None:
    """Raises `Unfaithful` unless the two draw the same conclusions from the same reasons."""
    require(_letters(original) == _letters(rewrite), "content")
    before, after = _read(original), _read(rewrite)
    require(_rules(before.said) == _rules(after.said), "citation")
    require((before.said, before.follows) == (after.said, after.follows), "direction")
    require(after.extras <= before.extras, "content")


def tidied(original: str, rewrite: str) -> str:
    """Without what a model adds because it sees only letters. The result must still be checked."""
    for pattern, new in _TIDYING:
        rewrite = pattern.sub(new, rewrite)
    before, opening = _read(original), _LEXICON.phrase_at(rewrite, 0)
    guesses = {"first", "last", "so"} - before.extras - ({"so"} if before.follows else set())
    if opening and guesses.issuperset(opening.kinds):
        rewrite = rewrite[opening.end :].lstrip(", ")
    return capitalised(rewrite)


def _letters(frame: str) -> list[str]:
    return sorted(re.findall(LETTER, frame))


def _rules(said: list[str]) -> list[str]:
    return [own for own in said if own[-1].isdigit()]


def _phrases(frame: str) -> list[Phrase]:
    found: list[Phrase] = []
    while (place := found[-1].end if found else 0) < len(frame):
        phrase = _LEXICON.phrase_at(frame, place)
        if phrase is None:
            raise Unfaithful("unknown_word")
        found.append(phrase)
    return found


def _marks(phrases: list[Phrase]) -> list[tuple[str, str]]:
    """After a reason, as in "Since P, we know that Q", "we know" concludes and does not recall."""
    marks, before = [], ""
    for phrase in phrases:
        concludes = _LEADS_ON.search(before) and re.match("(?i)(we|I)( now)? know", phrase.text)
        for kind in ["note"] if concludes and phrase.kinds == ["know"] else phrase.kinds:
            marks.append((kind, phrase.text))
            before += f"{kind} "
    return marks


def _read(frame: str) -> _Reading:
    frame = frame.removesuffix(".") + "."
    phrases = _phrases(frame)
    marks = _marks(phrases)
    kinds = "".join(f"{kind} " for kind, _ in marks)
    require(_SENTENCE.fullmatch(kinds) and not _MISREAD.search(kinds), "unreadable")

    said, follows = list[str](), False
    for kind, text in marks:
        if kind in LETTERS:
            said.append(text)
        elif kind in _CITES:
            said.append(re.sub(r".*?(\w+ \d.*\d|\w+ \d).*", r"\1", text.lower()))
        elif kind in ("told", "to") or (kind == "since" and said):
            said.append(kind)
        # "By rule 1, we conclude that P" draws on the rule alone.
        elif kind in _DRAWS and len(said) == len(_rules(said)):
            follows = follows or not said or kind in ("means", "yields")
    if "applying " in kinds:
        # The rule belongs to the conclusion, and not to the fact that it is applied to.
        place = said.index(_rules(said)[0])
        said[place : place + 2] = said[place + 1], said[place]
    return _Reading(said, follows, _extras(frame, phrases, kinds))


def _extras(frame: str, phrases: list[Phrase], kinds: str) -> set[str]:
    starts = [0, *(phrase.end for phrase in phrases)]
    told = filter(None, (_TELLING.phrase_at(frame, start) for start in starts))
    extras = {phrase.pattern for phrase in told}
    # "N is X" may become "We find N: X", but what is found may be "how many are left".
    extras |= {"first", "last", "is"} & {*kinds.split()}
    # Only a reason can be recalled, and not what the sentence is the first to say.
    if re.search(
        rf"\bknow {_CLAIM}(comma since|stop $)|(statement|equation|action|thing) .*\bknow", kinds
    ):
        extras.add("know")
    return extras
