"""A request's body, and what it gives up for a server that refuses part of it."""

import re
from collections.abc import Collection
from typing import Any

from synth.io.llm.base import LIKELIEST_TOKENS, Request

TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|maximum (model|prompt) length|too long|too many tokens"
    r"|max_model_len|max_seq_len|`inputs` (tokens \+|must have less)|input token count",
    re.I,
)
_UNSUPPORTED = re.compile(
    r"unsupported|not support|unknown|unrecognized|unexpected|not permitted|strictly positive", re.I
)
# Some servers repeat the body that they were sent, which names every field.
_REPEATED_FIELD = re.compile(r"""\w+\\?["']: ?(?=[\d{\[]|[Tt]rue)""")
_LIMIT = re.compile(r"max_(new_|completion_|output_)?tokens", re.I)
_LOGPROBS = re.compile(r"log_?probs|top_n_tokens", re.I)
_NO_THINKING = "chat_template_kwargs"
_ABOUT = {
    "response_format": re.compile(r"response_format|json[ _]schema|grammar", re.I),
    "top_logprobs": _LOGPROBS,
    "logprobs": _LOGPROBS,
    "seed": re.compile(r"\bseed\b"),
    "stop": re.compile(r"\bstop\b"),
    _NO_THINKING: re.compile(r"chat_template|thinking"),
}
# The most that TGI and several hosted services give.
_FEW_LIKELIEST = 5
# Without a limit, a reply gets the room that is left. That holds for one request alone.
LIMIT = "limit"


def body_of(request: Request, refused: Collection[str]) -> dict[str, Any]:
    body: dict[str, Any] = {"seed": request.seed, "temperature": request.temperature}
    if request.stop:
        body["stop"] = list(request.stop)
    if request.schema is not None:
        schema = {"name": "reply", "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    if not request.may_think:
        # Chat templates know the switch by either name, and ignore the other.
        body[_NO_THINKING] = {"enable_thinking": False, "thinking": False}
    body = {name: value for name, value in body.items() if name not in refused}
    if request.weigh and "logprobs" not in refused:
        likeliest = _FEW_LIKELIEST if "top_logprobs" in refused else LIKELIEST_TOKENS
        body |= {"logprobs": True, "top_logprobs": likeliest}
    if LIMIT not in refused:
        name = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        body[name] = request.max_tokens
    return body


def next_to_give_up(
    request: Request, refused: Collection[str], status: int, complaint: str
) -> str | None:
    """What the server complains of, if the request can do without it."""
    text = _REPEATED_FIELD.sub("", complaint)
    if TOO_LONG.search(text):
        return None if LIMIT in refused else LIMIT
    blamed = [name for name, words in _ABOUT.items() if words.search(text)]
    if _LIMIT.search(text):
        blamed.append("max_tokens" if _UNSUPPORTED.search(text) else LIMIT)
    # One that is only out of range is the user's to change.
    if "temperature" in text and _UNSUPPORTED.search(text):
        blamed.append("temperature")
    # It is the one field that OpenAI's protocol lacks, and a strict server need not name it.
    if status in (400, 422):
        blamed.append(_NO_THINKING)
    sent = body_of(request, refused)
    return next((name for name in blamed if body_of(request, {*refused, name}) != sent), None)
