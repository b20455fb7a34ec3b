"""Runs one task: GNU time takes the peak memory, hyperfine the time, and every run's output is verified."""
import hashlib
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from string import Template

from tasks import ROOT, Implementation, Measurement, Result, Task


class WrongAnswer(Exception):
    pass


@dataclass
class Setting:
    build: Path
    is_light: bool
    memory_share: float


@dataclass
class Workplace:
    """A scratch folder that holds the inputs of one size."""
    folder: Path
    variables: dict[str, str]

    def expand(self, text: str) -> str:
        return Template(text).safe_substitute(self.variables)

    def run(self, command: list[str]) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(command, cwd=self.folder, env=os.environ | self.variables, stdin=subprocess.DEVNULL,
                              capture_output=True)


def require(condition: object, problem: str, run: subprocess.CompletedProcess[bytes]) -> None:
    if not condition:
        raise WrongAnswer(f"{problem}: {(run.stderr or run.stdout)[-300:].decode(errors='replace').strip()}")


def available_bytes() -> int:
    return 1024 * int(re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0])


def verified_run(place: Workplace, implementation: Implementation, command: list[str]) -> tuple[bytes, int]:
    """The output that every later run must repeat, and the peak memory."""
    run = place.run(["time", "--quiet", "--format=%M", "--output=peak", *command])
    require(run.returncode == implementation.status, f"status {run.returncode}", run)
    for pattern in map(place.expand, implementation.expect):
        require(re.search(pattern.encode(), run.stdout + run.stderr), f"no match for {pattern}", run)
    return run.stdout, int((place.folder / "peak").read_text())


def measure(place: Workplace, task: Task, name: str, is_light: bool) -> Measurement:
    implementation = task.implementations[name]
    command = [place.expand(word) for word in shlex.split(implementation.command)]
    output, peak_kib = verified_run(place, implementation, command)
    warmup, least, most = (0, 2, 2) if is_light else (task.warmup, task.min_runs, task.max_runs)
    run = place.run(["hyperfine", "--shell=none", "--style=none", "--output=inherit", "--ignore-failure",
                     f"--warmup={warmup}", f"--min-runs={least}", f"--max-runs={most}", "--export-json=times",
                     shlex.join(command)])
    require(run.returncode == 0, "hyperfine failed", run)
    timing = json.loads((place.folder / "times").read_text())["results"][0]
    runs = len(timing["times"])
    require(set(timing["exit_codes"]) == {implementation.status}, "a timed run had another status", run)
    require(run.stdout == output * (warmup + runs), "a timed run gave another answer", run)
    seconds, cpu_seconds = timing["median"], timing["user"] + timing["system"]
    if own_times := re.findall(rb"^seconds=(\S+)$", run.stderr, re.MULTILINE):
        seconds = cpu_seconds = statistics.median(map(float, own_times[warmup:]))
    digest = hashlib.sha256(output).hexdigest()[:16]
    return Measurement(name, int(place.variables["size"]), seconds, cpu_seconds, peak_kib, runs, digest)


def measure_size(place: Workplace, result: Result, size: int, is_light: bool) -> None:
    task = result.task
    prepared = place.run(["sh", "-ec", task.prepare])
    require(prepared.returncode == 0, "the inputs could not be made", prepared)
    digests: dict[str, str] = {}
    measurements = []
    for name, implementation in task.implementations.items():
        if size > (implementation.max_size or size):
            continue
        try:
            measurement = measure(place, task, name, is_light)
        except WrongAnswer as problem:
            result.failed.append(f"{name} at {size:,}: {problem}")
            continue
        answer = implementation.answer
        if answer and digests.setdefault(answer, measurement.digest) != measurement.digest:
            raise WrongAnswer(f"{name} disagrees with the others on the {answer}")
        measurements.append(measurement)
    result.measurements += measurements


def run_task(task: Task, setting: Setting) -> Result:
    result = Result(task)
    path = os.pathsep.join([str(setting.build), str(setting.build / "bench"), os.environ["PATH"]])
    variables = {"PATH": path, "root": str(ROOT), "build": str(setting.build), "variant": task.variant}
    for need in (Template(need).substitute(variables) for need in task.needs):
        if not (shutil.which(need, path=path) or Path(need).is_absolute() and Path(need).exists()):
            result.skipped.append(f"all sizes: {Path(need).name} is missing")
            return result
    for size in (size for size in task.sizes if size <= task.light_size or not setting.is_light):
        if size * task.bytes_per_unit > setting.memory_share * available_bytes():
            result.skipped.append(f"{size:,} {task.unit}: needs over {setting.memory_share:.0%} of the free memory")
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                measure_size(Workplace(Path(folder), variables | {"size": str(size)}), result, size, setting.is_light)
            except WrongAnswer as problem:
                result.failed.append(f"at {size:,}: {problem}")
    return result
