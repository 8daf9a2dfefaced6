import { experimentSchema } from '../../model/experiment.js';
import { SCENARIOS } from '../../scenarios/index.js';

export function build(name, parameters = {}) {
  const scenario = SCENARIOS[name];
  return experimentSchema.parse(scenario.build(scenario.parameters.parse(parameters)));
}
