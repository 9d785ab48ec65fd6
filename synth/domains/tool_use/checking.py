"""Faults in a world's description, named before any episode is drawn."""

import re
from collections.abc import Iterable, Sequence
from string import Formatter

from synth.core.errors import InputError
from synth.domains.tool_use.cases import wordings
from synth.domains.tool_use.toolkit import field_at
from synth.domains.tool_use.world import (
    OPERATIONS,
    OPTION,
    TESTS,
    Amount,
    Change,
    Choice,
    Condition,
    Field,
    Link,
    Table,
    Task,
    World,
    last_part,
)

_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
_TIME = re.compile(r"[0-9]{2}:[0-9]{2}")
# The agent's own names for parts of a request.
_RESERVED = ("id", "it", "label", "answer", "reference", "reply", "today", "consent", OPTION)
_FEWEST_LABELS, _FEWEST_RANKS, _FEWEST_ID_SYMBOLS = 5, 4, 3


def checked_worlds(worlds: Sequence[World]) -> list[World]:
    worlds = [worlds] if isinstance(worlds, World) else worlds
    is_listed = isinstance(worlds, Sequence) and all(isinstance(own, World) for own in worlds)
    if not (is_listed and worlds):
        raise InputError(f"ToolUse needs a list of worlds, not {worlds!r:.60}")
    for world in worlds:
        try:
            _require([own.name for own in worlds].count(world.name) == 1, "its name is used twice")
            _check_world(world)
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"the world {world.name}: {error}") from None
    return [*worlds]


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def _check_world(world: World) -> None:
    _require(world.tables and world.tasks, "it needs a table and a task")
    tables = [*world.tables, *[task.choice.table for task in world.tasks if task.choice]]
    _check_names("table", [own.name for own in tables])
    _check_names("tool", [task.change.tool for task in world.tasks if task.change])
    _require(world.account in (None, *world.table), f"its account {world.account!r} is no table")
    for table in tables:
        try:
            _check_table(world, table)
        except ValueError as error:
            raise ValueError(f"table {table.name}: {error}") from None
    for task in world.tasks:
        try:
            _check_task(world, task)
        except ValueError as error:
            raise ValueError(f"task {wordings(task.goal)[0]!r}: {error}") from None


def _check_names(what: str, names: Sequence[str]) -> None:
    for name in names:
        _require(_NAME.fullmatch(name), f"the {what} {name!r} needs a name such as my_name")
        _require(name not in _RESERVED, f"no {what} may be named {name}")
        _require(names.count(name) == 1, f"the name {name} is used for more than one {what}")


def _check_phrase(phrase: str, *names: str) -> None:
    """A number in a phrase would be stated without proof."""
    for wording in wordings(phrase):
        shown = {name for _, name, _, _ in Formatter().parse(wording) if name is not None}
        wanted = " and ".join(f"{{{name}}}" for name in names) or "no {}"
        _require(shown == {*names}, f"{wording!r} must hold {wanted}")
        _require(wording.count("{}") <= 1, f"{wording!r} may hold {{}} only once")
        has_digit = re.search(r"\d", re.sub(r"\{\w*\}", "", wording))
        _require(not has_digit, f"{wording!r} has a digit; make that number a field or a setting")
        _require(not re.search(r"\w\{|\}\w", wording), f"{wording!r} joins a value to a word")


def _check_field(name: str, field: Field) -> None:
    kinds = {*map(type, field.values)}
    is_listed = not isinstance(field.values, str) and len({*field.values}) == len(field.values) > 1
    _require(is_listed, f"{name} needs two or more values, none of them twice")
    _require(kinds in ({int}, {str}), f"the values of {name} must be all whole numbers or all text")
    is_plain = all(own and own == " ".join(own.split()) for own in map(str, field.values))
    _require(is_plain, f"a value of {name} is empty, or has a line break or spare spaces")
    is_numeral = kinds == {str} and any(str(own).isdecimal() for own in field.values)
    _require(not is_numeral, f"{name} has a number as text; give it as a number")
    signs = {own < 0 for own in field.values if isinstance(own, int)}
    if field.dates:
        _require(len(signs) == 1, f"the dates of {name} must be all before today, or none")
    else:
        _require(True not in signs, f"{name} has a value below 0")
    _check_phrase(field.says, "")


def _check_table(world: World, table: Table) -> None:
    _require(len(table.plain) > 1, "it needs two fields that are not links")
    lookalikes = [own.lookalike for own in table.fields.values() if own.lookalike]
    _check_names("field", [table.key, *table.fields, *lookalikes])
    _check_phrase(table.called, "")
    symbols = len(re.findall("[#?]", table.ids))
    is_id = (
        re.fullmatch(r"[A-Za-z?][\w#?-]*", table.ids, re.ASCII) and symbols >= _FEWEST_ID_SYMBOLS
    )
    _require(is_id, f"ids must start with a letter, and have {_FEWEST_ID_SYMBOLS} or more # or ?")
    for name, own in table.fields.items():
        _require(
            name.endswith("_id") == isinstance(own, Link),
            f"{name}: links, and only links, end in _id",
        )
        if isinstance(own, Link):
            _require(table in world.tables, "the options of a choice can have no links")
            _require(own.table in world.table, f"{name} links to {own.table!r}, which is no table")
            _require(world.account != table.name or own.table != table.name, "it links to itself")
            _check_phrase(own.says, "")
        else:
            _check_field(name, own)
    label = table.plain.get(table.label)
    if table in world.tables:
        is_text = label and isinstance(label.values[0], str) and len(label.values) >= _FEWEST_LABELS
        _require(is_text, f"its first field needs {_FEWEST_LABELS} or more values, as text")


