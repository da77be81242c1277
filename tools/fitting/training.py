"""Fits one network by gradient descent, and saves it for OpenCV."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tools.fitting.examples import Example
from vision.frames import Image

BATCH = 64
LEARNING_RATE = 5e-3
REPORTS = 10


def fit(network: nn.Module, example: Callable[[], Example], steps: int) -> None:
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    halved = torch.cpu._is_avx512_bf16_supported()  # twice as fast there, and far slower elsewhere
    losses = []
    for step in range(1, steps + 1):
        pictures, truths = zip(*(example() for _ in range(BATCH)), strict=True)
        with torch.autocast("cpu", enabled=halved):
            answers = network(_batch(pictures))
        loss = network.loss(answers.float(), torch.from_numpy(np.array(truths)))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % max(1, steps // REPORTS) == 0:
            name = type(network).__name__
            print(f"{name}: step {step} of {steps}, loss {np.mean(losses):.4f}", flush=True)
            losses.clear()
    network.eval()


def save(network: nn.Module, example: Example, path: Path, any_size: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        network,
        (_batch([example[0]]),),
        path,
        input_names=["picture"],
        dynamic_axes={"picture": {2: "height", 3: "width"}} if any_size else None,
        opset_version=11,
        dynamo=False,
    )


def _batch(pictures: tuple[Image, ...] | list[Image]) -> Tensor:
    return torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2)
