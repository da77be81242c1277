"""Reading QR codes, as a phone would."""

import cv2
import numpy as np
import pytest

from vision.frames import Image


def scanned(picture: Image) -> str:
    return str(cv2.QRCodeDetector().detectAndDecode(np.ascontiguousarray(picture))[0])


needs_a_decoder = pytest.mark.skipif(
    not scanned(cv2.QRCodeEncoder.create().encode("a").repeat(8, 0).repeat(8, 1)),
    reason="this OpenCV, like Debian's, was built without a decoder",
)
