"""Stories and steps in English."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from synth.domains.parts import Account, Given
from synth.domains.word_problem.forms import form
from synth.domains.word_problem.notation import amount, equation
from synth.domains.word_problem.quantities import MONEY, Quantity
from synth.domains.word_problem.relations import KINDS
from synth.domains.word_problem.story import GIVEN, Operand, Relation, Step, Story
from synth.domains.wording.english import joined, listed, sentence_case
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.numerals import Exact, decimal

_COMPARED = "who did things other {0} | name other_name {0}"
_GOOD = "who whose they their one many container containers get got getting parted recipients"
SLOTS = {
    "more": Slot(_COMPARED.format("gap")),
    "fewer": Slot(_COMPARED.format("gap"), "fewer"),
    "times": Slot(_COMPARED.format("times"), "many"),
    "fraction": Slot(_COMPARED.format("part"), "many"),
    "times_more": Slot(_COMPARED.format("gap times"), "many"),
    "times_fewer": Slot(_COMPARED.format("gap times"), "many fewer"),
    "percent_more": Slot(_COMPARED.format("percent")),
    "percent_fewer": Slot(_COMPARED.format("percent"), "fewer"),
    **{
        kind: Slot(f"who many {number} | whose many {number} | who one {number}", _GOOD)
        for kind, number in {
            "remainder_after_gift": "gift",
            "remainder_after_gain": "gift",
            "gain": "gap",
            "profit": "gap",
            "share": "shares",
            "portion": "part",
            "percentage": "percent",
            "discount.earn": "percent",
            "discount.spend": "percent",
            "packing": "per_box",
            "daily": "per_day",
            "pace": "minutes_each",
            "metric_weight": "grams_each",
            "customary_weight": "ounces_each",
            "full_weeks": "",
            "work_weeks": "",
        }.items()
    },
    "question": Slot("question | unknown"),
    "step": Slot("statement | equation result | equation label", "unknown operation"),
    "step.reasoned": Slot("reason statement | reason equation result", "unknown operation"),
    "answer": Slot("answer | number"),
}

# For each facet: the verb in its base and past forms, the thing counted, and what follows it.
_FACETS = {
    "made": ("{get}", "{got}", "{many}", ""),
    "gone": ("{part}", "{parted}", "{many}", ""),
    "left": ("have", "had", "{many}", "left"),
    "now": ("end up with", "ended up with", "{many}", ""),
    "share": ("get", "got", "{many}", "from {owner}"),
    "boxes": ("{get}", "{got}", "{containers} of {many}", ""),
    "dozens": ("{get}", "{got}", "dozen {many}", ""),
    "money.earn": ("earn", "earned", "", "from {many}"),
    "money.spend": ("spend", "spent", "", "on {many}"),
    "profit": ("make", "made", "", "in profit on {many}"),
    "price.earn": ("charge", "charged", "", "for each {one}"),
    "price.spend": ("pay", "paid", "", "for each {one}"),
    "usual_price.earn": ("charge", "would normally have charged", "", "for each {one}"),
    "usual_price.spend": ("pay", "would normally have paid", "", "for each {one}"),
    **{
        unit: ("spend", "spent", unit, "{getting} {many}")
        for unit in ("minutes", "hours", "days", "weeks")
    },
    **{
        unit: ("{get}", "{got}", f"{unit} of {{many}}", "")
        for unit in ("grams", "kilograms", "ounces", "pounds")
    },
}
_JOINED = {facet: "\n".join(parts) for facet, parts in _FACETS.items()}
_TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times", 6: "six times"}
_FRACTIONS = {
    Fraction(1, 2): "half",
    Fraction(1, 3): "a third",
    Fraction(2, 3): "two thirds",
    Fraction(1, 4): "a quarter",
    Fraction(3, 4): "three quarters",
}
_CONVERSIONS = {
    "dozens": "a dozen is {}",
    "hours": "an hour has {} minutes",
    "kilograms": "a kilogram has {:,} grams",
    "pounds": "a pound has {} ounces",
}
_OPERATIONS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}


@dataclass(slots=True)
class Phrase:
    """The parts from which every mention of a quantity is put together."""

    who: str
    do: str
    did: str
    noun: str
    tail: str
    money: bool
    # For a difference, the phrase for the two amounts.
    between: "Phrase | None" = None

    def says(self, number: str) -> str:
        return joined(self.who, self.did, number, self.noun, self.tail)

    @property
    def how_many(self) -> str:
        return joined("how much" if self.money else "how many", self.noun)

    @property
    def unknown(self) -> str:
        return joined(self.how_many, self.who, self.did, self.tail)

    @property
    def name(self) -> str:
        if self.between:
            return f"the difference in {self.between.name}"
        head = "the amount" if self.money else f"the number of {self.noun}"
        return joined(head, self.who, self.did, self.tail)

    @property
    def label(self) -> str:
        if self.between:
            return "difference"
        return joined("amount" if self.money else self.noun, self.who, self.did, self.tail)


def word_problem(story: Story, speaker: Speaker) -> str:
    sentences = [story.setting]
    topic = None
    for relation in story.premises:
        mentioned = [story.quantities[index] for index in relation.quantities.values()]
        subject = story.quantities[relation.quantities["out"]].people
        pronoun = subject == topic and len(subject) == 1
        if clause := relation_clause(story, relation, speaker, pronoun=pronoun):
            sentences.append(sentence_case(f"{clause}."))
            # A pronoun is clear only after a sentence about that one person.
            alone = len({person for quantity in mentioned for person in quantity.people}) == 1
            topic = subject if alone and speaker.chance(0.85) else None
    goal = phrase_for(story, story.quantities[story.goal], speaker)
    question = joined(goal.how_many, "did", goal.who, goal.do, goal.tail)
    asked = speaker.say("question", question=question, unknown=goal.unknown)
    return " ".join([*sentences, sentence_case(asked)])


def word_step(story: Story, step: Step, speaker: Speaker) -> str:
    quantity = story.quantities[step.quantity]
    reason = _reason(story, step, speaker)
    shown = equation(story, step, speaker.voice, speaker.chance(0.5))
    phrase = phrase_for(story, quantity, speaker)
    people = {story.quantities[q].people for q in step.reading.quantities.values()}
    known = phrase
    if reason and len(people) == len(quantity.people) == 1:
        known = phrase_for(story, quantity, speaker, pronoun=True)
    result = amount(step.value, phrase.money)
    text = speaker.say(
        "step.reasoned" if reason else "step",
        reason=reason,
        equation=shown,
        statement=known.says(shown),
        result=known.says(result),
        unknown=phrase.unknown,
        label="difference" if phrase.between else phrase.name.removeprefix("the "),
        operation=operations(step),
    )
    if step.final:
        text += " " + speaker.say("answer", answer=result, number=decimal(step.value))
    return sentence_case(text)


def operations(step: Step) -> str:
    signs = form(step.written).operators[:: -1 if step.written.endswith(")") else 1]
    return " and then ".join(dict.fromkeys(_OPERATIONS[sign] for sign in signs))


def given(story: Story, index: int, speaker: Speaker) -> Given:
    relation = story.premises[index]
    clause = relation_clause(story, relation, speaker, pronoun=False, familiar=True)
    return Given(clause, in_problem=relation.kind not in _CONVERSIONS)


def account(story: Story, step: Step, speaker: Speaker) -> Account:
    phrase = phrase_for(story, story.quantities[step.quantity], speaker)
    claim = phrase.says(amount(step.value, phrase.money))
    return Account(claim, equation(story, step, speaker.voice, percent_sign=True))


def _reason(story: Story, step: Step, speaker: Speaker) -> str:
    """What a step recalls before it calculates: its relation, its inputs, or nothing."""
    if speaker.chance(0.1 if speaker.voice == "terse" else 0.35):
        return relation_clause(story, step.reading, speaker, pronoun=False)
    if speaker.chance(0.1 if speaker.voice == "terse" else 0.4):
        return recalled(story, inputs(story, step), speaker)
    return ""


def inputs(story: Story, step: Step) -> list[tuple[Quantity, Operand]]:
    slots = step.reading.quantities
    return [(story.quantities[slots[s]], own) for s, own in step.operands.items() if s in slots]


def recalled(story: Story, known: Sequence[tuple[Quantity, Operand]], speaker: Speaker) -> str:
    clauses, topic = [], None
    for quantity, operand in known:
        phrase = phrase_for(story, quantity, speaker, quantity.people == topic)
        topic = quantity.people if len(quantity.people) == 1 else None
        clauses.append(phrase.says(amount(operand.value, phrase.money)))
    return listed(clauses)


def phrase_for(story: Story, quantity: Quantity, speaker: Speaker, pronoun: bool = False) -> Phrase:
    names = [story.people[person].name for person in quantity.people]
    words = {**story.words, **story.goods[quantity.goods[0]], "owner": names[0]}
    if len(quantity.goods) > 1:
        words["many"] = listed([story.goods[good]["many"] for good in quantity.goods])
    parts = _JOINED.get(quantity.facet) or _JOINED[f"{quantity.facet}.{story.words['money']}"]
    do, did, noun, tail = parts.format_map(words).split("\n")
    who = story.people[quantity.people[0]].pronoun if pronoun else listed(names)
    if quantity.facet == "share":
        who = f"each {story.words['recipient']}"
    elif quantity.aggregate == "difference":
        between = Phrase(who, do, did, noun, tail, quantity.facet in MONEY)
        noun, tail = joined("more", noun), joined(tail, "than", names[1])
        return Phrase(names[0], do, did, noun, tail, between.money, between)
    elif quantity.aggregate == "average":
        tail = joined(tail, "per person on average")
    elif quantity.aggregate:
        tail = joined(tail, speaker.pick(("in total", "in all", "altogether")))
    if quantity.facet == "left" and any("gift" in premise.numbers for premise in story.premises):
        # Without this, what is left could be read as coming before the gift.
        tail += " at the end"
    return Phrase(who, do, did, noun, tail, quantity.facet in MONEY)


def relation_clause(
    story: Story, relation: Relation, speaker: Speaker, *, pronoun: bool, familiar: bool = False
) -> str:
    """A premise as a clause. It is empty for a sum, and for a conversion unless `familiar`."""
    if familiar and relation.kind in _CONVERSIONS:
        return _CONVERSIONS[relation.kind].format(int(relation.numbers["per_unit"]))
    out = story.quantities[relation.quantities["out"]]
    if relation.kind == GIVEN:
        phrase = phrase_for(story, out, speaker, pronoun)
        return phrase.says(amount(relation.numbers["value"], phrase.money))
    slot = f"discount.{story.words['money']}" if relation.kind == "discount" else relation.kind
    if slot not in SLOTS:
        return ""
    numbers = dict(_number(s, n, out.facet in MONEY, speaker) for s, n in relation.numbers.items())
    if KINDS[relation.kind].links == "comparison":
        base = story.quantities[relation.quantities["base"]]
        return speaker.say(slot, **numbers, **_comparison(story, out, base, speaker, pronoun))
    person = story.people[out.people[0]]
    return speaker.say(
        slot,
        **{**story.words, **story.goods[out.goods[0]], **numbers},
        who=person.pronoun if pronoun else person.name,
        whose=person.possessive if pronoun else f"{person.name}'s",
        they=person.pronoun,
        their=person.possessive,
    )


def _comparison(
    story: Story, out: Quantity, base: Quantity, speaker: Speaker, pronoun: bool
) -> dict[str, str]:
    same_person = out.people == base.people
    first = phrase_for(story, out, speaker, pronoun)
    second = phrase_for(story, base, speaker, same_person)
    alone = phrase_for(story, out.parts[0], speaker) if out.aggregate else first
    if same_person:
        other = second.noun
    elif base.aggregate:
        other = f"{second.who} combined"
    else:
        other = second.who + speaker.pick(("", " did"))
    return {
        "who": f"{first.who} together" if out.aggregate else first.who,
        "did": first.did,
        "things": joined(alone.noun, alone.tail),
        "other": other,
        "name": first.name,
        "other_name": second.name,
        "many": "much" if first.money else "many",
        "fewer": "less" if first.money else "fewer",
    }


def _number(slot: str, value: Exact, money: bool, speaker: Speaker) -> tuple[str, str]:
    """A relation's number as a template variable."""
    match slot:
        case "factor":
            in_words = value == 2 or speaker.chance(0.5)
            return "times", _TIMES[int(value)] if in_words else f"{value} times"
        case "part":
            in_words = value == Fraction(1, 2) or speaker.chance(0.5)
            return slot, (in_words and _FRACTIONS.get(Fraction(value))) or str(value)
        case "percent":
            return slot, f"{value * 100}%"
        case "rise" | "fall":
            return "percent", f"{abs(int(value * 100) - 100)}%"
    return slot, amount(value, money and slot == "gap")
