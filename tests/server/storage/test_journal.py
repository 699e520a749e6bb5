"""What is taken in from the journal, whatever state a crash left it in."""

import shutil

import pytest

from loba_server.storage import journal
from loba_server.storage.database import FILE_NAME, open_for_reading, open_for_serving
from loba_server.storage.journal import FILE_NAMES, SET_ASIDE_NAME, Journal


def player(name):
    return "INSERT INTO players (token_hash, name) VALUES (?, ?)", (name, name)


def killed_after(folder, *entries):
    """Each entry goes to the other file."""
    with open_for_serving(folder) as db:
        written = Journal(folder, journal.last_filed(db))
        for entry in entries:
            written.append(entry)
            written.turn_over()
        written.close()


def names(folder, opener=open_for_serving):
    with opener(folder) as db:
        return "".join(row[0] for row in db.execute("SELECT name FROM players ORDER BY name"))


def test_entries_are_carried_out_in_order_and_once(tmp_path):
    again = "UPDATE players SET name = name || ?", ("\n+",)
    killed_after(tmp_path, [player("ñ")], [again], [player("b")])
    left = {name: (tmp_path / name).read_bytes() for name in FILE_NAMES}
    assert names(tmp_path, open_for_reading) == "bñ\n+"
    assert left == {name: (tmp_path / name).read_bytes() for name in FILE_NAMES}
    assert names(tmp_path) == "bñ\n+"
    for name, data in left.items():  # as if the power went before the files were emptied
        (tmp_path / name).write_bytes(data)
    assert names(tmp_path) == "bñ\n+"
    assert not (tmp_path / SET_ASIDE_NAME).exists()


@pytest.mark.parametrize("filling", [b"", b"\0", b"\xff"])
def test_an_entry_that_is_cut_anywhere_counts_for_nothing(tmp_path, filling):
    killed_after(tmp_path, [player("a"), player("b")])
    path = tmp_path / FILE_NAMES[0]
    whole = path.read_bytes()
    assert list(journal.read(tmp_path)) == [1]
    for size in range(len(whole)):
        torn = whole[:size] + filling * (len(whole) - size)
        path.write_bytes(torn)
        assert journal.read(tmp_path) == {}
        path.write_bytes(torn + whole)
        assert list(journal.read(tmp_path)) == [1]


def test_what_follows_a_lost_entry_is_set_aside_and_never_comes_back(tmp_path, caplog):
    killed_after(tmp_path, [player("a")], [player("b")], [player("c")])
    (tmp_path / FILE_NAMES[1]).write_bytes(b"")
    killed_after(tmp_path, [player("x")])
    assert names(tmp_path) == "ax"
    assert '"c"' in (tmp_path / SET_ASIDE_NAME).read_text()
    assert SET_ASIDE_NAME in caplog.text


@pytest.mark.parametrize(
    "faulty", [player("a"), ("DELETE FROM nowhere", ()), ("SELECT ?", ()), ("SELECT ?", (2**63,))]
)
def test_a_faulty_entry_is_set_aside_whole_and_stops_no_other(tmp_path, caplog, bugs, faulty):
    killed_after(tmp_path, [player("a")], [player("b"), faulty], [player("c")])
    assert names(tmp_path) == "ac"
    assert '"b"' in (tmp_path / SET_ASIDE_NAME).read_text()
    (bug,) = (record.exc_info[1] for record in caplog.records if record.exc_info)
    bugs.append(bug)


def test_a_journal_is_not_mixed_into_an_older_copy_or_a_new_database(tmp_path):
    data = tmp_path / "data"
    killed_after(data, [player("a")])
    assert names(data) == "a"
    shutil.copyfile(data / FILE_NAME, tmp_path / "copy")
    killed_after(data, [player("b")])
    killed_after(data, [player("c")])
    shutil.copyfile(tmp_path / "copy", data / FILE_NAME)
    assert names(data) == "a"

    killed_after(other := tmp_path / "other", [player("a")])
    (other / FILE_NAME).unlink()
    assert names(other) == ""
    assert (other / SET_ASIDE_NAME).exists()
