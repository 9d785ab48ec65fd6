"""One spelling for what answers write in several ways, and their division into parts."""

import re
from unicodedata import normalize

from synth.domains.wording.english import NUMBER_WORDS, TENS

# Marks where text began, so that in "5\text{m}" the letter is known to be no variable.
TEXT = "\u2063"

_WRAPPED = re.compile(
    r"\\(?:(text(?:rm|normal|it)?|mbox|mathrm)|textbf|math(?:bf|it)|boldsymbol|boxed|underline)"
    r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
)
_RESPELLED = [
    (re.compile(pattern), spelling)
    for pattern, spelling in {
        r"\\\\(?:\[\w+\])?": " ⏎ ",
        # These commas part neither thousands nor a list: 0{,}125, 1{,}5 and 2,05.
        r"(?<=\b0)\{,\}(?=\d)|(?<=\d)\{,\}(?=\d\d?\b)|(?<=\d),(?=0\d\b(?!,\d))": ".",
        r"(?<=\d)(?:,\\! *|\{,\}|\\,|\\ |[\u2009\u202f])(?=\d{3}(?!\d))": "",
        r"\\(?:left|right|[bB]igg?[lr]?)(?![a-z])\.?|\\displaystyle|\\!|\\[][()]": "",
        r"\\phantom\s*(?:\{[^{}]*\}|.)": "",
        r"\\[,;: ]|\\q?quad|~": " ",
        r"\\[dtc]frac": r"\\frac",
        r"\^\s*(?:\\circ|\{\s*\\circ\s*\})|\\(?:text)?degree|º": "°",
        r"\\(?:overline|bar) ?(\d)": r"\\overline{\1}",
        r'(?<=\d)"(?= |$)': " inches",
        r"(?i:^(?:one|a)[- ]half$)": "1/2",
        r"(?<=\d) and a half": ".5",
        r"\\%": "%",
        r"\\\$|\\textdollar": "$",
        r"^[A-Z]{1,2}\$": "$",
        r"^(USD|EUR|GBP|CHF|INR|JPY|CNY|CAD|AUD|Rs)\.? ?(\d[\d.,]*)$": r"\2 \1",
        r"\\pounds": "£",
        r"\\euro": "€",
        r"[−–]": "-",
        r"\\leq?(?:slant)?(?![a-z])|<=": "≤",
        r"\\geq?(?:slant)?(?![a-z])|>=": "≥",
        r"\\neq?(?![a-z])|(?<= )!=": "≠",
        r"\\lt(?![a-z])": "<",
        r"\\gt(?![a-z])": ">",
        r"\\approx": "≈",
        r"\\pm(?![a-z])|\+/-": "±",
        r"\\mp(?![a-z])": "∓",
        r"\\infty|\b(?i:infinity|inf)\b": "∞",
        r"\\cup|(?<=[])]) ?U ?(?=[\[(])": "∪",
        r"\\in(?![a-z])": "∈",
        r"\\mid": "|",
        r"\\langle|⟨": "(",
        r"\\rangle|⟩": ")",
        r"\\lbrace": r"\\{",
        r"\\rbrace": r"\\}",
        r"\\emptyset|\\varnothing|\\\{\s*\\\}": "∅",
        r"\\mathbb\s*\{R\}|\u211d|(?i:\ball real(?:s| numbers)\b)": "(-∞,∞)",
    }.items()
]
_BRACKET = r"(?P<opens>[(\[{])|(?P<closes>[)\]}])"
_NUMBER_WORDS = {word: number for number, word in enumerate(NUMBER_WORDS)}
_NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(TENS, start=2)}
_IN_WORDS = re.compile(
    rf"(negative |minus )?({'|'.join(_NUMBER_WORDS)})(?:[- ]({'|'.join(NUMBER_WORDS[1:10])}))?"
    r"(?= (?!half|third|quarter|\w+ths?\b)[a-z]+$|$)",
    re.IGNORECASE,
)


def tidied(answer: str) -> str:
    """Without what only sets the type."""
    text = re.sub(r'^"(.*)"$', r"\1", answer.strip().rstrip(".,"))
    # Dollar signs in pairs enclose a formula, unless each leads a price.
    if len(re.findall(r"(?<!\\)\$", text)) % 2 == 0 and re.search(r"(?<!\\)\$(?!\d)", text):
        text = re.sub(r"(?<!\\)\$", "", text)
    for _ in range(2):
        text = _WRAPPED.sub(lambda own: TEXT * bool(own[1]) + own[2], text)
    for pattern, spelling in _RESPELLED:
        text = pattern.sub(spelling, text)
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda own: f"^{{{_plain(own[0])}}}", text)
    text = re.sub("[₀-₉]+", lambda own: f"_{{{_plain(own[0])}}}", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda own: f" {_plain(own[0])}", text)
    # Text that is a constant, a function or a joining word is no unit.
    text = re.sub(rf"{TEXT}(?=[ei]\b|\s*(?:or|and)\b|\W*\d|\s*[^\w\s%°])", " ", _plain(text))
    text = " ".join(text.split()).lstrip(f' *"“`{TEXT}').rstrip(' *"”`.,')
    if words := _IN_WORDS.match(text):
        number = sum(_NUMBER_WORDS[own.lower()] for own in words.groups()[1:] if own)
        text = f"{'-' if words[1] else ''}{number}{text[words.end() :]}"
    return text


def parts(text: str, separator: str) -> list[str]:
    """Split at the separators outside all brackets. These stand between the parts, as found."""
    found, start, depth = [], 0, 0
    for mark in re.finditer(f"{_BRACKET}|{separator}", text):
        if mark["opens"] or mark["closes"]:
            depth += 1 if mark["opens"] else -1
        elif depth <= 0:
            found += [text[start : mark.start()].strip(), mark[0].strip()]
            start = mark.end()
    return [*found, text[start:].strip()]


def enclosed(text: str) -> tuple[str, str, str] | None:
    """The brackets around the whole text, which need not be alike, and what they hold."""
    found = re.fullmatch(r"(\\?\{|[(\[])(.*?)(\\?\}|[)\]])", text)
    depth = 0
    for mark in re.finditer(_BRACKET, found[2] if found else ""):
        if (depth := depth + (1 if mark["opens"] else -1)) < 0:
            return None
    return (found[1][-1], found[2].strip(), found[3][-1]) if found else None


def _plain(text: str) -> str:
    return normalize("NFKC", text).replace("−", "-").replace("\u2044", "/")
