from mfd_core.session.lessons import LESSONS
from pages.components.screens import stage
from pages.components.widgets import shell

shell.begin("Lessons", "Twelve ideas in twenty minutes. The address reopens exactly what you see.")
stage.present(LESSONS)
