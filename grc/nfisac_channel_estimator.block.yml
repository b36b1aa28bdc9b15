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
  options: [best, gridless, ls, lmmse, p-somp, cat-cenet, mat-cenet, mia-gan, score, own, perfect]
  option_labels: [Best that fits, Gridless, Least squares, LMMSE, P-SOMP, CAT-CENet, MAT-CENet,
    MIA-GAN, Score network, Your own, Perfect]
- id: model
  label: ONNX file or module:function
  dtype: file_open
  hide: ${ 'none' if method == 'own' else 'all' }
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
- id: paths
  domain: message
  optional: true

asserts:
- ${ len(scene.users) > 0 }
- ${ method != 'own' or len(model) > 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.channel_estimator(${scene},
    ${ {'best': None, 'own': model}.get(method, repr(method)) }, sensing=${sensing}${
    ', truth=self.' + str(truth) if method == 'perfect' else '' })

documentation: |-
  Estimates each user's channel from the pilots of each frame, in the frequency domain.

  It outputs one vector for each user on each used subcarrier, and tags each frame with its noise variance.

  Use sensed targets: adds an input for the Radar Detector. Frame n waits for the targets of frame n.

  'paths' gives the paths that the gridless method found, for each frame and user.

  MAT-CENet, MIA-GAN and the score network need weights from 'nfisac train'.

  Perfect reads the true channel from a Near-Field Channel block, which must be set to uplink bursts only.

file_format: 1
