kind: experiment
format: 1
scenario: housner
parameters: { width: 0.5, height: 1, release: 0.5, duration: 0.5 }
materials:
  stone: { density: 2000 }
