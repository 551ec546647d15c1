"""Support vector machines on a matrix of kernel values or of distances, tuned by inner folds."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mfd_core.errors import InputError
from mfd_core.runtime.work import Work

Task = Literal["classification", "regression"]
Split = tuple[np.ndarray, np.ndarray]

#: Values of C. Kernels are first scaled to variance 1 in feature space, so one list suits all.
PENALTIES = (0.3, 2.0, 15.0, 100.0)
#: (p, g) for the kernels exp(−g (D / mean D)^p) of a distance. The first is the paper's.
SHAPES = ((2, 0.04), (2, 1.0), (1, 0.3), (1, 2.0))
INNER_FOLDS = 5
#: Inner folds are used until this many graphs have been held out: more rarely change a choice.
ENOUGH_HELD_OUT = 600
#: Whole numbers with more distinct values than this are amounts, not classes.
MAX_NUMERIC_CLASSES = 20


def known_targets(values: Any, task: str | None) -> tuple[np.ndarray, np.ndarray, Task]:
    """The positions that have a target, their targets, and the task that these imply."""
    if task not in (None, "classification", "regression"):
        raise InputError(f"task must be 'classification', 'regression' or None, not {task!r}.")
    listed = np.asarray(values, object).tolist()
    known = np.array([i for i, value in enumerate(listed) if not _missing(value)], int)
    targets = np.array([listed[i] for i in known])
    if targets.dtype.kind not in "biuf":
        targets = targets.astype(str).astype(object)
    if len(known) < 3:
        raise InputError(f"Prediction needs at least 3 graphs with a target, not {len(known)}.")
    if targets.dtype.kind == "f" and np.isinf(targets).any():
        raise InputError("A target is infinite.")
    distinct = np.unique(targets)
    if len(distinct) < 2:
        raise InputError(f"Every target is {distinct.tolist()[0]!r}: there is nothing to predict.")
    if task is None and targets.dtype.kind in "iuf":
        many = len(distinct) > MAX_NUMERIC_CLASSES or len(distinct) == len(targets)
        task = "regression" if many or (distinct % 1).any() else "classification"
    if task != "regression":
        if len(distinct) == len(targets):
            raise InputError("Every graph is in a class of its own: there is nothing to learn.")
        return known, targets, "classification"
    try:
        amounts = targets.astype(float)
    except ValueError as error:
        raise InputError(f"Regression needs numbers as targets: {error}.") from None
    if not np.isfinite(amounts).all():
        raise InputError("Regression needs finite numbers as targets.")
    return known, amounts, "regression"


def _missing(value: Any) -> bool:
    return value is None or str(value) in ("", "nan", "<NA>")


def deal(
    targets: np.ndarray, task: Task, groups: np.ndarray | None, folds: int, seed: int
) -> list[Split]:
    """(train, test) positions of at most `folds` folds, with classes spread and groups whole."""
    random = np.random.default_rng(seed)
    classes = np.unique(targets, return_inverse=True)[1] * (task == "classification")
    fold_of = np.empty(len(targets), int)
    if groups is None:
        # Dealt like cards, which unlike scikit-learn's splitter takes classes of any size.
        order = np.lexsort((random.random(len(targets)), classes))
        fold_of[order] = np.arange(len(targets)) % folds
    else:
        fold_of = _dealt_in_groups(
            classes, np.unique(groups, return_inverse=True)[1], folds, random
        )
    masks = [fold_of == fold for fold in np.unique(fold_of)]
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks if not mask.all()]


def _dealt_in_groups(
    classes: np.ndarray, groups: np.ndarray, folds: int, random: np.random.Generator
) -> np.ndarray:
    """Largest first, each group goes to the fold that has the least of its classes so far.

    scikit-learn's splitter does the same, but takes seconds for thousands of groups.
    """
    counts = np.zeros((groups.max() + 1, classes.max() + 1))
    np.add.at(counts, (groups, classes), 1)
    shares = counts / counts.sum(axis=0)
    held, fold_of = np.zeros((folds, counts.shape[1])), np.empty(len(counts), int)
    for group in np.lexsort((random.random(len(counts)), -counts.sum(axis=1))):
        fold_of[group] = np.argmin(held @ shares[group] + 1e-9 * held.sum(axis=1))
        held[fold_of[group]] += counts[group]
    return fold_of[groups]


def score(targets: np.ndarray, predictions: np.ndarray, task: Task) -> float:
    """Accuracy as a fraction, or the root of the mean squared error."""
    if task == "classification":
        return float(np.mean(targets == predictions))
    return float(np.sqrt(np.mean((targets - predictions) ** 2)))


def loss_of(targets: np.ndarray, predictions: np.ndarray, task: Task) -> float:
    """The error rate, or the root of the mean squared error."""
    value = score(targets, predictions, task)
    return 1 - value if task == "classification" else value


@dataclass(frozen=True)
class Tuning:
    """C, and for distances the kernel exp(−gamma · D^power). `power` 0 is a kernel as it is."""

    penalty: float
    power: int = 0
    gamma: float = 0.0

    def kernel(self, matrix: np.ndarray) -> np.ndarray:
        return np.exp(-self.gamma * matrix**self.power) if self.power else matrix

    @property
    def settings(self) -> dict[str, Any]:
        shape = {"kernel": "gaussian" if self.power == 2 else "laplacian", "gamma": self.gamma}
        return {"C": self.penalty} | (shape if self.power else {})


@dataclass(frozen=True)
class Machine:
    """A trained SVM or SVR. `svm` is None if the training graphs allow only a constant answer."""

    tuning: Tuning
    svm: Any
    variance: float
    classes: np.ndarray | None
    #: For classes, the commonest one's number. For amounts, the mean and the spread.
    centre: float
    spread: float

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        """From (new graphs, training graphs) values."""
        if self.svm is None:
            raw = np.full(len(matrix), 0.0 if self.classes is None else self.centre)
        else:
            raw = self.svm.predict(self.tuning.kernel(matrix) / self.variance)
        if self.classes is None:
            return raw * self.spread + self.centre
        return self.classes[raw.astype(int)]

    def leads(self, matrix: np.ndarray) -> np.ndarray:
        """By what margin the predicted class beats its closest rival. Amounts have none."""
        if self.svm is None or self.classes is None or not len(matrix):
            return np.zeros(len(matrix))
        duels = self.svm.decision_function(self.tuning.kernel(matrix) / self.variance)
        if duels.ndim == 1:
            return abs(duels)
        first, second = np.triu_indices(len(self.classes), 1)
        winner = np.searchsorted(self.classes, self.predict(matrix))[:, None]
        return np.select([first == winner, second == winner], [duels, -duels], np.inf).min(axis=1)


def train(matrix: np.ndarray, targets: np.ndarray, task: Task, tuning: Tuning) -> Machine:
    from sklearn.svm import SVC, SVR

    kernel = tuning.kernel(matrix)
    size = kernel.diagonal().mean()
    variance = float(size - kernel.mean())
    if task == "classification":
        classes, codes, counts = np.unique(targets, return_inverse=True, return_counts=True)
        centre, spread = float(counts.argmax()), float(len(classes) - 1)
    else:
        classes, centre, spread = None, float(targets.mean()), float(targets.std())
        codes = (targets - centre) / (spread or 1)
    if not spread or variance <= 1e-9 * size:
        return Machine(tuning, None, variance, classes, centre, spread)
    kind = SVR if classes is None else functools.partial(SVC, decision_function_shape="ovo")
    svm = kind(kernel="precomputed", C=tuning.penalty)
    return Machine(tuning, svm.fit(kernel / variance, codes), variance, classes, centre, spread)


def tune(
    matrix: np.ndarray,
    is_distance: bool,
    targets: np.ndarray,
    task: Task,
    splits: Sequence[Split],
    penalties: Sequence[float],
    work: Work,
) -> tuple[float, Tuning]:
    """The least loss on `splits` (error rate or RMSE) and its tuning; of equals, the earliest.

    Each kernel shape tries rising values of C until its loss rises, since large ones are slow.
    """
    shapes = [(0, 0.0)]
    if is_distance:
        unit = float(matrix.mean()) or 1.0
        shapes = [(power, factor / unit**power) for power, factor in SHAPES]
    penalties = sorted(penalties)
    best = np.inf, Tuning(penalties[len(penalties) // 2], *shapes[0])
    if not splits:
        return best
    splits = enough_of(splits)
    truth = targets[np.concatenate([test for _, test in splits])]
    losses = dict.fromkeys(shapes, np.inf)
    for penalty in penalties:
        tunings = [Tuning(penalty, *shape) for shape in losses]
        trials = [(tuning, split) for tuning in tunings for split in splits]
        answers = work.map("Choosing C", _trial, trials, matrix, targets, task)
        for i, tuning in enumerate(tunings):
            found = np.concatenate(answers[i * len(splits) : (i + 1) * len(splits)])
            loss = loss_of(truth, found, task)
            if loss < best[0]:
                best = loss, tuning
            shape = tuning.power, tuning.gamma
            if loss > losses[shape]:
                del losses[shape]
            else:
                losses[shape] = loss
    return best


def enough_of(splits: Sequence[Split]) -> Sequence[Split]:
    """As many inner folds as it takes to make a choice."""
    held_out = np.cumsum([len(test) for _, test in splits])
    return splits[: int(np.searchsorted(held_out, ENOUGH_HELD_OUT)) + 1]


def _trial(
    matrix: np.ndarray, targets: np.ndarray, task: Task, trial: tuple[Tuning, Split]
) -> np.ndarray:
    tuning, (inside, outside) = trial
    machine = train(block(matrix, inside, inside), targets[inside], task, tuning)
    return machine.predict(block(matrix, outside, inside))


def block(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return matrix.take(rows, axis=0).take(columns, axis=1)
