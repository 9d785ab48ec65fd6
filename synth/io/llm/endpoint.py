"""One OpenAI-compatible server. The `openai` client retries, backs off and honours Retry-After."""

import logging
import os
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, cast

import openai
from pydantic import BaseModel, Field, ValidationError

from synth.core.errors import InputError, SynthError
from synth.io.llm.base import Completion, Refusal, Request, chances_of
from synth.io.llm.bodies import LIMIT, TOO_LONG, body_of, next_to_give_up
from synth.io.llm.options import KEY_VARIABLE, ModelOptions

_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt|moderation", re.I)
# The statuses with which servers refuse one field of a body.
_ABOUT_A_FIELD = (400, 403, 404, 413, 416, 422, 500, 501)
# In seconds. Past the first, the `openai` client either gives up or retries at once.
_CLIENTS_PATIENCE, _PATIENCE = 60, 3600
_WORD = re.compile(r"[A-Za-z]+|[0-9]+")
_SHORTEST_CONTEXT = 500

_log = logging.getLogger("synth")


class Unreachable(SynthError):
    """No connection, even after the retries, or none for a long time."""


class _Message(BaseModel):
    content: str | None = None


class _Likely(BaseModel):
    token: str
    logprob: float


class _Token(_Likely):
    top_logprobs: list[_Likely] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Body(BaseModel):
    """The part of a response that is used. The client itself checks none of it."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class _Pooled(BaseModel):
    data: list[list[float]] = Field(min_length=1)


class _PoolingBody(BaseModel):
    data: list[_Pooled] = Field(min_length=1)


class Endpoint:
    def __init__(self, url: str, options: ModelOptions) -> None:
        self.url = url
        self._options = options
        self._refused: set[str] = set()
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that cannot be sent in a header")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=options.seconds_for(0),
            max_retries=options.retries,
            http_client=openai.DefaultHttpxClient(
                # A redirect could lead to a host that the user did not name.
                follow_redirects=False,
                event_hooks={"response": [self._sit_out_long_wait]},
            ),
        )
        # This imports much of `openai`, which the threads must not all do at once.
        self._create = self._client.chat.completions.with_raw_response.create

    def complete(self, request: Request) -> Completion | Refusal:
        try:
            body = _Body.model_validate_json(self._post(request, {*self._refused}))
        except (ValidationError, openai.APIError) as error:
            return self._refusal(error)
        choice, tokens = body.choices[0], body.usage or _Tokens()
        if choice.finish_reason == "content_filter":
            return "filtered"
        if choice.finish_reason in ("abort", "error"):
            return "server_error"
        if _was_cut(request, tokens.prompt_tokens or 0):
            return "too_long"
        return Completion(
            text=choice.message.content or "",
            truncated=choice.finish_reason == "length",
            prompt_tokens=tokens.prompt_tokens or 0,
            reply_tokens=tokens.completion_tokens or 0,
            chances=chances_of(request.weigh, _weighed(choice)),
        )

    def pool(self, tokens: list[int]) -> list[list[float]] | Refusal:
        """Each token's class probabilities, from vLLM's /pooling."""
        url = f"{self.url.removesuffix('/v1')}/pooling"
        body = {"model": self._options.model, "input": tokens, "task": "token_classify"}
        try:
            text = self._client.post(url, body=body, cast_to=str)
            return _PoolingBody.model_validate_json(text).data[0].data
        except (ValidationError, openai.APIError) as error:
            return self._refusal(error)

    def close(self) -> None:
        self._client.close()

    def _post(self, request: Request, refused: set[str]) -> bytes:
        """A field that the server refuses is given up, and not sent to it again."""
        try:
            response = self._create(
                model=self._options.model,
                timeout=self._options.seconds_for(request.max_tokens),
                messages=cast(Any, request.chat),
                extra_body=body_of(request, refused),
            )
        except openai.APIStatusError as error:
            field = next_to_give_up(request, refused, error.status_code, error.response.text)
            if field is None or error.status_code not in _ABOUT_A_FIELD:
                raise
            return self._post(request, refused | {field})
        for field in (refused - self._refused) & {"seed", "temperature"}:
            _log.warning("Warning: %s refuses the %s, and uses its own", self.url, field)
        self._refused |= refused - {LIMIT}
        return response.content

    def _sit_out_long_wait(self, response: Any) -> None:
        """Leaves the client one second of it, so that the client still counts the tries."""
        wait = _retry_after(response)
        tries = int(response.request.headers.get("x-stainless-retry-count", 0))
        if _CLIENTS_PATIENCE < wait <= _PATIENCE and tries < self._options.retries:
            response.read()
            _log.warning("Warning: %s asks for a wait of %d seconds", self.url, wait)
            time.sleep(wait - 1)
            response.headers["retry-after-ms"] = "1000"

    def _refusal(self, error: Exception) -> Refusal:
        """Raises what no other request would escape either."""
        if isinstance(error, openai.APITimeoutError):
            return "timeout"
        if isinstance(error, openai.APIConnectionError):
            cause = self._shown(str(error.__cause__ or error))
            raise Unreachable(f"{self.url} cannot be reached: {cause}") from None
        if not isinstance(error, openai.APIStatusError):
            return "server_error"
        status, text = error.status_code, error.response.text
        if (wait := _retry_after(error.response)) > _PATIENCE:
            raise Unreachable(f"{self.url} asks for a wait of {wait:,.0f} seconds") from None
        if status == 429:
            return "rate_limited"
        if status == 413 or TOO_LONG.search(text):
            return "too_long"
        if status == 400 and _FILTERED.search(text):
            return "filtered"
        if status >= 500 or status in (408, 409):
            return "server_error"
        raise self._explained(status, text) from None

    def _explained(self, status: int, text: str) -> SynthError:
        message = f"{self.url} answered {status}: {self._shown(text)}"
        if status in (401, 403):
            return InputError(f"{message}; check the key in {KEY_VARIABLE}")
        if status in (404, 405):
            return InputError(f"{message}; check the model's name, and that the URL ends in /v1")
        if status < 400:
            return InputError(f"{message}; redirects are not followed, so give the final URL")
        return SynthError(message)

    def _shown(self, text: str) -> str:
        """A server's words on one short line. Some repeat the key that they were sent."""
        text = text.replace(self._key, "***") if self._key else text
        return "".join(filter(str.isprintable, " ".join(text.split())))[:300]


def _was_cut(request: Request, tokens_read: int) -> bool:
    """Some servers cut a prompt to fit, and say nothing. Then it has more words than they read."""
    if tokens_read < _SHORTEST_CONTEXT:
        return False
    return tokens_read < sum(len(_WORD.findall(message.content)) for message in request.messages)


def _retry_after(response: Any) -> float:
    """In seconds. The header has either those or a date."""
    if response.status_code == 429 or response.status_code >= 500:
        text = response.headers.get("retry-after", "0")
        with suppress(ValueError):
            return float(text)
        with suppress(ValueError):
            return parsedate_to_datetime(str(text)).timestamp() - time.time()
    return 0


def _weighed(choice: _Choice) -> list[tuple[str, list[tuple[str, float]]]]:
    tokens = (choice.logprobs and choice.logprobs.content) or []
    return [(t.token, [(own.token, own.logprob) for own in t.top_logprobs or ()]) for t in tokens]
