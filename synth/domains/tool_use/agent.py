"""The one agent of both twins. It acts on what it believes, whether or not a fault put it there."""

import operator

from synth.domains.tool_use.calling import Arguments, Failed
from synth.domains.tool_use.cases import Case, one_of
from synth.domains.tool_use.deciding import Decider
from synth.domains.tool_use.notebook import Belief, Record, concluded
from synth.domains.tool_use.slips import Plan
from synth.domains.tool_use.user import Job
from synth.domains.tool_use.world import Change, Task, last_part, spoken


class Agent(Decider):
    """Making one runs its episode. Raises `Redraw` unless that takes the case's number of steps."""

    def __init__(self, case: Case, plan: Plan | None = None, cited: int | None = None) -> None:
        super().__init__(case, plan, cited)
        job = record = None
        while self.notes.now < case.steps:
            self.notes.standing = {}
            if asked := self.user.next_job(record):
                self._serve(job := asked)
                record = job.records.get("")
                record = None if record and record.id else record
            else:
                self._sign_off(job, record)

    def _serve(self, job: Job) -> None:
        task, notes = job.task, self.notes
        try:
            self.gather(job)
            if not self.is_allowed(job) or (task.choice and not self.choose(job, task.choice)):
                notes.remark("decline", goal=self.goal(job))
                notes.reply("decline")
            elif task.change:
                self._make_change(job, task.change)
            else:
                self._answer(job)
        except Failed:
            notes.remark("failure", goal=self.goal(job))
            notes.reply("report")

    def _answer(self, job: Job) -> None:
        task, quoted_as = job.task, "value" if job.is_aside else "answer"
        if task.amount:
            self._ask_for_details(job)
            answer = self.work_out(job, task.amount, quoted_as)
        else:
            place, _, name = str(task.answer).rpartition(".")
            answer = self.observed(record := job.records[place], name)
            self.notes.remark("answer", fact=self.fact(job, record, name, answer, quoted_as))
        self.notes.rely(self.asked_for(job, task))
        self.notes.reply("answer")
        self.outcome += [answer.value] * (not job.is_aside)

    def _ask_for_details(self, job: Job) -> None:
        """The one that the user withheld comes last, so that a guess at it is used at once."""
        searched = job.task.choice.filters if job.task.choice else ()
        for name in sorted(job.task.details, key=lambda own: own not in job.told):
            if name not in searched:
                self.detail(job, name)

    def _make_change(self, job: Job, change: Change) -> None:
        task, notes = job.task, self.notes
        self._ask_for_details(job)
        if task.amount:
            job.told[task.amount.name] = self.work_out(job, task.amount, task.amount.name)
        for name in (own for own in task.details if task.inputs.count(own) == 1):
            self.recalled(job, name)
        if self.user.consent and not self._has_consent(job, change, self.user.consent):
            notes.remark("left_alone", goal=self.goal(job))
            return notes.reply("decline")
        if self.slips("stops_early"):
            notes.rely(
                Belief(True, f"(= {notes.given('unseen', 'changes', 1).term} 1.0)", astray=True)
            )
            return self._report(job, change, self._arguments(job, change))
        self._carry_out(job)

    def _has_consent(self, job: Job, change: Change, word: Belief) -> bool:
        notes = self.notes
        if self.slips("no_consent"):
            reply = notes.given("unseen", "reply", word.value)
        else:
            arguments = self._arguments(job, change)
            does = self._phrase(job, change.does, arguments)
            lines = [f"- **{_heading(name)}**: {own.value}" for name, own in arguments.items()]
            notes.rely(self.asked_for(job, job.task))
            notes.remark("propose", does=does, details="\n".join(["", "", *lines, "", ""]))
            notes.reply("propose")
            reply = self.user.answer_proposal(job)
        agreed = concluded(operator.eq, f"(= {reply.term} {word.term})", reply, word)
        if not agreed.value and self.slips("no_consent", 4):
            agreed = agreed.mistaken(True)
        notes.rely(agreed, from_now_on=True)
        return bool(agreed.value)

    def _carry_out(self, job: Job) -> None:
        notes, slips, task = self.notes, self.slips, job.task
        asked = self.asked_for(job, task)

        def draft(is_first: bool) -> tuple[str, Arguments]:
            nonlocal task, asked
            task = self._mistaken_task(job)
            assert task.change
            notes.rely(asked := self.asked_for(job, task))
            arguments = self._arguments(job, task.change)
            for name, belief in arguments.items():
                if name in job.withdrawn and slips("stale_value", 3):
                    arguments[name] = belief.mistaken(job.withdrawn[name])
                elif belief.others and slips("wrong_argument", 1 / len(arguments)):
                    arguments[name] = slips.confuse(belief)
            if is_first and not self.is_silent(job, 0.3):
                notes.remark("act", does=self._phrase(job, task.change.does, arguments))
            return task.change.tool, arguments

        result, arguments = self.call("change", draft)
        notes.rely(asked)
        if not isinstance(result, str):
            arguments = self._as_stored(job, result, arguments)
            failed = notes.given("failed", "call", False)
            if slips("false_failure"):
                notes.rely(failed.mistaken(True))
                raise Failed
            if slips("repeated_change"):
                notes.rely(failed.mistaken(True))
                return self._carry_out(job)
            notes.rely(failed)
        assert task.change
        self._report(job, task.change, arguments)

    def _mistaken_task(self, job: Job) -> Task:
        """The job's own, or by a slip another whose tool takes arguments that are at hand."""
        assert job.task.change
        at_hand = {*job.task.change.arguments}
        rivals = [t for t in self.rivals(job.task) if t.change and at_hand >= {*t.change.arguments}]
        return self.slips.pick(rivals) if rivals and self.slips("wrong_tool") else job.task

    def _arguments(self, job: Job, change: Change) -> Arguments:
        return {last_part(own): self.value(job, own) for own in (job.table.key, *change.arguments)}

    def _as_stored(self, job: Job, result: dict[str, int | str], sent: Arguments) -> Arguments:
        """Take in the changed record, and read the arguments back from it."""
        before, record = job.records[""], self.remember(job.table, result)
        as_sent = {
            name: Belief(True, f"(= {self.notes.read(record, name).term} {own.term})")
            for name, own in sent.items()
        }
        record.grounds = [*before.grounds, as_sent[job.table.key]]
        if not before.id and before.values[job.table.key] == result[job.table.key]:
            record.earlier = {
                name: own for name, own in before.values.items() if own != result[name]
            }
        job.records[""], stored = record, {}
        for name, belief in sent.items():
            self.notes.rely(as_sent[name])
            stored[name] = self.notes.read(record, name)
            shown = [own for own in belief.others if own in result.values() and own != belief.value]
            if shown and self.slips("misread_result"):
                stored[name] = self.slips.confuse(stored[name], shown)
        return stored

    def _report(self, job: Job, change: Change, arguments: Arguments) -> None:
        self.notes.remark("done", done=self._phrase(job, change.done, arguments))
        if not job.records[""].id and job.rng.random() < 0.5:
            self._recap(job, job.records[""])
        self.notes.remark("offer_more")
        self.notes.reply("report")

    def _phrase(self, job: Job, phrase: str, arguments: Arguments) -> str:
        shown = {name: self.notes.quote(name, own) for name, own in arguments.items()}
        it = self.named(job.table, arguments[job.table.key])
        return one_of(phrase, job.rng).format(it=it, **shown)

    def _sign_off(self, job: Job | None, record: Record | None) -> None:
        self.notes.remark("welcome")
        if job and record:
            self._recap(job, record)
        self.notes.remark("goodbye")
        self.notes.reply("sign_off")

    def _recap(self, job: Job, record: Record) -> None:
        fields = [name for name in record.table.plain if name != record.table.label]
        name = job.rng.choice([own for own in record.earlier if own in fields] + fields)
        self.notes.remark("recap", fact=self.fact(job, record, name, self.observed(record, name)))


def _heading(name: str) -> str:
    return spoken(name)[0].upper() + spoken(name)[1:]
