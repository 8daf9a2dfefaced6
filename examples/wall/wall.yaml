# The tutorial's wall, from a drawing, tilted out of its plane until it falls.
kind: experiment
format: 1
materials:
  stone: { density: 2400, friction: 0.7 }
blocks:
  - { file: wall.obj, units: mm, up: y, headGap: 0.002 }
loading: { kind: tilt, azimuth: 90 }
