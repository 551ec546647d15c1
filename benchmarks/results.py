"""Writes docs/results.md: `python -m benchmarks.results [SECTION ...]`."""

from benchmarks import results_paper, results_prediction
from benchmarks.document import rewrite
from benchmarks.harness.table import false_alarms_and_power

HEAD = f"""# Results

`make results` computes and rewrites this page, in about an hour on two cores; `ARGS=paper`
does one section. The datasets and their credit are in [development.md](development.md).

Wherever something is predicted, the protocol is the same. {results_prediction.PROTOCOL}
"""

if __name__ == "__main__":
    sections = {
        "paper": results_paper.clustering,
        "harness": false_alarms_and_power,
        "probe-clustering": results_prediction.probe_clustering,
        "probe-svm": results_prediction.probe_svm,
        "esol": results_prediction.esol,
        "potency": results_prediction.potency,
        "barrier": results_prediction.barrier,
        "large": results_prediction.large,
        "kernels": results_prediction.kernels,
        "dd": results_prediction.dd,
        "mutag": results_prediction.mutag,
        "texts": results_prediction.texts,
    }
    rewrite("results.md", HEAD, sections)
