"""Looks inside a film file, for what OpenCV cannot tell: whether any of it is missing."""

from pathlib import Path

import av


def was_played_whole(path: Path, played: float, slack: float) -> bool:
    """Whether the file is as long as it says, and its picture ends after `played` seconds.

    OpenCV expects too many frames of a film that was trimmed, or whose sound runs on.
    """
    try:
        with av.open(str(path.absolute()), metadata_errors="ignore") as film:
            picture, ends = film.streams.video[0], dict.fromkeys(film.streams, 0.0)
            for packet in film.demux():
                if (stamp := packet.pts or packet.dts) and packet.time_base:
                    end = float((stamp + (packet.duration or 0)) * packet.time_base)
                    ends[packet.stream] = max(ends[packet.stream], end)
            tick = float(picture.time_base or 0)
            # FFmpeg shortens a cut AVI's duration to fit, but not its length in ticks.
            promised = max((film.duration or 0) / av.time_base, picture.frames * tick)
            picture_lasts = ends[picture] - (picture.start_time or 0) * tick
            return max(ends.values()) > promised - slack and played > picture_lasts - slack
    except (av.FFmpegError, LookupError):
        return False
