"""Finding and killing the processes of a server that a test has started."""

from contextlib import suppress

import psutil


def running(parents, *words):
    """Those among `parents` and their descendants whose command line has all of `words`, oldest first."""
    found = []
    for parent in parents:
        with suppress(psutil.NoSuchProcess):
            top = psutil.Process(parent.pid)
            for process in (top, *top.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    if alive(process) and set(words) <= set(process.cmdline()):
                        found.append(process)
    return found


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kill(processes):
    assert processes
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
