"""The bundled pipeline on the layouts of real documents."""

import textwrap

import pytest


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Imai thanked Sen. Ruiz on Jan. 5.", " Both left early."],
        ["She works at Norvale Inc.", " He works at home."],
        ["The rule is old.", " See Tate v. Moss, 41 F.3d 207, 210 (2d Cir. 1994).", " We agree."],
        ["Yields fell (Ito et al., 2011; Fig. 3).", " The cause is unknown."],
        ["The bridge fell in 1902.[7][8]", " It was never rebuilt."],
        ['He said, "We lost.', ' We will try again."', " Then he left."],
        ["You will need:", "\n* a sharp knife", "\n* two lemons", "\n* some salt"],
        ["1. Open the lid", "\n2. Add the water", "\n3. Press the button"],
        ["Background", "\nThe town lies on a river."],
    ],
)
def test_sentences(english, sentences):
    found = [sentence.text.strip() for sentence in english("".join(sentences)).sents]
    assert found == [sentence.strip() for sentence in sentences]


@pytest.mark.parametrize("width", [25, 40, 55, 72, 80])
def test_wrapped_prose_is_parsed_as_on_one_line(english, width):
    def parse(text):
        words = [token for token in english(text) if not token.is_space]
        return [(word.text, word.tag_, word.dep_, words.index(word.head)) for word in words]

    text = (
        "The harbour at Port Ellen was closed on Monday after 14 boats broke loose. "
        'Captain Reid told the Evening Post that "nobody was hurt". '
        "Repairs will cost about 2 million pounds, and the Council expects to pay half."
    )
    assert parse(textwrap.fill(text, width)) == parse(text)


@pytest.mark.parametrize("change", [str.upper, str.title])
@pytest.mark.parametrize("text", ["Farmers demand higher prices", "The workers closed two gates."])
def test_capitals_leave_the_tags_and_the_tree(english, text, change):
    def parse(text):
        return [(word.pos_, word.dep_, word.head.i) for word in english(text)]

    assert parse(change(text)) == parse(text)
