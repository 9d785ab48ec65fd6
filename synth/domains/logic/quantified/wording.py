"""Arguments and their steps in English."""

from synth.domains.logic.quantified.argument import Argument, Inference
from synth.domains.logic.quantified.moves import rule_for
from synth.domains.logic.quantified.statements import FORMS, PEOPLE, RELATIONS, Statement
from synth.domains.logic.wording import concluded, introduce
from synth.domains.parts import Account, Given
from synth.domains.wording.english import sentence_case, third_person, with_article
from synth.domains.wording.phrasebook import Slot, Speaker

# Where this argument is negated, the form has a slot of its own, which says "no" for it.
_SAYS_NO = {
    **dict.fromkeys(("all", "not_all", "if_all"), "B"),
    **dict.fromkeys(("everyone", "not_everyone", "all_subjects", "all_objects"), "A"),
    **dict.fromkeys(("all_toward", "toward_all"), "R"),
}
# In "does not swim and rows", the "not" may seem to cover both; so it goes last.
_INTERCHANGEABLE = {
    **dict.fromkeys(("both", "either", "not_some", "if_either", "if_both"), "AB"),
    "then_either": "BC",
}
SLOTS = {
    **{
        f"say.{name}{suffix}": Slot(" ".join(form.variables), "member a_member they")
        for name, form in FORMS.items()
        for suffix in (["", ".no"] if name in _SAYS_NO else [""])
    },
    "direct.cite": Slot("ref claim"),
    "direct.both": Slot("ref rule claim"),
    "suppose": Slot("case"),
    "suppose.again": Slot("case"),
    "either_way": Slot("claim"),
    "together": Slot("ref other"),
}


def word_problem(argument: Argument, speaker: Speaker) -> str:
    lines = [
        f"{number}. {sentence_case(clause(argument, statement, speaker))}."
        for number, statement in enumerate(argument.statements, start=1)
    ]
    cast = [introduce(argument.people, argument.member, speaker)] if argument.people else []
    asked = clause(argument, argument.question, speaker)
    question = sentence_case(speaker.say("question", statement=asked))
    return "\n".join([" ".join([argument.setting, *cast]), "", "Premises:", *lines, "", question])


def word_step(argument: Argument, step: Inference, speaker: Speaker) -> str:
    case, facts, claim = spoken(argument, step)
    ref, *others = [f"premise {place + 1}" for place in sorted(step.option.premises)]
    joint = ", and " if facts[1:] and facts[0].form == "case" else " and "
    values = {
        "facts": joint.join([clause(argument, fact, speaker) for fact in facts]),
        "claim": clause(argument, claim, speaker),
        "ref": speaker.say("together", ref=ref, other=others[0]) if others else ref,
    }
    if closes_cases(step):
        values["claim"] = speaker.say("either_way", claim=values["claim"])
    if rule := quoted(argument, step):
        values["rule"] = clause(argument, rule, speaker)
    kind = "open" if not step.settled else "step" if facts else "direct"
    sentences = [speaker.frame(f"{kind}.{'both' if rule else 'cite'}", **values)]
    if case:
        opening = "suppose.again" if facts else "suppose"
        sentences.insert(0, speaker.frame(opening, case=clause(argument, case, speaker)))
    if step.final:
        sentences.append(speaker.frame("answer", answer=argument.answer(step).lower()))
    return sentence_case(" ".join(sentences))


def given(argument: Argument, index: int, speaker: Speaker) -> Given:
    return Given(clause(argument, argument.statements[index], speaker), f"premise {index + 1}")


def account(argument: Argument, step: Inference, speaker: Speaker) -> Account:
    statement = step.option.claim if step.settled else argument.question
    return concluded(clause(argument, statement, speaker), step.settled)


def spoken(
    argument: Argument, step: Inference
) -> tuple[Statement | None, list[Statement], Statement]:
    """The case that a step supposes, if any, and its facts and claim as it words them there."""
    claim = step.option.claim if step.settled else argument.question
    if not step.settled and claim.form in ("fact", "related") and claim.literals[0] < 0:
        claim = claim.denied()
    if claim.form != "case":
        return None, step.known, claim
    person, case, _ = claim.arguments
    *facts, claim = (Statement("fact", (person, s.arguments[2])) for s in (*step.known, claim))
    return Statement("fact", (person, case)), facts, claim


def closes_cases(step: Inference) -> bool:
    return step.settled and rule_for(step.known, step.option.claim) == "cases"


def quoted(argument: Argument, step: Inference) -> Statement | None:
    first, *others = step.option.premises
    return argument.statements[first] if step.restates_premise and not others else None


def clause(argument: Argument, statement: Statement, speaker: Speaker) -> str:
    named, slot = statement.named, f"say.{statement.form}"
    if named.get(variable := _SAYS_NO.get(statement.form, ""), 1) < 0:
        named[variable], slot = -named[variable], f"{slot}.no"
    if twins := _INTERCHANGEABLE.get(statement.form):
        ordered = sorted([named[twin] for twin in twins], key=lambda own: own < 0)
        named.update(zip(twins, ordered, strict=True))
    values = {"member": argument.member, "a_member": with_article(argument.member), "they": ""}
    for variable, own in named.items():
        if variable in PEOPLE:
            values[variable] = argument.people[own].name
        else:
            phrases = argument.relations if variable in RELATIONS else argument.attributes
            values[variable] = third_person(phrases[abs(own) - 1], own > 0)
    if "p" in named:
        values["they"] = argument.people[named["p"]].pronoun
    return speaker.say(slot, **values)
