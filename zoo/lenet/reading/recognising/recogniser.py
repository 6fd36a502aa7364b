"""A reader's network, with the way in which it is laid over a strip."""

from lenet.inference.runtime import NetworkSession
from lenet.models.record import Method, StripGeometry
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.line import Plane
from lenet.reading.recognising.segmentation import segment
from lenet.reading.recognising.sweep import sweep


class Recogniser:
    def __init__(
        self, network: bytes, method: Method, geometry: StripGeometry, classes: tuple[str, ...]
    ) -> None:
        self.geometry, self.classes = geometry, classes
        self._network = NetworkSession(network)
        self._method = {"sweep": sweep, "segment": segment}[method]

    def lattice_of(self, ink: Plane) -> Lattice:
        return self._method(ink, self._network, self.classes)
