"""The pictures from which dice are taught on screen: the empty tray, and then each face."""

import cv2
import numpy as np

from pi_table.camera import messages as m
from pi_table.dice_sets import learn_dice_set, path_for_taught_set
from pi_table.errors import PiTableError
from pi_table.i18n import translatable
from vision.errors import VisionError
from vision.frames import Image, crop
from vision.results import Region

# Grey levels by which some patch of the tray must differ. Raising it overlooks faint ink.
LEAST_CHANGE = 20


class LessonPictures:
    def __init__(self) -> None:
        self._pictures: list[Image] = []

    def capture(self, step: int, image: Image | None, region: Region) -> m.Report:
        """Taking a step again drops the steps after it."""
        earlier = self._pictures[:step]
        if image is None:
            return m.TeachingFailed(translatable("The camera has no picture."))
        if len(earlier) < step or any(each.shape != image.shape for each in earlier):
            return m.TeachingFailed(translatable("The camera was restarted. Start again."))
        if any(_shows_the_same(each, image, region) for each in earlier):
            return m.Captured(step, is_new=False)
        self._pictures = [*earlier, image.copy()]
        return m.Captured(step)

    def teach(self, order: m.Teach, region: Region) -> m.Report:
        if len(self._pictures) != len(order.faces) + 1:
            return m.TeachingFailed(translatable("The camera was restarted. Start again."))
        empty, *faces = self._pictures
        try:
            path = path_for_taught_set(order.name)
            learn_dice_set(path, dict(zip(order.faces, faces, strict=True)), empty, region)
        except (PiTableError, VisionError) as error:
            return m.TeachingFailed(str(error))
        return m.Taught(path.stem)


def _shows_the_same(one: Image, other: Image, region: Region) -> bool:
    """Blurring takes out the sensor's noise, and the gain a change of exposure."""
    first, second = (
        cv2.blur(crop(each, region)[2].astype(np.float32), (7, 7)) for each in (one, other)
    )
    gain = (first.mean() + 1) / (second.mean() + 1)
    return bool(np.abs(first - gain * second).max() < LEAST_CHANGE)
