"""A sensor behind a lens. It obeys a few frames late, meters as libcamera does, and clips."""

from collections import deque

import cv2
import numpy as np

GAMMA = 2.2
METERED_MEAN = 0.16  # of full light: libcamera's aim
FULL_EXPOSURE = 40_000  # microseconds times gain, at which white just clips in a light of 1
SCAN_FRAMES = 70  # longer than a camera is given to settle

# The first four points are those of the Pi's tuning files, which are nearly linear in the dark.
PI_CURVE = np.array(
    [(0, 0), (1024, 5040), (2048, 9338), (4096, 15312), (16384, 40600), (65535, 65535)]
)
CURVES = {
    "gamma 2.2": lambda light: light ** (1 / GAMMA),
    "the Pi's": lambda light: np.interp(light, *(PI_CURVE.T / 65535)),
    "linear": lambda light: light,
    "crushed blacks": lambda light: np.maximum(1.3 * light ** (1 / GAMMA) - 0.3, 0),
    "high contrast": lambda light: 1.04 * light**2 / (light**2 + 0.04),
}


class Sensor:
    def __init__(self, curve="gamma 2.2"):
        self.curve = CURVES[curve]
        self.view = np.full((48, 64, 3), (120, 80, 40), np.uint8)
        self.light = 1.0
        self.dioptres = 4.0  # of what lies before it
        self.stops = 0.0
        self.fixed = None  # the exposure, unless it is automatic
        self.lens, self.autofocus, self._scanned = 4.0, False, 0
        self._exposures = deque(maxlen=3)

    @property
    def exposure(self):
        return self._exposures[0]

    @property
    def is_scanning(self):
        return self.autofocus and self.lens != self.dioptres

    def take(self):
        levels = (np.arange(256) / 255) ** GAMMA * self.light / FULL_EXPOSURE
        automatic = METERED_MEAN * 2**self.stops / levels[self.view[::8, ::8]].mean()
        self._exposures.append(self.fixed or min(automatic, 33_333 * 16))
        self._scanned = self._scanned + 1 if self.is_scanning else 0
        self.lens = self.dioptres if self._scanned > SCAN_FRAMES else self.lens
        tones = 255 * self.curve(np.minimum(levels * self.exposure, 1))
        picture = cv2.LUT(self.view, tones.round().astype(np.uint8))
        blur = abs(self.lens - self.dioptres)
        return cv2.GaussianBlur(picture, (0, 0), blur) if blur else picture
