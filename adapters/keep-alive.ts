/**
 * Awaits WebAssembly that is being instantiated. With nothing else in its event loop, Node would resume the caller from
 * inside a wait for all background work, and the run's first pause would then last until the engine has been optimised.
 */
export async function keepingLoopAlive<Value>(pending: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => {}, 1000);
  try {
    return await pending;
  } finally {
    clearInterval(timer);
  }
}
