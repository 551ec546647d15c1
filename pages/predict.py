from pages.components import code, controls, shell
from pages.components.predicting import from_graphs, from_texts, results, running

shell.begin("Can classes be predicted?", "Learn from some examples, and test on the others.")
sources = {"graphs": "These graphs", "texts": "A table of text"}
help = "The current dataset, or texts with labels that you upload here."
source = controls.choose(
    "learn", "Learn from", sources, "graphs", help=help, show=sources.__getitem__, style="buttons"
)
study = from_texts.ask() if source == "texts" else from_graphs.ask()

graphs = running.wait_for_run(study)
found = running.cross_validate(study, graphs)
results.scores(found)
chosen = results.details(graphs, found, study.noun)
running.label_new(study, graphs, chosen)
code.offer(*running.code(study, chosen), on_dataset=not study.preamble)
