"""Turns arrays of IQ into what the C library reads."""

from typing import Any, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

Samples = NDArray[np.complex64]
# Bounds the memory of a conversion, and lets Ctrl-C through between calls.
CHUNK_SAMPLES = 1 << 18


def as_iq(samples: ArrayLike) -> NDArray[Any]:
    """A view with one row, or one complex number, for each sample."""
    array = np.asarray(samples)
    kind = array.dtype.kind
    if (kind == "c" and array.ndim == 1) or (kind in "iuf" and array.shape[1:] == (2,)):
        return array
    if array.shape == (0,):
        return np.empty(0, np.complex64)
    if kind not in "ciuf":
        raise TypeError(f"samples must be an array of numbers, not of {array.dtype}; "
                        "read a file with numpy.fromfile")
    if array.ndim != 1:
        raise ValueError("samples must be one row of complex numbers, or two columns of I and Q, "
                         f"not {array.dtype} of shape {array.shape}")
    if kind == "f":
        raise TypeError(f"samples must be IQ, not real {array.dtype}; "
                        "if I and Q alternate, pass samples.reshape(-1, 2)")
    if len(array) % 2:
        raise ValueError(f"integer samples alternate I and Q, so {len(array)} is one too many")
    return array.reshape(-1, 2)


def _to_complex(pairs: NDArray[Any]) -> Samples:
    values = pairs.astype(np.float32, order="C")
    if pairs.dtype.kind == "u":
        middle = np.float32(np.iinfo(pairs.dtype).max / 2)
        values = (values - middle) / middle
    elif pairs.dtype.kind == "i":
        values /= np.float32(-np.iinfo(pairs.dtype).min)
    return values.view(np.complex64)[:, 0]


def chunks(iq: NDArray[Any]) -> Iterator[Samples]:
    """Contiguous complex64, which is a view of `iq` if that is already so."""
    for start in range(0, len(iq), CHUNK_SAMPLES):
        part = iq[start:start + CHUNK_SAMPLES]
        yield np.require(part if part.ndim == 1 else _to_complex(part), np.complex64, ["C", "A"])
