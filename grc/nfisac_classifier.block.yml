id: nfisac_classifier
label: Target Classifier
category: '[Near-field ISAC]/Recognition'

parameters:
- id: scene
  label: Scene
  dtype: raw
  default: scene
  hide: part
- id: model
  label: Model
  dtype: file_open
  default: ''

inputs:
- label: matrices
  domain: stream
  dtype: complex
  vlen: ${ len(scene.rx_antennas) * len(scene.tx_antennas) }

outputs:
- id: detections
  domain: message
  optional: true

templates:
  imports: import nfisac.blocks
  make: >-
    nfisac.blocks.classifier(${scene}, ${model} or None)

documentation: |-
  Finds and labels each object in a dwell of the Sounder's matrices. The scene's 'sensing' sets the dwell's frames and subcarriers.

  Model: an ONNX file from 'nfisac train', or the name 'stf'. Leave it empty for the shipped one, which is for a cross of 64 and 64 antennas at 4.9 GHz. A model that does not fit the scene is an error at the start.

  'detections' gives a dictionary for each dwell: 'frame', 'time' (s), 'model', and a list of 'detections' with 'label', 'confidence', 'probabilities', 'position' (m) and 'radial_velocity' (m/s, positive away).

file_format: 1
