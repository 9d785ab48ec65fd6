"""From the runs of its families to a problem and its steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from synth.domains.competition.expressions import Expr, Quantity
from synth.domains.competition.families import Part, Run
from synth.domains.competition.layouts import Place
from synth.domains.competition.sheet import CARRIED, RESULT, Words, chosen
from synth.domains.competition.wording import Paragraph, Style
from synth.domains.parts import Problem, Step
from synth.domains.wording.english import joined, listed, orders
from synth.formulas.reals import Surd
from synth.verifiers.exact import real_term

# A result gets a capital, and the number made from it the same letter in lower case.
_LETTERS = "NMKTUVWLJSRQHGPZYXDCBF"
_LONE_LETTER = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{1,4}(?![A-Za-z])")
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
    requirements = [term for own in runs for term in own.sheet.requirements]
    parts = [_sentences(runs, recipe, part) for part in range(len(runs))]
    conditions = [
        [said[own.sentence or 0] for own in sheet.conditions]
        for (sheet, _, _), said in zip(runs, parts, strict=True)
    ]
    recipe = replace(recipe, givens=[*map(_clause, givens)], conditions=conditions)
    return Solved(
        _prompt(runs, recipe, parts),
        declarations="".join(f"(declare-const {own.constant} Real)" for own in quantities),
        premises=[*map(_claim, givens), *[result.premise for result in results], *requirements],
        goal=runs[-1].answer.constant,
        data=recipe,
        key=[[own.family for own in recipe.parts], [real_term(own.value) for own in quantities]],
        theme=recipe.parts[-1].family,
        steps=steps_of(runs, runs, recipe),
        solution=_conjunction(quantities),
    )


def steps_of(runs: Sequence[Run], right: Sequence[Run], recipe: Recipe) -> list[Step]:
    """The premises that they cite are those of the `right` runs."""
    givens = [given.constant for own in right for given in own.sheet.givens]
    found = [r.quantity.constant for own in right for move in own.sheet.moves for r in move.results]
    premise_of = {constant: index for index, constant in enumerate([*givens, *found])}
    step_of: dict[str, int] = {}
    steps = []
    for index, places in enumerate(recipe.steps):
        results = [own for part, move in places for own in runs[part].sheet.moves[move].results]
        claimed = [own.quantity for own in results]
        uses = {constant for own in results for constant in own.uses}
        rule, claim = (
            recipe.parts[places[0].part].family if places else "plan",
            _conjunction(claimed),
        )
        if index and not places:
            # The verifier would take the very same claim for a step that is repeated.
            rule, uses = "conclusion", {runs[-1].answer.constant}
            claim = f"(and true {_claim(runs[-1].answer)})"
        own_premises = (uses - step_of.keys()) | {own.constant for own in claimed}
        steps.append(
            Step(
                rule,
                claim,
                uses_premises=sorted(premise_of[constant] for constant in own_premises),
                uses_steps=sorted({step_of[constant] for constant in uses & step_of.keys()}),
                check="exact",
                data=_paragraph(runs, recipe, index, claimed),
            )
        )
        step_of |= {own.constant: index for own in claimed}
    value = runs[-1].answer.value
    steps[-1] = replace(
        steps[-1], answer=f"{Expr(value)}" if isinstance(value, Surd) else str(value)
    )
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


def _conjunction(quantities: Sequence[Quantity]) -> str:
    claims = [*map(_claim, quantities)]
    return f"(and {' '.join(claims)})" if claims[1:] else claims[0] if claims else "true"


def _clause(quantity: Quantity) -> str:
    return f"{quantity.name} is ${quantity}$"


def _lettered(text: Words, recipe: Recipe, part: int) -> str:
    letter = recipe.letters[part - 1] if part else ""
    return str(text).replace(RESULT, letter).replace(CARRIED, letter.lower())


def _sentences(runs: Sequence[Run], recipe: Recipe, part: int) -> list[str]:
    """A part's statement, and then its question."""
    sheet, is_last = runs[part].sheet, part == len(runs) - 1
    question = sheet.question if is_last else f"Let ${recipe.letters[part]}$ be {sheet.asked}."
    return [_lettered(own, recipe, part) for own in (*sheet.statement, question)]


def _prompt(runs: Sequence[Run], recipe: Recipe, parts: Sequence[Sequence[str]]) -> str:
    """Parts are numbered, since two may use the same letter for different things."""
    paragraphs = [
        joined(f"Part {part + 1}:" * (len(runs) > 1), _lettered(own.link, recipe, part), *said)
        for part, (own, said) in enumerate(zip(runs, parts, strict=True))
    ]
    return "\n".join(paragraphs)


def _opening(runs: Sequence[Run], recipe: Recipe, part: int) -> str:
    rng, is_last = Random(recipe.parts[part].seed + 3), part == len(runs) - 1
    goal = runs[part].answer.name if is_last else f"${recipe.letters[part]}$"
    method = _lettered(runs[part].sheet.outline, recipe, part)
    if part:
        lead = f"[In Part {part + 1}, to|Next, to|Now, to|To]"
        lead = "To" if runs[part].link else lead
        return f"{chosen(f'{lead} [find|determine|get]', rng)} {goal}, {method}."
    if is_last:
        return f"{chosen('To [find|determine|determine|compute]', rng)} {goal}, {method}."
    order = listed([f"${letter}$" for letter in recipe.letters])
    overview = (
        f"[We need to|We will|Let's] [find|determine|work out] {order} first, [since|because] the "
        f"[rest of the problem|final question] depends on {'them' if runs[2:] else 'it'}.",
        "[Let's work through|We will solve|We can take] the problem [step by step|one part at a "
        "time].",
        "Each part of the problem uses the result of the one before, so we [take|solve] them in "
        "order.",
    )
    return f"{chosen(rng.choice(overview), rng)} To find {goal}, {method}."


def _paragraph(
    runs: Sequence[Run], recipe: Recipe, index: int, claimed: Sequence[Quantity]
) -> Paragraph:
    places, answer = recipe.steps[index], runs[-1].answer
    closing = (answer.name, f"{answer}") if index == len(recipe.steps) - 1 else None
    if not places:
        opening = "" if index else _opening(runs, recipe, 0)
        claim = _clause(answer) if index else _lettered(runs[0].sheet.outline, recipe, 0)
        return Paragraph(opening=opening, closing=closing, claim=claim)
    part, sheet = places[0].part, runs[places[0].part].sheet
    moves = [sheet.moves[place.move] for place in places]
    sentences = [_lettered(text, recipe, part) for move in moves for text in move.sentences]
    if part < len(runs) - 1 and places[-1].move == len(sheet.moves) - 1:
        lead = chosen("[So|Thus,|Therefore,|Hence,]", Random(recipe.parts[part].seed + 4))
        sentences.append(f"{lead} ${recipe.letters[part]} = {Expr(runs[part].answer.value)}$.")
    opening = _opening(runs, recipe, part) if not places[0].move and (part or not index) else ""
    if part and opening:
        # The carried number comes first, and the plan for this part then takes it up.
        sentences.insert(bool(runs[part].link), opening)
    titles = [_lettered(move.title, recipe, part) for move in moves]
    claim = listed([*map(_clause, claimed)]) or f"we {titles[0][0].lower()}{titles[0][1:]}"
    return Paragraph(
        opening="" if part else opening,
        number=index + bool(recipe.steps[0]),
        title=orders(titles),
        sentences=sentences,
        closing=closing,
        claim=_lettered(claim, recipe, part),
        readings=[(part, *reading) for move in moves for reading in move.readings],
    )
