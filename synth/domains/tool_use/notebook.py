"""What the agent believes, and the record of each turn: its words, its claim and its premises.

A belief is a value with the term that ought to have that value. A fault changes only the value, so
the turn that states it claims something false. From then on the belief's term is that claim's
constant, and whatever is built on it cites that turn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from synth.core.errors import Redraw
from synth.domains.tool_use.world import Table, Value
from synth.verifiers.transcripts import NO_SUCH_TOOL, as_name, signature, term_for

# A slot of the phrasings, and its variables.
Remark = dict[str, str]
# The moves that a conclusion is drawn for. After any other, it is drawn again from its sources.
_COMMITTING = ("propose", "change", "search")


@dataclass(eq=False)
class Belief:
    value: Any
    term: str
    # What the value could be mistaken for.
    others: Sequence[Value] = ()
    # The phrase that the system prompt or the user stated it in.
    phrase: str = ""
    # For an argument that the agent may choose, the terms that it may choose from.
    among: Sequence[str] = ()
    is_conclusion: bool = False
    # The value comes of a fault, and no turn has stated it yet.
    astray: bool = False

    def mistaken(self, value: Any) -> "Belief":
        return replace(self, value=value, astray=True)


def concluded(value: Any, term: str, *sources: Belief) -> Belief:
    return Belief(value, term, is_conclusion=True, astray=any(own.astray for own in sources))


@dataclass(eq=False)
class Record:
    """A record as the agent saw it. Its constants are `kind`, `turn`, `prefix` and a field."""

    table: Table
    values: Mapping[str, Any]
    kind: str
    turn: int
    prefix: str = ""
    # Why the agent takes it for the record that it needs.
    grounds: Sequence[Belief] = ()
    # What a change has overwritten.
    earlier: Mapping[str, Value] = field(default_factory=dict)
    # For a record that it never looked up, the id that it would have used.
    id: Belief | None = None


@dataclass
class Turn:
    # What came in before it: the user's words, or the result of the last call.
    heard: list[Remark] = field(default_factory=list)
    result: Any = None
    remarks: list[Remark] = field(default_factory=list)
    # The constant and the new phrase of each rule or wish that it quotes, for mirrors.
    recalled: list[tuple[str, Value, str]] = field(default_factory=list)
    rule: str = ""
    tool: str | None = None
    arguments: dict[str, Value] = field(default_factory=dict)
    claims: list[str] = field(default_factory=list)


class Notebook:
    def __init__(self, steps: int) -> None:
        self._steps = steps
        self.turns: list[Turn] = []
        self.turn = Turn()
        self.definitions: dict[str, str] = {}
        # What every turn rests on until the request is settled.
        self.standing: dict[Belief, None] = {}
        self._grounds: list[Belief] = []
        self._said: dict[Belief, str] = {}

    @property
    def now(self) -> int:
        return len(self.turns)

    def given(self, kind: str, name: str, value: Any, turn: int | None = None) -> Belief:
        """A premise that quotes the episode."""
        constant = f"{kind}{self.now if turn is None else turn}_{name}"
        if kind != "unseen":
            is_truth = isinstance(value, bool)
            self.definitions[constant] = str(value).lower() if is_truth else term_for(value)
        return Belief(value, constant, astray=kind == "unseen")

    def read(self, record: Record, name: str) -> Belief:
        self.standing.update(dict.fromkeys(record.grounds))
        if record.id and name == record.table.key:
            return record.id
        return self.given(record.kind, record.prefix + name, record.values[name], record.turn)

    def quote(self, name: str, belief: Belief) -> str:
        """The value as text, which the turn must then show."""
        self._said.setdefault(belief, name)
        return str(belief.value)

    def recall(self, name: str, belief: Belief) -> str:
        """The rule or wish that a belief came from, in its own words."""
        clause = belief.phrase.format(self.quote(name, belief))
        self.turn.recalled.append((belief.term, belief.value, clause))
        return clause

    def remark(self, slot: str, **values: str) -> None:
        self.turn.remarks.append({"slot": slot, **values})

    def rely(self, belief: Belief, *, from_now_on: bool = False) -> None:
        """The turn is right only if the belief's term has the truth value that is believed."""
        if not belief.value:
            belief = replace(belief, value=True, term=f"(not {belief.term})")
        if from_now_on:
            self.standing[belief] = None
        else:
            self._grounds.append(belief)

    def reply(self, rule: str) -> None:
        self._close(rule, f"reply_{rule}", rule in _COMMITTING)

    def call(
        self,
        rule: str,
        tool: str,
        arguments: Mapping[str, Belief],
        takes: Mapping[str, str] | None,
        result: Any,
        *,
        changes: bool,
    ) -> None:
        """`takes` has the tool's parameters, and is None if there is no such tool."""
        turn, now = self.turn, self.now
        turn.tool, turn.arguments = tool, {name: own.value for name, own in arguments.items()}
        schema = f"schema{now}_{tool}"
        self.definitions[schema] = NO_SUCH_TOOL if takes is None else signature(takes)
        turn.claims.append(f"(= {schema} {signature(arguments)})")
        stated = []
        for name, belief in arguments.items():
            if belief.among:
                value = term_for(belief.value)
                among = " ".join(f"(= {value} {own})" for own in belief.among)
                turn.claims.append(constant := f"known{now}_{name}_{as_name(value)}")
                self.definitions[constant] = f"(or false {among})"
            else:
                stated.append((belief, f"arg{now}_{name}"))
        commits = rule in _COMMITTING and not isinstance(result, str)
        self._close(rule, f"{'change' if changes else 'look_up'}_{tool}", commits, stated)
        self.turn.result = result

    def _close(
        self, rule: str, move: str, commits: bool, arguments: Sequence[tuple[Belief, str]] = ()
    ) -> None:
        turn, now = self.turn, self.now
        if now == self._steps:
            raise Redraw("too_long")
        stated = [*arguments]
        for place, (belief, name) in enumerate(self._said.items()):
            stated.append((belief, f"said{now}_{name}" + f"_{place}" * (name != "answer")))
        for belief, constant in stated:
            self.definitions[constant] = belief.term
            turn.claims.append(f"(= {constant} {term_for(belief.value)})")
        kept = [own for own in stated if own[0].astray or (commits and own[0].is_conclusion)]
        conditions = []
        for place, ground in enumerate([*self.standing, *self._grounds]):
            if ground.astray or (commits and ground.is_conclusion):
                kept.append((ground, constant := f"found{now}_{place}"))
                self.definitions[constant] = ground.term
                turn.claims.append(constant)
            else:
                conditions.append(ground.term)
        self.definitions[f"may{now}_{move}"] = f"(and true {' '.join(conditions) or 'true'})"
        turn.claims.append(f"may{now}_{move}")
        for belief, constant in kept:
            belief.term, belief.astray, belief.is_conclusion = constant, False, False
        turn.rule = rule
        self.turns.append(turn)
        self.turn, self._grounds, self._said = Turn(), [], {}
