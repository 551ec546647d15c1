from pages.components import shell

shell.begin("prepare")
