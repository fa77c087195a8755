"""Finds keyfob bursts in arrays of IQ, demodulates and decodes them, and removes their spikes.

Samples are complex numbers, two columns of I and Q, or integers in which I and Q alternate.
"""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _library
from ._bursts import Burst, Demodulator
from ._receiver import Receiver, Record, checked_rate
from ._samples import Samples, as_iq, chunks

__all__ = ["Burst", "Receiver", "Record", "decode", "demodulate", "flatten"]
__version__: str = _library.version().decode()


def decode(samples: ArrayLike, rate: float, **settings: Any) -> list[Record]:
    """The records in a whole recording, with the JSON keys. The settings are Receiver's."""
    receiver = Receiver(rate, **settings)
    return receiver.push(samples) + receiver.flush()


def demodulate(samples: ArrayLike, rate: float, **settings: Any) -> list[Burst]:
    """The bursts in a whole recording, decoded or not, in order. The settings are Receiver's."""
    receiver = Demodulator(rate, **settings)
    return receiver.bursts(receiver.push(samples) + receiver.flush())


def flatten(samples: ArrayLike, rate: float) -> Samples:
    """The same samples, as complex64, with each burst's pulses at amplitude 1."""
    iq = as_iq(samples)
    agc = ctypes.c_void_p()
    _library.check(_library.agc_create(checked_rate(rate), agc))
    try:
        delay: int = _library.agc_delay_samples(agc)
        late = np.empty(len(iq) + delay, np.complex64)
        done = 0
        for chunk in chunks(iq):
            _library.check(
                _library.agc_execute(agc, chunk.ctypes.data, late[done:].ctypes.data, len(chunk)))
            done += len(chunk)
        _library.check(_library.agc_flush(agc, late[done:].ctypes.data))
    finally:
        _library.agc_destroy(agc)
    return late[delay:]
