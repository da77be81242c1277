"""Records whose checksum holds, but whose content no release would write."""

import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.table.table import Table
from tests.conftest import new_folder
from tests.drivers.command_line import invoke

ODD_VALUES = [None, True, -1, 0, 1, 7, 10**6, 2**63, 0.5, "", "x", "wild", "\0", [], [0], ["L"], {}]
SAMPLES = sorted(Path(__file__).parent.glob("format-*/games.db"))


def places(value):
    """Each container and key in a JSON value."""
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    for key in keys:
        yield value, key
        yield from places(value[key])


@settings(max_examples=50)
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=False), st.sampled_from(ODD_VALUES))
def test_any_value_in_a_record_leaves_history_and_the_kiosk_working(
    tmp_path_factory, sample, chance, value
):
    folder = new_folder(tmp_path_factory)
    (folder / "games.db").write_bytes(sample.read_bytes())
    with closing(sqlite3.connect(folder / "games.db")) as db, db:
        records = {row: json.loads(line[9:]) for row, line in db.execute("SELECT * FROM entries")}
        row, (container, key) = chance.choice(
            [(row, place) for row, record in records.items() for place in places(record)]
        )
        container[key] = value
        body = json.dumps(records[row], separators=",:")
        line = f"{zlib.crc32(body.encode()):08x} {body}\n"
        db.execute("UPDATE entries SET record = ? WHERE id = ?", (line, row))
    for flags in [], ["--json"], ["--csv"]:
        assert invoke("history", *flags, env={"PI_TABLE_HOME": str(folder)}).exit_code == 0
    with Table(folder) as table:
        assert table.state.match or table.state.warning
        assert not table.state.match or table.state.match.state.chips
