# The training data of the shipped classifier. Each range is a little wider than the paper's.
version: 1
shapes:
  - {generate: car, count: 4000}
  - {generate: motorcycle, count: 4000}
  - {generate: truck, count: 4000}
  - {generate: bicycle, count: 4000}
  - {generate: person, count: 4000}
samples: 40000
frames: 16
subcarriers: 16
seed: 4900640064
range: [4.5, 53]
azimuth_deg: [-65, 65]
speed: [0, 0, 1.5, 3, 5, 7, 9, 11, 13, 15, 20]
height: [-4, 0, 0, 0, 0, 0, 0, 0, 2]
echo_snr_db: [0, 12, 18, 20, 20, 20, 20, 20, 24, 32, 70]
gain_error_db: [0, 0, 0, 0.3, 1]
phase_error_deg: [0, 0, 0, 2, 8]
ground: asphalt
ground_share: 0.22
keep: images
