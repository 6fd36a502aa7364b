"""Takes LeNet-5 to C, builds it for a Cortex-M4, and runs it in QEMU on 100 of MNIST's test digits.

It needs emx-onnx-cgen, and Debian's gcc-arm-none-eabi, libnewlib-arm-none-eabi and qemu-system-arm.

python examples/microcontroller/cortex_m4.py BUILD_FOLDER
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx

import lenet
from lenet.data.mnist import load_mnist_ink
from lenet.inference.runtime import NetworkSession

HERE = Path(__file__).resolve().parent
DIGITS = 100
# With -icount shift=0 an instruction takes a nanosecond, and the board's clock ticks at 25 MHz.
INSTRUCTIONS_PER_TICK = 40
GENERATE = "compile {0}.onnx {0}.c --model-name {0} --large-weight-threshold 0 --large-temp-threshold 0"
COMPILE = (
    "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -O2 -nostartfiles "
    "--specs=nano.specs -fdata-sections -Wl,--gc-sections -o lenet.elf first_half.c second_half.c"
)
EMULATE = "qemu-system-arm -M mps2-an386 -nographic -nic none -semihosting -icount shift=0 -kernel lenet.elf"


def build_and_run(folder: Path) -> dict[str, int]:
    def run(*command: str | Path) -> str:
        return subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True, timeout=120)

    network = lenet.export_onnx("lenet5", folder / "lenet.onnx", batch=1)
    # The generator gives every layer its own buffer, 65 KB in all. Two functions share the stack in turn.
    s2 = [node.output[0] for node in onnx.load(network).graph.node if node.op_type == "Tanh"][1]
    for half, (start, end) in {"first_half": ("ink", s2), "second_half": (s2, "scores")}.items():
        onnx.utils.extract_model(network, folder / f"{half}.onnx", [start], [end])
        run(Path(sys.executable).with_name("emx-onnx-cgen"), *GENERATE.format(half).split())
    run(*COMPILE.split(), HERE / "main.c", "-T", HERE / "board.ld", "-lm")
    ink = load_mnist_ink("test")[0][:DIGITS]
    ink.tofile(folder / "digits.bin")
    run(*EMULATE.split())

    labels, ticks, stack = np.fromfile(folder / "answers.bin", "<u4").reshape(DIGITS, 3).T
    session = NetworkSession(network.read_bytes())
    code, data, zeros = map(int, run("arm-none-eabi-size", "lenet.elf").splitlines()[1].split()[:3])
    return {
        "digits": DIGITS,
        "same_as_onnxruntime": int(np.sum(labels == [session(digit[None]).argmax() for digit in ink])),
        "flash_bytes": code + data,
        "ram_bytes": data + zeros + int(stack.max()),
        "instructions_per_digit": round(float(ticks.mean()) * INSTRUCTIONS_PER_TICK),
    }


if __name__ == "__main__":
    print(json.dumps(build_and_run(Path(sys.argv[1]))))
