"""Fits one network by gradient descent, and saves it for OpenCV."""

import gzip
import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from tools.fitting.examples import Example
from vision.frames import Image

LEARNING_RATE = 4e-3
MOMENTUM = 0.95
WEIGHT_DECAY = 0.05
WARMING_STEPS = 100
REPORTS = 10


def fit(network: nn.Module, example: Callable[[], Example], steps: int, batch: int) -> None:
    network.to(memory_format=torch.channels_last).train()
    inner = [weights for weights in network.parameters() if weights.ndim > 1][1:-1]
    others = [weights for weights in network.parameters() if not any(weights is w for w in inner)]
    momenta = [torch.zeros_like(weights) for weights in inner]
    adam = torch.optim.Adam(others, fused=True)
    losses = []
    for step in range(1, steps + 1):
        pictures, truths = zip(*(example() for _ in range(batch)), strict=True)
        with torch.autocast("cpu", enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            answers = network(_batch(pictures))
        loss = network.loss(answers.float(), torch.from_numpy(np.array(truths)))
        network.zero_grad()
        loss.backward()
        rate = LEARNING_RATE * min(step / WARMING_STEPS, 1, 1.25 * (1 - step / steps) + 0.003)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        for weights, momentum in zip(inner, momenta, strict=True):
            _muon_step(weights, momentum, rate)
        losses.append(loss.item())
        if step % max(1, steps // REPORTS) == 0:
            name = type(network).__name__
            print(f"{name}: step {step} of {steps}, loss {np.mean(losses):.4f}", flush=True)
            losses.clear()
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
    evened = directions * (strengths.relu() + 1e-5 * strengths.sum()).rsqrt() @ directions.T @ rows
    change = 0.2 * rows.shape[1] ** 0.5 * evened.view(weights.shape)  # as large as Adam's steps
    weights.detach().mul_(1 - rate * WEIGHT_DECAY).sub_(change, alpha=rate)


def _batch(pictures: tuple[Image, ...] | list[Image]) -> Tensor:
    return torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2)
