"""The answer that a solution gives in the end."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from synth.solutions.answers.markup import without_thoughts
from synth.solutions.answers.units import UNIT_WORD

# No answer is longer, and so the work on each is bounded.
_REACH = 2000
_NUMBER = r"[-−]?(?:\\?[$€£¥])?-?\d(?:,?\d)*(?:\.\d+)?(?: \d+/\d+|/\d+|:\d\d)?"

_EMPHASIS = re.compile(r"(?<![\w)])\*\*|\*\*(?![\w(-])|</?(?:b|i|p|em|strong)>")
_BOX = re.compile(r"\\(?:boxed|fbox|framebox)(?:\s*\{|\s*\Z| +([^\s${}]*[^\s${}.,]))")
_EMPTY_BOX = re.compile(r"\\boxed\s*\{\s*\}")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_NAME = re.compile(r"(?<![\w\\^])[A-Za-z](?:_\{?\w\}?)? ?= ?$")
_BETWEEN_BOXES = re.compile(r"(?:[\s$,;{}]|\\[][(), ]|\\q?quad|\\text|\b(?:and|or)\b)*")
_UNIT_AFTER_BOX = re.compile(rf"(?:\$|\\\))?(\\?%| {UNIT_WORD}(?=[.,]|$))", re.MULTILINE)

_LABEL = re.compile(
    r"^A:|(?<!#)####(?!#)|<answer>"
    r"|(?i:\banswer[\"']?:|^[# ]*(?:final )?answer *$"
    r"|(?<!what the )(?<!whether the )(?<!if the )(?<!if our )"
    r"\b(?:answer(?: to (?:the|this) (?:question|problem))?|correct (?:option|choice))"
    r" (?:is|would be|should be|must be)\b(?! that the statement):?|\banswers are\b:?"
    r"|makes the (?:answer|statement)"
    r"|statement (?:in question )?is(?: therefore)?(?= (?:true|false|unc)))",
    re.MULTILINE,
)
_DISPLAYED = re.compile(r"\\\[(.+?)\\\]|\$\$(.+?)\$\$", re.DOTALL)
_SENTENCE = re.compile(r".*?(?=(?<![ap]\.m)(?<!\bsq)(?<!\b[MD][rs])[.!](?:\s|$)|</answer>|\n|$)")
_FILLER = re.compile(r"(?:(?:therefore|thus|then|indeed|simply|just|clearly|exactly),? )+")
_ROUGHLY = re.compile(r"(?:approximately|about|roughly|around) ")
_COMMENT = re.compile(
    r",? (?:because|since|which|as|so|given that|i\.e|where|when)\b.*| [–—] [^\W\d]{2}.*"
    r"|(?:[,;]| and) (?!a (?:half|third|quarter))"
    r"(?:[a-z]+ing|the|a|it|that|this|we|he|she|they|I|not|with|after) .*"
    r"| \((?:[a-z]{3}(?<!mod)|i\.e).*(?<!base \d\))|(?<=^[Yy]es),.*|(?<=^[Nn]o),.*"
)
# In "18 dollars every day at the market", all that follows the unit.
_CIRCUMSTANCES = re.compile(
    rf"({_NUMBER}(?:[%$°\"/][A-Za-z]*)?(?: [A-Za-z/'-]+)*?) (?:(?:at|a(?! half)|an|after|before"
    r"|by|during|each|every|for|from|(?:out )?of|on|over|between|that|with|in|to|this|is|are|was"
    r"|were|if|will|[a-z]+ing(?= \d)|than(?= [A-Z][a-z]| the))\b"
    r"(?! \d+$| the power| least| most| base) .*|\d+-[a-z].*)"
)
# A sentence with one number, such as "She has 42 beads".
_CLAUSE = re.compile(rf"(?:[A-Za-z'’,]{{2,}} )(?:[A-Za-z'’,]+ )+({_NUMBER}%?(?: [^\d=+*]*)?)")
_QUALIFIED = re.compile(
    r"\b(?:not|no|than|least|most|or|over|under|above|below|except|but|root|half|twice|square|all"
    r"|any|negative|minus|plus|times|power|multiples?|by|to)\b|n't"
)
_NO_ANSWER = re.compile(
    r"(?i:(?:not|also|still|now|very)\b(?! (?:true|valid|possible|enough))|in the |to be "
    r"|as follows|(?:correct|right|wrong|incorrect|reasonable|consistent|clear|helpful|verified"
    r"|confirmed|given|found|obtained|expressed|unique|the same|what)\b)"
)
_VALUE = re.compile(r"[-−$€£(\[\\]*(?:\d|\\[a-z]|[A-J]\b(?! [a-z]))|[a-z] ?[=<>≤≥]|\$")
_HEADING = re.compile(r"\d+[.)] +\w")

_NEXT_QUESTION = re.compile(
    r"^[#* ]*(?:(?:Question|Q|Problem|Human|User|Instruction)\**:|\[Question\])", re.MULTILINE
)
_CONCLUSION = re.compile(
    r"(?:^|(?<=[.!] ))(?:Therefore|Thus|Hence|So|In total|In conclusion)\b(?! far)"
    r"((?:[^.\n]|\.(?=\d)|(?<=\b[MD][rs])\.|(?<=Mrs)\.)*)[.!]\Z",
    re.MULTILINE,
)
_CONDITION = re.compile(r"\b[Ii]f\b[^.\n]*\Z")
_DOUBT = re.compile(r"(?i)\b(?:wait|oops|re-?check\w*|mistake|(?:is|was) wrong|actually)\b")
_UNFINISHED = re.compile(r"\b(?:not|let|now|next|first|we need|maybe|perhaps|or)\b|n't|[\\^]")


class _Given(NamedTuple):
    start: int
    end: int
    answer: str | None


def final_answer(text: str) -> str | None:
    """The answer that is stated last, or else the one number that the last sentence concludes."""
    said = own_solution(without_thoughts(text))
    stated = _stated(said)
    return stated.answer if stated else _concluded(said.replace("**", "")[-_REACH:])


def stated_answer(text: str) -> str | None:
    """Only what is boxed or called the answer, as in a solution that may yet go on."""
    stated = _stated(own_solution(without_thoughts(text)))
    return stated and stated.answer


# A reference stands beside each solution of its problem.
@lru_cache(maxsize=256)
def is_taken_back(text: str) -> bool:
    """Whether doubt follows the last stated answer, or it is only a second one for another case."""
    text = _plain(own_solution(without_thoughts(text)))
    if not (stated := _stated(text)):
        return False
    condition = _CONDITION.search(text, max(stated.start - _REACH, 0), stated.start)
    is_a_variant = condition and _stated(text[: condition.start()])
    return bool(is_a_variant or _DOUBT.search(text, stated.end))


def boxed(text: str) -> list[str]:
    return [box.answer for box in _boxes(text) if box.answer]


def own_solution(text: str) -> str:
    """Without the questions that a model goes on to ask itself once it has answered."""
    start = 0
    for question in _NEXT_QUESTION.finditer(text):
        if _stated(text[start : question.start()]):
            return text[: question.start()].rstrip()
        start = question.start()
    return text


def _plain(text: str) -> str:
    return _EMPHASIS.sub("", re.sub("[\xa0\u202f]|&nbsp;", " ", text))


def _stated(text: str) -> _Given | None:
    text = _plain(text)
    box = _last_boxes(text)
    for label in reversed([*_LABEL.finditer(text, box.end if box else 0)]):
        rest = text[label.end() : label.end() + _REACH]
        is_phrase = label[0][-1].islower() and not label[0].lstrip("# ").istitle()
        if label[0] == "####" and _is_heading(rest):
            continue
        answer = _announced(rest)
        if not answer or (is_phrase and _NO_ANSWER.match(answer)):
            continue
        # "Answer:" may also open the whole solution.
        is_prose = len(re.findall(r"\b[a-z]{2,} ", answer)) > 3 and not _VALUE.match(answer)
        if is_prose and not is_phrase and re.search(r"[.:!]\s+\w.*\d", rest, re.DOTALL):
            continue
        # After a box, a remark on the answer or its rounded value does not replace it.
        if not box or _replaces_box(answer, is_phrase):
            return _Given(*label.span(), _ROUGHLY.sub("", answer, count=1))
    return box


def _replaces_box(answer: str, is_phrase: bool) -> bool:
    if is_phrase:
        return bool(_VALUE.match(answer)) and answer.count("=") == answer[:4].count("=")
    return bool(_VALUE.match(answer)) or len(answer.split()) == 1


def _is_heading(rest: str) -> bool:
    """Whether what follows "####" is a Markdown heading and not GSM8K's answer."""
    line, _, more = rest.strip().partition("\n")
    return bool(more.strip()) and (not _VALUE.match(line) or bool(_HEADING.match(line)))


