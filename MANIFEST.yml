title: gr-nfisac
version: 0.1.0
brief: Near-field integrated sensing and communication with very large arrays
tags: [near field, ISAC, XL-MIMO, OFDM, radar, channel model, ONNX]
author: [The gr-nfisac contributors]
copyright_owner: [The gr-nfisac contributors]
license: GPL-3.0-or-later
gr_supported_version: ["3.10"]
description: >-
  Spherical-wave channel and echo blocks, an OFDM uplink and radar built on them, and streaming
  channel estimators that run ONNX models.
