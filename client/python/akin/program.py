"""Runs the installed akin program as a server for this process alone."""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
import time
import weakref
from pathlib import Path

import grpc

from akin.errors import Error
from akin.settings import File, variable

# The server's companion waits on a pipe that only this process writes to. However the process ends,
# the pipe closes, and the companion removes the folder and kills both. Stored indexes survive that.
_GUARDED = """
exec 3<&0 </dev/null
(read -r _ <&3; /bin/rm -rf "$0"; kill -KILL 0) &
exec "$@" 3<&-
"""
_POLL_SECONDS = 0.005
_LOG_TAIL_BYTES = 2000


def _find() -> str:
    name = variable("program") or "akin"
    if found := shutil.which(name):
        return found
    raise Error(
        f'this needs the akin program, and "{name}" was not found. Install its Debian package, or '
        "build it with ./dev build, and put it on $PATH or name it in $AKIN_PROGRAM. To call a "
        "server instead, use akin.Client.",
        grpc.StatusCode.FAILED_PRECONDITION,
    )


class Program:
    """It is ready when it has been made. It listens on loopback, and serves only `token`."""

    def __init__(self, data_dir: File | None):
        program = _find()
        self.token = secrets.token_urlsafe()
        folder = Path(tempfile.mkdtemp(prefix="akin-"))  # Only its owner can enter it.
        (folder / "token").write_text(self.token)
        flags: list[File] = ["--listen", "127.0.0.1:0", "--admin-tokens", folder / "token"]
        flags += ["--data-dir", os.path.abspath(data_dir) if data_dir else folder / "data"]
        self._log = folder / "log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _GUARDED, folder, program, "serve", *flags],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env={name: value for name, value in os.environ.items() if name != "AKIN_CONFIG"},
                start_new_session=True,  # Ctrl-C is to cancel a call, and not to end the server.
            )
        self.stop = weakref.finalize(self, _stop, self._process, os.getpid())
        _started.add(self)
        try:
            self.address = self._await_address()
        except BaseException:
            self.stop()
            raise

    def is_running(self) -> bool:
        return self.stop.alive and self._process.poll() is None

    def _await_address(self) -> str:
        while self.is_running():
            lines = self._log.read_text(errors="replace").split("\n")[:-1]
            entries = [json.loads(line) for line in lines if line.startswith("{")]
            if any(entry.get("message") == "ready" for entry in entries):
                return str(next(entry["address"] for entry in entries if "address" in entry))
            time.sleep(_POLL_SECONDS)
        reason = self._log.read_text(errors="replace")[-_LOG_TAIL_BYTES:].strip()
        raise Error(
            f"the akin program did not start. {reason}", grpc.StatusCode.FAILED_PRECONDITION
        )


def _stop(process: "subprocess.Popen[bytes]", parent: int) -> None:
    assert process.stdin
    process.stdin.close()
    if os.getpid() == parent:
        process.wait()


def _let_go() -> None:
    """A forked child's copy of a pipe would keep the server alive."""
    for program in _started:
        program.stop()


_started: weakref.WeakSet[Program] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):  # Windows has none, and can still be a client.
    os.register_at_fork(after_in_child=_let_go)
