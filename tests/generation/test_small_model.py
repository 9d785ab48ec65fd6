"""The HTTP path against a real small model. `.ci/run` installs the server and names it."""

import os

import pytest
from real_server import listening
from waiting import PATIENCE

import synth
from synth.core.config import Config
from synth.generation.rewording.rewriter import Rewriter
from synth.generation.rewording.tally import Tally
from synth.io.llm.options import ModelOptions
from synth.verifiers.rows import check_rows

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVER = os.environ.get("SYNTH_TRANSFORMERS")


def first_with_an_accepted_line(rewriter, candidates):
    """A reply that was cut off is not cached, so a pair with one would be asked for again."""
    for pair in candidates:
        reworded = list(rewriter.stream([pair]))
        report = Tally(rewriter.counts()).report()
        print(report)
        roles = report["replies"].values()
        is_cut_off = any("truncated" in role["rejected"] for role in roles)
        if any(role["accepted"] for role in roles) and not is_cut_off:
            return pair, reworded, report
    return pytest.fail("the model got no line through")


@pytest.mark.skipif(not SERVER, reason="SYNTH_TRANSFORMERS names no `transformers` program")
def test_a_real_model_rewords_lines_and_is_not_asked_twice(tmp_path):
    """So small a model gets a line through in only a third of these pairs."""
    candidates = synth.Generator(domain="word_problem", steps=2, distractors=0, voices="plain")[:20]
    with listening([SERVER, "serve", MODEL, "--device", "cpu", "--dtype", "float32"]) as url:
        options = ModelOptions(
            model=MODEL, endpoints=url, cache=tmp_path, concurrency=1, timeout=PATIENCE
        )
        rewriter = Rewriter(Config(verbalizer="llm", model=MODEL, attempts=2), options)
        plain, pairs, report = first_with_an_accepted_line(rewriter, candidates)
    assert report["usage"]["reply_tokens"] > 0
    for pair in pairs:
        check_rows(pair.correct.to_row(), pair.corrupted.to_row())
    assert list(rewriter.stream([plain])) == pairs and not rewriter.counts()["usage.requests"]
    rewriter.close()
