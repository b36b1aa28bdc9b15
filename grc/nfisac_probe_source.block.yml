id: nfisac_probe_source
label: Radar Probe
category: '[Near-field ISAC]/Radar'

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
    nfisac.blocks.probe_source(${scene}, ${frames} or None)

documentation: |-
  The radar's OFDM probe, in the frequency domain: a chirp over the used subcarriers, from the transmit antenna nearest to the receive array's centre.

file_format: 1
