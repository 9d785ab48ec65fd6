"""One theme in the making: first its frame, then its listing, a few items at a time."""

import json
import math
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from synth.core.errors import Redraw
from synth.core.seeding import seeded
from synth.domains.recipe import NUMBER, PRONOUN, QUANTIFIER, Listing, refuse
from synth.domains.wording.library import Theme
from synth.generation.theming.prompts import Prompts
from synth.io.llm.base import Request
from synth.io.llm.replies import Reply

FRAME_TRIES = 4
# A listing may take this many times the requests that it would need if nothing were rejected.
LISTING_PATIENCE = 3
_SENTENCE = re.compile(r"[A-Z][\w'’-]*(,? [\w'’-]+){3,24}\.")

# It yields each request, is sent the reply, and returns what it has made.
Dialogue = Generator[Request, Reply, Any]


@dataclass
class Tally:
    """The pieces judged: settings, frames, items, whole themes and unusable replies."""

    accepted: int = 0
    rejected: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def judging(self) -> Iterator[None]:
        """Counts a rejection in the block by its reason, and goes on after the block."""
        try:
            yield
        except Redraw as redraw:
            self.rejected[redraw.reason] += 1
        except ValidationError as error:
            first = error.errors()[0]
            # An unknown key is the model's own text, and no name for a reason.
            known = first["loc"] and first["type"] != "extra_forbidden"
            self.rejected[f"invalid_{first['loc'][0]}" if known else "off_schema"] += 1


class Draft:
    def __init__(self, prompts: Prompts, topic: str, tally: Tally, *seed: object) -> None:
        self._prompts = prompts
        self._topic = topic
        self._tally = tally
        self._seeds = seeded(prompts.domain.name, topic, *seed)

    def write(self) -> Dialogue:
        """Returns a valid theme, or raises `Redraw` or `ValidationError`."""
        frame = yield from self._frame()
        fields = frame.model_dump()
        if listing := self._prompts.recipe.listing:
            items = yield from self._items(listing, frame)
            fields[listing.field] = TypeAdapter(list[Any]).dump_python(items)
        return self._prompts.theme_model.model_validate(fields)

    def _frame(self) -> Dialogue:
        for _ in range(FRAME_TRIES):
            reply = yield self._prompts.frame_request(self._topic, self._seed())
            with self._tally.judging():
                fields = _object_with_list(reply, "settings")
                fields |= {"settings": self._sound_settings(fields["settings"]), "reserved": False}
                frame = self._prompts.recipe.frame.model_validate(fields)
                self._tally.accepted += 1
                return frame
        raise Redraw("no_frame")

    def _sound_settings(self, offered: list[Any]) -> list[str]:
        """A setting opens the problem, so a quantity, rule or person in it would be a premise."""
        names = {person.name for person in self._prompts.vocabulary.people}
        shown = {text for theme in self._prompts.examples.values() for text in theme.settings}
        kept = []
        for text in offered:
            with self._tally.judging():
                if not isinstance(text, str) or not _SENTENCE.fullmatch(text):
                    raise Redraw("not_a_sentence")
                refuse(text, number=NUMBER, quantifier=QUANTIFIER, pronoun=PRONOUN)
                if names.intersection(re.findall(r"\w+", text)):
                    raise Redraw("names_a_person")
                if text in shown:
                    raise Redraw("copied_example")
                kept.append(text)
        return list(dict.fromkeys(kept))

    def _items(self, listing: Listing[Any], frame: Theme) -> Dialogue:
        adapter = TypeAdapter(listing.item)
        vocabulary = replace(self._prompts.vocabulary, theme=frame)
        examples = self._prompts.examples.values()
        shown = {listing.name(item) for theme in examples for item in getattr(theme, listing.field)}
        kept: list[Any] = []
        for _ in range(LISTING_PATIENCE * math.ceil(listing.wanted / listing.per_request)):
            reply = yield self._prompts.item_request(listing, frame, kept, self._seed())
            offered = []
            with self._tally.judging():
                offered = _object_with_list(reply, listing.field)[listing.field]
            for entry in offered:
                with self._tally.judging():
                    item = adapter.validate_python(entry)
                    if listing.name(item) in shown:
                        raise Redraw("copied_example")
                    listing.check(item, kept, vocabulary)
                    kept.append(item)
                    self._tally.accepted += 1
                if len(kept) == listing.wanted:
                    return kept
        if len(kept) < listing.least:
            raise Redraw(f"too_few_{listing.field}")
        return kept

    def _seed(self) -> int:
        return self._seeds.getrandbits(31)


def _object_with_list(reply: Reply, key: str) -> dict[str, Any]:
    if reply.failure:
        raise Redraw(reply.failure)
    fields: dict[str, Any] = json.loads(reply.text)
    if not isinstance(fields.get(key), list) or not fields[key]:
        raise Redraw("off_schema")
    return fields
