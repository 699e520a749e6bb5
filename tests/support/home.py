import pytest

from loba_client import files


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty account in English, for a client in this process or in a child."""
    for name in ("LC_ALL", "LC_MESSAGES", "NO_COLOR", "LOBA_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("LOGNAME", "login")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "data"))
    # On Windows and macOS the two would be one folder.
    monkeypatch.setattr(files, "config_folder", lambda: tmp_path / "config" / "loba")
    monkeypatch.setattr(files, "data_folder", lambda: tmp_path / "data" / "loba")
    return tmp_path
