from pages.components import shell
from pages.components.lessons import LESSONS, stage

shell.begin("Lessons", "Ten ideas in twenty minutes. The address reopens exactly what you see.")
stage.present(LESSONS)
