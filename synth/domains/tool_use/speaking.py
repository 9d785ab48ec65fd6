"""How the agent states a fact or the user's goal, and how it may get either wrong."""

from synth.domains.tool_use.calling import Caller
from synth.domains.tool_use.cases import mistyped, one_of
from synth.domains.tool_use.notebook import Belief, Record, concluded
from synth.domains.tool_use.slips import UNSEEN_VALUE
from synth.domains.tool_use.user import Job
from synth.domains.tool_use.world import Field, Table, Task, Value, spoken


class Teller(Caller):
    _last_named: tuple[int, Record] | None = None

    def observed(self, record: Record, name: str, unless: Value | None = None) -> Belief:
        """A field as the agent has it in mind. By a slip it is another value, but not `unless`."""
        belief, slips, field = self.notes.read(record, name), self.slips, record.table.plain[name]
        if name in record.earlier and slips("stale_value"):
            return belief.mistaken(record.earlier[name])
        is_new = record.turn == self.notes.now
        alike = (own for own in self.seen.values() if own.table is record.table)
        shown = [own.values[name] for own in alike if not is_new or own.turn == record.turn]
        shown.append(record.values.get(field.lookalike or name, belief.value))
        shown = [own for own in shown if own not in (belief.value, unless)]
        if slips("misread_result" if is_new else "false_recall", 1 if shown else UNSEEN_VALUE):
            return slips.confuse(
                belief, shown or self.case.values(field), lambda own: own != unless
            )
        return belief

    def fact(self, job: Job, record: Record, name: str, value: Belief, quoted_as: str = "") -> str:
        subject = self.subject(job, record, by_id=name == record.table.label)
        return f"{subject} {self.predicate(job, record, name, value, quoted_as)}"

    def predicate(
        self, job: Job, record: Record, name: str, value: Belief, quoted_as: str = ""
    ) -> str:
        says = one_of(record.table.fields[name].says, job.rng)
        return says.format(self.notes.quote(quoted_as or name, value))

    def subject(self, job: Job, record: Record, *, by_id: bool = False) -> str:
        notes, table = self.notes, record.table
        is_repeated, self._last_named = self._last_named == (notes.now, record), (notes.now, record)
        if is_repeated:
            return f"the {spoken(table.name)}"
        if by_id or record.id or job.rng.random() < 0.6:
            return self.named(table, notes.read(record, table.key))
        return self.called(job, table, notes.read(record, table.label))

    def named(self, table: Table, id: Belief) -> str:
        return f"{spoken(table.name)} {self.notes.quote(table.key, id)}"

    def called(self, job: Job, table: Table, label: Belief) -> str:
        return one_of(table.called, job.rng).format(self.notes.quote(table.label, label))

    def days(self, field: Field, day: Belief) -> Belief:
        """How far a date is from today."""
        ends = [self.user.today.term, day.term]
        term = f"(- {' '.join(ends if int(field.values[0]) < 0 else ends[::-1])})"
        return concluded(self.case.days_to, term, day)

    def goal(self, job: Job, it: str | None = None) -> str:
        """What the agent takes the user to want, as an infinitive."""
        task = job.task
        rivals = [own for own in self.rivals(task) if not job.is_aside]
        if rivals and self.slips("misremembered_request", 0.6):
            task = self.slips.pick(rivals)
        self.notes.rely(self.asked_for(job, task))
        return one_of(task.goal, job.rng).format(it=it or self._reference(job))

    def rivals(self, task: Task) -> list[Task]:
        """What else could be wanted of the same record."""
        return [own for own in self.case.world.tasks if own.about == task.about and own is not task]

    def asked_for(self, job: Job, task: Task) -> Belief:
        name = task.change.tool if task.change else str(task.answer).replace(".", "_")
        name += "" if task is job.task else "_instead"
        asked = self.notes.given("read", f"asks_for_{name}", task is job.task, job.turn)
        return asked if asked.value else asked.mistaken(True)

    def misrecalled(self, table: Table, id: Belief) -> Belief:
        """The id, or by a slip another that has come up."""
        others = self.notes.other_ids(table.name, id.value)
        if not self.slips("false_recall", 0.5 if others else UNSEEN_VALUE):
            return id
        return id.mistaken(self.slips.pick(others or [mistyped(table, id.value, self.slips.rng)]))

    def _reference(self, job: Job) -> str:
        table, told = job.table, job.told
        if record := job.records.get(""):
            return self.named(table, self.misrecalled(table, self.notes.read(record, table.key)))
        if "id" in told:
            return self.named(table, self.misrecalled(table, told["id"]))
        if "label" not in told:
            return f"the {spoken(table.name)}"
        if self.slips("misremembered_request"):
            told["label"] = self.slips.confuse(told["label"])
        return self.called(job, table, told["label"])
