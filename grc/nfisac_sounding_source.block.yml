id: nfisac_sounding_source
label: Sounding Pilots
category: '[Near-field ISAC]/Recognition'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part
- id: frames
  label: Frames (0 for ever)
  dtype: int
  default: '0'

outputs:
- label: tx
  domain: stream
  dtype: complex
  vlen: ${ len(scene.tx_antennas) }

asserts:
- ${ frames >= 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.sounding_source(${scene}, ${frames} or None)

documentation: |-
  Orthogonal pilots for every transmit antenna, in the frequency domain, around each of the scene's sensing subcarriers. The Sounder takes their echoes.

file_format: 1
