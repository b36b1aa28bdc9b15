"""The command line. Each command imports what it needs only as it runs, so all start fast."""

import sys

import typer

from nfisac.cli import (
    bench,
    classify,
    companion,
    dataset,
    doctor,
    estimate,
    rcs,
    reproduce,
    scenes,
    sweep,
    train,
)
from nfisac.cli.options import ListCommand
from nfisac.errors import NfisacError

app = typer.Typer(
    help="Near-field sensing and communication with very large arrays.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    scenes.demo,
    scenes.run,
    scenes.simulate,
    rcs.rcs,
    estimate.estimate,
    sweep.sweep,
    dataset.dataset,
    classify.classify,
    train.train,
    reproduce.reproduce,
    companion.grc,
    bench.bench,
    doctor.doctor,
):
    app.command(cls=ListCommand)(command)


def main() -> None:
    try:
        app(prog_name="nfisac")
    except NfisacError as error:
        sys.exit(f"nfisac: {error}")
    except OSError as error:
        path = error.filename2 or error.filename
        sys.exit(f"nfisac: {path}: {error.strerror}" if path else f"nfisac: {error}")
    except MemoryError as error:
        sys.exit(f"nfisac: out of memory: {error}")
    except ImportError as error:
        sys.exit(f"nfisac: {error}; `nfisac doctor` says what to install")
