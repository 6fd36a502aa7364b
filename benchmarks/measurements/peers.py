"""The models that we compare with, each given the usual help: a threshold by Otsu's method and a crop."""

import re
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from benchmarks.common import data_path
from lenet.inference.runtime import open_session


def light_on_dark(path: Path) -> Image.Image:
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGBA")
    # The darkest channel, in which red and blue ink stand out from grey rules.
    pixels = np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)).min(2)
    grey = Image.fromarray(pixels)
    is_light = cv2.threshold(pixels, 0, 1, cv2.THRESH_OTSU)[1]
    return ImageOps.invert(grey) if 2 * is_light.sum() > is_light.size else grey


def otsu_crop(grey: Image.Image) -> tuple[Image.Image, tuple[int, int, int, int]]:
    """The thresholded image and its box, without uneven light, small blots and those near the edge."""
    pixels = np.asarray(ImageOps.contain(grey, (256, 256), Image.Resampling.LANCZOS))
    strokes = cv2.morphologyEx(pixels, cv2.MORPH_TOPHAT, np.ones((101, 101)))
    level = max(cv2.threshold(strokes, 0, 255, cv2.THRESH_OTSU)[0], 0.5 * strokes.max())
    ink = cv2.threshold(strokes, level, 255, cv2.THRESH_BINARY)[1]
    _, blots, statistics, centres = cv2.connectedComponentsWithStats(ink)
    off_centre = np.abs(centres / pixels.shape[::-1] - 0.5).max(1)
    weights = np.nan_to_num(statistics[:, cv2.CC_STAT_AREA] * np.exp(-((off_centre / 0.25) ** 2)))
    kept = Image.fromarray(np.where((weights >= 0.15 * weights[1:].max(initial=0))[blots], ink, 0))
    kept = kept.resize(grey.size, Image.Resampling.BILINEAR)
    return kept, kept.getbbox() or (0, 0, *grey.size)


class Mnist8:
    """The ONNX Model Zoo's MNIST model."""

    def __init__(self) -> None:
        self.path = data_path("peers/mnist-8.onnx")
        self._session = open_session(self.path.read_bytes())

    def _read(self, image: Image.Image) -> str:
        ink = np.asarray(image, np.float32)[None, None] / 255
        return str(self._session.run(None, {"Input3": ink})[0].argmax())

    def resized(self, path: Path) -> str:
        return self._read(light_on_dark(path).resize((28, 28), Image.Resampling.LANCZOS))

    def cropped(self, path: Path) -> str:
        ink, box = otsu_crop(light_on_dark(path))
        digit = ink.crop(box)
        size = [max(1, round(side * 20 / max(digit.size))) for side in digit.size]
        digit = ImageOps.autocontrast(digit.resize(size, Image.Resampling.LANCZOS))
        moments = cv2.moments(np.asarray(digit))
        x, y = (round(14 - moments[axis] / (moments["m00"] or 1)) for axis in ("m10", "m01"))
        framed = Image.new("L", (28, 28))
        framed.paste(digit, (x, y))
        return self._read(framed)


class PPOCRv6:
    """The recogniser in the rapidocr wheel."""

    def __init__(self) -> None:
        self.path = Path(str(distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")))
        self._session = open_session(self.path.read_bytes())
        alphabet = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._said = ["", *alphabet, " "]
        self._digit_columns = [
            1 + alphabet.index(digit) for digit in "0123456789"
        ]  # Column 0 is CTC's blank.

    def _chances(self, image: Image.Image) -> NDArray[np.float32]:
        width = min(max(round(48 * image.width / image.height), 8), 96)
        line = np.zeros((1, 3, 48, 96), np.float32)
        line[..., :width] = np.asarray(image.resize((width, 48), Image.Resampling.LANCZOS)) / 127.5 - 1
        return np.asarray(self._session.run(None, {"x": line})[0][0])

    def cropped(self, path: Path) -> str:
        grey = light_on_dark(path)
        _, (left, top, right, bottom) = otsu_crop(grey)
        margin = round(0.2 * max(right - left, bottom - top))
        padded = ImageOps.expand(grey, margin, int(np.median(np.asarray(grey))))
        digit = ImageOps.invert(padded.crop((left, top, right + 2 * margin, bottom + 2 * margin)))
        return str(self._chances(ImageOps.autocontrast(digit))[:, self._digit_columns].max(0).argmax())

    def number(self, image: Image.Image) -> str:
        """The digits that it reads in a cropped line, at that line's own width."""
        width = max(round(48 * image.width / image.height), 16)
        pixels = np.asarray(image.convert("RGB").resize((width, 48), Image.Resampling.BILINEAR), np.float32)
        columns = self._session.run(None, {"x": pixels.transpose(2, 0, 1)[None] / 127.5 - 1})[0][0].argmax(1)
        return only_digits("".join(self._said[column] for column, _ in groupby(columns)))


def only_digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)
