id: nfisac_transmitter
label: Uplink Transmitter
category: '[Near-field ISAC]/Link'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part

inputs:
- label: bytes
  domain: stream
  dtype: byte
  multiplicity: ${ len(scene.users) }

outputs:
- label: users
  domain: stream
  dtype: complex
  vlen: ${ len(scene.users) }

asserts:
- ${ len(scene.users) > 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.transmitter(${scene})

documentation: |-
  Takes a stream of bytes for each of the scene's users. Adds a CRC, the code, the modulation and pilots, and outputs their frames in the frequency domain.

  Users send in step. One whose input has ended sends empty frames until all have.

file_format: 1
