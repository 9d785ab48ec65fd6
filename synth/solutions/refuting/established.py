"""A letter that is given another value than the one found for it."""

import re
from collections.abc import Iterator

from synth.formulas.numerals import magnitude
from synth.formulas.tree import (
    Formula,
    Operation,
    Relation,
    Symbol,
    is_a,
    letters,
    literal,
    span_of,
)
from synth.formulas.values import evaluate
from synth.solutions.refuting.claims import Claim
from synth.solutions.refuting.measures import may_convert
from synth.solutions.refuting.passages import PROBLEM, Chain, Passage, bare
from synth.solutions.refuting.rounding import leeway
from synth.solutions.refuting.stance import is_asserted, is_supposed

_RECALLS = re.compile(
    r"(?i)\b(?:since|because|we (?:know|found)(?: that)?|(?:recall|given) that)\Z"
)
# After these, a letter may stand for something else.
_MOVES_ON = re.compile(
    r"(?i)\b(?:second|third|other|another|new|part|cases?|similarly|likewise|instead|again"
    r"|next (?!step)\w|this time)"
)
_CHOSEN = re.compile(r"(?i)\b(?:substitut\w+|plug\w*|let|sett?(?:ing)?|tak\w+|choos\w+|at|with)\b")
_ONE_OF_SEVERAL = re.compile(
    r"(?i)\b(?:or|cases?|if|when|(?<!solve )(?<!solving )for|solutions|roots|values)\b|±|\\pm"
)


def changed_values(passage: Passage) -> Iterator[Claim]:
    """Only of letters that have had one value so far, and no equation of their own since."""
    known: dict[str, Relation] = {}
    valued = set[str]()
    for chain in passage.statements:
        if passage.step_at(chain.start) != PROBLEM and not chain.modulus:
            yield from _recalled(passage, chain, known)
            yield from _substituted(passage, chain, known)
        letter, value, names = chain.sides[0], chain.sides[-1], letters(*chain.sides)
        if isinstance(letter, Symbol) and {*chain.signs} == {"="} and literal(value) is not None:
            name = letter.name
            is_found = _is_firm(passage, chain) and not _CHOSEN.search(passage.before(chain.start))
            if name not in valued and is_found:
                known[name] = Relation(("=",), (letter, value))
            elif name in known and literal(known[name].operands[1]) != literal(value):
                del known[name]
            valued.add(name)
        elif len(names) == 1 and not chain.head and not chain.signs[1:]:
            known.pop(names[0], None)


def _is_firm(passage: Passage, chain: Chain) -> bool:
    around = passage.before(chain.start) + passage.text[chain.end : chain.end + 20]
    is_alone = not (chain.cases or chain.modulus or _ONE_OF_SEVERAL.search(around))
    return is_alone and passage.is_whole(chain) and is_asserted(passage, chain)


def _recalled(passage: Passage, chain: Chain, known: dict[str, Relation]) -> Iterator[Claim]:
    """As in "since x = 6", where x was found to be 5."""
    letter, shown = chain.sides[0], chain.sides[-1]
    if not (isinstance(letter, Symbol) and chain.signs == ("=",) and letter.name in known):
        return
    given = known[letter.name]
    is_recalled = _RECALLS.search(bare(passage.before(chain.start))) and _is_firm(passage, chain)
    if is_recalled and passage.step_of(given) != PROBLEM and _differs(passage, given, shown):
        yield Claim(passage.step_at(chain.start), chain.links[0], (given,))


def _substituted(passage: Passage, chain: Chain, known: dict[str, Relation]) -> Iterator[Claim]:
    """As in "a - b = 13 - 2", where a was found to be 12."""
    for link in chain.links:
        names = letters(link.operands[0])
        if link.signs != ("=",) or not {*names} <= {*known}:
            continue
        pairs = _counterparts(*link.operands) or []
        wrong = [name for name, shown in pairs if _differs(passage, known[name], shown)]
        # If all are other values, the letters may stand for other things by now.
        if wrong and len(wrong) < len(pairs) and not is_supposed(passage, chain):
            point = {name: literal(known[name].operands[1]) or 0 for name in names}
            yield Claim(passage.step_of(link), link, tuple(known[name] for name in names), point)


def _counterparts(general: Formula, special: Formula) -> list[tuple[str, Formula]] | None:
    """The number that stands in the place of each letter. None if the two differ otherwise."""
    while is_a(general, "()"):
        general = general.operands[0]
    while is_a(special, "()"):
        special = special.operands[0]
    if isinstance(general, Symbol):
        return None if literal(special) is None else [(general.name, special)]
    if not letters(general):
        return [] if evaluate(general) == evaluate(special) else None
    if not (isinstance(general, Operation) and isinstance(special, Operation)):
        return None
    kinds = {own.operator.replace("run", "*") for own in (general, special)}
    if len(kinds) > 1 or len(general.operands) != len(special.operands):
        return None
    parts = [*map(_counterparts, general.operands, special.operands)]
    return None if None in parts else [pair for part in parts for pair in part or ()]


def _differs(passage: Passage, given: Relation, shown: Formula) -> bool:
    one, other = literal(given.operands[1]), literal(shown)
    between = passage.text[span_of(given.operands[1])[1] : span_of(shown)[0]]
    if one is None or other is None or _MOVES_ON.search(between):
        return False
    link = Relation(("=",), (given.operands[1], shown))
    is_rounded = magnitude(one - other) <= leeway(passage, link, one, other)
    is_in_percent = one == 100 * other
    return not (is_rounded or is_in_percent) and not may_convert(passage, link, one, other)
