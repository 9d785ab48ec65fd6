"""What a model's own sentences say about the places of things."""

import re

from synth.domains.assertions import Assertion, ClauseReader, one_of
from synth.domains.ordering.puzzle import Lineup
from synth.domains.wording.english import NUMBER_WORDS
from synth.verifiers.answers import constant_for

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_NUMBERS = {
    **{word: value for value, word in enumerate(NUMBER_WORDS[1:8], start=1)},
    **{word: value for value, word in enumerate(_ORDINALS, start=1)},
}
_IS = (
    r"(?:(?:therefore|thus|also) )?(?:(?P<denied>is not|cannot be|must not be)"
    r"|is|lives|sits|stands|goes|finished|(?:must|has to|can only) (?:be|go|live))"
    r"(?: (?:therefore|thus|also|indeed|placed|located))?"
)


def clause_reader(lineup: Lineup) -> ClauseReader:
    axis, size = lineup.axis, len(lineup.things)
    thing = f"(?:the )?{one_of(own.removeprefix('the ') for own in lineup.things)}"
    who, other, unit = f"(?P<who>{thing})", f"(?P<other>{thing})", one_of({axis.unit, "position"})
    side, end = f"(?P<side>{one_of(axis.sides)})", f"(?P<end>{one_of(axis.ends)})"
    ordinal = rf"(?P<count>{one_of(_ORDINALS)}|\d(?:st|nd|rd|th))"
    count = rf"(?:exactly )?(?P<count>{one_of(NUMBER_WORDS[1:8])}|\d) {unit}s?"
    low, high = map(re.escape, axis.ends)

    def at(said: re.Match[str]) -> str:
        options = [f"(= {_name(said)} {place})" for place in re.findall(r"\d", said["places"])]
        return f"(or {' '.join(options)})" if options[1:] else options[0]

    def from_end(said: re.Match[str]) -> str:
        is_high = said["end"].lower() == axis.ends[1].lower()
        return f"(= {_name(said)} {size + 1 - _count(said) if is_high else _count(said)})"

    def gap(said: re.Match[str]) -> str:
        """How far the thing lies from the other, towards the side that is named."""
        names = _name(said), _name(said, "other")
        is_high = said.groupdict().get("side", "").lower() == axis.sides[1].lower()
        return f"(- {' '.join(names if is_high else names[::-1])})"

    def apart(said: re.Match[str]) -> str:
        return f"(= (abs {gap(said)}) {_count(said)})"

    def at_an_end(said: re.Match[str]) -> str:
        return f"(or (= {_name(said)} 1) (= {_name(said)} {size}))"

    places = r"(?P<places>\d(?:(?:, \d)*,? or \d)?)"
    said_of_it = {
        rf"(?:either )?(?:in|on|at) {unit}s? {places}": at,
        rf"(?:in|on|at) (?:the )?{ordinal} {unit}": lambda s: f"(= {_name(s)} {_count(s)})",
        f"(?:at|on) the {end}": from_end,
        f"{ordinal}(?:, counting)? from the {end}": from_end,
        f"(?:either )?at the {low} or (?:at )?the {high}": at_an_end,
        f"neither at the {low} nor at the {high}": lambda s: f"(not {at_an_end(s)})",
        f"(?:somewhere )?{side} {other}(?:, though maybe not directly)?": (
            lambda s: f"(> {gap(s)} 0)"
        ),
        f"(?:immediately|directly|{count}) {side} {other}": lambda s: f"(= {gap(s)} {_count(s)})",
        f"(?:next to|adjacent to|{count} away from) {other}": apart,
    }
    terms = {
        **{f"{who} {_IS} {pattern}": term for pattern, term in said_of_it.items()},
        f"{who} and {other} are (?:{count} apart|adjacent|next to each other)": apart,
        rf"{unit} (?P<places>\d)(?::| is| must be) {who}": at,
    }

    def assertion(said: re.Match[str]) -> Assertion:
        term = terms[said.re.pattern](said)
        is_denied = said.groupdict().get("denied")
        return Assertion(f"(not {term})" if is_denied else term, "lack_of_support")

    return ClauseReader(
        [(pattern, assertion) for pattern in terms],
        citations={f"clue {index + 1}": index for index in range(len(lineup.clues))},
    )


def _name(said: re.Match[str], group: str = "who") -> str:
    return constant_for(said[group])


def _count(said: re.Match[str]) -> int:
    """1 where none is given, as in "next to" and "at the top"."""
    word = (said.groupdict().get("count") or "1").lower()
    return _NUMBERS.get(word) or int(word[0])
