import { createRequire } from 'node:module';

export const PACKAGE_VERSION: string = createRequire(import.meta.url)('dryjoint/package.json').version;
