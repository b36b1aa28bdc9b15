"""The command that measures speed."""

from typing import Annotated

from typer import Option, echo

from nfisac.cli.progress import progress


def bench(
    seconds: Annotated[float, Option(min=0.001, max=600, help="Of CPU time, for each run.")] = 1,
    rounds: Annotated[int, Option(min=1, help="Runs of each; the median is shown.")] = 5,
) -> None:
    """Time the channel and echo blocks beside Sionna PHY, channel_model and gr-radar."""
    from nfisac import _kernels
    from nfisac.benchmarks.cases import CASES

    rows = [["Block", "Antennas", "Paths", "nfisac", "Peer", "Its rate", "Ratio"], ["---"] * 7]
    with progress("Measuring", len(CASES)) as advance:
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
    echo(f"Millions of antenna-samples per CPU-second, with {_kernels.simd_targets()[0]}:\n")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        echo(f"| {' | '.join(map(str.ljust, row, widths))} |")
