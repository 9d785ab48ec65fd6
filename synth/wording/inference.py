"""Which literal of a step is its conclusion. `code` is the step's marks, a letter each."""

import re
from collections.abc import Sequence

from synth.wording.reading import Mark, require

# "The rule does not settle it, and nothing else does", in the marks that say so.
_LEFT_OPEN = re.compile(
    r"(kd+W|Wkd|dW\?k)(0[zA]|Jd?z)d?|(uW|Wu)(0A|0zd|Y)|(kd+W|Wkd)rz|jJzdW|WdjJz"
)
_CITING_WORDS = re.compile(r"by|from|according|to|per|using|under|in|too|as|well")


def _refuse(pattern: str, code: str, reason: str, what: str) -> None:
    require(not re.search(pattern, code), reason, what)


def refuse_asides(marks: Sequence[Mark], code: str) -> None:
    """Doubts and afterthoughts can be made of harmless words, but they need a place to stand."""
    _refuse("!", code, "commentary", "a plan, not a claim")
    if "W" not in code or not re.search(r"[LzAYd]\.$", code):
        tail = re.search(r"(?<=[LU])[,()RGEZn]*\.$", code)
        words = (word for mark in marks[tail.start() if tail else 0 :] for word in mark.gap)
        require(tail and all(map(_CITING_WORDS.fullmatch, words)), "commentary", "a closing remark")
    for question in re.finditer(r"[^.?]*\?", code):
        opening = marks[question.start()].gap + marks[question.end() - 1].gap
        rhetorical = "what" in opening and not re.search("[LU]", question[0])
        require(rhetorical or "W" in question[0], "commentary", "a question")


def concluded(code: str) -> int:
    """The place of the literal that is said to follow from the others."""
    _refuse("[kjJ0duzAYW]", code, "polarity", "a denial of something else")
    _refuse("C|^[^LU]*c[^.]*L", code, "direction", "a contrast, not an inference")
    *between, after = code.split("L")
    require(len(between) > 1, "content", "nothing is inferred")
    # A verb that only quotes, as in "rule 2 tells us that", draws no conclusion.
    links = [re.sub(r"S|m(?=[K,:]*U)|(?<=[RK])m", "", link) for link in between]
    starts_afresh = re.search(r"[.;][^m]*$|[.;].*U|[ac]", links[1])
    explained = re.search("B[^.;U]*$", links[1]) or (_gives_reason(links[1]) and not starts_afresh)
    if explained and not _gives_reason(links[0]):
        _refuse("B", "".join([links[0], *links[2:], after]), "direction", "a second reason")
        _check_conclusion_first(between[0], links[2:])
        return code.index("L")
    _refuse("B", code, "direction", "a premise is given a reason")
    _check_facts_first(links[:-1])
    _check_last_link(between[-1], re.split("[.;?]", code[: code.rindex("L")])[-1])
    require(not _gives_reason(links[-1]), "direction", "the conclusion is given as a reason")
    _refuse("([sb]|(?<!R)m).*U|s.*R", after, "direction", "something follows from the conclusion")
    return code.rindex("L")


def left_open(code: str) -> int:
    """The place of the literal that is said to be undecided."""
    said = re.sub(r"[^kjJ0duzAYWrifowveXxOy?]", "", code)
    require(_LEFT_OPEN.fullmatch(said) and "WL" in code, "polarity", "it is not left open")
    _refuse(r"(?<!\?)k(?!R?d)", code, "polarity", "a denial of something else")
    _refuse(r"WL,?[abc]L", code, "content", "more is left open")
    facts = code.replace("WL", "W").replace("Rm", "R")
    _refuse(r"[LRUW].*[smn],?L|L[^.;]*b.*[LW]|B", facts, "direction", "a fact is inferred")
    return code.index("WL") + 1


def check_quotation(code: str, conclusion: int) -> None:
    """A quoted rule is neither concluded from a fact nor given as the reason for one."""
    before = re.search(r"L([^L]*)U", code)
    if before and before.start() != conclusion:
        for place in range(*before.span(1)):
            quotes = code[place - 1] == "R"
            leads_on = re.search("[.;a]", code[before.start() : place]) and "U,L" in code
            fine = {"s": False, "m": quotes, "b": leads_on}.get(code[place], True)
            require(fine, "direction", "the rule is not used as a premise")


def _gives_reason(link: str) -> bool:
    return bool(re.search(r"b[^.;U]*$", link))


def _check_conclusion_first(opening: str, later_links: Sequence[str]) -> None:
    """As in "C, because A and B"."""
    _refuse("[KFGE],?$", opening, "direction", "the conclusion is given as known")
    for link in later_links:
        require(re.fullmatch(r"[^.;smb]*[ac][^.;sm]*", link), "direction", "facts are not listed")


def _check_facts_first(links: Sequence[str]) -> None:
    """As in "A and B, so C", or "since A and B, C"."""
    _refuse(r"[RU].*[smn][^U]*$", links[0], "direction", "a fact is given as a conclusion")
    for link in links[1:]:
        listed = re.search("[.;ac].*b" if _gives_reason(link) else "[.;ac]", link)
        require(listed and not re.search("[smn]", link), "direction", "facts are not listed")


def _check_last_link(link: str, sentence: str) -> None:
    """Something must say that the last literal follows: "so", "by rule 3" or an open "since"."""
    _refuse("c[^U]*$", link, "direction", "a contrast, not an inference")
    _refuse("F$|(?<![sm,])K$", link, "direction", "the conclusion is given as known")
    if "s" not in link and "b" not in sentence:
        _refuse("S$", link, "direction", "the conclusion is only quoted")
    if re.search("[smn]", link):
        _refuse("a[^smn]*$", link, "direction", "the conclusion is only added")
    elif "R" not in link.replace("(R)", ""):
        require("b" in sentence, "direction", "nothing is inferred")
        _refuse("a[^U]*$", link, "direction", "the conclusion is only added")
