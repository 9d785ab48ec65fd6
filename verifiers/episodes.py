"""The text check `episode`: premises are what an agent had been shown, and claims what it did.

Each premise defines one new constant from earlier ones, so no premise can bear on a turn that came
before it. Those that quote the episode are compared with it. The others apply the rules.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from synth.verifiers.formal import Evidence, Formal, Rejected, conjuncts
from synth.verifiers.transcripts import (
    CONSTANT,
    NO_SUCH_TOOL,
    TEXT_CONSTANT,
    Turn,
    as_name,
    background,
    constants_in,
    leaves,
    parsed,
    read_prompt,
    read_turn,
    shows,
    signature,
    stray_value,
    term_for,
)

_DEFINITION = re.compile(rf"\(= ({CONSTANT.pattern}) (.*)\)")
_NAME = re.compile(r"(?<![\w(.])[A-Za-z_]\w*")


def check_premises(chain: Evidence) -> None:
    formal, turns = chain.formal, [*map(read_turn, chain.completions)]
    if [*formal.background] != background([*formal.premises, *formal.claims]):
        raise Rejected("text", "the background does more or less than tell the texts apart")
    defined: set[str] = set()
    for index, premise in enumerate(formal.premises):
        found = _DEFINITION.fullmatch(premise)
        if not found or found[1] in defined or int(found[3]) >= len(turns):
            raise Rejected("text", f"premise {index} does not define a new constant of a turn")
        constant, kind, turn, name, term = found.groups()
        if not all(_is_at_hand(own, defined, int(turn)) for own in _NAME.findall(term)):
            raise Rejected("text", f"premise {index} rests on what was not known by its turn")
        if not _is_as_shown(kind, name, term, turns, int(turn), chain.prompt):
            raise Rejected("text", f"premise {index}, on {constant}, is not what the episode shows")
        defined.add(constant)


def check_turn(chain: Evidence, step: int) -> None:
    """The claim must hold the whole call, each value that the turn states, and nothing else."""
    formal, turn = chain.formal, read_turn(chain.completions[step])
    if formal.checks[step] != "follows":
        raise Rejected("text", f"step {step} is not held to the check follows")
    if any(made > step for term in formal.cited(step) for _, _, made in constants_in(term)):
        raise Rejected("text", f"step {step} cites what came after it")
    parts = {*conjuncts(formal.claims[step])}
    for wordings in _call_claims(turn, step):
        if parts.isdisjoint(wordings):
            raise Rejected("text", f"step {step} makes another call than it claims")
        parts -= wordings
    values = [*map(term_for, turn.arguments.values())]
    for part in sorted(parts):
        if (said := _DEFINITION.fullmatch(part)) and (said[2], said[3]) == ("said", str(step)):
            if not shows(turn.text, said[5]):
                raise Rejected("text", f"step {step} does not show the value of {said[1]}")
            values.append(said[5])
        elif not re.fullmatch(rf"found{step}_\w+|may{step}_reply_\w+", part):
            raise Rejected("text", f"step {step} claims {part[:60]}, which it does not do")
    if turn.tool is None and not any(part.startswith("may") for part in parts):
        raise Rejected("text", f"step {step} does not claim that its reply is allowed")
    if stray := stray_value(turn.text, values):
        raise Rejected("text", f"step {step} states {stray[:40]}, which it does not claim")


def check_outcome(chain: Evidence) -> None:
    """An episode's answer lists the changes that went through, and the answers that it gave."""
    listed = parsed(chain.answer or "")
    if not isinstance(listed, list) or [*map(_comparable, listed)] != [*_outcome(chain)]:
        raise Rejected("answer", "the answer is not what the episode changed and answered")


def check_same_past(correct: Evidence, corrupted: Evidence, error: int) -> None:
    """Twins part at the error, and see different things from then on. Up to it, all is shared."""
    right, wrong = (read_turn(own.completions[error]) for own in (correct, corrupted))
    if (right.told, right.result) != (wrong.told, wrong.result):
        raise Rejected("prefix", f"the chains were shown different things before step {error}")
    ours, theirs = (_shown_until(error, own.formal) for own in (correct, corrupted))
    differs = any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys())
    if differs or any(correct.formal.cited(i) != corrupted.formal.cited(i) for i in range(error)):
        raise Rejected("prefix", f"the chains' premises differ before the error at step {error}")


def _shown_until(step: int, formal: Formal) -> dict[str, str]:
    found = filter(None, map(_DEFINITION.fullmatch, formal.premises))
    return {own[1]: own[5] for own in found if own[2] in ("told", "read") and int(own[3]) <= step}


def _is_at_hand(name: str, defined: set[str], turn: int) -> bool:
    if not (found := CONSTANT.fullmatch(name)):
        return name in ("true", "false") or bool(TEXT_CONSTANT.fullmatch(name))
    return int(found[2]) <= turn and (name in defined or found[1] == "unseen")


def _is_as_shown(
    kind: str, name: str, term: str, turns: Sequence[Turn], step: int, prompt: str
) -> bool:
    turn, (opening, signatures) = turns[step], read_prompt(prompt)
    match kind:
        case "told":
            return shows(turn.told if step else opening, term)
        case "seen":
            return (name, term) in _seen_in(turn.result or "")
        case "failed":
            return turn.result is not None and term == str(turn.failed).lower()
        case "schema":
            return term == signatures.get(name, NO_SUCH_TOOL)
    return kind != "unseen"


@lru_cache(maxsize=32)
def _seen_in(result: str) -> set[tuple[str, str]]:
    return {*leaves(parsed(result))}


def _call_claims(turn: Turn, step: int) -> Iterator[set[str]]:
    """For each part of a call, the ways to claim it."""
    if turn.tool is not None:
        tool = as_name(turn.tool)
        yield {f"may{step}_look_up_{tool}", f"may{step}_change_{tool}"}
        yield {f"(= schema{step}_{tool} {signature(turn.arguments)})"}
    for key, value in turn.arguments.items():
        name, term = as_name(key), term_for(value)
        yield {f"(= arg{step}_{name} {term})", f"known{step}_{name}_{as_name(term)}"}


def _outcome(chain: Evidence) -> Iterator[Any]:
    turns = [*map(read_turn, chain.completions)]
    for step, (turn, claim) in enumerate(zip(turns, chain.formal.claims, strict=True)):
        has_failed = step + 1 == len(turns) or turns[step + 1].failed
        for part in conjuncts(claim):
            if part.startswith(f"may{step}_change_") and not has_failed:
                yield {turn.tool: turn.arguments}
            elif part.startswith(f"(= said{step}_answer "):
                yield part.split(maxsplit=2)[2][:-1]


def _comparable(entry: Any) -> Any:
    return term_for(entry) if type(entry) in (int, str) else entry
