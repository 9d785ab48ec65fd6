"""What a turn of an agent rests on: the rules, the user's words and the results that it cites."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from synth.core.chains import Chain
from synth.datasets.critiques.sentences import Line
from synth.datasets.critiques.worked import quoted
from synth.domains.wording.english import listed
from synth.verifiers.transcripts import CONSTANT, Turn, as_name, parsed, read_turn, sections

# The premises that stand for a whole sentence of the system prompt, with that sentence's slot.
_STANDING = {"told0_retry_limit": "rule_retries", "told0_consent": "rule_consent"}
_OPEN_RECORD = "open_"


class Grounds:
    """Of the chains' step, which all of them reach after the same messages."""

    def __init__(self, chains: Sequence[Chain], step: int) -> None:
        self._chain, self._step = chains[0], step
        premises = (
            own.formal.premises[i] for own in chains for i in own.formal.uses_premises[step]
        )
        defined = (CONSTANT.findall(premise)[0] for premise in premises)
        self._cited = sorted(dict.fromkeys(defined), key=lambda own: int(own[1]))
        self._system = json.loads(self._chain.trace)["problem"]["system"]

    def lines(self) -> list[Line]:
        found = [*self._rules(), *self._requests(), *self._results(), *self._failures()]
        return [own for place, own in enumerate(found) if own not in found[:place]]

    def _rules(self) -> Iterator[Line]:
        cited = {f"{kind}{turn}_{name}" for kind, turn, name in self._cited}
        slots = {_STANDING.get(own) for own in cited}
        for remark in self._system:
            if remark.get("constant") in cited:
                yield "agent.policy", {"clause": remark["clause"]}
            elif remark["slot"] == "today" and "told0_today" in cited:
                yield "agent.today", {"shown": remark["today"]}
            elif remark["slot"] == "rule_retries" and remark["slot"] in slots:
                yield "agent.retries", {"shown": remark["limit"]}
            elif remark["slot"] == "rule_consent" and remark["slot"] in slots:
                yield "agent.consent", {}
            elif remark["slot"] == "open_record":
                names = {own.removeprefix(f"told0_{_OPEN_RECORD}") for own in cited}
                if shown := _shown(json.loads(remark["record"]), names):
                    yield "agent.open_record", {"shown": shown}

    def _requests(self) -> Iterator[Line]:
        stated = {own.get("constant") for own in self._system} | {*_STANDING, "told0_today"}
        for kind, turn, name in self._cited:
            is_system = f"{kind}{turn}_{name}" in stated or name.startswith(_OPEN_RECORD)
            if kind in ("told", "read") and not is_system:
                # What the user has not said is missing from their latest words, too.
                told = (self._turn(own).told for own in range(int(turn), 0, -1))
                words = next(filter(None, told), sections(self._chain.prompt)[-1][2])
                yield "agent.user", {"clause": quoted(words)}

    def _results(self) -> Iterator[Line]:
        names: dict[int, set[str]] = defaultdict(set)
        for kind, turn, name in self._cited:
            if kind == "seen":
                names[int(turn)].add(name)
        for step, own in names.items():
            if shown := _shown(parsed(self._turn(step).result or ""), own):
                yield "agent.result", {"ref": str(self._turn(step - 1).tool), "shown": shown}

    def _failures(self) -> Iterator[Line]:
        """Those that are cited are the latest results, of one call and its retries."""
        if turns := [int(turn) for kind, turn, _ in self._cited if kind == "failed"]:
            last, tool = self._turn(turns[-1]), str(self._turn(turns[-1] - 1).tool)
            if last.failed:
                times = {1: "once", 2: "twice"}.get(len(turns), f"{len(turns)} times")
                yield "agent.failed", {"ref": tool, "shown": times}
            else:
                yield "agent.succeeded", {"ref": tool}

    def _turn(self, step: int) -> Turn:
        return read_turn(self._chain.completions[step])


def schema_line(chain: Chain, tool: str) -> Line:
    for own in (own["function"] for own in json.loads(chain.tools or "[]")):
        if own["name"] == tool:
            return "agent.schema", {"ref": tool, "shown": listed(own["parameters"]["required"])}
    return "agent.no_tool", {"ref": tool}


def _shown(result: Any, names: set[str]) -> str:
    """The result as JSON, with only these fields, and the IDs that tell its records apart."""

    def kept(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
        paths = {key: f"{prefix}{as_name(key)}" for key in record}
        cited = {key for key, path in paths.items() if {path, f"{path}_0"} & names}
        cited |= {next(iter(record))} if cited else set()
        return {key: value for key, value in record.items() if key in cited}

    if isinstance(result, list):
        part: Any = [*filter(None, (kept(own, f"{place}_") for place, own in enumerate(result)))]
    else:
        part = kept(result)
    return json.dumps(part, ensure_ascii=False) if part else ""
