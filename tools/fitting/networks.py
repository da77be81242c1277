"""The networks, and the loss of each example. They use only layers that OpenCV 4.6 runs."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reading import pose_estimator

# How much an error counts in: place (2), size, stretch (2), angle (2) and lean (2).
POSE_WEIGHTS = torch.tensor([3, 3, 4, 4, 4, 0.7, 0.7, 2, 2])


def layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2.0)


def cross_entropy(log_odds: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(log_odds, truth, reduction="none")


def total(maps: Tensor) -> Tensor:
    """For each example."""
    return maps.flatten(1).sum(1)


def focal_loss(log_odds: Tensor, nearness: Tensor, counts: Tensor) -> Tensor:
    """For a map of centres, as in Law and Deng's CornerNet."""
    centres, chance = nearness == 1, log_odds.sigmoid()
    missed = -((1 - chance) ** 2) * functional.logsigmoid(log_odds) * centres
    imagined = -(chance**2) * functional.logsigmoid(-log_odds) * (1 - nearness) ** 4 * counts
    return total(1.5 * missed + imagined)


class Residual(nn.Module):
    def __init__(self, maps: int) -> None:
        super().__init__()
        self.change = nn.Sequential(layer(maps, maps), layer(maps, maps)[:-1])

    def forward(self, maps: Tensor) -> Tensor:
        return (maps + self.change(maps)).relu()


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(layer(3, 16, 2, 5), layer(16, 32, 2), layer(32, 32))
        self.far = nn.Sequential(layer(32, 32, 2), layer(32, 32), layer(32, 32))
        self.answer = nn.Sequential(layer(32, 32), nn.Conv2d(32, 4, 1))
        self.answer[1].bias.data[0] = -4  # few places are dice

    def forward(self, pictures: Tensor) -> Tensor:
        near = self.near(pictures)
        return self.answer(near + doubled(self.far(near)))

    @staticmethod
    def loss(answer: Tensor, truth: Tensor) -> Tensor:
        errors = (answer[:, 1:] - truth[:, 2:]).abs() * (truth[:, 4:] != 0)
        placing = 0.08 * total(errors[:, :2]) + 0.4 * total(errors[:, 2])
        return focal_loss(answer[:, 0], truth[:, 0], truth[:, 1]) + placing


class PoseEstimator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(layer(3, 16, 2, 4), layer(16, 32, 2), layer(32, 32)),
            *(layer(32, 64, 2), Residual(64), layer(64, 80, 2)),
            nn.Conv2d(80, 128, pose_estimator.PIXELS // 16, bias=False),
            *(nn.BatchNorm2d(128), nn.ReLU(), layer(128, 128, size=1)),
            *(nn.Flatten(), nn.Linear(128, 12)),
        )

    def forward(self, patches: Tensor) -> Tensor:
        return self.layers(patches)

    @staticmethod
    def loss(answer: Tensor, truth: Tensor) -> Tensor:
        """The last answer is the logarithm of the error that it expects in place and size."""
        is_die, answer, log_error = truth[:, 0], answer[:, :-1], answer[:, -1]
        errors = functional.smooth_l1_loss(answer, truth, reduction="none", beta=0.03)
        error = (answer - truth)[:, 2:5].detach().norm(dim=1) + 0.02
        surprise = error / log_error.exp() + log_error - error.log() - 1
        measured = 3 * errors[:, 1] + errors[:, 2:] @ POSE_WEIGHTS + 0.3 * surprise
        return 4 * cross_entropy(answer[:, 0], is_die) + measured * is_die


class Segmenter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, 2, 4), layer(16, 16))
        self.middle = nn.Sequential(layer(16, 32, 2), layer(32, 32))
        self.coarse = nn.Sequential(layer(32, 32, 2), layer(32, 32), layer(32, 32))
        self.back = layer(32, 16)
        self.answer = nn.Sequential(layer(16, 16), nn.Conv2d(16, 4, 3, padding=1))

    def forward(self, patches: Tensor) -> Tensor:
        fine = self.fine(patches)
        middle = self.middle(fine)
        return self.answer(fine + doubled(self.back(middle + doubled(self.coarse(middle)))))

    @staticmethod
    def loss(answer: Tensor, truth: Tensor) -> Tensor:
        """Where there is little ink, each pixel counts for more: a small pip decides a face."""
        log_odds = functional.pixel_shuffle(answer, 2)[:, 0]
        least = torch.special.entr(truth) + torch.special.entr(1 - truth)
        return total(cross_entropy(log_odds, truth) - least) / (total(truth) + 40).sqrt()


class MotionDetector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(layer(9, 16, 2, 4), layer(16, 32, 2), layer(32, 32))
        self.middle = nn.Sequential(layer(32, 48, 2), layer(48, 48))
        self.far = nn.Sequential(layer(48, 64, 2), Residual(64), layer(64, 48, size=1))
        self.back = nn.Sequential(layer(48, 48), layer(48, 32, size=1))
        self.answer = nn.Sequential(layer(32, 32), layer(32, 48, size=1), nn.Conv2d(48, 13, 1))
        self.answer[2].bias.data[0] = -4  # few places are dice

    def forward(self, pictures: Tensor) -> Tensor:
        near = self.near(pictures)
        middle = self.middle(near)
        return self.answer(near + doubled(self.back(middle + doubled(self.far(middle)))))

    @staticmethod
    def loss(answer: Tensor, truth: Tensor) -> Tensor:
        """The truth has a map for each of the answer's, and then how much each point counts."""
        truth, counts = truth.chunk(2, dim=1)
        errors = functional.smooth_l1_loss(answer, truth, reduction="none", beta=0.1)
        surprises = cross_entropy(answer, truth) * counts
        found = focal_loss(answer[:, 0], truth[:, 0], counts[:, 0]) + 0.02 * total(surprises[:, 1])
        return found + total((errors * counts)[:, 2:7]) + total(surprises[:, 7:])
