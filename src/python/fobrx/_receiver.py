"""The streaming receiver, and the checks on its settings."""

import ctypes
import itertools
import json
import math
import numbers
import threading
import weakref
from typing import Any, Callable

from numpy.typing import ArrayLike

from . import _library
from ._makes import MakePaths, Makes
from ._samples import as_iq, chunks

Record = dict[str, Any]


def in_range(name: str, value: float, least: float, most: float) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not least <= float(value) <= most:
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value}")
    return float(value)


def checked_rate(rate: float) -> float:
    return in_range("rate", rate, _library.MIN_RATE_HZ, _library.MAX_RATE_HZ)


def _choice(name: str, value: str, name_of: Callable[[int], bytes]) -> int:
    names = [each.decode() for each in itertools.takewhile(bool, map(name_of, itertools.count()))]
    if value not in names:
        raise ValueError(f"{name} must be one of {', '.join(names)}, not {value!r}")
    return names.index(value)


def _text_of(record: int) -> bytes:
    text = ctypes.create_string_buffer(_library.record_json(record, None, 0) + 1)
    _library.record_json(record, text, len(text))
    return text.value


def _destroy(handle: ctypes.c_void_p, _makes: Makes) -> None:
    """Holds the makes, which must outlive the receiver."""
    _library.receiver_destroy(handle)


class Receiver:
    """Decodes a stream of IQ. The records do not depend on how it is cut into pushes.

    The settings mean what the options of `fobrx decode` do.
    """

    def __init__(self, rate: float, *, center_freq: float = 0, modulation: str = "auto",
                 coding: str = "auto", symbol_us: float = 0, invert: bool = False,
                 each_frame: bool = False, no_agc: bool = False, min_bits: int = 8,
                 min_confidence: float = 0.5, report_interval: float = 10,
                 makes: MakePaths = ()) -> None:
        make_set = Makes(makes)
        config = _library.Config(
            struct_size=ctypes.sizeof(_library.Config), sample_rate_hz=checked_rate(rate),
            center_freq_hz=in_range("center_freq", center_freq, 0, 1e12),
            modulation=_choice("modulation", modulation, _library.modulation_name),
            coding=_choice("coding", coding, _library.coding_name),
            symbol_us=symbol_us and in_range("symbol_us", symbol_us, _library.MIN_SYMBOL_US,
                                             _library.MAX_SYMBOL_US),
            invert=invert, each_frame=each_frame, no_agc=no_agc,
            # To the library, a zero in either of these two is the default.
            min_bits=math.ceil(in_range("min_bits", min_bits, 0, _library.MAX_FRAME_BITS)) or 1,
            min_confidence=in_range("min_confidence", min_confidence, 0, 1) or -1,
            report_interval_s=in_range("report_interval", report_interval, 0.1, 3600),
            makes=make_set.handle)
        texts: list[bytes] = []
        self._texts = texts
        self._failures: list[BaseException] = []
        self._on_record = self._callback(lambda record: texts.append(_text_of(record)))
        self._lock = threading.Lock()
        self._handle = ctypes.c_void_p()
        _library.check(_library.receiver_create(config, self._on_record, None, self._handle))
        # At exit, a daemon thread may still be inside the library.
        weakref.finalize(self, _destroy, self._handle, make_set).atexit = False

    def push(self, samples: ArrayLike) -> list[Record]:
        """Takes the next samples, and returns the records that they complete."""
        iq = as_iq(samples)
        with self._lock:
            for chunk in chunks(iq):
                self._check(_library.receiver_push(self._handle, chunk.ctypes.data, len(chunk)))
            return self._take_records()

    def flush(self) -> list[Record]:
        """Returns what is pending, as at the end of the input. Pushing may go on afterwards."""
        with self._lock:
            self._check(_library.receiver_flush(self._handle))
            return self._take_records()

    def _callback(self, take: Callable[[int], None]) -> Any:
        """Wraps `take` for the library. What it raises comes out of the push or the flush."""
        failures = self._failures  # not `self`, which would then wait for the cycle collector

        def guarded(address: int, _user: None) -> None:
            try:
                take(address)
            except BaseException as failure:  # ctypes would only print it
                failures.append(failure)

        return _library.Callback(guarded)

    def _check(self, status: int) -> None:
        if self._failures:
            raise self._failures.pop()
        _library.check(status)

    def _take_records(self) -> list[Record]:
        records = [json.loads(text) for text in self._texts]
        self._texts.clear()
        return records
