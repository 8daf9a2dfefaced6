import { parentPort, workerData } from 'node:worker_threads';
import { upperBound } from './upper-bound.js';

parentPort!.postMessage(await upperBound(workerData));
