from pages.components.screens import auditing
from pages.components.views import triads
from pages.components.widgets import code, method, shell, sidebar

shell.begin("Inspect", "What to know about these graphs before you trust a result.")
study = method.compared(method.panel(sidebar.data()))
auditing.findings(study)
triads.profile(study, {"": None})
auditing.associations(study)
auditing.cliffs(study)
auditing.oddest(study)
code.offer()
