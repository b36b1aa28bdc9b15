"""What several commands' options share."""

from typing import Any

from typer.core import TyperCommand

LISTS = ("--methods", "--snr-db", "--paths")
METHOD_HELP = (
    "gridless, ls, lmmse, p-somp, cat-cenet, mat-cenet, mia-gan, score, score-langevin, "
    "an ONNX file, or module:function. By default, the best that fits."
)
MODEL_HELP = (
    "focus, stf, stf-no-transformer, fft-cnn or an ONNX file. By default, the shipped focus."
)


class ListCommand(TyperCommand):
    """Lets a list follow its option once, as in `--snr-db -10 0 10`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread, option = [], None
        for word in args:
            if word.startswith("--") or word == "-h":
                option = word if word in LISTS else None
                spread += [] if option else [word]
            else:
                spread += (
                    [f"{option}={part}" for part in word.split(",") if part] if option else [word]
                )
        return super().parse_args(ctx, spread)