def _check_task(world: World, task: Task) -> None:
    is_known = task.about in world.table and task.about != world.account
    _require(is_known, f"{task.about!r} is no table, or is that of the account")
    _require(bool(task.change) != bool(task.answer), "it needs a change or an answer, not both")
    _check_phrase(task.goal, "it")
    own = {**task.details, **task.settings}
    _check_names("detail or setting", [*task.details, *task.settings])
    for name, field in own.items():
        _check_field(name, field)
        _require(name in task.inputs, f"nothing uses {name}")
    for condition in (*task.policy, *task.wishes):
        _require(task.is_stored(condition.path), f"{condition.path} is no field of a record")
        table, name = _place(world, task, condition.path)
        _require(name != table.label, f"no condition can be on {name}, which names the record")
        _check_condition(world, task, condition)
    if task.choice:
        _check_choice(world, task, task.choice)
    if task.amount:
        _check_amount(world, task, task.amount)
    if task.change:
        _check_change(world, task, task.change)
    elif task.amount:
        _require(task.answer == task.amount.name, "its answer must be its amount")
    else:
        _require(task.is_stored(str(task.answer)), "its answer must be a field, or its amount")
        _field(world, task, str(task.answer))


def _place(world: World, task: Task, path: str) -> tuple[Table, str]:
    try:
        return world.place(world.table[task.about], path)
    except KeyError as error:
        raise ValueError(f"the path {path} needs a link named {error}") from None


def _field(world: World, task: Task, path: str) -> Field:
    if task.is_stored(path):
        _place(world, task, path)
    if not (field := field_at(world, task, path)):
        raise ValueError(f"the path {path} leads to no field")
    return field


def _is_ordered(field: Field) -> bool:
    return all(isinstance(own, int) or _TIME.fullmatch(own) for own in field.values)


def _check_condition(world: World, task: Task, condition: Condition) -> None:
    path, field = condition.path, _field(world, task, condition.path)
    _require(condition.test in TESTS, f"the test on {path} must be one of {', '.join(TESTS)}")
    _require(condition.test in ("==", "!=") or _is_ordered(field), f"{path} has no order")
    _require(condition.limits or not field.dates, f"the condition on {path} needs limits, in days")
    kinds = {*map(type, (*condition.limits, *field.values))}
    _require(len(kinds) == 1, f"the limits of {path} are not of the kind of its values")
    _check_phrase(condition.says, "")


def _check_choice(world: World, task: Task, choice: Choice) -> None:
    fields = choice.table.plain
    _require(
        task.change and choice.filters and choice.best, "a choice needs filters, best and a change"
    )
    _check_paths(world, task, choice.filters)
    for name in map(last_part, choice.filters):
        _require(name in fields, f"the filter {name} is no field of {choice.table.name}")
    for name in (own.lstrip("-") for own in choice.best):
        is_rank = (
            name in fields
            and _is_ordered(fields[name])
            and len(fields[name].values) >= _FEWEST_RANKS
        )
        _require(
            is_rank, f"best needs a field of {_FEWEST_RANKS} or more numbers or times, not {name}"
        )
        _require(
            name not in map(last_part, choice.filters), f"{name} is a filter, so cannot be best"
        )
    for wish in choice.wishes:
        is_own = wish.path.startswith(f"{OPTION}.") and not _field(world, task, wish.path).dates
        _require(is_own, "a wish of a choice needs a path such as option.price, and no date")
        _check_condition(world, task, wish)


def _check_amount(world: World, task: Task, amount: Amount) -> None:
    _check_names("amount", [amount.name])
    signs = amount.signs
    is_sum = signs and len(signs) + 1 == len(amount.operands) and {*signs} <= {*OPERATIONS}
    cause = 'must be like "a * b - c", with spaces, and with * only as its first sign'
    _require(is_sum and "*" not in signs[1:], f"the formula {amount.formula!r} {cause}")
    for path in amount.operands:
        field = _field(world, task, path)
        _require(isinstance(field.values[0], int) and not field.dates, f"{path} is no number")
    _check_phrase(amount.unit, "")
    _require(amount.rule or not task.change, "the amount of a change needs a rule")


def _check_change(world: World, task: Task, change: Change) -> None:
    table = world.table[task.about]
    own = (task.amount and task.amount.name, task.choice and f"{OPTION}.{task.choice.table.key}")
    _check_paths(world, task, [path for path in change.arguments if path not in own])
    names = [*map(last_part, change.arguments)]
    _check_names("argument", [table.key, *names])
    _require(table.label not in (*names, *change.sets), f"it cannot change {table.label}")
    _require(not {*names} & {*change.sets}, "it sets a field that is also an argument")
    for phrase in (change.does, change.done):
        _check_phrase(phrase, "it", *names)


def _check_paths(world: World, task: Task, paths: Iterable[str]) -> None:
    for path in paths:
        _field(world, task, path)
