"""Networks, the trainer and the exporter: the only code that needs torch."""
