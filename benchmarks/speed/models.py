"""Each model stage's reply tokens a second, beside those of its own requests sent bare.

Both are timed from the first request to the last reply. The bare ones go second, so a server's
prefix cache favours them.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import openai
from commands import first_rows

import synth
from synth.io.llm.base import Request
from synth.io.llm.bodies import body_of
from synth.io.llm.endpoint import KEY_VARIABLE, Endpoint

LATENCY = 0.5
SAMPLES = 4


class Exchange(NamedTuple):
    request: Request
    start: float
    end: float
    tokens: int


def stages(solutions, n, *, endpoint, model, concurrency, max_tokens):
    yield "Stage", "Requests", "Tokens a second", "Sent bare", "Ratio"
    with ExitStack() as stack:
        url = endpoint or stack.enter_context(_stand_in()).url
        for name, stage in _stages(solutions, n, model, max_tokens).items():
            with TemporaryDirectory() as folder:
                server = {
                    "endpoint": url,
                    "concurrency": concurrency,
                    "cache": Path(folder, "cache"),
                }
                staged = _recorded(partial(stage, Path(folder), server))
            if not any(own.tokens for own in staged):
                yield name, f"{len(staged):,}", "", "", "no reply"
                continue
            bare = _sent_bare([own.request for own in staged], url, model, concurrency)
            rates = _rate(staged), _rate(bare)
            shown = [f"{rate:,.1f}" for rate in rates]
            yield name, f"{len(staged):,}", *shown, f"{rates[0] / rates[1]:.0%}"


def _stages(solutions, n, model, max_tokens):
    def wording(folder, server):
        synth.Generator(verbalizer="llm", model=model, **server).write(folder / "out", n, workers=2)

    def continuing(folder, server):
        # Few rows give a pair that is cut short.
        source = first_rows(solutions, 5 * n, folder)
        synth.Generator(source=source, model=model, **server).write(folder / "out", workers=2)

    def labelling(rows, folder, server, **options):
        source = first_rows(solutions, rows, folder)
        synth.label(source, folder / "out", max_tokens=max_tokens, workers=2, **server, **options)

    policy = {"model": model, "samples": SAMPLES, "gold_column": "solution"}
    from_a_file = {
        "Continuing": continuing,
        "Sampling": partial(labelling, n // 2, **policy, rollouts=0),
        "Sampling, then rollouts": partial(labelling, n // 6, **policy),
        "Judging": partial(labelling, 2 * n, judge=model),
    }
    return {"Wording": wording} | (from_a_file if solutions else {})


def _recorded(stage):
    exchanges, complete = [], Endpoint.complete

    def recording(endpoint, request):
        start, reply = time.monotonic(), complete(endpoint, request)
        tokens = getattr(reply, "reply_tokens", 0)
        exchanges.append(Exchange(request, start, time.monotonic(), tokens))
        return reply

    with patch.object(Endpoint, "complete", recording):
        stage()
    return sorted(exchanges, key=lambda own: own.start)


def _sent_bare(requests, url, model, concurrency):
    client = openai.OpenAI(base_url=url, api_key=os.environ.get(KEY_VARIABLE) or "none")

    def send(request):
        start, body = time.monotonic(), body_of(request, ())
        try:
            reply = client.chat.completions.create(
                model=model, messages=request.chat, extra_body=body
            )
        except openai.BadRequestError:  # As for a prompt that is too long.
            return Exchange(request, start, time.monotonic(), 0)
        return Exchange(request, start, time.monotonic(), reply.usage.completion_tokens)

    with client, ThreadPoolExecutor(concurrency) as threads:
        return [*threads.map(send, requests)]


def _rate(exchanges):
    _, starts, ends, tokens = zip(*exchanges, strict=True)
    return sum(tokens) / (max(ends) - min(starts))


def _stand_in():
    sys.path.append(str(Path(__file__).parents[2] / "tests"))
    from stand_in import StandIn, paraphraser, says

    def respond(body):
        time.sleep(LATENCY)
        if body["messages"][0]["role"] == "system":
            return paraphraser(body)
        return says(f"We work it out.\n\nThe answer is \\boxed{{{body['seed'] % 10}}}.")

    return StandIn(respond, keeps_bodies=False)
