"""Starts the camera process, or tells the kiosk why OpenCV does not load."""

import contextlib
import pickle
import sys

from pi_table.camera import messages as m
from pi_table.system_libraries import remedy

if __name__ == "__main__":
    try:
        from pi_table.camera import process
    except ImportError as error:
        status = m.CameraStatus(m.CameraState.FAILED, remedy(error))
        pickle.dump(m.Batch([status], m.Deadline.NONE), sys.stdout.buffer)
    else:
        with contextlib.suppress(EOFError):  # the kiosk went before it had sent the settings
            process.main()
