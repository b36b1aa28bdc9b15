id: nfisac_channel_estimator
label: Channel Estimator
category: '[Near-field ISAC]/Link'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part
- id: method
  label: Method
  dtype: enum
  options: [best, cat-cenet, ls, perfect, onnx]
  option_labels: [Best that fits, CAT-CENet, Least squares, Perfect, ONNX file]
- id: model
  label: Model
  dtype: file_open
  hide: ${ 'none' if method == 'onnx' else 'all' }
- id: truth
  label: Channel block's ID
  dtype: name
  default: nfisac_channel_0
  hide: ${ 'none' if method == 'perfect' else 'all' }
- id: sensing
  label: Use sensed targets
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']

inputs:
- label: array
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) }
- label: targets
  domain: stream
  dtype: float
  vlen: 48
  hide: ${ not sensing }

outputs:
- label: channels
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) }

asserts:
- ${ len(scene.users) > 0 }
- ${ method != 'onnx' or model.lower().endswith('.onnx') }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.channel_estimator(${scene},
    ${ {'best': None, 'onnx': model}.get(method, repr(method)) }, sensing=${sensing}${
    ', truth=self.' + str(truth) if method == 'perfect' else '' })

documentation: |-
  Estimates each user's channel from the pilots of each frame, in the frequency domain.

  It outputs one vector for each user on each used subcarrier, and tags each frame with its noise variance.

  Use sensed targets: adds an input for the Radar Detector. Frame n waits for the targets of frame n.

  Perfect reads the true channel from a Near-Field Channel block, which must be set to uplink bursts only.

file_format: 1
