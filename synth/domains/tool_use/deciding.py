"""How the agent applies the policy and the user's wishes, picks an option and works out a sum."""

from dataclasses import replace

from synth.core.errors import Redraw
from synth.domains.tool_use.calling import Arguments
from synth.domains.tool_use.finding import Finder
from synth.domains.tool_use.notebook import Belief, Record, concluded
from synth.domains.tool_use.toolkit import plural
from synth.domains.tool_use.user import Job
from synth.domains.tool_use.world import (
    OPERATIONS,
    OPTION,
    TESTS,
    Amount,
    Choice,
    Condition,
    Value,
    last_part,
    spoken,
)
from synth.domains.wording.english import listed

_SMT_TESTS = {"<=": "<=", ">=": ">=", "==": "=", "!=": "distinct"}
# A sound turn often passes over a condition that holds, so silence on one shows nothing.
_MENTIONED_SHARE = 0.7
# How often a wrong limit turns the verdict, by the true verdict. Most conditions hold.
_TURNED_SHARE = {True: 0.25, False: 0.9}
_SUM_SLIPS = (-100, -20, -10, -10, 10, 10, 20, 100)


class Decider(Finder):
    def is_allowed(self, job: Job) -> bool:
        """Go through the conditions, as far as the first that fails."""
        task, notes = job.task, self.notes
        tests = []
        for condition in (own for own in (*task.policy, *task.wishes) if own in job.told):
            tests.append(test := self._tested(job, condition))
            if not test.value:
                return False
        for test in tests:
            notes.rely(test, from_now_on=True)
        if tests:
            notes.remark("go_ahead")
        return True

    def detail(self, job: Job, name: str) -> Belief:
        """As the agent has it in mind when it first needs it, asking if it must."""
        slips, told = self.slips, job.told
        if name not in told and slips("invented_argument"):
            values = self.case.values(job.task.details[name])
            guess = self.notes.given("unseen", name, slips.pick(values))
            told[name] = replace(guess, others=values, phrase=job.request.stated[name].phrase)
        elif name not in told or self.forgets(job):
            self.ask(job, name, is_missing=name not in told)
            self.user.give(job, name, "detail_when_asked")
        return told[name]

    def recalled(self, job: Job, name: str) -> Belief:
        """A detail or a setting, in a turn that will state it."""
        if self.slips(
            "misremembered_request" if name in job.task.details else "misremembered_rule"
        ):
            job.told[name] = self.slips.confuse(job.told[name])
        return job.told[name]

    def value(self, job: Job, path: str) -> Belief:
        if path in job.told:
            return job.told[path]
        place, _, name = path.rpartition(".")
        record = job.records[place]
        belief = self.notes.read(record, name)
        if name in record.table.plain:
            belief.others = self.case.values(record.table.plain[name])
        else:
            belief.others = self.notes.other_ids(record.table.name, belief.value)
        return belief

    def choose(self, job: Job, choice: Choice) -> bool:
        """Search, and pick the best option among those that the user would take, if any."""
        notes, options = self.notes, self._options(job, choice)
        wishes = [own for own in choice.wishes if own in job.told]
        is_mentioned = job.rng.random() < _MENTIONED_SHARE
        for wish in wishes if is_mentioned else ():
            if self.slips("misremembered_request"):
                job.told[wish] = self.slips.confuse(job.told[wish])
            notes.remark("wished", clause=notes.recall("limit", job.told[wish]))
        name = job.request.best.lstrip("-")
        ranks = {own: notes.read(own, name) for own in options}
        fits = {own: self._fits(job, own, wishes) for own in options}
        ranked = sorted(options, key=lambda own: ranks[own].value, reverse=name != job.request.best)
        fitting = [own for own in ranked if fits[own].value]
        picked = next(iter(fitting), None)
        if ranked[0] is not picked and self.slips("constraint_ignored"):
            picked = ranked[0]
        elif fitting[1:] and self.slips("not_the_best"):
            picked = self.slips.pick(fitting[1:])
        nouns = spoken(plural(choice.table.name))
        if not picked:
            any_fits = f"(or false {' '.join(own.term for own in fits.values())})"
            notes.rely(concluded(lambda *own: any(own), any_fits, *fits.values()))
            notes.remark("no_option", nouns=nouns)
            return False
        sign = "<=" if name == job.request.best else ">="
        unbeaten = [
            f"(or (not {fits[own].term}) ({sign} {ranks[picked].term} {ranks[own].term}))"
            for own in options
        ]
        is_best = Belief(
            True, f"(and {fits[picked].term} {' '.join(unbeaten)})", is_conclusion=True
        )
        is_best.astray = picked is not next((own for own in ranked if fits[own].right), None)
        job.records[OPTION] = option = replace(picked, grounds=[is_best])
        it = self.subject(job, option, by_id=True)
        shown = dict.fromkeys([name, *[last_part(own.path) for own in wishes]])
        facts = [self.predicate(job, option, own, notes.read(option, own)) for own in shown]
        best = choice.best[job.request.best]
        notes.remark("picked", it=it, best=best, nouns=nouns, facts=listed(facts))
        return True

    def work_out(self, job: Job, amount: Amount, quoted_as: str) -> Belief:
        notes, operands = self.notes, [self._operand(job, path) for path in amount.operands]
        result, working = operands[0], notes.quote("operand", operands[0])
        for sign, operand in zip(amount.signs, operands[1:], strict=True):
            term = f"({sign} {result.term} {operand.term})"
            result = concluded(OPERATIONS[sign], term, result, operand)
            working += f" {sign.replace('*', '×')} {notes.quote('operand', operand)}"
        if self.slips("miscalculation"):
            value = result.value
            near = [value + own for own in _SUM_SLIPS if abs(own) < value / 2]
            result = result.mistaken(self.slips.pick(near or [value - 2, value + 2]))
        if result.value <= 0:
            raise Redraw("amount_not_positive")
        result.others = [own.value for own in operands]
        total = amount.unit.format(notes.quote(quoted_as, result))
        notes.remark("amount", name=spoken(amount.name), working=working, total=total)
        return result

    def _tested(self, job: Job, condition: Condition) -> Belief:
        notes, slips, limit = self.notes, self.slips, job.told[condition]
        place, _, name = condition.path.rpartition(".")
        record, is_wish = job.records[place], condition not in job.task.policy
        field, value = record.table.plain[name], notes.read(record, name)
        holds = self.case.passes(condition, field, value.value, limit.value)
        is_ignored = not holds and slips("constraint_ignored" if is_wish else "policy_ignored")
        if is_ignored or (holds and not record.id and job.rng.random() > _MENTIONED_SHARE):
            test = _compared(condition, self.days(field, value) if field.dates else value, limit)
            return test.mistaken(True) if is_ignored else test

        def suits(limit: Value) -> bool:
            return (self.case.passes(condition, field, value.value, limit) != holds) == turns

        value = self.observed(record, name)
        if slips("misremembered_request" if is_wish else "misremembered_rule"):
            turns = slips.rng.random() < _TURNED_SHARE[holds]
            limit = slips.confuse(limit, suits=suits)
        fact = self.fact(job, record, name, value)
        if field.dates:
            value = self.days(field, value)
            days = f"{notes.quote('days', value)} day{'s' * (value.value != 1)}"
            fact += f" ({days} ago)" if int(field.values[0]) < 0 else f" (in {days})"
        test = _compared(condition, value, limit)
        if slips("misjudged_condition", 0.25 if holds else 1):
            test = test.mistaken(not holds)
        slot = f"{'wish' if is_wish else 'rule'}_{'met' if test.value else 'unmet'}"
        notes.remark(slot, fact=fact, clause=notes.recall("limit", limit))
        notes.rely(test, from_now_on=True)
        return test

    def _options(self, job: Job, choice: Choice) -> list[Record]:
        notes, table = self.notes, choice.table
        for path in (own for own in choice.filters if own in job.task.details):
            self.detail(job, path)

        def draft(is_first: bool) -> tuple[str, Arguments]:
            filters = {last_part(path): self.value(job, path) for path in choice.filters}
            if is_first:
                for name, belief in filters.items():
                    if self.slips("wrong_argument"):
                        filters[name] = self.slips.confuse(belief)
                terms = [
                    f"{spoken(name)} {notes.quote(name, own)}" for name, own in filters.items()
                ]
                notes.remark("list_options", nouns=spoken(plural(table.name)), terms=listed(terms))
            self.case.stock(choice, {name: own.value for name, own in filters.items()})
            return self.case.naming.searcher(table.name), filters

        results, filters = self.call("search", draft)
        options = [self.remember(table, own, f"{place}_") for place, own in enumerate(results)]
        count = notes.given("seen", "length", len(options))
        notes.rely(Belief(True, f"(= {count.term} {count.value}.0)"))
        for name, belief in filters.items():
            asked = f"(= {notes.read(options[0], name).term} {belief.term})"
            notes.rely(Belief(True, asked), from_now_on=True)
            if name in job.told:
                job.told[name] = belief
        return options

    def _fits(self, job: Job, option: Record, wishes: list[Condition]) -> Belief:
        tests = [
            _compared(own, self.notes.read(option, last_part(own.path)), job.told[own])
            for own in wishes
        ]
        term = f"(and true {' '.join(own.term for own in tests) or 'true'})"
        return concluded(lambda *own: all(own), term, *tests)

    def _operand(self, job: Job, path: str) -> Belief:
        if path in job.task.details:
            return self.recalled(job, path)
        if path in job.task.settings:
            self.notes.remark("setting", clause=self.notes.recall(path, self.recalled(job, path)))
            return job.told[path]
        place, _, name = path.rpartition(".")
        value = self.observed(record := job.records[place], name)
        if place != OPTION or name != job.request.best.lstrip("-"):
            self.notes.remark("fact", fact=self.fact(job, record, name, value))
        return value


def _compared(condition: Condition, value: Belief, limit: Belief) -> Belief:
    term = f"({_SMT_TESTS[condition.test]} {value.term} {limit.term})"
    return concluded(TESTS[condition.test], term, value, limit)
