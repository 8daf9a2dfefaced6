import type { Clock } from './clock.js';
import { byId } from './dom.js';
import type { Viewer } from './viewer.js';

/** s, and radians. */
const TIME_STEP = 0.02;
const ORBIT_STEP = Math.PI / 18;

/** The keys act while the replay is in sight, unless the control in focus has its own use for them. */
export function listenToKeys(clock: Clock, viewer: Viewer): void {
  const speed = byId<HTMLSelectElement>('speed');
  const changeSpeed = (by: number): void => {
    speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
    clock.speed = Number(speed.value);
  };
  const step = (sign: number, { shiftKey }: KeyboardEvent): void =>
    clock.seek(clock.time + sign * TIME_STEP * (shiftKey ? 25 : 1));
  const actions: Record<string, (event: KeyboardEvent) => void> = {
    ' ': () => clock.toggle(),
    arrowleft: (event) => step(-1, event),
    arrowright: (event) => step(1, event),
    '[': () => changeSpeed(-1),
    ']': () => changeSpeed(1),
    a: () => viewer.orbit(ORBIT_STEP, 0),
    d: () => viewer.orbit(-ORBIT_STEP, 0),
    w: () => viewer.orbit(0, ORBIT_STEP),
    s: () => viewer.orbit(0, -ORBIT_STEP),
    '+': () => viewer.zoom(1.2),
    '=': () => viewer.zoom(1.2),
    '-': () => viewer.zoom(1 / 1.2),
  };
  const whenFocused: typeof actions = { home: () => clock.seek(clock.start), end: () => clock.seek(clock.end) };
  addEventListener('keydown', (event) => {
    const [key, target] = [event.key.toLowerCase(), event.target as Element];
    const action = actions[key] ?? (target.id === 'view' ? whenFocused[key] : undefined);
    const { top, bottom } = byId('view').getBoundingClientRect();
    const isTaken = target.matches(key === ' ' ? 'select, button, summary, #forces' : 'select, #cut');
    if (!action || isTaken || bottom < 0 || top > innerHeight || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
