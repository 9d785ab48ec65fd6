"""One OpenAI-compatible server. The `openai` client retries, backs off and honours Retry-After."""

import os
import re
from typing import Any

import openai
from pydantic import BaseModel, Field, ValidationError

from synth.errors import InputError, SynthError
from synth.llm.base import LIKELIEST_TOKENS, Completion, Refusal, Request, chances_of
from synth.llm.options import KEY_VARIABLE, ModelOptions

_TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum model length|too long", re.I)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt|moderation", re.I)
_ABOUT_SCHEMA = re.compile(r"response_format|json[ _]schema", re.I)


class Unreachable(SynthError):
    """No connection, even after the retries."""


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
        self._model = options.model
        self._takes_schemas = True
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that cannot be sent in a header")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=options.timeout,
            max_retries=options.retries,
            # A redirect could lead to a host that the user did not name.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def complete(self, request: Request) -> Completion | Refusal:
        with_schema = request.schema is not None and self._takes_schemas
        try:
            body = _Body.model_validate_json(self._post(request, with_schema))
        except (ValidationError, openai.APIError) as error:
            if with_schema and _refuses_schemas(error):
                self._takes_schemas = False
                return self.complete(request)
            return self._refusal(error)
        choice, tokens = body.choices[0], body.usage or _Tokens()
        if choice.finish_reason == "content_filter":
            return "filtered"
        if choice.finish_reason in ("abort", "error"):
            return "server_error"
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
        body = {"model": self._model, "input": tokens, "task": "token_classify"}
        try:
            text = self._client.post(url, body=body, cast_to=str)
            return _PoolingBody.model_validate_json(text).data[0].data
        except (ValidationError, openai.APIError) as error:
            return self._refusal(error)

    def close(self) -> None:
        self._client.close()

    def _post(self, request: Request, with_schema: bool) -> bytes:
        arguments: dict[str, Any] = {
            "model": self._model,
            "messages": request.chat,
            "seed": request.seed,
            "max_tokens": request.max_tokens,
            "temperature": request.temperature,
        }
        if request.stop:
            arguments["stop"] = list(request.stop)
        if request.weigh:
            arguments |= {"logprobs": True, "top_logprobs": LIKELIEST_TOKENS}
        if with_schema:
            schema = {"name": "reply", "schema": request.schema}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        return self._client.chat.completions.with_raw_response.create(**arguments).content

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
        if status == 429:
            return "rate_limited"
        if status == 413 or _TOO_LONG.search(text):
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


def _refuses_schemas(error: Exception) -> bool:
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (400, 404, 422):
        return False
    return bool(
        _ABOUT_SCHEMA.search(error.response.text) and not _TOO_LONG.search(error.response.text)
    )


def _weighed(choice: _Choice) -> list[tuple[str, list[tuple[str, float]]]]:
    tokens = (choice.logprobs and choice.logprobs.content) or []
    return [(t.token, [(own.token, own.logprob) for own in t.top_logprobs or ()]) for t in tokens]
