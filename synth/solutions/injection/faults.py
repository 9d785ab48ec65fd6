"""The faults that a solution invites: slips, errors of algebra, and misreadings."""

import re
from collections.abc import Iterator
from fractions import Fraction

from synth.domains import slips
from synth.formulas.links import Link
from synth.formulas.numerals import Exact, magnitude, places
from synth.formulas.tree import Formula, Number, Operation, is_a, letters, nodes, span_of
from synth.formulas.values import evaluate
from synth.solutions.injection.carrying import Edit, Fault, with_values
from synth.solutions.injection.numerals import MAX_DIGITS, Numeral
from synth.solutions.injection.reading import Reading
from synth.solutions.injection.slips import lookalikes, wrong_coefficients, wrong_results

# Each known factor, with those that are taken for it.
_CONFUSED = {
    7: (5,), 12: (10,), 16: (12, 10), 24: (12,), 30: (31,), 31: (30,), 52: (48, 50), 60: (100,),
    100: (60,), 365: (360,), 180: (360,), 360: (180,),
}  # fmt: skip
_LEAST_MISCOPIED = 5
_OTHER_SIGN = {"+": "-", "-": "+", "*": "/", "/": "*", "×": "÷", "÷": "×"}
_OTHER_SIGN |= {r"\times": r"\div", r"\div": r"\times"}
_SIGN = re.compile(r"[+*×÷]|-(?![A-Za-z])|/(?! ?[A-Za-z])|\\times|\\div")
_OTHER_OPERATOR = {"+": "-", "-": "+", "*": "÷", "÷": "*", "/": "*"}
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}")
_NAMES_AN_OPERATION = re.compile(
    r"\b(?:add|sum\b|plus|subtract|minus|differen|multipl|product|divid|quotient)", re.IGNORECASE
)
# In "if x = 6" or "for 6 lemons he pays", another number would not be false.
_SUPPOSED = re.compile(r"\b(?:if|suppose|assume|let|try|say|when|case)\b[^.,:]*\Z", re.IGNORECASE)
_ASSERTED = re.compile(
    r"\b(?:is|are|was|were|has|have|had|\w+s|\w+ed|add|subtract|multiply|divide|by|from|of|and"
    r"|bought|sold|spent|made|ate|got|took|gave|paid|caught)\b[^.,:]*\Z",
    re.IGNORECASE,
)
_FOR = re.compile(r"\b(?:for|setting|taking|plugging in) \W*\Z", re.IGNORECASE)
_CONDITION = re.compile(r"\bif\b[^\n]*\Z|\b(?:for|in|with|at|when) \W*\Z", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3})[.!?]\s|\n")
_NO_FACT = re.compile(
    r"\b(?:if|suppose|assum\w+|let|try|say|when|case|consider|find|calculate|determine|convert|not"
    r"|at (?:least|most)|than \W*\d|or (?:more|less|fewer)|up to|over|under|about|approx\w*"
    r"|divisible|multiple|factor|divisor)|[<>≤≥≈]|\\(?:[lgn]eq?|mid)\b",
    re.IGNORECASE,
)


def possible_faults(reading: Reading) -> Iterator[Fault]:
    yield from (fault for fault in _faults(reading) if not _loosens_a_bound(reading, fault))
    yield from _misquotations(reading)


def _misquotations(reading: Reading) -> Iterator[Fault]:
    """A number of the problem is misread where the words first state it."""
    givens, seen = reading.givens, set[Exact]()
    for numeral in reading.numerals:
        value = numeral.value
        is_quoted = value not in seen and any(
            own.value == value and own.neighbours & numeral.neighbours for own in givens.numerals
        )
        seen.add(value)
        is_free = not (numeral in reading.link_of or numeral.is_label or numeral.has_an_operator)
        if (
            is_quoted
            and is_free
            and places(value) <= MAX_DIGITS
            and givens.has_just_one(value)
            and _is_stated_as_fact(numeral)
        ):
            misread = (own for own in lookalikes(value) if own not in givens.stated)
            yield from (Fault("misread_quantity", {numeral: own}) for own in misread if own > 1)


