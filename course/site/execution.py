"""Run notebooks for the site, side by side, and keep each result until its inputs change."""

import hashlib
import importlib.metadata
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import nbformat
from filelock import FileLock
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from course.errors import CourseError
from course.notebook_client import NotebookClient
from course.paths import HELPERS
from course.site.claims import Claim, Claims

CELL_SECONDS = 900
_KERNEL_SIDE = "__import__('course.site.kernel_side').site.kernel_side"
_LIBRARIES = ("matplotlib", "numpy", "pandas", "pywavelets", "scikit-learn", "scipy")
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}


class Run(TypedDict):
    """What one execution of a notebook gave, and what it depended on."""

    code: str
    prose: str
    helpers: dict[str, str]
    outputs: list[list[dict[str, Any]]]  # one list for each code cell
    claims: dict[str, Any]


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from None


def missing_data(path: Path) -> str:
    """Why a notebook that needs the download cannot run, or "" if it can."""
    if "cats-and-dogs" not in path.stem:
        return ""
    from helpers.datasets import DataUnavailable, cats_and_dogs_folder

    try:
        cats_and_dogs_folder()
    except DataUnavailable as error:
        return str(error)
    return ""


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


@cache
def _versions() -> list[str]:
    return [sys.version, *map(importlib.metadata.version, _LIBRARIES)]


def _code_digest(notebook: NotebookNode) -> str:
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    return _digest(code, _versions())


def _answers(run: Run, claims: Claims) -> bool:
    """Whether a run measured every claim. Finding them is slow, so unchanged prose is spared it."""
    return run.get("prose") == _digest(claims.table, claims.passages) or all(
        claim.key in run["claims"] for claim in claims.measured()
    )


class Runs:
    """A folder of stored runs."""

    def __init__(self, folder: Path, helpers: Path = HELPERS) -> None:
        self.folder, self.helpers = folder, helpers
        folder.mkdir(parents=True, exist_ok=True)

    def file(self, path: Path) -> Path:
        python = f"py{sys.version_info.major}{sys.version_info.minor}"
        return self.folder / f"{path.parent.name}-{path.stem}-{python}.json"

    def stored(self, path: Path) -> Run | None:
        """The last run, if it still stands for the notebook's code, claims and `helpers`."""
        if not self.file(path).exists():
            return None
        run: Run = json.loads(self.file(path).read_text(encoding="utf-8"))
        notebook = read_notebook(path)
        is_fresh = (
            run["code"] == _code_digest(notebook)
            and _answers(run, Claims(path, notebook))
            and all(_file_digest(self.helpers / n) == was for n, was in run["helpers"].items())
        )
        return run if is_fresh else None

    def get(self, path: Path, one_thread: bool = True) -> Run:
        """The stored run, or a new one."""
        with FileLock(self.file(path).with_suffix(".lock")):
            run = self.stored(path)
            if run is None:
                run = self._execute(path, one_thread)
                draft = self.file(path).with_suffix(".draft")
                draft.write_text(json.dumps(run), encoding="utf-8")
                draft.replace(self.file(path))
            return run

    def refresh(self, paths: Sequence[Path], jobs: int) -> None:
        """Run every notebook that needs it, and name all those that fail."""
        stale = [path for path in paths if self.stored(path) is None]
        print(f"Running {len(stale)} of {len(paths)} notebooks, {jobs} at a time.", flush=True)

        def timed(path: Path) -> float:
            started = time.perf_counter()
            self.get(path, one_thread=jobs > 1)
            return time.perf_counter() - started

        failures = []
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {pool.submit(timed, path): path for path in stale}
            for done, future in enumerate(as_completed(futures), start=1):
                try:
                    outcome = f"{future.result():.0f} s"
                except CourseError as error:
                    failures.append(str(error))
                    outcome = "FAILED"
                path = futures[future]
                print(f"  [{done}/{len(stale)}] {_name(path)}: {outcome}", flush=True)
        finally:
            pool.shutdown(cancel_futures=True)
        if failures:
            raise CourseError("\n\n".join(failures))

    def _execute(self, path: Path, one_thread: bool) -> Run:
        notebook = read_notebook(path)
        # Taken first, so that a file edited during the run counts as changed. The explorers' script
        # and style are left out: the site loads them afresh, and no output holds them.
        before = {
            file: _file_digest(file)
            for file in self.helpers.rglob("*")
            if file.parent.name not in ("__pycache__", "web")
        }
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        claims = Claims(path, notebook)
        cells, probes = _with_probes(code, claims.measured())
        _run_cells(cells, _name(path), self.helpers, one_thread)
        reports = [probe.outputs[-1].data["application/json"] for probe in probes]
        used = set(map(Path, reports.pop()["files"])) & set(before)
        return Run(
            code=_code_digest(notebook),
            prose=_digest(claims.table, claims.passages),
            helpers={file.relative_to(self.helpers).as_posix(): before[file] for file in used},
            outputs=[cell.outputs for cell in code],
            claims={key: value for report in reports for key, value in report.items()},
        )


def _name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _with_probes(
    code: list[NotebookNode], claims: list[Claim]
) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """All the cells to run, and those among them that report claims and, last, files."""
    cells, probes = [nbformat.v4.new_code_cell(f"{_KERNEL_SIDE}.watch_files()")], []
    for count in range(len(code) + 1):
        if due := {claim.key: claim.expression for claim in claims if claim.after == count}:
            probes.append(
                nbformat.v4.new_code_cell(f"{_KERNEL_SIDE}.report_claims({due!r}, vars())")
            )
            cells.append(probes[-1])
        cells += code[count : count + 1]
    probes.append(nbformat.v4.new_code_cell(f"{_KERNEL_SIDE}.report_files()"))
    return [*cells, probes[-1]], probes


def _run_cells(cells: list[NotebookNode], name: str, helpers: Path, one_thread: bool) -> None:
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    search_path = filter(None, [str(helpers.parent), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"COURSE_STATIC": "1", "PYTHONPATH": os.pathsep.join(search_path)}
    environment.pop("MPLBACKEND", None)  # figures must reach the page, not a window
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=CELL_SECONDS,
            startup_timeout=180,
            coalesce_streams=True,
            shutdown_kernel="immediate",
            extra_arguments=["--log-level=ERROR"],
        )
        try:
            client.execute(cwd=folder, env=environment | (_ONE_THREAD if one_thread else {}))
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise CourseError(f"{name} failed.\n{_without_colours(str(error))}") from None
    # An error while a result is displayed does not fail its cell.
    for output in (output for cell in cells for output in cell.outputs):
        if output.output_type == "error":
            raise CourseError(f"{name} failed.\n{output.ename}: {output.evalue}")


def _without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text).strip()
