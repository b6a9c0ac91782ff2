"""Relations as CSV."""

import codecs
import csv
import io
import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import conllu

from spacy_arcs import InputError, extract_corpus_relations, parse_corpus
from spacy_arcs.corpus.outputs.relation_table import COLUMNS, RelationTableOutput

DEAL = conllu("""
    # text = Sarnicø bought Quorna for $5m on Monday
    1 Sarnicø Sarnicø PROPN _ _ 2 nsubj _ NER=B-ORG
    2 bought  buy     VERB  _ Mood=Ind|Tense=Past|VerbForm=Fin 0 root _ _
    3 Quorna  Quorna  PROPN _ _ 2 obj   _ NER=B-ORG
    4 for     for     ADP   _ _ 5 case  _ _
    5 $5m     $5m     NUM   _ _ 2 obl   _ NER=B-MONEY
    6 on      on      ADP   _ _ 7 case  _ _
    7 Monday  Monday  PROPN _ _ 2 obl   _ NER=B-DATE
""")
NO_DEAL = conllu("1 Rain rain NOUN _ _ 0 root _ NER=O")
HEADER = codecs.BOM_UTF8 + ",".join(COLUMNS).encode() + b"\r\n"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_deal_is_a_row(english, write):
    write(DEAL, "=deal.conllu")
    extract_corpus_relations("=deal.conllu", "out.csv", model=english)
    assert Path("out.csv").read_bytes().startswith(HEADER)
    (row,) = rows("out.csv")
    assert {column: value for column, value in row.items() if value} == {
        "file": "'=deal.conllu",
        "subject": "Sarnicø",
        "subject_entity": "Sarnicø",
        "subject_type": "ORG",
        "predicate": "buy",
        "object": "Quorna",
        "object_entity": "Quorna",
        "object_type": "ORG",
        "price": "$5m",
        "date": "Monday",
        "obliques": "for $5m | on Monday",
        "negated": "false",
        "asserted": "true",
        "sentence": "Sarnicø bought Quorna for $5m on Monday",
    }


def test_an_id_is_no_formula(english, write):
    source = write(json.dumps({"id": "@x", "text": "Veltrix bought Quorna."}), "in.jsonl")
    extract_corpus_relations(source, "out.txt", output_format="csv", model=english)
    assert [row["id"] for row in rows("out.txt")] == ["'@x"]


@pytest.mark.parametrize("text", ["", NO_DEAL])
def test_no_relations_leave_the_header(english, write, text):
    extract_corpus_relations(write(text), "out.csv", model=english)
    assert Path("out.csv").read_bytes() == HEADER


def test_a_file_has_one_header(english, write, small_batches):
    source = write(20 * DEAL)
    extract_corpus_relations(source, "out.csv", model=english)
    assert [row["subject"] for row in rows("out.csv")] == ["Sarnicø"] * 20
    extract_corpus_relations(source, "out/", output_format="csv", model=english, shard_size=0.002)
    shards = sorted(Path("out").glob("*.csv"))
    assert len(shards) > 1
    assert [row for shard in shards for row in rows(shard)] == rows("out.csv")
    with pytest.raises(InputError, match="relations --to csv"):
        extract_corpus_relations(source, "out/", model=english)


def test_csv_is_neither_a_parse_nor_an_input(english, write):
    with pytest.raises(InputError, match=r"would not be a \.csv file"):
        parse_corpus(write(DEAL), "out.csv", model=english)
    with pytest.raises(InputError, match=r"cannot read \.csv files"):
        extract_corpus_relations(write("a,b", "in.csv"), "out.csv", model=english)


def table_of(text):
    output = RelationTableOutput(None, False, False, 0.0, None, None, b"")
    return output.format_records([{"file": text, "id": text, "sentence": text, "obliques": []}])


@given(st.text("=+-@\uff1d\uff0b\uff0d\uff20;,\"' \t\r\n\xa0\u200b\0a", max_size=8))
@example('a;"=1')
@example("a\n=1")
@example("a; \u200b\uff1d1")
@example("a" * 40_000)
def test_no_cell_is_a_formula_however_the_line_is_split(text):
    for delimiter in ",;\t":
        (row,) = csv.reader(io.StringIO(table_of(text), newline=""), delimiter=delimiter)
        for cell in row:
            opening = unicodedata.normalize("NFKC", cell).lstrip(" \u200b")
            assert not opening.startswith(("=", "+", "-", "@", "\t", "\r"))
    (row,) = csv.reader([table_of(text)])
    assert len(row) == len(COLUMNS)
    assert max(map(len, row)) < 32_767


def test_harmless_text_is_unchanged():
    text = 'A-B said "x=1"; then, C@D'
    assert next(csv.reader([table_of(text)]))[0] == text
