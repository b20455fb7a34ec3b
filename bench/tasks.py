"""The tasks under bench/<domain>/<task>/config.json, and what measuring one gives. README.md describes each key."""
import json
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent

# A change to these bears on every task.
SHARED_SOURCES = ["meson.build", "ra/", "cli/", "bench/*.py", "bench/tools/"]


@dataclass
class Implementation:
    command: str
    expect: list[str] = field(default_factory=list)
    status: int = 0
    answer: str = ""
    baseline: bool = False
    max_size: int | None = None


@dataclass
class Task:
    name: str
    folder: str
    title: str
    unit: str
    sizes: list[int]
    light_size: int
    bytes_per_unit: int
    warmup: int
    min_runs: int
    max_runs: int
    sources: list[str]
    implementations: dict[str, Implementation]
    prepare: str = "true"
    needs: list[str] = field(default_factory=list)
    variant: str = ""


@dataclass
class Measurement:
    implementation: str
    size: int
    seconds: float
    cpu_seconds: float
    peak_kib: int
    runs: int
    digest: str


@dataclass
class Result:
    task: Task
    measurements: list[Measurement] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)


def git(*arguments: str) -> str:
    return subprocess.run(["git", "-C", ROOT, *arguments], check=True, capture_output=True, text=True).stdout.strip()


def load_tasks() -> list[Task]:
    tasks = []
    for path in sorted(BENCH.glob("*/*/config.json")):
        config = json.loads(path.read_text())
        variants = config.pop("variants", [])
        config["implementations"] = {name: Implementation(**keys) for name, keys in config["implementations"].items()}
        folder = path.parent.relative_to(BENCH).as_posix()
        task = Task(name=folder, folder=folder, **config)
        tasks += [replace(task, name=f"{folder}/{variant}", variant=variant) for variant in variants] or [task]
    return tasks


def has_changed(task: Task, commit: str) -> bool:
    paths = ["--", f"bench/{task.folder}/", *task.sources, *SHARED_SOURCES]
    return bool(git("diff", "--name-only", "--end-of-options", commit, *paths) or
                git("ls-files", "--others", "--exclude-standard", *paths))