def _announced(rest: str) -> str:
    rest = _EMPTY_BOX.sub("", rest).lstrip(" \t\n:#")
    if displayed := _DISPLAYED.match(rest):
        return " ".join((displayed[1] or displayed[2]).split()).rstrip(".")
    sentence = _SENTENCE.match(rest)
    answer = sentence[0].strip() if sentence else ""
    if filler := _FILLER.match(answer):
        answer = answer[filler.end() :]
    answer = _COMMENT.sub("", answer)
    if (clause := _CLAUSE.fullmatch(answer)) and not _QUALIFIED.search(answer):
        answer = clause[1]
    if quantity := _CIRCUMSTANCES.fullmatch(answer):
        answer = quantity[1]
    if answer.count("}") > answer.count("{"):
        answer = answer.removesuffix("}")
    return answer.strip(' "“”`.,#') if re.search(r"[\w∞∅½-¾]", answer) else ""


def _last_boxes(text: str) -> _Given | None:
    """The last box, with those that are listed beside it. One that is cut off gives no answer."""
    boxes = [box for box in _boxes(text) if box.answer != ""]
    if not boxes or boxes[-1].answer is None:
        return boxes[-1] if boxes else None
    listed, joint = [boxes.pop()], ", "
    while boxes and boxes[-1].answer:
        between = _NAME.sub("", text[boxes[-1].end : listed[-1].start])
        # Of two boxes on lines of their own, the second corrects the first.
        is_joined = re.search(r"and|or|[,;]", between) or "\n" not in between
        if not (is_joined and _BETWEEN_BOXES.fullmatch(between)):
            break
        joint = " or " if "or" in between else joint
        listed.append(boxes.pop())
    last = listed[0]
    if len({box.answer for box in listed}) == 1:
        unit = _UNIT_AFTER_BOX.match(text, last.end) if str(last.answer)[-1].isdigit() else None
        return last._replace(answer=f"{last.answer}{unit[1] if unit else ''}")
    names = (_NAME.search(text, max(box.start - 10, 0), box.start) for box in listed)
    named = [
        f"{name[0] if name else ''}{box.answer}" for name, box in zip(names, listed, strict=True)
    ]
    return last._replace(answer=joint.join(reversed(named)))


