import socket

import pytest

from loba_client.launch.browser import usual_password, usual_port


def test_the_solo_page_keeps_its_port_until_something_else_takes_it(tmp_path):
    note = tmp_path / "new folder" / "web-port"
    first = usual_port(note)
    assert usual_port(note) == first
    with socket.create_server(("127.0.0.1", first)):
        assert usual_port(note) != first


@pytest.mark.parametrize("damage", [b"", b"seven", b"99999", b"-1", b"\xff"])
def test_a_damaged_note_of_the_port_is_replaced(tmp_path, damage):
    (note := tmp_path / "web-port").write_bytes(damage)
    assert usual_port(note) == int(note.read_bytes()) > 0


def test_the_solo_password_is_the_same_each_time_and_a_damaged_one_is_replaced(tmp_path):
    note, first, second = tmp_path / "password", "a" * 32, "b" * 32
    assert [usual_password(note, new) for new in (first, second)] == [first, first]
    note.write_bytes(b"")
    assert usual_password(note, second) == second
