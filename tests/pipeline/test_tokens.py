"""A run between two spaces is cut in one way, as a reader would cut it, wherever it stands."""

import time
import unicodedata
import zlib

import pytest
import srsly
from hypothesis import assume, example, given
from hypothesis import strategies as st
from spacy.matcher import PhraseMatcher
from spacy.vocab import Vocab

import spacy_arcs
from spacy_arcs import InputError
from spacy_arcs.pipeline.tokenizer import ArcTokenizer

NAMES = [
    *["Acme Inc.", "AT&T", "Yahoo!", "J.P. Morgan", "Coca-Cola", "O'Neill", "3M", "IL-2", "C++"],
    *["Node.js", "U.S. Steel", "C#", ".NET", "McDonald's", "Jay-Z", "D-Day", "50 Cent", "Disney+"],
    *[
        "L'Oréal",
        "E*Trade",
        "Smith & Co.",
        "Ben & Jerry's",
        "St. John's",
        "M People",
        "Toys 'R' Us",
    ],
]
# The parts of a made-up name are words or numbers, and any of these may join them.
PARTS = st.from_regex(r"[A-Z][a-z]{0,6}|[A-Z]{2,4}|[a-z]{2,5}|[0-9]{1,4}", fullmatch=True)
LINKS = st.sampled_from(["", " ", "-", "/", "&", ".", ". ", "'", "+", "_", ", ", ":"])
MADE_UP_NAMES = st.builds(
    lambda pairs, last: "".join(part + link for part, link in pairs) + last,
    st.lists(st.tuples(PARTS, LINKS), max_size=3),
    PARTS,
)
ENCLOSURES = [
    "{}",
    '"{}"',
    "'{}'",
    "“{}”",
    "‘{}’",
    "({})",
    "[{}]",
    "«{}»",
    "**{}**",
    "_{}_",
    "`{}`",
]
ENDINGS = ["", ",", ";", ":", "?", "...", "…", "—and", "[12]", "¹", "'s", "’s", "'s,"]
NEIGHBOURS = st.text("abAB1.,'\" \n", max_size=8)


@pytest.fixture(scope="module")
def tokenizer():
    return spacy_arcs.load().tokenizer


def cut(tokenizer, text):
    return " ".join(token.text for token in tokenizer(text))


def finds(tokenizer, name, text):
    matcher = PhraseMatcher(tokenizer.vocab)
    matcher.add("NAME", [tokenizer(name)])
    return name in [span.text for span in matcher(tokenizer(text), as_spans=True)]


def is_abbreviation(tokenizer, name):
    return len(tokenizer(name + ".")[-1]) > 1


@given(
    name=st.sampled_from(NAMES) | MADE_UP_NAMES,
    enclosures=st.lists(st.sampled_from(ENCLOSURES), max_size=2, unique=True),
    inner=st.sampled_from([*ENDINGS, ".", "!"]),
    outer=st.sampled_from(ENDINGS),
    before=NEIGHBOURS,
    after=NEIGHBOURS,
)
@example(name="D-Day", enclosures=["'{}'", "({})"], inner="", outer="", before="", after="")
def test_a_pattern_finds_its_name_anywhere(
    tokenizer, name, enclosures, inner, outer, before, after
):
    # "Inc" with a stop is another word, and so is "Yahoo" with its mark.
    if (inner.startswith(".") and is_abbreviation(tokenizer, name)) or name.endswith("Yahoo"):
        inner = ""
    # These are spelt with an apostrophe too, as in "'em" and "goin'".
    words = [token.text for token in tokenizer(name)]
    assume(len(tokenizer("'" + words[0])) > 1 and len(tokenizer(words[-1] + "'")) > 1)
    text = name + inner
    for enclosure in enclosures:
        text = enclosure.format(text)
    if text != name and text != name + inner:
        text += outer
    assert finds(tokenizer, name, f"{before} {text} {after}")


@pytest.mark.parametrize("name", NAMES)
def test_a_pattern_finds_its_name_beside_each_mark(tokenizer, name):
    for context in [*ENCLOSURES, *("{}" + ending for ending in [*ENDINGS, ".", "!", "-owned"])]:
        assert finds(tokenizer, name, f"We like {context.format(name)}"), context


@given(chunks=st.lists(st.text("abInc.,'s-1%(é’#猫", min_size=1, max_size=8), max_size=5))
def test_neighbours_change_nothing(tokenizer, chunks):
    assert cut(tokenizer, " ".join(chunks)) == " ".join(cut(tokenizer, x) for x in chunks)


@pytest.mark.parametrize(
    "marked",
    [
        "Inc.|'s Corp.|? Ltd.|, etc.|) Ph.D. e.g.|, J. J.-P. ex-Gov. Supp. v. al. Fig. MR. Ill.",
        "SEC|. 12|. ill|. no|. art|. sat|. sun|. may|. in|. I|. 3M|. 1st|. Fed|. etc|...",
        "B417K A320neo 3fa9c2d p53 IL-2 COVID-19 SARS-CoV-2 H1N1 0xff 1994b F.2d CD4+ x86_64",
        "10|km 5|pm 5|p.m. 1990s 2nd €|3.2|bn $|5 4|%|. 50|¢ -0.3 10:30 1,234.50 5|m² §|12",
        "Its its well were ill lets shed can|not do|n't DO|N'T gon|na should|n't|'ve 2003|'s",
        "ended|.|[|12|] grew|.|[|citation needed|] ended|.|¹² ended|.|12 1|. 1|) (|a|)",
        "ended|.|The fell|.|Analysts great|.|the things|:|rope so|,|then Mr.|Hale Fig.|3",
        "Node.js os.path java.util.List example.com/a-b my-file.txt /usr/bin --dry-run .NET",
        "## ##|Results **|bold|** _|it|_ __|it|__ `|a_b|` ```|py [|a|]|(|http://a.org/b|)|.",
        "#ThankYou|, @a_b|'s #|1 :) wow|!!! so|...|yeah lol|😂 **|www.a.org|** a@b.org|'s",
    ],
)
def test_english_is_cut_as_a_reader_would(tokenizer, marked):
    assert cut(tokenizer, marked.replace("|", "")) == marked.replace("|", " ")


def test_decomposed_accents_and_curly_quotes_change_nothing(tokenizer):
    text = unicodedata.normalize("NFD", "“É. Zola’s café.Then")
    assert unicodedata.normalize("NFC", cut(tokenizer, text)) == "“ É. Zola ’s café . Then"


@pytest.mark.parametrize("unit", ["a.", "'a,", "a-", "Ab.", "a's", "1,", "(a"])
def test_time_grows_with_a_chunks_length_alone(tokenizer, unit):
    start = time.process_time()
    tokenizer(unit * 30_000)
    assert time.process_time() - start < 3


def test_a_saved_contraction_must_spell_its_word(tokenizer):
    data = srsly.msgpack_loads(zlib.decompress(tokenizer.to_bytes()))
    data["spellings"]["contractions"]["cannot"] = [["can", 1]]
    with pytest.raises(InputError, match="damaged"):
        ArcTokenizer(Vocab()).from_bytes(zlib.compress(srsly.msgpack_dumps(data)))
