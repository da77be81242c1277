"""Fits one network by gradient descent, and saves it for OpenCV."""

import gzip
import io
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from tools.fitting.examples import Example, Subject
from tools.simulator.sampling import Rng, pick
from vision.frames import Image

LEARNING_RATE = 4e-3
MOMENTUM = 0.95
WEIGHT_DECAY = 0.05
WARMING_STEPS = 50
REPORTS = 10
REPEATED = 0.4  # share of each batch that is of hard subjects
HARD, KEPT = 0.12, 30_000  # share of the other subjects that join those, and how many are kept


class Optimiser:
    """Steps the `inner` weights by Muon and the others by Adam, and reports the loss."""

    def __init__(
        self,
        weights: Sequence[Tensor],
        inner: Sequence[Tensor],
        steps: int,
        rate: float,
        decay: float,
    ) -> None:
        self._weights, self._steps, self._step = weights, steps, 0
        self._rate, self._decay = rate, decay
        self._momenta = [(each, torch.zeros_like(each)) for each in inner]
        others = [each for each in weights if not any(each is other for other in inner)]
        self._adam = torch.optim.Adam(others, fused=True)
        self._losses: list[float] = []

    def step(self, loss: Tensor) -> None:
        for weights in self._weights:
            weights.grad = None
        loss.backward()
        self._step += 1
        left = 1 - self._step / self._steps
        rate = self._rate * min(self._step / WARMING_STEPS, 1, 1.25 * left + 0.003)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weights, momentum in self._momenta:
            weights.detach().mul_(1 - rate * self._decay)
            _muon_step(weights, momentum, rate)
        self._losses.append(loss.item())
        if self._step % max(1, self._steps // REPORTS) == 0:
            print(
                f"Step {self._step} of {self._steps}: loss {np.mean(self._losses):.4f}", flush=True
            )
            self._losses.clear()


def fit(rng: Rng, network: nn.Module, draw: Callable[[], Subject], steps: int, batch: int) -> None:
    """The subjects that it does worst on come again, since rare faults are those that matter."""
    network.to(memory_format=torch.channels_last).train()
    weights = [*network.parameters()]
    inner = [each for each in weights if each.ndim > 1][1:-1]
    optimiser = Optimiser(weights, inner, steps, LEARNING_RATE, WEIGHT_DECAY)
    hard: deque[Subject] = deque(maxlen=KEPT)
    for _ in range(steps):
        again = [pick(rng, hard) for _ in range(min(round(REPEATED * batch), len(hard)))]
        fresh = [draw() for _ in range(batch - len(again))]
        pictures, truths = zip(*(subject() for subject in fresh + again), strict=True)
        with torch.autocast("cpu", enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            answers = network(_batch(pictures))
        losses = network.loss(answers.float(), torch.from_numpy(np.array(truths)))
        optimiser.step(losses.mean())
        worst = losses[: len(fresh)].topk(round(HARD * len(fresh))).indices
        hard += (fresh[index] for index in worst.tolist())
    network.eval()


def save(network: nn.Module, example: Example, path: Path, any_size: bool = False) -> None:
    exported = io.BytesIO()
    torch.onnx.export(
        network,
        (_batch([example[0]]),),
        exported,
        input_names=["picture"],
        dynamic_axes={"picture": {2: "height", 3: "width"}} if any_size else None,
        opset_version=11,
        dynamo=False,
    )
    # The weights are rounded to 16 bits for the compressor. OpenCV 4.6 cannot load them as such.
    model = onnx.load_from_string(exported.getvalue())
    for weights in model.graph.initializer:
        rounded = np.frombuffer(weights.raw_data, np.float32).astype(np.float16)
        weights.raw_data = rounded.astype(np.float32).tobytes()
    path.write_bytes(gzip.compress(model.SerializeToString(), mtime=0))


def _muon_step(weights: Tensor, momentum: Tensor, rate: float) -> None:
    """Jordan's Muon, which learns inner layers faster than Adam: it steps evenly in all directions.

    PyTorch's own works in 16 bits, which on most processors takes as long as the network.
    """
    momentum.lerp_(weights.grad, 1 - MOMENTUM)
    rows = weights.grad.lerp(momentum, MOMENTUM).reshape(len(weights), -1)
    strengths, directions = torch.linalg.eigh(rows @ rows.T)
    evened = (
        directions
        * (strengths.relu() + 1e-5 * strengths.sum() + 1e-20).rsqrt()
        @ directions.T
        @ rows
    )
    change = 0.2 * rows.shape[1] ** 0.5 * evened.view(weights.shape)  # as large as Adam's steps
    weights.detach().sub_(change, alpha=rate)


def _batch(pictures: tuple[Image, ...] | list[Image]) -> Tensor:
    return torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2)
