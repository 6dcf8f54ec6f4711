"""Time Rasch Desktop beside its peers, and print a Markdown table of each ratio against its target.

Run it with the project's Python on a quiet Linux or macOS machine: .venv/bin/python benchmarks/peers.py
"""

import argparse
import csv
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GROWTH, MOST_GROWTH, MOST_GIGABYTES = 10, 12, 3


@dataclass(frozen=True)
class Row:
    workload: str
    model: str
    method: str
    peer: str
    """As peer.R names it; or as peer.py does, after `py-`."""
    target: float
    facet: str = ""

    @property
    def name(self) -> str:
        return f"{self.workload}-{self.model}-{self.method}"


ROWS = [
    Row("clinic", "pcm", "cml", "eRm", 300),
    Row("clinic", "pcm", "jmle", "TAM-jml", 100),
    Row("survey", "pcm", "cml", "psychotools", 75),
    Row("survey", "pcm", "jmle", "TAM-jml", 50),
    Row("exam", "rasch", "cml", "psychotools", 25),
    Row("exam", "rasch", "jmle", "TAM-jml", 25),
    Row("survey", "pcm", "pairwise", "py-raschpy", 2),
    Row("survey", "pcm", "mml", "mirt", 10),
    Row("exam", "rasch", "mml", "mirt", 50),
    Row("graded", "gpcm", "mml", "py-mirt", 10),
    Row("graded", "grm", "mml", "py-mirt", 10),
    Row("graded", "nrm", "mml", "py-mirt", 10),
    Row("essays", "rsm", "mml", "py-mirt", 5, facet="rater"),
    Row("essays", "rsm", "jmle", "py-mirt", 10, facet="rater"),
]


@dataclass(frozen=True)
class Run:
    seconds: float
    loglik: float | None = None
    """None for a peer that was stopped at the time limit."""
    gigabytes: float = 0.0


class Failed(Exception):
    pass


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.data = cache(self._make)

    def _make(self, workload: str, scale: int) -> Path:
        folder = self.folder / str(scale)
        make = [sys.executable, self.options.workloads / "make.py", folder, workload]
        subprocess.run([*make, f"--seed={self.options.seed}", f"--scale={scale}"], check=True)
        return folder / f"{workload}.csv"

    def ours(self, row: Row, scale: int) -> Run:
        """The median of some runs, each in a new process, as a user would meet it."""
        runs = [self._analyze(row, self.data(row.workload, scale)) for _ in range(self.options.repeats)]
        seconds = statistics.median(run.seconds for run in runs)
        return Run(seconds, runs[0].loglik, max(run.gigabytes for run in runs))

    def _analyze(self, row: Row, data: Path) -> Run:
        out = self.folder / "out"
        command = [Path(sys.executable).with_name("rasch-desktop"), "analyze", data, "--out", out]
        command += ["--model", row.model, "--method", row.method, "--only", "summary"]
        command += ["--facet", row.facet] if row.facet else []
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
            said = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise Failed(f"rasch-desktop failed: {last_line(said)}")
        with (out / "summary.csv").open(encoding="utf-8", newline="") as file:
            summary = {line["name"]: line["value"] for line in csv.DictReader(file)}
        if summary["converged"] != "true":
            raise Failed("rasch-desktop did not converge")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(float(summary["seconds_estimating"]), float(summary["loglik"]), peak / 1e9)

    def peer(self, row: Row) -> Run:
        options, name = self.options, row.peer.removeprefix("py-")
        if row.peer.startswith("py-"):
            command = [options.peer_python, options.workloads / "peer.py"]
        else:
            rscript = options.tam_rscript if name.startswith(("TAM", "mirt")) else None
            command = [rscript or options.rscript, options.workloads / "peer.R"]
        command += [name, "mfrm" if row.facet else row.model, self.data(row.workload, options.scale)]
        try:
            child = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
            )
        except OSError as error:
            raise Failed(f"{command[0]}: {error.strerror}") from error
        with child:
            try:
                said = child.communicate(timeout=options.limit)[0]
            except subprocess.TimeoutExpired:
                return Run(options.limit)
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGKILL)
        if not (found := re.search(r"seconds=(\S+) loglik=(\S+)", said)):
            raise Failed(f"{row.peer} failed: {last_line(said)}")
        return Run(float(found[1]), float(found[2].replace("NA", "nan")))


