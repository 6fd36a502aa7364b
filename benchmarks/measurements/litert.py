"""The file of `lenet export digits-tiny -o FILE.tflite`, on LiteRT for Microcontrollers.

python -m benchmarks litert
"""

import bisect
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps
from tflite_micro.python.tflite_micro.runtime import Interpreter

import lenet
from benchmarks.common import save
from benchmarks.measurements.accuracy import images_in
from lenet.models.names import TINY_MODEL

LARGEST_ARENA, RUBBISH = 1 << 18, 10


def least_arena(content: bytes) -> int:
    """In bytes, on this 64-bit host. A 32-bit part needs a little less."""

    def fits(size: int) -> bool:
        try:
            Interpreter.from_bytes(content, arena_size=size)
        except RuntimeError:
            return False
        return True

    return bisect.bisect(range(LARGEST_ARENA), False, lo=16_384, key=fits)


def scores_of(interpreter: Interpreter, path: Path) -> np.typing.NDArray[np.int64]:
    picture = ImageOps.exif_transpose(Image.open(path)).convert("RGBA")
    grey = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("L")
    squashed = grey.resize(tuple(interpreter.get_input_details(0)["shape"][1:3]), Image.Resampling.BILINEAR)
    interpreter.set_input((np.array(squashed, int) - 128).astype(np.int8)[None, ..., None], 0)
    interpreter.invoke()
    return np.array(interpreter.get_output(0)[0], np.int64)


def main() -> None:
    with TemporaryDirectory() as folder:
        content = lenet.export_litert(TINY_MODEL, Path(folder, "tiny.tflite")).read_bytes()
    record = lenet.model_info(TINY_MODEL).as_a(lenet.ModelRecord)
    interpreter, real = Interpreter.from_bytes(content), images_in("real-digits")
    digits, others = (
        np.stack([scores_of(interpreter, path) for path in paths])
        for paths in (real, images_in("non-digits"))
    )
    accepted, others_accepted = (
        (scores.argmax(1) != RUBBISH) & (np.ptp(np.sort(scores)[:, -2:], 1) >= record.margin_in_int8_steps)
        for scores in (digits, others)
    )
    right = digits[:, :RUBBISH].argmax(1) == [int(path.parent.name) for path in real]
    figures = {
        "sha256": record.sha256,
        "bytes": len(content),
        "arena_bytes": least_arena(content),
        "images": len(real),
        "right": int(right.sum()),
        "right_and_above_rubbish": int((right & (digits.argmax(1) != RUBBISH)).sum()),
        "accepted": int(accepted.sum()),
        "accepted_wrong": int((accepted & ~right).sum()),
        "non_digits_rejected": round(float(1 - others_accepted.mean()), 4),
    }
    save("litert", figures)


if __name__ == "__main__":
    main()
