"""The app's side of the process that runs a student's method: its pipes and its limits."""

import codecs
import os
import pickle
import queue
import sys
import threading
import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from engine.homework import SERVE_OPTION
from engine.homework.leash import Leash
from engine.homework.messages import HEADER, LONGEST_MESSAGE, Job, Message
from engine.support.errors import InputError
from engine.support.folders import ROOT

POLL_SECONDS = 0.05
SPELL_SECONDS = 0.2  # Long enough for a busy process to show some CPU time.
LEAST_SHARE = 0.2  # Of the time on the clock, counted against a process that mostly sleeps.
HUNG_SHARE = 0.25  # Of its time. With no episode ending for so long, it is hung and not just slow.
STARTING_SECONDS = 120  # A virus scanner can be slow over a bundle's first start.
MOST_PRINTED = 20_000  # Characters, from the end.
MOST_WAITS_FOR_PRINTS = 20
LONGEST_FAULT = 4000
GARBLED = "It wrote into the pipe that the app reads its episodes from."
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "Agg",  # plt.show() would wait for ever.
}


class Fault(InputError):
    """What stopped a student's method: a sentence, and the student's own lines."""

    def __init__(self, sentence: str, lines: str = "") -> None:
        super().__init__(f"{sentence}\n{lines}".rstrip())
        self.sentence, self.lines = sentence, lines


