"""Whether the author's words are still true beside the numbers that a fault has changed."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from synth.formulas.numerals import Exact, magnitude
from synth.formulas.prose import stretches
from synth.formulas.tree import Number, Operation, Relation, is_a, letters, literal, nodes, span_of
from synth.formulas.units import MONEY
from synth.formulas.values import evaluate
from synth.solutions.injection.carrying import Run
from synth.solutions.injection.givens import is_count
from synth.solutions.injection.numerals import Numeral, spelled_numbers
from synth.solutions.injection.repetitions import is_one_step_from

# A remark that judges a number may be false of another number.
_VERDICT = re.compile(
    r"[<>≤≥≈]|\\(?:[lg]eq?|approx|neq?|equiv|[lc]?dots|mid)\b"
    r"|\b(?:enough|wins?|winner|round(?:ed|ing|s)? (?:it |this |that )?(?:up|down|off|to)"
    r"|nearest|approximately|remainder (?:of|is|when) \W*\d|whole number"
    r"|(?:is|are|was|were|['’]s|n['’]t|not) (?:still )?(?:more|less|\w+er) than"
    r"|(?:is|are|was) (?:the )?(?:cheaper|better|best|(?!inter)\w{3,}est)|cannot|can't"
    r"|ha(?:s|ve) (?:in|de)creased(?! by| to)|(?:cheaper|better) (?:option|deal)"
    r"|check\w*|verif\w+|confirm\w*|match\w*|satisf\w+|indeed|as (?:desired|expected|required))\b",
    re.IGNORECASE,
)
_OF_NUMBER_THEORY = re.compile(
    r"\b(?:prime|composite|divisib\w+|divisors?|divides|multiples?|even|odd|perfect|digits?"
    r"|factor(?:s|ed|ing|ization)?|gcd|lcm|common (?:factor|denominator)|cancel\w*|coprime"
    r"|(?:small|larg|great|low|high)(?:est|er)(?! (?:circle|\w+angle|cube|cone|sphere|cylinder))"
    r"|least|minimum|maximum|positive|negative"
    r"|simplest|already|right triangle|triple|isosceles|equilateral)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\A\W*(?:So|Thus|Hence|Therefore|Then|This)\b"
    r"|\b(?:rewrit|simplif|plug|substitut)\w* (?:this|that|these|it)\b"
)
_INFERENCE = re.compile(r"\b(?:so|thus|hence|therefore|then|means|implies)\b", re.IGNORECASE)
_OR = re.compile(r"\W*(?:or|that is|i\.e\.)\W*")
_EQUALS = re.compile(r"[\s&]*=")
_TIMES = re.compile(r"\s*(?:[*×x]|\\times|\\cdot)\s*")
_THE_REST = re.compile(r"\b(?:remain\w*|the rest|left(?:over)?|other half)\b", re.IGNORECASE)
_ARTICLE = re.compile(rf"\ban? (?:{MONEY} ?)?\Z", re.IGNORECASE)
_THRESHOLD = re.compile(
    r"\b(?:over|above|under|below|than|least|most|exceeds?|up to|maximum of|limit of) "
    rf"(?:{MONEY} ?)?\Z"
)


def may_be_changed(run: Run) -> bool:
    """Whether these numerals can have any other values."""
    assert run.fault
    ends_at_once = run.length == run.reading.steps.step_at(run.fault.start) + 1
    return (
        not _shows_an_old_value(run)
        and not _works_out_an_old_value(run)
        and not _hides_a_use(run)
        and not _is_followed_by_its_kin(run)
        and not _infers_from_an_old_value(run)
        and not _judges_a_changed_value(run)
        and not _changes_what_is_unread(run)
        and not _leaves_an_unread_result(run)
        and not _asserts_a_value_unchecked(run)
        and (ends_at_once or (_uses_all(run) and not _goes_on_unchanged(run)))
    )


def fits_the_words(run: Run) -> bool:
    """Whether they can have the values that they have been given."""
    return _fractions_stay_reduced(run) and all(
        _reads_well(run, *own) for own in run.changed.items()
    )


def _reads_well(run: Run, numeral: Numeral, new: Exact) -> bool:
    old = numeral.value
    is_coefficient = re.match(r"[a-z(]|\\pi|\\sqrt", numeral.after)
    if 1 in (old, magnitude(new)) and (
        is_coefficient or re.match(r"\W{0,5} [a-z]{2}", numeral.after)
    ):
        return False  # "1 apples", "there is 2", "1x"
    if numeral.is_percentage and (old < 100) != (new < 100):
        return False
    if numeral.after.startswith(" hours") and "day" in numeral.after and (old < 24) != (new < 24):
        return False
    if numeral.after.lstrip("}").startswith("^\\circ") and (old < 180) != (new < 180):
        return False
    limits = (n.value for n in run.reading.givens.numerals if _THRESHOLD.search(n.before[-20:]))
    if any((old > limit) != (new > limit) for limit in limits):
        return False
    return not _ARTICLE.search(numeral.before[-9:]) or _takes_an(old) == _takes_an(new)


def _takes_an(value: Exact) -> bool:
    leading = f"{abs(int(value)):,}".partition(",")[0]
    return leading.startswith("8") or leading in ("11", "18")


def _shows_an_old_value(run: Run) -> bool:
    """In digits or in words, from the start of the wrong step on."""
    assert run.fault
    reading = run.reading
    start = reading.steps.starts[reading.steps.step_at(run.fault.start)]
    old = {numeral.value for numeral in run.changed}
    misread = {own.value for own in run.fault.values if not _is_worked_out(run, own)}
    for numeral in run.numerals:
        is_old = numeral not in run.changed and numeral.value in old
        # 567_8 is 375, but does not show it.
        if is_old and numeral.span[0] >= start and "_" not in numeral.text:
            # An operand of the wrong step may happen to equal its result, as in 20 - 10 = 10.
            is_operand = numeral.span[0] < run.fault.start and numeral.in_formula
            follows_a_sign = numeral.before.rstrip("$ ").endswith(tuple("=+-*/x×({t"))
            if not (is_operand and follows_a_sign) or numeral.value in misread:
                return True
    in_words = spelled_numbers(reading.text[start : run.end])
    return not (misread | old.difference(reading.givens.stated)).isdisjoint(in_words)


def _is_worked_out(run: Run, numeral: Numeral) -> bool:
    return bool(numeral.origin.definition or (numeral.source and numeral in run.reading.link_of))


def _works_out_an_old_value(run: Run) -> bool:
    """In another form, as "1 1/10" does after 11/10 has become 13/10."""
    assert run.fault
    old: set[Exact] = {numeral.value for numeral in run.changed}
    parts = [own for own in run.reading.valued_parts if span_of(own.node)[0] < run.end]
    untouched = [own for own in parts if run.changed.keys().isdisjoint(own.numerals)]
    old |= {own.value for own in parts if is_a(own.node, "/") and own not in untouched}
    later = (own for own in untouched if span_of(own.node)[0] > run.fault.start)
    # "So 8/22 in lowest terms is 3/11" only repeats the problem.
    texts = (run.reading.text[slice(*span_of(own.node))] for own in later if own.value in old)
    return any(text not in run.reading.problem for text in texts)


def _hides_a_use(run: Run) -> bool:
    """In "52 ways, then 51", the second number rests on the first, though no formula says so."""
    assert run.fault
    reading, givens = run.reading, run.reading.givens
    copied = [numeral.value for numeral in run.fault.values if not numeral.definition]
    given = {*givens.stated, *givens.hundredths, *givens.implied}
    step = reading.steps.step_at(run.fault.start)
    return any(
        is_one_step_from(value, given, numeral.value)
        or (reading.step_of(numeral) > step and not is_count(numeral.value))
        for value in copied
        for numeral in run.numerals
        if numeral.span[0] > run.fault.start
        and not (numeral.source or numeral.is_label or numeral in reading.link_of)
        and numeral not in run.changed
        and numeral.value not in givens
    )


def _is_followed_by_its_kin(run: Run) -> bool:
    """In "120, or 20" and in "7 × 6 ways", the second number comes of the first."""
    counts_ways = "ways" in run.reading.problem + run.reading.text
    for one, other in pairwise(run.numerals):
        if one in run.changed and other not in run.changed:
            between = run.reading.text[one.span[1] : other.span[0]]
            is_falling = counts_ways and other.value == one.value - 1 and _TIMES.fullmatch(between)
            if is_falling or _OR.fullmatch(between):
                return True
    return False


def _infers_from_an_old_value(run: Run) -> bool:
    """In "there are 15, so the median is the 8th", no calculation carries a misread 15 on."""
    last = max(own.span[1] for own in run.changed)
    is_carried = any(own in run.reading.link_of for own in run.changed)
    return not is_carried and bool(_INFERENCE.search(run.reading.text, last, run.end))


def _goes_on_unchanged(run: Run) -> bool:
    """Mathematics goes on from a value in ways that are not read, as by its root or its sign."""
    assert run.fault
    reading = run.reading
    changed = {reading.step_of(own) for own in run.changed}
    later = [own for own in run.numerals if reading.step_of(own) > min(changed)]
    old = {own.value for own in run.changed}
    roots = (own for own in later if own.value > 2 and not (own in run.changed or own.is_label))
    steps = (own for own in range(min(changed), run.length) if own not in changed)
    is_turned = not run.is_complete and min(run.changed.values()) < 0
    return reading.is_mathematics and (
        any(own.value**2 in old and own.value not in reading.givens.stated for own in roots)
        or any(is_turned or _POINTS_BACK.search(reading.steps.texts[own]) for own in steps)
    )


def _judges_a_changed_value(run: Run) -> bool:
    assert run.fault
    later = run.reading.text[run.fault.start : run.end]
    is_mathematics = run.reading.is_mathematics
    return bool(_VERDICT.search(later) or (is_mathematics and _OF_NUMBER_THEORY.search(later)))


def _changes_what_is_unread(run: Run) -> bool:
    """A formula that could not be read may have stopped being true."""
    reading = run.reading
    loose = [numeral for numeral in run.changed if not numeral.in_formula]
    for start, end in (own.span for own in stretches(reading.text) if loose):
        for numeral in (own for own in loose if start <= own.span[0] < end):
            rest = reading.text[start : numeral.span[0]] + reading.text[numeral.span[1] : end]
            if re.search(r"[\d=]", rest):
                return True
    return any(
        link.truth == "open" and run.changed.keys() & {*reading.numerals_in(link.left)}
        for link in reading.links
    )


def _leaves_an_unread_result(run: Run) -> bool:
    """In "360 - 2(90) = 180 m" the letter hides the result, which would stay as it is."""
    reading = run.reading
    linked = {span_of(link.left)[1] for link in reading.links}
    for formula in reading.formulas:
        last = formula.operands[-1] if isinstance(formula, Relation) else formula
        end = span_of(last)[1]
        is_cut = end not in linked and _EQUALS.match(reading.text, end)
        if is_cut and not run.changed.keys().isdisjoint(reading.numerals_in(last)):
            return True
    return False


def _asserts_a_value_unchecked(run: Run) -> bool:
    """After the error, a new `x = 5` may rest on the old value even if 5 is also a given."""
    assert run.fault
    reading = run.reading
    known = "".join((reading.problem + reading.text[: run.fault.start]).split())
    broken = [] if run.fault.breaks is None else [reading.links[run.fault.breaks].right]
    for place, link in enumerate(reading.links):
        start, end = span_of(link.left)[0], span_of(link.right)[1]
        # A value of a letter of the broken equation is taken to come from that equation.
        is_apart = {*letters(link.left)}.isdisjoint(letters(*broken))
        is_checked = link.truth == "true" or (is_apart and place in reading.rewritten_from)
        if run.fault.start < start < run.end and not is_checked:
            is_changed = run.changed.keys() & {*reading.numerals_in(link.right)}
            is_new = "".join(reading.text[start:end].split()) not in known
            is_irrational = evaluate(link.right) is None and {*letters(link.right)} <= {"π"}
            if (is_irrational or literal(link.right) is not None) and is_new and not is_changed:
                return True
    return False


def _fractions_stay_reduced(run: Run) -> bool:
    """Or else the chain would leave as it is what its author would have simplified."""
    reading = run.reading
    for node in (node for formula in reading.formulas for node in nodes(formula)):
        if not isinstance(node, Operation) or node.operator not in ("/", "√"):
            continue
        parts = [reading.numeral(own) for own in node.operands if isinstance(own, Number)]
        numerals = [own for own in parts if own]
        if len(numerals) < len(node.operands) or not run.changed.keys() & {*numerals}:
            continue
        old, new = (
            [own.value for own in numerals],
            [magnitude(run.value_of(own)) for own in numerals],
        )
        if _is_reduced(old) and not _is_reduced(new):
            return False
    return True


def _is_reduced(values: Sequence[Exact]) -> bool:
    """A fraction's two parts, or a radicand."""
    if len(values) == 2:
        return values[1] != 1 and Fraction(values[0], values[1] or 1).denominator == values[1]
    whole = int(values[0])
    return all(whole % (n * n) for n in range(2, min(math.isqrt(whole), 100) + 1))


def _uses_all(run: Run) -> bool:
    """A changed result that nothing uses was compared or rounded in silence."""
    reading = run.reading
    operands = {own: reading.numerals_in(own.definition) for own in run.changed if own.definition}
    used = {own.value for some in operands.values() for own in some if own in run.changed}
    # In a chain that ends early, its use may be still to come.
    rest = reading.numerals[len(run.numerals) :]
    used |= {own.value for own in rest if own.origin in run.changed}
    for result, own in operands.items():
        # A half equals what remains, so authors go on with it and skip the subtraction.
        values = [operand.value for operand in own]
        is_half = len(values) == 2 and 2 * result.value in values and result.value not in values
        if is_half and result.value in used and _THE_REST.search(reading.problem + reading.text):
            return False
    last = max(run.changed, key=lambda numeral: numeral.span)
    return all(own.value in {*used, last.value} or own.parts for own in operands)