def _boxes(text: str) -> Iterator[_Given]:
    """The innermost ones."""
    openings = [*_BOX.finditer(text)]
    limits = [*(own.start() for own in openings[1:]), len(text)]
    for opening, limit in zip(openings, limits, strict=False):
        if opening[1]:
            yield _Given(*opening.span(), opening[1])
            continue
        depth = 1
        for brace in _BRACE.finditer(text, opening.end(), limit):
            if not (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)):
                content = text[opening.end() : brace.start()].strip()
                yield _Given(opening.start(), brace.end(), content)
                break
        else:
            yield _Given(*opening.span(), None)


def _concluded(text: str) -> str | None:
    """Of several numbers in the conclusion, the one that was calculated last."""
    if re.fullmatch(rf"{_NUMBER}%?\.?", text):
        return text.rstrip(".")
    conclusion = _CONCLUSION.search(text)
    if not conclusion or _UNFINISHED.search(conclusion[1]):
        return None
    found = [
        *re.finditer(rf"(?<![\w.]){_NUMBER}(?!\w)(?:%| {UNIT_WORD}| \w+illion)?", conclusion[1])
    ]
    if len(found) > 1:
        # In "so the maximum is 12, at x = 3", the last result is not the answer.
        if re.search(r"\b[a-z] ?=", conclusion[1]):
            return None
        results = re.findall(rf"= *({_NUMBER})", text)[-1:]
        found = [own for own in found if _digits(own[0]) in map(_digits, results)][-1:]
    elif re.search(r"[=+*]", conclusion[1]):
        return None
    return found[0][0] if found else None


def _digits(quantity: str) -> str:
    return re.sub(r"[^\d.]|\.0+\b", "", quantity)
