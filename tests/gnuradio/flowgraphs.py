"""Small flowgraphs that the tests share."""

from pathlib import Path
from typing import Any, Sequence

import numpy as np
import pmt
from gnuradio import blocks, gr
from numpy.typing import NDArray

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
