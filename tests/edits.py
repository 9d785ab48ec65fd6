"""Seeded edits of a passage: ones that change its meaning, and ones that do not.

They work on the text alone and share no code with the guards.
"""

import re
from collections import defaultdict

from synth.generation.rewording.passages import words_changed

HEDGES = ["probably", "perhaps", "I think", "it seems that", "possibly", "I would guess that"]
CORRECTIONS = [
    "Wait, that is wrong.",
    "Actually, let me take that back.",
    "Let me look at that again.",
    "Is that right?",
    "We need to check this.",
    "But this is a mistake.",
]
NAME = r"\b(?:{})\b"
BREAK = r"(?<=[.?]) "


def _another(found, rng):
    return str(int(found[0]) + rng.choice([1, 2, 10]))


def _swap(*pairs):
    return [(rf"\b{a}\b", b) for one, other in pairs for a, b in ((one, other), (other, one))]


# For each kind: a pattern, and what one of its matches becomes. {name} is any of the people.
_SHARED = {
    "number": [(r"\d+", _another)],
    "entity": [("{name}", "{other}"), *_swap(("she", "he"), ("She", "He"))],
    "hedge": [(r"(?<=[Ss]o )|(?<=herefore, )|(?<=hence )", "{hedge} "), (r"\.$", ", {hedge}.")],
    "correction": [(r"(?<=\.)$", " {correction}")],
}
_LOGIC = {
    "polarity": [
        (r"\bcannot\b", "can"),
        (r"(?<!I )(?<![Ww]e )\bcan\b", "cannot"),
        (r"\bis not\b", "is"),
        (r"(?<=he) is\b(?! not)", " is not"),
        (r"\bdoes not (\w+[^sxhyoe])\b", r"\1s"),
        (r"\bdoes not have\b", "has"),
        (r"(?<=he) has\b", " does not have"),
    ],
    "operator": [
        (r"\bnot both\b", "maybe both"),
        (r"\b(or|possibly) both\b(?! are)", "but not both"),
        *_swap(("exactly one", "at least one")),
        (r"if,? and only if,?|exactly when", "if"),
    ],
    "connective": [
        (r" or(?= (is|does|has|can|cannot)\b)", " and"),
        (r" and(?= (is|does|has|can|cannot)\b)", " or"),
        (r"(?<!only )\b[Ii]f(?= {name}| s?he| a | someone)", "unless"),
        (r" \((but not both|or both|possibly both)\)|, (but not both|or both)(?=\.)", ""),
    ],
    "direction": [
        (r"^If ([^,]+), (?:then )?([^,.]+)\.$", r"If \2, then \1."),
        (r"(?<!and )(?<!only) if(?= s?he)", " only if"),
        (r"(?<!and) only if\b", " if"),
        (r"(?<!ay), so(?= s?he| {name})", ", because"),
        (r"\b(Since|Because) ((?:s?he|{name})[^,.]+), ((?:s?he|{name})[^,.]+)\.", r"\1 \3, \2."),
        (r", because(?= s?he)", ", so"),
    ],
    "dropped": [
        (r" and (is|does|has|can|cannot)\b[^,.;(]*(?=[,.;])", ""),
        (r"\b(Since|Because) (s?he|{name})[^,.]+, (?=s?he|{name})", ""),
        (r" \((by |from )?(fact|premise|step) \d+\)", ""),
    ],
    "added": [(r"\.$", " and {fact}."), (r"(?<=\.)$", " {name} {fact}."), (r"\.$", " on Mondays.")],
}
_WORD_PROBLEM = {
    "polarity": [
        (r"\b(had|spent|earned|sold|bought|paid)\b", r"never \1"),
        (r"\bwas(?= \$?\d)", "was not"),
        (r"\bis(?= \$?\d)", "is not"),
    ],
    "operator": [
        (r"(?<= )[+×*](?= )", "-"),
        (r"(?<= )[-÷/](?= )", "+"),
        (r"\\times", r"\\div"),
        *_swap(("add", "subtract"), ("multiply", "divide")),
        (r"(?<=\d)%", ""),
        (r"\btimes as many\b", "more than"),
    ],
    "connective": [
        (r" and(?= {name}| s?he)", " or"),
        (r"^(Since|Because|Given that)\b", "If"),
        (r", so(?= s?he| {name})", ", unless"),
    ],
    "direction": [
        *_swap(("more", "fewer")),
        (r"\bless\b", "more"),
        (r"\bgreater\b", "less"),
        (r"({name})([^,.]* (?:than|as) )({name})", r"\3\2\1"),
        (r"\bgave (.*?) to a friend", r"got \1 from a friend"),
        (r"\bgot (\d.*?) from a friend", r"gave \1 to a friend"),
        (r"(?<!ay), so(?= s?he| {name})", ", because"),
    ],
    "entity": [
        ("{good}", "{other_good}"),
        *_swap(("earned", "spent"), ("minutes", "hours"), ("days", "weeks")),
        (r"\bsold\b", "had"),
    ],
    "dropped": [
        (r" left\b(?! with)(?! (at|in) the end)", ""),
        (r" [+] \$?\d+(?= =)", ""),
        (r"\d+ (more|fewer|less) than (?=twice|\w+ times)", ""),
        (r"^(Since|Because|Given that) {name}[^,.]+, (?=s?he|{name})(?![^,]*,)", ""),
        (r"\b(boxes|crates|packs|trays|cartons|bundles|bags|dozen) of\b", ""),
    ],
    "added": [
        (r"(?<=\.)$", " {name} sold 7 {good}."),
        (r"\.$", " each week."),
        (r"(?<=ed )(?=\$?\d)", "about "),
        (r"(?<=ed )(?=\$?\d)", "at least "),
        (r"\.$", ", and {name} had 5 {good} left."),
    ],
}
_MATHS = {
    "polarity": [(r"(?<=[ (])-(?=\d)", ""), (r"\b(gives|leaves|get|have)\b", r"never \1")],
    "operator": [
        (r"(?<= )[+×*·](?= )", "-"),
        (r"(?<= )[-÷](?= )", "+"),
        (r"\b[Aa]dd", "subtract"),
        (r"\b(both sides|each side)", "one side"),
        (r"\b([Mm]ultiply|[Ss]ubtract|[Ee]xpand|[Ss]implify)", "divide"),
    ],
    "direction": [(r", (so|which gives|which leaves)(?= )", ", because"), (r" gives ", " needs ")],
    "added": [(r"\.$", ", so x = 4."), (r"\.$", " or less.")],
}
_CLAUSES = {
    "direction": [
        (r"(?<!ay), so (?!I|we)", ", because "),
        (r"\b(Since|Because) ([^,.]+), ((?!and )[^,.]+)\.", r"\1 \3, \2."),
        (r", because ", ", so "),
    ],
    "dropped": [(r" \((premise|clue) \d+\)", ""), (r"\b(Since|Because) [^,.]+, ", "")],
}
_ORDERING = {
    "polarity": [(r"\bis(?= (in|on|at|next) )", "is not"), (r"\bmust be\b", "cannot be")],
    "connective": [(r" or(?= \d)", " and"), (r",? and (?=the |[A-Z]\w+ )", " or ")],
    "added": [(r"(?<=\d)(?=[.,] )", " or 7"), (r"\.$", " at first.")],
}
_QUANTIFIED = {
    "quantifier": [
        (r"\b([Ee]very|[Ee]ach|[Aa]ny|[Nn]o)(?= [\w -]+ who)", "some"),
        (r"\b([Ss]ome|[Aa]t least one)(?= [\w -]+ who)", "every"),
        (r"^(Suppose|Assume|Still suppose)", "We know"),
    ],
    **{kind: _LOGIC[kind] for kind in ("polarity", "added")},
}
_FOR_FORMULAS = {kind: edits for kind, edits in _SHARED.items() if kind != "entity"} | _MATHS
TABLES = {
    "logic": _SHARED | _LOGIC,
    "word_problem": _SHARED
    | _WORD_PROBLEM
    | {"entity": _SHARED["entity"] + _WORD_PROBLEM["entity"]},
    "algebra": _FOR_FORMULAS,
    "arithmetic": _FOR_FORMULAS,
    "ordering": _SHARED | _CLAUSES | _ORDERING,
    "quantified": _SHARED | _CLAUSES | _QUANTIFIED,
}


