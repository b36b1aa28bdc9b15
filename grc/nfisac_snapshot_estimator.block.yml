id: nfisac_snapshot_estimator
label: Snapshot Estimator
category: '[Near-field ISAC]/Array'

parameters:
- id: antennas
  label: Antenna positions (m)
  dtype: raw
  default: scene.rx_antennas
  hide: part
- id: frequencies
  label: Frequencies (Hz)
  dtype: real_vector
  default: '[scene.carrier]'
- id: method
  label: Method
  dtype: string
- id: noise_variance
  label: Noise variance
  dtype: raw
  default: None
- id: sensing
  label: Use sensed targets
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']

inputs:
- label: pilots
  domain: stream
  dtype: complex
  vlen: ${ len(antennas) }
- label: targets
  domain: stream
  dtype: float
  vlen: 48
  hide: ${ not sensing }

outputs:
- label: channels
  domain: stream
  dtype: complex
  vlen: ${ len(antennas) }
- id: paths
  domain: message
  optional: true

asserts:
- ${ len(frequencies) > 0 }
- ${ noise_variance is None or noise_variance >= 0 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.snapshot_estimator(${antennas}, ${frequencies}, ${method}, ${noise_variance},
    ${sensing})

documentation: |-
  Estimates channels from pilots of your own design. It takes least-squares estimates, an item for each frequency in turn, and outputs better ones.

  Method: a name such as gridless or p-somp, an ONNX file, or module:function. With none, it is the best that fits.

  Noise variance: of each value that comes in. With None it is estimated.

  Use sensed targets: adds an input of 16 positions (m) for each channel, with NaN where there is none.

  'paths' gives the paths that the gridless method found, for each channel.

file_format: 1
