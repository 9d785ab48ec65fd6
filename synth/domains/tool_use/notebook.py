"""What the agent believes, and the record of each turn: its words, its claim and its premises.

A belief is a value with the term that ought to have that value. A fault changes only the value, so
the turn that states it claims something false. From then on the belief's term is that claim's
constant, and whatever is built on it cites that turn.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from synth.core.errors import Redraw
from synth.domains.tool_use.world import Table, Value
from synth.verifiers.transcripts import NO_SUCH_TOOL, as_name, signature, term_for

# A slot of the phrasings, and its variables.
Remark = dict[str, str]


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
    # The value that it would have had. A guess has none.
    displaced: Any = None

    @property
    def right(self) -> Any:
        return self.displaced if self.astray else self.value

    def mistaken(self, value: Any) -> "Belief":
        return replace(self, value=value, astray=True, displaced=self.right)


def concluded(work_out: Callable[..., Any], term: str, *sources: Belief) -> Belief:
    """It is astray only if a fault changes it, so a harmless slip spoils no later turn."""
    belief = Belief(work_out(*[own.value for own in sources]), term, is_conclusion=True)
    if any(own.astray for own in sources):
        rights = [own.right for own in sources]
        belief.displaced = None if None in rights else work_out(*rights)
        belief.astray = belief.displaced != belief.value
    return belief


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
    """Later turns cite the turn `cited` for its conclusions, as if those were astray."""

    def __init__(self, steps: int, cited: int | None) -> None:
        self._steps, self._cited = steps, cited
        self.turns: list[Turn] = []
        self.turn = Turn()
        self.definitions: dict[str, str] = {}
        # What every turn rests on until the request is settled.
        self.standing: dict[Belief, None] = {}
        # For each table, the last turn before which each id came up.
        self._ids: dict[str, dict[Value, int]] = defaultdict(dict)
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

    def came_up(self, table: str, *ids: Value) -> None:
        self._ids[table] |= dict.fromkeys(ids, self.now)

    def other_ids(self, table: str, id: Value) -> list[Value]:
        """Those that an id could be mixed up with: as new as it is, or like it from earlier."""
        is_new = {own: turn == self.now for own, turn in self._ids[table].items()}
        return [own for own in is_new if own != id and is_new[own] == is_new.get(id)]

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
        self._close(rule, f"reply_{rule}")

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
        self._close(rule, f"{'change' if changes else 'look_up'}_{tool}", stated)
        self.turn.result = result

    def _close(self, rule: str, move: str, arguments: Sequence[tuple[Belief, str]] = ()) -> None:
        turn, now = self.turn, self.now
        if now == self._steps:
            raise Redraw("too_long")
        stated = [*arguments]
        for place, (belief, name) in enumerate(self._said.items()):
            stated.append((belief, f"said{now}_{name}" + f"_{place}" * (name != "answer")))
        for belief, constant in stated:
            self.definitions[constant] = belief.term
            turn.claims.append(f"(= {constant} {term_for(belief.value)})")
        kept = [own for own in stated if self._is_kept(own[0])]
        conditions = []
        for place, ground in enumerate([*self.standing, *self._grounds]):
            if self._is_kept(ground):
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

    def _is_kept(self, belief: Belief) -> bool:
        return belief.astray or (belief.is_conclusion and self.now == self._cited)
