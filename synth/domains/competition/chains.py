"""From the runs of its families to a problem and its steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from synth.domains.competition.expressions import WORK, Expr, Quantity
from synth.domains.competition.families import Part, Run
from synth.domains.competition.layouts import Place
from synth.domains.competition.sheet import CARRIED, RESULT, chosen
from synth.domains.competition.wording import Paragraph, Style
from synth.domains.parts import Problem, Step
from synth.domains.wording.english import listed, orders
from synth.formulas.reals import Real, Surd
from synth.verifiers.exact import real_term

# A result gets a capital, and the number made from it the same letter in lower case.
_LETTERS = "NMKTUVWLJSRQHGPZYXDCBF"
_LONE_LETTER = re.compile(rf"{WORK}\w+{WORK}|(?<![\\A-Za-z])([A-Za-z]{{1,4}})(?![A-Za-z])")
_MATHS = re.compile(r"\$+([^$]*)\$+")


@dataclass(frozen=True)
class Recipe:
    """A problem's `data`. `givens` has a clause for each of the first premises.

    `conditions` has the sentence that states each condition of each part.
    """

    parts: list[Part]
    level: int
    steps: list[list[Place]]
    style: Style
    letters: str
    givens: list[str] = field(default_factory=list)
    conditions: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Solved(Problem):
    """`solution` is a term that gives every constant its value."""

    steps: list[Step]
    solution: str


def free_letters(runs: Sequence[Run], rng: Random) -> str:
    """One for the result of each part but the last, which no part uses for anything else."""
    if not runs[1:]:
        return ""
    texts = [text for own in runs for move in own.sheet.moves for text in move.sentences]
    texts += [text for own in runs for text in (*own.sheet.statement, own.sheet.question)]
    maths = " ".join(_MATHS.findall(" ".join(map(str, texts))))
    taken = "".join(_LONE_LETTER.findall(maths)).upper()
    free = sorted(_LETTERS, key=taken.__contains__)
    return "".join(rng.sample(free[: max(4, len(runs) - 1)], len(runs) - 1))


def problem_of(runs: Sequence[Run], recipe: Recipe) -> Solved:
    givens = [given for own in runs for given in own.sheet.givens]
    results = [result for own in runs for move in own.sheet.moves for result in move.results]
    quantities = [*givens, *[result.quantity for result in results]]
    requirements = [statement.term() for own in runs for statement in own.sheet.requirements]
    parts = [_sentences(runs, recipe, part) for part in range(len(runs))]
    conditions = [
        [said[own.sentence or 0] for own in sheet.conditions]
        for (sheet, _, _), said in zip(runs, parts, strict=True)
    ]
    recipe = replace(recipe, givens=[*map(_clause, givens)], conditions=conditions)
    values = [real_term(own.value) for own in quantities]
    claims = [f"(= {own.constant} {value})" for own, value in zip(quantities, values, strict=True)]
    return Solved(
        "\n".join(map(" ".join, parts)),
        declarations="".join([f"(declare-const {own.constant} Real)" for own in quantities]),
        premises=[*claims[: len(givens)], *[result.premise for result in results], *requirements],
        goal=runs[-1].answer.constant,
        data=recipe,
        key=[[own.family for own in recipe.parts], values],
        theme=recipe.parts[-1].family,
        steps=steps_of(runs, runs, recipe),
        solution=_conjunction(claims),
    )


def steps_of(
    runs: Sequence[Run], right: Sequence[Run], recipe: Recipe, shared: Sequence[Step] = ()
) -> list[Step]:
    """The premises that they cite are those of the `right` runs. `shared` are the first steps."""
    givens = [given.constant for own in right for given in own.sheet.givens]
    found = [r.quantity.constant for own in right for move in own.sheet.moves for r in move.results]
    premise_of = {constant: index for index, constant in enumerate([*givens, *found])}
    step_of: dict[str, int] = {}
    steps, answer = [*shared], runs[-1].answer
    for index, places in enumerate(recipe.steps):
        results = [own for part, move in places for own in runs[part].sheet.moves[move].results]
        claimed = {own.quantity.constant: own.quantity for own in results}
        if index >= len(shared):
            rule = recipe.parts[places[0].part].family if places else "plan"
            uses = {constant for own in results for constant in own.uses}
            claim = _conjunction([*map(_claim, claimed.values())])
            if index and not places:
                # The verifier would take the very same claim for a step that is repeated.
                rule, uses, claim = "conclusion", {answer.constant}, f"(and true {_claim(answer)})"
            unproved = uses.difference(step_of).union(claimed)
            steps.append(
                Step(
                    rule,
                    claim,
                    uses_premises=sorted([premise_of[own] for own in unproved]),
                    uses_steps=sorted({step_of[own] for own in uses if own in step_of}),
                    check="exact",
                    answer=_stored(answer.value) if index == len(recipe.steps) - 1 else None,
                    data=_paragraph(runs, recipe, index, [*claimed.values()]),
                )
            )
        step_of |= dict.fromkeys(claimed, index)
    return steps


def resting_on_what_they_show(wrong: list[Step], right: Sequence[Step], error: int) -> list[Step]:
    """A later step that only mentions a wrong value rests on the error too."""
    touched = {error}
    for index in range(error + 1, len(wrong)):
        step = wrong[index]
        if touched.isdisjoint(step.uses_steps) and step.data != right[index].data:
            step = wrong[index] = replace(step, uses_steps=sorted([*step.uses_steps, error]))
        if not touched.isdisjoint(step.uses_steps):
            touched.add(index)
    return wrong


def _claim(quantity: Quantity) -> str:
    return f"(= {quantity.constant} {real_term(quantity.value)})"


def _stored(answer: Real) -> str:
    return f"{Expr(answer)}" if isinstance(answer, Surd) else str(answer)


def _conjunction(claims: Sequence[str]) -> str:
    return f"(and {' '.join(claims)})" if claims[1:] else claims[0] if claims else "true"


def _clause(quantity: Quantity) -> str:
    return f"{quantity.name} is ${quantity}$"


def _lettered(text: str, recipe: Recipe, part: int) -> str:
    letter = recipe.letters[part - 1] if part else ""
    return text.replace(RESULT, letter).replace(CARRIED, letter.lower()) if part else text


def _sentences(runs: Sequence[Run], recipe: Recipe, part: int) -> list[str]:
    """A part's statement, and then its question, or what it defines for the next."""
    sheet, is_last = runs[part].sheet, part == len(runs) - 1
    question = sheet.question if is_last else f"Let ${recipe.letters[part]}$ be {sheet.asked}."
    said = [_lettered(str(own), recipe, part) for own in (*sheet.statement, question)]
    link = "" if is_last else _lettered(runs[part + 1].link, recipe, part + 1)
    return [*said, link] if link else said


