id: nfisac_echo
label: Near-Field Echo
category: '[Near-field ISAC]/Propagation'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part
- id: domain
  label: Domain
  dtype: enum
  options: [frequency, time]
  option_labels: [Frequency, Time]
- id: seed
  label: Noise seed
  dtype: int
  default: '0'
- id: framed
  label: Probe bursts only
  dtype: bool
  default: 'True'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: normalize
  label: Unit gain
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']

inputs:
- label: tx
  domain: stream
  dtype: complex
  vlen: ${ len(scene.tx_antennas) }
- id: move
  domain: message
  optional: true

outputs:
- label: array
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) }

asserts:
- ${ seed >= 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.echo(${scene}, '${domain}', ${seed},
    framed=${framed}, normalize=${normalize})

documentation: |-
  Spherical waves from the scene's transmit array, by way of its targets, to its receive array, with the scene's noise.

  In the frequency domain an item is a subcarrier, with symbols in sequence. In the time domain it is a sample of any waveform, at subcarriers x spacing per second, and comes out 10 samples late, or a few more with mesh targets.

  Probe bursts only: the stream holds each frame's probe, as the Radar Probe sends it, and time jumps between them. Choose No for a continuous signal of your own.

  Unit gain: scales the echo of 1 square metre at 50 m to unit power. Otherwise amplitudes follow the radar equation.

  A message on 'move' is a dictionary with 'name', and any of 'position' (m), 'velocity' (m/s) and 'at_sample'.

file_format: 1
