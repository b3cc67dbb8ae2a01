const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 };

export type Style = keyof typeof CODES;
export type Paint = (text: string, ...styles: Style[]) => string;

export interface Terminal {
  colour?: boolean;
  /** Prose is wrapped to this many columns. Default: not wrapped. */
  width?: number;
  /** Nothing is folded or cut. */
  verbose?: boolean;
}

export function terminalOf({ isTTY, columns }: { isTTY?: boolean; columns?: number }, env = process.env): Terminal {
  return isTTY ? { colour: !env.NO_COLOR && env.TERM !== 'dumb', width: Math.min(columns || 80, 120) } : {};
}

/** `util.styleText` would decide for itself, by Node's version and by stdout, whether to colour. */
export function painter({ colour }: Terminal): Paint {
  return (text, ...styles) =>
    colour && text && styles.length > 0 ? `\x1b[${styles.map((style) => CODES[style]).join(';')}m${text}\x1b[0m` : text;
}

/** Breaks at spaces only, so that a URL can still be copied. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    // A line that began with "::" would be a command to GitHub Actions.
    if (last !== undefined && (last.length + word.length < width || !/^[^:]/.test(word))) {
      lines[lines.length - 1] = `${last} ${word}`;
    } else lines.push(word);
  }
  return lines;
}

const WIDEST_COLUMN = 40;

/** Pads every cell but a row's last to its column's width. */
export function aligned(rows: string[][]): string[][] {
  const widthOf = (column: number): number =>
    Math.min(WIDEST_COLUMN, Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) => row.map((cell, column) => (column < row.length - 1 ? cell.padEnd(widthOf(column)) : cell)));
}
