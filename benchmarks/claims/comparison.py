"""The 1998 paper's figures 9, 11 and 12: classifiers on MNIST by error, multiply-adds and memory.

Memory is the number of stored variables. The settings were fixed beforehand, and not tuned.

python -m benchmarks comparison
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from benchmarks.common import save
from lenet.data.mnist import load_mnist_ink

PIXELS = 28 * 28
PASSES = 30
# Gives a fitted classifier's stored variables. Each of these uses every variable once for an image.
Size = Callable[[Any], int]


def _fully_connected(*hidden: int) -> tuple[MLPClassifier, Size]:
    network = MLPClassifier(hidden, "tanh", max_iter=PASSES, random_state=0)
    return network, lambda fitted: sum(each.size for each in (*fitted.coefs_, *fitted.intercepts_))


# Each one's error in the paper, the classifier and its size.
CLASSICS: dict[str, tuple[float, Any, Size]] = {
    "linear": (0.12, LogisticRegression(max_iter=200), lambda fitted: fitted.coef_.size + 10),
    "3 nearest neighbours": (0.05, KNeighborsClassifier(3), lambda fitted: fitted.n_samples_fit_ * PIXELS),
    "784-300-10": (0.047, *_fully_connected(300)),
    "784-500-150-10": (0.0295, *_fully_connected(500, 150)),
    "SVM, polynomial of degree 4": (
        0.011,
        SVC(C=10, kernel="poly", degree=4, gamma="scale", coef0=1, cache_size=2000),
        lambda fitted: fitted.support_vectors_.size + fitted.dual_coef_.size,
    ),
}


def main() -> None:
    (ink, digits), (test_ink, test_digits) = load_mnist_ink("train"), load_mnist_ink("test")
    results = {}
    for name, (paper, classifier, size) in CLASSICS.items():
        classifier.fit(ink.reshape(-1, PIXELS), digits)
        error = np.mean(classifier.predict(test_ink.reshape(-1, PIXELS)) != test_digits)
        results[name] = {"paper": paper, "error": round(float(error), 4), "variables": int(size(classifier))}
    save("claims_comparison", results)


if __name__ == "__main__":
    main()
