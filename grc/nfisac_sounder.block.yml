id: nfisac_sounder
label: Sounder
category: '[Near-field ISAC]/Recognition'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part

inputs:
- label: array
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) }

outputs:
- label: matrices
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) * len(scene.tx_antennas) }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.sounder(${scene})

documentation: |-
  Turns the echoes of the Sounding Pilots, in the frequency domain, into channel matrices.

  Each frame gives one item for each of the scene's sensing subcarriers, in rising frequency: the matrix [receive antennas, transmit antennas].

file_format: 1
