"""Each model stage's reply tokens a second, beside those of its own requests sent bare.

Both are timed from the first request to the last reply. A first run fills the server's prefix
cache, and then the two take turns to go first, so that a change in the machine's load cancels.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import openai
from commands import first_rows

import synth
from synth.core.errors import SynthError
from synth.io.llm.base import Request
from synth.io.llm.bodies import body_of
from synth.io.llm.endpoint import KEY_VARIABLE, Endpoint

LATENCY = 0.5
SAMPLES = 4
STAGES = ("wording", "continuing", "sampling", "rollouts", "judging")


class Exchange(NamedTuple):
    request: Request
    start: float
    end: float
    tokens: int


def stages(solutions, n, *, endpoint, model, concurrency, max_tokens, rounds, only):
    yield "Stage", "Requests", "Tokens a second", "Sent bare", "Ratio", "Under way", "Sent bare"
    with ExitStack() as stack:
        url = endpoint or stack.enter_context(_stand_in()).url
        for name, stage in _stages(solutions, n, model).items():
            if only and name not in only:
                continue
            server = {"endpoint": url, "concurrency": concurrency}
            staged = partial(_recorded, stage, server, max_tokens)
            first = staged()
            if not any(own.tokens for own in first):
                yield name, f"{len(first):,}", "", "", "no reply", "", ""
                continue
            bare = partial(_sent_bare, [own.request for own in first], url, model, concurrency)
            runs = {staged: [], bare: []}
            for number in range(rounds):
                for side in (bare, staged) if number % 2 else (staged, bare):
                    runs[side].append(side())
            rates, loads = zip(*map(_rate_and_load, runs.values()), strict=True)
            shown = [f"{figure:,.1f}" for figure in (*rates, *loads)]
            yield name, f"{len(first):,}", *shown[:2], f"{rates[0] / rates[1]:.0%}", *shown[2:]


def _stages(solutions, n, model):
    def wording(folder, server):
        synth.Generator(verbalizer="llm", model=model, **server).write(folder / "out", n, workers=2)

    def continuing(folder, server):
        # Few rows give a pair that is cut short.
        source = first_rows(solutions, 5 * n, folder)
        synth.Generator(source=source, model=model, **server).write(folder / "out", workers=2)

    def labelling(rows, folder, server, gold=None, **options):
        source = first_rows(solutions, rows, folder)
        if gold:
            lines = source.read_bytes().splitlines()
            marked = (json.dumps(json.loads(line) | {"gold_answer": gold}) for line in lines)
            source.write_text("\n".join(marked))
        synth.label(source, folder / "out", workers=2, **server, **options)

    policy = {"model": model, "samples": SAMPLES}
    from_a_file = {
        "continuing": continuing,
        "sampling": partial(labelling, n // 2, **policy, gold_column="solution", rollouts=0),
        # Only a solution that misses the gold answer is searched.
        "rollouts": partial(labelling, n // 2, **policy, gold="7"),
        "judging": partial(labelling, 2 * n, judge=model),
    }
    return {"wording": wording} | (from_a_file if solutions else {})


def _recorded(stage, server, max_tokens):
    exchanges, complete = [], Endpoint.complete

    def recording(endpoint, request):
        request = replace(request, max_tokens=min(request.max_tokens, max_tokens))
        start, reply = time.monotonic(), complete(endpoint, request)
        tokens = getattr(reply, "reply_tokens", 0)
        exchanges.append(Exchange(request, start, time.monotonic(), tokens))
        return reply

    with TemporaryDirectory() as folder, patch.object(Endpoint, "complete", recording):
        try:
            stage(Path(folder), server | {"cache": Path(folder, "cache")})
        except SynthError as error:
            # A run fails if no reply is of use, and those of a tiny model can still be timed.
            print(error, file=sys.stderr)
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


def _rate_and_load(runs):
    """Tokens a second, and the mean number of requests under way."""
    seconds = sum(max(own.end for own in run) - min(own.start for own in run) for run in runs)
    _, starts, ends, tokens = zip(*chain(*runs), strict=True)
    return sum(tokens) / seconds, (sum(ends) - sum(starts)) / seconds


def _stand_in():
    sys.path.append(str(Path(__file__).parents[2] / "tests"))
    from stand_in import StandIn, paraphraser, says

    def respond(body):
        time.sleep(LATENCY)
        if body["messages"][0]["role"] == "system":
            return paraphraser(body)
        return says(f"We work it out.\n\nThe answer is \\boxed{{{body['seed'] % 10}}}.")

    return StandIn(respond, keeps_bodies=False)
