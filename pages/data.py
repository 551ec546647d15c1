from pages.components.screens import browsing, opening, recent
from pages.components.views import map_view
from pages.components.widgets import controls, shell, sidebar

shell.begin(
    "Open and browse", "Drop in whatever your last tool wrote, or try a built-in collection."
)
ways = "Files", "Folder", "Built-in", "TUDataset"
way = controls.choose(
    "open",
    "Open",
    ways,
    ways[0],
    help="Where the graphs come from.",
    style="buttons",
    label_visibility="collapsed",
)
if way == "Built-in":
    opening.built_in()
elif way == "TUDataset":
    opening.by_name()
else:
    opening.upload_boxes(folder=way == "Folder")
    opening.read_upload()

data = sidebar.data()
graphs = data.graphs
recent.listing()
browsing.summary(graphs)
opening.direction(uploading=way in ("Files", "Folder"))
browsing.notes(graphs)
browsing.class_choice(data)
browsing.distributions(graphs)
browsing.gallery(graphs)
map_view.start_ahead(data)
