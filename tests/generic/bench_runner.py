"""The benchmark runner scores right answers only."""
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from measure import Setting, run_task  # noqa: E402
from report import page, winners  # noqa: E402
from tasks import ROOT, Implementation, Task, load_tasks  # noqa: E402


def run(sizes=(1,), bytes_per_unit=1, needs=(), **implementations):
    task = Task("a/b", "a/b", "<title>", "items", list(sizes), 10, bytes_per_unit, 0, 2, 2, [], implementations,
                prepare="seq $size > input", needs=list(needs))
    return run_task(task, Setting(Path("/nonexistent"), True, 0.5))


class Runner(unittest.TestCase):
    def test_scores_the_light_sizes_and_names_the_winner(self):
        result = run(sizes=[1, 10, 100], slow=Implementation("sh -c 'echo seconds=9 >&2; cat input'", answer="list"),
                     quick=Implementation("cat input", expect=["(?m)^$size$"], answer="list"))
        self.assertEqual(result.failed, [])
        self.assertEqual([point.size for point in result.measurements], [1, 1, 10, 10])
        self.assertIn("| a/b | 10 items | quick |", winners([result]))
        self.assertIn("&lt;title&gt;", page([result], {}))

    def test_gives_a_wrong_answer_no_score(self):
        for implementations in [
            {"status": Implementation("false")},
            {"output": Implementation("echo 2", expect=["^$size"])},
            {"later run": Implementation("sh -c 'cat input; echo 2 > input'")},
            {"one": Implementation("echo 1", answer="number"), "other": Implementation("echo 2", answer="number")},
        ]:
            result = run(**implementations)
            self.assertEqual(result.measurements, [])
            self.assertIn("FAILED", winners([result]))

    def test_lists_what_it_skips(self):
        self.assertIn("free memory", winners([run(bytes_per_unit=2**60, big=Implementation("true"))]))
        self.assertIn("no-such-program is missing", winners([run(needs=["no-such-program"])]))

    def test_every_task_has_a_light_size_and_real_sources(self):
        for task in load_tasks():
            self.assertLessEqual(task.sizes[0], task.light_size, task.name)
            for source in task.sources:
                self.assertTrue((ROOT / source).is_dir(), source)


if __name__ == "__main__":
    if not (shutil.which("hyperfine") and shutil.which("time")):
        sys.exit(77)
    unittest.main()
