"""Every backward pass against central differences, in double precision where the layer allows."""

import numpy as np
import pytest
from support import random_weights

from spacy_arcs.layers import move_scorer
from spacy_arcs.layers.affine import Affine
from spacy_arcs.layers.calibration import Arcs, Calibrator
from spacy_arcs.layers.convolution import convolve, convolve_gradients
from spacy_arcs.layers.encoder import Encoder
from spacy_arcs.layers.gated_scan import GatedScan
from spacy_arcs.layers.losses import MOVE_LOSSES, UNKNOWN_CLASS, contest_loss, cross_entropy
from spacy_arcs.layers.normalize import normalize
from spacy_arcs.layers.pair_features import PairFeatures
from spacy_arcs.layers.recurrence import scan, scan_gradient
from spacy_arcs.layers.type_embed import TypeEmbed, WordTypes, learn_words
from spacy_arcs.layers.word_vectors import WordVectors
from spacy_arcs.transitions.early_update import run_contests
from spacy_arcs.transitions.state import N_MOVES, N_SLOTS
from spacy_arcs.transitions.systems import SYSTEMS

N, WIDTH = 7, 6
BREAKS = np.array([1, 0, 0, 1, 1, 0, 0, 1], bool)
TYPES = WordTypes(["owls", "Hunt", "tirelessly"], np.arange(N) % 3)


def random(*shape):
    return np.random.normal(size=shape)


def assert_gradient(loss, array, gradient):
    """Compare the slope of `loss` along a few random directions of `array`."""
    for _ in range(3):
        direction, original, values = random(*array.shape), array.copy(), []
        for step in 1e-6, -1e-6:
            array[...] = original + step * direction
            values.append(loss())
        array[...] = original
        slope = (values[0] - values[1]) / 2e-6
        assert slope != 0
        # The fast sigmoid is an approximation, whose slope is taken from the exact one.
        assert (gradient * direction).sum() == pytest.approx(slope, rel=2e-3, abs=1e-4)


def check(forward, inputs=(), model=None):
    """`forward` returns an array, and a callback that returns the gradient of each input."""
    params = [(node, name) for node in (model.walk() if model else ()) for name in node.param_names]
    for node, name in params:
        node.set_param(name, node.get_param(name) + 0.1 * random(*node.get_param(name).shape))

    def seeded_forward():
        state = np.random.get_state()
        np.random.seed(1)  # the same dropout masks every time
        result = forward()
        np.random.set_state(state)
        return result

    Y, backprop = seeded_forward()
    dY = random(*Y.shape)
    gradients = backprop(dY.copy())
    gradients = [gradients] if len(inputs) == 1 else gradients or []
    pairs = [*zip(inputs, gradients, strict=True)]
    pairs += [(node.get_param(name), node.get_grad(name)) for node, name in params]
    assert pairs
    for array, gradient in pairs:
        assert_gradient(lambda: (seeded_forward()[0] * dY).sum(), array, gradient)


def initialized(model, dropout=0.0):
    if model.has_dim("nI") is None:
        model.set_dim("nI", WIDTH)
    for node in model.initialize().walk():
        node.attrs["dropout_rate"] = dropout
        if node.name == "type_embed":
            learn_words(node, ["owls", "hunt"], [5, 5])
    return model


def test_normalize():
    X = random(N, WIDTH)
    check(lambda: normalize(X), [X])


def test_convolve():
    X, taps = random(N, WIDTH), random(5, WIDTH)

    def forward():
        Y = np.empty_like(X)
        convolve(X, BREAKS, taps, Y)
        return Y, lambda dY: convolve_gradients(dY, X, BREAKS, taps)

    check(forward, [X, taps])


def test_scan():
    gates, bias = random(N, 3 * WIDTH), random(3 * WIDTH)

    def forward():
        cells, Y = np.empty((2, N, WIDTH))
        scan(gates, bias, BREAKS, cells, Y)
        return Y, lambda dY: scan_gradient(dY, gates, bias, BREAKS, cells)

    check(forward, [gates])


