"""Run as a script by Piper's own Python, so it imports nothing of pi-table's.

Each phrase is answered with a sample rate and mono 16-bit samples, or with the reason for failure.
"""

import sys
from multiprocessing.connection import Connection


def main(model: str, descriptor: str) -> None:
    connection = Connection(int(descriptor))
    try:
        from piper import PiperVoice

        voice = PiperVoice.load(model)
        while True:
            chunks = voice.synthesize(connection.recv())  # none, for text without a sound
            samples = b"".join(chunk.audio_int16_bytes for chunk in chunks)
            connection.send((voice.config.sample_rate, samples))
    except (EOFError, ConnectionError):
        pass
    except Exception as error:
        connection.send(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
