"""JSON schemas that constrained decoders accept. What they leave out is validated afterwards."""

from typing import Any

from pydantic import TypeAdapter

# Decoders refuse `multipleOf` and Unicode patterns, and meet `maxLength` by cutting a word short.
_KEPT = ("type", "enum", "const", "required", "additionalProperties")
_BOUNDS = ("minItems", "maxItems", "minimum", "maximum")


def portable_schema(annotation: Any) -> dict[str, Any]:
    schema = TypeAdapter(annotation).json_schema()
    return _plain(schema, schema.get("$defs", {}))


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain = {key: schema[key] for key in (*_KEPT, *_BOUNDS) if key in schema}
    if "properties" in schema:
        plain["properties"] = {
            name: _plain(part, definitions) for name, part in schema["properties"].items()
        }
    if "anyOf" in schema:
        plain["anyOf"] = [_plain(part, definitions) for part in schema["anyOf"]]
    if "items" in schema:
        plain["items"] = _plain(schema["items"], definitions)
    elif "prefixItems" in schema:
        first, *rest = parts = [_plain(part, definitions) for part in schema["prefixItems"]]
        plain["items"] = first if all(part == first for part in rest) else {"anyOf": parts}
    return plain
