id: nfisac_receiver
label: Uplink Receiver
category: '[Near-field ISAC]/Link'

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
- label: bytes
  domain: stream
  dtype: byte
  multiplicity: ${ len(scene.users) }

asserts:
- ${ len(scene.users) > 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.receiver(${scene})

documentation: |-
  Separates the users with the MMSE combiner, follows their phase, decodes, and outputs each one's bytes.

  'array' takes frames in the frequency domain, and 'channels' the Channel Estimator's output for them.

  A frame that fails its CRC is passed on, which keeps later bytes in place. Their number is logged at the end.

file_format: 1
