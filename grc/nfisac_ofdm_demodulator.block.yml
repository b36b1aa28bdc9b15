id: nfisac_ofdm_demodulator
label: Array OFDM Demodulator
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
  default: len(scene.rx_antennas)
- id: skip
  label: Skip (samples)
  dtype: int
  default: '10'

inputs:
- label: samples
  domain: stream
  dtype: complex
  vlen: ${ antennas }

outputs:
- label: tones
  domain: stream
  dtype: complex
  vlen: ${ antennas }

asserts:
- ${ antennas > 0 }
- ${ skip >= 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.ofdm_demodulator(${scene}, ${antennas}, ${skip})

documentation: |-
  Drops each symbol's cyclic prefix and turns its samples into subcarriers, on every antenna.

  Skip: samples dropped at the start. The time-domain channel and echo are 10 samples late, so a finite stream through them needs 10 more at its end. With mesh targets the echo is later: its 'latency' says by how much.

file_format: 1
