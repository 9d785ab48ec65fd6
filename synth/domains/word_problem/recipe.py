"""What a word-problem theme must also meet when a language model writes it."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple, Self

from inflex import Verb
from pydantic import Field, model_validator

from synth.core.errors import Redraw
from synth.domains.recipe import Listing, Noun, Recipe, check_plural, refuse
from synth.domains.word_problem.themes import Good
from synth.domains.wording.english import any_word, gerund
from synth.domains.wording.library import Theme, Vocabulary

# The arithmetic rests on these verbs: with "keep" for `part`, "how many were left" would be false.
_MAKING = """make assemble bake build carve catch collect cook craft gather grow harvest knit paint
    pick prepare print sew weave"""
_USING = "use donate hang install mail plant serve"
# The phrasings already use these words for other quantities and people.
_TAKEN = any_word(
    "(dollar|cent|gram|kilogram|ounce|pound|minute|hour|day|week|price|cost|profit|item)s?$"
)
_MAX_SPREAD = 10
_MAX_MINUTES = 240


class _Verbs(NamedTuple):
    """A field's verbs for each way that money flows. Inflecting is slow, so it is done late."""

    by_money: dict[str, str]
    forms: int

    def inflected(self, money: str) -> list[tuple[str, ...]]:
        """The first so many of "bake", "baked" and "baking", for each verb."""
        verbs = self.by_money[money].split()
        return [(verb, Verb(verb).past(), gerund(verb))[: self.forms] for verb in verbs]

    def __get_pydantic_json_schema__(self, *_: object) -> dict[str, Any]:
        return {"enum": [list(own) for money in self.by_money for own in self.inflected(money)]}


_GET = _Verbs({"earn": _MAKING, "spend": "buy order"}, forms=3)
_PART = _Verbs({"earn": "sell", "spend": _USING}, forms=2)


class _Frame(Theme):
    money: Literal["earn", "spend"]
    get: Annotated[tuple[str, str, str], _GET]
    part: Annotated[tuple[str, str], _PART]
    recipients: tuple[Noun, Noun]
    most: int = Field(ge=100, le=2000)

    @model_validator(mode="after")
    def _check_words(self) -> Self:
        getting, parting = _GET.inflected(self.money), _PART.inflected(self.money)
        if self.get not in getting or self.part not in parting:
            raise Redraw("wrong_verb", self.get[0])
        check_plural(*self.recipients)
        refuse(self.recipients[0], taken_word=_TAKEN)
        return self


class _Good(Good):
    one: Noun
    many: Noun
    container: tuple[Noun, Noun]


def _contained(first: str, second: str) -> bool:
    """Green apples would also count as apples."""
    words, others = set(first.split()), set(second.split())
    return words <= others or others <= words


def _check_good(good: Good, kept: Sequence[Good], vocabulary: Vocabulary) -> None:
    frame = vocabulary.theme
    for one, many in (good.one, good.many), good.container:
        check_plural(one, many)
        refuse(one, taken_word=_TAKEN)
    if any(_contained(good.one, other.one) for other in kept):
        raise Redraw("near_duplicate", good.one)
    goods = [good, *kept]
    counted = {frame.recipients[0], *(other.container[0] for other in goods)}
    if any(_contained(other.one, name) for other in goods for name in counted):
        raise Redraw("ambiguous_noun", good.one)
    spans = filter(None, (good.per_container, good.price, good.grams, good.minutes))
    if (
        any(high > _MAX_SPREAD * low for low, high in spans)
        or 2 * good.per_container[1] > frame.most
        or (good.minutes and good.minutes[1] > _MAX_MINUTES)
    ):
        raise Redraw("implausible_range", good.one)


RECIPE = Recipe(
    _Frame,
    Listing(
        field="goods",
        item=_Good,
        wanted=6,
        least=3,
        per_request=2,
        check=_check_good,
        name=attrgetter("many"),
    ),
)
