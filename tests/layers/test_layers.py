import numpy as np
import pytest
import srsly
from thinc.api import Adam, Model

from spacy_arcs.layers import encoder
from spacy_arcs.layers.affine import Affine, widened
from spacy_arcs.layers.choices.tagging import Combinations, best_combinations
from spacy_arcs.layers.dropout import dropout, random_mask
from spacy_arcs.layers.gated_scan import GatedScan
from spacy_arcs.layers.losses import cross_entropy
from spacy_arcs.layers.optimizer import make_adamw, trapezoid
from spacy_arcs.layers.recurrence import scan
from spacy_arcs.layers.storage import load_layers, round_for_saving, save_layers, unpack
from spacy_arcs.layers.type_embed import TypeEmbed, WordTypes


@pytest.mark.parametrize("n_cells", [1, 5])
def test_scan_follows_its_formula(n_cells):
    gates = np.random.normal(0, 4, (5, 2, 3, 4)).astype(np.float32)
    cells, found = np.empty((n_cells, 8), np.float32), np.empty((5, 8), np.float32)
    scan(gates.reshape(5, -1), np.zeros(24, np.float32), np.bool_([1, 0, 0, 1, 0, 1]), cells, found)
    expected = np.empty((5, 2, 4))
    for side, words in (0, [0, 1, 2]), (0, [3, 4]), (1, [2, 1, 0]), (1, [4, 3]):
        cell = 0
        for i in words:
            f, z, g = gates[i, side]
            keep = 1 / (1 + np.exp(-f))
            cell = keep * cell + (1 - keep) * z
            expected[i, side] = cell * g / (1 + np.exp(-g))
    np.testing.assert_allclose(found, expected.reshape(5, 8), atol=1e-2, rtol=1e-3)


def test_windows_give_what_one_pass_gives(monkeypatch):
    embed = TypeEmbed(8, embed_width=8, piece_rows=50, min_count=1)
    model = encoder.Encoder(embed, depth=2).initialize()
    types = WordTypes(list("abcdef"), np.random.randint(6, size=1000))
    inputs = types, np.isin(np.arange(1001), [0, 10, 30, 931, 1000]), None
    whole = model.predict(inputs)
    monkeypatch.setattr(encoder, "WINDOW", 200)
    monkeypatch.setattr(encoder, "_RUN", 100)
    np.testing.assert_allclose(model.predict(inputs), whole, atol=1e-4)


@pytest.mark.parametrize("width", [6, 40, 96])
def test_a_sentence_is_encoded_exactly_alike_in_any_batch_and_nearly_as_in_training(width):
    layer = GatedScan(width).initialize()
    X = np.random.normal(size=(30, width)).astype(np.float32)
    breaks = np.isin(np.arange(31), [0, 1, 12, 30])
    Y = layer.predict((X, breaks))
    for first, stop in (0, 1), (1, 12), (12, 30):
        alone = layer.predict((X[first:stop].copy(), breaks[first : stop + 1]))
        assert np.array_equal(alone, Y[first:stop])
    assert pytest.approx(layer.begin_update((X, breaks))[0], abs=0.03) == Y


def test_tags_are_chosen_in_turn_among_the_combinations():
    layers = [Affine(4, 6).initialize() for _ in range(3)]
    classes = np.unique(np.random.randint([-1, 0, -1], [3, 4, 4], (25, 3)), axis=0)
    X = np.random.normal(size=(200, 6)).astype(np.float32)
    found = classes[best_combinations(layers, Combinations.of(classes), X)[0]]
    for x, chosen in zip(X, found, strict=True):
        options = classes
        for tag, layer in enumerate(layers):
            # The later tags score only a few classes each, and do that in floats.
            scores = np.append(layer(x[None], is_train=tag > 0)[0], -np.inf)
            options = options[options[:, tag] == max(options[:, tag], key=scores.__getitem__)]
        assert options.tolist() == [chosen.tolist()]


def test_random_mask_keeps_its_share():
    assert random_mask((300, 301), 0.3).mean() == pytest.approx(0.7, abs=0.01)


def test_dropout_keeps_the_mean_and_drops_each_item_independently():
    layer, ones = Model("", print, attrs={"dropout_rate": 0.3}), np.ones((400, 128), np.float32)
    first, second = (dropout(layer, ones, is_train=True)[0] for _ in range(2))
    assert first.mean() == pytest.approx(1, abs=0.02)
    for other in second, np.roll(first, 1, axis=0), np.roll(first, 1, axis=1):
        assert ((first == 0) & (other == 0)).mean() == pytest.approx(0.3 * 0.3, abs=0.01)