class TooSlow(Fault):
    """Its time ran out while its episodes were still ending."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 10.0
    megabytes: int = 1024
    in_all: bool = False  # Whether the seconds are for the whole run, or for each episode.


class Printed:
    """The end of what a method has printed. Any thread may read it."""

    def __init__(self) -> None:
        self.text = ""
        self.is_cut = False

    def read_from(self, pipe: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with pipe:
            while data := os.read(pipe.fileno(), 2**16):
                text = self.text + decoder.decode(data)
                self.is_cut |= len(text) > MOST_PRINTED
                self.text = text[-MOST_PRINTED:]
                time.sleep(0.001)  # Lets a flood gather, so that it does not hog the interpreter.

    def __str__(self) -> str:
        """As a terminal would leave it, and without its controls."""
        lines = [line.rstrip("\r").rpartition("\r")[2] for line in self.text.split("\n")]
        text = "\n".join(["…", *lines[1:]] if self.is_cut and len(lines) > 1 else lines)
        return "".join(c for c in text if c.isprintable() or c in "\n\t").rstrip()


class Process:
    """It ends with `close`, or when nothing refers to it any more."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        import psutil

        self.limits, self.printed = limits, Printed()
        app = [] if getattr(sys, "frozen", False) else [str(ROOT / "main.py")]
        most_bytes = limits.megabytes * 2**20
        command = [sys.executable, *app, SERVE_OPTION, str(most_bytes)]
        try:
            leash = Leash(command, folder, os.environ | ENVIRONMENT, most_bytes)
        except OSError as error:
            raise Fault(f"Its process could not be started: {error.strerror}.") from None
        self._child = leash.process
        self._usage = psutil.Process(self._child.pid)
        self._inbox: queue.Queue[tuple[int, bytes] | None] = queue.Queue()
        self._room = threading.Semaphore(4)  # Bounds the inbox.
        readers = [
            threading.Thread(target=target, args=arguments, name="own method", daemon=True)
            for target, arguments in (
                (self.printed.read_from, [self._child.stderr]),
                (_read_messages, [self._child.stdout, self._inbox, self._room]),
            )
        ]
        self.close = weakref.finalize(self, _end, leash, readers, self._room)
        for reader in readers:
            reader.start()
        self.is_ready = False
        self._line = 0
        self._spent = self._cpu = 0.0
        self._silent = 0.0  # The part of that time since the last spell with a report.
        self._has_reported = False  # In this spell.
        self._cpu = self._used()[0]  # Under Wine its clock is the app's, and does not begin at 0.
        self._looked = time.monotonic()

    def send(self, order: Job | int) -> None:
        assert self._child.stdin is not None
        if isinstance(order, Job) or not self.limits.in_all:
            self._spent, self._silent, self._has_reported = 0.0, 0.0, False
            self._cpu, self._looked = self._used()[0], time.monotonic()
        with suppress(OSError, ValueError):  # If it has ended, `receive` says so.
            self._child.stdin.write(pickle.dumps(order))
            self._child.stdin.flush()

    def receive(self) -> tuple[Message, bytes] | None:
        """The next message, or None after a short wait. Raises Fault if the method has failed."""
        try:
            received = self._inbox.get(timeout=POLL_SECONDS)
        except queue.Empty:
            self._enforce_limits()
            return None
        if received is None:
            self.close()
            raise Fault("It ended its process abruptly, by a crash or a call such as os._exit().")
        self._room.release()
        kind, data = received
        if kind == Message.FAULT:
            text = data[:LONGEST_FAULT].decode(errors="replace")
            text = "".join(c for c in text if c.isprintable() or c == "\n")
            raise Fault(*text.split("\n", 1))
        if kind == Message.READY and not self.is_ready:
            self.is_ready = True
            return None
        self._enforce_limits()
        if kind == Message.LINE and data.isdigit() and len(data) < 9:
            self._line = int(data)
            return None
        if kind not in (Message.PLAYED, Message.FINISHED):
            raise Fault(GARBLED)
        self._has_reported = True
        return Message(kind), data

    def printed_so_far(self) -> str:
        """Prints have a pipe of their own, so the last ones can lag behind a message."""
        for _ in range(MOST_WAITS_FOR_PRINTS):
            before = self.printed.text
            time.sleep(0.01)
            if self.printed.text is before:
                break
        return str(self.printed)

    def _used(self) -> tuple[float, float]:
        """Seconds of CPU time, and megabytes."""
        import psutil

        try:
            return sum(self._usage.cpu_times()[:2]), self._usage.memory_info().rss / 2**20
        except psutil.Error:
            return self._cpu, 0

    def _enforce_limits(self) -> None:
        """Time is the CPU's, so that a busy machine costs no marks. An idle wait counts in full."""
        now, limits = time.monotonic(), self.limits
        cpu, megabytes = self._used()
        if (waited := now - self._looked) > SPELL_SECONDS:
            spell = max(cpu - self._cpu, waited * LEAST_SHARE) if cpu > self._cpu else waited
            self._spent += spell
            self._silent = 0.0 if self._has_reported else self._silent + spell
            self._cpu, self._looked, self._has_reported = cpu, now, False
        where = f" It was at line {self._line}." if self._line else ""
        if megabytes > limits.megabytes:
            raise Fault(f"It ran out of memory: the limit is {limits.megabytes:,} MB.{where}")
        if not self.is_ready:
            if self._spent > STARTING_SECONDS:
                raise Fault("Its process did not start.")
        elif self._spent > limits.seconds:
            if self._silent < HUNG_SHARE * limits.seconds:
                raise TooSlow(f"It is too slow to finish in {limits.seconds:g} s.")
            what = "It had not finished" if limits.in_all else "No episode had ended"
            raise Fault(f"{what} after {limits.seconds:g} s. Is there an endless loop?{where}")


def _read_messages(
    pipe: IO[bytes], inbox: queue.Queue[tuple[int, bytes] | None], room: threading.Semaphore
) -> None:
    with pipe:
        while room.acquire() and len(header := pipe.read(HEADER.size)) == HEADER.size:
            kind, length = HEADER.unpack(header)
            if length > LONGEST_MESSAGE:
                inbox.put((-1, b""))
                break
            if len(data := pipe.read(length)) < length:
                break
            inbox.put((kind, data))
    inbox.put(None)


def _end(leash: Leash, readers: list[threading.Thread], room: threading.Semaphore) -> None:
    leash.end()
    room.release(10_000)  # Enough to empty the pipe.
    with suppress(OSError):
        assert leash.process.stdin is not None
        leash.process.stdin.close()
    for reader in readers:
        if reader is not threading.current_thread():
            reader.join(0.5)  # For the last prints.