def last_line(output: str) -> str:
    return " ".join(output.removesuffix("Execution halted\n").strip().splitlines()[-1:])


def compare(bench: Bench, row: Row) -> tuple[list[str], bool]:
    ours = bench.ours(row, bench.options.scale)
    cells = [f"{ours.seconds:.4f}", f"{ours.loglik:.2f}", f"{ours.gigabytes:.2f}"]
    if bench.options.no_peers:
        return cells, True
    peer = bench.peer(row)
    ratio, over = peer.seconds / ours.seconds, "> " if peer.loglik is None else ""
    cells += [row.peer, f"{over}{peer.seconds:.2f}", "stopped" if over else f"{peer.loglik:.2f}"]
    met = ratio >= row.target
    verdict = "met" if met else "**not shown**" if over else "**missed**"
    return [*cells, f"{over}{ratio:,.{int(ratio < 20)}f}×", f"{row.target:g}×", verdict], met


def grow(bench: Bench, row: Row) -> tuple[list[str], bool]:
    small, large = (bench.ours(row, bench.options.scale * factor) for factor in (1, GROWTH))
    growth = large.seconds / small.seconds
    met = growth <= MOST_GROWTH and large.gigabytes < MOST_GIGABYTES
    cells = [f"{small.seconds:.4f}", f"{large.seconds:.4f}", f"{growth:.1f}×", f"{large.gigabytes:.2f}"]
    return [*cells, f"≤ {MOST_GROWTH}×, < {MOST_GIGABYTES} GB", "met" if met else "**missed**"], met


def print_table(bench: Bench, rows: list[Row], headings: list[str], measure) -> bool:
    """Each line is printed as soon as it is measured. Returns whether every target was met."""
    print(f"\n| Workload | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}", flush=True)
    all_met = True
    for row in rows:
        try:
            cells, met = measure(bench, row)
        except Failed as failure:
            cells, met = [str(failure)], False
        print(f"| {row.name} | {' | '.join(cells)} |", flush=True)
        all_met &= met
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "--workloads",
        type=Path,
        default=ROOT.parent / "shared" / "workloads",
        help="holds make.py and peer.R",
    )
    add("--seed", type=int, default=1)
    add("--scale", type=int, default=1, help="multiplies the number of persons")
    add("--only", default="", help="rows whose name holds one of these, such as clinic,exam-rasch-cml")
    add("--repeats", type=int, default=3, help="runs of ours, of which the median counts")
    add("--no-peers", action="store_true", help="time only Rasch Desktop")
    add("--no-growth", action="store_true", help=f"skip the runs at {GROWTH} times the size")
    add("--limit", type=float, default=150, help="seconds after which a peer is stopped")
    add("--rscript", default="Rscript", help="an Rscript that has the R peers")
    add("--tam-rscript", help="another Rscript for TAM and mirt, if they are installed apart")
    add(
        "--peer-python",
        default="python3",
        help="the Python of an environment with mirt and raschpy from PyPI",
    )
    options = parser.parse_args()
    rows = [row for row in ROWS if any(part in row.name for part in options.only.split(","))]
    if not rows:
        parser.error(f"--only matches none of: {', '.join(row.name for row in ROWS)}")
    if not (options.workloads / "make.py").is_file():
        parser.error(f"{options.workloads} has no make.py; name its folder with --workloads")

    print(f"Seed {options.seed}, scale {options.scale}, {os.cpu_count()} cores, median of {options.repeats}.")
    headings = ["Seconds", "Log-likelihood", "Peak GB"]
    if not options.no_peers:
        headings += ["Peer", "Its seconds", "Its log-likelihood", "Ratio", "Target", "Verdict"]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        met = print_table(bench, rows, headings, compare)
        if not options.no_growth:
            headings = ["Seconds", f"At {GROWTH}× the size", "Growth", "Peak GB", "Target", "Verdict"]
            met &= print_table(bench, rows, headings, grow)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
