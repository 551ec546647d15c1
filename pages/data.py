from pages.components.screens import browsing, opening, own_model, recent
from pages.components.state import asking, dataset
from pages.components.views import map_view
from pages.components.widgets import code, controls, shell, sidebar

shell.begin(
    "Open and browse", "Drop in whatever your last tool wrote, or try a built-in collection."
)
ways = "Files", "Folder", "Built-in", "TUDataset", "Your own model"
way = controls.choose(
    "open",
    "Open",
    ways,
    ways[0],
    help="Where the graphs come from.",
    style="buttons",
    label_visibility="collapsed",
)
is_waiting = False
if way == "Built-in":
    opening.built_in()
elif way == "TUDataset":
    opening.by_name()
elif way == ways[-1]:
    own_model.box()
else:
    opening.upload_boxes(folder=way == "Folder")
    is_waiting = opening.read_files()

data = sidebar.data() if dataset.has_graphs() else None
recent.listing()
if data is None or is_waiting:
    shell.stop()
graphs = data.graphs
browsing.summary(graphs)
opening.direction()
browsing.notes(graphs)
asking.transcript().about(data)
code.offer()
browsing.class_choice(data)
browsing.distributions(graphs)
browsing.gallery(graphs)
map_view.start_ahead(data)
