"""Runs in the guest: plugs in a touch screen, and taps its middle once."""

import fcntl
import os
import struct
import time

# From linux/uinput.h and linux/input-event-codes.h.
ALLOW_KIND, ALLOW_KEY, ALLOW_AXIS, ALLOW_PROPERTY = 0x40045564, 0x40045565, 0x40045567, 0x4004556E
CREATE, DIRECT, SYNC, KEY, AXIS, TOUCH = 0x5501, 1, 0, 1, 3, 0x14A
X, Y, SLOT, FINGER_X, FINGER_Y, FINGER = 0, 1, 0x2F, 0x35, 0x36, 0x39
AXES, SIDE = 64, 1000
NOTICING_SECONDS = 10


def main() -> None:
    screen = os.open("/dev/uinput", os.O_WRONLY)
    allowed = [(ALLOW_KIND, KEY), (ALLOW_KIND, AXIS), (ALLOW_KEY, TOUCH), (ALLOW_PROPERTY, DIRECT)]
    allowed += [(ALLOW_AXIS, axis) for axis in (X, Y, SLOT, FINGER_X, FINGER_Y, FINGER)]
    for request, code in allowed:
        fcntl.ioctl(screen, request, code)
    most = [4 if axis == SLOT else SIDE for axis in range(AXES)]
    os.write(screen, struct.pack(f"80s12x{AXES}i{3 * 4 * AXES}x", b"Touch screen", *most))
    fcntl.ioctl(screen, CREATE)
    time.sleep(NOTICING_SECONDS)
    middle = [(AXIS, axis, SIDE // 2) for axis in (FINGER_X, FINGER_Y, X, Y)]
    down, up = [(AXIS, FINGER, 1), *middle, (KEY, TOUCH, 1)], [(AXIS, FINGER, -1), (KEY, TOUCH, 0)]
    # With any pause between the two, a slow guest could take the tap for a hold.
    events = [*down, (SYNC, 0, 0), *up, (SYNC, 0, 0)]
    os.write(screen, b"".join(struct.pack("16xHHi", *event) for event in events))
    time.sleep(NOTICING_SECONDS)


if __name__ == "__main__":
    main()
