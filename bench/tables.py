"""Compares `stepgrad train`, with its defaults, with scikit-learn's MLP on standardised inputs.

    python3 bench/tables.py build/cli/stepgrad [SPLITS]

Both train on the same three quarters of each table, and are scored on the rest. The figures are
means over the splits. It needs scikit-learn and pandas. It fails if stepgrad's accuracy is more
than 0.02 below scikit-learn's best, or its R^2 more than 0.03.
"""

import io
import subprocess
import sys
import tempfile
import warnings
from statistics import mean

import pandas
from sklearn import datasets, metrics
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def ours(program: str, train: pandas.DataFrame, test: pandas.DataFrame) -> pandas.Series:
    with tempfile.TemporaryDirectory() as folder:
        data, new, model = f"{folder}/train.csv", f"{folder}/test.csv", f"{folder}/model"
        train.to_csv(data, index=False)
        test.drop(columns="target").to_csv(new, index=False)
        for command in ["train", data, "--target", "target", "-o", model], ["predict", model, new]:
            done = subprocess.run([program, *command], check=True, capture_output=True, text=True)
    return pandas.read_csv(io.StringIO(done.stdout)).iloc[:, 0]


def theirs(peer: object, train: pandas.DataFrame, test: pandas.DataFrame) -> pandas.Series:
    pipeline = make_pipeline(StandardScaler(), peer)
    pipeline.fit(train.drop(columns="target"), train["target"])
    return pandas.Series(pipeline.predict(test.drop(columns="target")))


def peers(classes: bool, seed: int) -> list[object]:
    """scikit-learn's MLP with its default of 200 epochs, and with 2000."""
    if classes:
        return [MLPClassifier(random_state=seed), MLPClassifier(random_state=seed, max_iter=2000)]
    scaled = TransformedTargetRegressor(MLPRegressor(random_state=seed), transformer=StandardScaler())
    return [scaled, MLPRegressor(random_state=seed, max_iter=2000)]


def compare(program: str, name: str, splits: int) -> bool:
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    classes = name != "diabetes"
    measure = metrics.accuracy_score if classes else metrics.r2_score
    rows = []
    for seed in range(splits):
        train, test = train_test_split(
            table, random_state=seed, stratify=table["target"] if classes else None
        )
        answers = [ours(program, train, test)]
        answers += [theirs(peer, train, test) for peer in peers(classes, seed)]
        rows.append([measure(test["target"], answer) for answer in answers])
    scores = [mean(column) for column in zip(*rows)]
    print(f"{name:14}" + "".join(f"{score:13.4f}" for score in scores), flush=True)
    return scores[0] >= max(scores[1:]) - (0.02 if classes else 0.03)


def main() -> int:
    warnings.simplefilter("ignore")  # scikit-learn warns whenever a run uses all its epochs
    splits = int(sys.argv[2]) if len(sys.argv) > 2 else 10
    print(f"{'':14}{'stepgrad':>13}{'200 epochs':>13}{'2000 epochs':>13}")
    names = ["iris", "wine", "breast_cancer", "digits", "diabetes"]
    return 0 if all([compare(sys.argv[1], name, splits) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
