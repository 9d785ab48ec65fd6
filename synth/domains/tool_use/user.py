"""The other side of the conversation: the system prompt, and a user who asks and answers."""

import json
from dataclasses import dataclass, field, replace
from datetime import date
from random import Random

from synth.domains.tool_use.cases import Case, Request, Stated, mistyped, one_of
from synth.domains.tool_use.notebook import Belief, Notebook, Record, Remark
from synth.domains.tool_use.world import OPTION, Condition, Table, Task, Value, spoken
from synth.domains.wording.english import with_article

# With fewer steps left than this, the user asks only short questions, and withholds nothing.
_ROOM = 4


@dataclass
class Job:
    """One request, and what the agent holds of it."""

    request: Request
    table: Table
    rng: Random
    # The turn that it came in before.
    turn: int
    # A passing question, whose answer is no part of the episode's outcome.
    is_aside: bool = False
    # The record's `id` or `label`, the details, the wishes, and the policy's limits and settings.
    told: dict[str | Condition, Belief] = field(default_factory=dict)
    # Details as they were before the user changed them.
    withdrawn: dict[str, Value] = field(default_factory=dict)
    # By their paths; "" is the record that the request is about.
    records: dict[str, Record] = field(default_factory=dict)

    @property
    def task(self) -> Task:
        return self.request.task


