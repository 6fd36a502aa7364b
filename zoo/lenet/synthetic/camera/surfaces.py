"""How ink and rules look on each medium, and through a lens."""

from dataclasses import dataclass

import cv2
import numpy as np

from lenet.synthetic.camera import flaws
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.lines.writing import Medium
from lenet.synthetic.planes import Grey, blur

SALT = 2.5  # in standard deviations; only noise beyond this becomes a grain of salt or pepper


@dataclass(frozen=True)
class Exposure:
    """One try at a picture of a sheet."""

    ink: Plane
    rules: Plane
    size: float  # a digit's height
    chance: Chance
    wear: float  # At 0 it is a good scan of a clean sheet, and at 1 anything may be wrong with it.
    out_of_focus: float  # the chance of that

    def of(self, medium: Medium) -> Grey:
        looks = {"paper": self._paper, "bitonal": self._bitonal, "screen": self._screen, "glass": self._glass}
        grey = (looks.get(medium, self._lamps)().clip(0, 1) * 255 + 0.5).astype(np.uint8)
        if self.chance.happens(0.2 if medium in ("screen", "bitonal") else 0.5):
            return flaws.as_jpeg(grey, self.chance.randint(45, 95))
        return grey

    def _goes_wrong(self, probability: float) -> bool:
        return self.chance.happens(probability * self.wear)

    def _waves(self, shortest: float, longest: float) -> Plane:
        """Smooth noise, whose length is given in digits' heights."""
        return self.chance.waves(self.ink.shape, self.size * self.chance.log_uniform(shortest, longest))

    def _noise(self) -> Plane:
        return self.chance.noise(self.ink.shape)

    def _dusty(self, marks: Plane, probability: float, faintest: float = 1) -> Plane:
        if not self._goes_wrong(probability):
            return marks
        # Beside a line, a speck of full size would be a point.
        size = self.size * (0.6 if marks.shape[1] > 2 * len(marks) else 1)
        dust = flaws.dust(marks.shape, size, self.chance)
        return np.maximum(marks, dust * self.chance.uniform(faintest, 1))

    def _pressed(self) -> Plane:
        """Uneven pressure, and the grain of a pencil."""
        pressure = 1 + self.chance.uniform(0, 0.28 * self.wear) * self._waves(0.15, 1.5)
        if self._goes_wrong(0.33):
            pressure += self.chance.uniform(0.05, 0.3) * self._noise()
        return self.ink * pressure.clip(0.25, 1.2)

    def _blurred(self, plane: Plane, probability: float) -> Plane:
        if self._goes_wrong(self.out_of_focus):
            return blur(plane, max(0.4, self.size * self.chance.uniform(0.03, 0.085)))
        if self.chance.happens(probability):
            return blur(plane, max(0.4, self.size * self.chance.log_uniform(0.005, 0.035)))
        return plane

    def _screen(self) -> Plane:
        """As a paint program or a PDF viewer shows it."""
        chance, marks = self.chance, self.ink
        if self._goes_wrong(0.25):  # No antialiasing.
            marks = (marks > chance.uniform(0.2, 0.4)).astype(np.float32)
        elif self._goes_wrong(0.25):
            marks = self._pressed()
        marks = self._blurred(self._dusty(np.maximum(marks, self.rules), 0.1), 0.2)
        marks = marks * (chance.log_uniform(0.12, 1) if self._goes_wrong(0.4) else 1)
        return marks if self._goes_wrong(0.4) else 1 - marks

    def _bitonal(self) -> Plane:
        """A threshold leaves strokes fat and ragged."""
        chance = self.chance
        marks = self._blurred(self._dusty(np.maximum(self.ink, self.rules), 0.35), 0.9)
        marks = marks + chance.uniform(0, 0.07) * self._waves(0.03, 0.08)
        level = chance.uniform(0.22, 0.5) * max(float((marks * self.ink).max()), 0.6)
        return np.asarray((marks > level) == self._goes_wrong(0.55), np.float32)

    def _paper(self) -> Plane:
        chance, shape, size = self.chance, self.ink.shape, self.size
        contrast = chance.uniform(0.65 - 0.35 * self.wear, 0.97)
        if self._goes_wrong(0.3):  # Faint, but what is tiny as well would be invisible.
            contrast = max(chance.log_uniform(0.1, 0.9), min(0.03 * max(shape) / size, 0.7))
        marks = self._pressed()
        if self._goes_wrong(0.15):  # A scanner's optics spread the pen's line more than the print under it.
            marks = blur(marks, max(0.3, size * chance.uniform(0.01, 0.03))) * chance.uniform(1, 1.4)
        marks = self._dusty(marks, 0.22, faintest=0.25)
        if self._goes_wrong(0.12):  # Writing on the back of the sheet shows through.
            back = np.roll(self.ink[:, ::-1], [chance.randrange(side) for side in shape], (0, 1))
            marks = np.maximum(marks, blur(back, 1 + size / 50) * chance.uniform(0.05, 0.25))
        brightness = (1 - contrast * marks.clip(0, 1)) * (1 - (contrast * self.rules).clip(0, 0.88))
        if self._goes_wrong(0.15):  # Stains, or a tinted band, a fold or a strip of foil.
            band = chance.waves((1, shape[1]), size * chance.uniform(0.4, 3)) * chance.log_uniform(0.5, 8)
            stain = band.clip(0, 1) * 0.45 if chance.happens(0.35) else self._waves(0.2, 1.5) * 0.07
            brightness *= 1 - chance.uniform(0.2, 1) * contrast * stain
        if self._goes_wrong(0.15):  # The sheet ends, and the desk may have a grain of its own.
            desk = chance.uniform(0.05, 1.2) + chance.log_uniform(0.003, 0.1) * self._waves(0.05, 0.8)
            brightness += (desk - brightness) * flaws.beyond_edge(self.ink, chance)
        if self._goes_wrong(0.08):  # Chalk on a board.
            brightness = 1.15 - brightness
        return self._through_a_lens(brightness * chance.uniform(0.75 - 0.4 * self.wear, 1.03), contrast)

    def _through_a_lens(self, brightness: Plane, contrast: float) -> Plane:
        chance, shape = self.chance, self.ink.shape
        if self._goes_wrong(0.85):
            brightness = brightness * flaws.lighting(shape, contrast, chance)
        grain = contrast * chance.log_uniform(0.004, 0.02 + 0.05 * self.wear)
        if self._goes_wrong(0.4):
            brightness = brightness + grain * 0.6 * chance.waves(shape, chance.log_uniform(1.5, 12))
        brightness = self._blurred(brightness, 0.7)
        if self._goes_wrong(0.15):  # A phone's sharpening leaves halos.
            brightness += chance.uniform(0.3, 1.3) * (brightness - blur(brightness, chance.uniform(1, 2.5)))
        brightness = brightness + grain * self._noise()
        if self._goes_wrong(0.1):  # Poor light, or salt and pepper. A blank page bears any amount.
            noise, most = self._noise(), min(contrast * self.size / 300, 0.1) if self.ink.any() else 0.3
            salt = 3 * noise * (abs(noise) > SALT)
            brightness += chance.uniform(0, most) * (noise if chance.happens(0.7) else salt)
        return brightness

    def _behind_glass(self, brightness: Plane, contrast: float) -> Plane:
        """A bezel, reflections, dirt and a shaky camera."""
        chance = self.chance
        for _ in range(chance.choice((0, 1, 1, 2, 3))):
            brightness += (chance.uniform(0, 0.9) ** 2 - brightness) * flaws.beyond_edge(self.ink, chance)
        if self._goes_wrong(0.5):
            glare = self._waves(1, 5) * chance.log_uniform(0.3, 4) - chance.uniform(0, 1)
            brightness += (1 - brightness) * glare.clip(0, 1) * chance.uniform(0.1, 0.6)
        brightness += contrast * chance.uniform(-0.4, 0.6) * self._dusty(0 * brightness, 0.3)
        if self._goes_wrong(0.5):
            brightness += contrast * chance.uniform(0.02, 0.12) * self._waves(0.08, 0.6)
        brightness += contrast * chance.log_uniform(0.01, 0.2) * self._noise()
        across, down = (max(0.4, self.size * chance.log_uniform(0.01, most)) for most in (0.075, 0.05))
        shaken = cv2.GaussianBlur(brightness, (0, 0), across, sigmaY=down)
        return self._through_a_lens(np.asarray(shaken), contrast)

    def _glass(self) -> Plane:
        """A liquid crystal display."""
        chance, marks = self.chance, np.maximum(self._pressed(), self.rules)
        contrast, ground = chance.log_uniform(0.07, 0.95), chance.uniform(0.25, 0.95)
        if self._goes_wrong(0.3):  # The segments cast a shadow on the reflector behind them.
            cast = np.roll(marks, [round(self.size * chance.uniform(-0.08, 0.08)) for _ in range(2)], (0, 1))
            marks = np.maximum(marks, blur(cast, self.size * 0.03) * chance.uniform(0.15, 0.5))
        return self._behind_glass(ground * (1 - contrast * marks.clip(0, 1)), ground * contrast)

    def _lamps(self) -> Plane:
        """Light on dark: diodes, which glow and overexpose, or white paint."""
        chance, ground, marks = self.chance, self.chance.uniform(0, 0.45), self.ink
        contrast = (1 - ground) * chance.uniform(0.25, 1)
        if chance.happens(0.5):
            glow = blur(marks * marks, self.size * chance.uniform(0.04, 0.2))
            marks = (marks * chance.uniform(0.8, 1.5) + glow * chance.uniform(0.3, 1.1)).clip(0, 1)
        marks = marks + (1 - marks) * self.rules * chance.uniform(-0.4, 0.8)
        return self._behind_glass(ground + contrast * marks, contrast * 0.6)
