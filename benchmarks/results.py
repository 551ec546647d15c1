"""Writes docs/results.md: `python -m benchmarks.results [SECTION ...]`."""

from benchmarks import results_paper, results_prediction
from benchmarks.document import rewrite

HEAD = """# Results

`make results` computes and rewrites this page, in about half an hour on two cores; `ARGS=paper`
does one section. The datasets and their credit are in [development.md](development.md).
"""

if __name__ == "__main__":
    sections = {
        "paper": results_paper.clustering,
        "probe-clustering": results_prediction.probe_clustering,
        "probe-svm": results_prediction.probe_svm,
        "esol": results_prediction.esol,
        "kernels": results_prediction.kernels,
        "trec": results_prediction.trec,
    }
    rewrite("results.md", HEAD, sections)
