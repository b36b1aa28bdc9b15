# The recognition paper's cross, on a mast: 64 level transmitters and 64 upright receivers.
version: 1
carrier: 4.9e9
station:
  position: [0, 0, 2]
  tx: {type: ula, elements: 64, axis: y}
  rx: {type: ula, elements: 64, axis: z}
frame_interval: 0.5e-3
echo_snr_db: 20
sensing: {frames: 8, subcarriers: 8}
targets:
  - {name: saloon, mesh: car.obj, position: [24, -4, 0], velocity: [-10, 6, 0]}
  - name: biker
    mesh: motorcycle.obj
    materials: {skin: skin, plastic: plastic}
    position: [19, 6, 0]
    velocity: [9, 8, 0]
  - name: walker
    mesh: person.obj
    materials: {"*": skin}
    position: [11, -9, 0]
    velocity: [0.3, 1.4, 0]
