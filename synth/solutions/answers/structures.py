"""The meaning of any answer: a choice, a list, a tuple, a matrix, an interval or an equation."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

from synth.solutions.answers.meaning import Meaning
from synth.solutions.answers.notation import TEXT, enclosed, parts, tidied
from synth.solutions.answers.quantities import read_single, without_thousands
from synth.solutions.answers.values import is_constant, relation_of

# A longer or deeper answer is compared as text. With the limits of formulas, this bounds the work.
MAX_ANSWER = 1000
_MAX_BRACKETS = 200

_CHOICE = re.compile(
    rf"(?i:(?:option|choice) )?{TEXT}?(?:\(([A-Ja-j])\)|\[([A-J])\]|([A-J])(?:[).:]|(?= - | \()|$))"
    rf"(?:(?:[ {TEXT}]|(?<=[:])|(?<=[A-J]\))(?!\())(?:- )?(.*))?"
)
_MORE_CHOICES = re.compile(r"^(?:and|or|,)(?!\w)|^[-+*/^=] |\([A-J]\)|\b[A-J]\) ")
_MATRIX = re.compile(
    r"[(\[]? ?\\begin\{(?:[pb]?matrix|array\} ?\{[lcr]+)\}((?:(?!\\begin).)*)\\end\{\w+\} ?[)\]]?"
)
_LISTING = r"[,;] ?(?:(?:and|or)\b)?|\b(?:and|or)\b|\\l(?:or|and)\b|∪"
_NAME = re.compile(
    r"(?:[A-Za-z]|\\(?!pi)[a-z]+|(?!π)[α-ω]|(?:m?\\angle )?[A-Z]{1,3}"
    r"|[A-Za-z][a-z]{3,}(?: [a-z]+)*)"
    r"(?:_\{?\w+\}?)?(?:'|\^\{-1\})?(?:\([a-z\d, ]+\))?"
)
_FLIPPED = {">": "<", "≥": "≤"}


@lru_cache(maxsize=100_000)
def meaning_of(answer: str) -> Meaning:
    if len(answer) > MAX_ANSWER or len(re.findall(r"[(\[{=]", answer)) > _MAX_BRACKETS:
        return Meaning((("text", "".join(answer.split())),))
    return _read(tidied(answer))


def _read(text: str) -> Meaning:
    text = text.strip(f" {TEXT}")
    return (
        _choice(text)
        or _matrix(text)
        or _list(text)
        or _relation(text)
        or _bracketed(text)
        or read_single(text)
    )


def _choice(text: str) -> Meaning | None:
    found = _CHOICE.fullmatch(text)
    if not found or len(text) == 1 or _MORE_CHOICES.search(option := (found[4] or "").strip()):
        return None
    letter = (found[1] or found[2] or found[3]).upper()
    return Meaning((("choice", letter),), _read(option).readings if option else ())


def _matrix(text: str) -> Meaning | None:
    if not (found := _MATRIX.fullmatch(text)):
        return None
    rows = [[*map(_read, row.split("&"))] for row in found[1].split("⏎") if row.strip()]
    if len(rows) == 1 or all(len(row) == 1 for row in rows):
        # A vector is also written as a tuple, but a row is no column.
        vector = _ordered("()", [cell for row in rows for cell in row])
        return Meaning((("vector", len(rows), vector.full),), vector.readings)
    return _ordered("[]", [_ordered("[]", row) for row in rows])


def _list(text: str) -> Meaning | None:
    """Its members in any order; a union of intervals is one too."""
    unspaced = without_thousands(text)
    found = parts(unspaced, _LISTING)
    if len(found) == 1:
        if unspaced != text and re.fullmatch(r"-?\d+(?:,[1-9]\d\d)+", text):
            # 45,135 is a number, or else two.
            number = read_single(text)
            return number._replace(short=number.short + _read(text.replace(",", ", ")).full)
        return None if len(both := _signs(text)) == 1 else _unordered([*map(_read, both)])
    items, joints = [own for own in found[::2] if own], found[1::2]
    if len(items) == 2 and (joined := _joined_by_and(items, joints[0])):
        return joined
    members = [_read(own) for item in items for own in _signs(item)]
    if any(re.search("or|∪", joint) for joint in joints):
        members = [*{own.full[0]: own for own in members}.values()]
    names = [min(own.about, default="") for own in members]
    if all("=" in item for item in items) and len({*names} - {""}) == len(members) > 1:
        return _assignment(names, members)
    whole = _unordered(members)
    if len(counted := {own.about for own in members}) > 1 and "=" not in text and all(counted):
        # In "5 cats and 3 dogs" each number belongs to its noun.
        return whole._replace(full=(_bag((own.about, own.full[0]) for own in members),))
    if {*joints} == {","} and len(members) > 1:
        # Without its brackets, a tuple looks like a list.
        return whole._replace(full=(*whole.full, ("in order", *(own.full[0] for own in members))))
    return whole


def _joined_by_and(items: Sequence[str], joint: str) -> Meaning | None:
    """Two bounds on one unknown, or one quantity in two units."""
    if "and" not in joint and joint != ",":
        return None
    if re.search("[<>≤≥]", items[0]):
        ends = sorted(
            (chain for item in items if len(chain := _ascending(parts(item, "[<>≤≥]"))) == 3),
            key=lambda chain: not _NAME.fullmatch(chain[2]),
        )
        is_range = "and" in joint and len(ends) == 2 and ends[0][2] == ends[1][0]
        return _inequality([*ends[0], *ends[1][1:]]) if is_range else None
    are_measures = all(re.match(r"\d+\W*[a-z]", own) for own in items)
    whole = read_single(" ".join(items)) if are_measures else None
    return whole if whole and len(whole.short) == 1 and not whole.about else None


def _signs(text: str) -> list[str]:
    if "±" not in text or text.startswith(("\\{", "{")):
        return [text]
    return [text.translate(str.maketrans("±∓", signs)) for signs in ("+-", "-+")]


def _relation(text: str) -> Meaning | None:
    found = parts(text, "[=≈<>≤≥≠∈]")
    sides, signs = found[::2], {*found[1::2]}
    if not signs:
        return None
    if len(sides) == 2 and not sides[0] and signs <= {"=", "≈"}:
        return _read(sides[1])
    if signs <= {"=", "≈", "∈"}:
        return _equation(found)
    if signs == {"≠"} and len(sides) == 2 and _NAME.fullmatch(sides[0]):
        return _read(f"{sides[0]}<{sides[1]} or {sides[0]}>{sides[1]}")
    return _inequality(_ascending(found))


def _equation(found: Sequence[str]) -> Meaning | None:
    sides = found[::2]
    # In "x = 1/3 ≈ 0.33" the answer is the last exact side.
    exact = [side for sign, side in zip(["=", *found[1::2]], sides, strict=True) if sign != "≈"]
    name, value = sides[0], exact[-1] if len(exact) > 1 or is_constant(exact[0]) else sides[-1]
    if len(sides) == 2 and _NAME.fullmatch(value) and is_constant(name):
        name, value = value, name
    meaning = _read(value)
    if value not in (sides[0], sides[-1]) or "≈" in found:
        meaning = meaning._replace(short=meaning.short + _read(sides[-1]).full)
    if is_constant(name):
        return meaning if is_constant(value) or meaning.short else _balanced("=", name, value)
    names = [own.strip() for own in name.strip("()").split(",")]
    if len(names) > 1 and all(map(_NAME.fullmatch, names)):
        return meaning
    if not _NAME.fullmatch(name):
        return _balanced("=", name, value) if len(sides) == 2 else None
    curve = None if is_constant(value) or len(name) > 1 else _balanced("=", name, value)
    if curve and not meaning.short:
        return curve._replace(short=meaning.full)
    is_symbol = re.fullmatch(r"[A-Za-z](?:_\S+)?", name)
    return meaning._replace(
        about=frozenset({re.sub("[{}]", "", name.lower())} if is_symbol else ())
    )


def _ascending(chain: Sequence[str]) -> list[str]:
    is_descending = {*chain[1::2]} <= _FLIPPED.keys()
    return [_FLIPPED.get(own, own) for own in reversed(chain)] if is_descending else [*chain]


def _inequality(chain: Sequence[str]) -> Meaning | None:
    """Bounds on one unknown are an interval."""
    if not {*chain[1::2]} <= {"<", "≤"}:
        return None
    if len(chain) == 3:
        if _NAME.fullmatch(chain[0]) and is_constant(chain[2]):
            chain = ["-∞", "<", *chain]
        elif _NAME.fullmatch(chain[2]) and is_constant(chain[0]):
            chain = [*chain, "<", "∞"]
        else:
            return _balanced(chain[1], chain[0], chain[2])
    if len(chain) != 5 or not _NAME.fullmatch(chain[2]):
        return None
    brackets = ("[" if chain[1] == "≤" else "(") + ("]" if chain[3] == "≤" else ")")
    interval = _ordered(brackets, [_read(chain[0]), _read(chain[4])])
    return interval._replace(about=frozenset({chain[2].lower()} if len(chain[2]) == 1 else ()))


def _balanced(sign: str, left: str, right: str) -> Meaning | None:
    relation = relation_of(left, right, is_directed=sign != "=")
    return None if relation is None else Meaning(((sign, relation),))


def _bracketed(text: str) -> Meaning | None:
    if re.fullmatch(r"\+? ?∞", text):
        return read_single("∞")
    if not (found := enclosed(text)):
        return None
    opening, inside, closing = found
    if opening == "{":
        condition = re.fullmatch(r"[a-z](?: ?∈ ?\(-∞,∞\))? ?[|:](.*[<>≤≥≠].*)", inside)
        members = condition[1] if condition else re.sub(r",(?=\d)", ", ", inside)
        whole = _read(members)
        return whole._replace(full=whole.full[:1])
    items = parts(inside, ",")[::2]
    if len(items) == 1:
        return _read(inside) if opening + closing == "()" else None
    members = [*map(_read, items)]
    whole = _ordered(opening + closing, members)
    is_tuple = opening + closing == "()" and "∞" not in inside
    in_order = ("in order", *(own.full[0] for own in members))
    return whole._replace(short=(*whole.short, in_order)) if is_tuple or len(items) > 2 else whole


def _assignment(names: Sequence[str], members: Sequence[Meaning]) -> Meaning:
    """As in "y = 9, x = 2", which is (2, 9)."""
    named = sorted(zip(names, members, strict=True), key=lambda own: own[0])
    values = _ordered("()", [member for _, member in named])
    short = [*values.readings, ("in order", *(member.full[0] for _, member in named))]
    if len({name[0] for name in names}) == 1:
        # The roots x_1 and x_2 have no order.
        return _unordered(members)._replace(short=tuple(short))
    return Meaning(((tuple(sorted(names)), values.full),), tuple(short))


def _ordered(brackets: str, members: Sequence[Meaning]) -> Meaning:
    # Only two numbers can be an interval, whose brackets matter.
    kind = brackets if len(members) == 2 else "()"
    full, bare = (own.full[0] for own in members), map(_bare, members)
    return Meaning(((kind, *full),), ((kind, *bare),))


def _unordered(members: Sequence[Meaning]) -> Meaning:
    if len(members) == 1:
        return members[0]
    return Meaning((_bag(own.full[0] for own in members),), (_bag(map(_bare, members)),))


def _bare(member: Meaning) -> Hashable:
    """Without its unit, if it has one."""
    full = member.full[0]
    has_unit = isinstance(full, tuple) and (isinstance(full[0], frozenset) or full[0] == "things")
    return member.short[0] if has_unit else full


def _bag(members: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(members).items())
