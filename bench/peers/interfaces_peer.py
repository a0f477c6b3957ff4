"""What an analyst would write for each question of bench/interfaces.ts, with no chart.

Answers each line of JSON on stdin with the words that Askwell's answer must hold.
"""

import functools
import importlib
import json
import os
import sys
import warnings

import pandas as pd

warnings.simplefilter("ignore")
CATEGORIES = ["region", "broker", "channel", "purpose"]
NUMBERS = ["amount", "credit_score", "age", "income", "interest"]


@functools.lru_cache(maxsize=1)
def read(path: str, _changed: int) -> pd.DataFrame:
    return pd.read_csv(path)


def highest(figures: pd.Series, name: str) -> str:
    return f"{figures.idxmax()} has the highest {name}, {figures.max():,.2f}"


def correlations(loans: pd.DataFrame) -> str:
    pairs = loans[NUMBERS].corr().stack()
    first, second = pairs[pairs < 1].abs().idxmax()
    return f"{first} and {second} (r = {pairs[first, second]:.2f})"


def forecast(loans: pd.DataFrame) -> str:
    """One model, where Askwell chooses among several by a back-test, so only the month is compared."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    months = loans.set_index(pd.to_datetime(loans.opened)).amount.resample("MS").sum()
    fit = ETSModel(months, trend="add", seasonal="add", seasonal_periods=12).fit(disp=False)
    ahead = fit.get_prediction(len(months), len(months) + 5).summary_frame(alpha=0.1)
    return f"in {ahead.index[0]:%B %Y}"


def information_values(loans: pd.DataFrame) -> str:
    from optbinning import BinningProcess

    process = BinningProcess(NUMBERS + CATEGORIES, categorical_variables=CATEGORIES, min_bin_size=0.05, max_n_bins=8)
    summary = process.fit(loans[NUMBERS + CATEGORIES], loans.default_flag).summary()
    return f"{summary.set_index('name').iv.astype(float).idxmax()} has the highest IV"


def train(loans: pd.DataFrame) -> str:
    """One default model and one test set, where Askwell also tunes, and on a small table tests every row."""
    from lightgbm import LGBMClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split

    features = loans[NUMBERS + CATEGORIES].astype(dict.fromkeys(CATEGORIES, "category"))
    fit, test, fit_target, test_target = train_test_split(features, loans.default_flag, random_state=0)
    model = LGBMClassifier(importance_type="gain", verbose=-1).fit(fit, fit_target)
    assert roc_auc_score(test_target, model.predict_proba(test)[:, 1]) > 0.5
    return str(features.columns[model.feature_importances_.argmax()])


ANSWERS = {
    "total amount by region": lambda loans: highest(loans.groupby("region").amount.sum(), "total amount"),
    "average income by channel": lambda loans: highest(loans.groupby("channel").income.mean(), "average income"),
    "show 5 loans": lambda loans: loans.head().to_string(),
    "correlation matrix": correlations,
    "forecast amount for the next 6 months": forecast,
    "information value of all features": information_values,
    "predict default_flag": train,
}


def answer(question: str, path: str, out: str | None = None) -> str:
    loans = read(path, os.stat(path).st_mtime_ns)
    if out is None:
        return ANSWERS[question](loans)
    loans[loans.amount > 600].to_csv(out, index=False)
    return ""


for line in sys.stdin:
    request = json.loads(line)
    for module in request.pop("imports", []):
        importlib.import_module(module)
    print(json.dumps(answer(**request) if request else ""), flush=True)
