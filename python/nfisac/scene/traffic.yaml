# Two cars and a pedestrian, seen from a mast.
version: 1
carrier: 30e9
station:
  position: [0, 0, 2]
  rx: {type: ula, elements: 128}
echo_snr_db: 10
targets:
  - {name: oncoming, mesh: car.obj, position: [16, -4, 0], velocity: [-12, -3, 0]}
  - {name: parked, mesh: car.obj, position: [26, 7, 0], yaw_deg: 75}
  - {name: walker, position: [11, 6, 1], velocity: [0, -1.4, 0], rcs_dbsm: human}
