id: nfisac_detector
label: Radar Detector
category: '[Near-field ISAC]/Radar'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part
- id: false_alarm_rate
  label: False alarms (per cell)
  dtype: real
  default: 1e-9
- id: domain
  label: Echo's domain
  dtype: enum
  options: [frequency, time]
  option_labels: [Frequency, Time]

inputs:
- label: array
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) }

outputs:
- label: targets
  domain: stream
  dtype: float
  vlen: 48
  optional: true
- id: detections
  domain: message
  optional: true

asserts:
- ${ 0 < false_alarm_rate < 1 }

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.detector(${scene}, ${false_alarm_rate}, '${domain}')

documentation: |-
  Finds each target's position and radial velocity in the echoes of the Radar Probe, which it takes in the frequency domain.

  'detections' gives a dictionary for each frame: 'frame', 'time' (s), and a list of 'detections' with 'position' (m), 'radial_velocity' (m/s, positive away) and 'snr_db'.

  'targets' gives the strongest 16 to the Channel Estimator.

  Echo's domain: choose Time after an OFDM demodulator, where Doppler also shifts the range.

file_format: 1
