"""What a line is written or shown on, and how a scanner or a camera sees that."""

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.training.strings import forms
from lenet.training.strings.writing import Medium
from lenet.training.synthetic import clutter, pens
from lenet.training.synthetic.chance import Chance, Plane
from lenet.training.synthetic.scenes import saved

Grey = NDArray[np.uint8]
OUT_OF_FOCUS_SHARE = 0.06


def photographed(ink: Plane, fields: Plane, size: float, chance: Chance) -> Grey:
    shape, is_cheque = ink.shape, chance.happens(0.58)
    contrast = chance.uniform(0.35, 0.97) if chance.happens(0.85) else chance.uniform(0.12, 0.4)
    pressure = 1 + chance.uniform(0, 0.28) * chance.waves(shape, size * chance.uniform(0.15, 0.8))
    if chance.happens(0.3):
        pressure += chance.uniform(0.05, 0.25) * chance.noise(shape)
    marks = ink * pressure.clip(0.25, 1.2)
    if chance.happens(0.4):  # A scanner's optics spread the pen's line more than the fine print under it.
        marks = pens.blur(marks, size * chance.uniform(0.015, 0.035)) * chance.uniform(1, 1.4)
    if chance.happens(0.15):
        marks = np.maximum(marks, clutter.dust(shape, size * 0.6, chance) * chance.uniform(0.2, 0.7))
    brightness = (1 - contrast * marks.clip(0, 1)) * (1 - min(contrast * 1.1, 0.9) * fields.clip(0, 1))
    if ink.any():  # The rest must not drown a thin, pale pen.
        contrast *= min(1.25 * float(np.vdot(marks, ink) / ink.sum()), 1)
    if is_cheque:
        brightness *= 1 - contrast * chance.uniform(0.1, 0.55) * forms.security_print(shape, size, chance)
    elif chance.happens(0.45):
        brightness *= 1 - contrast * chance.uniform(0.1, 0.8) * clutter.rules(shape, size * 1.5, chance).clip(
            0, 1
        )
    if chance.happens(0.12):  # A tinted band, a fold or a strip of foil.
        band = (chance.waves((1, shape[1]), size * chance.uniform(0.4, 3)) * chance.log_uniform(0.5, 8)).clip(
            0, 1
        )
        brightness *= 1 - chance.uniform(0.1, 0.45) * band
    if not is_cheque and chance.happens(0.08):  # Chalk on a board.
        brightness = 1.1 - brightness
    brightness *= chance.uniform(0.5, 1.05)
    # A crop shows too little of a page for the light to change much.
    brightness *= clutter.lighting(shape, contrast, chance) ** min(max(shape) / size / 14, 1)
    if chance.happens(0.7):
        most_blur = 0.1 if chance.happens(OUT_OF_FOCUS_SHARE) else 0.035
        brightness = pens.blur(brightness, max(0.4, size * chance.log_uniform(0.01, most_blur)))
    grain = contrast * chance.log_uniform(0.004, 0.06)
    brightness += grain * chance.noise(shape)
    if chance.happens(0.3):
        brightness += grain * 0.7 * chance.waves(shape, chance.log_uniform(1.5, 10))
    return saved(brightness, chance.happens(0.35), chance)


def _on_paper(ink: Plane, fields: Plane, size: float, chance: Chance) -> Grey:
    if chance.happens(0.78):
        return photographed(ink, fields, size, chance)
    marks = np.maximum(ink, fields)
    if chance.happens(0.25):  # A black-and-white scan, with what is left of the background.
        marks += chance.uniform(0, 0.4) * forms.security_print(ink.shape, size, chance)
        marks = (marks + chance.uniform(0, 0.12) * chance.noise(ink.shape) > chance.uniform(0.3, 0.5)).astype(
            np.float32
        )
    return saved(marks if chance.happens(0.4) else 1 - marks, chance.happens(0.15), chance)


def _beyond(ink: Plane, chance: Chance) -> Plane:
    """1 past a straight edge on one side, which stays clear of the writing."""
    return clutter.beyond_edge(ink.shape, pens.ink_box(ink), chance) if ink.any() else ink


