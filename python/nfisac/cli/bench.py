"""The command that measures speed."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option, echo

from nfisac.benchmarks.timing import Job, rates
from nfisac.cli.progress import progress
from nfisac.errors import InputError, suggest
from nfisac.results.tables import markdown


def bench(
    parts: Annotated[
        list[str] | None,
        Argument(
            help="propagation, estimation, scattering, recognition or else all.",
            show_default=False,
        ),
    ] = None,
    seconds: Annotated[float, Option(min=0.001, max=600, help="Of CPU time, for each run.")] = 1,
    rounds: Annotated[int, Option(min=1, help="Runs of each; the median is shown.")] = 5,
) -> None:
    """Time the blocks, estimators, surface solver and classifier, beside their peers."""
    from nfisac import _kernels

    tables = {
        "propagation": _propagation,
        "estimation": _estimation,
        "scattering": _scattering,
        "recognition": _recognition,
    }
    for part in set(parts or ()) - set(tables):
        raise InputError(f"there is no benchmark '{part}'; {suggest(part, tables)}")
    echo(f"SIMD target: {_kernels.simd_targets()[0]}")
    for part in parts or tables:
        echo(f"\n{tables[part](seconds, rounds)}")


def _propagation(seconds: float, rounds: int) -> str:
    from nfisac.benchmarks.cases import CASES

    rows = []
    with progress("Timing the blocks", len(CASES)) as advance:
        for case in CASES:
            ours, peers = case.measure(seconds, rounds)
            block = f"{case.block.__name__}, {case.domain}"
            own = [block, str(case.antennas), str(case.paths), f"{ours / 1e6:.0f}"]
            for name in case.peers:
                rate = peers.get(name)
                theirs = [f"{rate / 1e6:.3g}", f"{ours / rate:.1f}×"] if rate else ["missing", ""]
                rows.append([*own, name, *theirs])
                own = [""] * len(own)
            advance(1)
    header = ["Block", "Antennas", "Paths", "nfisac", "Peer", "Its rate", "Ratio"]
    return f"Millions of antenna-samples per CPU-second:\n\n{markdown(header, rows)}"


def _estimation(seconds: float, rounds: int) -> str:
    from nfisac.benchmarks.estimators import estimator_jobs

    measured = _on_one_core("the estimators", estimator_jobs, seconds, rounds)
    rows = [
        [name, f"{rate:,.0f}", f"{rate / measured['cat-cenet']:.1f}×"]
        for name, rate in measured.items()
    ]
    return markdown(["Estimator", "Estimates per CPU-second", "Over cat-cenet"], rows)


def _scattering(seconds: float, rounds: int) -> str:
    from nfisac.benchmarks.scattering import tensor_jobs

    measured = _on_one_core("the surface solver", tensor_jobs, seconds, rounds)
    rows = [[name, f"{1 / rate:.3g}"] for name, rate in measured.items()]
    return markdown(["A car at 20 m and 4.9 GHz; 64 × 64 antennas, 16 tones", "CPU-seconds"], rows)


def _recognition(seconds: float, rounds: int) -> str:
    from nfisac.benchmarks.classifiers import classifier_jobs

    measured = _on_one_core("the classifiers", classifier_jobs, seconds, rounds)
    rows = [
        [name, f"{rate:,.0f}", f"{rate / measured['stf']:.1f}×"] for name, rate in measured.items()
    ]
    return markdown(["Classifier", "Dwells of (8, 8) per CPU-second", "Over stf"], rows)


def _on_one_core(
    what: str, make_jobs: Callable[[], dict[str, Job]], seconds: float, rounds: int
) -> dict[str, float]:
    from threadpoolctl import threadpool_limits

    with progress(f"Timing {what}", 1), threadpool_limits(1):
        jobs = make_jobs()
        return dict(zip(jobs, rates(list(jobs.values()), seconds, rounds), strict=True))
