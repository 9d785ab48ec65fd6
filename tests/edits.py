"""Seeded edits of a line as a model sees it: ones that change its meaning, and ones that do not.

They work on the text alone and share no code with the guard.
"""

import re

HEDGES = ["probably", "perhaps", "I think", "it seems that", "possibly", "I would guess that"]
CORRECTIONS = [
    "Wait, that is wrong.",
    "Actually, let me take that back.",
    "Let me look at that again.",
    "Is that right?",
    "We need to check this.",
    "But this is a mistake.",
]
LETTER, EQUATION = r"\b[M-Z]\b", r"\b[P-T]\b"
NAME = r"(?<=[a-z,] )[A-Z][a-z]+"
# A clause that gives a reason, and is no action.
_REASON = r"(?![^,]*\b(?:we|let's)\b)([^,]+)"


def _swaps(*pairs):
    both = [words for pair in pairs for words in (pair.split("/"), pair.split("/")[::-1])]
    return [(rf"\b{old}\b", new) for old, new in both]


# For each kind: a pattern, and what one of its matches becomes.
HARMFUL = {
    "hedge": [(rf"(?={EQUATION})", "{hedge} "), (r"\.$", ", {hedge}."), (r"\bwe\b", "we might")],
    "correction": [(r"(?<=\.)$", " {correction}")],
    "polarity": [
        (rf"(?={LETTER})", "not "),
        (r"\b[Ww]e\b", "we cannot"),
        (r"\bis\b", "is not"),
        (r" not\b", ""),
        (r"\bcannot\b", "can"),
        (r"\b(gives|means|implies|follows)\b", r"never \1"),
    ],
    "condition": [
        (r"\b(Since|Because|Given that|We know that)\b(?! we)", "If"),
        (r"\b(We know|Recall|Note) that\b", "Suppose that"),
        (r", so\b", ", unless"),
        (r"\bif (?!we)", "only if "),
        (r"\b[Ii]f (?!we)", "since "),
        (r"\.$", " if Z."),
    ],
    "direction": [
        (rf"({LETTER})(.*?)({LETTER})", r"\3\2\1"),
        (rf"({NAME})(.* )(?!\1)([A-Z][a-z]+)", r"\3\2\1"),
        (r", so\b", ", because"),
        (r", (because|since)\b", ", so"),
        (r"^(?:Since|Because|Given that) ([^,]+), ", r"\1, because "),
        (r" gives\b", " follows from"),
    ],
    "word": _swaps("more/fewer", "left/right", "and/or", "from/to", "sum/product", "by/into"),
    "link": [
        (r", so\b(?! we (get|obtain|arrive|end))", ", and"),
        (r", so\b", ", but"),
        (rf"^(?:Since|Because|Given that) {_REASON}, (?=[A-Z][a-z])", r"\1. "),
        (r"^We know that ", "Therefore, "),
        (r"^(So|Thus|Therefore),? (?=[A-Z])", "Recall that "),
    ],
    "source": [
        (r"\b(rule|premise|clue) (\d+)", r"\1 \g<2>1"),
        (r"\b[Bb]y (rule|premise|clue) \d+, ", ""),
        (r"^By (rule|premise|clue) (\d+), ", r"\1 \2 states that "),
        (rf"(?<=[a-z,] )(?={EQUATION})", "by rule 3, "),
        (r"^(We know that|Note that|Recall that|Since|So) ", "We are told that "),
        (r"^(We know that|Note that|So) ", "We have shown that "),
        (r"^(We are told|The problem (says|states)) that", "We conclude that"),
    ],
    "dropped": [
        (rf" ?{LETTER}", ""),
        (r"^(Since|Because|Given that) [^,]+, ", ""),
        (r" (only|exactly|each|all)\b", ""),
        (r" \([^()]*\)", ""),
    ],
    "added": [
        (r"\.$", ", so Z."),
        (r"\.$", ", which is the answer."),
        (r"\.$", " in total."),
        (rf"({LETTER})", r"\1 and \1"),
        (r"(?=\b[V-Z]\b)", "about "),
        (r"(?=\b[V-Z]\b)", "twice "),
        (r"\b(get|have|gives)\b", r"\1 at least"),
    ],
    "operation": [
        *_swaps("add/subtract", "multiply/divide", "Adding/Subtracting", "expand/factor"),
        (r"\bwe (get|have)\b", "we add"),
    ],
}


def harmful(text, rng):
    """Each edit that the text gives a chance for, at one of its places."""
    for kind, edits in HARMFUL.items():
        for pattern, new in edits:
            if places := list(re.finditer(pattern, text)):
                found = rng.choice(places)
                words = {"hedge": rng.choice(HEDGES), "correction": rng.choice(CORRECTIONS)}
                put = found.expand(new).format(**words)
                yield kind, text[: found.start()] + put + text[found.end() :]


_ALIKE = [
    ("Since", "Seeing that", "Given the fact that", "Given that", "Because"),
    ("Therefore,", "Thus,", "Hence,", "As a result,", "So,"),
    ("We know that", "Recall that", "Remember that", "I know that"),
    ("tells us that", "shows that", "implies that", "tells me that"),
    ("This means that", "It follows that", "We can conclude that"),
    ("By rule", "According to rule", "Based on rule"),
    (", since", ", given the fact that"),
    (", so", ", and therefore", ", and thus"),
    ("we get", "we end up with", "we arrive at", "we obtain"),
    ("This gives", "This results in", "This leads to"),
    ("Next,", "From here,", "At this point,"),
    ("both sides", "each side"),
    ("how many", "the number of"),
    ("find", "work out", "figure out", "determine", "calculate"),
]
_OPENINGS = [
    (r"^So (?=[A-Z]|the\b)", "This tells us that "),
    (r"^There ", "We can see that there "),
    (r"^The (?!expression)", "We can see that the "),
    (r"^This means (?!that)", "From this, we can conclude that "),
    (r"^(?=[A-Z][a-z]+ing |After|By|Since|Given|We |Rule|This |To |With )", "Alright, "),
]


def harmless(text, rng):
    """Swaps words for their like, and gives some lines a new opening."""
    for group in _ALIKE:
        text = re.sub(
            rf"\b({'|'.join(group)})(?=[ :])(?! that\b| out\b)",
            lambda found, group=group: rng.choice([own for own in group if own != found[1]]),
            text,
        )
    text = re.sub(r"\bwe (add|subtract|multiply|divide):", r"we can now \1, which gives us", text)
    text = re.sub(
        r"(?i)(thus|therefore|hence),? (?=the |(?-i:[A-Z]))", r"\g<0>we can see that ", text
    )
    text = text.replace(", which means that", ", and so we can conclude that")
    for pattern, opening in _OPENINGS:
        if re.match(pattern, text):
            return re.sub(pattern, opening, text)
    return text