class User:
    def __init__(self, case: Case, notes: Notebook) -> None:
        self._case, self._notes, self._rng = case, notes, Random(case.seed + 1)
        self._requests = [*case.requests]
        self._asked_about: set[str] = set()
        self.system: list[Remark] = []
        self.account: Belief | None = None
        self.today = notes.given("told", "today", date.fromordinal(case.today).isoformat())
        self.retries = notes.given("told", "retry_limit", case.retries)
        self.consent = notes.given("told", "consent", "yes") if case.needs_consent else None
        self._rules = self._state_the_rules()

    def next_job(self, last: Record | None) -> Job | None:
        """What the user wants next, so as to fill the steps that are left. None is goodbye."""
        case, rng, left = self._case, self._rng, self._case.steps - self._notes.now
        if self._requests and (not self._notes.now or left >= _ROOM - (rng.random() < 0.5)):
            return self._make_request(self._requests.pop(0), left)
        if left == 1 and (not last or rng.random() < 0.55):
            self._say("thanks")
            return None
        if last and (left == 1 or rng.random() < 0.35):
            job = self._aside(last.table, "", [*last.earlier])
            job.records[""] = last
            return self._voiced(job, f"that {spoken(last.table.name)}")
        table = case.world.table[rng.choice(case.world.tasks).about]
        job = self._aside(table, rng.choice(case.ids[table.name]), [])
        self._voiced(job, self._named_by_id(job, job.request.target))
        self._mention_another(job)
        return job

    def give_id(self, job: Job, slot: str = "give_id") -> None:
        job.told["id"] = self._id(job.table, job.request.target)
        self._say(slot, name=spoken(job.table.key), id=job.request.target)
        self._mention_another(job)

    def give_account(self, slot: str = "give_id") -> None:
        table = self._case.world.table[self._case.world.account or ""]
        self.account = self._id(table, id := self._case.ids[table.name][0])
        self._say(slot, name=spoken(table.key), id=id)

    def give(
        self, job: Job, what: str | Condition, slot: str, stated: Stated | None = None
    ) -> None:
        name = what if isinstance(what, str) else f"wish_{len(job.told)}"
        job.told[what] = self._told(job.task, what, name, stated or job.request.stated[what])
        self._notes.turn.heard.append(_stating(slot, job.told[what]))

    def answer_proposal(self, job: Job) -> Belief:
        """Yes or no. With a yes, the user may change a detail that nothing was worked out from."""
        task, chance = job.task, job.rng.random()
        free = [name for name in task.details if task.inputs.count(name) == 1]
        if chance < 0.1:
            self._say("refuse")
        elif free and chance > 0.6:
            old = job.told[name := job.rng.choice(free)]
            value = job.rng.choice([own for own in old.others if own != old.value])
            job.withdrawn[name] = old.value
            self.give(job, name, "agree_with_change", Stated(value, old.phrase))
        else:
            self._say("agree")
        return self._notes.given("told", "reply", "no" if chance < 0.1 else "yes")

    def _state_the_rules(self) -> dict[tuple[Task, str | Condition], Belief]:
        case, rules = self._case, dict[tuple[Task, str | Condition], Belief]()
        self.system += [
            {"slot": "role", "role": one_of(case.world.role, self._rng)},
            {"slot": "today", "today": self.today.value},
            {"slot": "rule_facts"},
            {"slot": "rule_questions"},
            {"slot": "rule_retries", "limit": str(case.retries)},
            *[{"slot": "rule_consent"}] * case.needs_consent,
        ]
        for task in case.world.tasks:
            for what in task.rules:
                name = f"rule_{len(rules)}"
                rules[task, what] = self._told(task, what, name, case.rules[task, what])
                self.system.append(_stating("policy", rules[task, what]))
            if task.amount and task.amount.rule:
                self.system.append(
                    {"slot": "policy", "clause": one_of(task.amount.rule, self._rng)}
                )
        return rules

    def _make_request(self, request: Request, left: int) -> Job:
        case, task = self._case, request.task
        job = self._job(request)
        job.told |= {what: replace(own) for (of, what), own in self._rules.items() if of is task}
        self._refer(job, left)
        withheld = job.rng.choice([*task.details]) if task.details and left >= _ROOM else None
        for what in request.stated:
            if isinstance(what, Condition):
                self.give(job, what, "option_wish" if what.path.startswith(OPTION) else "wish")
            elif what != withheld or job.rng.random() < 0.55:
                self.give(job, what, "detail")
        if task.choice:
            self._say("preference", best=task.choice.best[request.best])
        is_needed = "label" in job.told and job.table in case.world.owned
        if is_needed and not self.account and job.rng.random() < 0.55:
            self.give_account("account")
        return job

    def _refer(self, job: Job, left: int) -> None:
        """Ask for the goal, and name the record in one of four ways."""
        case, table, rng, target = self._case, job.table, job.rng, job.request.target
        records, noun = case.records[table.name], spoken(table.name)
        weights = (2 * (not job.turn), 5, 1.5 * (left >= _ROOM), max(0, 3 * (left - _ROOM) + 1))
        match rng.choices(("open", "id", "vague", "label"), weights)[0]:
            case "open":
                job.records[""] = Record(table, records[target], "told", 0, "open_")
                record = json.dumps(records[target], ensure_ascii=False)
                self.system.append({"slot": "open_record", "noun": noun, "record": record})
                self._voiced(job, f"this {noun}")
            case "id":
                is_mistyped = left >= _ROOM and rng.random() < 0.15
                self._voiced(
                    job,
                    self._named_by_id(job, mistyped(table, target, rng) if is_mistyped else target),
                )
                self._mention_another(job)
            case "vague":
                self._voiced(job, with_article(noun))
            case "label":
                label = self._notes.given("told", table.label, records[target][table.label])
                label.others = [records[id][table.label] for id in case.ids[table.name]]
                job.told["label"] = label
                self._voiced(job, one_of(table.called, rng).format(label.value))

    def _mention_another(self, job: Job) -> None:
        if job.rng.random() < 0.45:
            others = [id for id in self._case.ids[job.table.name] if id != job.request.target]
            self._notes.came_up(job.table.name, other := job.rng.choice(others))
            self._say("not_that", it=f"{spoken(job.table.name)} {other}")

    def _aside(self, table: Table, target: str, changed: list[str]) -> Job:
        fields = [name for name in table.plain if name != table.label]
        fields = [own for own in fields if own not in self._asked_about] or fields
        name = self._rng.choice(fields + 2 * [own for own in changed if own in fields])
        self._asked_about.add(name)
        goal = f"check the {spoken(name)} of {{it}} | find out the {spoken(name)} of {{it}}"
        job = self._job(Request(Task(table.name, goal, answer=name), target))
        job.is_aside = True
        return job

    def _job(self, request: Request) -> Job:
        table = self._case.world.table[request.task.about]
        return Job(request, table, Random(self._rng.getrandbits(48)), self._notes.now)

    def _voiced(self, job: Job, it: str) -> Job:
        goal = one_of(job.task.goal, job.rng).format(it=it)
        self._say("further_request" if job.turn else "request", goal=goal)
        return job

    def _named_by_id(self, job: Job, id: str) -> str:
        job.told["id"] = self._id(job.table, id)
        return f"{spoken(job.table.name)} {id}"

    def _id(self, table: Table, id: str) -> Belief:
        self._notes.came_up(table.name, id)
        return self._notes.given("told", table.key, id)

    def _told(self, task: Task, what: str | Condition, name: str, stated: Stated) -> Belief:
        belief = self._notes.given("told", name, stated.value)
        belief.phrase = stated.phrase
        if isinstance(what, Condition):
            belief.others = self._case.limits(task, what)
        else:
            belief.others = self._case.values(task.settings.get(what) or task.details[what])
        return belief

    def _say(self, slot: str, **values: str) -> None:
        self._notes.turn.heard.append({"slot": slot, **values})


def _stating(slot: str, belief: Belief) -> Remark:
    """The constant is noted, so that a mirror can find the sentence."""
    return {"slot": slot, "clause": belief.phrase.format(belief.value), "constant": belief.term}
