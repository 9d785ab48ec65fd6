import pytest

from synth.core.errors import InputError
from synth.io.storage.run_records import RunRecord

RECORD = RunRecord("run.json", 1, ("request", "result"))


def test_a_second_run_is_refused_until_the_first_has_ended(tmp_path):
    with RECORD.claiming(tmp_path):
        RECORD.write(tmp_path, request={"n": 2}, result=None)
        with pytest.raises(InputError, match="another run"), RECORD.claiming(tmp_path):
            pass
    with RECORD.claiming(tmp_path):
        assert RECORD.read(tmp_path) == {"request": {"n": 2}, "result": {}}


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="not an empty folder"), RECORD.claiming(tmp_path):
        pass
    assert [own.name for own in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"version": 2}', "version 2 is not"), ('{"version": 1}', "request"), ("[", "cannot be")],
)
def test_a_record_that_cannot_be_read_is_named(tmp_path, text, message):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match=rf"run\.json: .*{message}"):
        RECORD.read(tmp_path)