def _in_a_register(ink: Plane, fields: Plane, size: float, chance: Chance) -> Grey:
    """Old paper: stained, ruled into columns by hand, and with the other side's writing showing through."""
    shape, contrast = ink.shape, chance.uniform(0.25, 0.9)
    marks = ink * (1 + chance.uniform(0, 0.25) * chance.waves(shape, size * 0.6)).clip(0.4, 1.2)
    if chance.happens(0.4):
        through = np.roll(ink[:, ::-1], (chance.randrange(shape[0]), chance.randrange(shape[1])), (0, 1))
        marks = np.maximum(marks, pens.blur(through, size * 0.05) * chance.uniform(0.1, 0.35))
    if chance.happens(0.35):
        down, across = clutter.axes(shape)
        columns = across + chance.gauss(0, 0.03) * down + chance.uniform(0, 500)
        ruled = clutter.parallels(columns, size * chance.uniform(1.5, 5), size * chance.uniform(0.02, 0.06))
        fields = np.maximum(fields, ruled * chance.uniform(0.15, 0.6))
    if chance.happens(0.3):
        marks = np.maximum(marks, clutter.dust(shape, size * 0.6, chance) * chance.uniform(0.2, 0.7))
    brightness = (1 - contrast * marks.clip(0, 1)) * (1 - contrast * fields.clip(0, 1))
    brightness *= 1 + chance.uniform(0, 0.05) * chance.waves(shape, size * chance.uniform(0.2, 1.5))
    if chance.happens(0.25):
        brightness *= 1 - chance.uniform(0.3, 0.95) * _beyond(ink, chance)
    brightness = pens.blur(
        brightness * chance.uniform(0.5, 1.05), max(0.4, size * chance.log_uniform(0.01, 0.04))
    )
    return saved(
        brightness + chance.log_uniform(0.003, 0.02) * chance.noise(shape), chance.happens(0.6), chance
    )


def _behind_glass(brightness: Plane, ink: Plane, contrast: float, size: float, chance: Chance) -> Grey:
    """A bezel, reflections, dirt and a shaky camera."""
    shape = ink.shape
    for _ in range(chance.choice((0, 1, 1, 2, 3))):
        brightness += (chance.uniform(0, 0.9) ** 2 - brightness) * _beyond(ink, chance)
    brightness *= clutter.lighting(shape, contrast, chance)
    if chance.happens(0.5):
        glare = chance.waves(shape, size * chance.uniform(1, 5)) * chance.log_uniform(
            0.3, 4
        ) - chance.uniform(0, 1)
        brightness += (1 - brightness) * glare.clip(0, 1) * chance.uniform(0.1, 0.6)
    if chance.happens(0.3):
        brightness += contrast * chance.uniform(-0.4, 0.6) * clutter.dust(shape, size * 0.6, chance)
    if chance.happens(0.5):
        brightness += (
            contrast * chance.uniform(0.02, 0.12) * chance.waves(shape, size * chance.log_uniform(0.08, 0.6))
        )
    brightness += contrast * chance.log_uniform(0.01, 0.2) * chance.noise(shape)
    across, down = (max(0.4, size * chance.log_uniform(0.015, most)) for most in (0.085, 0.055))
    return saved(
        np.asarray(cv2.GaussianBlur(brightness, (0, 0), across, sigmaY=down)), chance.happens(0.5), chance
    )


def _on_liquid_crystal(ink: Plane, fields: Plane, size: float, chance: Chance) -> Grey:
    contrast, ground = chance.log_uniform(0.07, 0.95), chance.uniform(0.25, 0.95)
    marks = ink * (1 + chance.uniform(0, 0.3) * chance.waves(ink.shape, size * chance.uniform(0.5, 3))).clip(
        0.35, 1.2
    )
    if chance.happens(0.3):  # The segments cast a shadow on the reflector behind them.
        cast = np.roll(marks, [round(size * chance.uniform(-0.08, 0.08)) for _ in range(2)], (0, 1))
        marks = np.maximum(marks, pens.blur(cast, size * 0.03) * chance.uniform(0.15, 0.5))
    return _behind_glass(ground * (1 - contrast * marks.clip(0, 1)), ink, ground * contrast, size, chance)


def _lit(ink: Plane, fields: Plane, size: float, chance: Chance) -> Grey:
    """Light on dark: diodes, which glow and overexpose, or white paint among a circuit board's tracks."""
    ground = chance.uniform(0, 0.45)
    contrast, marks = (1 - ground) * chance.uniform(0.25, 1), ink
    if chance.happens(0.5):
        glow = pens.blur(ink * ink, size * chance.uniform(0.04, 0.2))
        marks = (ink * chance.uniform(0.8, 1.5) + glow * chance.uniform(0.3, 1.1)).clip(0, 1)
    elif chance.happens(0.5):
        tracks = clutter.rules(ink.shape, size * 2.5, chance).clip(0, 1) * chance.uniform(-0.3, 0.35)
        marks = ink + (1 - ink) * (tracks + 0.5 * fields)
    return _behind_glass(ground + contrast * marks, ink, contrast * 0.6, size, chance)


def pictured(medium: Medium, ink: Plane, fields: Plane, size: float, chance: Chance) -> Grey:
    """`fields` are the printed rules and boxes, and `size` is a digit's height."""
    looks = {"paper": _on_paper, "register": _in_a_register, "glass": _on_liquid_crystal, "lamps": _lit}
    return looks[medium](ink, fields, size, chance)
