"""What a command says on standard error while it works."""

import sys

from tqdm import tqdm

from mfd_core.runtime.work import Progress


def say(message: object) -> None:
    tqdm.write(str(message), file=sys.stderr)


class Bar:
    def __init__(self, quiet: bool) -> None:
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} < {remaining}"
        self.bar = tqdm(
            total=100,
            desc="Starting",
            disable=quiet or None,  # None: wherever standard error is no terminal.
            leave=False,
            bar_format=shape,
            miniters=0,  # Else it learns from a quick stage to sleep through a slow one.
            smoothing=0,  # Blocks differ in cost, so the time left comes from the whole stage.
        )
        self.stage = ""

    def show(self, progress: Progress) -> None:
        if progress.stage != self.stage:
            self.stage = progress.stage
            self.bar.set_description_str(self.stage, refresh=False)
            self.bar.reset()
        self.bar.update(100 * progress.fraction - self.bar.n)
