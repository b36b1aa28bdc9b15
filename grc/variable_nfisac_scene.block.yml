id: variable_nfisac_scene
label: Scene
category: '[Near-field ISAC]'
flags: [show_id]

parameters:
- id: path
  label: File
  dtype: file_open

value: ${ nfisac.load_scene(path or nfisac.DEMO_SCENE) }

templates:
  imports: import nfisac
  var_make: self.${id} = ${id} = nfisac.load_scene(${path} or nfisac.DEMO_SCENE)

documentation: |-
  A scene file: the carrier, waveform, arrays, users and targets. With no file, it is the demo's scene.

  Give its ID to the other blocks, and their vector lengths follow. They expect the ID 'scene' unless told otherwise.

file_format: 1
