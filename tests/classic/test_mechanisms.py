"""What earns each parser its name."""

import numpy as np
import pytest
from hypothesis import given
from support import all_trees, is_one_tree, trees

torch = pytest.importorskip("torch", reason="needs the torch extra")

from spacy_arcs.classic import architectures, stack_pointer
from spacy_arcs.classic.biaffine import GraphParser
from spacy_arcs.classic.bilstm import BiLSTM
from spacy_arcs.classic.chen_manning import N_LABELS, N_WORDS, ChenManning
from spacy_arcs.classic.stack_lstm import StackLSTM
from spacy_arcs.classic.stack_transformer import StackTransformer, find_places
from spacy_arcs.classic.stepper_model import follow_oracle
from spacy_arcs.classic.stepping import Stepper, inherit
from spacy_arcs.classic.wrapping import Given, group_by_length, wrap
from spacy_arcs.trees import NONE, ROOT

WIDTH = 8
# "the big old dog barks at night", with a head for "the" so that there is a grandchild.
HEADS = [1, 3, 3, 4, ROOT, 6, 4]


def paths(*forest):
    """The oracle's, on which each word's label is its number."""
    bounds = np.cumsum([0, *map(len, forest)])
    heads = [h if h == ROOT else h + first for first, t in zip(bounds, forest) for h in t]  # noqa: B905
    tags = np.zeros((len(heads), 0), np.int64)
    return follow_oracle(bounds, np.array(heads), np.arange(len(heads)), tags, 0.1)


def begin(network, gold, X=None):
    X = torch.randn(len(gold.tags), WIDTH) if X is None else X
    return network.eval().begin(X, gold.tags, gold.group)


def memories(network, gold, X=None):
    text, memory = begin(network, gold, X)
    for view in gold.views:
        memory = network.step(text, inherit(memory, view.parents), view)[1]
        yield view, memory


STEPPERS = [ChenManning(WIDTH, 6), StackLSTM(WIDTH, 6), StackTransformer(WIDTH, 2, 4)]


@pytest.mark.parametrize("network", STEPPERS, ids=lambda network: type(network).__name__)
def test_training_computes_what_search_does_step_by_step(network):
    gold = paths([1, ROOT], HEADS, [ROOT, 0, 1])
    start = begin(network, gold)
    expected = Stepper.unroll(network, *start, gold.views)
    assert torch.allclose(network.unroll(*start, gold.views), expected, atol=1e-5)


def test_chen_and_manning_see_18_words_and_12_labels():
    network, gold = ChenManning(WIDTH, 6), paths(HEADS)
    memory, seen = begin(network, gold)[1], {}
    for view in gold.views:
        (features,), memory = network.look(memory, view)
        seen[tuple(view.stack[0, :2].tolist())] = features.tolist()
    top, buffer = [4, 3, ROOT], [5, 6, NONE]
    children = [NONE] * 6 + [1, 2, 0] + [NONE] * 3  # outermost, next, grandchild; left, then right
    labels = [0 if word == NONE else word + 1 for word in children]
    assert seen[4, 3] == top + buffer + children + labels
    assert (N_WORDS, N_LABELS) == (len(top + buffer + children), len(labels)) == (18, 12)


def test_chen_and_manning_are_cubic_and_see_nothing_else():
    network, gold = ChenManning(WIDTH, 6), paths(HEADS)
    X = torch.randn(len(HEADS), WIDTH, requires_grad=True)
    text, memory = begin(network, gold, X)
    hidden = network.step(text, memory, gold.views[0])[0]
    assert torch.autograd.grad(hidden.sum(), X)[0].any(1).tolist() == [True] * 3 + [False] * 4
    for weights in network.hidden.parameters():
        weights.data *= 2
    assert torch.allclose(network.step(text, memory, gold.views[0])[0], 8 * hidden)


def test_a_pop_restores_the_stack_lstms_earlier_state():
    network, pushed = StackLSTM(WIDTH, 6), {}
    for view, (stack, *_) in memories(network, paths(HEADS)):
        words = [word for word in view.stack[0].tolist() if word != NONE]
        for depth, word in enumerate(words[1:], 1):
            assert torch.equal(stack[0, depth], pushed[word])
        pushed[words[0]] = stack[0, 0]
        # Whatever was pushed and popped on the way has left no trace.
        state = None
        for entry in stack[:, : len(words)].flip(1).unbind(1):
            state = network.stack(entry[:, :WIDTH], state)
        assert torch.allclose(torch.cat(state, 1), stack[:, 0, WIDTH:], atol=1e-6)


