"""Makes the records of an export, and counts what is written and what is not."""

from collections.abc import Sequence

from synth.datasets.exporting.critique_formats import CritiqueFormat
from synth.datasets.exporting.formats import Format, Record, Settings
from synth.datasets.exporting.lengths import Lengths
from synth.io.step_labels import Example
from synth.scoring.training.mixing import count_origins
from synth.verifiers.rows import UNLABELLED


class Tally:
    """`cut_off` has the ids of the rows that are too long, and `left_out` counts pairs."""

    def __init__(
        self, chosen: Format | CritiqueFormat, lengths: Lengths | None, *, ids: bool
    ) -> None:
        self._format, self._lengths, self._ids = chosen, lengths, ids
        self.pairs = self.chains = self.written = self.left_out = self.unlabelled = 0
        self.cut_off: list[str] = []
        self.origins: dict[str, dict[str, int]] = {}

    def objection(self, single: Example) -> str | None:
        """It is asked before the mix is drawn, so that what is written stays balanced."""
        is_critique = isinstance(self._format, CritiqueFormat)
        if self._format.needs_twins or (is_critique and not single.is_single):
            return "no_twin"
        if isinstance(self._format, Format):
            if reason := self._format.objection(single):
                return reason
            too_long = self._lengths and self._lengths.cuts_off_error(single)
        elif lessons := self._format.lessons([single]):
            too_long = self._lengths and self._lengths.cuts_off_lesson(lessons[0])
        else:
            return "no_critique"
        self.cut_off += [single.row["id"]] * bool(too_long)
        return "too_long" if too_long else None

    def records(self, chains: Sequence[Example], settings: Settings) -> list[Record]:
        chosen, is_pair = self._format, len(chains) == 2
        lengths = self._lengths if is_pair else None
        self.unlabelled += sum(own.row["step_status"].count(UNLABELLED) for own in chains)
        if not isinstance(chosen, Format):
            lessons = chosen.lessons(chains)
            cut = [own.id for own in lessons if lengths and lengths.cuts_off_lesson(own)]
            records, ids = [*map(chosen.record, lessons)], [own.id for own in lessons]
        elif is_pair and chosen.needs_an_ending and not chains[0].is_whole:
            self.left_out += 1
            return []
        else:
            cut = [chains[-1].row["id"]] if lengths and lengths.cuts_off_error(chains[-1]) else []
            records = [*chosen.records(chains, settings)]
            # A record of a whole pair goes by its corrupted chain.
            ids = [own.row["id"] for own in chains[-len(records) :]]
        self.cut_off += cut
        if cut:
            return []
        self.pairs, self.chains = self.pairs + is_pair, self.chains + (not is_pair)
        self.written += len(records)
        count_origins(self.origins, chains)
        for record, own in zip(records, ids, strict=True) if self._ids else ():
            record |= {"id": own, "pair_id": chains[0].row["pair_id"]}
        return records
