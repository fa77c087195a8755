"""Small flowgraphs that the tests share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

import numpy as np
import pmt
from gnuradio import blocks, gr
from gnuradio.fobrx import demodulator
from numpy.typing import NDArray

from fobrx import Burst
from programs import Record

Samples = NDArray[np.complex64]
RATE = 250e3


def load(path: Path) -> Samples:
    if path.suffix == ".cu8":
        values = (np.fromfile(path, np.uint8).astype(np.float32) - 127.5) / 127.5
        return values.astype(np.float32).view(np.complex64)
    return np.fromfile(path, np.complex64)


def tag(offset: int, key: str, value: Any) -> Any:
    as_pmt = value if isinstance(value, pmt.pmt_base) else pmt.to_pmt(value)
    return gr.tag_utils.python_to_tag((offset, pmt.intern(key), as_pmt, pmt.PMT_F))


def add_store(flowgraph: gr.top_block, decoder: Any) -> Any:
    store = blocks.message_debug()
    flowgraph.msg_connect(decoder, "frames", store, "store")
    return store


def records_in(store: Any) -> list[Record]:
    return [pmt.to_python(pmt.car(store.get_message(i))) for i in range(store.num_messages())]


def run_decoder(decoder: Any, samples: Samples, tags: Sequence[Any] = (),
                chunk: int = 1 << 20) -> list[Record]:
    flowgraph = gr.top_block()
    flowgraph.connect(blocks.vector_source_c(samples, tags=list(tags)), decoder)
    store = add_store(flowgraph, decoder)
    flowgraph.run(chunk)
    return records_in(store)


@dataclass
class Demodulated:
    """All that came out of a demodulator. Tags are (offset, value), by their keys."""

    levels: NDArray[np.float32]
    clock: NDArray[np.float32]
    bits: NDArray[np.uint8]
    level_tags: dict[str, list[tuple[int, Any]]]
    bit_tags: dict[str, list[tuple[int, Any]]]


def tags_in(sink: Any) -> dict[str, list[tuple[int, Any]]]:
    tags: dict[str, list[tuple[int, Any]]] = {}
    for each in sink.tags():
        tags.setdefault(str(each.key), []).append((each.offset, pmt.to_python(each.value)))
    return tags


def run_demodulator(samples: Samples, rate: float = RATE, chunk: int = 1 << 20,
                    **settings: Any) -> Demodulated:
    flowgraph = gr.top_block()
    block = demodulator(rate, **settings)
    sinks = [blocks.vector_sink_f(), blocks.vector_sink_f(), blocks.vector_sink_b()]
    flowgraph.connect(blocks.vector_source_c(samples), block)
    for port, sink in enumerate(sinks):
        flowgraph.connect((block, port), sink)
    flowgraph.run(chunk)
    return Demodulated(np.array(sinks[0].data(), np.float32), np.array(sinks[1].data(), np.float32),
                       np.array(sinks[2].data(), np.uint8), tags_in(sinks[0]), tags_in(sinks[2]))


def assert_same_bursts(given: Demodulated, bursts: list[Burst]) -> None:
    """Sorts the block's output into bursts by its tags, and compares each with the function's."""
    bit_tags = np.array(given.level_tags.get("bit", []), int).reshape(-1, 2)
    np.testing.assert_array_equal(np.flatnonzero(given.clock), bit_tags[:, 0])
    np.testing.assert_array_equal(given.bits, bit_tags[:, 1])
    firsts = sorted(given.level_tags.get("burst", []), key=lambda tag: float(tag[1]["start_s"]))
    covered = 0
    for first, burst in zip(firsts, bursts, strict=True):
        parts = [first] + [tag for tag in given.level_tags.get("continued", [])
                           if tag[1]["id"] == first[1]["id"]]
        places = np.concatenate([start + np.arange(part["length"]) for start, part in parts])
        covered += len(places)
        assert first[1]["start_s"] == burst.start_s
        np.testing.assert_array_equal(given.levels[places], burst.levels)
        np.testing.assert_array_equal(bit_tags[np.isin(bit_tags[:, 0], places), 1], burst.bits)
        ticks = np.flatnonzero(given.clock[places])
        np.testing.assert_allclose(ticks, (burst.symbol_times - burst.start_s) * burst.level_rate,
                                   rtol=0, atol=1)
    assert covered == len(given.levels)
