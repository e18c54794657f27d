"""Starting Voilà or JupyterLab on this machine only, and behind a fresh token."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import webbrowser
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

HOST = "127.0.0.1"
TOUR = "1-tour.ipynb"
_VOILA_CONFIG = """
from jupyter_client.kernelspec import KernelSpec

# By itself Voilà serves anyone, and under any host name.
c.Voila.auto_token = True
c.Voila.tornado_settings = {"allow_remote_access": False}

# Without the XSRF token, a page cannot end its kernel when it closes.
def set_xsrf_cookie(request, notebook, cwd):
    request.xsrf_token

c.VoilaConfiguration.prelaunch_hook = set_xsrf_cookie

# Nor can a page that crashes, or is left before it has loaded. Ten minutes leave a
# page that has only lost its connection the time to come back.
c.MappingKernelManager.cull_idle_timeout = 600

# A closing page's kernel is interrupted wherever it is. By message, that waits until
# the kernel has started. The log would only complain of it: errors show on the page.
class QuietKernelSpec(KernelSpec):
    def __init__(self, **spec):
        super().__init__(**spec)
        self.interrupt_mode = "message"
        self.argv = [*self.argv, "--log-level=CRITICAL"]

c.KernelSpecManager.kernel_spec_class = QuietKernelSpec
"""
_POLL_SECONDS = 0.1


def notebooks() -> Path:
    """Return the tutorials' folder: inside an installed wheel, or in a checkout."""
    package = Path(__file__).parents[1]
    inside = package / "notebooks"
    return inside if inside.is_dir() else package.parents[1] / "notebooks"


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


def serve_tour(port: int | None, browser: bool) -> None:
    """Run the tour as a page, until Ctrl-C."""
    _serve_cells(_tour()["cells"], port, browser)


def serve_code(code: str, port: int | None, browser: bool) -> None:
    """Run some code, and serve what it shows as a page, until Ctrl-C."""
    _serve_cells([_code_cell("code", code)], port, browser)


def _tour() -> dict[str, Any]:
    # As plain JSON, since importing nbformat would hold the server up for a second.
    return dict(json.loads((notebooks() / TOUR).read_bytes()))


def _code_cell(name: str, code: str) -> dict[str, Any]:
    unrun: dict[str, Any] = {"metadata": {}, "execution_count": None, "outputs": []}
    return {"id": name, "cell_type": "code", "source": code} | unrun


def _serve_cells(cells: list[dict[str, Any]], port: int | None, browser: bool) -> None:
    """Show each cell's output once it has run. What it saves goes to this folder."""
    port = _free_port(port, 8866)
    come_here = _code_cell("folder", f"import os\n\nos.chdir({str(Path.cwd())!r})")
    notebook = _tour() | {"cells": [come_here, *cells]}
    # Voilà also serves pictures from the notebook's folder, so it gets its own.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "corpuscope.ipynb"
        path.write_text(json.dumps(notebook))
        (Path(folder) / "voila.py").write_text(_VOILA_CONFIG, encoding="utf-8")
        options = [
            str(path),
            f"--Voila.ip={HOST}",
            f"--port={port}",
            "--Voila.port_retries=0",
            "--Voila.log_level=ERROR",
            f"--Voila.config_file_paths={folder}",
            "--show_tracebacks=True",
            "--progressive_rendering=True",
        ]
        _serve("voila", options, port, "/", browser)


def serve_lab(folder: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab on a folder, until Ctrl-C."""
    port = _free_port(port, 8888)
    options = [
        f"--ip={HOST}",
        f"--port={port}",
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.port_retries=0",
        "--allow-root",
        "--log-level=ERROR",
        "--LabApp.log_level=ERROR",
    ]
    _serve("jupyterlab", options, port, f"/lab/tree/{TOUR}", browser)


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
    module: str, options: list[str], port: int, page: str, browser: bool
) -> None:
    if find_spec(module) is None:
        raise ValueError(
            f'This needs {module}. Install the "lab" extra: pip install ".[lab]".'
        )
    token = secrets.token_hex(24)
    address = f"http://{HOST}:{port}{page}?token={token}"
    command = [sys.executable, "-m", "corpuscope.cli.server", module, "--no-browser"]
    command += options
    if import_module("zmq").has("curve"):
        # Over TCP, other users of the machine could listen to the kernel.
        command.append("--KernelManager.transport_encryption=auto")
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.default_int_handler)
    # In its own process group the server never sees Ctrl-C, and asks no confirmation.
    server = subprocess.Popen(
        command,
        # Unlike the command line, the environment is hidden from other users.
        env=os.environ | {"JUPYTER_TOKEN": token},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="backslashreplace",
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows.
    )
    stopping = threading.Event()
    relay = threading.Thread(target=_relay, args=(server.stderr, stopping), daemon=True)
    relay.start()
    try:
        while server.poll() is None and not _listening(port):
            time.sleep(_POLL_SECONDS)
        if server.poll() is None:
            print(
                f"corpuscope is running at {address}\nPress Ctrl-C to stop it.",
                flush=True,
            )
            if browser:
                webbrowser.open(address)
        # On Windows, Ctrl-C ends a sleep, but not `wait`.
        while server.poll() is None:
            time.sleep(_POLL_SECONDS)
        if server.returncode:
            relay.join(1)  # Its last messages say why.
            raise OSError(f"{module} stopped with status {server.returncode}.")
    except KeyboardInterrupt:
        print("\nStopping.", file=sys.stderr)
    finally:
        stopping.set()
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def _relay(log: IO[str], stopping: threading.Event) -> None:
    """Pass on the server's errors, except those that follow the request to stop."""
    for line in log:
        if not stopping.is_set():
            print(line, end="", file=sys.stderr, flush=True)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
