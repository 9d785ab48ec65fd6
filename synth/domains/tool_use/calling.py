"""How the agent makes a call, and what it does when one fails."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from synth.domains.tool_use.backend import BAD_REQUEST, NOT_FOUND, Backend
from synth.domains.tool_use.cases import Case
from synth.domains.tool_use.notebook import Belief, Notebook, Record
from synth.domains.tool_use.slips import Plan, Slips
from synth.domains.tool_use.toolkit import Naming
from synth.domains.tool_use.user import Job, User
from synth.domains.tool_use.world import Value

# By the fields that they stand for.
Arguments = dict[str, Belief]
# Gives the tool and its arguments. It is told whether this is the first attempt.
Draft = Callable[[bool], tuple[str, Arguments]]


class Failed(Exception):
    """The agent gives a call up."""


class NotFound(Exception):
    """An id that the user gave leads nowhere."""

    def __init__(self, id: Belief) -> None:
        self.id = id


class Caller:
    def __init__(self, case: Case, plan: Plan | None, cited: int | None) -> None:
        self.case, self.notes = case, Notebook(case.steps, cited)
        self.slips, self.user = Slips(self.notes, plan), User(case, self.notes)
        self.backend = Backend(case.state)
        # The latest sight of each record, by its table and id.
        self.seen: dict[tuple[str, Value], Record] = {}
        # The changes that went through, and the answers that were given.
        self.outcome: list[Any] = []

    def call(self, rule: str, draft: Draft, *, doubts_id: bool = False) -> tuple[Any, Arguments]:
        """The result, and the arguments that gave it. Each attempt drafts them anew.

        A result that is an error comes back only if the agent takes it for a success.
        """
        notes, failures = self.notes, list[str]()
        while True:
            tool, arguments = draft(not failures)
            result = self._send("retry" if failures else rule, tool, arguments)
            failed = notes.given("failed", "call", isinstance(result, str))
            if failed.value and rule == "change" and self.slips("false_success"):
                notes.rely(failed.mistaken(False))
                return result, arguments
            if not failed.value:
                return result, arguments
            if doubts_id and result == NOT_FOUND:
                notes.rely(failed)
                raise NotFound(*arguments.values())
            failures.append(f"(ite {failed.term} 1.0 0.0)")
            if not self._tries_again(failures):
                raise Failed
            notes.remark("retry")

    def is_silent(self, job: Job, share: float = 0) -> bool:
        """Whether this turn is only its call. An agent that is not terse leaves it at `share`."""
        return not self.notes.turn.remarks and (self.case.is_terse or job.rng.random() < share)

    def _tries_again(self, failures: list[str]) -> bool:
        limit = self.user.retries
        within = f"(<= (+ 0.0 {' '.join(failures)}) {limit.term})"
        again = Belief(len(failures) <= limit.value, within)
        if self.slips("gives_up" if again.value else "retry_limit_ignored"):
            again = again.mistaken(not again.value)
        self.notes.rely(again)
        return bool(again.value)

    def _send(self, rule: str, name: str, arguments: Arguments) -> Any:
        tools, naming, now = self.case.state["tools"], self.case.naming, self.notes.now
        tool = tools[name]
        sent = {parameter: arguments[field] for parameter, field in tool["parameters"].items()}
        # The world refuses these two, so they are made only where it would refuse any call alike.
        if self.backend.outage(now, name) == BAD_REQUEST:
            if tool["kind"] != "search" and self.slips("malformed_call"):
                sent = self._malformed(sent, arguments)
            if tool["kind"] != "change" and self.slips("unknown_tool"):
                other = Naming.drawn(self.slips.rng, camel_case=naming.camel_case)
                named = other.getter if tool["kind"] == "get" else other.searcher
                name = self.slips.pick({named(tool["table"])} - {*tools})
        values = {parameter: own.value for parameter, own in sent.items()}
        result, changes = self.backend.call(now, name, values), tool["kind"] == "change"
        takes = tool["parameters"] if name in tools else None
        self.notes.call(rule, name, sent, takes, result, changes=changes)
        if changes and not isinstance(result, str):
            self.outcome.append({name: values})
        return result

    def _malformed(self, sent: Arguments, arguments: Arguments) -> Arguments:
        """An argument is left out, or the names are those of another style."""
        naming = replace(self.case.naming, camel_case=not self.case.naming.camel_case)
        renamed = {naming.parameter(field): own for field, own in arguments.items()}
        shortened = [{name: own for name, own in sent.items() if name != gone} for gone in sent]
        return self.slips.pick(own for own in (renamed, *shortened) if own and [*own] != [*sent])
