"""What `--int8` costs in errors, and whether the float model's reject thresholds still hold.

python -m benchmarks.measurements.int8
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import lenet
from benchmarks.common import data_path, save
from lenet.data.folders import images_under
from lenet.models.model import ModelName

LIMIT = 0.01


def figures(model: ModelName, data: str | Path, size: int) -> dict[str, Any]:
    by_default, limited = lenet.evaluate(model, data), lenet.evaluate(model, data, max_error=LIMIT)
    others = list(lenet.Classifier(model).classify_many(images_under(str(data_path("non-digits")), print)))
    return {
        "bytes": size,
        "images": by_default.images,
        "wrong": by_default.wrong,
        "default": [by_default.accepted, by_default.wrong_accepted],
        "limited": [limited.accepted, limited.wrong_accepted],
        "non_digits_rejected": round(sum(each.reject is not None for each in others) / len(others), 4),
    }


def main() -> None:
    results = {}
    with TemporaryDirectory() as folder:
        for name, data in (("lenet5", "mnist"), ("digits", data_path("real-digits"))):
            for form in ("float", "int8"):
                file = lenet.export_onnx(name, Path(folder, f"{form}.onnx"), int8=form == "int8")
                results[f"{name} on {Path(data).name}, {form}"] = figures(file, data, file.stat().st_size)
    save("int8", {"limit": LIMIT, "models": results})


if __name__ == "__main__":
    main()
