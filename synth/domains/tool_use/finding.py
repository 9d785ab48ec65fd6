"""How the agent finds the record that a user means, and those that it links to."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from synth.core.errors import Redraw
from synth.domains.tool_use.calling import Arguments, Failed, NotFound
from synth.domains.tool_use.cases import mistyped, new_id
from synth.domains.tool_use.notebook import Belief, Record, concluded
from synth.domains.tool_use.slips import UNSEEN_VALUE
from synth.domains.tool_use.speaking import Teller
from synth.domains.tool_use.user import Job
from synth.domains.tool_use.world import Table, spoken

# Says why the agent looks up this id. Without one, the turn is only the call.
Thought = Callable[[Belief], None]

_SILENT_SHARE, _LATE_SILENT_SHARE, _RESTATED_SHARE, _DETOUR_SHARE = 0.12, 0.15, 0.35, 0.2


class Finder(Teller):
    def gather(self, job: Job) -> None:
        """Look up every record that the request needs, and now and then one that it does not."""
        task = job.task
        if shown := job.records.get(""):
            self.seen.setdefault((job.table.name, shown.values[job.table.key]), shown)
        tested = [own.path for own in (*task.policy, *task.wishes) if own in job.told]
        used = [path for path in task.inputs if task.is_stored(path)]
        needed = [*dict.fromkeys(place for path in ("", *tested, *used) for place in _places(path))]
        # A fault may skip the last look-up, if the next turn will state what it would have shown.
        skip = None
        if not any(needed[-1] in _places(path) for path in used):
            skip = "skipped_check" if tested else None
        elif task.answer in used and not tested:
            skip = "invented_fact"
        for place in needed:
            if place not in job.records:
                find = self._follow if place else self._locate
                job.records[place] = find(job, place, skip if place == needed[-1] else None)
        spare = [own for own in job.table.links if own.removesuffix("_id") not in needed]
        if spare and not (job.is_aside or job.records[needed[-1]].id):
            self._detour(job, job.rng.choice(spare))

    def ask(self, job: Job, name: str, *, is_missing: bool = True) -> None:
        missing = self.notes.given("read", f"has_not_given_{name}", is_missing)
        self.notes.rely(missing if is_missing else missing.mistaken(True))
        self.notes.remark("ask", goal=self.goal(job), name=spoken(name))
        self.notes.reply("ask")

    def forgets(self, job: Job) -> bool:
        """Only what the prompt holds. Asking for what a step shows would stand out in that step."""
        return not job.turn and self.slips("asks_again")

    def remember(self, table: Table, values: dict[str, Any], prefix: str = "") -> Record:
        """A record in the result that has just come."""
        record = Record(table, values, "seen", self.notes.now, prefix)
        self.seen[table.name, values[table.key]] = record
        self.notes.came_up(table.name, values[table.key])
        for name, link in table.links.items():
            self.notes.came_up(link.table, values[name], values[link.lookalike or name])
        return record

    def _locate(self, job: Job, _: str, skip: str | None) -> Record:
        table, told = job.table, job.told
        if "label" in told:
            is_owned = table in self.case.world.owned
            return self._scan(job) if is_owned else self._search(job, skip)
        is_given = "id" in told
        if not is_given and self.slips("invented_argument"):
            told["id"] = self.notes.given("unseen", table.key, new_id(table, self.slips.rng))
            self.case.add_stranger(table, told["id"].value)
        elif not is_given or self.forgets(job):
            told.pop("id", None)
            self.ask(job, table.key, is_missing=not is_given)
            self.user.give_id(job)

        def thought(id: Belief) -> None:
            self.notes.remark("open_target", goal=self.goal(job, self.named(table, id)))

        try:
            return self._open(job, table, told["id"], thought, skip, doubts_id=True)
        except NotFound as refusal:
            self._recheck(table, refusal.id)
            self.user.give_id(job, "give_id_again")
            return self._open(job, table, told["id"], thought)

    def _recheck(self, table: Table, id: Belief) -> None:
        self.notes.remark("recheck", it=self.named(table, self.misrecalled(table, id)))
        self.notes.reply("ask")

    def _account(self, job: Job) -> Record:
        user, table = self.user, self.case.world.table[self.case.world.account or ""]
        if known := self.seen.get((table.name, self.case.ids[table.name][0])):
            return known
        if not user.account or self.forgets(job):
            self.ask(job, table.key, is_missing=not user.account)
            user.give_account()

        def thought(_: Belief) -> None:
            self.notes.remark("open_account", goal=self.goal(job), noun=spoken(job.table.name))

        assert user.account
        try:
            return self._open(job, table, user.account, thought, doubts_id=True)
        except NotFound as refusal:
            self._recheck(table, refusal.id)
            user.give_account("give_id_again")
            return self._open(job, table, user.account, thought)

    def _scan(self, job: Job) -> Record:
        """Open the account's records in turn, until one is the one that the user described."""
        notes, table, account = self.notes, job.table, self._account(job)
        ids, noun = account.values[f"{table.key}s"], spoken(table.name)
        notes.came_up(table.name, *ids)
        listed = [
            notes.given("seen", f"{table.key}s_{place}", id, account.turn)
            for place, id in enumerate(ids)
        ]
        among = [own.term for own in listed]

        def thought(_: Belief) -> None:
            if notes.turn.remarks:
                notes.remark("open_next", it=self.called(job, table, self._wanted(job)), noun=noun)
            else:
                notes.remark("open_first", it=self.called(job, table, self._wanted(job)), noun=noun)

        # What it has seen already costs no call.
        for id in sorted(listed, key=lambda own: (table.name, own.value) not in self.seen):
            record = self.seen.get((table.name, id.value))
            if record and record.values[table.label] != job.told["label"].value:
                continue
            record = record or self._open(job, table, replace(id, among=among), thought)
            label, wanted = notes.read(record, table.label), job.told["label"]
            is_it = concluded(operator.eq, f"(= {label.term} {wanted.term})", label, wanted)
            if is_it.value or self.slips("wrong_record", 0.5):
                is_it = is_it if is_it.value else is_it.mistaken(True)
                notes.remark("is_it", it=self.subject(job, record, by_id=True))
                notes.rely(is_it, from_now_on=True)
                return replace(record, grounds=[is_it])
            label = self.observed(record, table.label, unless=wanted.value)
            notes.remark("is_not_it", fact=self.fact(job, record, table.label, label))
            notes.rely(is_it)
        raise Redraw("not_listed")

    def _wanted(self, job: Job) -> Belief:
        if self.slips("misremembered_request"):
            job.told["label"] = self.slips.confuse(job.told["label"])
        return job.told["label"]

    def _search(self, job: Job, skip: str | None) -> Record:
        notes, table = self.notes, job.table

        def draft(is_first: bool) -> tuple[str, Arguments]:
            if is_first and self.is_silent(job):
                self._wanted(job)
            elif is_first:
                notes.remark("search", goal=self.goal(job))
            return self.case.naming.searcher(table.name), {table.label: job.told["label"]}

        hits, wanted = self.call("search", draft)[0], job.told["label"]
        notes.came_up(table.name, *[hit[table.key] for hit in hits])
        term = notes.given("unseen", table.key, "").term
        for place, hit in enumerate(hits):
            label = notes.given("seen", f"{place}_{table.label}", hit[table.label])
            id = notes.given("seen", f"{place}_{table.key}", hit[table.key])
            term = f"(ite (= {label.term} {wanted.term}) {id.term} {term})"
        match = next(hit[table.key] for hit in hits if hit[table.label] == wanted.value)

        def thought(id: Belief) -> None:
            notes.remark("open_hit", it=self.called(job, table, wanted), id=self.named(table, id))

        return self._open(job, table, Belief(match, term), thought, skip)

    def _follow(self, job: Job, place: str, skip: str | None) -> Record:
        start, _, hop = place.rpartition(".")
        record, name = job.records[start], f"{hop}_id"
        table = self.case.world.table[record.table.links[name].table]

        def thought(id: Belief) -> None:
            if job.rng.random() < _RESTATED_SHARE:
                self.notes.remark("aim", goal=self.goal(job))
            fact = self.fact(job, record, name, id)
            self.notes.remark("open_link", fact=fact, noun=spoken(table.name))

        return self._open(job, table, self.notes.read(record, name), thought, skip)

    def _detour(self, job: Job, link: str) -> None:
        if job.rng.random() < _DETOUR_SHARE:
            try:
                self._follow(job, link.removesuffix("_id"), None)
            except Failed:
                raise Redraw("detour_failed") from None

    def _open(
        self,
        job: Job,
        table: Table,
        id: Belief,
        thought: Thought,
        skip: str | None = None,
        *,
        doubts_id: bool = False,
    ) -> Record:
        """The record with this id, from memory if the agent has seen it."""
        record = self.seen.get((table.name, id.value))
        if not record and skip and self.slips(skip):
            return self._imagined(job, table, id)
        if not record:
            # Later on, a bare look-up can hardly go wrong, so many would mark their steps as sound.
            is_silent = self.is_silent(job, _SILENT_SHARE)
            is_silent = is_silent and (not self.notes.now or job.rng.random() < _LATE_SILENT_SHARE)

            def draft(is_first: bool) -> tuple[str, Arguments]:
                is_explained = is_first and not is_silent
                copied = self._copied(job, table, id, is_explained)
                if is_explained:
                    thought(copied)
                elif not is_first and job.rng.random() < 2 * _RESTATED_SHARE:
                    self.notes.remark("aim", goal=self.goal(job))
                return self.case.naming.getter(table.name), {table.key: copied}

            result, arguments = self.call("look_up", draft, doubts_id=doubts_id)
            record, id = self.remember(table, result), arguments[table.key]
        if id.among:
            return record
        is_it = Belief(
            True, f"(= {self.notes.read(replace(record, grounds=()), table.key).term} {id.term})"
        )
        return replace(record, grounds=[is_it])

    def _copied(self, job: Job, table: Table, id: Belief, is_explained: bool) -> Belief:
        """To open another record that has come up is wrong only if the agent mistakes it."""
        slips, records = self.slips, self.case.records[table.name]
        others = [
            own for own in self.notes.other_ids(table.name, id.value) if own != job.request.target
        ]
        if is_explained and others and not id.among and slips("wrong_record"):
            return id.mistaken(slips.pick(others))
        outage = self.backend.outage(self.notes.now, self.case.naming.getter(table.name))
        would_succeed = id.value in records and not outage
        # Another account would list other records, and the agent could not go on.
        is_possible = not (would_succeed and table.name == self.case.world.account)
        if is_possible and slips("miscopied_id", UNSEEN_VALUE if self.notes.now else 0.5):
            wrong = slips.pick({mistyped(table, id.value, slips.rng)} - {*records})
            # The world answers the wrong id as it would the right one, which gives nothing away.
            if would_succeed:
                self.case.add_stranger(table, wrong)
            return id.mistaken(wrong)
        return id

    def _imagined(self, job: Job, table: Table, id: Belief) -> Record:
        """What the agent takes a record to hold: whatever lets the request go ahead."""
        case, values = self.case, {}
        for name, field in table.plain.items():
            limits = [
                (own, job.told[own].value)
                for own in (*job.task.policy, *job.task.wishes)
                if own in job.told and case.world.place(job.table, own.path) == (table, name)
            ]
            values[name] = self.slips.pick(
                value
                for value in case.values(field)
                if all(case.passes(own, field, value, limit) for own, limit in limits)
            )
        # A search may have shown the real name, and to hit on that would be no guess.
        taken = [own[table.label] for own in case.records[table.name].values()]
        labels = table.plain[table.label].values
        values[table.label] = self.slips.pick(own for own in labels if own not in taken)
        return Record(table, values, "unseen", self.notes.now, id=id)


def _places(path: str) -> list[str]:
    """The records on the way to a field: "", "a" and "a.b" for "a.b.c"."""
    hops = path.split(".")[:-1]
    return [".".join(hops[:count]) for count in range(len(hops) + 1)]
