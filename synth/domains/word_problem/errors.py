"""The error types of word problems, each as the ways in which it can spoil a calculation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from synth.domains.slips import carry_slips, miscopies, neighbouring_products, swapped_digits
from synth.domains.word_problem.forms import form
from synth.domains.word_problem.numbers import LISTED, choices, near, span
from synth.domains.word_problem.plot import Calculation, Plot
from synth.domains.word_problem.quantities import Quantity, is_plausible
from synth.domains.word_problem.relations import KINDS, Kind, Rule
from synth.formulas.numerals import Exact
from synth.formulas.values import Values


@dataclass(slots=True)
class Mistake:
    """A wrong value, and the calculation that a solver who reaches it believes to be due.

    Where that calculation is `exchangeable`, a problem could just as well have asked for it.
    """

    value: Exact
    believed: Calculation | None = None
    written: str | None = None
    exchangeable: bool = False
    # The input whose number is wrong, and the irrelevant quantity that the number belongs to.
    slot: str = ""
    decoy: Quantity | None = None
    # A number of the relation that is read rightly, and then turned into the wrong factor.
    misused: str = ""


Mistakes = Callable[[Plot, Calculation], Iterator[Mistake]]


@dataclass(frozen=True)
class Spoiler:
    """The `mistakes` of one error type, and the rules in which they can be made."""

    mistakes: Mistakes
    suits: Callable[[Rule], bool] = lambda rule: True

    def rules(self, rules: list[Rule], inverted: bool) -> list[Rule]:
        """The rules to plan the faulty step with."""
        suited = [rule for rule in rules if self.suits(rule)]
        if inverted and self.mistakes is _wrong_conversion:
            # A value seldom suits both factors, so it is planned with the wrong one outright.
            return [confused for rule in suited for confused in _confused(rule)]
        return suited

    def inverted(
        self, plot: Plot, planned: Calculation, mistake: Mistake
    ) -> tuple[Calculation, Mistake] | None:
        """A calculation like the planned one, with a mistake that yields the planned value."""
        value, believed = planned.result, mistake.believed
        if believed and mistake.exchangeable:
            return believed, replace(mistake, value=value, believed=planned)
        for slot in planned.inputs:
            if believed or mistake.written:
                wrong = believed.rule.form if believed else form(str(mistake.written))
                if slot not in wrong.slots or slot in wrong.divisors:
                    continue
                number = wrong.solve(slot, value, (believed or planned).values)
            else:
                number = planned.rule.form.solve(slot, mistake.value, planned.values)
            right = planned.changed({slot: number}) if number > 0 else planned
            if not (plot.fits(right) and plot.is_tidy(right.target, right.result)):
                continue
            if believed:
                return right, replace(
                    mistake, value=value, believed=believed.changed({slot: number})
                )
            for candidate in self.mistakes(plot, right):
                if candidate.value == value:
                    return right, candidate
        return None


def emphasis(rule: Rule) -> float:
    """Rules that few error types suit are preferred by those that do.

    Otherwise errors would gather in the other rules, and the rule would hint at the label.
    """
    return _EMPHASIS.get(rule.name, _EMPHASIS.get(rule.kind.family, 1))


# Set so that each rule is about as common among faulty steps as among sound ones.
_EMPHASIS = {
    "average": 2.5,
    "difference": 2,
    "fewer": 1.4,
    "fraction": 3.5,
    "fraction_backward": 1.4,
    "gain_backward": 0.4,
    "more": 1.2,
    "percent_change": 2.5,
    "percentage": 4.5,
    "percentage_backward": 1.5,
    "rate": 1.4,
    "rate_backward": 1.8,
    "remainder": 0.8,
    "remainder_backward": 0.45,
    "times": 0.6,
    "times_fewer": 1.3,
    "times_more": 1.7,
    "total": 3.5,
    "total_backward": 1,
}


def _believing(
    believed: Calculation, changes: Values, *, exchangeable: bool = True, **details: Any
) -> Mistake:
    believed = believed.changed(changes)
    return Mistake(believed.result, believed, exchangeable=exchangeable, **details)


def _whole_operands(calculation: Calculation) -> list[int]:
    operands = [calculation.values[slot] for slot in calculation.rule.form.slots]
    whole = [operand for operand in operands if isinstance(operand, int)]
    return whole if len(whole) == len(operands) else []


def _slips(calculation: Calculation, results: Iterable[int]) -> Iterator[Mistake]:
    """The results that pass at a glance: near the right one, and on its side of each operand."""
    right = calculation.result
    operands = [calculation.values[slot] for slot in calculation.rule.form.slots]
    for wrong in results:
        same_side = all((wrong - operand) * (right - operand) > 0 for operand in operands)
        if same_side and right < 2 * wrong < 4 * right:
            yield Mistake(wrong)


def _carry_slip(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    operators = calculation.rule.form.operators
    if operands := _whole_operands(calculation):
        # The slip is in the last operation; all that comes before it is worked out right.
        last, result = operands[-1], int(calculation.result)
        before = {"+": result - last, "-": result + last, "*": result // last}[operators[-1]]
        yield from _slips(calculation, carry_slips(before, operators[-1], last))


def _swapped_digits(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    if isinstance(result := calculation.result, int):
        # Moving a final zero would turn a round number into a conspicuous one.
        swaps = [swap for swap in swapped_digits(result) if (swap % 10 == 0) == (result % 10 == 0)]
        yield from _slips(calculation, swaps)


def _neighbouring_product(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    if operands := _whole_operands(calculation):
        if calculation.rule.form.operators == ["*"] and min(operands) > 2:
            yield from _slips(calculation, neighbouring_products(*operands))
        elif calculation.rule.form.operators == ["/"] and operands[1] <= 12:
            result = int(calculation.result)
            yield from _slips(calculation, (result - 1, result + 1))


# Another operation would give these a form that no sound step has, or be another type of error.
_NO_OTHER_OPERATION = {
    *("conversion", "conversion_backward", "average2", "average3", "discount"),
    *("total", "total3"),
}
# Adding for multiplying fits far more numbers than dividing does, and would crowd the rest out.
_FAR_OPERATION_RATE = 0.25
_OTHER_OPERATIONS = {"+": "-", "-": "+", "*": "/+", "/": "*-"}


def _wrong_operation(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    right = calculation.rule.kind.forms[calculation.rule.target]
    head, sign, last = right.rsplit(" ", 2)
    # Nobody adds a fraction or a price to a count.
    plain = _whole_operands(calculation) and calculation.rule.kind.money is None
    plain = plain and plot.rng.random() < _FAR_OPERATION_RATE
    for other in _OTHER_OPERATIONS[sign][: 2 if plain else 1]:
        written = f"{head} {other} {last}"
        yield Mistake(form(written).value(calculation.values), written=written)


def _turned_around(calculation: Calculation, kind: str, **numbers: Exact) -> Mistake:
    """The comparison with its two sides exchanged."""
    quantities, values = calculation.quantities, calculation.values
    believed = Calculation(
        Rule(KINDS[kind], "base" if calculation.rule.target == "out" else "out", 0),
        {"out": quantities["base"], "base": quantities["out"]},
        {slot: value for slot, value in values.items() if slot not in ("rise", "fall")},
    )
    return _believing(believed, {"out": values["base"], "base": values["out"], **numbers})


def _reversed_comparison(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    yield _turned_around(calculation, calculation.rule.kind.name)


def _wrong_percentage_base(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    if rise := calculation.values.get("rise"):
        yield _turned_around(calculation, "percent_fewer", fall=2 - rise)
    else:
        yield _turned_around(calculation, "percent_more", rise=2 - calculation.values["fall"])


def _change_for_result(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    slot = "rise" if "rise" in calculation.values else "fall"
    change = max(calculation.values[slot] - 1, 1 - calculation.values[slot])
    yield _believing(calculation, {slot: change}, exchangeable=False, misused=slot)


def _other_part(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    slot = "part" if "part" in calculation.values else "percent"
    if (rest := 1 - calculation.values[slot]) in choices(slot, None):
        yield _believing(calculation, {slot: rest}, misused=slot)


_MISGROUPED = {
    "factor * base + gap": "factor * (base + gap)",
    "factor * base - gap": "factor * (base - gap)",
    "(out - gap) / factor": "out / factor - gap",
    "(out + gap) / factor": "out / factor + gap",
}


def _misgrouped_comparison(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    written = _MISGROUPED[calculation.rule.kind.forms[calculation.rule.target]]
    yield Mistake(form(written).value(calculation.values), written=written)


def _other_numbers(plot: Plot, calculation: Calculation, slot: str) -> Iterator[Exact]:
    """Numbers that the problem might as well have had in a slot."""
    rng, right = plot.rng, calculation.values[slot]
    quantity = calculation.quantities.get(slot)
    good = plot.theme.goods[calculation.target.goods[0]]
    options = choices(slot, span(slot, good)) if slot in LISTED else None
    for _ in range(3):
        number = rng.choice(options) if options else near(right * 2 ** rng.uniform(-0.9, 0.9), rng)
        if is_plausible(quantity, number, plot.theme) if quantity else options or number > 1:
            yield number


def _misread_quantity(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    slot = plot.rng.choice(calculation.rule.form.slots)
    if slot in calculation.rule.kind.constants or calculation.quantities.get(slot) in plot.values:
        return
    right, quantity = calculation.values[slot], calculation.quantities.get(slot)
    if slot in LISTED or not isinstance(right, int):
        numbers = [*_other_numbers(plot, calculation, slot)]
    else:
        numbers = [
            n for n in miscopies(right) if not quantity or is_plausible(quantity, n, plot.theme)
        ]
        numbers = plot.rng.sample(numbers, min(len(numbers), 5))
    for number in numbers:
        yield _believing(calculation, {slot: number}, slot=slot)


def _distractor_used(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    slot = plot.rng.choice(calculation.inputs)
    quantity = calculation.quantities[slot]
    if quantity in plot.values or quantity.aggregate:
        return
    decoy = decoy_for(plot, quantity, list(calculation.quantities.values()))
    for number in _other_numbers(plot, calculation, slot):
        if all(is_plausible(decoy, n, plot.theme) for n in (number, calculation.values[slot])):
            yield _believing(calculation, {slot: number}, slot=slot, decoy=decoy)


def decoy_for(plot: Plot, like: Quantity, taken: list[Quantity]) -> Quantity:
    """An irrelevant quantity that is easy to take for `like`: another good's or person's."""
    used = {good for quantity in taken for good in quantity.goods}
    if plot.rng.random() < 0.6:
        for good in islice((good for good in plot.other_goods(like) if good not in used), 1):
            return Quantity(like.facet, like.people, (good,))
    people = [plot.people, *[person + 1 for quantity in taken for person in quantity.people]]
    return Quantity(like.facet, (max(people),), like.goods)


_SHORTER = {
    "times_more": "times",
    "times_fewer": "times",
    "total3": "total2",
    "total4": "total3",
    "average3": "average2",
    "remainder_after_gift": "remainder",
    "remainder_after_gain": "remainder",
}


def _omitted_term(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    kind = KINDS[_SHORTER[calculation.rule.kind.name]]
    rule = Rule(kind, calculation.rule.target, 0)
    slots = [rule.target, *rule.form.slots]
    quantities = {slot: q for slot, q in calculation.quantities.items() if slot in slots}
    shorter = Calculation(rule, quantities, {slot: calculation.values[slot] for slot in slots})
    yield _believing(shorter, kind.constants, exchangeable=False)


_CONFUSED_FACTORS = {12: (10, 6, 20), 16: (12, 10), 60: (100,), 1000: (100,)}
_OTHER_WEEK = {"full_weeks": "work_weeks", "work_weeks": "full_weeks"}


def _confused(rule: Rule) -> list[Rule]:
    """The conversion with each factor that might be used instead."""
    kind = rule.kind
    if kind.name in _OTHER_WEEK:
        return [replace(rule, kind=KINDS[_OTHER_WEEK[kind.name]])]
    factors = _CONFUSED_FACTORS[kind.constants["per_unit"]]
    return [replace(rule, kind=replace(kind, constants={"per_unit": factor})) for factor in factors]


def _wrong_conversion(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    rule, true_kind = calculation.rule, KINDS[calculation.rule.kind.name]
    for other in _confused(rule) if rule.kind is true_kind else [replace(rule, kind=true_kind)]:
        yield _believing(replace(calculation, rule=other), other.kind.constants)


def _left_to_the_step_before(plot: Plot, calculation: Calculation) -> Iterator[Mistake]:
    return iter(())


def _has_other_operation(rule: Rule) -> bool:
    names = rule.name, rule.kind.name
    return rule.kind.links != "comparison" and _NO_OTHER_OPERATION.isdisjoint(names)


def _is_reversible(rule: Rule) -> bool:
    return rule.kind.links == "comparison" and rule.kind.family != "percent_change"


def is_mistakable(error_type: str, kind: Kind) -> bool:
    """Whether this error can take one quantity of such a relation for the other."""
    if error_type == "mixed_units":
        return kind.family == "conversion" or kind.name == "packing"
    return error_type == "stale_value" or kind.links == "comparison"


# These mistake one quantity for another that the step before brings in. A stale value leaves a
# result unused and a wrong intermediate does the reverse, so each hides the other's trace.
LOOKALIKES = ("stale_value", "wrong_intermediate", "mixed_units")
SPOILERS = {
    "carry_slip": Spoiler(_carry_slip, lambda rule: rule.form.operators[-1] != "/"),
    "swapped_digits": Spoiler(_swapped_digits),
    "neighbouring_product": Spoiler(
        _neighbouring_product, lambda rule: rule.form.operators in (["*"], ["/"])
    ),
    "wrong_operation": Spoiler(_wrong_operation, _has_other_operation),
    "reversed_comparison": Spoiler(_reversed_comparison, _is_reversible),
    "misread_quantity": Spoiler(_misread_quantity),
    "distractor_used": Spoiler(_distractor_used),
    "omitted_term": Spoiler(_omitted_term, lambda rule: rule.kind.name in _SHORTER),
    "wrong_percentage_base": Spoiler(
        _wrong_percentage_base, lambda rule: rule.kind.name in ("percent_more", "percent_fewer")
    ),
    "wrong_conversion": Spoiler(_wrong_conversion, lambda rule: rule.kind.family == "conversion"),
    "change_for_result": Spoiler(
        _change_for_result, lambda rule: rule.kind.family == "percent_change"
    ),
    "other_part": Spoiler(_other_part, lambda rule: rule.kind.name in ("portion", "percentage")),
    "misgrouped_comparison": Spoiler(
        _misgrouped_comparison, lambda rule: rule.kind.name in ("times_more", "times_fewer")
    ),
    **dict.fromkeys(LOOKALIKES, Spoiler(_left_to_the_step_before)),
}
