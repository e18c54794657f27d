"""Starting Voilà or JupyterLab on this machine only."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import webbrowser
from importlib.util import find_spec
from pathlib import Path

import nbformat

HOST = "127.0.0.1"
TOUR = "1-tour.ipynb"


def notebooks() -> Path:
    """Return the tutorials' folder: inside an installed wheel, or in a checkout."""
    package = Path(__file__).parent
    return (
        inside
        if (inside := package / "notebooks").is_dir()
        else package.parents[1] / "notebooks"
    )


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the tutorials that the folder lacks, and return those that it had."""
    folder.mkdir(parents=True, exist_ok=True)
    kept = []
    for notebook in sorted(notebooks().glob("*.ipynb")):
        if (copy := folder / notebook.name).exists():
            kept.append(copy)
        else:
            shutil.copyfile(notebook, copy)
    return kept


def serve_notebook(
    notebook: nbformat.NotebookNode, port: int | None, browser: bool
) -> None:
    """Run a notebook as a page, until Ctrl-C. What it saves goes to this folder."""
    port = _free_port(port, 8866)
    notebook.cells.insert(
        0, nbformat.v4.new_code_cell(f"import os\n\nos.chdir({str(Path.cwd())!r})")
    )
    # Voilà also serves pictures from the notebook's folder, so that holds nothing else.
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, path := Path(folder) / "corpuscope.ipynb")
        options = [
            str(path),
            f"--Voila.ip={HOST}",
            f"--port={port}",
            "--Voila.log_level=ERROR",
            "--show_tracebacks=True",
        ]
        _serve("voila", options, {}, port, "/", browser)


def serve_lab(folder: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab on a folder with a fresh token, until Ctrl-C."""
    port, token = _free_port(port, 8888), secrets.token_hex(24)
    options = [
        f"--ip={HOST}",
        f"--port={port}",
        f"--ServerApp.root_dir={folder.resolve()}",
    ]
    options += [
        "--ServerApp.port_retries=0",
        "--allow-root",
        "--log-level=ERROR",
        "--LabApp.log_level=ERROR",
    ]
    _serve(
        "jupyterlab",
        options,
        {"JUPYTER_TOKEN": token},
        port,
        f"/lab/tree/{TOUR}?token={token}",
        browser,
    )


def _free_port(wanted: int | None, usual: int) -> int:
    for port in (usual, 0) if wanted is None else (wanted,):
        try:
            with socket.create_server((HOST, port)) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError):
            continue
    raise OSError(
        f"Port {wanted} is in use or not allowed. Choose another with --port."
    )


def _serve(
    module: str,
    options: list[str],
    variables: dict[str, str],
    port: int,
    page: str,
    browser: bool,
) -> None:
    if find_spec(module) is None:
        raise ValueError(
            f'This needs {module}. Install the "lab" extra: pip install ".[lab]".'
        )
    command, address = (
        [sys.executable, "-m", module, "--no-browser", *options],
        f"http://{HOST}:{port}{page}",
    )
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.default_int_handler)
    # In a session of its own the server never sees Ctrl-C, so it asks no questions.
    server = subprocess.Popen(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        while server.poll() is None and not _listening(port):
            time.sleep(0.1)
        if server.poll() is None:
            print(
                f"corpuscope is running at {address}\nPress Ctrl-C to stop it.",
                flush=True,
            )
            if browser:
                webbrowser.open(address)
        if server.wait():
            raise OSError(f"{module} stopped with status {server.returncode}.")
    except KeyboardInterrupt:
        print("\nStopping.", file=sys.stderr)
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
