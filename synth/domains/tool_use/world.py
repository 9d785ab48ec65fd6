"""How a world is described: its records, and what users ask for. docs/agents.md is the guide.

A phrase may list several wordings, separated by " | ". In most, `{}` stands for the value.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

Value = int | str
TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
# The path to the option that was chosen.
OPTION = "option"
_SPOKEN = {"id": "ID", "mb": "in MB"}


@dataclass(frozen=True, eq=False)
class Field:
    """The values that something can have. With `dates`, they count days from today.

    `lookalike` names a further field, which holds another of these values and matters to nothing.
    """

    values: Sequence[Value]
    says: str
    _: KW_ONLY
    lookalike: str | None = None
    dates: bool = False


@dataclass(frozen=True, eq=False)
class Link:
    """A field that holds the id of a record in `table`. Its name ends in `_id`."""

    table: str
    says: str
    _: KW_ONLY
    lookalike: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """A kind of record. Users know one by its first field, in the words of `called`.

    In `ids`, `#` stands for a digit and `?` for a capital letter.
    """

    name: str
    ids: str
    called: str
    fields: Mapping[str, Field | Link]

    @cached_property
    def key(self) -> str:
        return f"{self.name}_id"

    @cached_property
    def label(self) -> str:
        return next(iter(self.fields))

    @cached_property
    def plain(self) -> dict[str, Field]:
        return {name: own for name, own in self.fields.items() if isinstance(own, Field)}

    @cached_property
    def links(self) -> dict[str, Link]:
        return {name: own for name, own in self.fields.items() if isinstance(own, Link)}


@dataclass(frozen=True, eq=False)
class Condition:
    """The field at `path` must pass `test` against a limit, which each episode draws anew.

    The limits are by default the field's values. For a date they count days from today.
    """

    path: str
    test: str
    says: str
    limits: Sequence[Value] = ()


@dataclass(frozen=True, eq=False)
class Amount:
    """A number to work out, such as "price - fee". The system prompt gives its `rule`."""

    name: str
    formula: str
    rule: str = ""
    unit: str = "${}"

    @property
    def operands(self) -> list[str]:
        return self.formula.split()[::2]

    @property
    def signs(self) -> list[str]:
        return self.formula.split()[1::2]


@dataclass(frozen=True, eq=False)
class Choice:
    """A search among records of `table`, and the pick of one by the user's wishes.

    `best` maps a field to the word for its lowest value, or with a leading "-" for its highest.
    """

    table: Table
    _: KW_ONLY
    filters: Sequence[str]
    best: Mapping[str, str]
    wishes: Sequence[Condition] = ()


@dataclass(frozen=True, eq=False)
class Change:
    """A tool that takes a record's id and `arguments`, and stores those and `sets` in the record.

    `does` and `done` name the record as `{it}`, and each argument by the end of its path.
    """

    tool: str
    description: str
    _: KW_ONLY
    does: str
    done: str
    arguments: Sequence[str] = ()
    sets: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Task:
    """What a user may want of one record of the table `about`: a `change`, or an `answer`.

    A path is a field of that record, or goes through links, as "product.category" does. It may
    also name a detail, a setting, the amount, or a field of the chosen `option`.
    """

    about: str
    goal: str
    _: KW_ONLY
    change: Change | None = None
    answer: str | None = None
    # The system prompt states the policy and the settings, and the user the wishes and details.
    policy: Sequence[Condition] = ()
    settings: Mapping[str, Field] = field(default_factory=dict)
    wishes: Sequence[Condition] = ()
    details: Mapping[str, Field] = field(default_factory=dict)
    choice: Choice | None = None
    amount: Amount | None = None

    @cached_property
    def inputs(self) -> list[str]:
        """The paths that the task reads, beyond its conditions."""
        return [
            *(self.choice.filters if self.choice else ()),
            *(self.amount.operands if self.amount else ()),
            *(self.change.arguments if self.change else [self.answer or ""]),
        ]

    @cached_property
    def rules(self) -> list[str | Condition]:
        """What the system prompt states."""
        return [*self.policy, *self.settings]

    def is_stored(self, path: str) -> bool:
        """Whether the path leads to a field of the record, or of one that it links to."""
        own = (*self.details, *self.settings, OPTION, self.amount and self.amount.name)
        return path.partition(".")[0] not in own


@dataclass(frozen=True, eq=False)
class World:
    """`role` opens the system prompt. `account` names the table of users, if they have accounts.

    A record that links to the account is found through it, and any other by a search.
    """

    name: str
    role: str
    _: KW_ONLY
    tables: Sequence[Table]
    tasks: Sequence[Task]
    account: str | None = None

    @cached_property
    def table(self) -> dict[str, Table]:
        return {own.name: own for own in self.tables}

    @cached_property
    def owned(self) -> list[Table]:
        return [t for t in self.tables if any(k.table == self.account for k in t.links.values())]

    def place(self, table: Table, path: str) -> tuple[Table, str]:
        """The table and the field where a path ends."""
        *hops, name = path.split(".")
        for hop in hops:
            table = self.table[table.links[f"{hop}_id"].table]
        return table, name


def last_part(path: str) -> str:
    return path.rpartition(".")[2]


def spoken(name: str) -> str:
    """ "order_id" as "order ID"."""
    return " ".join(_SPOKEN.get(word, word) for word in name.split("_"))
