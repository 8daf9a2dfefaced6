/** Even draws from 0 to 1: a counter, scrambled by the finaliser of MurmurHash3. */
export function seededRandom(seed: number): () => number {
  const scramble = (bits: number): number => {
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  let counter = scramble(seed);
  return () => scramble((counter = (counter + 0x9e3779b9) >>> 0)) / 2 ** 32;
}
