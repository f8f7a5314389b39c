"""A `python` whose stages fork from a process that has imported torch already, which saves seconds on each.

Only libraries are imported ahead. A stage still loads its workspace's own code, in a process of its own.
"""

import gc
import importlib
import json
import os
import runpy
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

LIBRARIES = ["cv2", "h5py", "pydantic.main", "scipy.ndimage", "scipy.spatial.transform", "timm"]
STREAMS = [0, 1, 2]
LAUNCHER = """#!/bin/sh
case "$1 $2" in "-m stages."*) shift; exec "{python}" -IS "{script}" "{address}" "$@";; esac
exec "{python}" "$@"
"""


@contextmanager
def warm_python():
    """A folder to put first on PATH."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        launcher, address = Path(folder, "python"), f"{folder}/socket"
        launcher.write_text(LAUNCHER.format(python=sys.executable, script=__file__, address=address))
        launcher.chmod(0o755)
        listener.bind(address)
        listener.listen()
        with subprocess.Popen([sys.executable, "-P", __file__], stdin=listener) as server:
            listener.close()
            try:
                yield folder
            finally:
                server.kill()


def ask(address, *arguments):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], STREAMS)
        connection.sendall(json.dumps([str(Path.cwd()), dict(os.environ), arguments]).encode() + b"\n")
        sys.exit(int(connection.recv(8)))


def serve():
    """Returns only in a stage's process, with its connection. That one's parent reports how it ended."""
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    listener = socket.socket(fileno=os.dup(0))
    while True:
        connection, _ = listener.accept()
        if not os.fork():
            if not os.fork():
                return connection
            connection.sendall(b"%d" % os.waitstatus_to_exitcode(os.wait()[1]))
            os._exit(0)
        connection.close()


def run_stage(connection):
    for stream, theirs in zip(STREAMS, socket.recv_fds(connection, 1, len(STREAMS))[1], strict=True):
        os.dup2(theirs, stream)
    folder, environment, sys.argv = json.loads(connection.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment)
    sys.path.insert(0, folder)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    ask(*sys.argv[1:]) if sys.argv[1:] else run_stage(serve())