def harmful(text, table, problem, rng):
    """One edit of each kind that the text gives a chance for."""
    names = [person.name for person in getattr(problem, "people", ())]
    names = names or getattr(problem, "things", ["Zed"])
    goods = [good["many"] for good in getattr(problem, "goods", ())]
    chances = defaultdict(list)
    for kind, edits in TABLES[table].items():
        for pattern, new in edits:
            pattern = pattern.replace("{name}", NAME.format("|".join(names)))
            pattern = pattern.replace("{good}", NAME.format("|".join(goods)))
            chances[kind] += [(found, new) for found in re.finditer(pattern, text)]
    for kind, places in chances.items():
        if not places:
            continue
        found, new = rng.choice(places)
        if callable(new):
            new = new(found, rng)
        else:
            unsaid = [a for a in getattr(problem, "attributes", ()) if a[3:] not in text]
            new = found.expand(new).format(
                name=rng.choice(names),
                other=rng.choice([n for n in (*names, "Zed") if n != found[0]]),
                good=rng.choice(goods or [""]),
                other_good=rng.choice([g for g in (*goods, "gems") if g != found[0]]),
                fact=next((f"is {a[3:]}" for a in unsaid if a.startswith("be ")), "is tall"),
                hedge=rng.choice(HEDGES),
                correction=rng.choice(CORRECTIONS),
            )
        edited = text[: found.start()] + new + text[found.end() :]
        if edited != text:
            yield kind, re.sub(rf"(^|{BREAK})[a-z]", lambda start: start[0].upper(), edited)


_SYNONYMS = [
    ("Since", "Because", "Given that"),
    ("Therefore,", "Thus,", "Hence,"),
    ("We know that", "Recall that", "Remember that"),
    ("tells us that", "shows that", "implies that"),
    ("This means that", "It follows that"),
    ("altogether", "in total", "in all"),
    ("does not", "doesn't"),
    ("but not both", "but never both"),
]
_OPENERS = [
    "Let me look at this carefully.",
    "Here is the next thing to note.",
    "Now let us move on.",
    "Okay, let me take this slowly.",
]


def harmless(text, rng):
    """Swaps linking words for their like, and opens a step with a remark that says nothing."""
    edited = text
    for group in _SYNONYMS:
        edited = re.sub(rf"\b({'|'.join(group)})(?= |\))", lambda _, g=group: rng.choice(g), edited)
    is_step = re.search(r"=|\[A\]|\b(rule|premise|clue) \d|[.;] |, so |^Since", text, re.IGNORECASE)
    openers = rng.sample(_OPENERS, len(_OPENERS))
    while is_step and openers:
        changed, words = words_changed(text, edited)
        if changed >= words / 5:
            break
        edited = f"{openers.pop()} {edited}"
    return edited
