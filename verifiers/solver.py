"""Satisfiability questions, put to Z3 in batches as SMT-LIB scripts."""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress

import z3

from synth.verifiers.exact import Evaluation
from synth.verifiers.formal import Formal, Rejected

Terms = tuple[str, ...]

# Z3's own measure of work for one check. Unlike a time-out, it does not depend on load.
RLIMIT = 2_000_000
# A context keeps about a kilobyte of each problem for good, so it is replaced now and then.
SESSIONS_PER_CONTEXT = 2000

UNDECIDED = "undecided"


class _Thread(threading.local):
    context: z3.Context | None = None
    session: "Session | None" = None
    openings = 0


_thread, _setting = _Thread(), threading.Lock()


class Session:
    """Questions about one problem, with its background in force. Each is asked only once.

    Sessions share their thread's context, which holds the problem of the last one that asked.
    """

    def __init__(self, opening: str) -> None:
        self._opening = opening
        self._answers: dict[Terms, str] = {}
        self._compatible: list[frozenset[str]] = []

    def prepare(self, questions: Iterable[Terms], likely: Sequence[Terms] = ()) -> None:
        """Ask ahead: one script for many questions is far cheaper than one for each.

        Each of `likely` is thought satisfiable, which would settle every question about its parts.
        Those are left out, and are asked when they come up if it proves not to be.
        """
        wholes = [*map(frozenset, likely)]
        settled = [*self._compatible, *wholes]
        asked = [*[own for own in questions if not _is_part(own, settled)], *likely]
        if new := [terms for terms in dict.fromkeys(asked) if terms not in self._answers]:
            self._answers.update(zip(new, self._said(new), strict=True))
        self._compatible += compress(wholes, [self._answers[own] == "sat" for own in likely])

    def satisfiable(self, terms: Terms) -> bool:
        if terms not in self._answers:
            self._answers[terms] = self._answer(terms)
        answer = self._answers[terms]
        if answer not in ("sat", "unsat"):
            raise _undecided()
        return answer == "sat"

    def entails(self, terms: Terms, claim: str) -> bool:
        return not self.satisfiable(denial(terms, claim))

    def _answer(self, terms: Terms) -> str:
        return "sat" if _is_part(terms, self._compatible) else self._said([terms])[0]

    def _said(self, questions: Sequence[Terms]) -> list[str]:
        checks = [f"(push)(assert (and true {' '.join(own)}))(check-sat)(pop)" for own in questions]
        return self._output("".join(checks)).split()

    def _output(self, script: str) -> str:
        if _thread.context and _thread.session is self:
            return _run(script)
        _thread.session, _thread.openings = self, _thread.openings + 1
        if _thread.openings % SESSIONS_PER_CONTEXT == 0:
            _thread.context = None
        return _run(f"{'(pop)' if _thread.context else ''}(push){self._opening}{script}")


class _ExactSession(Session):
    """Works out what it can, which is nearly all, so nothing is asked ahead."""

    def __init__(self, formal: Formal) -> None:
        super().__init__(formal.declarations)
        self._evaluation = Evaluation(formal, cache(super()._answer))

    def prepare(self, questions: Iterable[Terms], likely: Sequence[Terms] = ()) -> None:
        for terms in likely:
            self._evaluation.also_try(terms)

    def _answer(self, terms: Terms) -> str:
        return self._evaluation.answer(terms)


def _is_part(terms: Terms, wholes: Iterable[frozenset[str]]) -> bool:
    return any(whole.issuperset(terms) for whole in wholes)


def denial(terms: Terms, claim: str) -> Terms:
    """The question that is unsatisfiable exactly when `terms` entail `claim`."""
    return (*terms, f"(not {claim})")


def open_session(formal: Formal) -> Session:
    """A session on the problem of `formal`, which must have passed `check_form`."""
    if "exact" in formal.checks:
        return _ExactSession(formal)
    return Session(formal.declarations + "".join([f"(assert {own})" for own in formal.background]))


def new_context() -> z3.Context:
    """With our limit. Setting it changes that of the whole process too, which is put back."""
    context = z3.Context()
    # Z3 would otherwise take Ctrl-C for itself and answer "unknown".
    settings = f"(set-option :ctrl_c false)(set-option :rlimit {RLIMIT})"
    with _setting:
        users = z3.get_param("rlimit")
        z3.Z3_eval_smtlib2_string(context.ref(), settings)
        z3.set_param("rlimit", users)
    return context


def _undecided() -> Rejected:
    return Rejected(UNDECIDED, "Z3 could not decide a check within its resource limit")


def _run(script: str) -> str:
    context = _thread.context or new_context()
    # A script that fails half way leaves scopes open, so the context is kept only on success.
    _thread.context = None
    try:
        output: str = z3.Z3_eval_smtlib2_string(context.ref(), script)
    except z3.Z3Exception as error:
        message = error.value.decode() if isinstance(error.value, bytes) else str(error.value)
        if "canceled" in message or "resource limit" in message:
            raise _undecided() from None
        cause = message[message.find("(error") :].partition("\n")[0][:200]
        raise Rejected("malformed", f"Z3 refuses the formal column: {cause}") from None
    _thread.context = context
    return output
