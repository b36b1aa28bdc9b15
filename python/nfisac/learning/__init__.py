"""Networks, the trainer and the exporter: the only code that needs torch."""

from nfisac.learning.exporter import export

__all__ = ["export"]
