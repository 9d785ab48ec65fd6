"""Every move with its rule and the errors that it invites, and the solver that makes the moves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from synth.domains.algebra import linear, polynomials, powers, quadratics, systems
from synth.domains.algebra.board import Board, Fault, Task
from synth.domains.algebra.terms import value_in
from synth.domains.maths.steps import Step
from synth.formulas.tree import number, operation

RULES = {
    "clear_fractions": "multiplies both sides by a common denominator",
    "move_term": "takes terms across the relation",
    "divide_sides": "divides both sides by a number",
    "distribute": "a(b + c) = ab + ac",
    "multiply_brackets": "(a + b)(c + d) = ac + ad + bc + bd",
    "square_bracket": "(a + b)² = a² + 2ab + b²",
    "combine_terms": "adds like terms",
    "factor": "writes a quadratic as a product",
    "cancel": "divides the top and the bottom of a fraction",
    "zero_product": "a product is 0 when one of its factors is",
    "square_root": "takes or simplifies a square root",
    "quadratic_formula": "applies the formula, or works out a part of it",
    "solve_cases": "solves each case of a quadratic",
    "scale_equation": "multiplies one equation of a system",
    "eliminate": "adds or subtracts equations so that a letter cancels",
    "substitute": "puts an expression or a value in place of a letter",
    "power_of_power": "(a·xᵐ)ⁿ = aⁿ·xᵐⁿ",
    "product_of_powers": "xᵐ·xⁿ = xᵐ⁺ⁿ",
    "quotient_of_powers": "xᵐ/xⁿ = xᵐ⁻ⁿ",
}


class Move(NamedTuple):
    rule: str
    make: Callable[..., None]
    errors: str


_SLIP = " calculation_slip"
_MOVED = "sign_lost one_side_only" + _SLIP
_DISTRIBUTED = "partial_distribution sign_not_distributed"
_DIVIDED = "quotient_sign" + _SLIP
# Every move invites an error, so that no sort of step is above suspicion.
MOVES = {
    "clear_fractions": Move("clear_fractions", linear.clear_fractions, "term_not_multiplied"),
    "move_constant": Move("move_term", linear.move_constant, _MOVED),
    "move_variable": Move("move_term", linear.move_variable, _MOVED),
    "show_constant": Move("move_term", partial(linear.move_constant, shown=True), "sign_lost"),
    "show_variable": Move("move_term", partial(linear.move_variable, shown=True), "sign_lost"),
    "gather": Move("move_term", linear.gather, "sign_lost"),
    "to_one_side": Move("move_term", linear.to_one_side, "sign_lost"),
    "isolate": Move("move_term", linear.isolate, "sign_lost"),
    "divide": Move("divide_sides", linear.divide, _DIVIDED),
    "divide_to_fraction": Move("divide_sides", linear.divide, "quotient_sign quotient_inverted"),
    "divide_inequality": Move(
        "divide_sides", linear.divide, "inequality_not_flipped needless_flip"
    ),
    "distribute": Move("distribute", polynomials.distribute, _DISTRIBUTED + _SLIP),
    "distribute_positive": Move("distribute", polynomials.distribute, "partial_distribution"),
    "drop_brackets": Move("distribute", polynomials.distribute, "sign_not_distributed"),
    "distribute_all": Move("distribute", partial(polynomials.distribute, every=True), _DISTRIBUTED),
    "multiply_out": Move("multiply_brackets", polynomials.multiply_out, "product_sign" + _SLIP),
    "square": Move(
        "square_bracket", polynomials.square, "square_of_sum middle_term_not_doubled product_sign"
    ),
    "combine": Move("combine_terms", polynomials.combine, "unlike_terms sign_ignored" + _SLIP),
    "total": Move(
        "combine_terms", partial(polynomials.combine, action="simplify"), "sign_ignored" + _SLIP
    ),
    "factor_top": Move("factor", polynomials.factor_top, "wrong_factors"),
    "cancel": Move("cancel", polynomials.cancel, "illegal_cancelling"),
    "split_fraction": Move("cancel", polynomials.split_fraction, "illegal_cancelling"),
    "factor": Move("factor", quadratics.factor, "wrong_factors"),
    "zero_product": Move("zero_product", quadratics.zero_product, "lost_root root_sign"),
    "roots": Move("solve_cases", quadratics.roots, "lost_root root_sign"),
    "double_root": Move("solve_cases", quadratics.roots, "extra_root root_sign"),
    "wanted_roots": Move(
        "solve_cases", quadratics.wanted_roots, "false_root_kept misread_condition"
    ),
    "square_root": Move("square_root", quadratics.square_root, "lost_root wrong_square_root"),
    "formula": Move("quadratic_formula", quadratics.apply_formula, "misremembered_formula"),
    "discriminant": Move("quadratic_formula", quadratics.discriminant, "product_sign" + _SLIP),
    "square_discriminant": Move("quadratic_formula", quadratics.discriminant, _SLIP),
    "take_root": Move("square_root", quadratics.take_root, "wrong_square_root"),
    "both_signs": Move("solve_cases", quadratics.both_signs, "lost_root root_sign"),
    "simplify_root": Move("square_root", quadratics.simplify_root, "wrong_square_root"),
    "reduce": Move("cancel", quadratics.reduce_formula, "illegal_cancelling"),
    "scale": Move("scale_equation", systems.scale, "one_side_only term_not_multiplied"),
    "eliminate": Move("eliminate", systems.eliminate, "sign_ignored" + _SLIP),
    "substitute": Move("substitute", systems.substitute, "wrong_substitution"),
    "plug_in": Move("substitute", systems.plug_in, "wrong_substitution" + _SLIP),
    "evaluate": Move("substitute", systems.evaluate, "wrong_substitution" + _SLIP),
    "combination": Move(
        "substitute", systems.combination, "other_quantity wrong_substitution" + _SLIP
    ),
    "raise": Move(
        "power_of_power", powers.raise_power, "power_of_power_added coefficient_not_raised"
    ),
    "multiply_powers": Move(
        "product_of_powers", powers.multiply_powers, "exponents_multiplied" + _SLIP
    ),
    "divide_powers": Move("quotient_of_powers", powers.divide_powers, "exponents_divided" + _SLIP),
}
_SOUND = Fault()


def make_move(board: Board, entry: str, fault: Fault = _SOUND) -> None:
    """An entry of a plan is the name of a move, and then its arguments."""
    name, *arguments = entry.split()
    board.rule = MOVES[name].rule
    MOVES[name].make(board, fault, *arguments)


def work(task: Task, fault: Fault | None) -> Board:
    if fault and fault.miscopy:
        return work(replace(task, lines=(fault.miscopy,)), None)
    return work_on(Board(task), fault)


def work_on(board: Board, fault: Fault | None) -> Board:
    for index, entry in enumerate(board.task.plan):
        make_move(board, entry, fault if fault and fault.step == index else _SOUND)
    return board


def solve(task: Task, fault: Fault | None) -> list[Step]:
    board = work(task, fault)
    *steps, last = board.steps
    if len(task.asks) > 1:
        # The last step gathers the values of all letters, so it rests on each.
        last.answer = last.concludes = operation(",", *[board.lines[x].expr for x in task.asks])
        cited = {*last.steps, *[board.sources[letter].place for letter in task.asks]} - {len(steps)}
        last.steps, last.check = sorted(cited), "equivalent"
    elif task.topic in ("linear", "system") and not task.target:
        last.answer = number(value_in(board.line))
    else:
        last.answer = last.result
    return board.steps
