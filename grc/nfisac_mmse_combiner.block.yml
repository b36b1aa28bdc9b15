id: nfisac_mmse_combiner
label: MMSE Combiner
category: '[Near-field ISAC]/Array'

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
- label: channels
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) }

outputs:
- label: symbols
  domain: stream
  dtype: complex
  vlen: ${ len(scene.users) }
- label: variances
  domain: stream
  dtype: float
  vlen: ${ len(scene.users) }

asserts:
- ${ len(scene.users) > 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.mmse_combiner(${scene})

documentation: |-
  Separates the users of each frame, for a receiver of your own.

  'array' takes frames in the frequency domain, and 'channels' the Channel Estimator's output for them.

  For each used subcarrier of each data symbol, it outputs a vector of the users' unbiased symbols, and a vector of their error variances.

file_format: 1
