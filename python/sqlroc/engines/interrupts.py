"""Ctrl-C for work that Python cannot break into."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache


class _Listener:
    """Python runs a signal's handler only once a driver's call has ended, but tells this socket at once."""

    def __init__(self) -> None:
        self.stop: Callable[[], object] | None = None
        self.earlier_socket = -1
        self.stopped = threading.Event()
        self._heard, self.socket = socket.socketpair()
        self._heard.setblocking(True)
        self.socket.setblocking(False)
        threading.Thread(target=self._listen, name="sqlroc-interrupts", daemon=True).start()

    def _listen(self) -> None:
        while numbers := self._heard.recv(64):
            if self.earlier_socket != -1:
                # An event loop was listening before us.
                with suppress(OSError), socket.socket(fileno=socket.dup(self.earlier_socket)) as loop:
                    loop.send(numbers)
            if (stop := self.stop) and signal.default_int_handler in map(signal.getsignal, numbers):
                self.stopped.set()
                # The connection may have been closed since.
                with suppress(Exception):
                    stop()


@cache
def _listener(process: int) -> _Listener:
    return _Listener()


@contextmanager
def stopping(stop: Callable[[], object] | None) -> Iterator[None]:
    """Calls `stop` from another thread on Ctrl-C, and turns the driver's complaint into KeyboardInterrupt."""
    is_main = threading.current_thread() is threading.main_thread()
    if not (stop and is_main) or (listener := _listener(os.getpid())).stop:
        yield
        return
    listener.stopped.clear()
    listener.stop = stop
    listener.earlier_socket = signal.set_wakeup_fd(listener.socket.fileno())
    try:
        yield
    except KeyboardInterrupt:
        # A driver written in Python gives way at once, and the program must not end before the query is stopped.
        with suppress(Exception):
            stop()
        raise
    except Exception as error:
        if "interrupt" in str(error).lower() and listener.stopped.wait(0.2):
            raise KeyboardInterrupt from None
        raise
    finally:
        listener.stop = None
        signal.set_wakeup_fd(listener.earlier_socket)