def _is_stated_as_fact(numeral: Numeral) -> bool:
    """A plan, a supposition or a bound may hold of another number as well."""
    start = numeral.span[0]
    sentence = _SENTENCE_END.split(numeral.whole_text[max(start - 300, 0) : start])[-1]
    return _is_asserted(numeral) and not _NO_FACT.search(
        sentence + numeral.text + numeral.after[:9]
    )


def _loosens_a_bound(reading: Reading, fault: Fault) -> bool:
    """From x < 5 it does follow that x < 6. Only a bound that is surely tighter is an error."""
    link = None if fault.breaks is None else reading.links[fault.breaks]
    if not link or link.sign == "=" or link.truth == "true":
        return False
    old, new = evaluate(link.right), evaluate(with_values(link.right, reading, fault.values))
    if old is None or new is None:
        return True
    return not link.sign.startswith("<" if new < old else ">") or new == old


def _faults(reading: Reading) -> Iterator[Fault]:
    for numeral, place in reading.link_of.items():
        link = reading.links[place]
        if not _would_be_wrong(reading, numeral, link):
            continue
        if numeral in reading.solved:
            for error_type, wrong in wrong_coefficients(numeral):
                yield Fault(error_type, {numeral: wrong}, breaks=place)
        elif numeral.definition:
            for error_type, wrong in wrong_results(numeral):
                yield Fault(error_type, {numeral: wrong}, breaks=place)
        elif not numeral.doubts and numeral.value > _LEAST_MISCOPIED and not numeral.parts:
            error_type = "miscopied_result" if numeral.source else "misread_quantity"
            for wrong in _miscopies(numeral.value):
                yield Fault(error_type, {numeral: wrong}, breaks=place)
        if letters(link.left) and link.truth == "true":
            for base in _bases_of(numeral, link.left):
                yield Fault("formula_error", {numeral: base}, breaks=place)
        if numeral in reading.solved:
            continue
        if letters(link.left, link.right):
            yield from _errors_of_algebra(reading, numeral, place)
        elif numeral.definition and _says_what_it_finds(reading, numeral):
            yield from _misreadings(reading, numeral, numeral.definition)


def _would_be_wrong(reading: Reading, numeral: Numeral, link: Link) -> bool:
    """After "if", "x = 5" may suppose anything."""
    is_exponent = numeral.before.rstrip("{").endswith("^")
    if is_exponent and not (numeral.definition and numeral.definition.span):
        return False
    # With another b in a = b = c, the right c would follow the error.
    is_middle = any(own.right.span == link.left.span for own in reading.links)
    if is_middle and numeral in reading.numerals_in(link.left):
        return False
    opening = reading.text[: span_of(link.left)[0]][-80:]
    return link.truth == "true" or not (_SUPPOSED.search(opening) or _FOR.search(opening))


def _errors_of_algebra(reading: Reading, numeral: Numeral, place: int) -> Iterator[Fault]:
    """A term keeps its sign as it moves or leaves its brackets, or a factor does not reach it."""
    link = reading.links[place]
    old = reading.rewritten_from.get(place, link)
    before = [old.left, old.right] if old is not link else [link.left]
    products = [node for side in before for node in nodes(side) if _is_bracketed_sum(node)]
    if source := numeral.source:
        was_left = source.span[0] < span_of(old.right)[0]
        has_moved = (
            old is not link
            and bool(old.right.span)
            and was_left != (numeral.span[0] < span_of(link.right)[0])
        )
        if has_moved and _is_a_term(source) and _is_a_term(numeral):
            yield Fault("sign_error", {numeral: -numeral.value}, breaks=place)
    operands = reading.numerals_in(numeral.definition) if numeral.definition else [source]
    for operand in (own for own in operands if own):
        if any(operand in reading.numerals_in(product) for product in products):
            if _is_a_term(numeral):
                yield Fault("sign_error", {numeral: -numeral.value}, breaks=place)
            if is_a(numeral.definition, "*") and _is_a_term(operand):
                yield Fault("distribution_error", {numeral: operand.value}, breaks=place)
    has_minus = any(is_a(node, "-", "neg") for side in before for node in nodes(side))
    match numeral.definition:
        case Operation("+" | "-" as operator, terms, None) if operator == "-" or has_minus:
            other = Operation("-" if operator == "+" else "+", terms)
            yield Fault("sign_error", {numeral: magnitude(evaluate(other) or 0)}, breaks=place)


