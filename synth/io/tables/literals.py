"""Lists and objects as JSON, Python and NumPy print them, which is how they reach a CSV cell.

`ast.literal_eval` will not do: NumPy writes no commas, so it would join neighbouring strings.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

MAX_DEPTH = 50

_TOKEN = re.compile(
    r"""(?:[\s,]|dtype=[\w'<>|]++)*+
    ( '(?:[^'\\]++|\\.)*+' | "(?:[^"\\]++|\\.)*+"
    | [\w.+-]++\(? | . | $ )""",
    re.VERBOSE | re.DOTALL,
)
_WORD = re.compile(r"[\w.+-]+")
_NUMBER = re.compile(r"[+-]?(?:\d+\.\d*|\.\d+|\d+(?=e)|inf)(?:e[+-]?\d+)?")
_WHOLE_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,30})")
_CONSTANTS = {
    **dict.fromkeys(["True", "true", "np.True_"], True),
    **dict.fromkeys(["False", "false", "np.False_"], False),
    **dict.fromkeys(["None", "null"], None),
    **dict.fromkeys(["nan", "NaN", "np.nan"], float("nan")),
}
_OPENER = re.compile(r"[\[{(]|(?:array|list|np\.\w+)\(")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_COLON = object()


def read_literal(text: str) -> Any:
    """The one value that the whole text spells. Raises ValueError otherwise."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    tokens = (match[1] for match in _TOKEN.finditer(text) if match[1])
    value = _value(next(tokens, " "), tokens, depth=0)
    if next(tokens, None):
        raise ValueError("text follows its end")
    return value


def _value(token: str, tokens: Iterator[str], depth: int) -> Any:
    if token[0] in "'\"" and len(token) > 1:
        return _string(token)
    if not _OPENER.fullmatch(token):
        return _word(token)
    if depth > MAX_DEPTH:
        raise ValueError("it is nested too deeply")
    items: list[Any] = []
    for inner in tokens:
        if inner == _CLOSERS[token[-1]]:
            return _collected(token, items)
        is_colon = inner == ":" and token == "{"
        items.append(_COLON if is_colon else _value(inner, tokens, depth + 1))
    raise ValueError("it is cut short")


def _collected(opener: str, items: list[Any]) -> Any:
    if opener in ("[", "("):
        return items
    if opener != "{":  # array(...) and np.float32(...) only wrap their value
        if len(items) != 1:
            raise ValueError(f"{opener}) does not hold one value")
        return items[0]
    if len(items) % 3 or any((item is _COLON) != (n % 3 == 1) for n, item in enumerate(items)):
        raise ValueError("its braces do not hold names and values")
    return dict(zip(map(str, items[::3]), items[2::3], strict=True))


def _word(token: str) -> Any:
    if token == "...":
        raise ValueError("part of it was left out when it was saved")
    if not _WORD.fullmatch(token):
        raise ValueError(f"{token[:40]!r} is out of place")
    if _WHOLE_NUMBER.fullmatch(token):
        return int(token)
    return float(token) if _NUMBER.fullmatch(token) else _CONSTANTS.get(token, token)


def _string(token: str) -> str:
    if "\\" not in token:
        return token[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # LaTeX is full of unknown escapes
            return str(ast.literal_eval(token.replace("\n", "\\n")))
    except SyntaxError as error:
        raise ValueError(f"{token[:40]} is not a well-formed string") from error