def test_affine():
    X, model = random(N, WIDTH), initialized(Affine(4))
    check(lambda: model.begin_update(X), [X], model)


@pytest.mark.parametrize("dropout", [0.0, 0.3])
def test_gated_scan(dropout):
    X, model = random(N, WIDTH), initialized(GatedScan(WIDTH), dropout)
    check(lambda: model.begin_update((X, BREAKS)), [X], model)


@pytest.mark.parametrize("treebank_of", [None, np.arange(N) // 3])
@pytest.mark.parametrize("dropout", [0.0, 0.3])
def test_type_embed(dropout, treebank_of):
    model = initialized(TypeEmbed(WIDTH, embed_width=8, piece_rows=11, min_count=1), dropout)
    check(lambda: model.begin_update(TYPES._replace(treebank_of=treebank_of)), model=model)


def test_encoder():
    model = initialized(
        Encoder(TypeEmbed(WIDTH, embed_width=8, piece_rows=11, min_count=1), depth=2)
    )
    extra = random(N, WIDTH)
    check(lambda: model.begin_update((TYPES, BREAKS, extra)), [extra], model)


def test_word_vectors():
    X, model = random(N, WIDTH), initialized(WordVectors())
    check(lambda: model.begin_update((X, {4: ["a", "a", "b"], 1: ["de", "le"]})), [X], model)


@pytest.mark.parametrize("kinds", [None, [np.arange(9) % 3, np.arange(9) % 2]])
def test_pair_features(kinds):
    X, model = random(N, WIDTH), initialized(PairFeatures(5, 0 if kinds is None else 3))
    arcs = np.random.randint(N, size=(9, 2))
    check(lambda: model.begin_update((X, arcs, kinds)), [X], model)


@pytest.mark.parametrize("n_slots", [4, N_SLOTS])
def test_move_scorer(n_slots):
    X, model = random(N, WIDTH), initialized(move_scorer.MoveScorer(5, n_slots))
    rows = np.random.randint(-2, N, (12, N_SLOTS))

    def forward():
        weights, backprop_table = model.begin_update(X)
        scores, backprop_scores = move_scorer.score(model, weights, rows)
        return scores, lambda d_scores: backprop_table(backprop_scores(d_scores))

    check(forward, [X], model)


def test_cross_entropy():
    scores, classes = random(4, 5), np.array([0, UNKNOWN_CLASS, 4, 2])
    gradient = cross_entropy(scores, classes, 0.1)[1]
    assert_gradient(lambda: cross_entropy(scores, classes, 0.1)[0], scores, gradient)
    assert not gradient[1].any()


@pytest.mark.parametrize("loss", MOVE_LOSSES.values())
def test_move_losses(loss):
    scores, valid = random(9, N_MOVES), random(9, N_MOVES) > 0
    cheapest = valid & (random(9, N_MOVES) > 0)
    valid[:, 0] = cheapest[:, 0] = True
    gradient = loss(scores, valid, cheapest, 0.1)[1]
    assert_gradient(lambda: loss(scores, valid, cheapest, 0.1)[0], scores, gradient)
    assert abs(gradient[~valid]).max() < 1e-15


@pytest.mark.parametrize("loss", MOVE_LOSSES.values())
def test_contest_loss(loss):
    heads = np.array([1, -1, 3, 1, 1, 6, -1, 6])
    contests = run_contests(SYSTEMS[3], random_weights(8), np.array([0, 5, 8]), heads, 3)
    scores = random(*contests.valid.shape)
    gradient = contest_loss(loss, scores, contests)[1]
    assert_gradient(lambda: contest_loss(loss, scores, contests)[0], scores, gradient)


def test_calibrator():
    calibrator = Calibrator(*(random(*weights.shape) / 4 for weights in Calibrator.blank(2)))
    arcs = Arcs(random(N, len(calibrator.W)) / 4, np.arange(N) % 3 - 1)
    is_right = random(N) > 0
    for weights, gradient in zip(calibrator, calibrator.forward(arcs)[1](is_right), strict=True):
        assert_gradient(
            lambda: -np.log(abs(1 - is_right - calibrator(arcs))).sum(), weights, gradient
        )
