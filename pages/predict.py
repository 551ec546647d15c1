from pages.components.screens.predicting import from_graphs, from_texts, results, running, shortlist
from pages.components.widgets import code, controls, shell

shell.begin("Can classes be predicted?", "Learn from some examples, and test on the others.")
sources = {"graphs": "These graphs", "texts": "A table of text"}
help = "The current dataset, or texts with labels that you upload here."
source = controls.choose(
    "learn", "Learn from", sources, "graphs", help=help, show=sources.__getitem__, style="buttons"
)
asked = from_texts.ask() if source == "texts" else from_graphs.ask()

studies = running.wait_for_run(asked)
found = running.cross_validate(asked, studies)
on_split = running.on_split(asked, studies)
results.scores(asked, studies, found, on_split)
name = results.details(studies[0].graphs, found, on_split, asked.noun)
study = next(each for each in studies if each.method == name)
shortlist.label_new(asked, study)
code.offer()
