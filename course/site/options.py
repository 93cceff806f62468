"""How `course build` passes its options through the `jupyter-book` command.

Apart from the extension, so that the command need not import Sphinx to start it.
"""

JOBS_VARIABLE = "COURSE_BUILD_JOBS"
ONLY_VARIABLE = "COURSE_BUILD_ONLY"
RUNS_VARIABLE = "COURSE_BUILD_RUNS"
