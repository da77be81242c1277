"""What a room and a cheap camera make of traced light."""

import cv2
import numpy as np

from tools.fitting.rendering.lots import Lot, noise, pick, spread
from vision.frames import Image

GAMMA = 2.2


def develop(lot: Lot, light: Image, size: tuple[int, int], softness: float = 1) -> Image:
    light = light * _room_light(lot, light.shape[1])[: len(light)]
    light = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
    blur = softness * lot.uniform(0.3, pick(lot, (0.7, 1.2, 1.2, 1.7)))
    light = cv2.GaussianBlur(light, (0, 0), blur)
    if lot.random() < 0.08:  # a shaking camera
        end = lot.integers(5, size=2).tolist()
        streak = cv2.line(np.zeros((5, 5), np.float32), (2, 2), end, (1,))
        light = cv2.filter2D(light, -1, streak / streak.sum())
    cast = np.exp(lot.normal(0, pick(lot, (0.05, 0.12, 0.3)), 3))
    exposure = pick(lot, (spread(lot, 0.6, 1.3), spread(lot, 0.6, 1.3), spread(lot, 0.1, 2.6)))
    exposure = min(exposure, 0.9 / float(light.mean()))
    light = cv2.transform(light, np.diag(cast * exposure))
    grain = cv2.GaussianBlur(lot.standard_normal(light.shape, np.float32), (3, 3), 0.6)
    light += grain * spread(lot, 0.006, 0.07) * cv2.sqrt(np.maximum(light, 0) + 0.004)
    picture = cv2.pow(np.clip(light, 0, 1), lot.uniform(0.85, 1.4) / GAMMA)
    sharpening = pick(lot, (0, lot.uniform(0, 1.1)))
    soft = cv2.GaussianBlur(picture, (0, 0), 1.3)
    picture = cv2.addWeighted(picture, 1 + sharpening, soft, -sharpening, 0)
    picture = cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
    if lot.random() < 0.3:  # a webcam smears colour to hide its noise
        luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
        smear = softness * lot.uniform(0.6, 2)
        smeared = [cv2.GaussianBlur(plane, (0, 0), smear) for plane in chroma]
        picture = cv2.cvtColor(cv2.merge([luma, *smeared]), cv2.COLOR_YCrCb2BGR)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(lot.integers(45, 98))]
    saved: Image = np.asarray(cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], 1))
    return saved


def _room_light(lot: Lot, size: int) -> Image:
    """Guests' shadows and coloured spots, with edges from hard to soft."""
    light = np.ones((size, size, 3), np.float32)
    for _ in range(pick(lot, (0, 0, 0, 1, 1, 2))):
        patch = np.clip(noise(lot, size, spread(lot, 70, 200)) * spread(lot, 1, 60), 0, 1)
        tint = pick(lot, (np.full(3, lot.uniform(-0.68, -0.2)),) * 3 + (lot.uniform(-0.3, 1, 3),))
        light *= cv2.merge([1 + patch * np.float32(part) for part in tint])
    return light
