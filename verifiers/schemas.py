"""Whether a call's arguments surely break a JSON schema. Schemas come from users' files."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice
from typing import Annotated, Any

import pydantic_core
from jsonschema import Draft202012Validator, ValidationError, validators
from pydantic import StringConstraints, TypeAdapter
from referencing import Registry

_MOST_VALUES, _MOST_REFERENCES = 2000, 1000
# For these the library runs patterns, follows references or changes its rules out of our sight.
_UNBOUNDED = {"patternProperties", "unevaluatedProperties", "unevaluatedItems"}
_UNBOUNDED |= {"$schema", "$dynamicRef", "$recursiveRef"}
_CALLED_OPTIONAL = re.compile(r"\boptional\b|\bdefaults?(:| to\b| is\b)|\bby default\b", re.I)
_PLURAL = re.compile(r"(_?list|_?array|s)$", re.I)


class _Unsure(Exception):
    """The schema is unclear, or cannot be checked with bounded work."""


def breach(arguments: Any, schema: Any) -> str | None:
    """What is wrong with the arguments. None if nothing is, or if that cannot be told."""
    if not isinstance(schema, dict):
        return None
    with suppress(Exception):  # A faulty schema makes the library raise errors of every kind.
        _objects(arguments)
        validator = _validator(schema)
        # Models, and Parquet files, write null for an argument that is left out.
        if _first_error(validator, arguments):
            return _first_error(validator, without_nulls(arguments))
    return None


def without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: without_nulls(own) for name, own in value.items() if own is not None}
    return [*map(without_nulls, value)] if isinstance(value, list) else value


def _first_error(validator: Any, arguments: Any) -> str | None:
    for error in validator.iter_errors(arguments):
        is_nullable = isinstance(error.schema, dict) and error.schema.get("nullable")
        if not (is_nullable and error.instance is None):
            return f"{error.json_path}: {error.message:.200}"
    return None


def _validator(schema: dict[str, Any]) -> Any:
    draft: Any = validators.validator_for(
        {"$schema": str(schema.get("$schema"))}, Draft202012Validator
    )
    schema = {name: own for name, own in schema.items() if name != "$schema"}
    if any(_UNBOUNDED & own.keys() for own in _objects(schema)):
        raise _Unsure
    _check_schema(draft, json.dumps(schema))
    followed = count()

    def reference(validator: Any, target: str, instance: Any, own: Any) -> Any:
        if not target.startswith("#") or next(followed) > _MOST_REFERENCES:
            raise _Unsure
        return draft.VALIDATORS["$ref"](validator, target, instance, own)

    rules = {"$ref": reference, "pattern": _pattern, "multipleOf": _multiple, "required": _required}
    # With a registry of its own, it fetches nothing.
    return validators.extend(draft, rules)(schema, registry=Registry())  # type: ignore[no-untyped-call]


@lru_cache(maxsize=1024)
def _check_schema(draft: Any, text: str) -> None:
    draft.check_schema(json.loads(text), format_checker=None)


def _objects(value: Any) -> list[dict[str, Any]]:
    """All that it holds, itself included."""
    if len(values := list(islice(_values(value), _MOST_VALUES + 1))) > _MOST_VALUES:
        raise _Unsure
    return [own for own in values if isinstance(own, dict)]


def _values(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list):
        for own in value.values() if isinstance(value, dict) else value:
            yield from _values(own)


def _pattern(_: Any, pattern: str, instance: Any, __: Any) -> Iterator[ValidationError]:
    """By pydantic's engine, whose time is linear. Outside ASCII, engines differ on what matches."""
    if not isinstance(instance, str):
        return
    if not instance.isascii():
        raise _Unsure
    try:
        TypeAdapter(Annotated[str, StringConstraints(pattern=pattern)]).validate_python(instance)
    except pydantic_core.SchemaError:
        raise _Unsure from None
    except pydantic_core.ValidationError:
        yield ValidationError(f"{instance!r} does not match {pattern!r}")


def _multiple(_: Any, unit: float, instance: Any, __: Any) -> Iterator[ValidationError]:
    """In floats, 0.07 would be no multiple of 0.01."""
    if type(instance) in (int, float) and Fraction(str(instance)) % Fraction(str(unit)):
        yield ValidationError(f"{instance} is not a multiple of {unit}")


def _required(_: Any, names: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(instance, dict) and isinstance(names, list):
        for name in names:
            if name not in instance:
                if _may_be_left_out(name, instance, schema):
                    raise _Unsure
                yield ValidationError(f"{name!r} is a required property")


def _may_be_left_out(name: str, given: dict[str, Any], schema: dict[str, Any]) -> bool:
    """Though required, it has a default; or `query` is declared and given for `query_list`."""
    declared = schema.get("properties", {})
    own = declared[name] if isinstance(declared.get(name), dict) else {}
    if own.get("default") is not None or _CALLED_OPTIONAL.search(str(own.get("description"))):
        return True
    others = given.keys() & declared.keys() - set(schema["required"])
    return _PLURAL.sub("", name) in {_PLURAL.sub("", other) for other in others}
