id: nfisac_ofdm_modulator
label: Array OFDM Modulator
category: '[Near-field ISAC]/Array'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part
- id: antennas
  label: Antennas
  dtype: int
  default: len(scene.users)

inputs:
- label: tones
  domain: stream
  dtype: complex
  vlen: ${ antennas }

outputs:
- label: samples
  domain: stream
  dtype: complex
  vlen: ${ antennas }

asserts:
- ${ antennas > 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.ofdm_modulator(${scene}, ${antennas})

documentation: |-
  Turns subcarriers into samples with a cyclic prefix, on every antenna, at the same power.

  Antennas: len(scene.users) before a channel, and len(scene.tx_antennas) before an echo.

file_format: 1
