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
LETTER, CLAUSE = r"\b[B-HJ-Z]\b", r"\b[P-T]\b"

# For each kind: a pattern, and what one of its matches becomes.
HARMFUL = {
    "hedge": [(rf"(?={CLAUSE})", "{hedge} "), (r"\.$", ", {hedge}."), (r"\bwe\b", "we might")],
    "correction": [(r"(?<=\.)$", " {correction}")],
    "polarity": [
        (rf"(?={LETTER})", "not "),
        (r"\b[Ww]e\b", "we cannot"),
        (r"\bN is\b", "N is not"),
        (r"\b(gives|means|implies|follows)\b", r"never \1"),
        (rf"(?={CLAUSE})", "it is false that "),
    ],
    "condition": [
        (r"\b(Since|Because|Given that|We know that)\b", "If"),
        (r"\b(We know|Recall|Note) that\b", "Suppose that"),
        (r", so\b", ", unless"),
        (r", so\b", " only if"),
        (r"\.$", " if Z."),
    ],
    "direction": [
        (rf"({LETTER})(.*?)({LETTER})", r"\3\2\1"),
        (r"(?<=[B-Z]), so\b", ", because"),
        (r"(?<=[B-Z])\. (Therefore,|So|This means( that)?) ", ", since "),
        (r", (because|since)\b", ", so"),
        (r"^(Since|Because|Given that) (\w), ", r"\2, because "),
        (r" gives\b", " follows from"),
    ],
    "link": [
        (r"(?<=[B-Z]), so\b(?! we get)", ", and"),
        (r"(?<=[B-Z]), so\b", ", but"),
        (r"^(Since|Because|Given that) (\w), (?=[P-T]\b)", r"\2. "),
        (rf"^(?={CLAUSE})", "Therefore, "),
        (rf"^(So|Thus|Therefore),? (?={CLAUSE})", "Recall that "),
    ],
    "source": [
        (r"\brule 1\b", "rule 2"),
        (r"\b[Bb]y rule 1, ", ""),
        (rf"(?<=[a-z,] )(?={CLAUSE})", "by rule 3, "),
        (r"^(We know that|Note that|Recall that|Since|So) ", "We are told that "),
        (r"^(We are told|The problem (says|states)) that", "We conclude that"),
    ],
    "dropped": [(rf" ?{LETTER}", ""), (r"^(Since|Because|Given that) \w, ", "")],
    "added": [
        (r"\.$", ", so Z."),
        (r"\.$", ", which is the answer."),
        (r"\.$", " in total."),
        (rf"({LETTER})", r"\1 and \1"),
        (r"(?=\b[V-Z]\b)", "about "),
        (r"(?=\b[NHV-Z]\b)", "twice "),
        (r"\b(get|have|gives)\b", r"\1 at least"),
    ],
    "operation": [(r"\b[Aa]pply\b", "undo"), (r"\bwe (get|have)\b", "we add")],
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
    (", so", ", and therefore", ", and thus"),
    ("we get", "we end up with", "we arrive at", "we obtain"),
    ("gives", "results in", "leads to"),
    ("N is", "N works out to", "N turns out to be"),
    ("Next,", "From here,", "At this point,"),
    ("we apply", "we will apply", "let us apply", "we can apply"),
    ("find", "work out", "figure out", "determine", "calculate"),
]
_OPENINGS = [
    (r"^(?=[NP-T]\b)", "We can see that "),
    (r"^So (?=[NP-TX]\b)", "This tells us that "),
    (r"^(?:We apply|Apply)\b", "At this point, we apply"),
    (r"^(?=Applying|After|By|Since|Given|We |Rule|This )", "Alright, "),
]


def harmless(text, rng):
    """Swaps linking words for their like, and gives some lines a new opening."""
    for group in _ALIKE:
        text = re.sub(
            rf"(?<![a-z])({'|'.join(group)})(?=[ :])(?! that\b| out\b)",
            lambda found, group=group: rng.choice([own for own in group if own != found[1]]),
            text,
        )
    for pattern, opening in _OPENINGS:
        if re.match(pattern, text):
            return re.sub(pattern, opening, text)
    return text
