"""A world's tools and their schemas. Their names vary, so only the schemas tell which are right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any, Self

from inflex import Noun

from synth.domains.tool_use.backend import Tool
from synth.domains.tool_use.world import OPTION, Field, Task, World, last_part, spoken

_GETTERS = ("get_{}_details", "get_{}", "lookup_{}", "fetch_{}")
_SEARCHERS = ("search_{}", "find_{}", "query_{}")
_MOST_IN_AN_ENUM = 5


@dataclass(frozen=True)
class Naming:
    get: str
    search: str
    camel_case: bool

    @classmethod
    def drawn(cls, rng: Random, *, camel_case: bool) -> Self:
        return cls(rng.choice(_GETTERS), rng.choice(_SEARCHERS), camel_case)

    def getter(self, table: str) -> str:
        return self.get.format(table)

    def searcher(self, table: str) -> str:
        return self.search.format(plural(table))

    def parameter(self, name: str) -> str:
        return re.sub("_(.)", lambda own: own[1].upper(), name) if self.camel_case else name


@cache
def plural(name: str) -> str:
    return str(Noun(spoken(name)).plural()).replace(" ", "_")


@cache
def toolkit(world: World, naming: Naming) -> tuple[dict[str, Tool], list[dict[str, Any]]]:
    """What each tool does, and the schemas in OpenAI's shape."""
    tools, schemas = dict[str, Tool](), dict[str, dict[str, Any]]()

    def add(
        name: str, kind: str, table: str, about: str, takes: dict[str, Any], **sets: Any
    ) -> None:
        fields = {naming.parameter(own): own for own in takes}
        if kind == "search":
            fields = {"query": next(iter(takes))}
        tools[name] = Tool(kind=kind, table=table, parameters=fields, sets=sets)
        properties = {parameter: takes[field] for parameter, field in fields.items()}
        parameters = {"type": "object", "properties": properties, "required": [*properties]}
        function = {"name": name, "description": about, "parameters": parameters}
        schemas[name] = {"type": "function", "function": function}

    for table in world.tables:
        name, noun = table.name, spoken(table.name)
        add(naming.getter(name), "get", name, f"Get one {noun} by its ID.", {table.key: _TEXT})
        if table not in world.owned and any(task.about == name for task in world.tasks):
            about = f"Search {spoken(plural(name))} by {spoken(table.label)}."
            add(naming.searcher(name), "search", name, about, {table.label: _TEXT})
    for task in world.tasks:
        if choice := task.choice:
            name = choice.table.name
            about = f"List the available {spoken(plural(name))}."
            add(naming.searcher(name), "filter", name, about, _takes(world, task, choice.filters))
        if change := task.change:
            takes = {world.table[task.about].key: _TEXT} | _takes(world, task, change.arguments)
            add(change.tool, "change", task.about, change.description, takes, **change.sets)
    return tools, [schemas[name] for name in sorted(schemas)]


def field_at(world: World, task: Task, path: str) -> Field | None:
    """None for the amount and for an id."""
    if task.is_stored(path):
        table, name = world.place(world.table[task.about], path)
        return table.plain.get(name)
    if task.choice and path.startswith(f"{OPTION}."):
        return task.choice.table.plain.get(last_part(path))
    return task.details.get(path) or task.settings.get(path)


_TEXT = {"type": "string"}


def _takes(world: World, task: Task, paths: Sequence[str]) -> dict[str, Any]:
    def schema(path: str) -> dict[str, Any]:
        if not (field := field_at(world, task, path)):
            return _TEXT if path.endswith("_id") else {"type": "integer"}
        if field.dates:
            return _TEXT | {"format": "date"}
        if isinstance(field.values[0], int):
            return {"type": "integer"}
        return (
            {**_TEXT, "enum": [*field.values]} if len(field.values) <= _MOST_IN_AN_ENUM else _TEXT
        )

    return {last_part(path): schema(path) for path in paths}
