"""Tilts a wall of boxes in PyBullet, with the best settings known for it, and prints the angle at which it falls.

Usage: python peer.py WALL.json, where the file lists boxes as {size, at, mass} in SI units, with z up.
"""
import json
import math
import sys

import pybullet as p

STEP = 0.001
FALLEN = 0.04
# Each leg is (degrees to reach, degrees a second).
RAMP = [(8, 10), (10, 4), (45, 1)]
REST = 0.3
STEPS_BETWEEN_LOOKS = 20

with open(sys.argv[1], encoding="utf-8") as file:
    boxes = json.load(file)

p.connect(p.DIRECT)
p.setPhysicsEngineParameter(fixedTimeStep=STEP, numSolverIterations=60, warmStartingFactor=1, solverResidualThreshold=0)


def add(size, at, mass):
    shape = p.createCollisionShape(p.GEOM_BOX, halfExtents=[side / 2 for side in size])
    body = p.createMultiBody(mass, shape, basePosition=at, useMaximalCoordinates=True)
    p.changeDynamics(
        body,
        -1,
        lateralFriction=math.sqrt(0.67),  # Bullet multiplies the two bodies' frictions.
        contactStiffness=2e6,
        contactDamping=2000,
        frictionAnchor=1,
        linearDamping=0,
        angularDamping=0,
        activationState=p.ACTIVATION_STATE_DISABLE_SLEEPING,
    )
    return body


def angles():
    yield from [0] * round(REST / STEP)
    angle = 0
    for until, rate in RAMP:
        while angle < until:
            angle += rate * STEP
            yield angle


add([3, 3, 0.1], [0.2, 0.4, -0.05], 0)
bodies = [(add(box["size"], box["at"], box["mass"]), box["at"]) for box in boxes]
for step, angle in enumerate(angles()):
    p.setGravity(9.81 * math.sin(math.radians(angle)), 0, -9.81 * math.cos(math.radians(angle)))
    p.stepSimulation()
    if step % STEPS_BETWEEN_LOOKS == 0 and any(
        math.dist(p.getBasePositionAndOrientation(body)[0], at) > FALLEN for body, at in bodies
    ):
        break
print(json.dumps({"collapseAngle": angle, "steps": step + 1}))
