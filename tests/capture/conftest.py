import sys
from types import SimpleNamespace
from unittest.mock import create_autospec

import pytest

from tests.capture.picamera import (
    EXPOSURE,
    FOCUS,
    LIBRARY,
    MODULE_3,
    PI_ONLY,
    Module,
    PiOnlyModules,
)


@pytest.fixture(scope="module")
def library():
    if not LIBRARY.is_dir():
        pytest.skip("run `tools/setup dev` to fetch Picamera2")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(LIBRARY)
        patch.setattr(sys, "meta_path", [PiOnlyModules(), *sys.meta_path])
        import picamera2

        yield SimpleNamespace(
            module=picamera2,
            real=picamera2.Picamera2,
            spec=create_autospec(picamera2.Picamera2),
            request=create_autospec(picamera2.CompletedRequest, instance=True),
        )
    for name in [name for name in sys.modules if name.split(".")[0] in {*PI_ONLY, "picamera2"}]:
        del sys.modules[name]


@pytest.fixture
def plug_in(library, monkeypatch):
    monkeypatch.setattr(library.module, "Picamera2", library.spec)
    return lambda modes=MODULE_3, controls=EXPOSURE + FOCUS: Module(library, modes, controls)
