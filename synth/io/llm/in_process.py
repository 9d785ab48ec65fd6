"""The back end that runs vLLM in this process."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import Any

from synth.core.errors import InputError, SynthError
from synth.core.extras import require_extra
from synth.io.llm.base import LIKELIEST_TOKENS, Completion, Refusal, Request, chances_of
from synth.io.llm.options import ModelOptions


def _started(options: ModelOptions, **settings: Any) -> Any:
    require_extra("vllm", "a model in this process", "vllm", otherwise=", or a server's --endpoint")
    # vLLM's defaults are to report usage to its makers, and to log where --json prints.
    os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
    os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
    with _explained(f"vLLM could not start {options.model}"), _stdout_to_stderr():
        from vllm import LLM
        from vllm.platforms import current_platform

        # On a CPU, vLLM 0.32 crashes when it reads the prompt of a seeded request in chunks.
        defaults = {"enable_chunked_prefill": False} if current_platform.is_cpu() else {}
        try:
            return LLM(model=options.model, **defaults | options.engine | settings)
        except (TypeError, ValueError, OSError) as error:
            raise InputError(f"vLLM refused the model or a setting: {error}") from error


class InProcess:
    def __init__(self, options: ModelOptions) -> None:
        llm = _started(options)
        self._engine, self._tokenizer = llm.llm_engine, llm.get_tokenizer()
        self._weighed: dict[str, tuple[str, ...] | None] = {}
        self._finished: list[tuple[str, Completion | Refusal]] = []

    def submit(self, key: str, request: Request) -> None:
        from vllm.inputs import tokens_input

        with _explained("vLLM failed"):
            tokens = self._tokens(request)
            room = self._engine.model_config.max_model_len - len(tokens)
            if room < 1:
                self._finished.append((key, "too_long"))
            else:
                self._weighed[key] = request.weigh
                fitted = replace(request, max_tokens=min(request.max_tokens, room))
                self._engine.add_request(key, tokens_input(tokens), _sampling(fitted))

    def collect(self) -> list[tuple[str, Completion | Refusal]]:
        # The engine is stepped by hand, since `LLM.chat` returns nothing until all is done.
        with _explained("vLLM failed"):
            while not self._finished:
                outputs = (output for output in self._engine.step() if output.finished)
                for output in outputs:
                    words = self._weighed.pop(output.request_id)
                    self._finished.append((output.request_id, _outcome(output, words)))
        finished, self._finished = self._finished, []
        return finished

    def close(self) -> None:
        self._engine.engine_core.shutdown()

    def _tokens(self, request: Request) -> list[int]:
        return list(
            self._tokenizer.apply_chat_template(
                request.chat,
                add_generation_prompt=True,
                tokenize=True,
                return_dict=False,
                # Thinking would use up `max_tokens`. Templates without the switch ignore it.
                enable_thinking=False,
            )
        )


class Pooler:
    """A token classifier."""

    def __init__(self, options: ModelOptions) -> None:
        self._llm = _started(options, runner="pooling")

    def pool(self, batch: Sequence[list[int]]) -> list[list[list[float]] | Refusal]:
        """Each token's class probabilities."""
        from vllm.inputs import tokens_input

        # One prompt that is too long would fail them all.
        longest = self._llm.llm_engine.model_config.max_model_len
        prompts = [tokens_input(tokens) for tokens in batch if len(tokens) <= longest]
        with _explained("vLLM failed"):
            found = iter(self._llm.encode(prompts, pooling_task="token_classify", use_tqdm=False))
        return [
            next(found).outputs.data.tolist() if len(own) <= longest else "too_long"
            for own in batch
        ]

    def close(self) -> None:
        self._llm.llm_engine.engine_core.shutdown()


def _sampling(request: Request) -> Any:
    from vllm.sampling_params import RequestOutputKind, SamplingParams, StructuredOutputsParams

    return SamplingParams(
        seed=request.seed,
        max_tokens=request.max_tokens,
        temperature=request.temperature,
        structured_outputs=request.schema and StructuredOutputsParams(json=dict(request.schema)),
        stop=list(request.stop or ()),
        logprobs=LIKELIEST_TOKENS if request.weigh else None,
        output_kind=RequestOutputKind.FINAL_ONLY,
    )


def _outcome(output: Any, weigh: Sequence[str] | None) -> Completion | Refusal:
    written = output.outputs[0]
    if written.finish_reason not in ("stop", "length"):
        return "server_error"
    tokens = [
        (found[token].decoded_token, [(own.decoded_token, own.logprob) for own in found.values()])
        for token, found in zip(written.token_ids, written.logprobs or (), strict=False)
    ]
    return Completion(
        text=written.text,
        truncated=written.finish_reason == "length",
        prompt_tokens=len(output.prompt_token_ids),
        reply_tokens=len(written.token_ids),
        chances=chances_of(weigh, tokens),
    )


@contextmanager
def _explained(what: str) -> Iterator[None]:
    """vLLM's errors share no base class, and its log already holds the details."""
    try:
        yield
    except SynthError:
        raise
    except Exception as error:
        raise SynthError(f"{what}: {error}") from error


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """By descriptor too: the engine's processes inherit it, and their libraries print."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
