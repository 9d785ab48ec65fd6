"""A step cut into sentences, and each sentence into a frame and the parts that it hides.

Only linking phrases are understood. What lies between them is kept letter for letter. Where a cut
could be wrong none is made, and the sentence keeps its words.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from synth.domains.wording.english import any_word, capitalised, gerund, sentence_case
from synth.formulas.prose import RELATION_SIGN, stretches
from synth.generation.rewording.guard import Unfaithful, is_readable, require
from synth.generation.rewording.phrases import (
    KEPT_OR_DROPPED,
    LETTERS,
    RULE,
    SHOWN,
    USUAL,
    Lexicon,
    Phrase,
)

_LEXICON = Lexicon(KEPT_OR_DROPPED, USUAL)

# In masked text a formula is a run of X, a displayed one a run of Z, and a bracket a run of _.
_DISPLAYED = re.compile(r"(?<=\n)(?:\$\$.*?\$\$|\\\[.*?\\\])(?=\n|$)", re.DOTALL)
_BRACKETED = re.compile(r"(?<!\\)\([^()]*\)|(?<=\d), (?=\d+(?:,| or | and )| ?(?:or|and) \d)")
_LINE = re.compile(r"(?:[^\n]|\n(?=ZZZZ))+")
_LABEL = re.compile(
    rf"#.*|(?:[-*] |\d+\. |Step \d+: )?(?:\*\*.*?\*\*:? ?|(?i:(?:from )?{RULE}): )?"
)
# After these, "we know" and "so" speak of a case, which a rewrite might seem to leave.
_SUPPOSES = re.compile(r"(?i)\b(?:suppos|assum|imagine|the case (?:where|that))")
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[A-Z][rst])(?<!\bMrs)[.?!](?=\s[^a-z]|$)|$)", re.DOTALL)

_FIND = "find|determine|calculate|compute|work out"
_FINDING = "finding|determining|calculating|computing|working out"
_VERBS = (
    "add subtract multiply divide simplify expand distribute combine collect factor cancel solve "
    "substitute plug isolate rearrange move bring take apply use evaluate reduce raise convert "
    "rewrite equate differentiate integrate compare eliminate split remove count "
    "choose replace put"
)
_BASE_FORMS = {form: verb for verb in _VERBS.split() for form in (verb, gerund(verb))}
_VERB = re.compile(rf"(?i) ?({_FIND}|{_FINDING}|{'|'.join(_BASE_FORMS)})\b(?![-'])")
_SOUGHT = re.compile(
    r"(?i) ?((?:we start with|we need(?: to know)?)(?= how m| the (?:number|amount) ))"
)
# "The volume is 3 * 4 = 12" names what it works out.
_NAMED = re.compile(r" ?((?i:the|its|their) [^,:;.]+) is:?\s(X+|Z+)(?=[.;]|, (?:so|which) |$)")
_NO_QUANTITY = re.compile(r"\b(?:answer|equation|condition|goal|aim|and (?:the|its|their))\b")
_END_OF_ACTION = re.compile(
    rf"[,:;.](?=\s|$)|$| (?:to get|to obtain|(?:then )?gives|yields|leaves){SHOWN}"
)
_GOES_ON = re.compile(
    rf"\n|\b(?:then|gives|yields|leaves|we)\b|\band (?:{'|'.join(_VERBS.split())}|{_FIND})\b"
    r"|\band (?!the )[a-z]+ (?:the|X+|it|them|for|by|up|down|out)\b"
)
_PUNCTUATION = re.compile(r"[,;.](?=\s|$)")
_LINKS = {"so", "since", "means", "which_means", "which_gives", "yields", "conclude"}
_AFTER_A_REASON = {"cite", "by", "note", "conclude", "get", "have", "do"}

_SUBJECTS = (
    "the a an each every some no any all both at there this these those it its its our their his "
    "her she he they one two three exactly only"
)
_OTHER_OPENINGS = "if when once either neither in for by with from to on between under we"
_NO_OPENING = re.compile(r"(?i)(?:that|and|or|then|far|is|are|was|were|do|does|did|has|have)\b|no,")
_AUXILIARY = any_word("is are was were has have had can cannot must does do did will equals means")
_VERB_LIKE = re.compile(r"\w \w+(?:s|ed)\b|^(?!(?i:the|an?) )\w+ (?!(?:at|of|in|on|and)\b)[a-z]+ ")
_REACHES_OUT = any_word(
    "if unless when whenever while until provided whether but although so since because then "
    "says said states thinks believes claims suppose assume maybe perhaps probably"
)
_DENIAL = any_word("not no never cannot nothing")
_PERFECT = re.compile(r"\b(?:has|have|had) (?:\w+(?:ed|en|ne|ng)|not)\b")
# "We have P" is good English only while P is a letter.
_LACKS_THAT = re.compile(
    r"(?i)\b(have|get|obtain|see|deduce|infer|conclude|know|recall|remember)(?= (?-i:[P-T])\b)"
    r"|\b(given|knowing|considering)(?= (?-i:[P-R]),)"
)
_LACKS_THE_FACT = re.compile(r"(?i)\b(from|based on|due to|because of)(?= (?-i:[P-R]),)")


@dataclass(frozen=True)
class Sentence:
    """`parts` has the words behind each letter, as they would stand in mid-sentence."""

    text: str
    frame: str
    parts: dict[str, str] = field(compare=False)

    def filled(self, frame: str) -> str:
        """The sentence in another frame, which the guard has passed."""
        frame = sentence_case(re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), frame))
        frame = _LACKS_THE_FACT.sub(r"\g<0> the fact that", _LACKS_THAT.sub(r"\g<0> that", frame))
        text = re.sub(
            r"(?P<start>^|(?<=\. ))?(?:(?P<verb>\w+(?: out)?) (?=[MG]\b))?"
            r"(?P<letter>\b[B-HJ-Z]\b|[Rr]ule \d)",
            self._part,
            frame,
        )
        text = text.removesuffix(".") + "." * self.text.endswith(".")
        return re.sub(r"([:,])? \n", lambda found: f"{found[1] or ':'}\n", text)

    def _part(self, found: re.Match[str]) -> str:
        part = self.parts[found["letter"].replace("Rule", "rule")]
        if "ing" in (found["verb"] or ""):
            part = gerund(part)
        opens = found["start"] is not None and re.match(r"[a-z]{2,}\b|a [a-z]{2}", part)
        return capitalised(part) if opens else part


def names_in(text: str) -> set[str]:
    """The words that keep their capital in mid-sentence."""
    return {*re.findall(r"(?<=[a-z,] )[A-Z][^\W\d]+", text)}


def cut(step: str, names: Collection[str]) -> Iterator[str | Sentence]:
    """The whole step in order: the sentences that can be reworded, and the text between them."""
    masked, done = _masked(step), 0
    for start, end in _spans(step, masked):
        if _SUPPOSES.search(masked, 0, end):
            break
        if sentence := _sentence(step[start:end], masked[start:end], names):
            yield from (step[done:start], sentence)
            done = end
    yield step[done:]


def _sentence(text: str, masked: str, names: Collection[str]) -> Sentence | None:
    for reads_actions in (True, False):
        with suppress(Unfaithful):
            return _Cutter(text, masked, names, reads_actions).sentence()
    return None


def _masked(step: str) -> str:
    """The step at its own length, with no punctuation or words inside formulas and brackets."""
    plain = _DISPLAYED.sub(lambda found: "\0" * len(found[0]), step)
    letters = list(plain.replace("\0", "Z"))
    formulas = [found.outer for found in stretches(plain)]
    brackets = [found.span() for found in _BRACKETED.finditer(plain)]
    for filler, spans in (("_", brackets), ("X", formulas)):
        for start, end in spans:
            if re.search(r"\w", plain[start:end]) or filler == "_":
                letters[start:end] = filler * (end - start)
    for rule in re.finditer(RULE, plain, re.IGNORECASE):
        if not any(start <= rule.start() < end for start, end in brackets):
            letters[slice(*rule.span())] = rule[0]
    return "".join(letters)


def _spans(step: str, masked: str) -> Iterator[tuple[int, int]]:
    """A sentence that only states something goes with the next, if that draws on it."""
    for line in _LINE.finditer(masked):
        label = _LABEL.match(step, line.start())
        spans: list[tuple[int, int]] = []
        for found in _SENTENCE.finditer(masked, label.end() if label else 0, line.end()):
            start, link = found.start(), _LEXICON.phrase_at(found[0], 0)
            draws = link and link.kinds[0] in ("so", "means")
            if draws and spans and _only_states(masked[slice(*spans[-1])]):
                start, _ = spans.pop()
            spans.append((start, found.end()))
        yield from spans


def _only_states(sentence: str) -> bool:
    opening = _LEXICON.phrase_at(sentence, 0)
    is_plain = not re.search(r"[,:?]|\. ", sentence) and not _REACHES_OUT.search(sentence)
    return is_plain and (not opening or opening.kinds == ["know"])


class _Cutter:
    """Without `reads_actions`, what "we" do after a link is hidden whole, to the sentence's end."""

    def __init__(self, text: str, masked: str, names: Collection[str], reads_actions: bool) -> None:
        self._reads_actions = reads_actions
        self._text, self._masked, self._names = text, masked, names
        self._place, self._last = 0, ""
        self._frame, self._parts = list[str](), dict[str, str]()

    def sentence(self) -> Sentence:
        """Raises `Unfaithful` if it could be misread."""
        text, masked = self._text, self._masked
        require(masked.endswith((".", "ZZZZ")) and not text[0].islower(), "unreadable")
        # Quotations and emphasis may run across a cut. A lone capital may be an initial.
        require(not re.search(r'["“”?!*]', masked), "unreadable")
        require(not re.search(r"(?<![\w$\\])[A-Z]\. ", text), "unreadable")
        while self._place < len(masked):
            self._take_next()
        frame = re.sub(r" (?=[,:;.])", "", " ".join(self._frame)).removesuffix(".") + "."
        require(is_readable(frame), "unreadable")
        # A bare statement has no link to reword, and could only be padded with "Note that".
        require(len(frame.split()) > 1, "unreadable")
        return Sentence(text, frame, self._parts)

    def _take_next(self) -> None:
        masked, place = self._masked, self._place
        phrase = _LEXICON.phrase_at(masked, place)
        if phrase and phrase.kinds[-1] in ("do", "to", "after", "begin"):
            phrase = phrase if _VERB.match(masked, phrase.end) else None
        if (
            not self._reads_actions
            and self._last in ("so", "comma")
            and masked.startswith(" we ", place)
        ):
            self._hide("loose", self._text[place + 1 :].removesuffix("."))
            self._place = len(masked)
        elif verb := _SOUGHT.match(masked, place) or (not phrase and _VERB.match(masked, place)):
            self._take_action(verb)
        elif phrase:
            self._take_phrase(phrase)
        elif named := self._named():
            self._hide(
                "thing", self._in_mid_sentence(self._text[slice(*named.span(1))], named.start(1))
            )
            self._frame.append("is")
            self._place, self._last = named.start(2), "is"
        else:
            self._take_clause()

    def _named(self) -> re.Match[str] | None:
        found = _NAMED.match(self._masked, self._place)
        if not found or self._last in ("since", "applying"):
            return None
        doubts = (_NO_QUANTITY, _AUXILIARY, _DENIAL, _REACHES_OUT)
        is_plain = not any(own.search(found[1]) for own in doubts)
        return found if is_plain and "=" in self._text[slice(*found.span(2))] else None

    def _take_phrase(self, phrase: Phrase) -> None:
        text = self._text[phrase.end - len(phrase.text) : phrase.end]
        if rule := re.search(RULE, text, re.IGNORECASE):
            name = f"rule {sum(own.startswith('rule') for own in self._parts) + 1}"
            self._parts[name], text = rule[0][0].lower() + rule[0][1:], text.replace(rule[0], name)
        self._frame.append(text if self._frame else capitalised(text))
        self._place, self._last = phrase.end, phrase.kinds[-1]

    def _take_action(self, verb: re.Match[str]) -> None:
        found = _END_OF_ACTION.search(self._masked, verb.end())
        assert found
        end, word = found.start(), verb[1].lower()
        rest, masked = self._text[verb.end() : end], self._masked[verb.end() : end]
        # "Adding 0 is easy" is a statement, and "expand and simplify" has a second verb to inflect.
        asks = re.match(" (?:how|wh|the (?:number|amount) )", masked) and "ing" not in word
        require(asks or not (_AUXILIARY.search(masked) or _DENIAL.search(masked)), "unreadable")
        require(not _GOES_ON.search(masked) and not masked.startswith(" that "), "unreadable")
        if base := _BASE_FORMS.get(word):
            stand_in = "apply" if word == base else "applying"
            self._hide("action", base + rest, stand_in if self._frame else stand_in.title())
        else:
            require(rest and not RELATION_SIGN.search(rest), "unreadable")
            self._hide("thing", rest.strip(), verb[1])
        self._place, self._last = end, "action"

    def _take_clause(self) -> None:
        start = self._place + self._masked[self._place].isspace()
        is_reason = self._last in ("since", "applying") and not self._parts.keys() - {"rule 1"}
        end = self._end_of_reason(start) if is_reason else self._end_of_clause(start)
        text, masked = self._text[start:end], self._masked[start:end]
        if re.fullmatch("X+|Z+", masked):
            kind = "equation" if RELATION_SIGN.search(text) else "value"
            self._hide(kind, "\n" + text if masked[0] == "Z" else text)
        else:
            text = self._in_mid_sentence(text, start)
            self._hide(self._kind_of_clause(text, masked), text)
        self._place, self._last = end, "clause"

    def _end_of_clause(self, start: int) -> int:
        for found in _PUNCTUATION.finditer(self._masked, start):
            link = _LEXICON.phrase_at(self._masked, found.end())
            if found[0] == "." or (link and link.kinds[0] in _LINKS):
                return found.start()
        return len(self._masked)

    def _end_of_reason(self, start: int) -> int:
        """The comma of "Since A, B", where A may be a list."""
        clause = self._masked[start : self._end_of_clause(start) + 1]
        commas = [start + found.start() for found in re.finditer(", ", self._masked[start:])]
        # "Since Ann left home, 3 hours have passed" gives a time.
        require(not _PERFECT.search(clause.partition(", ")[2]), "unreadable")
        for comma in commas:
            link = _LEXICON.phrase_at(self._masked, comma + 1)
            if link and link.kinds[0] in _AFTER_A_REASON:
                return comma
        found = re.fullmatch(r"([^,]+|.+, and [^,]+), [^,]+.", clause)
        require(found, "unreadable")
        assert found
        return start + found.end(1)

    def _in_mid_sentence(self, text: str, start: int) -> str:
        word = re.match(r"[^\W\d]*", text)[0]  # type: ignore[index]
        opens = not start or self._masked[:start].rstrip().endswith(".")
        if not opens or self._masked[start] == "X" or word in self._names:
            return text
        require(word.lower() in f"{_SUBJECTS} {_OTHER_OPENINGS}".split(), "unreadable")
        return text[0].lower() + text[1:]

    def _kind_of_clause(self, text: str, masked: str) -> str:
        has_verb = _AUXILIARY.search(masked) or _VERB_LIKE.search(masked)
        require(has_verb and not _NO_OPENING.match(masked), "unreadable")
        is_list = re.fullmatch(r"[^,]*|.*, (?:and|or) [^,]*", masked, re.DOTALL)
        is_plain = is_list and not _REACHES_OUT.search(masked) and not re.search(r"[:;]\s", masked)
        opening = re.split(r"\W", text)[0]
        return "statement" if is_plain and opening not in _OTHER_OPENINGS.split() else "loose"

    def _hide(self, kind: str, text: str, *before: str) -> None:
        free = [letter for letter in LETTERS[kind] if letter not in self._parts]
        require(free, "unreadable")
        self._parts[free[0]] = text
        self._frame += *before, free[0]
