/** Markup that is safe to insert as it is. */
export class Html {
  constructor(private readonly markup: string) {}
  toString(): string {
    return this.markup;
  }
}

/** Text is escaped and lists are joined. `false`, null and undefined leave nothing, so `${ok && html`…`}` works. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
/** The control characters are here because XML forbids them even as entities. */
// eslint-disable-next-line no-control-regex
const UNSAFE = /[&<>"'\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

function markupOf(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (content instanceof Html) return content.toString();
  if (typeof content === 'object') return content.map(markupOf).join('');
  return String(content).replace(UNSAFE, (character) => ENTITIES[character] ?? '\ufffd');
}

/** A template tag that escapes whatever is put into it, in text and in quoted attributes alike. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.reduce((markup, string, i) => markup + markupOf(values[i - 1]) + string));
}

/** The same tag, under a name that keeps the formatter from adding white space to a drawing. */
export const svg = html;

/** For markup of our own making, such as a chart. Never for a user's text. */
export const trusted = (markup: string): Html => new Html(markup);

export const swatch = (colour: string): Html => html`<span class="swatch" style="color: ${colour}"></span>`;

const FONT = "system-ui, 'DejaVu Sans', sans-serif";
export const FONT_SIZE = 13;

/** Room enough for a text in DejaVu Sans, the widest font that it may be set in. */
export const textWidth = (text: string): number => 0.58 * FONT_SIZE * text.length;

export function shorten(text: string, room: number): string {
  const letters = [...text];
  const most = Math.max(2, Math.floor(room / textWidth(' ') + 1e-6));
  return letters.length <= most ? text : `${letters.slice(0, most - 1).join('')}…`;
}

/** A picture that stands alone as a file, and shrinks to fit in a page. */
export function svgDocument(width: number, height: number, description: string, content: Content): string {
  const size = svg`width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const type = svg`font-family="${FONT}" font-size="${FONT_SIZE}" fill="#1c2430"`;
  const paper = svg`<rect width="${width}" height="${height}" fill="#fff"/>`;
  return svg`<svg xmlns="http://www.w3.org/2000/svg" ${size} ${type} role="img" aria-label="${description}">${paper}${content}</svg>`.toString();
}
