"""Run Windows' Python under Wine: run.py and the launcher in a folder called José, then the tests.

    python3 run.py wine [PYTEST ARGUMENTS]

It needs Linux on x86-64, `wine` and `micromamba`. Wine garbles full-screen drawing, so this says
nothing about how the table looks.
"""

import os
import shutil
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.request import urlopen

import platformdirs
import trio

from tests.support.real_server import ROOT
from tests.support.wire import guest

PYTHON = "3.11"
FOLDER = platformdirs.user_cache_path("loba") / "wine"
DRIVE = FOLDER / "prefix/drive_c"
CHECKOUT = DRIVE / "José Álvarez/loba"  # Á is a byte that Windows' usual encoding lacks
UNLOADABLE = "tests/test_structure.py"  # grimp's compiled part does not load under Wine 8
SECONDS = 3600

# pip picks dependencies for the system that it runs on, and would miss those for Windows.
FOR_WINDOWS = ["cffi", "colorama"]
FOR_WINE = ["cryptography==42.0.5"]  # later ones need a DLL that Wine 8 lacks
VARIABLES = {
    "WINEPREFIX": str(DRIVE.parent),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,wbemprox,winedbg.exe=",
    "WINEPATH": r"C:\python;C:\python\Library\bin",
    "LC_ALL": "C.UTF-8",
    "PIP_CONFIG_FILE": "nul",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": r"C:\wheels",
}


def wine(*command):
    """Python there takes only pipes for its streams, and Wine's server keeps them open after it."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PIP_"))}
    process = subprocess.Popen(
        command,
        cwd=CHECKOUT if CHECKOUT.exists() else FOLDER,
        env=inherited | VARIABLES,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    process.stdin.close()
    threading.Thread(target=echo, args=(process,), daemon=True).start()
    if process.wait(SECONDS) and command[0] != "wineserver":
        raise subprocess.CalledProcessError(process.returncode, " ".join(command))


def echo(process):
    while data := os.read(process.stdout.fileno(), 4096):
        print(data.decode("cp1252", "replace"), end="", flush=True)


def install_python():
    python = DRIVE / "python"
    if python.exists():
        return
    wine("wine", "winecfg", "-v", "win10")
    draft = FOLDER / "python"
    shutil.rmtree(draft, ignore_errors=True)
    create = ["micromamba", "create", "-qy", "--platform=win-64", "-c", "conda-forge", "-p", draft]
    subprocess.run([*create, f"python={PYTHON}"], check=True)
    shutil.rmtree(draft / "lib", ignore_errors=True)  # to Wine, the same folder as Lib
    draft.rename(python)


def download_wheels():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["test"], *FOR_WINDOWS]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    windows = ["--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:"]
    subprocess.run([*pip, *windows, f"--dest={DRIVE / 'wheels'}", *wanted, *FOR_WINE], check=True)


def copy_checkout():
    """All but the environment is replaced, so that a second run need not install again."""
    CHECKOUT.mkdir(parents=True, exist_ok=True)
    for old in CHECKOUT.glob("[!.]*/"):
        if old.is_dir():
            shutil.rmtree(old)
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "node_modules")
    shutil.copytree(ROOT, CHECKOUT, ignore=unwanted, dirs_exist_ok=True)


def adapt_trio():
    """Wine lacks one of the two ways to ask for a socket's handle."""
    path = CHECKOUT / ".run-env/Lib/site-packages/trio/_core/_io_windows.py"
    path.write_bytes(path.read_bytes().replace(b".SIO_BSP_HANDLE_SELECT", b".SIO_BASE_HANDLE"))


def double_click():
    """The launcher starts a server, which serves its page and is then stopped."""
    data = CHECKOUT.parent / "club"
    shutil.rmtree(data, ignore_errors=True)
    flags = r"--data=..\club", "--host=127.0.0.1", "--port=0"
    with ThreadPoolExecutor() as threads:
        launched = threads.submit(wine, "wine", "cmd", "/c", r"packaging\Loba.bat", *flags)
        while not (data / "server.address").exists():
            if wait([launched], timeout=1).done:
                raise subprocess.SubprocessError("The launcher has started no server.")
        trio.run(stop_as_its_host, data)
        launched.result()


async def stop_as_its_host(data):
    address, code = (
        (data / name).read_text().strip() for name in ("server.address", "organizer.code")
    )
    with urlopen(f"http://{address}/host") as page:
        assert b"<title>Loba" in page.read()
    host = await guest(int(address.rpartition(":")[2]), "", screen=True, organizer=code)
    await host.ask("stop_server")


def main():
    if {"-h", "--help"} & set(sys.argv):
        return print(__doc__)
    if missing := [tool for tool in ("wine", "wineserver", "micromamba") if not shutil.which(tool)]:
        sys.exit(f"Install {' and '.join(missing)} first. On Debian, Wine is `wine` and `wine64`.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    print(f"Windows' Python {PYTHON} is kept in {FOLDER}.", flush=True)
    run_py = ["wine", r"C:\python\python.exe", "run.py"]
    try:
        install_python()
        download_wheels()
        copy_checkout()
        wine(*run_py, "test", "--version")
        wine(*run_py, "server", "--version")
        adapt_trio()
        double_click()
        # xdist cannot pass this folder's name to its workers.
        wine(*run_py, "test", "-q", "-n0", f"--ignore={UNLOADABLE}", *sys.argv[1:])
    except subprocess.SubprocessError as error:
        sys.exit(str(error))
    finally:
        wine("wineserver", "--kill")  # only that of our own prefix


if __name__ == "__main__":
    main()
