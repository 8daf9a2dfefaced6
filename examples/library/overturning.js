// The weakest one-sine pulse that overturns a gravestone, at each of some frequencies.
//   node examples/library/overturning.js
import { sweep } from 'dryjoint';

const frequencies = [0.5, 1];
const { runs } = await sweep('forced-rocking', {
  set: { width: 0.15, height: 0.9, waveform: 'pulse', duration: 3 },
  vary: { frequency: frequencies, intensity: [1.1, 1.5, 2.5] },
  preset: 'draft',
});

for (const frequency of frequencies) {
  const weakest = runs.find((run) => run.case.frequency === frequency && run.measures.collapsed);
  console.log(`${frequency} Hz: ${weakest ? `${weakest.case.intensity} × g tan α` : 'none of them'}`);
}
