"""From `KIND:TARGET,option=value` to a scorer. docs/evaluation.md lists the kinds."""

import re
import runpy
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from synth.core.config import unescaped, unknown_name, validated
from synth.core.errors import InputError, OptionError
from synth.io.llm.options import back_end
from synth.scoring.scorers import baselines, checkpoints, critics, frozen
from synth.scoring.scorers.base import FunctionScorer, Scorer, Scores
from synth.scoring.scorers.pooling import Pooling
from synth.scoring.scorers.score_files import ScoreFile

ScorerLike = str | Scorer | Callable[[str, Sequence[str]], Scores]

ORACLE = "oracle"
_OPTION = re.compile(r",(?=[a-z_][a-z_0-9]*=)")


class _NoOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _PositionOptions(_NoOptions):
    step: Annotated[int, Field(ge=0)] = 4


class _LongestOptions(_NoOptions):
    characters: Annotated[int, Field(ge=1)] = 400


class _FileOptions(_NoOptions):
    tune: Path | None = None


# Each kind's options, and how it is made of its target and those options.
_Kinds = dict[str, tuple[type[BaseModel], Callable[[Any, Any], Scorer]]]
_BASELINES: _Kinds = {
    "clean": (_NoOptions, lambda _, options: baselines.AlwaysClean()),
    "position": (_PositionOptions, lambda _, options: baselines.Position(options.step)),
    "longest": (_LongestOptions, lambda _, options: baselines.Longest(options.characters)),
    "length": (_LongestOptions, lambda _, options: baselines.Length(options.characters)),
    "calculator": (_NoOptions, lambda _, options: baselines.Calculator()),
    "solver": (_NoOptions, lambda _, options: baselines.Solver()),
}
_WITH_TARGET: _Kinds = {
    "scores": (_FileOptions, lambda path, options: ScoreFile(Path(path), options.tune)),
    "python": (_NoOptions, lambda target, _: _imported(target)),
    "tokens": (checkpoints.TokenOptions, checkpoints.TokenClassifier),
    "frozen": (frozen.FrozenOptions, frozen.Frozen),
    "qwen": (checkpoints.CheckpointOptions, checkpoints.QwenPrm),
    "shepherd": (checkpoints.ShepherdOptions, checkpoints.Shepherd),
}
_ON_A_BACK_END: _Kinds = {
    "pooling": (checkpoints.TokenOptions, Pooling),
    "critic": (critics.CriticOptions, critics.Critic),
    "r-prm": (critics.RPrmOptions, critics.RPrm),
    "gprm": (critics.CriticOptions, critics.Gprm),
}
_KINDS = _BASELINES | _WITH_TARGET | _ON_A_BACK_END


@contextmanager
def opened(scorer: ScorerLike, settings: Mapping[str, Any]) -> Iterator[Scorer]:
    """`settings` say where a language model runs. What is made from a spec is closed again."""
    if not isinstance(scorer, str):
        yield _as_scorer(scorer)
        return
    try:
        made = _from_spec(scorer, settings)
    except OptionError as error:
        own = error.option not in settings
        raise (OptionError("scorer", f"{scorer}: {error}") if own else error) from None
    with closing(made):
        yield made


def _from_spec(spec: str, settings: Mapping[str, Any]) -> Scorer:
    head, *pairs = _OPTION.split(spec)
    kind, _, target = head.partition(":")
    if kind not in _KINDS and (Path(head) / "config.json").is_file():
        kind, target = "tokens", head
    if kind not in _KINDS and (Path(head) / frozen.HEAD_FILE).is_file():
        kind, target = "frozen", head
    if kind == ORACLE:
        raise InputError("the oracle needs step labels, so only `eval` takes it, with no options")
    if kind not in _KINDS:
        raise InputError(unknown_name("scorer", kind[:60], [*_KINDS, ORACLE]))
    if bool(target) == (kind in _BASELINES):
        raise InputError(f"write the scorer as {kind if target else f'{kind}:NAME'}, not {spec!r}")
    options = {name: unescaped(value) for name, _, value in (own.partition("=") for own in pairs)}
    model, make = _KINDS[kind]
    subject: object = target
    if kind in _ON_A_BACK_END:
        own = {"endpoints": options.pop("endpoint"), "engine": {}} if "endpoint" in options else {}
        subject = back_end({**settings, **own, "model": target})
    if kind == "frozen" and settings.get("cache"):
        options.setdefault("cache", settings["cache"])
    scorer = make(subject, validated(model, options))
    if kind != "scores":
        scorer.name = spec
    return scorer


def _imported(target: str) -> Scorer:
    """`FILE.py:NAME` or `MODULE:NAME`."""
    place, _, name = target.rpartition(":")
    if not place:
        raise InputError(
            f"write the scorer as python:FILE.py:NAME or python:MODULE:NAME, not {target!r}"
        )
    # As for a script, what lies beside it can be imported, then and when it scores.
    folder = str((Path(place).parent if place.endswith(".py") else Path()).resolve())
    sys.path += [folder] * (folder not in sys.path)
    try:
        names = runpy.run_path(place) if place.endswith(".py") else vars(import_module(place))
        if name not in names:
            raise InputError(f"it defines no {name}")
        return _as_scorer(names[name])
    except Exception as error:  # A user's module can raise anything.
        raise InputError(f"{place}: cannot give a scorer: {error}") from error


def _as_scorer(value: object) -> Scorer:
    if isinstance(value, type) and issubclass(value, Scorer):
        return value()
    if isinstance(value, Scorer):
        return value
    if not callable(value):
        raise InputError(f"a scorer is a spec, a synth.Scorer or a function, not {value!r:.60}")
    return FunctionScorer(value)
