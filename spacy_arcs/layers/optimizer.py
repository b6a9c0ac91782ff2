"""AdamW with weight averaging, in one pass over each parameter, and its learning-rate schedule."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
from thinc.api import Optimizer

from ..arrays import Floats
from ..jit import kernel
from .muon import muon_step

# Muon is for the matrices of dense layers, which have these names, unless they are narrow.
_DENSE_NAMES = ("W", "W_gates", "W_out")
_NARROWEST = 48


class AdamW(Optimizer):
    """AdamW in one compiled pass.

    thinc's Adam makes a dozen passes over a parameter, which for the embedding tables takes
    longer than the rest of a training step. Its averaging also has no setting.
    """

    def __init__(
        self,
        learn_rate: Any,
        *,
        average_decay: float,
        pretrained_rate: float,
        muon: bool,
        **settings: Any,
    ) -> None:
        super().__init__(learn_rate, use_averages=average_decay > 0, **settings)
        self.average_decay = average_decay
        self.pretrained_rate = pretrained_rate
        self.muon = muon

    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> Any:
        # A wrapped PyTorch module names its parameters by their dotted paths; thinc does not.
        if "." in key[1]:
            lr_scale *= self.pretrained_rate
        if not (isinstance(weights, np.ndarray) and weights.flags.c_contiguous):
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        # With no averaging, the weights stand in as their own average.
        averages: Any = {key: weights} if self.averages is None else self.averages
        if key not in self.mom1:
            moments: Any = np.zeros((2, weights.size), np.float32)
            self.mom1[key], self.mom2[key] = moments
            averages.setdefault(key, weights.copy())
        self.nr_update[key] += 1
        step = self.nr_update[key]
        gradient = np.ascontiguousarray(gradient)
        norm = np.linalg.norm(gradient) if self.grad_clip else 0.0
        rate = self.learn_rate * lr_scale
        mean: Any = self.mom1[key]
        square: Any = self.mom2[key]
        shrink = np.float32(1 - rate * self.L2)
        # Early on the average forgets fast, or it would lag a short run by half its length.
        novelty = np.float32(max(1 - self.average_decay, 9 / (8 + step)))
        if (
            self.muon
            and key[1] in _DENSE_NAMES
            and weights.ndim == 2
            and min(weights.shape) >= _NARROWEST
        ):
            weights *= shrink
            weights -= rate * muon_step(mean.reshape(weights.shape), gradient)
            averages[key] += novelty * (weights - averages[key])
            gradient[:] = 0
            return weights, gradient
        _step(
            weights=weights.reshape(-1),
            gradient=gradient.reshape(-1),
            mean=mean,
            square=square,
            average=averages[key].reshape(-1),
            clip=np.float32(self.grad_clip / norm if norm > self.grad_clip else 1.0),
            beta1=np.float32(self.b1),
            beta2=np.float32(self.b2),
            eps=np.float32(self.eps),
            rate=np.float32(rate * (1 - self.b2**step) ** 0.5 / (1 - self.b1**step)),
            shrink=shrink,
            novelty=novelty,
        )
        return weights, gradient


def make_adamw(
    learn_rate: float | Iterable[float],
    beta1: float = 0.9,
    beta2: float = 0.95,
    weight_decay: float = 0.01,
    grad_clip: float = 0.0,
    average_decay: float = 0.995,
    pretrained_rate: float = 1.0,
    muon: bool = False,
) -> Optimizer:
    """Make the optimizer.

    `grad_clip` bounds the norm of each parameter's gradient; it and `average_decay` are off at 0.
    `pretrained_rate` scales the learning rate of a PyTorch module, such as a transformer.
    With `muon`, the dense layers' matrices take Muon's steps, which are not clipped.
    """
    return AdamW(
        learn_rate,
        beta1=beta1,
        beta2=beta2,
        L2=weight_decay,
        grad_clip=grad_clip,
        average_decay=average_decay,
        pretrained_rate=pretrained_rate,
        muon=muon,
    )


def trapezoid(
    rate: float, total_steps: int | str, warmup_steps: int = 100, decay_share: float = 0.7
) -> Iterator[float]:
    """Warm up to `rate`, hold it, then fall linearly over the last `decay_share` of the steps.

    With `total_steps` at 0, spaCy's value for "no limit", the rate never falls. Nor does it if
    that is still a config variable, as when `nlp.update` makes an optimizer outside a training run.
    """
    if isinstance(total_steps, str):
        total_steps = 0 if total_steps.startswith("${") else int(total_steps)
    if total_steps:
        warmup_steps = min(warmup_steps, total_steps // 5)
    warmup_steps = max(1, warmup_steps)
    for step in count():
        remaining = (1 - step / total_steps) / decay_share if total_steps else 1
        yield rate * min(1, (step + 1) / warmup_steps, max(0.02, remaining))


@kernel
def _step(
    weights: Floats,
    gradient: Floats,
    mean: Floats,
    square: Floats,
    average: Floats,
    clip: np.float32,
    beta1: np.float32,
    beta2: np.float32,
    eps: np.float32,
    rate: np.float32,
    shrink: np.float32,
    novelty: np.float32,
) -> None:
    zero, tiny = np.float32(0), np.float32(1e-30)
    for i in range(len(weights)):
        g = gradient[i] * clip
        m = g + beta1 * (mean[i] - g)
        v = g * g + beta2 * (square[i] - g * g)
        # The moments of a row that goes unused would decay into slow denormal numbers.
        mean[i] = m if abs(m) > tiny else zero
        square[i] = v if v > tiny else zero
        weights[i] = weights[i] * shrink - rate * m / (np.sqrt(v) + eps)
        average[i] += novelty * (weights[i] - average[i])
        gradient[i] = zero
