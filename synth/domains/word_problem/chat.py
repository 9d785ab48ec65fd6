"""Paragraphs of calculations, as a chat model writes them."""

from synth.domains.paragraphs import Chat, Paragraph
from synth.domains.word_problem.forms import form
from synth.domains.word_problem.notation import amount, equation, undone
from synth.domains.word_problem.relations import KINDS
from synth.domains.word_problem.story import Step, Story
from synth.domains.word_problem.wording import (
    inputs,
    operations,
    phrase_for,
    recalled,
    relation_clause,
)
from synth.domains.wording.english import capitalised, listed
from synth.domains.wording.manners import MANNERS, Manner, each_worded, tidied
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.numerals import decimal

_FAMILIES = {kind.family for kind in KINDS.values()}
_MOST_IN_A_PLAN = 3
CHAT_SLOTS = {
    "chat.plan": Slot("unknown | name"),
    "chat.outline": Slot("unknowns | list"),
    **dict.fromkeys(("chat.first", "chat.next", "chat.last", "chat.title"), Slot("unknown | name")),
    "chat.work": Slot("shown", "operation"),
    "chat.work.reasoned": Slot("reason shown", "operation"),
    "chat.result": Slot("result"),
    "chat.sentence": Slot("statement"),
    "chat.sentence.reasoned": Slot("reason statement"),
    "chat.check": Slot("shown", "name"),
    "chat.answer": Slot("number | boxed", "result name"),
    **{f"chat.explain.{family}": Slot("") for family in _FAMILIES},
}


def _word(story: Story, paragraph: Paragraph[Step], speaker: Speaker) -> str:
    manner, moves = MANNERS[paragraph.manner], paragraph.moves
    match paragraph.role:
        case "plan":
            return _plan(story, True, speaker)
        case "check":
            return manner.finished(_check(story, moves[0], manner, speaker))
        case "explain":
            return speaker.say(f"chat.explain.{paragraph.rule.removesuffix('_backward')}")

    def word_move(place: int, move: Step) -> str:
        return _move(story, paragraph, place, speaker)

    opening = _plan(story, False, speaker) if speaker.step == 0 else ""
    passages = [*each_worded(moves, speaker, word_move)]
    title = _about("chat.title", story, moves[-1].quantity, speaker) if manner.heading else ""
    closing = _answer(story, moves[-1], speaker) if moves[-1].final else ""
    return manner.finished(opening, manner.paragraph(paragraph.number, title, passages), closing)


def _about(slot: str, story: Story, quantity: int, speaker: Speaker) -> str:
    phrase = phrase_for(story, story.quantities[quantity], speaker)
    return speaker.say(slot, unknown=phrase.unknown, name=phrase.name)


def _plan(story: Story, is_alone: bool, speaker: Speaker) -> str:
    text = _about("chat.plan", story, story.goal, speaker)
    if not is_alone:
        return text
    first = [story.premises[task.premise].quantities[task.target] for task in story.agenda[:-1]]
    unknowns = [
        phrase_for(story, story.quantities[own], speaker).unknown for own in first[:_MOST_IN_A_PLAN]
    ]
    bullets = "".join([f"\n- {capitalised(unknown)}" for unknown in unknowns])
    return f"{text} {speaker.say('chat.outline', unknowns=listed(unknowns), list=bullets)}"


def _move(story: Story, paragraph: Paragraph[Step], place: int, speaker: Speaker) -> str:
    manner, move = MANNERS[paragraph.manner], paragraph.moves[place]
    leads, in_sentence, labels, repeats, percent_sign = (
        speaker.chance(rate) for rate in (0.6, 0.6, 0.5, 0.4, 0.4)
    )
    lead, is_titled = "", bool(manner.heading) and move is paragraph.moves[-1]
    if leads and not is_titled:
        is_first = paragraph.number == 1 and not place
        slot = "chat.first" if is_first else "chat.last" if move.final else "chat.next"
        lead = _about(slot, story, move.quantity, speaker) + " "
    reason = _reason(story, move, bool(place), speaker)
    reasoned = ".reasoned" if reason else ""
    phrase = phrase_for(story, story.quantities[move.quantity], speaker)
    formula = equation(story, move, _notation(manner), percent_sign, in_stages=True)
    if in_sentence and not manner.display and not move.final:
        statement = phrase.says(formula)
        text = speaker.say(f"chat.sentence{reasoned}", reason=reason, statement=statement)
        return lead + text
    is_named = bool(lead) or is_titled
    if labels and manner.display and not lead:
        formula, is_named = rf"\text{{{capitalised(phrase.label)}}} = {formula}", True
    shown, operation = manner.shown(formula), operations(move)
    text = speaker.say(f"chat.work{reasoned}", reason=reason, shown=shown, operation=operation)
    # After the last calculation, the answer says what it found.
    if not move.final and (repeats or not is_named):
        text += speaker.say("chat.result", result=phrase.says(amount(move.value, phrase.money)))
    return lead + text


def _reason(story: Story, move: Step, goes_on: bool, speaker: Speaker) -> str:
    """Its relation, perhaps after an input; or all its inputs, if the relation is a plain one."""
    known = [own for own in inputs(story, move) if own[1].step is None or not goes_on]
    first = known[0][0].people if known else ()
    # To recall a group's number would name all its members twice in one sentence.
    recalls = speaker.chance(0.4) and len(first) == 1
    pronoun = recalls and first == story.quantities[move.reading.quantities["out"]].people
    relation = relation_clause(story, move.reading, speaker, pronoun=pronoun, familiar=True)
    if relation and recalls:
        return f"{recalled(story, known[:1], speaker)} and {relation}"
    return relation or recalled(story, known, speaker)


def _notation(manner: Manner) -> str:
    """Among prices, models that write `$` around formulas leave them as plain text."""
    return "latex" if manner.display else "terse" if manner.dollars else "plain"


def _can_check(move: Step) -> bool:
    return len(KINDS[move.reading.kind].forms) > 1 and len(form(move.written).slots) < 4


def _check(story: Story, move: Step, manner: Manner, speaker: Speaker) -> str:
    back = undone(move)
    shown = manner.shown(equation(story, back, _notation(manner), percent_sign=False))
    name = phrase_for(story, story.quantities[back.quantity], speaker).name
    return tidied(speaker.say("chat.check", shown=shown, name=name))


def _answer(story: Story, last: Step, speaker: Speaker) -> str:
    phrase, number = (
        phrase_for(story, story.quantities[last.quantity], speaker),
        decimal(last.value),
    )
    boxed = rf"\(\boxed{{{number}}}\)"
    values = {
        "number": number,
        "boxed": phrase.says(f"{boxed} dollars" if phrase.money else boxed),
        "result": phrase.says(amount(last.value, phrase.money)),
    }
    return tidied(speaker.say("chat.answer", **values, name=phrase.name))


CHAT = Chat(_word, _can_check, usual_moves=7)
