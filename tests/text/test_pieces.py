import numpy as np

from spacy_arcs.text.pieces import NO_PIECE, hash_pieces


def pieces(*forms):
    return hash_pieces(forms, 20_000)


def test_quotes_spaces_and_unicode_form_do_not_change_pieces():
    plain, varied = (
        pieces("café", "n't", '"', "a b", "한"),
        pieces("cafe\u0301", "n’t", "“", "a\xa0b", "\u1112\u1161\u11ab"),
    )
    assert np.array_equal(plain.keys, varied.keys) and np.array_equal(plain.rows, varied.rows)


def test_case_changes_the_shape_alone():
    keys, (lower, title) = pieces("émile", "Émile")
    assert keys[0] == keys[1] and np.flatnonzero(lower != title).tolist() == [0]


def test_words_share_the_pieces_that_they_spell_alike():
    walking, talking, huge = (
        set(rows) - {NO_PIECE} for rows in pieces("walking", "talking", "X" * 10**5).rows
    )
    # The shape, the suffixes of one to five letters, and "alk", "lki" and "kin".
    assert len(walking & talking) == 1 + 5 + 3
    assert not walking & huge
