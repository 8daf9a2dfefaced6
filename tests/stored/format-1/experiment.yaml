kind: experiment
format: 1
gravity: 9.8
materials:
  stone: { density: 2400, friction: 0.8, restitution: 0, damping: 0.1 }
  timber: { density: 600, friction: 0.5 }
friction:
  - { between: [stone, timber], value: 0.6 }
ground: { material: stone }
blocks:
  - { name: pier, box: [0.3, 0.5, 1], chamfer: 0.005, at: [0, 0, 0.5], material: stone, lock: [rotationZ] }
  - { name: cap, hull: [[-0.1, -0.2, 1], [0.1, -0.2, 1], [0, 0.2, 1], [0, 0, 1.2]], material: timber, mass: 5 }
  - { name: ball, sphere: 0.1, at: [2, 0, 0.1], velocity: [0, 0.1, 0], force: [0, 1, 0], material: stone }
  - name: stool
    parts: [{ box: [0.4, 0.4, 0.1], at: [0, 0, 0.05] }, { box: [0.2, 0.2, 0.1], at: [0, 0, 0.15], material: timber }]
    at: [-2, 0, 0]
    rotate: [0, 0, 30]
    material: stone
  - { file: kerb.obj, units: mm, up: z, material: stone, fixed: "kerb*", setDown: true, at: [0, 2, 0] }
springs:
  - { between: [stool, ground], ends: [[-2, 0, 0.1], [-3, 0, 0.1]], stiffness: 100, damping: 1 }
track: [pier]
loading:
  kind: shake
  x: { record: pulse.csv, scale: 2, trim: [0, 0.3] }
  y: { sine: { acceleration: 0.5, frequency: 4, cycles: 1, start: abrupt } }
  duration: 0.4
  settle: 0.1
collapse: { blocks: [pier], massShare: 0.5, displacement: 0.3, stop: true }
measured:
  maxRotation: 2
  history: { file: lab.csv, time: t, column: theta, units: rad, of: pier.rotationY, offset: 0, window: [0, 0.3], metric: curve }
solver: { step: 0.001, substeps: 4, rapier: { frictionModel: simplified }, bullet: { roundCone: true } }
