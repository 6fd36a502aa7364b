"""Gives models the current front end, and calibrates and measures them through it.

python -m benchmarks reframe [NAME ...]

Their weights stay as they are. With no name, it takes the shipped character models: run that after training
the spotter or changing `nets/frontend.py`. Name a reader after training its finder or changing `reading/`.
"""

import sys
from dataclasses import replace
from typing import Any

import onnx

from lenet.classifying.sessions import FrontEndSession
from lenet.evaluation.scoring import Scorer
from lenet.inference.runtime import NetworkSession
from lenet.models.catalogue import shipped_of
from lenet.models.folder import FRONTEND, NETWORK
from lenet.models.metadata import stamp
from lenet.models.model import Model
from lenet.models.opening import open_as, read_binaries
from lenet.models.record import ImageRecord, ModelRecord, ReaderRecord, Record
from lenet.models.saving import model_files, write_folder
from lenet.nets.weights import frontend_version
from lenet.recipes import photos, recipes
from lenet.recipes.reader_recipe import ReaderRecipe
from lenet.training.recipe import ModelRecipe, frontend_of


def _store(model: Model[Any], record: Record, frontend: bytes) -> None:
    network = stamp(onnx.load_from_string(model.network), record).SerializeToString()
    binaries = read_binaries(model.path)[1] | {NETWORK: network, FRONTEND: frontend}
    write_folder(model.path, model_files(record, binaries), replace_model=True)
    print(record.name, *(f"{each.metric} {each.fraction:.2%}" for each in record.results), sep="; ")


def reframe_classifier(model: Model[ModelRecord]) -> None:
    record = model.record
    frontend = frontend_of(record.framing)
    scorer = Scorer(FrontEndSession(frontend), NetworkSession(model.network), len(record.labels))
    recipe = recipes().get(record.name, photos.DEEP)  # The retired photo model is calibrated as its heir is.
    assert isinstance(recipe, ModelRecipe)
    assessment = recipe.assess(scorer)
    record = replace(
        record,
        frontend_version=frontend_version(record.framing),
        calibration=assessment.calibration,
        test_error=assessment.results[0].fraction,
        results=assessment.results,
        notes=recipe.notes if recipe.name == record.name else record.notes,
    )
    _store(model, record, frontend)


def reframe_reader(model: Model[ReaderRecord]) -> None:
    recipe = recipes()[model.record.name]
    assert isinstance(recipe, ReaderRecipe)
    recipe = replace(recipe, labels=model.record.labels)
    calibration, error, on_mnist = recipe.assess(onnx.load_from_string(model.network))
    record = replace(
        model.record,
        frontend_version=recipe.frontend_version,
        calibration=calibration,
        test_error=error.fraction,
        results=(error, on_mnist),
        notes=replace(model.record.notes, failures=recipe.notes.failures),
    )
    _store(model, record, recipe.frontend())


def main(names: list[str]) -> None:
    for name in names or shipped_of(ModelRecord):
        model = open_as(name, ImageRecord)
        if isinstance(model.record, ReaderRecord):
            reframe_reader(model.as_a(ReaderRecord))
        elif not model.as_a(ModelRecord).record.takes_pictures:
            reframe_classifier(model.as_a(ModelRecord))


if __name__ == "__main__":
    main(sys.argv[1:])
