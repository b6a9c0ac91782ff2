import gzip
import lzma

import conllu as conllu_package
import pytest
from spacy.vocab import Vocab
from support import ENGLISH, FRENCH, conllu

from spacy_arcs import InputError, read_conllu, to_tokenlists
from spacy_arcs.treebank.reader import read_sentences

CLEAN = ENGLISH + FRENCH


def reread(source, **options):
    return "".join(sentence.to_text() for sentence in read_sentences(source, **options))


def rows(*heads, ids=None):
    ids = ids or range(1, len(heads) + 1)
    return conllu("\n".join(f"{i} w _ _ _ _ {h} dep _ _" for i, h in zip(ids, heads, strict=True)))


@pytest.mark.parametrize(
    "saved",
    {
        "clean": CLEAN,
        "byte-order mark": "\ufeff" + CLEAN,
        "two joined by cat": "\ufeff" + ENGLISH + "\ufeff" + FRENCH,
        "CRLF": CLEAN.replace("\n", "\r\n"),
        "CR": CLEAN.replace("\n", "\r"),
        "no final line break": CLEAN.rstrip(),
        "several blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n"),
        "blank lines with spaces": CLEAN.replace("\n\n", "\n \t\xa0\n"),
        "trailing whitespace": CLEAN.replace("\n", " \t\n"),
        "indented": CLEAN.replace("\n", "\n  "),
        "spaces between columns": CLEAN.replace("\t", "  "),
        "padded columns": CLEAN.replace("\t", " \t "),
        "empty cells": CLEAN.replace("\tPUNCT\t_\t_", "\tPUNCT\t\t"),
        "empty last cells": CLEAN.replace("\t_\t_\n", "\t\t\n"),
        "ROOT": CLEAN.replace("\troot\t", "\tROOT\t"),
        "Root": CLEAN.replace("\troot\t", "\tRoot\t"),
        "a block of comments": CLEAN.replace(
            "# sent_id = owls-1", "# text = gone\n\n# sent_id = owls-1"
        ),
    }.items(),
    ids=lambda item: item[0],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, saved):
    assert reread(write(saved[1])) == CLEAN


def test_compressed_files_folders_and_odd_paths(write):
    write(gzip.compress(ENGLISH.encode()), "mes données/a.conllu.gz")
    write("not a treebank", "mes données/README.txt")
    path = write(lzma.compress(FRENCH.encode()), "mes données/b.CONLLU.xz")
    assert reread(path.parent) == CLEAN


def test_token_lists_go_in_and_come_out(write):
    assert reread(conllu_package.parse(FRENCH)) == FRENCH
    tokens = to_tokenlists(read_conllu(write(FRENCH), Vocab()))[0]
    assert tokens[2]["id"] == (3, "-", 4) and tokens.metadata["sent_id"] == "port"


def test_odd_but_sound_rows(write):
    text = conllu("""
        # ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
        # text =sinh viên _ #tag
        0.1 x         _ _ _ _ _ _    _ _
        1   sinh~viên _ _ _ _ 0 root _ _
        2   _         _ _ _ _ 1 dobj _ _
        3   #tag      _ _ _ _ _ _    _ _
    """)
    assert reread(write(text)) == text


def test_conll_x_loses_its_projective_columns(write):
    assert reread(write(conllu("1 w _ _ _ _ 0 ROOT 0 ROOT"))) == conllu("1 w _ _ _ _ 0 root _ _")


FAULTS = {
    "cycle": (rows(2, 1, 0), 1, "cycle"),
    "own head": (rows(0, 2), 2, "cycle"),
    "two roots": (rows(0, 0), 2, "two roots"),
    "head out of range": (rows(0, 3), 2, "out of range"),
    "negative head": (rows(0, -1), 2, "neither"),
    "superscript head": (rows(0, "¹"), 2, "neither"),
    "missing blank line": (rows(0, 0, ids=[1, 1]), 2, "blank line missing"),
    "range of one": (rows(0, "_", 1, ids=[1, "2-2", 2]), 2, "range 2-2"),
    "range past the end": (rows("_", 0, ids=["1-2", 1]), 1, "past the last word"),
    "no words": (rows("_", ids=["0.1"]), 1, "no words"),
    "nine columns": (conllu("1 w _ _ _ _ 0 root _"), 1, "10 columns, found 9"),
    "empty form": (rows(0).replace("w", ""), 1, "FORM is empty"),
    "wrong text": ("# sent_id = s7\n# text = Dogs w\n" + rows(0, 1), 2, "'Dogsw'.*sentence s7"),
    "longer text": ("# text = w w\n" + rows(0), 1, "after the last form"),
    "plain text": ("Owls hunt at night.\n\n", 1, "--from text"),
    "not UTF-8": (rows(0).replace("w", "caf\udce9"), 1, "0xE9.*--encoding"),
}


@pytest.mark.parametrize(("block", "line", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_placed_or_skipped(write, block, line, cause):
    path = write((ENGLISH + block + FRENCH).encode(errors="surrogateescape"))
    line += ENGLISH.count("\n")
    with pytest.raises(InputError, match=f"sample.conllu, line {line}: .*{cause}"):
        reread(path)
    faults = []
    assert reread(path, on_fault=faults.append) == CLEAN
    assert len(faults) == 1


def test_skipping_keeps_the_start_of_a_document(write):
    path = write("# newdoc id = d\n" + rows(0, 0) + FRENCH)
    assert reread(path, on_fault=lambda _: None) == "# newdoc id = d\n" + FRENCH


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(write, encoding):
    path = write(FRENCH.encode(encoding))
    assert reread(path, encoding=encoding) == FRENCH
    with pytest.raises(InputError, match="--encoding"):
        reread(path)


def test_unreadable_files(write, tmp_path):
    with pytest.raises(InputError, match=r"holds no \.conllu"):
        reread(tmp_path)
    with pytest.raises(InputError, match=r"gone\.conllu: cannot be read"):
        reread(tmp_path / "gone.conllu")
    with pytest.raises(InputError, match=r"cut\.conllu\.gz: cannot be read"):
        reread(write(gzip.compress(CLEAN.encode())[:-30], "cut.conllu.gz"))
    with pytest.raises(InputError, match="unknown encoding"):
        reread(write(CLEAN), encoding="utf-9")
    with pytest.raises(InputError, match=r"line 1: .*limit"):
        reread(write("x" * 1_000_001))


def test_the_reader_streams(write):
    sentences = read_sentences(write(ENGLISH + "broken\n"))
    assert next(sentences).metadata()["sent_id"] == "owls-1"
