"""The command that classifies a data set."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from nfisac.cli.options import MODEL_HELP
from nfisac.cli.progress import progress
from nfisac.errors import InputError
from nfisac.files import check_destination, replacing


def classify(
    data: Annotated[Path, Argument(help="A data set's folder.", show_default=False)],
    out: Annotated[Path, Option(help="The JSON file to write: one answer for each sample.")],
    model: Annotated[str | None, Option(help=MODEL_HELP)] = None,
) -> None:
    """Label each sample's strongest object. With true labels, print the confusion matrix."""
    from threadpoolctl import threadpool_limits

    from nfisac.recognition.classifier import Classifier
    from nfisac.recognition.data.store import DataSet
    from nfisac.results.confusion import summary

    samples = DataSet(data)
    check_destination(out, sources=[Path(model) if model else None])
    if data.resolve() in out.resolve().parents and out.suffix != ".json":
        raise InputError(f"{out} would overwrite part of the data set")
    classifier, answers = Classifier(samples.dwell, model), []
    with progress("Classifying", len(samples)) as advance, threadpool_limits(1):
        for sample in range(len(samples)):
            answers.append(classifier.classify(samples.echoes(sample)))
            advance(1)
    with replacing(out) as draft:
        rows = (json.dumps({**asdict(answer), "model": classifier.method}) for answer in answers)
        draft.write_text("[\n" + ",\n".join(rows) + "\n]\n")
    if classifier.spoiled:
        echo(f"nfisac: {classifier.spoiled} samples are not finite, and are `unknown`", err=True)
    if samples.labels is not None:
        echo(summary(samples.labels, [answer.label for answer in answers], samples.shape_ids))
    echo(f"Wrote {len(answers):,} answers of the model {classifier.method} to {out}")
