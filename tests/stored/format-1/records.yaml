kind: records
format: 1
intensity: max
records:
  - { name: one, x: pulse.csv }
  - { x: { record: pulse.csv, trim: [0, 0.4] }, y: pulse.csv, z: { record: pulse.csv, scale: 0.1 }, azimuth: 10 }
