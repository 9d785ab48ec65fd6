"""A domain's requests, from its `theme.jinja` and the built-in themes named there as examples."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from synth.domains.base import Domain
from synth.domains.recipe import Listing, Recipe
from synth.domains.wording.library import Library, Theme
from synth.domains.wording.prompt_files import load_prompts
from synth.generation.theming.schemas import portable_schema
from synth.io.llm.base import Message, Request
from synth.templates import BUILT_IN

PROMPT_FILE = "theme.jinja"
_SETTINGS = 3
_TEMPERATURE = 0.8


def has_prompt(domain: Domain) -> bool:
    return (BUILT_IN / domain.name / PROMPT_FILE).is_file()


class Prompts:
    def __init__(self, domain: Domain, library: Library) -> None:
        files = domain.template_files
        assert files.theme is not None
        self.domain, self.theme_model = domain, files.theme
        self.recipe = files.recipe or Recipe(files.theme)
        self._template = load_prompts(domain.name, PROMPT_FILE)
        self.topics: list[str] = self._template.topics
        built_in = library.vocabularies(domain.name, files.theme, files.everyday, reserved=False)
        self.examples: dict[str, Theme] = {n: built_in[n].theme for n in self._template.examples}
        # The names and everyday words, which every theme shares.
        self.vocabulary = next(iter(built_in.values()))
        self._frame_schema = portable_schema(self.recipe.frame)
        del self._frame_schema["properties"]["reserved"]
        self._frame_schema["properties"]["settings"]["maxItems"] = _SETTINGS
        self._system = self._template.system(self._frame_schema).strip()
        self._frame_turns = [
            (self._template.ask_frame(name.replace("_", " ")), self._frame_reply(theme))
            for name, theme in self.examples.items()
        ]
        self._item_turns: list[tuple[str, str]] = []
        if listing := self.recipe.listing:
            self._item_turns = [self._item_turn(listing, t) for t in self.examples.values()]
            count = {"minItems": listing.per_request, "maxItems": listing.per_request}
            items = {"type": "array", "items": portable_schema(listing.item), **count}
            self._item_schema = {
                "type": "object",
                "properties": {listing.field: items},
                "required": [listing.field],
                "additionalProperties": False,
            }

    def frame_request(self, topic: str, seed: int) -> Request:
        question = self._template.ask_frame(topic)
        return self._request(self._frame_turns, question, self._frame_schema, seed)

    def item_request(
        self, listing: Listing[Any], frame: Theme, kept: Sequence[Any], seed: int
    ) -> Request:
        question = self._template.ask_items(frame, [*map(listing.name, kept)], listing.per_request)
        return self._request(self._item_turns, question, self._item_schema, seed)

    def likely_exchanges(self, topic: str) -> Iterator[tuple[Request, str]]:
        """One theme's requests if nothing is rejected, with an example standing in for replies."""
        yield self.frame_request(topic, 0), self._frame_turns[0][1]
        if listing := self.recipe.listing:
            example = next(iter(self.examples.values()))
            for done in range(0, listing.wanted, listing.per_request):
                kept = getattr(example, listing.field)[:done]
                yield self.item_request(listing, example, kept, 0), self._item_turns[0][1]

    def _frame_reply(self, theme: Theme) -> str:
        fields = theme.model_dump(mode="json")
        return json.dumps({name: fields[name] for name in self._frame_schema["properties"]})

    def _item_turn(self, listing: Listing[Any], theme: Theme) -> tuple[str, str]:
        items = theme.model_dump(mode="json", exclude_defaults=True)[listing.field]
        # Built-in lists are grouped by kind, so a stride shows their variety.
        shown = items[:: max(1, len(items) // listing.per_request)][: listing.per_request]
        question = self._template.ask_items(theme, [], listing.per_request)
        return question, json.dumps({listing.field: shown})

    def _request(
        self, turns: Sequence[tuple[str, str]], question: str, schema: dict[str, Any], seed: int
    ) -> Request:
        messages = [Message("system", self._system)]
        for asked, answered in turns:
            messages += Message("user", asked.strip()), Message("assistant", answered)
        return Request(
            messages=(*messages, Message("user", question.strip())),
            seed=seed,
            # A token for each character leaves room for a reply twice as long, or indented.
            max_tokens=max(len(answered) for _, answered in turns),
            temperature=_TEMPERATURE,
            schema=schema,
            may_think=False,
        )
