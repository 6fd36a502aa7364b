"""Gives shipped character models the current front end, and calibrates and measures them through it.

python -m benchmarks reframe [NAME ...]

Their weights stay as they are. Run it after training the spotter or changing `nets/frontend.py`.
"""

import sys
from dataclasses import replace

import onnx

from lenet.classifying.sessions import FrontEndSession
from lenet.evaluation.scoring import Scorer
from lenet.inference.runtime import NetworkSession
from lenet.models.catalogue import shipped_of
from lenet.models.folder import FRONTEND, NETWORK
from lenet.models.metadata import stamp
from lenet.models.opening import open_model, read_binaries
from lenet.models.record import ModelRecord
from lenet.models.saving import model_files, write_folder
from lenet.nets.weights import frontend_version
from lenet.recipes import photos, recipes
from lenet.training.recipe import ModelRecipe, frontend_of


def reframe(name: str) -> None:
    model = open_model(name)
    record, frontend = model.record, frontend_of(model.record.framing)
    scorer = Scorer(FrontEndSession(frontend), NetworkSession(model.network), len(record.labels))
    recipe = recipes().get(name, photos.DEEP)  # The retired photo model is calibrated as its successor is.
    assert isinstance(recipe, ModelRecipe)
    assessment = recipe.assess(scorer)
    record = replace(
        record,
        frontend_version=frontend_version(record.framing),
        calibration=assessment.calibration,
        test_error=assessment.results[0].fraction,
        results=assessment.results,
        notes=recipe.notes if recipe.name == name else record.notes,
    )
    network = stamp(onnx.load_from_string(model.network), record).SerializeToString()
    binaries = read_binaries(model.path)[1] | {NETWORK: network, FRONTEND: frontend}
    write_folder(model.path, model_files(record, binaries), replace_model=True)
    print(name, *(f"{each.metric} {each.fraction:.2%}" for each in record.results), sep="; ")


if __name__ == "__main__":
    for name in sys.argv[1:] or shipped_of(ModelRecord):
        if not open_model(name).record.takes_pictures:
            reframe(name)
