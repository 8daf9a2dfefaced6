import { describe, expect, it } from 'vitest';
import bullet from '../../adapters/bullet/index.js';
import { checksFor, isMet } from '../../adapters/conformance/index.js';
import rapier from '../../adapters/rapier/index.js';

describe.each([bullet, rapier])('$name', (engine) => {
  for (const check of checksFor(engine)) {
    it(check.name, async () => {
      const findings = await check.run(engine);
      expect(findings).not.toHaveLength(0);
      expect(findings.filter((finding) => !isMet(finding))).toEqual([]);
    });
  }
});
