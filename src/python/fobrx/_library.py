"""The C library's declarations. ctypes releases the GIL for each call."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

MIN_RATE_HZ, MAX_RATE_HZ = 8e3, 64e6
MIN_SYMBOL_US, MAX_SYMBOL_US = 1.0, 100e3
MAX_FRAME_BITS = 8192
MAX_MAKE_BYTES = 262144
ERROR_MEMORY = 3


class Config(ctypes.Structure):
    """fobrx_config."""

    _fields_ = [("struct_size", c_size_t), ("sample_rate_hz", c_double),
                ("center_freq_hz", c_double), ("input", c_int), ("modulation", c_int),
                ("coding", c_int), ("invert", c_bool), ("each_frame", c_bool), ("no_agc", c_bool),
                ("symbol_us", c_double), ("min_bits", c_size_t), ("min_confidence", c_double),
                ("report_interval_s", c_double), ("makes", c_void_p)]


class Frame(ctypes.Structure):
    """fobrx_frame."""

    _fields_ = [("record_index", c_uint64), ("bit_count", c_size_t),
                ("bits", POINTER(ctypes.c_uint8)), ("bit_times_s", POINTER(c_double))]


class Burst(ctypes.Structure):
    """fobrx_burst."""

    _fields_ = [("id", c_uint64), ("continued", c_bool), ("folded", c_bool), ("modulation", c_int),
                ("offset_hz", c_double), ("start_s", c_double), ("level_rate_hz", c_double),
                ("level_count", c_size_t), ("levels", POINTER(ctypes.c_float)),
                ("pulse_count", c_size_t), ("pulse_edges_s", POINTER(c_double)),
                ("frame_count", c_size_t), ("frames", POINTER(POINTER(Frame)))]


# For a record or a burst, by its address.
Callback = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)

_library = ctypes.CDLL(str(Path(__file__).with_name("libfobrx.so.0")))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = _library[f"fobrx_{name}"]
    function.restype, function.argtypes = result, arguments
    return function


version = _declare("version", c_char_p)
status_text = _declare("status_text", c_char_p, c_int)
modulation_name = _declare("modulation_name", c_char_p, c_int)
coding_name = _declare("coding_name", c_char_p, c_int)
record_json = _declare("record_json", c_size_t, c_void_p, c_char_p, c_size_t)
makes_create = _declare("makes_create", c_int, POINTER(c_void_p))
makes_add = _declare("makes_add", c_int, c_void_p, c_char_p, c_char_p, c_size_t)
makes_error = _declare("makes_error", c_char_p, c_void_p)
is_make_file_name = _declare("is_make_file_name", c_bool, c_char_p)
makes_destroy = _declare("makes_destroy", None, c_void_p)
receiver_create = _declare("receiver_create", c_int, POINTER(Config), Callback, c_void_p,
                           POINTER(c_void_p))
receiver_on_burst = _declare("receiver_on_burst", c_int, c_void_p, Callback, c_void_p)
receiver_push = _declare("receiver_push", c_int, c_void_p, c_void_p, c_size_t)
receiver_flush = _declare("receiver_flush", c_int, c_void_p)
receiver_destroy = _declare("receiver_destroy", None, c_void_p)
agc_create = _declare("agc_create", c_int, c_double, POINTER(c_void_p))
agc_delay_samples = _declare("agc_delay_samples", c_size_t, c_void_p)
agc_execute = _declare("agc_execute", c_int, c_void_p, c_void_p, c_void_p, c_size_t)
agc_flush = _declare("agc_flush", c_int, c_void_p, c_void_p)
agc_destroy = _declare("agc_destroy", None, c_void_p)


def check(status: int) -> None:
    if status != 0:
        raise (MemoryError if status == ERROR_MEMORY else ValueError)(status_text(status).decode())
