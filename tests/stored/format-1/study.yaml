kind: study
format: 1
engine: bullet
preset: draft
set: { solver.step: 0.002 }
tune:
  solver.substeps: { range: [1, 4], log: true }
fit:
  - { name: squat, experiment: scenario.yaml, against: theory, measures: [impactTimes], weight: 2 }
heldOut:
  - { experiment: housner, set: { width: 0.4, duration: 0.5 }, measured: { impactTimes: [0.36] } }
budget: 3
seed: 1
