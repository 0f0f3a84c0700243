"""Sends signals to runs of work.lda that have a disk, a punch and a report open."""

import json
import resource
import signal
import subprocess
from pathlib import Path

BLANK = bytes(1024)
RUN = ["ff-sim", "--disk", "disk", "--write-disk", "--punch", "punch", "--report", "report", "work.lda"]


def start(*options: str, ignored: int = 0, typed: bytes = b"") -> "subprocess.Popen[bytes]":
    """Returns once the program has written to the disk."""

    def prepare() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM:
            signal.signal(number, signal.SIG_IGN if number == ignored else signal.SIG_DFL)

    Path("disk").write_bytes(BLANK)
    for name in "punch", "report":
        Path(name).write_text("earlier")
    run = subprocess.Popen([*RUN, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                           preexec_fn=prepare)
    assert run.stdin and run.stdout
    run.stdin.write(typed)
    assert run.stdout.read(1) == b"!"
    return run


def finish(run: "subprocess.Popen[bytes]", status: int, stop: str | None) -> None:
    """With no `stop`, the earlier files must be as they were."""
    try:
        assert run.wait(timeout=60) == status, run.returncode
    finally:
        run.kill()
    assert not list(Path().glob(".fanfold-*"))
    if stop:
        assert json.loads(Path("report").read_text())["stop"] == stop
        assert Path("disk").read_bytes().startswith(b"written")
        assert Path("punch").read_text() == "P"
    else:
        assert Path("disk").read_bytes() == BLANK
        assert Path("punch").read_text() == Path("report").read_text() == "earlier"


def halt(run: "subprocess.Popen[bytes]") -> None:
    assert run.stdin
    run.stdin.write(b"h")
    finish(run, 0, "halt")


for number in signal.SIGHUP, signal.SIGQUIT:
    run = start(ignored=number)
    run.send_signal(number)
    halt(run)

# While it waits for a key, while it computes, and twice as from `timeout`.
for number, typed in (signal.SIGINT, b""), (signal.SIGTERM, b"l"), (signal.SIGHUP, b"l"):
    run = start(typed=typed)
    run.send_signal(number)
    run.send_signal(number)
    finish(run, -number, "signal")

run = start("--profile", "profile", "--coverage", "coverage", typed=b"l")
run.send_signal(signal.SIGINT)
finish(run, -signal.SIGINT, "signal")
assert "events:" in Path("profile").read_text()
assert "end_of_record" in Path("coverage").read_text()

run = start("--trace", "trace", typed=b"l")
run.terminate()
finish(run, -signal.SIGTERM, "signal")
assert "MOVB" in Path("trace").read_text()

# While nobody reads what it prints.
run = start(typed=b"p")
try:
    run.wait(timeout=1)
except subprocess.TimeoutExpired:
    run.terminate()
finish(run, -signal.SIGTERM, "signal")

Path("script").write_text("continue\ncontinue\n")
run = start("--debug-script", "script", typed=b"l")
run.terminate()
finish(run, -signal.SIGTERM, "signal")

run = start()
run.send_signal(signal.SIGQUIT)
finish(run, -signal.SIGQUIT, None)

run = start()
for command in (["ff-sim", "--disk", "disk", "--write-disk", "work.lda"],
                ["ff-tape", "convert", "--format=rk05", "-o", "disk", "work.lda"]):
    second = subprocess.run(command, input=b"h", capture_output=True)
    assert second.returncode == 1 and b"another run is changing this file" in second.stderr, second
subprocess.run(["ff-sim", "--disk", "disk", "work.lda"], input=b"h", check=True)
halt(run)
