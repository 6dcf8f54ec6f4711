"""Time every output, reader and exporter on new data, and list the slowest first. For Linux and macOS.

Each case runs in a process of its own. Outputs are timed in the order shown, so a statistic that several share
is charged to the first. Memory is the peak of the process so far.

The parts: `outputs` is the catalogue; `reports` the workbook, PDF, CSV tables and figure files; `data` every other
exporter and every reader; `command` the whole of `analyze`; `window` each output from click to paint.
"""

import argparse
import json
import os
import re
import resource
import runpy
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
MOST_GROWTH, NOISE_SECONDS = 1.2, 0.02
"""Time may grow this much faster than the data. Anything quicker than the second counts as taking that long."""
CASES = {
    "tiny": {"model": "pcm", "method": "cml"},
    "clinic": {"model": "pcm", "method": "cml"},
    "survey": {"model": "pcm", "method": "cml"},
    "exam": {"model": "rasch", "method": "cml"},
    "graded": {"model": "gpcm", "method": "mml"},
    "essays": {"model": "rsm", "method": "jmle"},
    "crowd": {"model": "rsm", "method": "jmle"},
    "course": {"model": "rater-grm", "method": "mml"},
}
PARTS = ("outputs", "reports", "data", "command", "window")


def make(case: str, rng: np.random.Generator, scale: int, workloads: Path) -> pd.DataFrame:
    """The workloads, with a group and two visits; 30 x 5; 36,000 persons x 11,000 raters x 9; a course of 200."""
    maker = runpy.run_path(str(workloads / "make.py"))
    if case == "course":
        return runpy.run_path(str(ROOT / "scripts" / "make_course.py"))["course"](rng, 200 * scale)[0]
    if case == "crowd":
        persons, raters = 36_000 * scale, 11_000 * scale
        person = np.repeat(np.arange(persons), 3)
        rater = rng.permutation(len(person)) % raters
        person, rater = np.unique([person, rater], axis=1)
        location = rng.normal(0, 1.3, persons)[person] - rng.normal(0, 0.6, raters)[rater]
        table = maker["wide"](rng, location, rng.normal(0, 0.6, (9, 1)) + np.linspace(-1.5, 1.5, 4))
        return table.assign(id=[f"p{n}" for n in person], rater=[f"r{n}" for n in rater])
    if case == "tiny":
        table = maker["wide"](rng, rng.normal(0, 1, 30 * scale), maker["likert_steps"](rng, 5))
    else:
        table = maker["WORKLOADS"][case](rng, scale)
    if case == "essays":
        return table
    row = np.arange(len(table))
    sex = rng.choice(["female", "male"], len(table))[row // 2]
    return table.assign(id=[f"p{n}" for n in row // 2], sex=sex, visit=np.where(row % 2, "after", "before"))


class Clock:
    """Prints a line of JSON for each thing timed."""

    def __init__(self, limit: int, only: str) -> None:
        self.limit, self.wanted = limit, re.compile(only).search
        signal.signal(signal.SIGPROF, signal.default_int_handler)

    def __call__(self, what: str, work: Callable[[], object], note: str = "") -> None:
        if self.wanted(what):
            self.always(what, work, note)

    def always(self, what: str, work: Callable[[], object], note: str = "") -> object:
        from rasch_desktop.errors import Refusal

        wall, cpu, outcome = time.perf_counter(), time.process_time(), None
        signal.setitimer(signal.ITIMER_PROF, self.limit)
        try:
            outcome = work()
        except KeyboardInterrupt:
            note = "stopped"
        except Refusal as refusal:
            note = f"refused: {refusal}"[:70]
        signal.setitimer(signal.ITIMER_PROF, 0)
        usage = resource.getrusage(resource.RUSAGE_SELF)
        record(what, time.process_time() - cpu, time.perf_counter() - wall, usage, note)
        return outcome


def record(what: str, cpu: float, wall: float, usage: resource.struct_rusage, note: str = "") -> None:
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps({"what": what, "cpu": cpu, "wall": wall, "MB": megabytes, "note": note}), flush=True)


def through_api(clock: Clock, path: Path, settings: dict[str, str], parts: list[str]) -> None:
    from rasch_desktop import api
    from rasch_desktop.results import catalogue
    from rasch_desktop.results.validity.outputs import WITH_LIMITS, simulate_for

    dataset = clock.always("read .csv", partial(api.read, path))
    responses, spec, _ = clock.always("prepare", partial(api.prepare, dataset, **settings))
    fit = clock.always("estimate", partial(api.estimate, responses, spec))
    analysis, out = api._analysis(fit), Path(tempfile.mkdtemp(dir=path.parent))
    if "data" in parts:
        time_data(clock, path, dataset, fit, out)
    if "outputs" in parts or "reports" in parts:
        clock.always("simulate limits", partial(simulate_for, analysis, WITH_LIMITS))
        for output in clock.always("list outputs", partial(catalogue.outputs, analysis)):
            if "outputs" in parts or output.in_report or output.kind == "figure":
                clock.always(f"output {output.id}", partial(catalogue.result, analysis, output.id))
    if "reports" in parts:
        for name in ("tables", "report.xlsx", "report.pdf"):
            clock(f"write {name}", partial(api.write_report, fit, out / name))
        for kind in ("png", "tif", "svg", "pdf"):
            clock(f"write every figure as .{kind}", partial(api.save_figures, fit, out / kind, kind))


def time_data(clock: Clock, path: Path, dataset: object, fit: object, out: Path) -> None:
    """Each exporter of data, and each reader."""
    import data_files

    from rasch_desktop import api
    from rasch_desktop.export import clipboard
    from rasch_desktop.formats.project import Project, load_project, save_project
    from rasch_desktop.formats.read import read_pasted
    from rasch_desktop.results.catalogue import result

    persons = clock.always("persons to copy", partial(result, api._analysis(fit), "persons"))
    clock("copy persons", partial(clipboard.table_text, persons))
    clock("write score file", partial(api.write_score_file, fit, out / "scores.csv"))
    writers = dict.fromkeys(("data.csv", "data.xlsx", "data.sav"), partial(api.write_data, fit, dataset)) | {
        "facets.txt": partial(api.write_anchor_file, fit, dataset),
        "winsteps.txt": partial(api.write_winsteps_files, fit),
        "project.rasch": partial(save_project, Project(dataset, fit.spec, fit)),
    }
    for name, write in writers.items():
        clock(f"write {name}", partial(write, out / name))
        if (out / name).exists():
            clock(f"read {name}", partial(load_project if name.endswith(".rasch") else api.read, out / name))
    clock("read pasted text", partial(read_pasted, path.read_text().replace(",", "\t")))
    for name, write in data_files.MAKERS.items():
        if clock.wanted(f"read {name}"):
            write(table := pd.read_csv(path, nrows=data_files.MOST_ROWS.get(name)), out / name)
            note = f"first {len(table):,} rows" * (len(table) < len(dataset))
            if (out / name).exists():
                clock(f"read {name}", partial(api.read, out / name), note)


def through_command(limit: int, path: Path, settings: dict[str, str]) -> None:
    command = [Path(sys.executable).with_name("rasch-desktop"), "analyze", path]
    command += [f"--{name}={value}" for name, value in settings.items()]
    for what, more in (("whole workbook", []), ("summary alone", ["--only=summary"])):
        out = path.with_name("command" if more else "command.xlsx")
        start, child = (
            time.perf_counter(),
            subprocess.Popen([*command, "--out", out, *more], stdout=subprocess.DEVNULL),
        )
        signal.signal(signal.SIGALRM, lambda *_, child=child: child.kill())
        signal.alarm(limit)
        _, status, usage = os.wait4(child.pid, 0)
        signal.alarm(0)
        cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
        record(f"command: {what}", cpu, wall, usage, "stopped or failed" if status else "")


def through_window(path: Path) -> None:
    """With what the wizard suggests. Each output is timed from its click until it is painted."""
    import window

    from rasch_desktop.gui import jobs
    from rasch_desktop.results.catalogue import outputs

    window.report = lambda *_: None
    bench = window.Bench(Path(tempfile.mkdtemp(dir=path.parent)))
    bench.analyse(path, None, None)
    results = bench.window.workspace.results
    for output in outputs(bench.window.workspace.session.analysis):
        bench.longest_stall()
        wall, cpu = time.perf_counter(), time.process_time()
        results.navigator.choose(output.id)
        bench.wait()
        bench.window.repaint()
        cpu, wall, stall = time.process_time() - cpu, time.perf_counter() - wall, bench.longest_stall()
        usage = resource.getrusage(resource.RUSAGE_SELF)
        record(f"window: {output.id}", cpu, wall, usage, f"stall {stall * 1000:.0f} ms" * (stall > 0.1))
    jobs.shut_down()


def measure(options: argparse.Namespace, case: str, scale: int) -> pd.DataFrame:
    together = ",".join(part for part in options.parts if part not in ("command", "window"))
    parts = filter(None, [together, *(part for part in options.parts if part not in together)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{case}.csv"
        make(case, np.random.default_rng(options.seed), scale, options.workloads).to_csv(path, index=False)
        rows = []
        for part in parts:
            command = [sys.executable, __file__, case, f"--limit={options.limit}", f"--only={options.only}"]
            child = subprocess.run([*command, "--child", part, path], stdout=subprocess.PIPE, text=True)
            rows += map(json.loads, child.stdout.splitlines())
            if child.returncode:
                print(f"{case} x{scale}, {part}: FAILED with status {child.returncode}", flush=True)
    return pd.DataFrame(rows).assign(case=case, scale=scale)


def show(title: str, rows: pd.DataFrame) -> None:
    rows = rows.sort_values("cpu", ascending=False).round(2).astype({"MB": int})
    print(f"\n{title}\n{rows.to_string(index=False) if len(rows) else 'None'}", flush=True)


def main(options: argparse.Namespace) -> None:
    print(f"Seed {options.seed}", flush=True)
    parts = []
    for case in options.cases:
        parts.append(base := measure(options, case, 1))
        show(f"Slowest of {case}", base.nlargest(options.top, "cpu"))
        if options.scale > 1:
            parts.append(more := measure(options, case, options.scale))
            more["growth"] = more.cpu / more.what.map(base.set_index("what").cpu.clip(lower=NOISE_SECONDS))
            show(f"Slowest of {case} at {options.scale} times the size", more.nlargest(options.top, "cpu"))
    found = pd.concat(parts)
    if options.scale > 1:
        show("Grew faster than the data", found[found.growth > MOST_GROWTH * options.scale])
    show("Stopped, or stalled the window", found[found.note.str.match("stopped|stall")])
    if options.csv:
        found.to_csv(options.csv, index=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=f"of {', '.join(CASES)}")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--only", default="", help="a regular expression for the readers and exporters to time"
    )
    parser.add_argument("--scale", type=int, default=1, help="also run with this many times the persons")
    parser.add_argument("--seed", type=int, default=int(time.time()) % 100_000)
    parser.add_argument("--limit", type=int, default=120, help="seconds for any one thing")
    parser.add_argument("--top", type=int, default=12, help="lines to print for each case")
    parser.add_argument("--csv", type=Path, help="a file for every figure")
    parser.add_argument("--workloads", type=Path, default=ROOT.parent / "shared" / "workloads")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.child:
        main(options)
    else:
        part, path, settings = options.child[0], Path(options.child[1]), CASES[options.cases[0]]
        if part == "command":
            through_command(options.limit, path, settings)
        elif part == "window":
            signal.alarm(options.limit)  # Ends the process.
            through_window(path)
        else:
            through_api(Clock(options.limit, options.only), path, settings, part.split(","))
