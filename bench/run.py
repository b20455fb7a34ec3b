"""Runs racheck's benchmarks, and writes their results as JSON, Markdown and one HTML page."""
import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

from measure import Setting, run_task
from report import page, winners
from tasks import ROOT, git, has_changed, load_tasks


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="run the tasks whose name holds this text")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="Meson's build folder")
    parser.add_argument("--output", type=Path, help="where results go (default: bench-results in the build folder)")
    parser.add_argument("--light", action="store_true", default=os.environ.get("CI") == "true",
                        help="small sizes and two runs each (the default when CI=true)")
    parser.add_argument("--changed-since", metavar="COMMIT", help="run only the tasks whose sources have changed")
    parser.add_argument("--memory-share", type=float, default=0.5, metavar="SHARE",
                        help="skip sizes that need more than this share of the free memory (default: 0.5)")
    return parser.parse_args()


def describe_run(is_light: bool) -> dict[str, str]:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return {
        "commit": git("describe", "--always", "--dirty") if (ROOT / ".git").exists() else "unknown",
        "machine": f"{models[0]}, {os.cpu_count()} processors, {memory:.0f} GiB, {platform.system()}",
        "setting": "light" if is_light else "full",
    }


def main() -> int:
    arguments = parse_arguments()
    setting = Setting(arguments.build.resolve(), arguments.light, arguments.memory_share)
    for program in ["hyperfine", "time", str(setting.build / "racheck")]:
        if not shutil.which(program):
            sys.exit(f"bench: {program} is missing; `./dev bench` installs and builds what is needed")
    tasks = [task for task in load_tasks() if arguments.filter in task.name]
    if not tasks:
        sys.exit(f"bench: no task's name holds '{arguments.filter}'")
    try:
        tasks = [task for task in tasks if not arguments.changed_since or has_changed(task, arguments.changed_since)]
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: {error.stderr.strip()}")

    output = arguments.output or setting.build / "bench-results"
    output.mkdir(parents=True, exist_ok=True)
    about = describe_run(setting.is_light)
    results = []
    for number, task in enumerate(tasks, 1):
        print(f"[{number}/{len(tasks)}] {task.name}", end="", file=sys.stderr, flush=True)
        start = time.monotonic()
        results.append(run_task(task, setting))
        print(f" ({time.monotonic() - start:.0f} s)", file=sys.stderr)
        record = about | asdict(results[-1])
        (output / f"{task.name.replace('/', '.')}.json").write_text(json.dumps(record, indent=1) + "\n")
    table = winners(results)
    (output / "winners.md").write_text(table, encoding="utf-8")
    (output / "index.html").write_text(page(results, about), encoding="utf-8")
    print(f"{table}\nThe charts are in {output / 'index.html'}")
    return int(any(result.failed for result in results))


if __name__ == "__main__":
    sys.exit(main())