def test_cross_entropy_follows_its_formula():
    scores, classes = np.random.normal(-90, 5, (4, 21)).astype(np.float32), np.array([0, -1, 20, 7])
    log_probs = scores - np.log(np.exp(scores.astype(float)).sum(axis=1, keepdims=True))
    targets = (0.9 * np.eye(21)[classes] + 0.1 / 21)[classes >= 0]
    loss, gradient = cross_entropy(scores, classes, 0.1)
    assert loss == pytest.approx(-(targets * log_probs[classes >= 0]).sum(), rel=1e-4)
    assert gradient[classes >= 0] == pytest.approx(
        np.exp(log_probs[classes >= 0]) - targets, abs=1e-5
    )


def test_widening_keeps_old_predictions():
    layer, X = Affine(3, 4).initialize(), np.random.normal(0, 9, (50, 4)).astype(np.float32)
    assert np.array_equal(widened(layer, 6).predict(X).argmax(1), layer.predict(X).argmax(1))


def test_saving_is_exact_and_rounded_weights_take_half_the_space():
    layer, sizes = Affine(100, 100).initialize(), []
    for _ in range(2):
        data, copy = srsly.msgpack_dumps(save_layers(layer)), Affine()
        load_layers(copy, unpack(data))
        assert np.array_equal(copy.get_param("W"), layer.get_param("W"))
        assert copy.get_param("W").dtype == np.float32
        sizes.append(len(data))
        round_for_saving(layer)
    assert sizes[1] < 0.55 * sizes[0]


def test_rounded_tables_are_saved_exactly_in_a_byte_a_weight():
    def embedding():
        return TypeEmbed(2, embed_width=64, piece_rows=500, min_count=1).initialize()

    layer, copy = embedding(), embedding()
    table = layer.get_param("pieces")
    table[0] = 0
    table[1] *= 1e-7
    round_for_saving(layer)
    assert layer.get_param("pieces") == pytest.approx(table, abs=0.002)
    data = srsly.msgpack_dumps(save_layers(layer))
    load_layers(copy, srsly.msgpack_loads(data))
    assert np.array_equal(copy.get_param("pieces"), layer.get_param("pieces"))
    assert len(data) < 1.1 * table.size


@pytest.mark.parametrize("shape", [(48, 96), (96, 48)])
def test_muon_steps_against_the_gradient_and_about_equally_far_in_each_direction(shape):
    gradient = np.random.normal(size=shape).astype(np.float32)
    gradient[0] *= 20
    left, _, right = np.linalg.svd(gradient, full_matrices=False)
    optimizer = make_adamw(1.0, weight_decay=0, muon=True)
    weights, cleared = optimizer((0, "W"), np.zeros_like(gradient), gradient.copy())
    along = left.T @ -weights @ right.T / (0.2 * 96**0.5)
    assert along == pytest.approx(np.eye(48), abs=0.35)
    assert not cleared.any() and optimizer.averages[0, "W"] == pytest.approx(weights)


def test_layers_are_loaded_by_name_and_not_by_place():
    def model(*names):
        refs = {name: Affine(2, 2).initialize() for name in names}
        return Model("top", print, layers=list(refs.values()), refs=refs)

    first, second = model("a", "b"), model("c", "b", "a")
    with pytest.raises(ValueError, match=r"\['c'\]"):
        load_layers(second, save_layers(first))
    load_layers(second, save_layers(first), optional=["c"])
    for name in "a", "b":
        assert np.array_equal(*(x.get_ref(name).get_param("W") for x in (first, second)))


@pytest.mark.parametrize("clip", [0.0, 1.0])
def test_adamw_agrees_with_thincs(clip):
    ours = make_adamw(0.01, weight_decay=0.1, grad_clip=clip)
    theirs = Adam(0.01, beta2=0.95, L2=0.1, grad_clip=clip)
    weights = [np.ones((4, 3), np.float32), np.ones((4, 3), np.float32)]
    for _ in range(20):
        gradient = np.random.normal(size=(4, 3)).astype(np.float32)
        for i, optimizer in enumerate([ours, theirs]):
            weights[i], cleared = optimizer((0, "W"), weights[i], gradient.copy())
            assert not cleared.any()
    np.testing.assert_allclose(*weights, atol=1e-3)
    assert 0 < abs(ours.averages[0, "W"] - weights[0]).max() < 0.03


def test_trapezoid():
    rates = np.fromiter(trapezoid(1.0, 1000, 100, 0.5), float, 1001)
    assert rates[[0, 99, 500, 750, 1000]] == pytest.approx([0.01, 1, 1, 0.5, 0.02])