def _opening(runs: Sequence[Run], recipe: Recipe, part: int) -> str:
    seed, is_last = recipe.parts[part].seed + 3, part == len(runs) - 1
    goal = runs[part].answer.name if is_last else f"${recipe.letters[part]}$"
    method = _lettered(str(runs[part].sheet.outline), recipe, part)
    if part:
        lead = "To" if runs[part].link else "[Next, to|Now, to|To]"
        return f"{chosen(seed, f'{lead} [find|determine|get]')} {goal}, {method}."
    if is_last:
        return f"{chosen(seed, 'To [find|determine|determine|compute]')} {goal}, {method}."
    order = listed([f"${letter}$" for letter in recipe.letters])
    overview = chosen(
        seed,
        f"[We need to|We will|Let's] [find|determine|work out] {order} first, [since|because] the "
        f"[rest of the problem|final question] depends on {'them' if runs[2:] else 'it'}.",
        "[Let's work through|We will solve|We can take] the problem step by step.",
    )
    return f"{overview} To find {goal}, {method}."


def _paragraph(
    runs: Sequence[Run], recipe: Recipe, index: int, claimed: Sequence[Quantity]
) -> Paragraph:
    places, answer = recipe.steps[index], runs[-1].answer
    closing = (answer.name, f"{answer}") if index == len(recipe.steps) - 1 else None
    if not places:
        opening = "" if index else _opening(runs, recipe, 0)
        claim = _clause(answer) if index else str(runs[0].sheet.outline)
        return Paragraph(opening=opening, closing=closing, claim=claim)
    part, sheet = places[0].part, runs[places[0].part].sheet
    moves = [sheet.moves[place.move] for place in places]
    sentences = [
        _lettered(sheet.text(own), recipe, part) for move in moves for own in move.sentences
    ]
    if part < len(runs) - 1 and places[-1].move == len(sheet.moves) - 1:
        lead = chosen(recipe.parts[part].seed + 4, "So", "Thus,", "Therefore,", "Hence,")
        sentences.append(f"{lead} ${recipe.letters[part]} = {Expr(runs[part].answer.value)}$.")
    opening = _opening(runs, recipe, part) if not places[0].move and (part or not index) else ""
    if part and opening:
        # The carried number comes first, and the plan for this part then takes it up.
        sentences.insert(bool(runs[part].link), opening)
    titles = [_lettered(str(move.title), recipe, part) for move in moves]
    claim = listed([*map(_clause, claimed)]) or f"we {titles[0][0].lower()}{titles[0][1:]}"
    return Paragraph(
        opening="" if part else opening,
        number=index + bool(recipe.steps[0]),
        title=orders(titles) if titles[1:] else titles[0],
        sentences=sentences,
        closing=closing,
        claim=_lettered(claim, recipe, part),
        readings=[(part, *reading) for move in moves for reading in move.readings],
    )