def test_the_stack_lstm_composes_head_dependent_and_label():
    network, X = StackLSTM(WIDTH, 6), torch.randn(3, WIDTH, requires_grad=True)
    *_, (view, (stack, *_)) = list(memories(network, paths([1, ROOT, 1]), X))[:4]
    assert view.stack[0, :2].tolist() == [1, ROOT]
    words, labels = torch.autograd.grad(stack[0, 0, :WIDTH].sum(), [X, network.labels.weight])
    assert words.any(1).tolist() == [True, True, False]
    assert labels.any(1).nonzero().tolist() == [[1]]


def test_the_masked_heads_attend_to_nothing_outside_the_stack_or_the_buffer():
    network, gold = StackTransformer(WIDTH, 1, 4), paths(HEADS, [1, ROOT])
    rows, words, _ = begin(network, gold)[1]
    for view in gold.views:
        n = len(view.moves)
        inputs = torch.randn(n, 1, WIDTH), words[:n].chunk(2, 3)[0]
        places = find_places(rows, view)[:, :, None]
        weights = network.layers[0].attention(*inputs, places, rows[:n] >= NONE)[:, :, 0]
        for i, (on_stack, in_buffer, free, _) in enumerate(weights > 0):
            sentence = {word for word in gold.group.words[i].tolist() if word != NONE}
            ahead = {word for word in sentence if word >= view.buffer[i, 0] != NONE}
            assert set(rows[i, on_stack].tolist()) == set(view.stack[i].tolist()) - {NONE}
            assert set(rows[i, in_buffer].tolist()) == (ahead or {NONE})
            assert set(rows[i, free].tolist()) == sentence | {NONE, ROOT}


def test_kiperwasser_and_goldberg_see_four_slots():
    model = architectures.build_kiperwasser_goldberg(architectures.build_bilstm_encoder(WIDTH))
    scorer = model.get_ref("moves")
    scorer.set_dim("nI", WIDTH)
    table = scorer.initialize().predict(np.ones((3, WIDTH), np.float32)).table
    assert table.any(axis=(0, 2)).tolist() == [True] * 4 + [False] * 4


def test_the_bilstm_reads_its_whole_sentence_and_no_other():
    X = torch.randn(9, WIDTH, requires_grad=True)
    Y = BiLSTM(WIDTH, 6, 1)(X, Given(np.array([0, 2, 7, 9])))
    for word, sentence in (0, range(2)), (4, range(2, 7)), (8, range(7, 9)):
        (gradient,) = torch.autograd.grad(Y[word, 0], X, retain_graph=True)
        assert gradient.any(1).nonzero()[:, 0].tolist() == list(sentence)


def test_the_stack_pointer_goes_depth_first_and_pops_by_pointing_at_itself():
    assert stack_pointer.oracle(HEADS) == [4, 3, 2, 2, 1, 0, 0, 1, 3, 6, 5, 5, 6, 4]


@given(heads=trees())
def test_the_stack_pointer_builds_any_tree(heads):
    state = stack_pointer.TopDown(*group_by_length(np.array([0, len(heads)])))
    for word in stack_pointer.oracle(heads):
        assert state.view()[1][0, word]
        state.point(np.array([word]))
    assert state.heads[0, :-1].tolist() == heads


@torch.no_grad()
def test_the_graph_parser_finds_the_best_of_all_trees():
    network, candidates = GraphParser(WIDTH, 6), np.array(all_trees(5))
    (group,), needed_search = group_by_length(np.array([0, 5])), 0
    for _ in range(20):
        X = torch.randn(5, WIDTH)
        scores, valid = (array[0].numpy() for array in network.arc_scores(X, group))
        best = candidates[scores[range(5), candidates].sum(1).argmax()]
        assert network.parse(X, group)[0][0].tolist() == best.tolist()
        needed_search += not is_one_tree((np.where(valid, scores, -np.inf).argmax(1) + 1) % 6 - 1)
    assert needed_search


def test_gradients_pass_through_the_wrapper():
    layer, X = wrap(StackLSTM(WIDTH, 6).double()), np.random.normal(size=(7, WIDTH))
    gold, direction = Given(paths(HEADS)), np.random.normal(size=X.shape)
    (loss, features), backprop = layer.begin_update((X, gold))
    gradient = backprop((np.ones_like(loss), np.ones_like(features)))[0]
    more, less = (sum(map(np.sum, layer.predict((X + x * direction, gold)))) for x in (1e-6, -1e-6))
    assert (gradient * direction).sum() == pytest.approx((more - less) / 2e-6, rel=1e-4)
