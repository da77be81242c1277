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

BATCH = 64
LEARNING_RATE = 4e-3
WARMING_STEPS = 100
REPORTS = 10


def fit(network: nn.Module, example: Callable[[], Example], steps: int) -> None:
    network.to(memory_format=torch.channels_last).train()
    # Muon learns faster than Adam, but takes only inner layers, and only as matrices.
    inner = [weights for weights in network.parameters() if weights.ndim > 1][1:-1]
    others = [weights for weights in network.parameters() if not any(weights is w for w in inner)]
    matrices = [_as_matrix(weights.detach()) for weights in inner]
    optimisers = [
        torch.optim.Muon(matrices, LEARNING_RATE, 0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, LEARNING_RATE, weight_decay=0, fused=True),
    ]
    halved = torch.cpu._is_avx512_bf16_supported()  # 16-bit sums are slow on other processors
    losses = []
    for step in range(1, steps + 1):
        pictures, truths = zip(*(example() for _ in range(BATCH)), strict=True)
        with torch.autocast("cpu", enabled=halved):
            answers = network(_batch(pictures))
        loss = network.loss(answers.float(), torch.from_numpy(np.array(truths)))
        network.zero_grad()
        loss.backward()
        for matrix, weights in zip(matrices, inner, strict=True):
            matrix.grad = _as_matrix(weights.grad)
        for optimiser in optimisers:
            pace = min(step / WARMING_STEPS, 1, 1.25 * (1 - step / steps) + 0.003)
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * pace
            optimiser.step()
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
    path.write_bytes(packed(exported.getvalue()))


def packed(exported: bytes) -> bytes:
    """Rounds the weights to 16 bits for the compressor. OpenCV 4.6 cannot load them as such."""
    model = onnx.load_from_string(exported)
    for weights in model.graph.initializer:
        rounded = np.frombuffer(weights.raw_data, np.float32).astype(np.float16)
        weights.raw_data = rounded.astype(np.float32).tobytes()
    return gzip.compress(model.SerializeToString(), mtime=0)


def _as_matrix(weights: Tensor) -> Tensor:
    """The same memory, with a row for each output."""
    return weights.movedim(1, -1).view(len(weights), -1)


def _batch(pictures: tuple[Image, ...] | list[Image]) -> Tensor:
    return torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2)
