"""An assignment's folder: its manifest, its secret and its frozen copy of the exercises' code."""

import hashlib
import json
import platform
import shutil
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path

from course.errors import CourseError
from course.grading.limits import Limits
from course.grading.storage import read_versioned, write_json
from course.paths import HELPERS

FORMAT = 1
MANIFEST = "assignment.json"
SECRET = "secret.txt"
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")


@dataclass(frozen=True)
class Item:
    """An exercise, as it was when it was assigned."""

    id: str
    title: str
    points: float
    answers: list[str]


@dataclass(frozen=True)
class Assignment:
    folder: Path
    name: str
    exercises: list[Item]
    limits: Limits
    needs_pets: bool
    versions: dict[str, str]
    files: dict[str, str]  # the hash of each frozen file

    @property
    def frozen(self) -> Path:
        return self.folder / "frozen"

    @property
    def handout(self) -> Path:
        return self.folder / "handout" / f"{self.name}.ipynb"

    @property
    def solution(self) -> Path:
        return self.folder / "solution" / f"{self.name}.ipynb"

    @property
    def results(self) -> Path:
        return self.folder / "results"

    @property
    def autograder(self) -> Path:
        return self.folder / "gradescope.zip"

    @property
    def max_points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def answers(self) -> frozenset[str]:
        return frozenset(name for exercise in self.exercises for name in exercise.answers)

    def own_paths(self) -> list[Path]:
        """What is not a submission, if submissions are kept in this folder."""
        names = ("handout", "solution", "frozen", "results", MANIFEST, SECRET)
        return [self.autograder, *(self.folder / name for name in names)]

    def secret(self) -> str:
        path = self.folder / SECRET
        secret = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
        if not secret:
            raise CourseError(f"{path} is missing or empty. Restore it from a copy.")
        return secret

    def private_sources(self) -> dict[str, str]:
        """The public half of each private topic."""
        halves = sorted(self.frozen.glob("private/*/__init__.py"))
        return {path.parent.name: path.read_text(encoding="utf-8-sig") for path in halves}

    def fingerprint(self) -> str:
        """Changes whenever the same notebook might get other marks."""
        state = [self.name, self.secret(), hash_files(self.frozen), installed_versions()]
        return hashlib.sha256(json.dumps([*state, sorted(self.answers)]).encode()).hexdigest()

    def changes(self) -> list[str]:
        """Whatever bears on marks and is not as it was on the day this was assigned."""
        now, files = installed_versions(), hash_files(self.frozen)
        changes = [
            f"{name} was {version} and is now {now[name]}"
            for name, version in self.versions.items()
            if now.get(name, version) != version
        ]
        for name in sorted({*files, *self.files}):
            if files.get(name) != self.files.get(name):
                verb = (
                    "removed" if name not in files else "edited" if name in self.files else "added"
                )
                changes.append(f"frozen/{name} was {verb}")
        return changes + [
            f"the course's {topic} exercises were updated. Grading uses them as they were, but a "
            "student with the newer course may have seen other data"
            for topic in self._updated_topics()
        ]

    def _updated_topics(self) -> list[str]:
        topics = {exercise.id.partition(".")[0] for exercise in self.exercises}
        now = hash_files(HELPERS / "exercises" / "topics")
        return [
            topic
            for topic in sorted(topics - set(self.private_sources()))
            if now.get(f"{topic}/__init__.py")
            != self.files.get(f"helpers/exercises/topics/{topic}/__init__.py")
        ]

    def save(self) -> None:
        content = {name: value for name, value in asdict(self).items() if name != "folder"}
        write_json(self.folder / MANIFEST, {"format": FORMAT, **content})


def load_assignment(folder: Path) -> Assignment:
    if not (folder / MANIFEST).is_file():
        raise CourseError(
            f"{folder} is not an assignment: it has no {MANIFEST}. Give the folder that "
            "`course assign` wrote."
        )
    saved = read_versioned(folder / MANIFEST, FORMAT)
    try:
        assignment = Assignment(
            folder.resolve(),
            saved["name"],
            [Item(**exercise) for exercise in saved["exercises"]],
            Limits(**saved["limits"]),
            saved["needs_pets"],
            saved["versions"],
            saved["files"],
        )
    except (KeyError, TypeError) as error:
        raise CourseError(f"{folder / MANIFEST} is damaged ({error!r}).") from error
    if not (assignment.frozen / "helpers" / "exercises").is_dir():
        raise CourseError(f"{assignment.frozen} is missing or incomplete. Restore it from a copy.")
    return assignment


def freeze(frozen: Path, private: list[Path]) -> None:
    """Copy `helpers` and the private topics, so that no update can change a mark."""
    litter = shutil.ignore_patterns("__pycache__", ".*", "*.ipynb")
    shutil.copytree(HELPERS, frozen / "helpers", ignore=litter)
    for topic in private:
        shutil.copytree(topic, frozen / "private" / topic.name, ignore=litter)


def hash_files(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in sorted(folder.rglob("[!.]*")):
        if path.is_file() and "__pycache__" not in path.parts:
            content = path.read_bytes().replace(b"\r\n", b"\n")  # git on Windows rewrites these
            hashes[path.relative_to(folder).as_posix()] = hashlib.sha256(content).hexdigest()[:16]
    return hashes


def installed_versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {name: metadata.version(name) for name in _LIBRARIES}
