import csv
import gzip
import io
import json
import os
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from synth.core.errors import InputError
from synth.core.files import MAX_LINE_CHARS
from synth.io.tables import records as tables
from synth.io.tables.records import column_key, read_records

COLUMNS = ["question", "answer"]
ROWS = [
    {"question": 'Zoë pays €3, then "tips"; how much?', "answer": "3 + 1 = 4\n#### 4"},
    {"question": "Ann’s age?", "answer": "#### 7"},
]
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def delimited(delimiter=",", header=COLUMNS):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([header, *(row.values() for row in ROWS)])
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, required=COLUMNS):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_records(path, required))

    return read


LAYOUTS = {
    "lines.jsonl": (JSON_LINES, [1, 2]),
    "lines.json": (JSON_LINES, [1, 2]),
    "blank.jsonl": ("\n" + JSON_LINES.replace("}\n", "}\n \n"), [2, 4]),
    "list.json": (json.dumps(ROWS, indent=1), [2, 6]),
    "list.jsonl": (json.dumps(ROWS), [1, 1]),
    "unindented.json": ("[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]", [2, 3]),
    "wrapped.json": (json.dumps({"tags": ["a"], "data": ROWS}, indent=1), [6, 10]),
    "wrapped-flat.json": (json.dumps({"data": ROWS}), [1, 1]),
    "chats.json": (json.dumps({"conversations": ROWS}), [1, 1]),
    "jq.jsonl": ("\n".join(json.dumps(row, indent=1) for row in ROWS), [1, 5]),
    "plain.csv": (delimited(), [2, 4]),
    "semicolons.csv": (delimited(";"), [2, 4]),
    "tabs.tsv": (delimited("\t"), [2, 4]),
    "declared.csv": ("sep=;\n" + delimited(";"), [3, 5]),
    "titled.csv": ("My problems\n\n" + delimited(), [4, 6]),
    "padded-title.csv": ("My problems;\n;\n" + delimited(";") + ";\n", [4, 6]),
    "full-title.csv": ("Exported,2024-05-01\nProblem,set 3\n" + delimited(), [4, 6]),
    "titled-with-commas.csv": ("Sums, easy\nBy Ann, Bo\nMay, 2024\n" + delimited(";"), [5, 7]),
    "indexed.csv": (pd.DataFrame(ROWS).to_csv(), [2, 4]),
    "by-column.json": (json.dumps(pd.DataFrame(ROWS).to_dict("list")), [1, 2]),
    "headers.CSV": (delimited(header=[" Question", "ANSWER "]), [2, 4]),
}


@pytest.mark.parametrize("required", [COLUMNS, []])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_records(read, name, required):
    text, lines = LAYOUTS[name]
    records = read(name, text, required)
    assert [record.values for record in records] == ROWS
    assert [(record.line, record.fault) for record in records] == [(n, None) for n in lines]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["lines.jsonl", "list.json", "declared.csv"])
def test_windows_encodings_and_line_ends(read, name, encoding):
    content = LAYOUTS[name][0].replace("\n", "\r\n").encode(encoding)
    assert [record.values for record in read(name, content)] == ROWS


@pytest.mark.parametrize("orient", [None, "index", "split", "records", "table"])
@pytest.mark.parametrize("index", [[0, 1], [7, 3], ["p1", "p2"]])
@pytest.mark.parametrize("size", [1, 2])
def test_pandas_json(read, orient, index, size):
    rows = [row | {"candidates": [{"text": "a"}]} for row in ROWS][:size]
    records = read("a.json", pd.DataFrame(rows, index[:size]).to_json(orient=orient), [])
    assert [{name: record.values[name] for name in rows[0]} for record in records] == rows
    if orient not in ("records", "table"):
        ids = index if "p1" in index else [None, None]
        assert [record.values.get("id") for record in records] == ids[:size]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Sums,,\n,Aufgabe,Lösung\n0,a,b\n"),
        ("a.json", '{"Aufgabe": {"0": "a"}, "Lösung": {"0": "b"}}'),
        ("a.json", '{"0": {"Aufgabe": "a", "Lösung": "b"}}'),
    ],
)
def test_columns_with_unusual_names(read, name, text):
    assert [record.values for record in read(name, text, [])] == [{"aufgabe": "a", "lösung": "b"}]


def test_a_frame_with_a_missing_cell(read):
    records = read("a.json", '{"question": {"1": "b"}, "answer": {"0": 1, "1": 2}}')
    assert {r.values["answer"]: r.values["question"] for r in records} == {1: None, 2: "b"}


def test_padding_is_dropped(read):
    assert read("a.csv", "question,answer\na\0\0,1\n")[0].values["question"] == "a"


def test_one_column_beside_an_index(read):
    assert [record.values for record in read("a.csv", ",question\n0,a\n", [])] == [
        {"question": "a"}
    ]


@pytest.mark.parametrize("name", ["lines.jsonl", "list.json", "tabs.tsv"])
def test_gzip(read, name):
    packed = gzip.compress(LAYOUTS[name][0].encode())
    assert [record.values for record in read(f"{name}.gz", packed)] == ROWS
    with pytest.raises(InputError, match="broken gzip"):
        read(f"{name}.gz", packed[:-20])


