"""How the agent states a fact or the user's goal, and how it may get either wrong."""

from collections.abc import Callable

from synth.domains.tool_use.calling import Caller
from synth.domains.tool_use.cases import Case, mistyped, one_of
from synth.domains.tool_use.notebook import Belief, Record, concluded
from synth.domains.tool_use.slips import Plan
from synth.domains.tool_use.user import Job
from synth.domains.tool_use.world import Field, Table, Task, Value, spoken


class Teller(Caller):
    def __init__(self, case: Case, plan: Plan | None) -> None:
        super().__init__(case, plan)
        # The latest sight of each record, by its table and id.
        self.seen: dict[tuple[str, Value], Record] = {}
        self._last_named: tuple[int, Record] | None = None

    def observed(
        self, record: Record, name: str, suits: Callable[[Value], bool] | None = None
    ) -> Belief:
        """A field as the agent has it in mind. A wrong value must be one that `suits`."""
        belief, slips = self.notes.read(record, name), self.slips
        if name in record.earlier and slips("stale_value", 2):
            return belief.mistaken(record.earlier[name])
        if slips("misread_result" if record.turn == self.notes.now else "false_recall"):
            values = self.case.values(record.table.plain[name])
            if suits:
                return slips.confuse(belief, values, suits)
            alike = [own.values[name] for own in self.seen.values() if own.table is record.table]
            return slips.confuse(belief, [own for own in alike if own != belief.value] or values)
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
        return concluded(self.case.days_to(day.value), term, day)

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
        if not self.slips("false_recall", 0.5):
            return id
        others = self.other_ids(table, id) or [mistyped(table, id.value, self.slips.rng)]
        return id.mistaken(self.slips.pick(others))

    def other_ids(self, table: Table, id: Belief) -> list[Value]:
        return [own for own in dict.fromkeys(self.user.ids[table.name]) if own != id.value]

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
