"""Times the real window: `python benchmarks/window.py FOLDER`, with clinic.csv, survey.csv and exam.csv.

It needs a display (`xvfb-run` will do), and leaves your settings and recent files alone.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QApplication, QPushButton, QTableView, QWidget

from rasch_desktop.gui import jobs, memory
from rasch_desktop.gui.app import launch

now = time.perf_counter
DOWN = Qt.SortOrder.DescendingOrder


def report(what: str, seconds: float, target: float | None = None) -> None:
    verdict = f"target {target * 1000:5.0f} ms  {'met' if seconds <= target else 'MISSED'}" if target else ""
    print(f"{what:62}{seconds * 1000:8.0f} ms  {verdict}", flush=True)


class Bench:
    def __init__(self, home: Path) -> None:
        QStandardPaths.writableLocation = lambda kind: str(home / kind.name)
        memory.share_one_heap()
        self.home, self.window = home, launch(QApplication([]), None)
        self._tick, self._stall = now(), 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    def _beat(self) -> None:
        self._stall, self._tick = max(self._stall, now() - self._tick), now()

    def longest_stall(self) -> float:
        """The longest that the event loop has been held up since the last call."""
        self._beat()
        longest, self._stall = self._stall, 0.0
        return longest

    def wait(self, until: Callable[[], object] = lambda: not jobs.working()) -> None:
        loop, poll = QEventLoop(), QTimer(interval=2)
        poll.timeout.connect(lambda: until() and loop.quit())
        poll.start()
        loop.exec()
        poll.stop()

    def pause(self, seconds: float) -> None:
        end = now() + seconds
        self.wait(lambda: now() > end)

    def analyse(self, path: Path, open_target: float | None, map_target: float | None) -> None:
        """Open a file, accept what the wizard suggests, and wait for the item map."""
        clicks: list[float] = []
        stalls: list[float] = []

        def press() -> None:
            wizard = QApplication.activeModalWidget()
            if wizard and not wizard.draft.jobs.busy:
                assert wizard.finish.isEnabled(), f"The wizard has a question about {path}"
                stalls.append(self.longest_stall())
                clicks.append(now())
                wizard.finish.click()

        self.window._drop_work()
        self.wait()
        timer = QTimer(interval=5)
        timer.timeout.connect(press)
        timer.start()
        self.longest_stall()
        start = now()
        self.window.open(path)
        self.wait(lambda: self.window.working and self.window.workspace.results.shown)
        self.window.repaint()
        timer.stop()
        report(f"{path.stem}: open, until the wizard has read it", clicks[0] - start, open_target)
        report(f"{path.stem}: longest stall in that", stalls[0], 0.1)
        report(f"{path.stem}: Finish, until the item map is painted", now() - clicks[-1], map_target)
        report(f"{path.stem}: longest stall in that", self.longest_stall(), 0.1)
        self.settle()

    def scroll(self, what: str, page: QWidget) -> None:
        view = next(view for view in page.findChildren(QTableView) if view.isVisible())
        bar, frames = view.verticalScrollBar(), []
        for step in range(1, 101):
            start = now()
            bar.setValue(bar.maximum() * step // 100)
            view.repaint()
            frames.append(now() - start)
            self.pause(0)
        report(f"{what}: scrolling, median whole frame", statistics.median(frames))
        report(f"{what}: scrolling, slowest frame", max(frames), 0.1)

    def simulation(self, what: str) -> None:
        """From its start, with nothing else going on. It is cancelled if it takes over five seconds."""
        row = self.window.workspace.simulation
        row.jobs.cancel()
        self.wait()
        self.longest_stall()
        began = now()
        row.start()
        self.wait(lambda: not row.jobs.busy or now() > began + 5)
        report(f"{what}: longest stall in {now() - began:.1f} s", self.longest_stall(), 0.1)
        if row.jobs.busy:
            began = now()
            row.progress.cancel.click()
            self.wait()
            report(f"{what}: Cancel, until the worker stops", now() - began, 0.5)

    def settle(self) -> None:
        """Wait for all work but the simulation, which is timed on its own."""

        def ended() -> bool:
            self.window.workspace.simulation.jobs.cancel()
            return not jobs.working()

        self.wait(ended)

    def stall_and_cancel(self, what: str, start: Callable[[], None], row: QWidget) -> None:
        self.longest_stall()
        began = now()
        start()
        self.settle()
        whole = now() - began
        report(f"{what}: longest stall in {whole:.1f} s", self.longest_stall(), 0.1)
        delays = []
        for share in (0.1, 0.3, 0.6):
            start()
            self.pause(min(whole, 8) * share)
            for cancel in (button for button in row.findChildren(QPushButton) if button.isVisible()):
                began = now()
                cancel.click()
                self.settle()
                delays.append(now() - began)
            self.settle()
        if delays:
            report(f"{what}: Cancel, until the worker stops (worst of {len(delays)})", max(delays), 0.5)


def time_launch() -> float:
    """From starting Python until the start page is painted."""
    start = now()
    with subprocess.Popen([sys.executable, __file__, "--launch"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return now() - start


def main(bench: Bench, workloads: Path) -> None:
    from rasch_desktop.gui.exporting import commands

    commands.ReportDialog.exec = lambda dialog: True
    commands.choose_save = lambda *_: bench.home / "report.xlsx"
    for name, open_target, map_target in (("clinic", None, 1), ("survey", None, None), ("exam", 2, None)):
        bench.analyse(workloads / f"{name}.csv", open_target, map_target)
        workspace = bench.window.workspace
        bench.pause(2.5)  # The first recovery copy, which Cancel does not stop.
        bench.wait()
        report(f"{name}: longest stall while keeping a recovery copy", bench.longest_stall(), 0.1)
        bench.stall_and_cancel(f"{name}, estimation", workspace.run, workspace.progress)
        bench.simulation(f"{name}, simulation")
        bench.stall_and_cancel(f"{name}, export", workspace.export_report, bench.window.writes)
    for tab, what, page in ((0, "exam, data", workspace.grid), (1, "exam, persons", workspace.results)):
        workspace.go_to(tab)
        workspace.results.navigator.choose("persons")
        bench.wait()
        bench.scroll(what, page)
    table = workspace.results.view.table.view
    for what, act in (
        ("sorting the data by person", lambda: (workspace.go_to(0), workspace.grid.sort(0, True))),
        ("sorting the persons' table", lambda: (workspace.go_to(1), table.sortByColumn(0, DOWN))),
        ("selecting every person", table.selectAll),
        ("marking them in the item map", lambda: workspace.results.navigator.choose("item_map")),
        ("marking them in the plot of fit", lambda: workspace.results.navigator.choose("person_fit")),
    ):
        bench.longest_stall()
        act()
        bench.settle()
        bench.pause(0.05)
        report(f"exam: longest stall {what}", bench.longest_stall(), 0.1)
    bench.window._drop_work()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if sys.argv[1] != "--launch":
        report("launch, until ready (median of 3)", statistics.median(time_launch() for _ in range(3)), 1.5)
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home))
        bench.wait(bench.window.windowHandle().isExposed)
        bench.window.repaint()
        if sys.argv[1] == "--launch":
            print("ready", flush=True)
        else:
            bench.longest_stall()
            bench.pause(0.2)
            bench.wait()
            report("longest stall while libraries load", bench.longest_stall(), 0.1)
            main(bench, Path(sys.argv[1]))
            bench.longest_stall()
            bench.window.show_clinic()
            bench.wait()
            bench.pause(0.2)
            report("longest stall while the clinic first opens", bench.longest_stall(), 0.1)
        jobs.shut_down()
