"""Several files at once. One that fails does not stop the rest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from upright.command import files
from upright.command.job import Job, Options, run
from upright.command.wording import explain


@dataclass(frozen=True)
class JobResult:
    job: Job
    summary: str = ""
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def make_jobs(sources: list[Path], output: str | None, report: str | None) -> list[Job]:
    sources = list({files.identity(source): source for source in sources}.values())
    # If the command has been run before, take*.csv also matches its result, take1-forces.csv.
    sources = [source for source in sources if not files.looks_like_a_result(source)] or sources
    several = len(sources) > 1
    return [
        Job(
            source,
            files.destination(source, output, several, "-forces.csv"),
            None if report is None else files.destination(source, report, several, "-report.html"),
        )
        for source in sources
    ]


def run_all(jobs: list[Job], options: Options, workers: int | None) -> Iterator[JobResult]:
    """Run the jobs, and yield the result of each as it finishes."""
    inputs = {files.identity(job.source) for job in jobs}
    claims = Counter(files.identity(path) for job in jobs for path in job.results.values())
    ready = []
    for job in jobs:
        paths = job.results.values()
        if taken := [path for path in paths if files.identity(path) in inputs]:
            yield JobResult(job, error=f"{taken[0]} is an input, and will not be written over")
        elif shared := [path for path in paths if claims[files.identity(path)] > 1]:
            yield JobResult(job, error=f"two results would both be written to {shared[0]}")
        else:
            ready.append(job)
    if len(ready) < 2 or workers == 1:
        yield from (_attempt(job, options) for job in ready)
        return

    from joblib import Parallel, cpu_count, delayed

    pool = Parallel(min(workers or cpu_count(), len(ready)), return_as="generator_unordered")
    try:
        for result in pool(delayed(_attempt)(job, options) for job in tuple(ready)):
            ready.remove(result.job)
            yield result
    except RuntimeError:  # the system has killed a worker, most likely for its memory
        yield from (_attempt(job, options) for job in ready)


def _attempt(job: Job, options: Options) -> JobResult:
    try:
        return JobResult(job, *run(job, options))
    except Exception as error:
        return JobResult(job, error=explain(error))
