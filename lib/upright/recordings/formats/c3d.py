"""C3D, the binary format that most laboratories' systems can write.

The `c3d` package reads the parameters. The frames are counted here, since a header's numbers stop
at 65,535.
"""

import io
import warnings

import c3d
import numpy as np
from c3d.c3d import DEC_to_IEEE_BYTES

from upright.recordings import units
from upright.recordings.export import Export, check_size, mark_gaps, unique_names
from upright.recordings.timing import agreed_rate


def recognizes(data: bytes) -> bool:
    """The first byte is the block of the parameters, nearly always 2, and the second is 80."""
    return len(data) >= 24 and 0 < data[0] < 32 and data[1] == 80 and b"\0" in data[:512]


class _Reader(c3d.Reader):  # type: ignore[misc]
    def _check_metadata(self) -> None:
        """Check only what the markers depend on. The package's own check is stricter."""
        header, analog = self.header, self.get("ANALOG:USED")
        stated = header.point_count, header.scale_factor, header.frame_rate
        if not np.allclose(stated, (self.point_used, self.point_scale, self.point_rate)) or (
            analog and header.analog_count != int(analog.uint16_value) * header.analog_per_frame
        ):
            raise ValueError

    def texts(self, name: str) -> list[str]:
        if (found := self.get(f"POINT:{name}")) is None or not found.bytes:
            return []
        texts = found.string_array.ravel() if found.dimensions else [found.string_value]
        return [str(text).strip("\0 ") for text in texts]

    def count(self, name: str) -> int:
        """A number of frames, in one word, two words or a float. Zero if there is none."""
        if (found := self.get(name)) is None:
            return 0
        if found.bytes_per_element == 4:
            return int(found.float_value)
        words = found.uint16_array if found.dimensions else [found.uint16_value]
        return sum(int(word) << 16 * i for i, word in enumerate(words[:2]))


def read(data: bytes, rate: float | None) -> Export:
    try:
        with warnings.catch_warnings(action="ignore"):
            reader = _Reader(io.BytesIO(data))
        header, stated = reader.header, float(f"{reader.point_rate:.7g}")
        first = reader.count("TRIAL:ACTUAL_START_FIELD") or header.first_frame
        counts = [
            reader.count("TRIAL:ACTUAL_END_FIELD") - first + 1,
            reader.count("POINT:LONG_FRAMES"),
            header.last_frame - header.first_frame + 1,
            reader.count("POINT:FRAMES"),
        ]
        labels = [label for n in ("", *range(2, 258)) for label in reader.texts(f"LABELS{n}")]
        unit, maker = units.unit("".join(reader.texts("UNITS")[:1])), reader.proc_type
    except Exception:
        raise ValueError("the C3D file is damaged or cut short in its header") from None
    count, scale = header.point_count, float(header.scale_factor)
    if not count or max(counts) < 1:
        raise ValueError("this C3D file has no markers. Export it again with them")

    word = np.dtype((">" if maker == "MIPS" else "<") + ("f4" if scale < 0 else "i2"))
    size = (4 * count + header.analog_count) * word.itemsize
    body = data[512 * (header.data_block - 1) :]
    frames, message = _frames(counts, body, size, count_overflowed=header.last_frame == 65535)
    check_size(frames, count)
    body = body[: frames * size]
    words = DEC_to_IEEE_BYTES(body) if maker == "DEC" and scale < 0 else np.frombuffer(body, word)
    with np.errstate(invalid="ignore"):
        words = words.reshape(frames, -1)[:, : 4 * count].reshape(frames, count, 4).astype(float)
        points = np.where(words[..., 3:] > -1, words[..., :3] * (scale if scale > 0 else 1), np.nan)

    rate = agreed_rate(stated if 0 < stated < np.inf else None, rate)
    names = unique_names((labels + [""] * count)[:count])
    return Export(
        format="C3D",
        tracks={name: mark_gaps(points[:, i]) for i, name in enumerate(names)},
        rate=rate,
        start=max(first - 1, 0) / rate if rate else 0.0,
        unit=unit or None,
        warnings=message,
    )


def _frames(
    counts: list[int], body: bytes, size: int, count_overflowed: bool
) -> tuple[int, tuple[str, ...]]:
    """The first of the counts that fits the data, and any warning. Zeros at the end are padding."""
    held, filled = len(body) // size, -(-len(body.rstrip(b"\0")) // size)
    if fitting := [n for n in counts if max(filled, 1) <= n <= held]:
        return fitting[0], ()
    if (declared := max(counts)) > held:
        raise ValueError(f"the C3D file is cut short at frame {held + 1} of {declared}")
    if len(body) - declared * size < 512:
        return declared, ()
    if count_overflowed or declared == 65535:
        return min(filled, held), ("The header's count stops at 65,535. All the data was read.",)
    return declared, (f"The header promises {declared} frames, and data beyond them was not read.",)
