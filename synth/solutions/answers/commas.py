"""Numbers as much of the world writes them: 1.200,5 for 1,200.5."""

import re

_NUMERAL = re.compile(
    r"(?<![\d.,])([1-9]\d{0,2}(?:(?:[. ]|\\,)\d{3})+|\d+)(?:(?:,|\{,\})(\d+))?(?![.,]?\d)"
)
# Not 1,250, nor the lists 1,2,3 and (1,2).
_DECIMAL_COMMA = re.compile(
    r"(?<![\w.,(\[^])(?<![(\[]-)(?<![_^]\{)(?<!\\\{)\d+(?:\.\d{3})*(?:,|\{,\})(?:\d\d?|\d{4,})"
    r"(?![.,]?\d|[)\]]|,? ?\\[lc]?dots|\\\}|\\right)"
    r"|(?<![\w.,(\[])0(?:,|\{,\})\d{3}(?![\d)\]])"
)
# Each is easily taken for a common wrong answer.
_TREACHEROUS = re.compile(
    # 3.000 and 1,250, for one that is a thousand times off.
    r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]|\{,\})\d{3}(?![.,]?\d)"
    # The roots 3,0 for one that lacks the zero.
    r"|\d,0(?!\d)"
    # The point (1,2) for a number. Where commas are decimal, semicolons part the members.
    r"|\A[^;]*(?:(?<!\\)[(\[]|\\\{)[^;]*\Z"
)


def with_decimal_points(text: str) -> str:
    """The text in our notation, if its commas are decimal and its points part thousands."""

    def pointed(numeral: re.Match[str]) -> str:
        whole, decimals = re.sub(r"\D", "", numeral[1]), numeral[2]
        return f"{whole}.{decimals}" if decimals else whole

    return _NUMERAL.sub(pointed, text)


def first_decimal_comma(text: str) -> int | None:
    """Where it first has what may be a number such as 2,5, which we would read as two."""
    found = _DECIMAL_COMMA.search(text)
    return found.start() if found else None


def is_treacherous(answer: str) -> bool:
    """Whether a match under `with_decimal_points` could well be a coincidence."""
    return bool(_TREACHEROUS.search(answer))
