"""The meaning of an answer that is one thing: a quantity, a formula, a time or some words."""

import re
from collections.abc import Hashable

from synth.solutions.answers.meaning import Meaning
from synth.solutions.answers.notation import TEXT
from synth.solutions.answers.units import is_unit, read_unit
from synth.solutions.answers.values import is_constant, value_of

_THOUSANDS = re.compile(
    r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:,\d\d)+,\d{3})(?!\d)"
)
_CURRENCY = re.compile(r"([-+]?) ?(?:US)?([$€£¥₹]) ?(.+)")
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
# After a number, these make another number of it, or leave it in doubt.
_NO_UNIT = re.compile(
    r"\b(?:pi|sqrt|root|a?(?:sin|cos|tan)h?|cot|csc|sec [a-z]\b|log|ln|exp|mod|or|plus|minus"
    r"|abc|xyz|factorial|hal(?:f|ves)|thirds|quarters of|\w+ths|at (?:least|most)|than|not|maybe)\b"
    r"|^(?:squared|cubed|times \w\b|and\b)"
)
_UNIT_START = re.compile(
    rf"(?<=[\d)}}!a-zπ]) ?(?:{TEXT}|(?=[%°$€£¢]|/[a-z]{{4}}|/day)|(?<![a-z])(?=[A-Za-z]))| "
)
_UNIT = re.compile(r"(?:[A-Za-z%°$€£¢/ .'’&]|(?<=[a-z])-(?=[a-z]{2})|\^\{?-?\d\}?|\\cdot)+")
_BASE = re.compile(
    r"(-?[\dA-F]+(?:\.[\dA-F]+)?) ?(?:_ ?\{? ?\(?|\(?(?:in )?base[- ])(\d+)\)?\}?", re.IGNORECASE
)
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))? ?(?:([ap])\.? ?m|o'clock)?", re.IGNORECASE)
_RATIO = re.compile(r"([\d.]+) ?(?::|to) ?([\d.]+)")
_DIRECTIONS = {"up": "increase|profit|gain|rise", "down": "decrease|loss|drop|fall"}
_DIRECTIONS |= {own: own for own in ("north", "south", "east", "west")}
_SYNONYMS = {"yes": "true", "no": "false", "unknown": "uncertain", "dne": "does not exist"}
_SYNONYMS |= dict.fromkeys(["no solution", "no solutions", "no real solutions", "empty set"], "∅")


def read_single(text: str) -> Meaning:
    plain = " ".join(text.replace(TEXT, " ").split())
    return _numeral(plain) or _time_or_ratio(plain) or _quantity(text) or _formula_or_words(plain)


def without_thousands(text: str) -> str:
    return _THOUSANDS.sub(lambda own: re.sub("[, ]", "", own[0]), text)


def _key(formula: str) -> Hashable:
    return value_of(formula) or formula


def _numeral(text: str) -> Meaning | None:
    """One in another base, whose digits are the answer, or an ordinal."""
    if ordinal := re.fullmatch(r"(\d+)(?:\^\{? ?)?(?:st|nd|rd|th)\}?(?: [a-z]+)*", text):
        return Meaning((_key(ordinal[1]),))
    text = re.sub(r"^0x([\dA-Fa-f]+)$", r"\1_16", re.sub(r"^0b([01]+)$", r"\1_2", text))
    found = _BASE.fullmatch(text.replace(" _", "_"))
    if not found or re.fullmatch("[a-fA-F]", found[1]):
        return None
    digits = found[1].upper().lstrip("0") or "0"
    return Meaning((("base", found[2], digits),), _formula_or_words(digits).full)


def _time_or_ratio(text: str) -> Meaning | None:
    clock = _CLOCK.fullmatch(text)
    if clock and not text.isdigit() and int(clock[1]) <= 24 and int(clock[2] or 0) < 60:
        hour, minute = int(clock[1]), int(clock[2] or 0)
        shown, on_the_hour = (":", hour, minute), [_key(str(hour))] * (minute == 0)
        if not clock[3]:
            # 1:15 may be a ratio, but is not the same as 2:30.
            return Meaning((shown,), (*on_the_hour, _key(f"{hour}/{minute}")))
        of_24 = hour % 12 + 12 * (clock[3].lower() == "p")
        return Meaning((("time", of_24, minute),), (shown, (":", of_24, minute), *on_the_hour))
    if ratio := _RATIO.fullmatch(text):
        terms, quotient = map(_key, ratio.groups()), value_of(f"{ratio[1]}/{ratio[2]}")
        return None if quotient is None else Meaning(((":", *terms),), (quotient,))
    return None


def _quantity(text: str) -> Meaning | None:
    text = without_thousands(text)
    text = re.sub(r"(?<=\d) \(([a-z]{3,})\)$", r" \1", text)
    if price := _CURRENCY.fullmatch(text):
        amount, unit = _amount_and_unit(price[1] + price[3]) or (price[1] + price[3], "")
        scale, _, rest = unit.partition(" ")
        unit = f"{scale} {price[2]} {rest}" if scale in _SCALES else f"{price[2]} {unit}"
        return _measured(amount, unit) if is_constant(amount) else None
    if found := _amount_and_unit(text):
        meaning = _measured(*found)
        # "2 s" may be a product after all.
        product = value_of(text) if re.search(r"[\d ][a-z](?:\^\S+)?$", text) else None
        return meaning._replace(short=(*meaning.short, product)) if product else meaning
    return _sum_of_measures(text.replace(TEXT, " "))


def _amount_and_unit(text: str) -> tuple[str, str] | None:
    for start in _UNIT_START.finditer(text):
        amount, unit = text[: start.start()].strip(), text[start.end() :].replace(TEXT, " ").strip()
        if not _UNIT.fullmatch(unit) or _NO_UNIT.search(unit):
            continue
        word = re.split(r"[ ^/.]", unit)[0]
        is_apart = " " in start[0] or text[start.start() - 1] == " "
        # A letter that is not set as text is a variable, unless it stands apart and names a unit.
        if TEXT in start[0] or unit[0] in "%°$€£¢/":
            is_no_variable = True
        elif is_unit(word) or word == "sq":
            is_grams = unit == "g" and len(amount) > 2
            is_plain = re.fullmatch(r"-?[\d./]+", amount) and (is_apart or "/" in unit or is_grams)
            is_no_variable = len(word) > 1 or bool(is_plain)
        else:
            is_no_variable = is_apart and (len(word) > 2 or " per " in unit)
        if is_no_variable and is_constant(amount):
            return amount, unit
    return None


def _measured(amount: str, written: str) -> Meaning:
    scale, _, rest = written.partition(" ")
    if scale in _SCALES:
        scaled = _measured(f"({amount})*{_SCALES[scale]}", rest)
        # "7 dozen" answers "how many dozens?", while a million is part of the number.
        return scaled._replace(short=(*scaled.short, *[_key(amount)] * (scale == "dozen")))
    unit, number = read_unit(written), _key(amount)
    if not unit.kinds:
        if not unit.things:
            return Meaning((number,))
        return Meaning((("things", number),), (number,), unit.things)
    kinds = dict(unit.kinds)
    short: list[Hashable] = [number]
    if "percent" in kinds:
        short.append(_key(f"({amount})/100"))
    if "degrees" in kinds:
        in_radians = _key(rf"({amount})*\pi/180")
        short += [in_radians, (frozenset({("radians", 1)}), in_radians)]
    if kinds.keys() & {"celsius", "fahrenheit"}:
        short += _measured(amount, "°").full
    if "dollars" in kinds and (rate := re.match(r"(.+?)(?:/|\bper\b)", written)):
        short += _measured(amount, rate[1]).full
    directions = {name for name, words in _DIRECTIONS.items() if re.search(words, written)}
    full = unit.kinds, _key(f"({amount})*({unit.size})")
    return Meaning((full,), tuple(short), frozenset(directions))


def _sum_of_measures(text: str) -> Meaning | None:
    """As in "2 hours and 30 minutes"."""
    found = re.fullmatch(r"(\d+) *([a-z]{2,}|h),? *(?:and )?([\d.]+) *([a-z]{2,})", text)
    if not found:
        return None
    large, small = read_unit(found[2]), read_unit(found[4])
    if not large.kinds or large.kinds != small.kinds or large.size <= small.size:
        return None
    amount = f"{found[1]}*({large.size / small.size})+{found[3]}"
    return _measured(amount, found[4]) if is_constant(amount) else None


def _formula_or_words(text: str) -> Meaning:
    words = re.sub(r"^(?:the|an?) (?=\w\w)", "", text.casefold())
    as_words = ("words", _SYNONYMS.get(words, words).replace(" ", ""))
    is_wordy = re.fullmatch(r"[^\W\d_]{2,}(?:[ ,'’-]+[^\W\d_]+)*", words)
    value = value_of(without_thousands(re.sub(r"^(\d+) (?:out of|in) (\d+)$", r"\1/\2", text)))
    if value is None:
        # In a formula, case matters.
        is_formula = re.search(r"[\\^_+]", text)
        return Meaning((("words", text.replace(" ", "")) if is_formula else as_words,))
    if is_wordy and not re.fullmatch(r"pi|[^aeiou]{2,3}|[a-c]{2}|a[x-z]", words):
        # As products, "no" and "on" would be the same.
        return Meaning((as_words,), (value,))
    if re.fullmatch("[A-Ja-j]", text):
        return Meaning((("choice", text.upper()), value))
    if re.fullmatch(r"-?\d+\.\d+", text) and len(text) > 15 and repr(float(text)) == text:
        # A program printed it, and 0.3333333333333333 is as near as that gets to a third.
        return Meaning((value, ("float", float(text))))
    nearest = [("float", value.size)] if is_constant(text) else []
    return Meaning((value, as_words) if is_wordy else (value,), tuple(nearest))
