# Finds a stone's friction from a tilt test, and its damping from a block that was let go.
# The "measurements" are synthetic: they come from theory, with a friction of 0.62 and a damping of 0.4 1/s.
kind: study
format: 1
engine: rapier
tune:
  materials.stone.friction: { range: [0.4, 0.9] }
  materials.stone.damping: { range: [0, 2] }
fit:
  - name: sliding
    experiment: slope
    measured: { collapseAngle: 31.8 }
  - name: rocking
    experiment: housner
    set: { width: 0.2, release: 0.6, duration: 3 }
    measured:
      history: { file: release.csv, time: t, column: theta, units: rad, of: block.rotationY, metric: peaks }
heldOut:
  - name: sliding, a larger slab
    experiment: slope
    set: { length: 0.3, width: 0.2, height: 0.05 }
    measured: { collapseAngle: 31.8 }
  - name: rocking, a wider block
    experiment: housner
    set: { width: 0.25, release: 0.8, duration: 3 }
    measured: { peakRotations: [6.04, 4.06, 2.91] }
budget: 60
seed: 1
