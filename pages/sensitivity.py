from pages.components import controls, dataset, sensitivity, shell

shell.begin("Do settings or noise matter?", "A result that survives them is one to trust.")
graphs = dataset.current()
views = {
    "Rank d": sensitivity.rank_sweep,
    "Sharpness β": sensitivity.beta_sweep,
    "Node data": sensitivity.attribute_sweep,
    "Bounds for two graphs": sensitivity.bounds,
}
look = {"style": "buttons", "label_visibility": "collapsed"}
views[controls.choose("vary", "Vary", views, "Rank d", help="What is varied.", **look)](graphs)
