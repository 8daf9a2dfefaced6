// MuJoCo as a third engine. It needs `npm install @mujoco/mujoco`, and docs/own-engine.md gives its errors.
//   dryjoint compare housner --engine bullet,rapier,./examples/engine/mujoco.js
import loadMujoco from '@mujoco/mujoco';
import { defineEngine, drivenMass, GROUND, STATE_LAYOUT } from 'dryjoint';

const mujoco = await loadMujoco();

const STOCK = { step: 0.002, substeps: 1, iterations: 100, erp: 0.01, margin: 0 };
const REFINEMENT = { draft: 0.5, standard: 1, fine: 2 };

export default defineEngine({
  name: 'mujoco',
  version: mujoco.mj_versionString(),
  features: ['sphere', 'parts', 'lock', 'pairFriction', 'frictionForces'],
  // MuJoCo's own margin makes a shape larger, which ours must never do.
  lacks: ['margin'],
  settings: {
    hardness: { type: 'number', minimum: 0.001, maximum: 0.9999, description: "a contact's impedance; 1 is rigid" },
    stoppingSteps: { type: 'number', minimum: 1, description: 'the substeps in which a contact stops an approach' },
    frictionRatio: { type: 'number', minimum: 1, description: 'how much harder friction is than the normal force' },
    cone: { enum: ['elliptic', 'pyramidal'], description: 'the shape of the friction cone' },
  },
  presetSettings(preset, { blockSize, gravity, longestStep, dynamic, freeBlocks }) {
    if (preset === 'stock')
      return { ...STOCK, mujoco: { hardness: 0.9, stoppingSteps: 5, frictionRatio: 1, cone: 'pyramidal' } };
    const step = Math.min(Math.sqrt(blockSize / gravity) / (dynamic ? 500 : 200), longestStep) / REFINEMENT[preset];
    return {
      ...STOCK,
      step: Number(step.toPrecision(3)),
      erp: 0.05,
      // Among many contacts that are all but rigid, the solver no longer converges.
      mujoco: { hardness: freeBlocks > 1 ? 0.99 : 0.9999, stoppingSteps: 1, frictionRatio: 10, cone: 'elliptic' },
    };
  },
  createWorld,
});

async function createWorld(scene, settings) {
  const model = mujoco.from_xml_string(modelXml(scene, settings));
  const data = new mujoco.MjData(model);
  const buffer = new mujoco.DoubleBuffer(6);
  const bodyType = mujoco.mjtObj.mjOBJ_BODY.value;
  const indices = scene.bodies.map((_, id) => mujoco.mj_name2id(model, bodyType, `body${id}`));
  const idOfGeom = (geom) => (model.geom_bodyid[geom] === 0 ? GROUND : indices.indexOf(model.geom_bodyid[geom]));
  const moving = scene.bodies.flatMap(({ motion }, id) => (motion === 'fixed' ? [] : id));
  const firstDof = (id) => model.body_dofadr[model.body_weldid[indices[id]]];
  const saved = () => [data.qpos, data.qvel, data.qacc_warmstart];

  // Damping is in proportion to the mass or the inertia along each degree of freedom.
  for (const id of moving) {
    const dof = firstDof(id);
    for (let i = dof; i < dof + model.body_dofnum[model.dof_bodyid[dof]]; i++)
      model.dof_damping[i] = scene.bodies[id].motion === 'free' ? scene.bodies[id].damping * model.dof_M0[i] : 0;
  }

  return {
    adjustments: { skin: 0, trim: 0 },
    step() {
      for (let i = 0; i < settings.substeps; i++) mujoco.mj_step(model, data);
    },
    setGravity: (gravity) => model.opt.gravity.set(gravity),
    setForce: (id, force, torque) => data.xfrc_applied.set([...force, ...torque], 6 * indices[id]),
    setVelocity(id, velocity) {
      const { lock } = scene.bodies[id];
      data.qvel.set(
        velocity.filter((_, axis) => !lock.includes(AXES[axis])),
        firstDof(id),
      );
    },
    readState(into) {
      // A step leaves the bodies' poses and velocities as they were at its start.
      mujoco.mj_kinematics(model, data);
      mujoco.mj_comPos(model, data);
      mujoco.mj_comVel(model, data);
      const { xpos, xquat } = data;
      const { stride, position, rotation, velocity, spin } = STATE_LAYOUT;
      for (const id of moving) {
        const [index, at] = [indices[id], stride * id];
        mujoco.mj_objectVelocity(model, data, bodyType, index, buffer, 0);
        const motion = buffer.GetView();
        for (let axis = 0; axis < 3; axis++) {
          into[at + position + axis] = xpos[3 * index + axis];
          into[at + rotation + axis] = xquat[4 * index + 1 + axis];
          into[at + spin + axis] = motion[axis];
          into[at + velocity + axis] = motion[3 + axis];
        }
        into[at + rotation + 3] = xquat[4 * index];
      }
    },
    contacts() {
      const [list, contacts] = [data.contact, []];
      for (let i = 0; i < list.size(); i++) {
        const contact = list.get(i);
        mujoco.mj_contactForce(model, data, i, buffer);
        const [[normalForce, first, second], frame] = [buffer.GetView(), contact.frame];
        if (normalForce > 0) {
          contacts.push({
            bodies: [idOfGeom(contact.geom1), idOfGeom(contact.geom2)],
            point: [...contact.pos],
            normal: [...frame.subarray(0, 3)],
            depth: -contact.dist,
            normalForce,
            frictionForce: [0, 1, 2].map((axis) => first * frame[3 + axis] + second * frame[6 + axis]),
          });
        }
        contact.delete();
      }
      list.delete();
      return contacts;
    },
    save: () => new Uint8Array(Float64Array.from(saved().flatMap((values) => [...values])).buffer),
    restore(snapshot) {
      const values = new Float64Array(Uint8Array.from(snapshot).buffer);
      let at = 0;
      for (const part of saved()) part.set(values.subarray(at, (at += part.length)));
      data.xfrc_applied.fill(0);
    },
    [Symbol.dispose]() {
      for (const handle of [buffer, data, model]) handle.delete();
    },
  };
}

