"""Each unsound piece that a model may offer is rejected by name, and stays out of the theme."""

import json
from functools import cache

import pytest
from stand_in import theme_fields

from synth.domains.wording.library import Library
from synth.generation.registry import DOMAINS
from synth.generation.theming.drafts import Draft, Tally
from synth.generation.theming.prompts import Prompts
from synth.io.llm.replies import Reply

APPLE = {
    "one": "apple",
    "many": "apples",
    "container": ["crate", "crates"],
    "per_container": [10, 40],
    "price": [0.5, 2],
}
PEAR = APPLE | {"one": "pear", "many": "pears"}


@cache
def prompts(domain):
    return Prompts(DOMAINS[domain], Library(None, list(DOMAINS)))


def drafted(domain, key, value):
    """The theme and the rejections, when the first answer that has `key` gives `value` for it."""
    tally, pending, reply = Tally(), {key: value}, None
    dialogue = Draft(prompts(domain), "a market", tally).write()
    try:
        while True:
            request = dialogue.send(reply)
            schema = {"json_schema": {"schema": request.schema}}
            fields = theme_fields({"seed": request.seed, "response_format": schema})
            reply = Reply(json.dumps({k: pending.pop(k, v) for k, v in fields.items()}))
    except StopIteration as finished:
        return finished.value, tally.rejected


@pytest.mark.parametrize(
    ("attribute", "reason"),
    [
        ("own a dog or a cat", "connective"),
        ("feed all the cats", "quantifier"),
        ("own two boats", "number"),
        ("wash her car", "pronoun"),
        ("help the others", "reference"),
        ("be the captain", "unique"),
        ("friendly", "unknown_verb"),
        ("owns a boat", "unknown_verb"),
        ("be good at", "not_a_short_phrase"),
        ("be a trader", "given_by_setting"),
        ("have a blue van", "near_duplicate"),
        ("own a large blue van", "near_duplicate"),
        ("own a red van", "near_duplicate"),
        ("be unmarried", "near_duplicate"),
        ("own a parrot", "near_duplicate"),
        ("feed the penguins", "copied_example"),
        ("own {{ x }}", "off_schema"),
        (7, "off_schema"),
    ],
)
def test_attributes(attribute, reason):
    theme, rejected = drafted("logic", "attributes", ["own a blue van", "be married", attribute])
    assert rejected == {reason: 1} and attribute not in theme.attributes
    assert theme.attributes[:2] == ["own a blue van", "be married"]


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("The market had 12 stalls.", "number"),
        ("The market had a dozen stalls.", "number"),
        ("All the traders wear hats.", "quantifier"),
        ("We went to the market.", "pronoun"),
        ("A market", "not_a_sentence"),
        ("A city zoo keeps records on its zookeepers.", "copied_example"),
        (f"{prompts('logic').vocabulary.people[0].name} runs the market.", "names_a_person"),
    ],
)
def test_settings(setting, reason):
    theme, rejected = drafted("logic", "settings", [setting, "The market was busy."])
    assert rejected == {reason: 1} and theme.settings == ["The market was busy."]


@pytest.mark.parametrize(
    ("domain", "key", "value", "reason"),
    [
        ("logic", "member", "traders", "wrong_plural"),
        ("logic", "member", "the trader", "not_a_noun"),
        ("word_problem", "part", ["keep", "kept"], "wrong_verb"),
        ("word_problem", "money", "spend", "wrong_verb"),
        ("word_problem", "recipients", ["cook", "guests"], "wrong_plural"),
        ("word_problem", "most", 5, "invalid_most"),
    ],
)
def test_frames(domain, key, value, reason):
    theme, rejected = drafted(domain, key, value)
    assert rejected == {reason: 1} and theme.model_dump(mode="json")[key] != value


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"one": "rice", "many": "rice"}, "wrong_plural"),
        ({"one": "green apple", "many": "green apples"}, "near_duplicate"),
        ({"one": "crate", "many": "crates"}, "ambiguous_noun"),
        ({"container": ["pound", "pounds"]}, "taken_word"),
        ({"price": [1, 900]}, "implausible_range"),
        ({"per_container": [100, 200]}, "implausible_range"),
        ({"price": [1, 2.99]}, "invalid_price"),
        ({"colour": "green"}, "off_schema"),
    ],
)
def test_goods(change, reason):
    theme, rejected = drafted("word_problem", "goods", [APPLE, PEAR | change])
    assert rejected == {reason: 1}
    assert theme.goods[0].one == "apple" and (PEAR | change)["one"] not in theme.goods[1].one
