"""A token-classification checkpoint on vLLM, in this process or on a server."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import cycle
from typing import Any

from synth.core.errors import OptionError, SynthError
from synth.io.llm.options import ModelOptions
from synth.scoring.scorers.base import Scores
from synth.scoring.scorers.checkpoints import AtSeparators, TokenOptions
from synth.scoring.scorers.encoding import Encoded

_TOKENS_AT_ONCE = 10**7


class Pooling(AtSeparators):
    def __init__(self, back_end: ModelOptions, options: TokenOptions) -> None:
        shared = _shared_settings(back_end, options)
        if not back_end.endpoints:
            back_end = back_end.model_copy(update={"engine": back_end.engine | shared})
        # vLLM makes its own batches.
        own = {"batch_tokens": _TOKENS_AT_ONCE, "revision": shared.get("revision")}
        super().__init__(back_end.model, options.model_copy(update=own))
        self._back_end = back_end
        self.identity = f"{self.identity} {back_end.identity} {back_end.sources}"

    def _run(self, batch: Sequence[Encoded]) -> list[Scores]:
        ids = [own.ids for own in batch]
        pooled = self._served(ids) if self._back_end.endpoints else self._pooler.pool(ids)
        return [*map(self._at_places, pooled, batch)]

    def _at_places(self, pooled: list[list[float]] | str, encoded: Encoded) -> Scores:
        if isinstance(pooled, str):
            return pooled
        if len(pooled) != len(encoded.ids) or len(pooled[0]) != 2:
            raise SynthError(f"{self._name} does not give two probabilities for every token")
        return [pooled[place][1] for place in encoded.places]

    def _served(self, batch: Sequence[list[int]]) -> list[list[list[float]] | str]:
        from synth.io.llm.endpoint import Endpoint

        servers = [Endpoint(url, self._back_end) for url in self._back_end.endpoints]
        pool = ThreadPoolExecutor(self._back_end.capacity)
        try:
            return list(pool.map(Endpoint.pool, cycle(servers), batch))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for server in servers:
                server.close()

    @cached_property
    def _pooler(self) -> Any:
        from synth.io.llm.in_process import Pooler

        return Pooler(self._back_end)

    def close(self) -> None:
        if pooler := vars(self).pop("_pooler", None):
            pooler.close()


def _shared_settings(back_end: ModelOptions, options: TokenOptions) -> dict[str, Any]:
    """Those that both the scorer and the engine take, from whichever was given them."""
    shared = {}
    for name in ("revision", "dtype"):
        own, engines = getattr(options, name), back_end.engine.get(name)
        if own and engines and own != engines:
            raise OptionError(name, f"is {own}, but the engine's is {engines}")
        if own or engines:
            shared[name] = str(own or engines)
    return shared
