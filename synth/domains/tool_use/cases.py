"""One episode's world, drawn from a seed: records, the policy's numbers, requests and outages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from random import Random
from typing import Any, NamedTuple

from synth.domains.tool_use import backend
from synth.domains.tool_use.backend import State
from synth.domains.tool_use.toolkit import Naming, field_at, toolkit
from synth.domains.tool_use.world import TESTS, Choice, Condition, Field, Table, Task, Value, World

Stored = dict[str, Any]

_DAYS = range(date(2024, 1, 1).toordinal(), date(2026, 12, 31).toordinal())
_SYMBOLS = {"#": "0123456789", "?": "ABCDEFGHJKLMNPQRSTUVWXYZ"}
_OUTAGES = (backend.BAD_REQUEST, backend.NOT_FOUND, backend.UNAVAILABLE, backend.RATE_LIMITED)
_OUTAGE_WEIGHTS = (7, 6, 3, 2)
_OUTAGE_RATE, _LASTING_OUTAGE_RATE = 0.2, 0.4
_FEWEST_RECORDS = 3
_STEPS_A_REQUEST = 4
# Left to chance, most requests would break one of their conditions, and few would get far.
_HELPED_TO_PASS = 0.7
# A task with a choice takes more steps, so fewer of them fit an episode.
_CHOICE_WEIGHT = 3
# Most real calls come without a word. A terse agent makes such calls where they can go wrong.
_TERSE_SHARE = 0.5


class Stated(NamedTuple):
    """A value, and the phrase that states it throughout the episode."""

    value: Value
    phrase: str


@dataclass(frozen=True)
class Request:
    task: Task
    target: str
    # The user's details by their names, and limits by their conditions.
    stated: dict[str | Condition, Stated] = field(default_factory=dict)
    best: str = ""


class Case:
    """Both twins run on one case. What it makes on demand depends only on its seed."""

    def __init__(self, world: World, steps: int, distractors: int, seed: int) -> None:
        self.world, self.steps, self.seed, rng = world, steps, seed, Random(seed)
        self.today = rng.choice(_DAYS)
        self.naming = Naming.drawn(rng, camel_case=rng.random() < 0.35)
        self.is_terse = rng.random() < _TERSE_SHARE
        self.retries = rng.choice((0, 1, 1, 1, 2, 2))
        self.needs_consent = any(task.change for task in world.tasks) and rng.random() < 0.6
        self.rules: dict[tuple[Task, str | Condition], Stated] = {
            (task, own): self._stated(task, own, rng) for task in world.tasks for own in task.rules
        }
        weights = [_CHOICE_WEIGHT if own.choice else 1 for own in world.tasks]
        tasks = rng.choices(world.tasks, weights, k=steps // _STEPS_A_REQUEST + 1)
        self.records = self._records(tasks, distractors, rng)
        tools = toolkit(world, self.naming)[0]
        self.state = State(
            tools=tools, records=self.records, unlisted=[], outages=self._outages(rng)
        )
        free = {name: rng.sample([*own], len(own)) for name, own in self.records.items()}
        self.requests = [self._request(t, free[t.about].pop(), rng) for t in tasks if free[t.about]]
        for table in world.tables:
            for record in self.records[table.name].values():
                self._add_lookalikes(table, record, rng)
        self._searched: set[str] = set()

    def values(self, field: Field) -> Sequence[Value]:
        return _dates(field, self.today) if field.dates else field.values

    def days_to(self, day: str) -> int:
        return abs(date.fromisoformat(day).toordinal() - self.today)

    def passes(self, condition: Condition, field: Field, value: Any, limit: Value) -> bool:
        return TESTS[condition.test](self.days_to(value) if field.dates else value, limit)

    def limits(self, task: Task, condition: Condition) -> Sequence[Value]:
        if condition.limits:
            return condition.limits
        field = field_at(self.world, task, condition.path)
        assert field
        return field.values

    def add_stranger(self, table: Table, id: str) -> None:
        """Someone else's record, for an id that the agent gets wrong or makes up."""
        if id not in self.records[table.name]:
            rng, ours = Random(f"{self.seed} {id}"), self.records[table.name].values()
            labels = [*table.plain[table.label].values]
            rng.shuffle(labels)
            label = min(labels, key=[own[table.label] for own in ours].count)
            self.records[table.name][id] = self._record(table, id, self.ids, rng) | {
                table.label: label
            }
            self._add_lookalikes(table, self.records[table.name][id], rng)
            self.state["unlisted"].append(id)

    def stock(self, choice: Choice, filters: Stored) -> None:
        """Whatever is searched for has options, so an empty list gives no wrong search away."""
        if (key := f"{self.seed} {choice.table.name} {filters}") in self._searched:
            return
        self._searched.add(key)
        rng, table = Random(key), choice.table
        ids = _new_ids(table, rng.randint(3, 4), rng, self.records.setdefault(table.name, {}))
        options = [self._record(table, id, {}, rng) | filters for id in ids]
        # With a tie there would be two right picks.
        for name in dict.fromkeys(own.lstrip("-") for own in choice.best):
            values = rng.sample(self.values(table.plain[name]), len(options))
            for option, value in zip(options, values, strict=True):
                option[name] = value
        self.records[table.name].update(zip(ids, options, strict=True))

    def _stated(self, task: Task, what: str | Condition, rng: Random) -> Stated:
        if isinstance(what, Condition):
            return Stated(rng.choice(self.limits(task, what)), one_of(what.says, rng))
        field = task.settings.get(what) or task.details[what]
        return Stated(rng.choice(self.values(field)), one_of(field.says, rng))

    def _records(self, tasks: Sequence[Task], spare: int, rng: Random) -> dict[str, Stored]:
        world, records = self.world, dict[str, Stored]()
        self.ids: dict[str, list[str]] = {}
        for table in world.tables:
            count = max(_FEWEST_RECORDS, sum(task.about == table.name for task in tasks) + spare)
            count = min(count, len(table.plain[table.label].values) - 1)
            self.ids[table.name] = _new_ids(table, 1 if table.name == world.account else count, rng)
        for table in world.tables:
            ids = self.ids[table.name]
            labels = rng.sample(table.plain[table.label].values, len(ids))
            records[table.name] = {
                id: self._record(table, id, self.ids, rng) | {table.label: label}
                for id, label in zip(ids, labels, strict=True)
            }
        for account in records.get(world.account or "", {}).values():
            account |= {f"{table.key}s": self.ids[table.name] for table in world.owned}
        return records

    def _record(self, table: Table, id: str, ids: dict[str, list[str]], rng: Random) -> Stored:
        record: Stored = {table.key: id}
        for name, own in table.fields.items():
            if isinstance(own, Field):
                values = self.values(own)
            else:
                values = [other for other in ids[own.table] if other != id]
            record[name] = values[int(rng.random() * len(values))]
        return record

    def _add_lookalikes(self, table: Table, record: Stored, rng: Random) -> None:
        for name, own in table.fields.items():
            if own.lookalike:
                values = self.values(own) if isinstance(own, Field) else self.ids[own.table]
                place = int(rng.random() * len(values))
                record[own.lookalike] = values[place - (values[place] == record[name])]

    def _request(self, task: Task, target: str, rng: Random) -> Request:
        choice, wishes = task.choice, [own for own in task.wishes if rng.random() < 0.5]
        asked: list[str | Condition] = [*task.details, *wishes]
        if choice and choice.wishes:
            asked += rng.sample(choice.wishes, rng.randint(1, min(2, len(choice.wishes))))
        stated = {own: self._stated(task, own, rng) for own in asked}
        for condition in (*task.policy, *wishes):
            limit = stated.get(condition) or self.rules[task, condition]
            if rng.random() < _HELPED_TO_PASS:
                self._help_to_pass(task, target, condition, limit.value, rng)
        return Request(task, target, stated, rng.choice([*choice.best]) if choice else "")

    def _help_to_pass(
        self, task: Task, id: str, condition: Condition, limit: Value, rng: Random
    ) -> None:
        *hops, name = condition.path.split(".")
        table = self.world.table[task.about]
        for hop in hops:
            id = self.records[table.name][id][f"{hop}_id"]
            table = self.world.table[table.links[f"{hop}_id"].table]
        record, field = self.records[table.name][id], table.plain[name]
        for _ in range(8):
            if self.passes(condition, field, record[name], limit):
                return
            record[name] = rng.choice(self.values(field))

    def _outages(self, rng: Random) -> dict[str, str]:
        outages: dict[str, str] = {}
        for turn in range(self.steps):
            before = outages.get(str(turn - 1))
            if rng.random() < (_LASTING_OUTAGE_RATE if before else _OUTAGE_RATE):
                outages[str(turn)] = before or rng.choices(_OUTAGES, _OUTAGE_WEIGHTS)[0]
        return outages


@cache
def wordings(phrase: str) -> list[str]:
    return phrase.split(" | ")


def one_of(phrase: str, rng: Random) -> str:
    own = wordings(phrase)
    return own[int(rng.random() * len(own))]


def new_id(table: Table, rng: Random) -> str:
    symbols = [_SYMBOLS.get(own, own) for own in table.ids]
    return "".join([own[int(rng.random() * len(own))] for own in symbols])


def mistyped(table: Table, id: str, rng: Random) -> str:
    """With one character changed."""
    place = rng.choice([place for place, own in enumerate(table.ids) if own in _SYMBOLS])
    return (
        id[:place] + rng.choice(_SYMBOLS[table.ids[place]].replace(id[place], "")) + id[place + 1 :]
    )


def _new_ids(table: Table, count: int, rng: Random, taken: Stored | None = None) -> list[str]:
    ids: list[str] = []
    while len(ids) < count:
        if (id := new_id(table, rng)) not in ids and id not in (taken or ()):
            ids.append(id)
    return ids


@cache
def _day(ordinal: int) -> str:
    return date.fromordinal(ordinal).isoformat()


@lru_cache(maxsize=64)
def _dates(field: Field, today: int) -> list[str]:
    return [_day(today + int(days)) for days in field.values]
