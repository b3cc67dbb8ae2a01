/** The bytes of one word of a zone file: its quotes removed and its `\X` and `\DDD` escapes undone. */
export function bytesOfWord(word: string): Buffer {
  const escaped = Buffer.from(word.startsWith('"') ? word.slice(1, -1) : word).toString('latin1');
  const plain = escaped.replace(/\\(?:(\d{3})|(.))/gs, (_, code?: string, literal?: string) => {
    if (Number(code) > 255) throw new Error(`\\${code} is not a byte`);
    return literal ?? String.fromCharCode(Number(code));
  });
  return Buffer.from(plain, 'latin1');
}
