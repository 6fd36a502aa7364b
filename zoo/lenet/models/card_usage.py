"""The part of a card that shows how to run its model without this library.

No text of the record goes into the code, which reads the labels and the threshold from config.json.
"""

from functools import singledispatch

from lenet.models.folder import ONE_FILE
from lenet.models.record import ModelRecord, ReaderRecord, Record

IMPORTS = """import json

import numpy as np
import onnxruntime
from PIL import Image, {}

with open("config.json", "rb") as file:
    config = json.load(file)"""

RGBA = 'np.asarray(ImageOps.exif_transpose(Image.open("digit.png")).convert("RGBA"))'

CHARACTER = f"""{IMPORTS.format("ImageOps")}
image = {RGBA}
ink, *objections = onnxruntime.InferenceSession("frontend.onnx").run(None, {{"image": image}})
scores = onnxruntime.InferenceSession("model.onnx").run(["scores"], {{"ink": ink}})[0][0]

second, best = np.argsort(scores)[-2:]
labels, threshold = config["labels"], config["calibration"]["default_margin"] or 0
margin = scores[best] - scores[second]
is_accepted = not np.any(objections) and best < len(labels) and margin >= threshold
print(labels[best] if is_accepted else "rejected", f"(margin {{margin:.2f}})")"""

NUMBER = f"""import numpy as np
import onnxruntime
from PIL import Image, ImageOps

image = {RGBA}
session = onnxruntime.InferenceSession("{ONE_FILE}")
text, confidence, reject = session.run(["text", "confidence", "reject"], {{"image": image}})
print("rejected" if reject[0] else "".join(map(chr, text)), f"(confidence {{confidence[0]:.1%}})")"""

SEGMENT = f"""{IMPORTS.format("ImageFilter, ImageOps")}
photo = ImageOps.exif_transpose(Image.open("digit.png")).convert("RGBA")
grey = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo).convert("L")
grey = ImageOps.contain(grey, (128, 128))
dark = 1 - np.asarray(grey, np.float32) / np.asarray(grey.filter(ImageFilter.MaxFilter(21))).clip(1)
marks = Image.fromarray(np.uint8(255 * (2.5 * dark / max(dark.max(), 0.2) - 1.25).clip(0, 1)))
marks = marks.filter(ImageFilter.MaxFilter(3))
character = ImageOps.contain(marks.crop(marks.getbbox()), (26, 22))
frame = Image.new("L", (28, 28))
frame.paste(character, ((28 - character.width) // 2, (28 - character.height) // 2))
ink = np.asarray(frame, np.float32)[None, None] / 255
scores = onnxruntime.InferenceSession("model.onnx").run(["scores"], {{"ink": ink}})[0][0]

labels, best = config["labels"], scores.argmax()
print(labels[best] if best < len(labels) else "rejected")"""

IMAGE_CONTRACT = "`image` is uint8 `[H, W, 4]`: upright RGBA of any size. Scale 16-bit pixels to 8 first."


def _section(purpose: str, code: str, contract: str) -> str:
    return f"""## Run it

```sh
pip install onnxruntime numpy pillow
```

In this folder, the code below {purpose}.

```python
{code}
```

{contract}

"""


@singledispatch
def usage(record: Record) -> str:
    return ""


@usage.register
def _of_characters(record: ModelRecord) -> str:
    threshold = record.calibration.default_margin or 0
    return _section(
        "prints what `digit.png` shows, or `rejected`",
        CHARACTER,
        f"{IMAGE_CONTRACT}\nThe threshold is a margin of {threshold} between the "
        f"two best scores.\nA pulled or published folder also has `{ONE_FILE}`, which takes `image` and does "
        "all these steps.",
    )


@usage.register
def _of_lines(record: ReaderRecord) -> str:
    threshold = record.calibration.default_margin or 0
    if record.method == "segment":
        return _section(
            "prints the best guess at one dark character in `digit.png`",
            SEGMENT,
            "The network scores one piece of a line. Only `lenet read` cuts whole lines and applies the "
            f"threshold, which is log-odds of {threshold}.",
        )
    return _section(
        f"prints the one number in the crop `digit.png`, or `rejected`.\nIt needs `{ONE_FILE}`, which "
        "`lenet pull` and `lenet publish` add to a folder that lacks it",
        NUMBER,
        f"{IMAGE_CONTRACT}\nThe threshold is built in, as log-odds of {threshold}.",
    )
