"""LaTeX for what has several parts. Each part is a number of its own, with a claim of its own."""

from collections.abc import Iterable, Sequence

from synth.domains.competition.expressions import Expr, Operand, expr
from synth.domains.wording.english import listed


def combination(*terms: tuple[Operand, str]) -> str:
    """`3x - y + 2` from (3, "x"), (-1, "y"), (2, ""). A term with the factor 0 is left out."""
    text = ""
    for operand, unit in terms:
        factor = expr(operand)
        if factor.letter:
            text += f" + {factor}{unit}"
        elif factor.value != 0:
            size = f"{Expr(abs(factor.value))}"
            size = f"({size})" if " + " in size or " - " in size else size
            if unit:
                size = "" if size == "1" else size + " " * size[-1].isalpha()
            text += f" {'-' if factor.value < 0 else '+'} {size}{unit}"
    return (text[3:] if text.startswith(" +") else f"-{text[3:]}") if text else "0"


def polynomial(*coefficients: Operand, letter: str = "x") -> str:
    """The highest power comes first."""
    powers = ["", letter, *[f"{letter}^{own}" for own in range(2, len(coefficients))]]
    return combination(*zip(coefficients, powers[len(coefficients) - 1 :: -1], strict=True))


def complex_number(real: Operand, imaginary: Operand) -> str:
    return combination((real, ""), (imaginary, "i"))


def point(*coordinates: Operand) -> str:
    return f"({_joined(coordinates, ', ')})"


def matrix(*rows: Sequence[Operand]) -> str:
    body = r" \\ ".join(_joined(row, " & ") for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def vector(*entries: Operand) -> str:
    return matrix(*[[entry] for entry in entries])


def in_words(items: Iterable[Operand]) -> str:
    """`$2$, $3$, and $5$`, for a sentence."""
    return listed([f"${expr(item)}$" for item in items])


def _joined(items: Iterable[Operand], joint: str) -> str:
    return joint.join(f"{expr(item)}" for item in items)
