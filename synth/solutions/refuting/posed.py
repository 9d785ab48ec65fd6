"""Problems that are a formula and an instruction. Only their steps can be wholly proved.

A step is proved if every formula in it is true and belongs to the problem, and its words only
announce work. True arithmetic on numbers from elsewhere proves nothing.
"""

import re
from collections.abc import Iterator

from synth.formulas.comparing import same
from synth.formulas.tree import Relation, Symbol, letters
from synth.solutions.refuting.claims import Claim
from synth.solutions.refuting.goals import Equation, Expression, Goal, Refuted, Unproved
from synth.solutions.refuting.passages import PROBLEM, Chain, Passage, bare, words
from synth.solutions.refuting.stance import is_in_a_trial, is_mentioned, is_tried
from synth.solutions.refuting.wording import PROCEDURE

_INSTRUCTION = """
    a an and answer as calculate common completely compute decimal determine equal equation evaluate
    expand express expression find following for form fraction if in inequality is lowest of please
    satisfies simplest simplified simplify solution solve such terms that the to value what your
"""
_ASKS = frozenset(_INSTRUCTION.split())
_NUMBERING = re.compile(r"(?m)^\W*(?:[Ss]tep )?[0-9]{1,2}[.):](?![0-9])|[Ss]tep [0-9]{1,2}\b")
_ARROWS = re.compile(r"\\(?:implies|iff|therefore|\w*[Rr]ightarrow)|[⇒→]")
_PROSE = re.compile(r"""(?:[A-Za-z]{2,}+|[aI]\b|['’](?:s|ll)\b|[-\s.,:;"“”()#*?])*+""")
# What follows these words is put forward as the whole problem, or as its answer.
_IS_ANSWER = re.compile(r"(?i)(?:(?:answer|solution|final result)(?: is)?|####)[\s:\"“]*\Z")
_IS_WHOLE = re.compile(
    rf"{_IS_ANSWER.pattern}|(?:final (?:equation|expression)(?: is)?"
    r"|(?:equation|expression) (?:can be|is) (?:re)?written as)[\s:\"“]*\Z"
)
# A formula after these words is given as a value.
_GIVES = (
    r"(?:(?:which|that|this|and|we|to|will|can) )*"
    r"(?:is|are|be|becomes?|gives?|giving|gets?|getting|yield\w*|obtain|equals?|leaves|have"
    r"|(?:simplifies|reduces|evaluates|equal|leads) to|results in)(?: us)?[ :]*\Z"
)
_GIVES_A_VALUE = re.compile(rf"(?i)\b{_GIVES}")
_GIVES_ITS_VALUE = re.compile(rf"(?i),? ?{_GIVES}")
# Plain words that still say something, and may be false.
_TAKES_SIDES = re.compile(
    r"(?i)\b(?:add|subtract)\w* first|\b(?:add|subtract)[^.:]* (?:from|to) the (?:left|right)"
)
_BOXED = re.compile(r"\\boxed\{\s*\Z")


def posed_claims(passage: Passage) -> Iterator[tuple[bool, list[Claim]]]:
    """For each step that is proved, all its claims. It ends with the first step that is refuted."""
    if not (goal := _goal(passage)):
        return
    for step in range(len(passage.steps)):
        chains = [own for own in passage.chains if passage.step_at(own.end - 1) == step]
        chains = [own for own in chains if not _is_numbering(passage, own)]
        prose = _prose(passage, step, chains)
        is_plain = _is_plain(prose, PROCEDURE)
        try:
            claims = _claims(passage, goal, step, chains, is_plain=is_plain)
        except Refuted as refutation:
            yield False, [refutation.claim]
            return
        if claims and is_plain and not _TAKES_SIDES.search(prose):
            yield True, claims


