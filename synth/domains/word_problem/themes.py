"""What a word-problem theme must hold."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from synth.domains.wording.library import Theme, WordList, Words


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError(f"expected [low, high] with low below high, not {list(span)}")
    return span


_Count = Annotated[int, Field(ge=2, le=5000)]
_Dollars = Annotated[float, Field(ge=0.25, le=1000, multiple_of=0.25)]
Span = Annotated[tuple[_Count, _Count], AfterValidator(_ordered)]


class Good(WordList):
    """Something countable, with the ranges in which its numbers are plausible."""

    one: Words
    many: Words
    container: tuple[Words, Words]
    per_container: Span
    price: Annotated[tuple[_Dollars, _Dollars], AfterValidator(_ordered)]
    grams: Span | None = None
    minutes: Span | None = None
    dozens: bool = False

    @cached_property
    def words(self) -> dict[str, str]:
        container, containers = self.container
        return {
            "one": self.one,
            "many": self.many,
            "container": container,
            "containers": containers,
        }


class StoryTheme(Theme):
    money: Literal["earn", "spend"]
    get: tuple[Words, Words, Words]
    part: tuple[Words, Words]
    recipients: tuple[Words, Words]
    most: int = Field(ge=100, le=2000)
    goods: list[Good] = Field(min_length=3)

    @cached_property
    def words(self) -> dict[str, str]:
        names = ("money", "get", "got", "getting", "part", "parted", "recipient", "recipients")
        return dict(zip(names, (self.money, *self.get, *self.part, *self.recipients), strict=True))

    @cached_property
    def traits(self) -> list[frozenset[str]]:
        """For each good, the facets that it makes sense to speak of, and the way money flows."""
        return [frozenset(self._traits(good)) for good in self.goods]

    def _traits(self, good: Good) -> Iterator[str]:
        yield from ("made", "gone", "left", "now", "share", "boxes")
        yield from ("money", "price", "usual_price", self.money)
        if good.dozens:
            yield "dozens"
        if good.grams:
            yield from ("grams", "kilograms", "ounces", "pounds")
        if self.money == "earn":
            yield from ("days", "weeks", "profit")
            if good.minutes:
                yield from ("minutes", "hours")

    @model_validator(mode="after")
    def _check_goods(self) -> Self:
        if len({good.many for good in self.goods}) < len(self.goods):
            raise ValueError("two goods have the same name")
        return self
