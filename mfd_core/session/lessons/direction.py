"""What is lost with the arrows."""

from mfd_core.errors import collecting_caveats
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.plots.drawings import drawing
from mfd_core.runtime.work import Work
from mfd_core.session.lessons.lesson import HEIGHT, Control, Lesson, Scene
from mfd_core.session.study import Study

PAIRS = {
    "boss and clerk": ("2<-1->3, 4<-1->5, 6<-1->7", "2->1<-3, 4->1<-5, 6->1<-7"),
    "cycle and ranking": ("1->2->3->1", "1->2->3<-1"),
    "renumbered": ("1->2->3<-1", "3->2->1<-3"),
}


def scene(name: str, work: Work) -> Scene:
    pair = concatenate([Pattern.of_text(typed).as_graph() for typed in PAIRS[name]])
    studies = {"MMFD": Study(pair, "mmfd"), "Probe MMFD": Study(pair, "probe-mmfd")}
    with collecting_caveats():  # That MMFD cannot see direction is the lesson.
        numbers = {title: f"{x.distances().iloc[0, 1]:.4f}" for title, x in studies.items()}
    return Scene(
        r"p_u = \frac{\text{out}_u - \text{in}_u}{\text{out}_u + \text{in}_u}",
        numbers,
        [[drawing(pair, i, HEIGHT)] for i in range(2)],
    )


LESSON = Lesson(
    "direction",
    "When edges point",
    "MMFD and MFD are defined on undirected graphs, where a boss who writes to six people equals "
    "a clerk to whom six write. Probe MMFD also asks each node how much it sends, how much is "
    "returned, and whether its triangles go round.",
    "Try each pair. Only for the renumbered one are both distances 0.",
    Control(
        "The two graphs",
        "Without their arrows, they are the same.",
        tuple(PAIRS),
        "boss and clerk",
        "buttons",
    ),
    scene,
)
