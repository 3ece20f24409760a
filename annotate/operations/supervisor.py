"""Keeping child processes alive, and making sure that none outlives its parent."""

import logging
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

logger = logging.getLogger(__name__)

#: How long a child has to stop of its own accord.
GRACE_SECONDS = 8
#: A child that dies sooner than this after its start waits out the rest, so that a broken one does not spin.
SECONDS_BETWEEN_STARTS = 3

# The children's process group is led by a shell that waits for the supervisor's end of a pipe to close.
# That happens however the supervisor ends, kill -9 included, and the shell then ends the group.
_KEEPER = f"trap '' TERM HUP; read -r clean || {{ kill -TERM 0; sleep {GRACE_SECONDS}; }}; kill -KILL 0"


def ligature(*arguments: str) -> list[str]:
    """The command line of one of Ligature's commands. -P keeps the user's folder off the import path."""
    return [sys.executable, "-P", "-m", "ligature", *arguments]


@dataclass
class Child:
    name: str
    command: Sequence[str]
    descriptors: Sequence[int]
    process: subprocess.Popen[bytes]
    started: float


class Supervisor:
    """Leaving the `with` block stops every child. Being in another process group, they never see Ctrl-C."""

    def __enter__(self) -> Self:
        self._children: list[Child] = []
        self._keeper = subprocess.Popen(["/bin/sh", "-c", _KEEPER], stdin=subprocess.PIPE, process_group=0)
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self._children:
            child.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self._children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0, deadline - time.monotonic()))
        self._keeper.communicate(b"clean\n")

    def spawn(self, command: Sequence[str], descriptors: Sequence[int] = ()) -> subprocess.Popen[bytes]:
        """Run `command` once."""
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=descriptors, process_group=self._keeper.pid)

    def keep(self, name: str, command: Sequence[str], descriptors: Sequence[int] = ()) -> None:
        """Run `command`, and again whenever it ends."""
        self._children.append(Child(name, command, descriptors, self.spawn(command, descriptors), time.monotonic()))

    def watch(self) -> None:
        """Restart the children that die, until an exception such as KeyboardInterrupt ends the wait."""
        while True:
            time.sleep(0.2)
            for child in self._children:
                status = child.process.poll()
                if status is not None and time.monotonic() - child.started >= SECONDS_BETWEEN_STARTS:
                    logger.warning("The %s ended with status %s. Starting it again.", child.name, status)
                    child.process, child.started = self.spawn(child.command, child.descriptors), time.monotonic()
