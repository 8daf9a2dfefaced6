format: 1
materials:
  stone: { density: 2400, friction: 0.6 }
blocks:
  - { name: column, box: [0.3, 0.3, 1.2], at: [0, 0, 0.6], segments: 3 }
  - { name: arm, box: [1, 0.2, 0.2], at: [0.65, 0, 1.1] }
  - { name: sign, box: [0.1, 0.2, 0.2], at: [1, 0, 0.85] }
  - { name: urn, box: [0.2, 0.2, 0.2], at: [-1, 0, 0.4], brittle: { strength: 10e6, modulus: 30e9, pieces: 3, seed: 2 } }
bonds:
  - { touching: [column, ground], preset: concrete, reinforcement: { ratio: 0.01 }, gap: 0.005 }
  - { name: root, between: [column, arm], at: [0.15, 0, 1.1], normal: [1, 0, 0], limits: { shear: 5000, bending: 400 } }
  - { between: [arm, sign], at: [1, 0, 1], kind: hinge, axis: [0, 1, 0], stiffness: { normal: 1e7 }, damping: 0.01 }
dummies:
  - { name: walker, at: [0, 2, 0], posture: lying }
debris: { road: { from: [1, -1], to: [1, 1], width: 1 }, voids: false }
loading: { kind: rest, duration: 0.8, settle: 0.3 }