@pytest.mark.parametrize("text", ["3×4÷2=6", "It costs £5", "A café sells ½ a pie", "30°, 5²"])
def test_windows_symbols_are_not_taken_for_another_script(read, text):
    [record] = read("a.tsv", f"question\tanswer\n{text}\t1\n".encode("cp1252"))
    assert record.values["question"] == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("小明有3个苹果", "gbk"), ("りんごが3個あります。", "cp932")]
)
def test_text_in_another_encoding_is_not_misread(read, text, encoding):
    records = read("a.csv", f"question,answer\na,1\n{text},2\n".encode(encoding))
    assert (records[0].fault, records[1].line) == (None, 3) and "UTF-8" in records[1].fault
    with pytest.raises(InputError, match=r"line 2.*save the file as UTF-8"):
        read("a.json", f'[\n{{"question": "{text}"}}]'.encode(encoding))


def test_one_windows_line_leaves_the_utf8_lines_alone(read):
    first, second = JSON_LINES.splitlines(keepends=True)
    records = read("a.jsonl", first.encode() + second.encode("cp1252"))
    assert [record.values for record in records] == ROWS


def test_strings_keep_line_separators_and_lose_carriage_returns(read):
    records = read("a.jsonl", '{"a": "x\u2028y"}\n{"a": ["x\\r\\ny"]}\n', ["A"])
    assert [record.values["a"] for record in records] == ["x\u2028y", ["x\ny"]]


CHAT = [{"role": "user", "content": "q"}, {"role": "assistant", "content": "a"}]


@pytest.mark.parametrize(
    "row",
    [
        {"messages": CHAT},
        {"prompt": CHAT[:1], "gold_answer": "31", "candidates": ["a"]},
        {"prompt": CHAT[:1], "candidates": [{"text": "a"}]},
        {"task": "q", "candidates": [{"text": "a"}]},
        {"question": {"problem": "q"}, "label": {"steps": [{"completions": []}]}},
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_lone_row_that_holds_a_list_is_one_record(read, name, row):
    assert [record.values for record in read(name, json.dumps(row), [])] == [row]


def test_parquet(tmp_path):
    path = tmp_path / "a.parquet"
    pq.write_table(pa.Table.from_pylist(ROWS).rename_columns(["Question", "answer "]), path)
    assert [(r.line, r.values) for r in read_records(path, COLUMNS)] == list(enumerate(ROWS, 1))
    assert list(next(read_records(path, unused=["question"])).values) == ["answer"]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"question": "cut', "bad JSON"),
        ('{"question": "q"}', "no column 'answer'"),
        ("7", "not a JSON object"),
        ('{"question": "\\ud83d", "answer": ""}', "surrogate"),
        ('{"question": "a", "Question": "b", "answer": ""}', "letter case"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="deep"),
        pytest.param("x" * (MAX_LINE_CHARS + 5), "larger than", id="long"),
    ],
)
def test_a_bad_json_line_spoils_only_itself(read, line, fault):
    bad, *rest = read("a.jsonl", line + "\n" + JSON_LINES)
    assert fault in bad.fault
    assert [(record.line, record.values) for record in rest] == list(enumerate(ROWS, 2))


def test_a_bad_csv_row_spoils_only_itself(read):
    records = read("a.csv", 'question,answer\na,b,c\nd\n"e"f,g\nh,i,\n')
    assert [(record.line, record.fault is None) for record in records] == [
        (2, False),
        (3, False),
        (4, False),
        (5, True),
    ]
    assert records[0].fault == "3 cells where the header has 2"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", " \n", "empty"),
        ("a.csv", "question,answer\n", "no records"),
        ("a.json", "[]", "no records"),
        ("a.csv", "Q;A\n1;2\n", "line 1: no column 'question', 'answer'; found 'q', 'a'"),
        ("a.jsonl", '{"question": 1}\n{"b": 1}\n', "no column 'answer'; found 'question', 'b'"),
        ("a.csv", "question,answer,Answer\n1,2,3\n", "more than one column is named 'answer'"),
        ("a.json", '[\n{"question": 1,\n"answer" 2}]', "line 3: bad JSON"),
        ("a.xlsx", b"PK\x03\x04rest", "workbook"),
        ("a.yaml", "question: 1", "unknown format"),
        ("a.csv", b"\x89PNG\0\0\0", "not text"),
        ("a.csv", "question".encode("utf-16")[:-1], "broken utf-16"),
        ("a.csv", "问题,答案\n1,2\n".encode("gbk"), "line 1: .*save the file as UTF-8"),
        ("a.parquet", b"PAR1 cut short", "not a readable Parquet file"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        list(read_records(tmp_path / "gone.csv"))


def test_only_json_documents_have_a_file_size_limit(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_JSON_BYTES", 10)
    assert len(read("a.json", JSON_LINES)) == 2
    with pytest.raises(InputError, match="save it as JSON Lines"):
        read("a.json", json.dumps(ROWS))
    monkeypatch.setattr(tables, "MAX_JSON_BYTES", 1000)
    with pytest.raises(InputError, match="save it as JSON Lines"):
        read("a.json.gz", gzip.compress(json.dumps(ROWS * 100).encode()))


def test_column_key():
    assert column_key("\ufeff Final Answer ") == "final answer"


@pytest.mark.skipif("SYNTH_REAL_DATA" not in os.environ, reason="needs SYNTH_REAL_DATA")
@pytest.mark.parametrize(
    ("name", "rows"), [("gsm8k/train.jsonl", 7473), ("processbench/math.json", 1000)]
)
def test_real_files(name, rows):
    records = read_records(Path(os.environ["SYNTH_REAL_DATA"]) / name)
    assert [record.fault for record in records] == [None] * rows
