"""The many spellings of plain text and LaTeX, reduced to the few tokens of the grammar."""

import re
import unicodedata
from collections.abc import Iterator
from typing import get_args

import lark

from synth.formulas.numerals import NUMERAL
from synth.formulas.tree import Function, Span

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma
    tau phi chi psi omega"""
GREEK = {
    name: unicodedata.lookup(f"greek small letter {name.replace('lambda', 'lamda')}")
    for name in _GREEK_NAMES.split()
}
FUNCTIONS = {name: name for name in get_args(Function)}
FUNCTIONS |= {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")}

# For each kind of token, its meanings. Each is followed by its other spellings.
_KINDS = {
    "SIGN": r"+ | - − – | ± \pm",
    "TIMES": r"* × · ⋅ \times \cdot | ÷ \div",
    "SLASH": "/",
    "RELATION": r"= | < \lt | > \gt | <= ≤ \le \leq \leqslant | >= ≥ \ge \geq \geqslant"
    r" | ≠ \ne \neq \not= | ≈ \approx | ≡ \equiv",
    "POSTFIX": r"! | % \% | ° ^\circ ^{\circ} \degree",
    "CARET": "^ **",
    "UNDERSCORE": "_",
    "OPEN": r"( | [ | \{ | ⌊ \lfloor | ⌈ \lceil",
    "CLOSE": r") | ] | \} | ⌋ \rfloor | ⌉ \rceil",
    "LBRACE": "{",
    "RBRACE": "}",
    "STACKED": r"\frac \dfrac \tfrac \cfrac | \binom \dbinom \tbinom",
    "CHOOSE": r"\choose",
    "ROOT": r"\sqrt | √ sqrt",
    "INDEXED_ROOT": r"\sqrt[",
    "MOD": r"mod \bmod \mod",
    "MODULO": r"\pmod",
    "COMMA": ",",
    "OR": "or",
    "UNION": r"∪ \cup",
    "LETTER": r"∞ \infty | π pi | φ \varphi | ε \varepsilon | ℓ \ell",
}
SPELLINGS = {
    spelling: (kind, spellings.split()[0])
    for kind, meanings in _KINDS.items()
    for spellings in meanings.split(" | ")
    for spelling in spellings.split()
}
SPELLINGS |= {f"\\{name}": ("LETTER", letter) for name, letter in GREEK.items()}
SPELLINGS |= {s + name: ("FUNCTION", f) for name, f in FUNCTIONS.items() for s in ("", "\\")}

_NAMES = "|".join(sorted(filter(str.isalpha, SPELLINGS), key=len, reverse=True))
_GAP = (
    r"[\s&~]|\\[,;:! ]|\\?[$€£](?=[ ]?[-.0-9(]|\\boxed)"
    r"|\\\\(?=[\s&]*(?:[=<>]|\\(?:[lg]eq?|approx|equiv)\b))"
    r"|\\(?:left|right|[bB]igg?[lr]?|boxed|displaystyle|textstyle)(?![a-z])"
)
_TOKEN = re.compile(
    rf"""(?P<gap>(?:{_GAP})+)
    |(?P<digit>(?:(?<=frac)|(?<=frac\ )|(?<=binom)|(?<=\\log_))[0-9])
    |(?P<mixed>[0-9]+\ [0-9]+/[0-9]+(?![0-9]|\.[0-9]))
    |(?P<number>{NUMERAL})
    |(?P<raised>⁻?[⁰¹²³⁴-⁹]+)
    |(?P<vulgar>[¼-¾⅐-⅞])
    |(?P<bar>\||\\[lr]?vert)
    |(?P<unknown>!!|\{{d[A-Za-z]\}}|[A-Z]{{2,}}|(?<=[0-9])e[-+][0-9])
    |\\(?:text|mathrm|mathop|operatorname)\s*\{{\s*(?P<named>{_NAMES})\s*\}}
    |(?P<spelt>(?<![A-Za-z])(?:{_NAMES})(?![A-Za-z])|[<>]=|\*\*|\\not=|\\sqrt\[|\^\\circ|\^\{{\\circ\}})
    |(?P<word>[A-Za-z]{{5,}}|[a-z]?(?:{_NAMES})[a-z]*)
    |(?P<letter>(?:[A-Za-zα-ω]|\\(?:{"|".join(GREEK)})(?![a-z]))
        (?:_(?:[0-9]+|[A-Za-z]|\{{[-+\w\ ]+\}})|[₀-₉]+)?)
    |(?P<other>\\[A-Za-z]+|\\?.)""",
    re.VERBOSE | re.DOTALL,
)
_X_AS_TIMES = re.compile(r"(?<=[0-9)%])[xX][$0-9]|(?<=[0-9)%] )[xX] ?\\?[$€£]?\.?[0-9]")
_X_BEFORE_BRACKET = re.compile(r"(?<=[0-9)%] )[xX] \(")
_ENDS_OPERAND = ("NUMBER", "LETTER", "CLOSE", "RBRACE", "POSTFIX")


class Token(lark.Token):
    """Its value is its meaning. One of the kind UNKNOWN fits nowhere in the grammar."""

    span: Span


def token(kind: str, meaning: str, span: Span) -> Token:
    made = Token(kind, meaning)
    made.span = span
    return made


def tokens(text: str, span: Span, *, latex: bool) -> list[Token]:
    found: list[Token] = []
    open_bars = 0
    for match in _TOKEN.finditer(text, *span):
        if match.lastgroup == "bar":
            closes = bool(open_bars) and found[-1].type in _ENDS_OPERAND
            open_bars += -1 if closes else 1
            # |2|x|-1| can be paired in two ways.
            unclear = closes and re.match(r"\w+\|", text[match.end() : span[1]])
            kind = "UNKNOWN" if unclear else "CLOSE" if closes else "OPEN"
            found.append(token(kind, "|", match.span()))
        elif match.lastgroup != "gap":
            found += _read(match, latex)
    return found


def _read(match: re.Match[str], latex: bool) -> Iterator[Token]:
    text, spelt, (start, end) = match.string, match[0], match.span()
    after_number = not latex and re.fullmatch("[0-9] ", text[max(start - 2, match.pos) : start])
    match match.lastgroup:
        case "number" | "digit":
            yield token("NUMBER", spelt, (start, end))
        case "mixed":
            whole, *parts = re.compile("[0-9]+").finditer(text, start, end)
            yield token("NUMBER", whole[0], whole.span())
            yield from _fraction(*[token("NUMBER", part[0], part.span()) for part in parts])
        case "vulgar":
            digits = re.findall("[0-9]+", unicodedata.normalize("NFKC", spelt))
            yield from _fraction(*[token("NUMBER", own, (start, end)) for own in digits])
        case "raised":
            digits = re.findall("[0-9]+", unicodedata.normalize("NFKC", spelt))
            power = [("SIGN", "-")] * spelt.startswith("⁻") + [("NUMBER", digits[0])]
            for kind, meaning in ("CARET", "^"), ("LBRACE", "{"), *power, ("RBRACE", "}"):
                yield token(kind, meaning, (start, end))
        case "letter" if _X_AS_TIMES.match(text, start) or (
            not latex and _X_BEFORE_BRACKET.match(text, start) and "(x" not in text[end:]
        ):
            yield token("TIMES", "*", (start, end))
        case "letter" if not after_number or spelt in (r"\pi", "π"):
            yield token("LETTER", _letter(spelt), (start, end))
        case "other" if spelt == "/" and " " in (text[start - 1 : start], text[end : end + 1]):
            # A slash that is set apart divides, as ÷ does. A tight one makes a fraction.
            yield token("TIMES", "÷", (start, end))
        case "other" | "spelt" | "named" if not (after_number and spelt == "("):
            yield token(*SPELLINGS.get(match["named"] or spelt, ("UNKNOWN", spelt)), (start, end))
        case _:
            # That includes "5 m" and "12 (3 + 9)", where a unit or a remark may follow a number.
            yield token("UNKNOWN", spelt, (start, end))


def _fraction(top: Token, bottom: Token) -> Iterator[Token]:
    yield token("STACKED", r"\frac", top.span)
    for part in top, bottom:
        yield from (token("LBRACE", "{", part.span), part, token("RBRACE", "}", part.span))


def _letter(spelt: str) -> str:
    spelt = unicodedata.normalize("NFKC", re.sub("[₀-₉]+", r"_\g<0>", spelt))
    letter, _, subscript = spelt.partition("_")
    letter, subscript = GREEK.get(letter[1:], letter), re.sub("[{} ]", "", subscript)
    return letter + (subscript and f"_{subscript if len(subscript) == 1 else f'{{{subscript}}}'}")
