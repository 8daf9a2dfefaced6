import type { Content } from '../html.js';
import { html } from '../html.js';

export const byId = <Kind extends HTMLElement = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

export function fill(element: Element, content: Content): void {
  element.innerHTML = html`${content}`.toString();
}
