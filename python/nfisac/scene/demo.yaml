# A 1.3 m array watches a street. Its near field reaches 325 m, so range shapes every wavefront:
# the two users lie in one direction, and only the curvature of their waves tells them apart.
version: 1
carrier: 30e9
waveform: {subcarriers: 1024, spacing: 120e3, cyclic_prefix: 72, symbols: 14}
link: {modulation: 16qam, code: convolutional, pilot_symbols: 1}
station:
  rx: {type: ula, elements: 256}
  tx: {type: ula, elements: 1}
frame_interval: 0.05
snr_db: 10
echo_snr_db: 0
targets:
  - {name: van, position: [30, -4, 0], velocity: [-8, 0, 0], rcs_dbsm: 10}
  - {name: car, position: [52, 14, 0], velocity: [12, 3, 0], rcs_dbsm: 8}
  - {name: cyclist, position: [17, -13, 0], velocity: [0, 5, 0], rcs_dbsm: -3}
scatterers:
  - {name: pole, position: [12, 9, 0], rcs_dbsm: 5}
users:
  - {name: near, position: [7.76, 1.94, 0], velocity: [0.97, 0.24, 0], via: [van, pole]}
  - {name: far, position: [29.1, 7.28, 0], via: [van, car]}