const AXES = ['x', 'y', 'z'];
const words = (numbers) => numbers.flat().join(' ');
const wxyz = ([x, y, z, w]) => words([w, x, y, z]);

function modelXml(scene, { step, substeps, iterations, erp, mujoco: own }) {
  const substep = step / substeps;
  const { materials, friction, ground, bodies } = scene;
  const [meshes, geoms] = [[], []];

  function geomXml(shape, motion, id) {
    const name = `geom${geoms.length}`;
    geoms.push({ name, material: shape.material, motion, id });
    // Two geoms meet if the type of one is in the affinity of the other, so all but the free ones keep apart.
    const shared = `name="${name}" friction="${materials[shape.material].friction}" contype="${Number(motion === 'free')}"`;
    if (shape.kind === 'plane') return `<geom ${shared} type="plane" size="0 0 1"/>`;
    if (shape.kind === 'hull') {
      meshes.push(`<mesh name="${name}" vertex="${words(shape.solid.vertices)}"/>`);
      return `<geom ${shared} type="mesh" mesh="${name}"/>`;
    }
    const size = shape.kind === 'box' ? words(shape.size.map((side) => side / 2)) : shape.radius;
    const { position, rotation } = shape.pose;
    return `<geom ${shared} type="${shape.kind}" size="${size}" pos="${words(position)}" quat="${wxyz(rotation)}"/>`;
  }

  function bodyXml({ motion, pose, mass, inertia, shapes, lock }, id) {
    const isDriven = motion === 'driven';
    const start = `<body name="body${id}" quat="${wxyz(pose.rotation)}" gravcomp="${Number(isDriven)}"`;
    const inside = `<inertial pos="0 0 0" mass="${isDriven ? drivenMass(scene) : mass}" diaginertia="${words(inertia)}"/>
      ${shapes.map((shape) => geomXml(shape, motion, id)).join('')}`;
    const at = `pos="${words(pose.position)}"`;
    if (motion === 'fixed') return `${start} ${at}>${inside}</body>`;
    if (!isDriven && lock.length === 0) return `${start} ${at}><freejoint/>${inside}</body>`;
    // Locks are about the ground's axes, so the joints belong to a carrier that is not turned.
    const joints = (type, prefix) =>
      AXES.filter((axis) => !lock.includes(prefix ? prefix + axis.toUpperCase() : axis)).map(
        (axis) => `<joint type="${type}" axis="${words(AXES.map((each) => Number(each === axis)))}"/>`,
      );
    const hinges = isDriven ? [] : joints('hinge', 'rotation');
    const turns = hinges.length === 3 ? ['<joint type="ball"/>'] : hinges;
    return `<body ${at}>${[...joints('slide'), ...turns].join('')}${start}>${inside}</body></body>`;
  }

  const world = [ground ? geomXml({ kind: 'plane', ...ground }, 'fixed', GROUND) : '', ...bodies.map(bodyXml)];
  const pairs = geoms.flatMap((a, i) =>
    geoms.slice(i + 1).flatMap((b) => {
      const value = friction[a.material][b.material];
      const isNamed = value !== Math.min(materials[a.material].friction, materials[b.material].friction);
      const canMeet = a.id !== b.id && (a.motion === 'free' || b.motion === 'free');
      return isNamed && canMeet ? `<pair geom1="${a.name}" geom2="${b.name}" friction="${value} ${value}"/>` : [];
    }),
  );
  // With negative numbers, solref is a stiffness and a damping for each unit of mass.
  const contact = `solref="${-Math.max(erp, 1e-9) / substep ** 2} ${-1 / (own.stoppingSteps * substep)}" solimp="${own.hardness} ${own.hardness}"`;
  return `<mujoco>
    <option timestep="${substep}" gravity="0 0 0" integrator="implicitfast" iterations="${iterations}"
      cone="${own.cone}" impratio="${own.frictionRatio}" fricmix="min"><flag autoreset="disable"/></option>
    <default><geom ${contact}/><pair ${contact}/></default>
    <asset>${meshes.join('')}</asset>
    <worldbody>${world.join('')}</worldbody>
    <contact>${pairs.join('')}</contact>
  </mujoco>`;
}