def _claims(
    passage: Passage, goal: Goal, step: int, chains: list[Chain], *, is_plain: bool
) -> list[Claim]:
    """Empty unless all of them hold. Definitions come first, as "where A = 2" follows a use."""
    goal.step, claims, is_proved = step, list[Claim](), True
    for chain in chains if is_plain else ():
        goal.define(chain)
    for chain in sorted(chains, key=lambda own: not own.signs):
        before = passage.text[max(chain.start - 60, 0) : chain.start]
        is_last_box = _BOXED.search(before) and "boxed" not in passage.text[chain.end :]
        is_whole = bool(
            _IS_WHOLE.search(bare(before)) or (is_last_box and step == len(passage.steps) - 1)
        )
        is_trial = is_tried(passage, chain) and not any(
            own in goal.definitions.values() for own in chain.links
        )
        if is_mentioned(passage, chain) or is_trial or is_in_a_trial(passage, chain):
            goal.is_supposing = True
        try:
            claims += goal.check(chain, bare(passage.before(chain.start)), is_whole=is_whole)
        except Unproved:
            is_proved = False
        except Refuted:
            is_answer = is_whole and not is_mentioned(passage, chain)
            if is_plain and (is_answer or not goal.is_supposing):
                raise
            is_proved = False
        if is_whole:
            is_final = is_last_box or _IS_ANSWER.search(bare(before))
            is_proved &= not is_final or goal.is_finished(chain)
        elif not chain.signs:
            is_proved &= _is_rightly_given(passage, goal, chain)
    return claims if is_proved else []


def _is_rightly_given(passage: Passage, goal: Goal, chain: Chain) -> bool:
    """In "3 - 8 is 5" or "so the result is 5", words stand for the sign."""
    if not _GIVES_A_VALUE.search(bare(passage.before(chain.start))):
        return True
    earlier = [own for own in passage.chains if own.end <= chain.start][-1]
    if _GIVES_ITS_VALUE.fullmatch(bare(passage.text[earlier.end : chain.start])):
        return bool(same(earlier.sides[-1], chain.sides[0]))
    return isinstance(goal, Expression) and bool(same(goal.problem, chain.sides[0]))


def _goal(passage: Passage) -> Goal | None:
    chains = [own for own in passage.chains if passage.step_at(own.start) == PROBLEM]
    main = [own for own in chains if own.signs or not isinstance(own.sides[0], Symbol)]
    prose = re.sub(r"=\s*\??\s*\Z", "", _prose(passage, PROBLEM, chains))
    if len(main) != 1 or main[0].modulus or not _is_plain(prose, _ASKS):
        return None
    (sides, signs, *_), names = main[0], letters(*[own.sides[0] for own in chains], *main[0].sides)
    if not {"i", "e", "π", "∞"}.isdisjoint(names):
        return None
    if not signs:
        return Expression(passage, sides[0])
    return Equation(passage, Relation(signs, sides)) if len(signs) == len(names) == 1 else None


def _is_numbering(passage: Passage, chain: Chain) -> bool:
    start, end = passage.bounds(passage.step_at(chain.start))
    marks = _NUMBERING.finditer(passage.text[start:end])
    return any(
        own.start() <= chain.start - start and chain.end - start <= own.end() for own in marks
    )


def _prose(passage: Passage, step: int, chains: list[Chain]) -> str:
    """What is left of a step without its formulas."""
    start, end = passage.bounds(step)
    spans = [(own.cases.span if own.cases else None) or (own.start, own.end) for own in chains]
    edges = [start, *[max(edge, start) for span in dict.fromkeys(spans) for edge in span], end]
    pieces = [passage.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
    # Words may stand within a chain too.
    inner = [
        word
        for a, b in spans
        for word in words(passage.text[max(a, start) : b])
        if word != "or" and len(word) > 3
    ]
    return " ".join(
        (bare(_ARROWS.sub(" ", _NUMBERING.sub(" ", " , ".join(pieces)))), *inner)
    ).removesuffix(" ,")


def _is_plain(prose: str, vocabulary: frozenset[str]) -> bool:
    return bool(_PROSE.fullmatch(prose)) and vocabulary.issuperset(words(prose))
