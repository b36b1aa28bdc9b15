id: variable_nfisac_scene
label: Scene
category: '[Near-field ISAC]'
flags: [show_id]

parameters:
- id: path
  label: File
  dtype: file_open
- id: shipped
  label: With no file
  dtype: enum
  options: [DEMO_SCENE, RECOGNITION_SCENE]
  option_labels: [The demo's street, Recognition at 4.9 GHz]
  hide: ${ 'all' if path else 'part' }

value: ${ nfisac.load_scene(path or getattr(nfisac, shipped)) }

templates:
  imports: import nfisac
  var_make: self.${id} = ${id} = nfisac.load_scene(${path} or nfisac.${shipped})

documentation: |-
  A scene file: the carrier, waveform, arrays, users and targets. With no file, it is a shipped scene.

  Give its ID to the other blocks, and their vector lengths follow. They expect the ID 'scene' unless told otherwise.

file_format: 1
