"""Synthesises the kiosk's sounds into assets/sounds. Run: python -m tools.make_sounds"""

import wave
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pi_table.paths import bundled

RATE = 22050
Wave = NDArray[np.float64]


def struck(seconds: float, partials: Iterable[tuple[float, float]]) -> Wave:
    """Something hit once: partials as (hertz, loudness), dying away over the given time."""
    time = np.arange(round(seconds * RATE)) / RATE
    sound = sum(loudness * np.sin(2 * np.pi * hertz * time) for hertz, loudness in partials)
    return np.asarray(sound * np.exp(-6 * time / seconds) * np.minimum(1, time / 0.002))


def note(semitones: int, seconds: float = 0.45) -> Wave:
    """A mallet on a bar, counted from the C above middle C."""
    hertz = 523.25 * 2 ** (semitones / 12)
    return struck(seconds, [(hertz, 1), (2 * hertz, 0.25), (4 * hertz, 0.08)])


def knock(hertz: float, seconds: float, seed: int) -> Wave:
    body = struck(seconds, [(hertz, 1), (1.59 * hertz, 0.6), (2.31 * hertz, 0.4)])
    noise = np.random.default_rng(seed).uniform(-1, 1, len(body))
    return np.asarray(body + noise * np.exp(-np.arange(len(body)) / (0.003 * RATE)))


def thump(at: float) -> Wave:
    """With overtones, since a television's loudspeaker has no bass."""
    return struck(0.2, [(62 - 8 * (at % 0.9 > 0), 1), (124, 0.7), (187, 0.4)])


def snare(seed: int) -> Wave:
    body = struck(0.09, [(190, 0.6)])
    noise = np.random.default_rng(seed).uniform(-1, 1, len(body))
    return np.asarray((body + noise * np.exp(-np.arange(len(body)) / 500)) * (1 - seed % 2 / 4))


def gulp(hertz: float) -> Wave:
    time = np.arange(round(0.11 * RATE)) / RATE
    rising = np.sin(2 * np.pi * hertz * (time + 7 * time**2))
    return np.asarray(rising * np.sin(np.pi * time / 0.11) ** 2)


def together(*parts: tuple[float, Wave]) -> Wave:
    """Mixes sounds that start at the given seconds."""
    result = np.zeros(max(round(at * RATE) + len(part) for at, part in parts))
    for at, part in parts:
        result[round(at * RATE) :][: len(part)] += part
    return result


def tune(step: float, *semitones: int) -> Wave:
    return together(*((index * step, note(each)) for index, each in enumerate(semitones)))


def sounds() -> dict[str, tuple[Wave, float]]:
    """Each sound, and its peak as a share of full scale."""
    bounces = (0.0, 0.04, 0.11, 0.17, 0.21, 0.29, 0.34, 0.41, 0.45)
    rattle = [(at, knock(700 + 170 * (n % 4), 0.05, n) * (1 - at)) for n, at in enumerate(bounces)]
    chord = [(0.62, note(each, 1.4)) for each in (0, 7, 12, 16)]
    return {
        "tick": (knock(1200, 0.03, 0), 0.2),
        "choose": (tune(0.06, 7, 12), 0.3),
        "tumble": (together(*rattle), 0.6),
        "seen": (note(12, 0.2), 0.35),
        "chip": (together((0, knock(2300, 0.05, 1)), (0.04, knock(2700, 0.06, 2) / 2)), 0.5),
        "swig": (together((0, gulp(230)), (0.12, gulp(290))), 0.5),
        "ask": (tune(0.14, 2, 2, 9), 0.45),
        "setback": (tune(0.12, -1, -5), 0.4),
        "cheer": (tune(0.08, 0, 4, 7, 12), 0.5),
        "suspense": (tune(0.17, -12, -11, -12, -11, -5), 0.55),
        "heartbeat": (together(*((at, thump(at)) for at in (0, 0.24, 0.9, 1.14))), 0.8),
        "drumroll": (together(*((n * 0.044, snare(n)) for n in range(16))), 0.35),
        "lose": (tune(0.26, -5, -6, -7, -12), 0.45),
        "win": (together((0, tune(0.11, -5, 0, 4, 7, 4)), *chord), 0.75),
    }


def main() -> None:
    for name, (sound, peak) in sounds().items():
        samples = sound / np.abs(sound).max() * peak * 32767
        with wave.open(str(bundled("assets", "sounds", f"{name}.wav")), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples.astype("<i2").tobytes())


if __name__ == "__main__":
    main()
