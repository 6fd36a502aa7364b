"""Builds digits-tiny in int8 and LeNet-5 in float for a Cortex-M4, and runs each in QEMU on 100 images.

docs/guides/deployment.md says what it needs.

python examples/microcontroller/cortex_m4.py BUILD_FOLDER
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
from litert_to_c import header_of
from PIL import Image
from tflite_micro.python.tflite_micro.runtime import Interpreter

import lenet
from lenet.data.mnist import load_mnist_ink
from lenet.inference.runtime import NetworkSession

HERE = Path(__file__).resolve().parent
IMAGES, FRAME = 100, (160, 120)
RUBBISH, AMBIGUOUS = 10, 11
# With -icount shift=0 an instruction takes a nanosecond, and the board's clock ticks at 25 MHz.
INSTRUCTIONS_PER_TICK = 40
GENERATE = "compile {0}.onnx {0}.c --model-name {0} --large-weight-threshold 0 --large-temp-threshold 0"
COMPILE = (
    "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -O2 -nostartfiles "
    "--specs=nano.specs -fdata-sections -Wl,--gc-sections -I. -o lenet.elf"
)
EMULATE = "qemu-system-arm -M mps2-an386 -nographic -nic none -semihosting -icount shift=0 -kernel lenet.elf"


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True, timeout=120)


def on_the_board(
    folder: Path, sources: list[Path], inputs: np.ndarray, expected: list[int]
) -> dict[str, int]:
    run(folder, *COMPILE.split(), *sources, HERE / "board.c", "-T", HERE / "board.ld", "-lm")
    inputs.tofile(folder / "inputs.bin")
    run(folder, *EMULATE.split())
    answers, ticks, stack = np.fromfile(folder / "answers.bin", "<u4").reshape(IMAGES, 3).T
    code, data, zeros = map(int, run(folder, "arm-none-eabi-size", "lenet.elf").splitlines()[1].split()[:3])
    return {
        "images": IMAGES,
        "same_as_its_runtime": int(np.sum(answers == expected)),
        "accepted": int(np.sum(answers < RUBBISH)),
        "flash_bytes": code + data,
        "ram_bytes": data + zeros + int(stack.max()),
        "instructions": round(float(ticks.mean()) * INSTRUCTIONS_PER_TICK),
    }


def camera_frames(ink: np.ndarray) -> np.ndarray:
    """The digits on unevenly lit paper, with a sensor's noise. Every tenth frame is empty."""
    chance, frames = np.random.default_rng(0), np.zeros((len(ink), *FRAME[::-1]))
    for number, (frame, digit) in enumerate(zip(frames, ink, strict=True)):
        side = chance.integers(60, 110)
        top, left = chance.integers(0, np.subtract(frame.shape, side))
        if number % 10:
            frame[top : top + side, left : left + side] = Image.fromarray(digit[0]).resize((side, side))
    pixels = (1 - 0.7 * frames) * np.linspace(200, 150, FRAME[0]) + chance.normal(0, 3, frames.shape)
    return pixels.clip(0, 255).astype(np.uint8)


def digits_tiny(folder: Path, ink: np.ndarray, model: str = "digits-tiny") -> dict[str, int]:
    file, record = lenet.export_litert(model, folder / "model.tflite"), lenet.model_info(model)
    (folder / "weights.h").write_text(header_of(file, record.margin_in_int8_steps))
    interpreter, frames = Interpreter.from_file(str(file)), camera_frames(ink)

    def verdict(frame: np.ndarray) -> int:
        squashed = Image.fromarray(frame).resize(record.input_shape[1:], Image.Resampling.BILINEAR)
        interpreter.set_input((np.int16(squashed) - 128).astype(np.int8)[None, ..., None], 0)
        interpreter.invoke()
        scores = interpreter.get_output(0)[0].astype(int)
        is_sure = np.diff(np.sort(scores)[-2:])[0] >= record.margin_in_int8_steps
        return scores.argmax() if is_sure or scores.argmax() == RUBBISH else AMBIGUOUS

    return on_the_board(folder, [HERE / "digits_tiny.c"], frames, list(map(verdict, frames)))


def lenet5(folder: Path, ink: np.ndarray) -> dict[str, int]:
    network = lenet.export_onnx("lenet5", folder / "lenet.onnx", batch=1)
    # The generator gives every layer its own buffer, 65 KB in all. Two functions share the stack in turn.
    s2 = [node.output[0] for node in onnx.load(network).graph.node if node.op_type == "Tanh"][1]
    halves = {"first_half": ("ink", s2), "second_half": (s2, "scores")}
    for half, (start, end) in halves.items():
        onnx.utils.extract_model(network, folder / f"{half}.onnx", [start], [end])
        run(folder, Path(sys.executable).with_name("emx-onnx-cgen"), *GENERATE.format(half).split())
    session, sources = NetworkSession(network.read_bytes()), [Path(f"{half}.c") for half in halves]
    return on_the_board(
        folder, [*sources, HERE / "lenet5.c"], ink, [session(each[None]).argmax() for each in ink]
    )


if __name__ == "__main__":
    build, digits = Path(sys.argv[1]), load_mnist_ink("test")[0][:IMAGES]
    print(
        json.dumps(
            {"digits-tiny": digits_tiny(build / "tiny", digits), "lenet5": lenet5(build / "lenet5", digits)}
        )
    )
