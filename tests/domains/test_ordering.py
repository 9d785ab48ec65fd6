"""What is particular to ordering puzzles."""

import json

import synth


def test_a_chain_never_goes_back_to_a_place_that_it_has_misremembered():
    generator = synth.Generator(error_type="misremembered_place", error_step="middle", steps="5:6")
    for chain in (pair.corrupted for pair in generator[:12]):
        steps, error = json.loads(chain.trace)["steps"], chain.first_error
        recalled = [
            (thing, places, steps[source]) for thing, places, source in steps[error]["facts"]
        ]
        ((thing, place),) = [(own, at) for own, at, source in recalled if at != source["places"]]
        for later in steps[error + 1 :]:
            assert thing not in [fact[0] for fact in later["facts"]]
            assert later["places"] != place
