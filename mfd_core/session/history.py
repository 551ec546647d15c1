"""Changing a view's steps, and taking a change back."""

from typing import Any

from mfd_core.errors import InputError
from mfd_core.session import steps
from mfd_core.session.view import TIED_TO_GRAPHS, View


class History:
    """Each method takes the steps that were on the screen. A second click finds those gone."""

    def __init__(self, view: View) -> None:
        self.view = view
        #: For each change, the choices that it replaced, and under "after" the steps that it left.
        self.earlier: list[dict[str, str]] = []

    def change(self, step: steps.Step, on: list[steps.Step]) -> None:
        """Add a step to the steps `on` which it was chosen."""
        if len(on) >= steps.MAX_STEPS:
            raise InputError(f"At most {steps.MAX_STEPS} changes can be stacked. Undo some first.")
        self._move(on, [*on, step], step)

    def recut(self, done: list[steps.Step], arguments: dict[str, Any]) -> list[steps.Step]:
        """Cut the network anew. Returns the later steps that had to go, as they name old graphs."""
        at, cut = steps.cut_in(done) or 0, ["split", arguments]
        later = [step for step in done[at + 1 :] if step[0] == "prepare"]
        self._move(done, [*done[:at], cut, *later], cut)
        return [step for step in done[at + 1 :] if step not in later]

    def undo(self, done: list[steps.Step]) -> None:
        """Take back the last change with what it replaced. Other choices stay as they are now."""
        if self.view.steps() != done:
            return
        at, last = self._last(done), done[-1]
        if at is None:  # The steps came with a link or a workspace, which hold no history.
            before = View(steps=steps.to_text(done[:-1]))
            before.update({"selected": last[1]} if last[0] == "keep" else {})
        else:
            before, self.earlier = View(self.earlier[at]), self.earlier[:at]
        self.view.put_steps(before.steps())
        if before.steps() != done[:-1] or steps.changes_positions(last):
            self.view.drop(*TIED_TO_GRAPHS)
            self.view.update(before.only(*TIED_TO_GRAPHS))
        elif last[0] == "prepare":
            self.view.update(before.only(*before.pending()))

    def describe(self, done: list[steps.Step]) -> str:
        """What `undo` would take back."""
        at = self._last(done)
        recut = at is not None and View(self.earlier[at]).steps() != done[:-1]
        return "changed the window" if recut else steps.describe(done[-1])

    def _move(self, done: list[steps.Step], new: list[steps.Step], step: steps.Step) -> None:
        view = self.view
        if view.steps() != done or new == done:
            return
        replaced = view.pending() if step[0] == "prepare" else []
        replaced += TIED_TO_GRAPHS if steps.changes_positions(step) else ()
        self.earlier = [
            *self.earlier,
            view.only("steps", *replaced) | {"after": steps.to_text(new)},
        ]
        view.drop(*replaced)
        view.put_steps(new)

    def _last(self, done: list[steps.Step]) -> int | None:
        """Where the change that left these steps stands. Older records hold no "after"."""
        for at, before in reversed(list(enumerate(map(View, self.earlier)))):
            if (
                steps.parse(before["after"]) == done
                if before["after"]
                else before.steps() == done[:-1]
            ):
                return at
        return None