def _bases_of(result: Numeral, formula: Formula) -> Iterator[Exact]:
    """A power reaches the letter but not its coefficient, as in (3x)² = 3x²."""
    for node in nodes(formula):
        match node:
            case Operation("^", (Operation("()", (term,)), Number() as power)) if letters(term):
                for base in term.operands if is_a(term, "run", "*", "/") else ():
                    raised = Operation("^", (base, power))
                    if isinstance(base, Number) and evaluate(raised) == result.value:
                        yield base.value


def _is_bracketed_sum(node: Formula) -> bool:
    return is_a(node, "()") and is_a(node.operands[0], "+", "-")


def _is_a_term(numeral: Numeral) -> bool:
    return numeral.before.rstrip().endswith(("+", "-"))


def _says_what_it_finds(reading: Reading, result: Numeral) -> bool:
    """A bare `12 + 4 = 16` is true whatever was wanted, so other numbers are no error in it."""
    link = reading.links[reading.link_of[result]]
    before = reading.text[: span_of(link.left)[0]].rstrip(" \n\\[($")
    # A line that ends in a colon speaks of the line below it.
    before = re.split(r"\.(?: |\Z)|(?<![:\s])\s*\n", before)[-1]
    after = re.split(r"[.\n]", result.after)[0]
    is_named = (
        len(_WORD.findall(before)) >= 2 or before.endswith("=") or len(_WORD.findall(after)) >= 3
    )
    return link.is_first and is_named and not _SUPPOSED.search(before)


def _misreadings(reading: Reading, result: Numeral, formula: Formula) -> Iterator[Fault]:
    """Faults whose arithmetic holds. The result must matter later, or they would do no harm."""
    is_used = any(own.source is result for own in reading.numerals)
    if not is_used and result is not reading.numerals[-1]:
        return
    for operand in reading.numerals_in(formula):
        yield from _wrong_operands(reading, operand, formula)
    step = reading.steps.texts[reading.step_of(result)]
    if formula.span and not _NAMES_AN_OPERATION.search(step):
        for error_type, changed, edit in _changed_operations(reading, formula):
            if value := evaluate(changed):
                yield Fault(error_type, {result: value}, edits=[edit])


def _changed_operations(reading: Reading, formula: Formula) -> Iterator[tuple[str, Formula, Edit]]:
    """The last operation of a calculation, turned into its opposite or left out."""
    if not isinstance(formula, Operation) or formula.operator not in _OTHER_OPERATOR:
        return
    left, right = formula.operands
    signs = list(_SIGN.finditer(reading.text, span_of(left)[1], span_of(right)[0]))
    if len(signs) != 1:
        return
    # Nobody who adds up a list takes its last item away.
    is_list = formula.operator == "+" and is_a(left, "+")
    is_plain = isinstance(left, Number) and isinstance(right, Number)
    if is_plain or (formula.operator in "+-" and not is_list):
        other = Operation(_OTHER_OPERATOR[formula.operator], formula.operands)  # type: ignore[arg-type]
        yield "wrong_operation", other, (signs[0].span(), _OTHER_SIGN[signs[0][0]])
    equals = reading.text.find("=", span_of(right)[1])
    if formula.operator in "+-" and is_a(left, "+", "-") and isinstance(right, Number):
        # The spaces before the equals sign stay, in place of those before the term.
        ends = (len(reading.text[:place].rstrip()) for place in (signs[0].start(), equals))
        yield "omitted_term", left, ((next(ends), next(ends)), "")


