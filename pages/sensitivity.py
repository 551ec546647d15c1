from pages.components import controls, dataset, sensitivity, shell

shell.begin("Do settings or noise matter?", "A result that survives them is one to trust.")
graphs = dataset.current()
views = {
    "Rank d": sensitivity.rank_sweep,
    "Sharpness β": sensitivity.beta_sweep,
    "Node data": sensitivity.attribute_sweep,
    "Bounds for two graphs": sensitivity.bounds,
}
views[controls.tabs("vary", list(views))](graphs)
