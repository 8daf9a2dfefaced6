# A free-standing pedestal, 0.3 m wide and 1.5 m high. It needs no loading: the records are its loading.
kind: experiment
format: 1
materials:
  stone: { density: 2600, friction: 0.7 }
blocks:
  - { name: pedestal, box: [0.3, 0.6, 1.5], at: [0, 0, 0.75] }
