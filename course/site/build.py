"""Run `jupyter-book build` strictly, with notebooks executed in parallel."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import joblib
from filelock import FileLock

from course import paths
from course.errors import CourseError
from course.site.options import JOBS_VARIABLE, ONLY_VARIABLE, RUNS_VARIABLE

_MOST_JOBS = 6  # each may take up to 1 GB
# jsonschema would spend seconds on a parser of web addresses that no schema here needs.
# requirements.txt leaves it out, but `pip install .` brings it.
_JUPYTER_BOOK = (
    "import sys; sys.modules['rfc3987_syntax'] = None; "
    "from jupyter_book.cli.main import main; main()"
)


def work_folder() -> Path:
    """The folder that holds `_build`: the checkout, but never an installed package."""
    return paths.ROOT if paths.IN_CHECKOUT else Path.cwd()


def _preview_pages(names: Sequence[str]) -> list[Path]:
    pages = []
    for name in names:
        stem = name.removeprefix("book/").removesuffix(".ipynb").removesuffix(".md")
        found = [path for end in ("ipynb", "md") if (path := paths.BOOK / f"{stem}.{end}").exists()]
        if not found:
            raise CourseError(f"The book has no page {name!r}. Name one like 06-svm.")
        pages.append(found[0].relative_to(paths.ROOT))
    return pages


def build(out: Path | None = None, jobs: int | None = None, only: Sequence[str] = ()) -> Path:
    """Build the site, or a preview of `only` some pages, and return the folder that holds it."""
    if jobs is not None and jobs < 1:
        raise CourseError(f"--jobs must be at least 1, not {jobs}.")
    if out is not None and out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Give --out a folder.")
    work, options = work_folder(), []
    environment = os.environ | {JOBS_VARIABLE: str(jobs or min(joblib.cpu_count(), _MOST_JOBS))}
    if only:
        pages = _preview_pages(only)
        environment[RUNS_VARIABLE] = str(work / "_build" / "runs")
        work = work / "_build" / "preview" / "-".join(pages[0].with_suffix("").parts[1:])
        work.mkdir(parents=True, exist_ok=True)
        root, *rest = (page.with_suffix("").as_posix() for page in pages)
        contents = {"root": root} | ({"entries": [{"file": name} for name in rest]} if rest else {})
        (work / "_toc.yml").write_text(json.dumps(contents), encoding="utf-8")
        options = ["--toc", str(work / "_toc.yml")]
        environment[ONLY_VARIABLE] = ",".join(page.as_posix() for page in pages)

    built = work / "_build"
    built.mkdir(exist_ok=True)
    command = [sys.executable, "-c", _JUPYTER_BOOK, "build"]
    strict = ["--warningiserror", "--nitpick", "--keep-going", "-q"]
    with FileLock(built / "build.lock"):
        print("Building the site. The first build runs every notebook.", flush=True)
        result = subprocess.run(
            [*command, str(paths.ROOT), "--path-output", str(work), *strict, *options],
            env=environment | {"PYTHONUTF8": "1"},
            check=False,
        )
        if result.returncode != 0:
            # Or the next build would skip the faulty page, and its warning with it.
            shutil.rmtree(built / ".doctrees", ignore_errors=True)
            raise CourseError("The site was not built. The cause is printed above.")
        if out is not None and out.resolve() != (built / "html").resolve():
            shutil.copytree(built / "html", out, dirs_exist_ok=True)
    return out or built / "html"
