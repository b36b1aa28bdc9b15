"""Networks, the trainer and the exporter: the only code that needs torch."""

from nfisac.learning.exporter import export, export_classifier

__all__ = ["export", "export_classifier"]