def _wrong_operands(reading: Reading, operand: Numeral, formula: Formula) -> Iterator[Fault]:
    step, value = reading.step_of(operand), operand.value
    same = [n for n in reading.numerals if n.value == value and reading.step_of(n) == step]
    # The words before a calculation may name the operand too, and then change with it.
    echoes = [own for own in same if own.span < operand.span]
    in_calculations = {n for link in reading.links for n in reading.numerals_in(link.left)}
    is_share = operand.in_fraction and len(reading.numerals_in(formula)) > 2
    if value <= 2 or is_share or operand.parts or operand.doubts or places(value) > MAX_DIGITS:
        return
    if any(n in in_calculations or n.definition or not _is_asserted(n) for n in echoes):
        return
    for error_type, wrong in _stand_ins(reading, operand, formula):
        # People multiply hours by 100, but nobody says that an hour has 100 minutes.
        if wrong > 1 and not (echoes and error_type == "wrong_conversion"):
            yield Fault(error_type, dict.fromkeys([*echoes, operand], wrong))


def _is_asserted(numeral: Numeral) -> bool:
    return bool(_ASSERTED.search(numeral.before)) and not _CONDITION.search(numeral.before)


def _stand_ins(reading: Reading, operand: Numeral, formula: Formula) -> Iterator[tuple[str, Exact]]:
    """The wrong numbers that may take an operand's place, each with its error type."""
    givens, value = reading.givens, operand.value
    if (source := operand.origin).definition:
        if value > 20:
            yield from (("miscopied_result", wrong) for wrong in _miscopies(value))
        match source.definition:
            case Operation("+" | "-" as operator, (Number() as before, _)):
                # A sum of two givens is a total, and neither of them its earlier state.
                earlier = reading.numeral(before)
                is_state = earlier and (operator == "-" or earlier.origin.definition)
                if earlier and is_state and not reading.is_mathematics:
                    yield "stale_value", earlier.value
    elif value not in givens.stated and value not in givens.hundredths:
        if value in givens.implied and is_a(formula, "*", "/", "÷"):
            yield from (("wrong_conversion", wrong) for wrong in _CONFUSED.get(int(value), ()))
    elif value not in givens.implied or value < min(_CONFUSED):
        misread = (own for own in lookalikes(value) if own not in givens.stated)
        yield from (("misread_quantity", wrong) for wrong in misread)
        yield from (("distractor_used", wrong) for wrong in _distractors(reading, value))


def _miscopies(value: Exact) -> list[Exact]:
    """With one digit changed, or two in each other's place."""
    if places(value) > MAX_DIGITS:
        return []
    swapped = slips.swapped_digits(int(value)) if value.denominator == 1 else []
    return [*swapped, *(own for own in lookalikes(value) if _differ_in_one_digit(value, own))]


def _differ_in_one_digit(one: Exact, other: Exact) -> bool:
    first, second = (str(value * 10 ** places(one)) for value in (one, other))
    return len(first) == len(second) and sum(map(str.__ne__, first, second)) == 1


def _distractors(reading: Reading, value: Exact) -> list[Exact]:
    """The unused numbers of the problem that are of a kind with a given one."""
    used = {numeral.value for numeral in reading.numerals}
    counts = [n for n in reading.givens.numerals if not (n.in_fraction or n.is_percentage)]
    kinds = {numeral.is_money for numeral in counts if numeral.value == value}
    return [
        numeral.value
        for numeral in counts
        if numeral.is_money in kinds
        and used.isdisjoint((numeral.value, Fraction(numeral.value, 100)))
        and not numeral.is_label
    ]
